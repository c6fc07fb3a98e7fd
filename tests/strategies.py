"""Hypothesis strategies for data, schemas and options, in forms that both rulesql and the oracle take.

Hypothesis picks the shape of a case and a seed, and a seeded generator fills in the rest. That keeps a
thousand transactions cheap, and avoids Hypothesis's taste for empty data, which gives empty results.
"""

from dataclasses import dataclass, field
from fractions import Fraction
from random import Random

import pyarrow as pa
from hypothesis import strategies as st

from tests import oracle
from tests.oracle import All, Comparison, Each, Maybe, One

SIZES = (40, 64, 127, 128, 129, 1023, 1024, 1025, 12, 1, 200, 2049)
# Code-point order differs here from alphabetical, numeric and UTF-16 order.
ITEMS = ("tea", "Jam", "oat milk", "10", "9", "éclair", "a,b", "it's", "\U0001f375", "\uff5e")
CODES = ("0", "7", "10", "9", "-3", "70000", "9223372036854775807", "-9223372036854775808")
COLUMNS = {
    "q1": (pa.int64(), [1, 2, 10]),
    "Q10": (pa.string(), ["yes", "No", "so, so"]),
    "owns car": (pa.bool_(), [True, False]),
    "size": (pa.float64(), [1.0, 2.5, 4.0]),
    "q": (pa.int32(), [-1, 0]),
}

randoms = st.integers(0, 2**32).map(Random)


@dataclass
class Case:
    """`rulesql.open(case.table, **case.read)` and `case.data` are the same transactions."""

    table: pa.Table = field(repr=False)
    read: dict  # with `taxonomy` as an Arrow table, if there is one
    data: oracle.Data = field(repr=False)
    seed: int


def arrow(names, rows, types=None):
    types = types or [pa.string()] * len(names)
    columns = [pa.array([row[index] for row in rows], kind) for index, kind in enumerate(types)]
    return pa.table(columns, names=list(names))


def _levels(random, items, is_tree):
    """Ragged, with an item that the data lacks. Unless it is a tree, a kind sits under several families."""
    columns, rows = ("item", "kind", "family"), []
    for index, item in enumerate([*items, "never sold"]):
        kind = index % 3 if index < 4 else random.randrange(4)
        cells = [f"k{kind}", f"f{kind // 2 if is_tree else random.randrange(2)}"]
        if index and random.random() < 0.2:
            cells[random.randrange(2)] = random.choice([None, ""])
        rows.append((item, *cells))
    return arrow(columns, rows), oracle.Taxonomy.levels(columns, rows)


def _edges(random, items, is_tree):
    """Ragged, and at times with an item as a parent. Unless it is a tree, nodes have several parents."""
    pairs = {("k0", "f0"), ("k1", "f0"), ("k2", "f1"), ("f1", "top")}
    for index, item in enumerate([*items, "never sold"]):
        parents = ["k0", "k1", "k2", "k3", "f0", *items[:1]]
        pairs.add((item, parents[index % 3] if index < 4 else random.choice(parents)))
    if not is_tree:
        pairs |= {(random.choice(items), f"k{random.randrange(4)}"), ("k1", random.choice(["f1", "top"]))}
    return arrow(("child", "parent"), sorted(pairs)), oracle.Taxonomy.edges(pairs)


TAXONOMIES = {
    "tree levels": (_levels, True),
    "levels": (_levels, False),
    "tree edges": (_edges, True),
    "edges": (_edges, False),
}
ANY_TAXONOMY = tuple(TAXONOMIES)
ONE_PARENT = ("tree levels", "levels", "tree edges")  # a roll-up refuses none of these


def _taxonomy(random, form, items):
    """The options of `open` and the oracle's taxonomy. At times one item of the data is left out."""
    if form is None:
        return {}, None
    listed = random.sample(sorted(items), len(items) - (len(items) > 3 and random.random() < 0.3))
    build, is_tree = TAXONOMIES[form]
    table, taxonomy = build(random, listed, is_tree)
    return {"taxonomy": table}, taxonomy


