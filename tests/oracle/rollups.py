"""Roll-ups and contributions."""

from collections import Counter, defaultdict

from tests.oracle.data import Data, ratio, rule
from tests.oracle.mining import mine, rules_of
from tests.oracle.rows import ordered, row


def image(data, given, side, level):
    """The rule with the chosen sides climbed, and the most steps that an item took."""
    heights = (level * (side != "rhs"), level * (side != "lhs"))
    x, y = (
        [data.taxonomy.climb(item, height) for item in items] for items, height in zip(given[:2], heights, strict=True)
    )
    return rule(dict(x), dict(y)), max(steps for _, steps in x + y)


def rollup(data, rules=None, side="both", levels=None, criterion="support", rate=0, **mining):
    """`sources` is a set of Rules. With no rules, they are mined from the data's own items."""
    if rules is None:
        if mining.get("only") or mining.get("exclude"):
            mining["exclude"] = data.items - data.pool(mining.pop("only", None), mining.get("exclude"))
        rules = rules_of(mine(Data(data.baskets, None, data.column_of, data.rows), **mining))
    free, sources, climbed = set(rules), defaultdict(set), Counter()
    for level in range(levels or data.taxonomy.depth, 0, -1):
        groups = defaultdict(dict)
        for given in free:
            general, steps = image(data, given, side, level)
            groups[general][given] = steps
        for general, group in groups.items():
            value = row(data, general)[criterion]
            known = [found for given in group if (found := row(data, given)[criterion]) is not None]
            good_enough = value is not None and all(value >= (1 + rate) * other for other in known)
            if len(group) >= 2 and good_enough and data.unrelated(general.antecedent, general.consequent):
                free -= set(group)
                sources[general] |= set(group)
                climbed[general] = max(climbed[general], *group.values())
    for given in free:
        sources[given].add(given)
    return ordered(row(data, found, level=climbed[found], sources=sources[found]) for found in sources)


def contributions(data, rows):
    """For the concepts in a roll-up's rows, ordered by concept, then commonest leaf first."""
    labels = {label for row in rows for label in row["antecedent"] + row["consequent"]}
    found = [
        {
            "concept": concept,
            "leaf": leaf,
            "count": len(data.covers[leaf]),
            "support": ratio(len(data.covers[leaf]), data.n),
            "share": ratio(len(data.covers[leaf]), len(data.covers[concept])),
        }
        for concept in labels & data.taxonomy.concepts
        for leaf in data.taxonomy.under(concept) - data.taxonomy.concepts
    ]
    return sorted(found, key=lambda row: (row["concept"], -row["count"], row["leaf"]))
