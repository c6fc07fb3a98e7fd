"""What every operation should give, by brute force with sets and fractions. It shares no code with rulesql.

An operation gives a list of rows in the order of the result. A row is a dict under the names of the result's
columns, with sides as sorted lists and ratios as Fractions (None for 0/0).
"""

from collections import Counter, defaultdict
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, product
from math import ceil, isclose
from operator import ge, gt, le, lt
from typing import NamedTuple

OPERATORS = {"<": lt, "<=": le, ">": gt, ">=": ge}


class Refused(Exception):
    """A request that must end in a RuleSQLError."""


class Rule(NamedTuple):
    antecedent: frozenset
    consequent: frozenset
    negated: bool = False


def rule(antecedent, consequent, negated=False):
    return Rule(frozenset(antecedent), frozenset(consequent), negated)


def subsets(items, sizes=None):
    sizes = range(len(items) + 1) if sizes is None else sizes
    return [frozenset(chosen) for size in sizes for chosen in combinations(sorted(items), size)]


def ratio(numerator, denominator):
    return Fraction(numerator, denominator) if denominator else None


# Taxonomies


class Taxonomy:
    """`steps[node][d]` holds the node's ancestors d + 1 steps up."""

    def __init__(self, steps, families):
        self.steps = steps
        self.families = families  # sets whose members are all related
        self.concepts = {concept for node in steps for concept in self.ancestors(node)}
        self.depth = max(map(len, steps.values()), default=0)

    @classmethod
    def levels(cls, columns, rows):
        """From rows of an item and its ancestors, nearest first. `columns` names all the cells of a row."""
        steps, families = defaultdict(list), []
        for item, *cells in rows:
            chain = [f"{column}={cell}" for column, cell in zip(columns[1:], cells, strict=True) if cell]
            families.append({item, *chain})
            for distance, concept in enumerate(chain):
                if distance == len(steps[item]):
                    steps[item].append(set())
                steps[item][distance].add(concept)
        return cls(dict(steps), families)

    @classmethod
    def edges(cls, pairs):
        steps = {}
        for node in {child for child, _ in pairs}:
            steps[node], reached = [], {node}
            while reached := {parent for child, parent in pairs if child in reached}:
                if len(steps[node]) == len(pairs):
                    raise Refused("a cycle")
                steps[node].append(reached)
        return cls(steps, [{node, above} for node in steps for step in steps[node] for above in step])

    def ancestors(self, node):
        return set().union(*self.steps.get(node, ()))

    def under(self, concept):
        return {node for node in self.steps if concept in self.ancestors(node)}

    def climb(self, item, level):
        """The ancestor `level` steps up, or the top one, and the steps taken to it."""
        steps = self.steps.get(item, [])[:level]
        if steps and len(steps[-1]) > 1:
            raise Refused(f"{item} has two ancestors at step {len(steps)}")
        return (min(steps[-1]), len(steps)) if steps else (item, 0)


NO_TAXONOMY = Taxonomy({}, [])


# Data


