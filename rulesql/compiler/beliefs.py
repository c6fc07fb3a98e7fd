"""`confirm` and `generalize`: the operations that count rules which the schemas themselves give."""

import math
from collections.abc import Sequence

from rulesql.compiler.answer import (
    COUNTED_RULE,
    Answer,
    Funnel,
    rule_table,
)
from rulesql.compiler.bases import BASE, LEAST_CONFIDENCE, NO_CANDIDATE, base_columns, base_table, once
from rulesql.compiler.candidates import THRESHOLD_COLUMNS, Candidates
from rulesql.compiler.itemsets import count_rules
from rulesql.compiler.plan import Plan
from rulesql.compiler.requests import Request
from rulesql.compiler.transactions import Transactions
from rulesql.dialects import Sql
from rulesql.errors import SchemaError
from rulesql.schema import Schema, Wildcard

_COUNTED = Sql(", ".join(COUNTED_RULE))


def confirm(plan: Plan, data: Transactions, schemas: Sequence[Schema], request: Request) -> Answer:
    candidates = Candidates(plan, data, schemas, request, as_bases=False, pruned=True)
    counted = count_rules(plan, data, candidates.rows, candidates.slots, candidates.longest, [THRESHOLD_COLUMNS])
    funnel = Funnel(plan)
    funnel.then(counted, NO_CANDIDATE)
    _apply_thresholds(funnel, "No candidate reaches the minimum support.")
    rules = once(plan, candidates, funnel.rows, COUNTED_RULE)
    select = (
        "SELECT $columns, MAX(passed) = 1 AS passed FROM ("
        "SELECT $columns, 0 AS passed FROM $counted UNION ALL SELECT $columns, 1 FROM $rules) AS b GROUP BY $columns"
    )
    verdicts = plan.view("verdicts", select, columns=_COUNTED, counted=counted, rules=rules)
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
    counted = count_rules(
        plan, data, wanted, candidates.slots, candidates.longest, ["base_antecedent", THRESHOLD_COLUMNS]
    )
    funnel = Funnel(plan)
    funnel.then(counted, NO_CANDIDATE)
    funnel.then(
        plan.inline("schemas/generalizations", rules=counted),
        f"No base has more than {levels[0]} item{'s' * (levels[0] > 1)} in its antecedent, so none can be left.",
    )
    _apply_thresholds(funnel, "No shorter rule reaches the minimum support.")
    rules = once(plan, candidates, funnel.rows, COUNTED_RULE + BASE)
    select = "SELECT DISTINCT $columns, TRUE AS passed FROM $counted WHERE antecedent = base_antecedent"
    bases = plan.view("verdicts", select, columns=_COUNTED, counted=counted)
    return Answer(
        rule_table(plan, rules, data.n, request.output, base_columns(plan, "base_n11")),
        candidates.thresholds_text(),
        bases=base_table(plan, data, bases),
        why_empty=funnel.why_empty,
    )


def _apply_thresholds(funnel: Funnel, without_support: str) -> None:
    funnel.where(Sql("n11 >= min_n"), without_support)
    funnel.confident(LEAST_CONFIDENCE)
