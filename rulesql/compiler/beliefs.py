"""`confirm` and `generalize`: the operations that count rules which the schemas themselves give."""

import math
from collections.abc import Sequence

from rulesql.compiler.answer import (
    COUNTS,
    RULE,
    USUAL_MEASURES,
    Answer,
    Funnel,
    measured,
    ordered,
    ratio,
    rule_table,
)
from rulesql.compiler.candidates import THRESHOLD_COLUMNS, Candidates
from rulesql.compiler.itemsets import count_rules
from rulesql.compiler.plan import Plan
from rulesql.compiler.requests import Request
from rulesql.compiler.transactions import Transactions
from rulesql.dialects import Sql
from rulesql.errors import SchemaError
from rulesql.schema import Schema, Wildcard

LEAST_CONFIDENCE = (Sql("confidence_above"), Sql("confidence_below"))
NO_CANDIDATE = (
    "No rule fits the schema. A rule needs an item on each side, a match with support for each wildcard, and no "
    "two items that are the same, of one column, or an item and its ancestor."
)
_COUNTED_RULE = "antecedent, consequent, negated, n11, n_x, n_y"
_BASE = "base_antecedent, base_consequent, base_negated, base_n11, base_n_x"


def confirm(plan: Plan, data: Transactions, schemas: Sequence[Schema], request: Request) -> Answer:
    candidates = Candidates(plan, data, schemas, request, as_bases=False, pruned=True)
    counted = count_rules(plan, data, candidates.rows, candidates.slots, candidates.longest)
    funnel = Funnel(plan)
    funnel.then(counted, NO_CANDIDATE)
    _apply_thresholds(funnel, "No candidate reaches the minimum support.")
    rules = once(plan, candidates, funnel.rows, _COUNTED_RULE)
    select = (
        "SELECT $columns, MAX(passed) = 1 AS passed FROM ("
        "SELECT $columns, 0 AS passed FROM $counted UNION ALL SELECT $columns, 1 FROM $rules) AS b GROUP BY $columns"
    )
    verdicts = plan.view("verdicts", select, columns=Sql(_COUNTED_RULE), counted=counted, rules=rules)
    return Answer(
        rule_table(plan, rules, data.n, request.output),
        candidates.thresholds_text(),
        bases=base_table(plan, data, verdicts),
        why_empty=funnel.why_empty,
    )


def generalize(plan: Plan, data: Transactions, schemas: Sequence[Schema], levels: range, request: Request) -> Answer:
    candidates = Candidates(plan, data, schemas, request, as_bases=False, pruned=False)
    if Wildcard() in candidates.slots:
        raise SchemaError("generalize does not take *, as every item would be a base. Name the items, or a column.")
    sizes = [len(shape.antecedent) for shape in candidates.shapes]
    removed = range(1, min(levels[-1], max(sizes, default=0) - 1) + 1)
    request.limits.check_results(sum(math.comb(size, k) for size in sizes for k in removed), "shorter rules")
    carried = Sql(f"consequent, negated, {THRESHOLD_COLUMNS}")
    select = "SELECT antecedent AS base_antecedent, antecedent, $carried FROM $rows"
    shortened = [plan.view("bases", select, carried=carried, rows=candidates.rows)]
    for _ in removed:
        shortened.append(plan.keep("schemas/drop_item", rules=shortened[-1], carried=carried))
    wanted = plan.stacked("wanted", "*", [rules for k, rules in enumerate(shortened) if k == 0 or k in levels])
    counted = count_rules(plan, data, wanted, candidates.slots, candidates.longest)
    funnel = Funnel(plan)
    funnel.then(counted, NO_CANDIDATE)
    funnel.then(
        plan.inline("schemas/generalizations", rules=counted),
        f"No base has more than {levels[0]} item{'s' * (levels[0] > 1)} in its antecedent, so none can be left.",
    )
    _apply_thresholds(funnel, "No shorter rule reaches the minimum support.")
    rules = once(plan, candidates, funnel.rows, f"{_COUNTED_RULE}, {_BASE}")
    select = "SELECT DISTINCT $columns, TRUE AS passed FROM $counted WHERE antecedent = base_antecedent"
    bases = plan.view("verdicts", select, columns=Sql(_COUNTED_RULE), counted=counted)
    return Answer(
        rule_table(plan, rules, data.n, request.output, base_columns(plan, "base_n11")),
        candidates.thresholds_text(),
        bases=base_table(plan, data, bases),
        why_empty=funnel.why_empty,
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


def once(plan: Plan, candidates: Candidates, rules: Sql, columns: str) -> Sql:
    """A rule that two schemas reach under different thresholds is still one row."""
    if len(candidates.thresholds) == 1:
        return rules
    return plan.view("distinct_rules", "SELECT DISTINCT $columns FROM $rules", columns=Sql(columns), rules=rules)


def _apply_thresholds(funnel: Funnel, without_support: str) -> None:
    funnel.where(Sql("n11 >= min_n"), without_support)
    funnel.confident(LEAST_CONFIDENCE)