class Data:
    """Transactions as sets of labels. `Data.long` and `Data.wide` build it from the rows of a table."""

    def __init__(self, baskets, taxonomy=None, column_of=None, rows=None):
        self.baskets = {key: frozenset(basket) for key, basket in baskets.items()}
        self.taxonomy = taxonomy or NO_TAXONOMY
        self.column_of = column_of or {}  # label -> column, for a wide table
        self.rows = rows
        self.n = len(self.baskets)
        self.items = set().union(*self.baskets.values())
        self.labels = self.items | self.taxonomy.concepts
        self.covers = defaultdict(set)
        for key, basket in self.baskets.items():
            for label in basket.union(*map(self.taxonomy.ancestors, basket)):
                self.covers[label].add(key)

    @classmethod
    def long(cls, pairs, taxonomy=None):
        baskets = defaultdict(set)
        for key, item in pairs:
            if key is not None:
                baskets[key] |= {item} - {None, ""}
        return cls(baskets, taxonomy)

    @classmethod
    def wide(cls, rows, taxonomy=None):
        """From a list of dicts. A transaction's key is its index."""
        cells = [
            {f"{column}={cell_text(cell)}": column for column, cell in row.items() if not is_empty(cell)}
            for row in rows
        ]
        column_of = {label: column for row in cells for label, column in row.items()}
        return cls(dict(enumerate(cells)), taxonomy, column_of, rows)

    def compare(self, comparison):
        """Make a comparison countable, and give its label. It never joins the pool."""
        column, operator, value = comparison.column, comparison.operator, comparison.value
        label = f"{column}{operator}{value}"
        self.column_of[label] = column
        self.covers[label] = {
            key
            for key, row in enumerate(self.rows)
            if not is_empty(row[column]) and OPERATORS[operator](row[column], value)
        }
        return label

    def is_comparison(self, label):
        return label in self.column_of and label not in self.items

    def cover(self, labels):
        covers = [self.covers[label] for label in labels]
        return set.intersection(*sorted(covers, key=len)) if covers else set(self.baskets)

    def counts(self, rule):
        x, y = self.cover(rule.antecedent), self.cover(rule.consequent)
        if rule.negated:
            y = set(self.baskets) - y
        return len(x & y), len(x - y), len(y - x), self.n - len(x | y)

    def count(self, rule):
        return self.counts(rule)[0]

    def confidence(self, rule):
        n11, n10, _, _ = self.counts(rule)
        return ratio(n11, n11 + n10)

    def related(self, a, b):
        same_column = a in self.column_of and self.column_of[a] == self.column_of.get(b)
        return a == b or same_column or any(a in family and b in family for family in self.taxonomy.families)

    def unrelated(self, *sides):
        """Whether no two labels are related, save different comparisons on one side."""
        placed = [(label, place) for place, side in enumerate(sides) for label in side]
        return not any(
            self.related(a, b) and not (i == j and a != b and self.is_comparison(a) and self.is_comparison(b))
            for (a, i), (b, j) in combinations(placed, 2)
        )

    def values(self, column):
        return {label for label in self.labels if label.startswith(f"{column}=")}

    def named(self, names):
        """The labels that `only` or `exclude` names: items, columns, and concepts with all under them."""
        found = set()
        for name in names:
            found |= {name} if name in self.labels else self.values(name.removesuffix("=*"))
        return found.union(*(self.taxonomy.under(label) for label in found))

    def pool(self, only=None, exclude=None):
        return (self.labels & self.named(only) if only else self.labels) - self.named(exclude or ())


def is_empty(cell):
    return cell is None or cell == "" or cell != cell


def cell_text(cell):
    if isinstance(cell, bool):
        return str(cell).lower()
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)


# Schemas: a leaf is a label, an Each or a Comparison; All, One and Maybe join them.


@dataclass(frozen=True)
class Each:
    column: str | None = None  # None is `*`


@dataclass(frozen=True)
class Comparison:
    column: str
    operator: str
    value: int | float


@dataclass(frozen=True)
class All:
    parts: tuple = ()


@dataclass(frozen=True)
class One:
    parts: tuple


@dataclass(frozen=True)
class Maybe:
    part: object


@dataclass(frozen=True)
class Schema:
    condition: All = All()
    conclusion: All = All()
    general: All = All()
    negated: bool = False
    thresholds: tuple[int, int] | None = None  # whole percentages of support and confidence

    @property
    def text(self):
        text = f"{write(self.condition)} -> {'not ' * self.negated}{write(self.conclusion)}"
        text += f" {write(self.general)}" if self.general.parts else ""
        return text + (" [{}% {}%]".format(*self.thresholds) if self.thresholds else "")


def write(node):
    match node:
        case All(parts):
            return "[" + ", ".join(map(write, parts)) + "]"
        case One(parts):
            return "{" + ", ".join(map(write, parts)) + "}"
        case Maybe(Maybe() as part):
            return f"[{write(part)}]?"
        case Maybe(part):
            return f"{write(part)}?"
        case Each(column):
            return "*" if column is None else f"{write(column)}=*"
        case Comparison(column, operator, value):
            return f"{write(column)} {operator} {value}"
    return node if node.isalnum() else '"' + node.replace('"', '""') + '"'


def has_star(node):
    match node:
        case All(parts) | One(parts):
            return any(map(has_star, parts))
        case Maybe(part):
            return has_star(part)
    return node == Each()


