"""What the four schema operations share in their results: each rule's base, and the bases themselves."""

from collections.abc import Sequence

from rulesql.compiler.answer import COUNTS, RULE, USUAL_MEASURES, measured, ordered, ratio
from rulesql.compiler.candidates import Candidates
from rulesql.compiler.plan import Plan
from rulesql.compiler.transactions import Transactions
from rulesql.dialects import Sql

BASE = ("base_antecedent", "base_consequent", "base_negated", "base_n11", "base_n_x")
LEAST_CONFIDENCE = (Sql("confidence_above"), Sql("confidence_below"))
NO_CANDIDATE = (
    "No rule fits the schema. A rule needs an item on each side, a match with support for each wildcard, and no "
    "two items that are the same, of one column, or an item and its ancestor."
)


def base_columns(plan: Plan, compared_n11: str) -> dict[str, Sql]:
    """The result's columns on the base. Gain is over the rule with this n11 and the base's antecedent."""
    return {
        **{f"base_{name}": Sql(f"base_{name}") for name in RULE},
        "base_confidence": ratio(plan, "base_n11", "base_n_x"),
        "gain": plan.sql("confidence - $before", before=ratio(plan, compared_n11, "base_n_x")),
    }


def base_table(plan: Plan, data: Transactions, bases: Sql) -> Sql:
    """The SELECT of a report's bases, from counted rules with `passed`."""
    table = measured(plan, bases, data.n, USUAL_MEASURES, [*RULE, *COUNTS, "passed"])
    return ordered(plan, table, ["confidence", "n11", *RULE], None)


def once(plan: Plan, candidates: Candidates, rules: Sql, columns: Sequence[str]) -> Sql:
    """A rule that two schemas reach under different thresholds is still one row."""
    if len(candidates.thresholds) == 1:
        return rules
    return plan.view(
        "distinct_rules", "SELECT DISTINCT $columns FROM $rules", columns=Sql(", ".join(columns)), rules=rules
    )
