"""The GARPA paper's quality analysis: how often a general rule keeps up with its sources, by each measure."""

from typing import get_args

from rulesql.compiler.answer import Answer, measured
from rulesql.compiler.garpa import Garpa, Rollup
from rulesql.compiler.measures import PAPER_MEASURES
from rulesql.compiler.plan import Plan
from rulesql.compiler.requests import Request
from rulesql.compiler.transactions import Transactions
from rulesql.dialects import Sql
from rulesql.options import Side


def quality(plan: Plan, data: Transactions, options: Rollup, request: Request) -> Answer:
    garpa = Garpa(plan, data, options, request)
    runs = [(side, levels) for side in get_args(Side) for levels in range(1, garpa.levels + 1)]
    generalized = plan.keep("garpa/generalized", assignments=garpa.assignments(runs))

    def by_measure(rules: Sql, carried: list[str]) -> Sql:
        table = measured(plan, rules, data.n, PAPER_MEASURES, carried)
        cells = {name: Sql(name) for name in PAPER_MEASURES}
        return plan.named("measure_rows", plan.dialect.unpivot(table, ", ".join(carried), cells))

    fractions = plan.inline(
        "garpa/fractions",
        outputs=by_measure(generalized, ["side", "levels", "output", "rule"]),
        inputs=by_measure(garpa.rules, ["rule"]),
    )
    histograms = plan.keep(
        "garpa/histograms",
        fractions=fractions,
        measures=plan.given("measures", {"measure": "TEXT"}, [(name,) for name in PAPER_MEASURES]),
        runs=plan.given("runs", {"side": "TEXT", "levels": "INT"}, runs),
        bins=plan.numbers("bin", range(10)),
    )
    notices = garpa.notices
    if plan.database and not plan.fact("SELECT 1 FROM $rules LIMIT 1", rules=generalized):
        notices += ("No two rules roll up into one, so there is nothing to compare. Lower the thresholds.",)
    in_order = "SELECT * FROM $histograms ORDER BY by_code(measure), levels, by_code(side), bin"
    return Answer(
        plan.dialect.template("garpa/top_shares", histograms=histograms),
        garpa.thresholds,
        notices,
        tables={
            "histograms": plan.sql(in_order, histograms=histograms),
            "best_sides": plan.dialect.template("garpa/best_sides", histograms=histograms),
        },
    )