def choices(data, node, pool):
    """Every way to choose from a node, each a list of labels."""
    match node:
        case All(parts):
            picks = product(*(choices(data, part, pool) for part in parts))
            return [[label for choice in pick for label in choice] for pick in picks]
        case One(parts):
            return [choice for part in parts for choice in choices(data, part, pool)]
        case Maybe(part):
            return [[], *choices(data, part, pool)]
        case Each(column):
            return [[label] for label in (pool if column is None else data.values(column))]
        case Comparison():
            return [[data.compare(node)]]
    return [[node]]


def candidates(data, schema, pool, empty_antecedent=False):
    found = set()
    parts = (schema.condition, schema.conclusion, schema.general)
    for condition, conclusion, general in product(*(choices(data, part, pool) for part in parts)):
        for goes_left in product((True, False), repeat=len(general)):
            x = condition + [label for label, left in zip(general, goes_left, strict=True) if left]
            y = conclusion + [label for label, left in zip(general, goes_left, strict=True) if not left]
            if y and (x or empty_antecedent) and data.unrelated(x, y):
                found.add(rule(x, y, schema.negated))
    return found


# Thresholds and rows


class Thresholds(NamedTuple):
    min_support: Fraction | None = None
    min_count: int | None = None
    min_confidence: Fraction | None = None

    def over(self, schema):
        """These options, with the schema's thresholds in the place of those not given."""
        if not schema.thresholds:
            return self
        support, confidence = (Fraction(percent, 100) for percent in schema.thresholds)
        return Thresholds(
            support if self.min_support is None else self.min_support,
            self.min_count,
            confidence if self.min_confidence is None else self.min_confidence,
        )

    def or_count(self, count):
        return self._replace(min_count=count) if self.min_support is None and self.min_count is None else self

    def least_count(self, data):
        return max(1, self.min_count or 0, ceil((self.min_support or 0) * data.n))

    def passes(self, data, rule):
        n11, n10, _, _ = data.counts(rule)
        return n11 >= self.least_count(data) and n11 >= (self.min_confidence or 0) * (n11 + n10)


def row(data, rule, **more):
    n11, n10, n01, n00 = data.counts(rule)
    return {
        "antecedent": sorted(rule.antecedent),
        "consequent": sorted(rule.consequent),
        "negated": rule.negated,
        "n11": n11,
        "n10": n10,
        "n01": n01,
        "n00": n00,
        "support": ratio(n11, data.n),
        "confidence": ratio(n11, n11 + n10),
        "lift": ratio(data.n * n11, (n11 + n10) * (n11 + n01)),
        **more,
    }


def based_row(data, rule, base, **more):
    before = data.confidence(rule._replace(antecedent=base.antecedent))
    return row(
        data,
        rule,
        base_antecedent=sorted(base.antecedent),
        base_consequent=sorted(base.consequent),
        base_negated=base.negated,
        base_confidence=data.confidence(base),
        gain=None if before is None else data.confidence(rule) - before,
        **more,
    )


def descending(value):
    return (value is None, -(value or 0))


def place(row):
    names = ("antecedent", "consequent", "negated", "base_antecedent", "base_consequent", "base_negated")
    return descending(row["confidence"]), descending(row["support"]), [row.get(name) for name in names]


def ordered(rows):
    """The rows in result order, equal ones once."""
    return sorted({repr(row): row for row in rows}.values(), key=place)


def assert_same(actual, expected):
    """Compare a result's rows (`to_pylist()`) with the oracle's, in order, on the oracle's columns."""

    def exact(row, like):
        return {name: row[name] for name, value in like.items() if not isinstance(value, Fraction)}

    assert len(actual) == len(expected), f"{len(actual)} rows for {len(expected)}:\n{actual}\n{expected}"
    for got, wanted in zip(actual, expected, strict=True):
        assert exact(got, wanted) == exact(wanted, wanted), f"\n{got}\n{wanted}"
        for name, value in wanted.items():
            if isinstance(value, Fraction):
                assert isclose(got[name], value, rel_tol=1e-9, abs_tol=1e-12), f"{name}:\n{got}\n{wanted}"


# Operations on schemas


def sizes(k, max_k):
    return range(1, max_k + 1) if max_k else [k or 1]


