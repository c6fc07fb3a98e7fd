"""Counts given itemsets and rules: any number of them, of any sizes, in one batch."""

from collections.abc import Collection, Sequence
from functools import cached_property

from rulesql.compiler import covers
from rulesql.compiler.covers import Cover, pack
from rulesql.compiler.labels import case
from rulesql.compiler.plan import Plan
from rulesql.compiler.transactions import Transactions
from rulesql.dialects import Sql, commas
from rulesql.schema import Slot, Wildcard

_WORTH_SPREADING = 50_000  # rows of joined covers


def sets_of(plan: Plan, rows: Sql, sides: Sequence[Sql]) -> Sql:
    """(id, items) for each distinct list that one of the expressions gives on the rows."""
    items = case([(Sql(f"s.choice = {index}"), side) for index, side in enumerate(sides[:-1])], sides[-1])
    return plan.keep("counting/sets", rows=rows, items=items, sides=plan.numbers("choice", range(len(sides))))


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
        self._plan, self._data, self._longest = plan, data, max(longest, 1)
        self.sets = sets_of(plan, rows, sides)
        labels = plan.view(
            "set_labels", "SELECT id, size_of(items) AS size, each(items) AS label FROM $sets", sets=self.sets
        )
        members = data.coded(plan, labels)
        columns = (plan.sql("item_at(items, $place) AS $name", place=i, name=Sql(f"item{i}")) for i in self._places)
        self._spelled = plan.keep("counting/spell_sets", members=members, columns=commas(columns))
        narrowed = plan.database and any(isinstance(slot, Wildcard) for slot in slots)
        self._held = plan.view(
            "held_items",
            "SELECT tid, item FROM $cells WHERE $wanted",
            kept=not data.encoded,
            cells=data.cells_for(plan, slots),
            wanted=plan.sql("item IN (SELECT item FROM $members)", members=members) if narrowed else True,
        )

    def holders(self, with_empty_set: bool) -> Sql:
        """(id, tid) for each set and each transaction that holds it."""
        plan = self._plan
        selects = [plan.sql("SELECT id, block AS tid FROM $cover", cover=self._intersect(self._sparse, self._spelled))]
        if with_empty_set:
            everyone = "SELECT s.id, k.tid FROM $keys AS k CROSS JOIN $sets AS s WHERE size_of(s.items) = 0"
            selects.append(plan.sql(everyone, keys=self._data.keys, sets=self.sets))
        return plan.union("holders", selects, kept=True)

    def counts(self, holders: Sql | None = None) -> Sql:
        """(items, n) for each set; from its `holders` if those are needed anyway."""
        plan = self._plan
        cover = Cover(holders, 0) if holders else self._covers()
        return plan.keep("counting/set_counts", sets=self.sets, cover=cover.rows, ones=cover.ones(plan), n=self._data.n)

    @property
    def _places(self) -> range:
        return range(1, self._longest + 1)

    @cached_property
    def _sparse(self) -> Cover:
        select = "SELECT DISTINCT item, tid AS block FROM $held"
        return Cover(self._plan.view("item_holders", select, kept=True, held=self._held), 0)

    def _covers(self) -> Cover:
        plan, data = self._plan, self._data
        select = "SELECT COUNT(*), COUNT(DISTINCT item), (SELECT COUNT(*) FROM $sets) FROM $held"
        rows, items, sets = plan.statistics(plan.sql(select, held=self._held, sets=self.sets)) or (0, 0, 0)
        if not rows or not data.count:
            words = covers.words_for(None) if data.wide and not plan.database else 0
        else:
            words = covers.chosen_words(rows / items / data.count, covers.DENSE_FOR_LOOKUPS, data.count)
        if not words:
            return Cover(self._intersect(self._sparse, self._spelled), 0)
        heavy = sets * (data.count or 0) / (64 * words) >= _WORTH_SPREADING
        spelled = plan.spread(self._spelled, "id") if heavy else self._spelled
        return Cover(self._intersect(pack(plan, data.placed(plan, self._held), "item", words), spelled), words)

    def _intersect(self, items: Cover, sets: Sql) -> Sql:
        plan = self._plan
        for place in self._places:
            later = commas(Sql(f"a.item{index}") for index in self._places[place:])
            sets = plan.inline(
                "counting/first_item" if place == 1 else "counting/next_item",
                sets=sets,
                cover=items.rows,
                item=Sql(f"a.item{place}"),
                later=later,
                words=items.each_word(plan, "$b" if place == 1 else "COALESCE($a & $b, $a)"),
            )
        return sets


def count_rules(plan: Plan, data: Transactions, rules: Sql, slots: Collection[Slot], longest: int) -> Sql:
    """Rules (antecedent, consequent, negated, ...) with n11, n_x and n_y."""
    both = plan.sql("sorted_labels(plus(r.antecedent, r.consequent))")
    itemsets = Itemsets(plan, data, rules, [Sql("r.antecedent"), Sql("r.consequent"), both], slots, longest)
    return plan.inline("counting/rule_counts", rules=rules, counts=itemsets.counts(), both=both, n=data.n)
