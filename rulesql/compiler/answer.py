"""The last steps of a Plan: the filters that rules go through, then their measures and their order."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from rulesql.compiler.measures import chosen_measures, with_measures
from rulesql.compiler.plan import Plan
from rulesql.compiler.requests import Output
from rulesql.compiler.thresholds import compared, percent
from rulesql.dialects import Sql, Value, commas, joined

RULE = ("antecedent", "consequent", "negated")
# What operations hand to `rule_table`: n_x counts the antecedent, and n_y the conclusion, negated or not.
COUNTED_RULE = (*RULE, "n11", "n_x", "n_y")
COUNTS = ("n11", "n10", "n01", "n00")
USUAL_MEASURES = ("support", "confidence", "lift")
CONFIDENCE = (Sql("n11"), Sql("n_x"))
_SMALL_IS_GOOD = ("fisher_p", "p_value", "p_adjusted")
_UNSORTED = ("sources", "base_antecedent", "base_consequent", "base_negated")


@dataclass(frozen=True)
class Answer:
    """What an operation compiles to. With no connection, only `select` is used."""

    select: Sql
    thresholds: str = ""
    notices: tuple[str, ...] = ()
    bases: Sql | None = None
    tables: Mapping[str, Sql] = field(default_factory=dict)
    why_empty: Callable[[], str | None] = lambda: None


class Funnel:
    """Rules on their way through filters. It remembers each, to say which one left nothing."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._stages: list[tuple[Sql, Callable[[], str]]] = []

    @property
    def rows(self) -> Sql:
        return self._stages[-1][0]

    def then(self, rows: Sql, if_empty: str) -> None:
        self._stages.append((rows, lambda: if_empty))

    def where(self, condition: Sql, if_empty: str) -> None:
        self.then(self._filtered(condition), if_empty)

    def confident(self, least: tuple[Value, Value]) -> None:
        before = self.rows

        def if_empty() -> str:
            best = self._plan.fact("SELECT MAX(CAST(n11 AS DOUBLE) / n_x) FROM $rows", rows=before)
            return f"No rule reaches the minimum confidence; the best has {percent(round(best, 4))}. Lower it."

        self._stages.append((self._filtered(compared(self._plan, CONFIDENCE, ">=", least)), if_empty))

    def why_empty(self) -> str | None:
        for rows, reason in self._stages:
            if not self._plan.fact("SELECT 1 FROM $rows LIMIT 1", rows=rows):
                return reason()
        return None

    def _filtered(self, condition: Sql) -> Sql:
        return self._plan.view("passing", "SELECT * FROM $rows WHERE $condition", rows=self.rows, condition=condition)


def measured(plan: Plan, rules: Sql, n: Sql, names: Sequence[str], carried: Sequence[str] | None = None) -> Sql:
    """Rules that have n11, n_x and n_y, with all four counts and these measures."""
    counts = plan.inline("counting/contingency", rules=rules, n=n, n_y=Sql("n_y"))
    return plan.named("measured", with_measures(plan.dialect, counts, names, carried))


def rule_table(plan: Plan, rules: Sql, n: Sql, output: Output, own: Mapping[str, Sql] | None = None) -> Sql:
    """The result's SELECT. `own` are the operation's columns, as expressions over the measured rules."""
    own = own or {}
    sort = output.sort
    if sort and sort not in (*COUNTS, *(name for name in own if name not in _UNSORTED)):
        sort = chosen_measures([sort])[0]
    asked = [*output.measures, *([sort] if sort and sort not in (*COUNTS, *own) else [])]
    extra = [name for name in dict.fromkeys(asked) if name not in USUAL_MEASURES]
    columns = [
        *map(Sql, (*RULE, *COUNTS, *USUAL_MEASURES)),
        *(joined(" AS ", [value, Sql(name)]) for name, value in own.items()),
        *map(Sql, extra),
    ]
    rows = measured(plan, rules, n, [*USUAL_MEASURES, *extra])
    table = plan.view("result", "SELECT $columns FROM $rows", columns=commas(columns), rows=rows)
    bases = [f"base_{name}" for name in RULE if f"base_{name}" in own]
    return ordered(plan, table, [*([sort] if sort else []), "confidence", "n11", *RULE, *bases], output.top)


def ordered(plan: Plan, table: Sql, columns: Sequence[str], top: int | None) -> Sql:
    """Every column of a table, with the best rows first."""
    lines = [joined(" ", [Sql("SELECT * FROM"), table]), Sql(f"ORDER BY {ordering(plan, columns).text}")]
    return joined("\n", [*lines, *([Sql(f"LIMIT {top}")] if top else [])])


def ordering(plan: Plan, columns: Sequence[str]) -> Sql:
    """Labels rise, plain comes before negated, numbers fall unless they are p-values, and nulls come last."""

    def key(name: str) -> Sql:
        if name.endswith(("antecedent", "consequent", "item", "items")):
            return plan.sql("by_code($name)", name=Sql(name))
        if name.endswith("negated"):
            return Sql(name)
        return Sql(f"{name} {'ASC' if name in _SMALL_IS_GOOD else 'DESC'} NULLS LAST")

    return commas(map(key, dict.fromkeys(columns)))


def ratio(plan: Plan, above: str, below: str) -> Sql:
    return plan.sql("(CAST($above AS DOUBLE) / NULLIF($below, 0))", above=Sql(above), below=Sql(below))