def is_productive(data, rule, floor=frozenset()):
    """Whether the rule beats each with a smaller antecedent that still holds `floor`."""
    smaller = [floor | added for added in subsets(rule.antecedent - floor)][:-1]
    return all(data.confidence(rule) > data.confidence(rule._replace(antecedent=x)) for x in smaller)


def bases(data, schemas, pool, options):
    for schema in schemas:
        thresholds = Thresholds(**options).over(schema)
        for base in candidates(data, schema, pool, empty_antecedent=True):
            if data.count(base) >= thresholds.or_count(5).least_count(data):
                yield base, thresholds


def specializations(data, start, pool, levels, thresholds, productive):
    thresholds = thresholds.or_count(max(5, ceil(Fraction(2, 100) * data.count(start))))
    for added in subsets(pool - start.antecedent, levels):
        found = start._replace(antecedent=start.antecedent | added)
        if (
            data.unrelated(found.antecedent, found.consequent)
            and thresholds.passes(data, found)
            and data.confidence(found) > data.confidence(start)
            and (not productive or is_productive(data, found, start.antecedent))
        ):
            yield found


def confirm(data, schemas, only=None, exclude=None, **options):
    return ordered(
        row(data, found)
        for schema in schemas
        for found in candidates(data, schema, data.pool(only, exclude))
        if Thresholds(**options).over(schema).passes(data, found)
    )


def specialize(data, schemas, k=None, max_k=None, productive=False, only=None, exclude=None, **options):
    pool = data.pool(only, exclude)
    return ordered(
        based_row(data, found, base)
        for base, thresholds in bases(data, schemas, pool, options)
        for found in specializations(data, base, pool, sizes(k, max_k), thresholds, productive)
    )


def generalize(data, schemas, k=None, max_k=None, only=None, exclude=None, **options):
    rows = []
    for schema in schemas:
        if has_star(All((schema.condition, schema.conclusion, schema.general))):
            raise Refused("* in generalize")
        for base in candidates(data, schema, data.pool(only, exclude)):
            for removed in subsets(base.antecedent, sizes(k, max_k)):
                found = base._replace(antecedent=base.antecedent - removed)
                if found.antecedent and Thresholds(**options).over(schema).passes(data, found):
                    rows.append(based_row(data, found, base))
    return ordered(rows)


def opposites(data, base, negation):
    """The rules X -> Y′."""
    label = min(base.consequent)
    one_value = len(base.consequent) == 1 and not base.negated and not data.is_comparison(label)
    if negation == "absent" or (negation == "auto" and not (one_value and label in data.column_of)):
        return [base._replace(negated=not base.negated)]
    if not (one_value and "=" in label):
        raise Refused("negation by value needs one column=value item")
    others = data.values(data.column_of.get(label, label.partition("=")[0])) - {label}
    return [rule(base.antecedent, [other]) for other in others]


def exceptions(
    data,
    schemas,
    k=None,
    max_k=None,
    negation="auto",
    valuable=False,
    max_reference_confidence=None,
    productive=False,
    only=None,
    exclude=None,
    **options,
):
    pool, rows = data.pool(only, exclude), []
    for base, thresholds in bases(data, schemas, pool, options):
        for opposite in opposites(data, base, negation):
            ceiling = max_reference_confidence
            if ceiling is None:
                ceiling = max(Fraction(1, 2), data.confidence(opposite._replace(antecedent=frozenset())))
            for found in specializations(data, opposite, pool, sizes(k, max_k), thresholds, productive):
                reference = data.confidence(found._replace(antecedent=found.antecedent - base.antecedent))
                contradicts = data.count(found) > data.count(base._replace(antecedent=found.antecedent))
                is_valuable = data.confidence(found) >= data.confidence(base) and reference <= ceiling
                if contradicts and (is_valuable or not valuable):
                    rows.append(based_row(data, found, base, reference_confidence=reference))
    return ordered(rows)


# Mining and scoring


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
    counts = frequent(data, data.pool(only, exclude), Thresholds(**options).least_count(data), max_length)
    rows = []
    for items, count in counts.items():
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


# Roll-ups


def image(data, given, side, level):
    """The rule with the chosen sides climbed, and the most steps that an item took."""
    heights = (level * (side != "rhs"), level * (side != "lhs"))
    x, y = (
        [data.taxonomy.climb(item, height) for item in items]
        for items, height in zip(given[:2], heights, strict=True)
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
