"""Rules that the user gives, as a step of a Plan; and `score`, which counts them again."""

import pyarrow as pa

from rulesql.compiler.answer import Answer, rule_table
from rulesql.compiler.itemsets import count_rules
from rulesql.compiler.plan import Plan
from rulesql.compiler.requests import Request
from rulesql.compiler.transactions import Transactions, Vocabulary
from rulesql.dialects import Sql
from rulesql.schema import Slot, Wildcard, print_label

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

    def unknown_items(self, plan: Plan, data: Transactions) -> tuple[str, ...]:
        """A notice on the labels that the data lacks, if there are any."""
        if not plan.database:
            return ()
        vocabulary = Vocabulary(plan, data)
        known = set(vocabulary.labels()) if Wildcard() in self.slots(data) else vocabulary.existing(self.labels)
        compared = data.wide.comparisons(self.labels) if data.wide else {}
        if not (unknown := sorted(self.labels - known - compared.keys())):
            return ()
        shown = ", ".join(map(print_label, unknown[:5])) + ", ..." * (len(unknown) > 5)
        return (f"The data lacks {len(unknown):,} of the rules' {len(self.labels):,} items, which count 0: {shown}",)


def score(plan: Plan, data: Transactions, rules: GivenRules, request: Request) -> Answer:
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
    return Answer(select, notices=rules.unknown_items(plan, data), why_empty=lambda: NO_RULES)
