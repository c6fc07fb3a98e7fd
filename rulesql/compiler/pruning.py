"""`productive` and `significant`, for mined rules and specializations alike."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from rulesql.compiler.answer import Funnel
from rulesql.compiler.measures import with_measures
from rulesql.compiler.plan import Plan
from rulesql.compiler.transactions import Transactions
from rulesql.dialects import Sql, commas

P_COLUMNS: Mapping[str, Sql] = {"p_value": Sql("p_value"), "p_adjusted": Sql("p_adjusted")}
# Two different confidences over fewer than 10^12 transactions differ by more than one part in this.
_SCALE = 10**24


def keep_productive(
    plan: Plan, funnel: Funnel, rules: Sql, key: str, added: str, deepest: int, floor: tuple[Sql, Sql]
) -> None:
    """Keep the rules that beat `floor`, and each rule of the same `key` with only some of their `added` items.

    `rules` must hold all those simpler rules, passing or not.
    """
    names = {"key": Sql(key), "added": Sql(added)}
    none = "SELECT $key, $added AS added, 0 AS strength, 0 AS best FROM $rules WHERE FALSE"
    levels = [plan.view("no_subrule", none, kept=False, rules=rules, **names)]
    for size in range(1, max(deepest, 1) + 1):
        levels.append(
            plan.keep(
                "mining/best_subrule",
                rules=rules,
                simpler=levels[-1],
                size=size,
                scale=_SCALE,
                floor_above=floor[0],
                floor_below=floor[1],
                **names,
            )
        )
    select = (
        "SELECT r.* FROM $rules AS r JOIN $verdicts AS v ON v.$key = r.$key AND v.added = r.$added"
        " WHERE v.strength > v.best"
    )
    verdicts = plan.stacked("subrules", "*", levels[1:])
    funnel.then(
        plan.view("productive", select, kept=False, rules=funnel.rows, verdicts=verdicts, **names),
        "No rule is productive: each has a simpler form that is as confident.",
    )


def ways_to_add(plan: Plan, data: Transactions, roots: Sql, allowed: Sql, deepest: int) -> Sql:
    """(size, ways): in how many ways all the roots together could add that many items of different families."""
    choices = [
        plan.keep(
            "mining/families",
            labels=data.items,
            roots=roots,
            allowed=allowed,
            family=data.family(Sql("t.label")),
        )
    ]
    for _ in range(1, deepest):
        choices.append(plan.keep("mining/choices", choices=choices[-1]))
    select = "SELECT $size AS size, SUM(ways) AS ways FROM $choices"
    return plan.union("ways", [plan.sql(select, size=i, choices=rows) for i, rows in enumerate(choices, 1)], kept=True)


def keep_significant(
    plan: Plan, funnel: Funnel, columns: Sequence[str], totals: tuple[Sql, Sql], tests: Sql, alpha: Fraction
) -> None:
    """Add P_COLUMNS to these `columns`, and keep the rules whose adjusted p is at most `alpha`.

    The test is on a table with `totals` of conclusions and of transactions. `tests` is (size, m): the
    multiplier for the rules of each length.
    """
    counts = plan.inline("counting/contingency", rules=funnel.rows, n_y=totals[0], n=totals[1])
    tested = plan.named("tested", with_measures(plan.dialect, counts, ["fisher_p"], columns), kept=True)
    funnel.then(
        plan.inline(
            "mining/significant",
            columns=commas(map(Sql, columns)),
            tested=tested,
            tests=tests,
            alpha=float(alpha),
        ),
        "No rule is significant, once the number of rules that the search could form is allowed for.",
    )
