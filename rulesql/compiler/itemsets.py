"""Counts given itemsets and rules: any number of them, of any sizes, in one batch."""

from collections.abc import Collection, Sequence
from itertools import pairwise

from rulesql.compiler import covers
from rulesql.compiler.covers import Cover, pack
from rulesql.compiler.labels import case
from rulesql.compiler.plan import Plan
from rulesql.compiler.transactions import Transactions
from rulesql.dialects import Sql, commas
from rulesql.schema import Slot, Wildcard

# Each join of each chain hashes the items' covers again, and sparse ones have far more rows.
_DENSE_CLASSES, _SPARSE_CLASSES = (2, 3, 4, 5, 7), (2, 4)


def sides_of(plan: Plan, rows: Sql, sides: Sequence[Sql]) -> Sql:
    """Each row `r` with each of these expressions as its `itemset`, numbered by `choice`."""
    itemset = case([(Sql(f"s.choice = {index}"), side) for index, side in enumerate(sides[:-1])], sides[-1])
    return plan.inline("counting/sides", rows=rows, itemset=itemset, choices=plan.numbers("choice", range(len(sides))))


def sets_of(plan: Plan, sides: Sql) -> Sql:
    """(id, items) for each distinct `itemset`."""
    select = "SELECT new_id(items) AS id, items FROM (SELECT DISTINCT itemset AS items FROM $sides) AS wanted"
    return plan.view("sets", select, kept=True, sides=sides)