def long_case(n, seed, form):
    random = Random(seed)
    has_codes = random.random() < 0.3
    items = random.sample(CODES if has_codes else ITEMS, random.randint(5, 7))
    chances = random.choice([(0.15, 0.5, 0.9), (0.15, 0.5, 0.9), (0.05, 0.2, 0.7), (0.4, 0.8, 1)])
    habits = [{item: random.choice(chances) for item in items} for _ in range(3)]
    key_type, key_of = random.choice(
        [(pa.int64(), int), (pa.int64(), lambda key: key * 37 - 100), (pa.string(), "t{}".format)]
    )
    pairs = [(key_of(0), item) for item in items[:3]]
    for key in map(key_of, range(n)):
        basket = [item for item, chance in random.choice(habits).items() if random.random() < chance]
        if not basket or random.random() < 0.05:
            basket = [None if has_codes else random.choice([None, ""])]
        pairs += [(key, item) for item in basket + basket[: random.random() < 0.2]]
    pairs += [(None, item) for item in items[: random.randrange(2)]]
    random.shuffle(pairs)
    options, taxonomy = _taxonomy(random, form, oracle.Data.long(pairs).items)
    read = {"layout": "long", "transaction": "basket", "item": "item", **options}
    table = arrow(("basket", "item"), pairs, (key_type, pa.string()))
    if has_codes:
        table = table.set_column(1, "item", table["item"].cast(pa.int64()))
    return Case(table, read, oracle.Data.long(pairs, taxonomy), seed)


def wide_case(n, seed, form):
    random = Random(seed)
    names = random.sample(sorted(COLUMNS), random.randint(4, 5))
    blanks = {pa.string(): [None, ""], pa.float64(): [None, float("nan")]}
    habits = [{name: random.choice(COLUMNS[name][1]) for name in names} for _ in range(3)]

    def cell(name, usual):
        kind, values = COLUMNS[name]
        return random.choice(random.choices([[usual], values, blanks.get(kind, [None])], (5, 4, 1))[0])

    rows = [habits[0]]
    for _ in range(n - 1):
        answers = {name: cell(name, usual) for name, usual in random.choice(habits).items()}
        rows.append(answers if random.random() < 0.97 else dict.fromkeys(names))
    options, taxonomy = _taxonomy(random, form, oracle.Data.wide(rows).items)
    table = arrow(names, [list(row.values()) for row in rows], [COLUMNS[name][0] for name in names])
    return Case(table, {"layout": "wide", "columns": names, **options}, oracle.Data.wide(rows, taxonomy), seed)


@st.composite
def cases(draw, layouts=("long", "wide"), taxonomies=(None,), sizes=SIZES):
    """`taxonomies` are keys of TAXONOMIES, and None for none."""
    build = {"long": long_case, "wide": wide_case}[draw(st.sampled_from(layouts))]
    return build(draw(st.sampled_from(sizes)), draw(st.integers(0, 2**32)), draw(st.sampled_from(taxonomies)))


def _together(random, data):
    """Unrelated labels that some transaction holds together, as many as a few tries find."""
    tries = []
    for key in random.choices([key for key in sorted(data.baskets) if data.baskets[key]], k=3):
        held = [label for label in sorted(data.labels) if key in data.covers[label]]
        chosen = []
        for label in random.sample(held, len(held)):
            if data.unrelated([*chosen, label]):
                chosen.append(label)
        tries.append(chosen)
    return max(tries, key=len)


def _expression(random, data, label, stars):
    """Something that has `label`, or a comparison on its column, among its choices."""
    other = random.choice(sorted(data.labels))
    forms = [label] * 6 + [One((label, other)), Maybe(label), One((All((label, Maybe(other))), other))]
    forms += [Each()] * stars
    if "=" in label:
        forms += [Each(label.partition("=")[0])] * 2
    column = data.column_of.get(label)
    if column in ("q1", "size", "q"):
        values = [oracle.cell_text(value) for value in COLUMNS[column][1]]
        low, high = (float(text) if "." in text else int(text) for text in (values[0], values[-1]))
        above = Comparison(column, random.choice([">", ">="]), low)
        below = Comparison(column, random.choice(["<", "<="]), high)
        forms += [above, below, All((above, below))]
    return random.choice(forms)


