"""Mining, scoring and recommending."""

from fractions import Fraction

from tests.oracle.data import Rule, ratio, rule, subsets
from tests.oracle.operations import is_productive
from tests.oracle.rows import Thresholds, descending, ordered, place, row


def frequent(data, pool, least_count, max_length):
    """The count of each frequent itemset of unrelated items."""
    found, level = {}, {frozenset()}
    for _ in range(max_length or len(pool)):
        grown = {items | {label} for items in level for label in pool - items}
        counts = {items: len(data.cover(items)) for items in grown}
        level = {items for items in grown if counts[items] >= least_count and data.unrelated(items)}
        found |= {items: counts[items] for items in level}
    return found


def itemsets(data, closed=False, maximal=False, max_length=None, only=None, exclude=None, **options):
    """Commonest first, then by items."""
    counts = frequent(data, data.pool(only, exclude), Thresholds(**options).least_count(data), None)
    rows = []
    for items, count in counts.items():
        if max_length and len(items) > max_length:
            continue
        larger = [counts[other] for other in counts if other > items] if closed or maximal else []
        if not (maximal and larger) and not (closed and count in larger):
            rows.append({"items": sorted(items), "count": count, "support": ratio(count, data.n)})
    return sorted(rows, key=lambda row: (-row["count"], row["items"]))


def mine(
    data,
    max_length=None,
    max_antecedent=None,
    max_consequent=1,
    productive=False,
    only=None,
    exclude=None,
    min_confidence=Fraction(1, 2),
    **options,
):
    """Give a support or a count: the one that rulesql picks by itself is its own affair."""
    thresholds, rows = Thresholds(min_confidence=min_confidence, **options), []
    for items in frequent(data, data.pool(only, exclude), thresholds.least_count(data), max_length):
        for consequent in subsets(items, range(1, min(max_consequent + 1, len(items)))):
            found = Rule(items - consequent, consequent)
            if (
                len(found.antecedent) <= (max_antecedent or len(items))
                and thresholds.passes(data, found)
                and (not productive or is_productive(data, found))
            ):
                rows.append(row(data, found))
    return ordered(rows)


def rules_of(rows):
    return [rule(row["antecedent"], row["consequent"], row["negated"]) for row in rows]


def score(data, rules):
    return ordered(row(data, given) for given in rules)


def recommend(data, rules, basket=None, sort="confidence", top=None):
    """Rules are counted on the data. Ties go by result order for an item's best rule, then by item."""
    scored = [row for row in score(data, rules) if not row["negated"]]
    scored.sort(key=lambda row: descending(row[sort]))
    rows = []
    for key, items in sorted(data.baskets.items()) if basket is None else [(None, basket)]:
        held, best = set(items).union(*map(data.taxonomy.ancestors, items)), {}
        for found in scored:
            if held.issuperset(found["antecedent"]):
                for item in set(found["consequent"]) - held:
                    best.setdefault(item, found)
        ranked = sorted(best, key=lambda item: (descending(best[item][sort]), place(best[item])[:2], item))
        for rank, item in enumerate(ranked[:top], 1):
            columns = ("antecedent", "consequent", "support", "confidence", "lift")
            whose = {"transaction": key} if basket is None else {}
            rows.append(whose | {"rank": rank, "item": item} | {name: best[item][name] for name in columns})
    return rows