class Itemsets:
    """The itemsets in some columns of a table. None has more than `longest` items, and `slots` match them all."""

    def __init__(
        self,
        plan: Plan,
        data: Transactions,
        rows: Sql,
        sides: Sequence[Sql],
        slots: Collection[Slot],
        longest: int,
    ) -> None:
        self._plan, self._data, self._slots, self._longest = plan, data, slots, max(longest, 1)
        self.sides = sides_of(plan, rows, sides)
        self.sets = sets_of(plan, self.sides)
        select = "SELECT id, size_of(items) AS size, each(items) AS label FROM $sets"
        self._labels = plan.view("set_labels", select, sets=self.sets)
        self._codes: Sql | None = None
        if plan.database and not data.packs_columns:
            self._codes, self._held = self._coded_cells()
            select = "SELECT s.id, s.size, d.code AS item FROM $labels AS s JOIN $codes AS d ON d.label = s.label"
            members = plan.view("set_items", select, labels=self._labels, codes=self._codes)
        else:
            cells = data.labelled(plan, data.cells_for(plan, slots))
            select = "SELECT tid, label AS item FROM $cells"
            self._held = plan.view("held_items", select, kept=not data.packs_columns, cells=cells)
            members = plan.view("set_items", "SELECT id, size, label AS item FROM $labels", labels=self._labels)
        column = "item_at(items, LEAST(size, $place)) AS $name"
        columns = commas(plan.sql(column, place=i, name=Sql(f"item{i}")) for i in range(1, self._longest + 1))
        self._spelled = plan.keep("counting/spell_sets", members=members, columns=columns)

    def holders(self, with_empty_set: bool) -> Sql:
        """(id, tid) for each set and each transaction that holds it."""
        plan, cover = self._plan, self._intersect(self._sparse(), self._spelled, self._longest)
        selects = [plan.sql("SELECT id, block AS tid FROM $cover", cover=cover)]
        if with_empty_set:
            everyone = "SELECT s.id, k.tid FROM $keys AS k CROSS JOIN $sets AS s WHERE size_of(s.items) = 0"
            selects.append(plan.sql(everyone, keys=self._data.keys, sets=self.sets))
        return plan.union("holders", selects, kept=True)

    def counts(self, holders: Sql | None = None) -> Sql:
        """(items, n) for each set; from its `holders` if those are needed anyway."""
        plan = self._plan
        cover = Cover(holders, 0) if holders else self._covers()
        return plan.keep("counting/set_counts", sets=self.sets, cover=cover.rows, ones=cover.ones(plan), n=self._data.n)

    def _coded_cells(self) -> tuple[Sql, Sql]:
        """A code for each item of the sets, rising with its count; and their cells as (tid, item) with those codes."""
        plan, data = self._plan, self._data
        cells = data.cells_for(plan, self._slots)
        if data.encoded or (Wildcard() in self._slots and not data.wide):
            items = data.items
        else:
            cells = plan.view("held_cells", "SELECT * FROM $cells", kept=True, cells=cells)
            select = "SELECT item, COUNT(*) AS n FROM $cells GROUP BY item"
            items = data.labelled(plan, plan.view("tally", select, cells=cells))
        select = (
            "SELECT ranked_id(n, label) AS code, item, label, n FROM $items WHERE label IN (SELECT label FROM $labels)"
        )
        codes = plan.view("codes", select, kept=True, items=items, labels=self._labels)
        select = "SELECT c.tid, d.code AS item FROM $cells AS c JOIN $codes AS d ON d.item = c.item"
        return codes, plan.view("held_items", select, cells=data.cells if data.encoded else cells, codes=codes)

    def _sparse(self) -> Cover:
        # A row of a wide table holds an item once, unless that is a concept.
        select = f"SELECT {'' if self._data.packs_columns else 'DISTINCT'} item, tid AS block FROM $held"
        return Cover(self._plan.view("item_holders", select, kept=self._longest > 1, held=self._held), 0)

    def _item_covers(self) -> Cover:
        plan, data = self._plan, self._data
        if data.wide and data.packs_columns:
            named = plan.facts(plan.sql("SELECT DISTINCT label FROM $labels", labels=self._labels))
            slots = self._slots if named is None else [label for (label,) in named]
            width, positions = covers.width_for(data.count), data.placed(plan, data.keys)
            cover = data.wide.packed(plan, positions, data.wide.columns_for(slots), width, data.count)
            if compared := data.wide.compared(plan, slots):
                select = "SELECT c.item, p.position FROM $compared AS c JOIN $positions AS p ON p.tid = c.tid"
                placed = plan.view("placed", select, compared=compared, positions=positions)
                both = [cover.rows, pack(plan, placed, "item", width).rows]
                return Cover(plan.stacked("item_covers", "*", both, kept=True), width)
            return cover
        sizes = self._codes and plan.statistics(plan.sql("SELECT SUM(n), COUNT(*) FROM $codes", codes=self._codes))
        rows, items = sizes or (0, 0)
        n = data.count or 0
        width = covers.chosen_width(int(rows) / items / n, covers.DENSE_FOR_LOOKUPS, n) if rows else 0
        return pack(plan, data.placed(plan, self._held), "item", width) if width else self._sparse()

    def _covers(self) -> Cover:
        plan, items = self._plan, self._item_covers()
        (sets,) = plan.statistics(plan.sql("SELECT COUNT(*) FROM $sets", sets=self._spelled)) or (0,)
        if sets * ((self._data.count or 0) // covers.WIDEST + 1) < covers.HEAVY_JOIN:
            return Cover(self._intersect(items, self._spelled, self._longest), items.width)
        # Each class of sizes gets a chain no longer than it needs, and the chains share the cores.
        classes = _DENSE_CLASSES if items.width else _SPARSE_CLASSES
        bounds = [0, *(size for size in classes if size < self._longest), self._longest]
        chains = []
        for shorter, longest in pairwise(bounds):
            select = "SELECT * FROM $sets WHERE size > $shorter AND size <= $longest"
            some = plan.view("sized_sets", select, sets=self._spelled, shorter=shorter, longest=longest)
            chains.append(self._intersect(items, some, longest))
        return Cover(plan.stacked("set_covers", "*", chains), items.width)

    def _intersect(self, items: Cover, sets: Sql, longest: int) -> Sql:
        plan = self._plan
        for place in range(1, longest + 1):
            sets = plan.inline(
                "counting/first_item" if place == 1 else "counting/next_item",
                sets=sets,
                cover=items.rows,
                item=Sql(f"a.item{place}"),
                later=commas(Sql(f"a.item{index}") for index in range(place + 1, longest + 1)),
                words=items.each_word(plan, "$b" if place == 1 else "$a & $b"),
            )
        return sets


def count_rules(
    plan: Plan, data: Transactions, rules: Sql, slots: Collection[Slot], longest: int, carried: Sequence[str] = ()
) -> Sql:
    """The distinct (antecedent, consequent, negated) and `carried` columns of rules, with n11, n_x and n_y."""
    both = plan.sql("sorted_labels(plus(r.antecedent, r.consequent))")
    itemsets = Itemsets(plan, data, rules, [Sql("r.antecedent"), Sql("r.consequent"), both], slots, longest)
    columns = commas(map(Sql, ("antecedent", "consequent", "negated", *carried)))
    return plan.keep("counting/rule_counts", sides=itemsets.sides, counts=itemsets.counts(), columns=columns, n=data.n)