def _schema(random, data, conditions, stars, negated):
    labels = _together(random, data)
    labels += random.choices(sorted(data.labels), k=max(0, 1 + min(conditions) - len(labels)))
    parts = []
    for label in labels:
        parts.append(_expression(random, data, label, stars and Each() not in parts))
    is_negated = negated and random.random() < 0.2
    conclusion = [parts.pop()]
    condition = [parts.pop() for _ in range(min(random.choice(conditions), len(parts)))]
    general = []
    if len(parts) > 1 and random.random() < 0.3:
        (conclusion if is_negated else random.choice([conclusion, general])).append(parts.pop())
    if not is_negated and random.random() < 0.1:
        conclusion, general = [], conclusion + general
    thresholds = (random.choice([0, 2, 5]), random.choice([0, 25, 50])) if random.random() < 0.2 else None
    sides = (All(tuple(side)) for side in (condition, conclusion, general))
    return oracle.Schema(*sides, is_negated, thresholds)


@st.composite
def schemas(draw, case, conditions=(0, 1, 1, 1, 2), stars=True, negated=True):
    """One to three oracle schemas. `conditions` are the sizes of Condition to pick from."""
    random = draw(randoms)
    return [_schema(random, case.data, conditions, stars, negated) for _ in range(draw(st.integers(1, 3)))]


@st.composite
def thresholds(draw, case, need_support=False, confidence=True):
    """Some of `min_support`, `min_count` and `min_confidence`, often exactly on a count or a ratio."""
    random, n = draw(randoms), case.data.n
    count = random.randint(1, max(1, n // 12))
    share = random.choice([Fraction(count, n), Fraction(random.choice([0, 1, 3, 7]), 100)])
    supports = [{"min_support": share}, {"min_count": count}, {"min_support": share, "min_count": count}]
    options = random.choice(supports + [{}] * (not need_support))
    if confidence and random.random() < 0.6:
        options["min_confidence"] = Fraction(random.choice(["0", "1/4", "1/3", "2/5", "1/2", "3/5", "3/4"]))
    return options


@st.composite
def pools(draw, case):
    """Mostly nothing; otherwise `only`, `exclude` or both."""
    random, labels = draw(randoms), sorted(case.data.labels)
    columns = sorted({label.partition("=")[0] for label in labels if "=" in label})
    names = labels + columns + [f"{column}=*" for column in columns]
    only = {"only": random.sample(names, max(1, len(labels) * 2 // 3))}
    exclude = {"exclude": random.sample(names, 1)}
    return random.choice([{}, {}, {}, only, exclude, only | exclude])


def depths():
    return st.sampled_from([{}, {"k": 2}, {"max_k": 2}, {"max_k": 3}, {"k": 1}])


def mining_limits():
    limits = {
        "max_length": st.integers(2, 4),
        "max_antecedent": st.integers(1, 3),
        "max_consequent": st.integers(1, 3),
        "productive": st.booleans(),
    }
    return st.fixed_dictionaries({}, optional=limits)


def rollup_options():
    options = {
        "side": st.sampled_from(["lhs", "rhs", "both"]),
        "levels": st.integers(1, 2),
        "criterion": st.sampled_from(["support", "confidence"]),
        "rate": st.sampled_from([Fraction(0), Fraction(1, 10), Fraction(1, 2)]),
    }
    return st.fixed_dictionaries({}, optional=options)


@st.composite
def rules(draw, case, negated=True, unknown=True):
    """Distinct oracle rules over the data's own items; with `unknown`, some name an item that it lacks."""
    random, items = draw(randoms), sorted(case.data.items) + ["never sold"] * unknown
    found = {}
    for _ in range(random.randint(5, 30)):
        chosen = random.sample(items, min(len(items), random.choice([2, 2, 2, 3, 4])))
        cut = random.randrange(1, len(chosen))
        found[oracle.rule(chosen[:cut], chosen[cut:], negated and random.random() < 0.2)] = None
    return list(found)
