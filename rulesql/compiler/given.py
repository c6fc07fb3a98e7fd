"""Rules that the user gives, as a step of a Plan; and `score`, which counts them again."""

from collections.abc import Mapping, Sequence
from functools import cache

import pyarrow as pa

from rulesql.compiler.answer import Answer, rule_table
from rulesql.compiler.itemsets import count_rules
from rulesql.compiler.plan import Plan
from rulesql.compiler.requests import Request
from rulesql.compiler.transactions import Transactions, Vocabulary
from rulesql.dialects import Sql
from rulesql.schema import Slot, Wildcard, print_label, respellings

_TYPES = {
    "antecedent": "TEXT[]",
    "consequent": "TEXT[]",
    "negated": "BOOLEAN",
    **dict.fromkeys(("n11", "n10", "n01", "n00"), "BIGINT"),
    **dict.fromkeys(("support", "confidence", "lift"), "DOUBLE"),
}
NO_RULES = "No rules were given."
_MOST_NAMED = 500  # beyond this, labels are joined to the data rather than listed in its scan


class GivenRules:
    """`table` is what `sources.rules.read_rules` gives."""

    def __init__(self, table: pa.Table) -> None:
        import pyarrow.compute as pc

        self.table = table
        sides = [table["antecedent"], table["consequent"]]
        self.labels: set[str] = {label for side in sides for label in pc.list_flatten(side).unique().to_pylist()}
        self.longest: int = pc.max(pc.add(*map(pc.list_value_length, sides))).as_py() or 1

    def has(self, column: str) -> bool:
        """Whether every rule has a value in the column."""
        return bool(self.table[column].null_count == 0)

    def has_any(self, column: str) -> bool:
        return bool(self.table[column].null_count < len(self.table))

    def slots(self, data: Transactions) -> set[Slot]:
        return {*self.labels} if data.wide or len(self.labels) <= _MOST_NAMED else {Wildcard()}

    def step(self, plan: Plan, *more: str) -> Sql:
        columns = ("antecedent", "consequent", "negated", *more)
        return plan.given("given_rules", {name: _TYPES[name] for name in columns}, self.table)

    def matched(self, plan: Plan, data: Transactions) -> tuple["GivenRules", tuple[str, ...]]:
        """The rules as the data spells their items, with notices on that and on the items that it lacks."""
        if not plan.database:
            return self, ()
        vocabulary = Vocabulary(plan, data)
        every_label = cache(vocabulary.labels)
        known = set(every_label()) if Wildcard() in self.slots(data) else vocabulary.existing(self.labels)
        compared = data.wide.comparisons(self.labels) if data.wide else {}
        unknown = self.labels - known - compared.keys()
        spelled = respellings(unknown, every_label()) if unknown else {}
        notices = []
        if spelled:
            shown = _some([f"{print_label(old)} as {print_label(new)}" for old, new in sorted(spelled.items())])
            notices.append(f"Items of the rules are read as the data spells them: {shown}")
        if lacking := sorted(unknown - spelled.keys()):
            notices.append(
                f"The data lacks {len(lacking):,} of the rules' {len(self.labels):,} items, which count 0: "
                + _some(list(map(print_label, lacking)))
            )
        return self._relabelled(spelled) if spelled else self, tuple(notices)

    def _relabelled(self, spelled: Mapping[str, str]) -> "GivenRules":
        table = self.table
        for side in ("antecedent", "consequent"):
            sets = [sorted({spelled.get(label, label) for label in labels}) for labels in table[side].to_pylist()]
            table = table.set_column(table.column_names.index(side), side, pa.array(sets, table[side].type))
        return GivenRules(table)


def _some(names: Sequence[str]) -> str:
    return ", ".join(names[:5]) + ", ..." * (len(names) > 5)


def score(plan: Plan, data: Transactions, rules: GivenRules, request: Request) -> Answer:
    rules, notices = rules.matched(plan, data)
    previous = [name for name in ("support", "confidence") if rules.has_any(name)]
    kept = "".join(f", MAX({name}) AS previous_{name}" for name in previous)
    merging = f"SELECT antecedent, consequent, negated{kept} FROM $rules GROUP BY antecedent, consequent, negated"
    distinct = plan.view("rules", merging, kept=True, rules=rules.step(plan, *previous))
    own: dict[str, Sql] = {}
    for name in previous:
        own |= {
            f"previous_{name}": Sql(f"previous_{name}"),
            f"{name}_change": Sql(f"{name} - previous_{name}"),
        }
    counted = count_rules(
        plan, data, distinct, rules.slots(data), rules.longest, [f"previous_{name}" for name in previous]
    )
    select = rule_table(plan, counted, data.n, request.output, own)
    return Answer(select, notices=notices, why_empty=lambda: NO_RULES)
