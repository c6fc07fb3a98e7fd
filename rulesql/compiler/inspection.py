"""`inspect`: the items, the sizes of the transactions, and whatever looks like a misreading."""

from collections.abc import Iterator

from rulesql.compiler.answer import Answer, ordered
from rulesql.compiler.plan import Plan
from rulesql.compiler.requests import Request
from rulesql.compiler.transactions import Transactions
from rulesql.dialects import Sql

_PLACEHOLDERS = Sql("'none', 'null', 'na', 'n/a', 'nan', '?', '-', '#n/a'")
_SHOWN = 3


def inspect(plan: Plan, data: Transactions, request: Request) -> Answer:
    own = data.without_concepts
    sizes = plan.keep("transactions/inspect_sizes", keys=own.keys, cells=own.cells)
    select = "SELECT label AS item, n AS count, CAST(n AS DOUBLE) / $n AS support FROM $counts"
    table = plan.view("result", select, n=own.n, counts=own.item_counts)
    return Answer(
        ordered(plan, table, ["count", "item"], request.output.top),
        notices=tuple(_suspects(plan, own, sizes)) if plan.database else (),
        tables={"sizes": plan.sql("SELECT * FROM $sizes ORDER BY size", sizes=sizes)},
        why_empty=lambda: "No transaction holds any item. Check the layout and the columns.",
    )


def _suspects(plan: Plan, data: Transactions, sizes: Sql) -> Iterator[str]:
    by_size = dict(plan.facts(plan.sql("SELECT size, transactions FROM $sizes", sizes=sizes)) or ())
    n, holdings = sum(by_size.values()), sum(size * count for size, count in by_size.items())
    if empty := by_size.get(0):
        yield f"Transactions with no item, which still count towards N: {empty:,}."
    if n > 1 and max(by_size) == 1:
        yield "No transaction has two items, so there can be no rule. Is the key right, or is a list read as one item?"
    if repeats := (plan.fact("SELECT SUM(n) FROM $items", items=data.items) or 0) - holdings:
        yield f"Rows that repeat an item of their transaction, and count once: {repeats:,}."

    def labels(test: str) -> str:
        select = f"SELECT label FROM $counts WHERE {test} ORDER BY by_code(label) LIMIT $most"
        found = plan.facts(plan.sql(select, counts=data.item_counts, n=n, placeholders=_PLACEHOLDERS, most=_SHOWN + 1))
        return _listing([repr(label) for (label,) in found or ()])

    if n > 1 and (everywhere := labels("n = $n")):
        yield f"In every transaction, so telling nothing: {everywhere}. --exclude leaves an item out."
    if placeholders := labels("LOWER(label) IN ($placeholders)"):
        yield f"Read as items, though they may mean no item: {placeholders}. --missing names such a token."
    twins = plan.facts(plan.dialect.template("transactions/inspect_twins", labels=data.items, most=_SHOWN + 1))
    if twins:
        listed = _listing([" and ".join(map(repr, spellings)) for (spellings,) in twins])
        yield f"Kept apart, though they differ only in letter case or outer spaces: {listed}."


def _listing(parts: list[str]) -> str:
    return "; ".join(parts[:_SHOWN]) + " and more" * (len(parts) > _SHOWN)
