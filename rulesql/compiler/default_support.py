"""Picks a minimum support when none is given: the highest round one that gives enough to read."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from typing import Protocol, TypeVar

from rulesql.compiler.answer import Funnel
from rulesql.compiler.limits import Limits
from rulesql.compiler.plan import Plan
from rulesql.compiler.pool import Pool
from rulesql.compiler.requests import Request
from rulesql.compiler.transactions import Transactions
from rulesql.dialects import Sql
from rulesql.errors import LimitError

_PERCENTS = (99, 98, 97, 95, 90, 85, 80, 70, 60, 50, 40, 30, 20, 15)
_LADDER = [
    *(Fraction(percent, 100) for percent in _PERCENTS),
    *(Fraction(1, step * 10**power) for power in range(1, 7) for step in (1, 2, 5)),
]
_QUICK = Limits(candidates=20_000_000, results=100_000)
_FEWEST_TRANSACTIONS = 5


class Mined(Protocol):
    @property
    def funnel(self) -> Funnel: ...


T = TypeVar("T", bound=Mined)


def with_support(
    plan: Plan, data: Transactions, pool: Pool, request: Request, enough: int, attempt: Callable[[Request], T]
) -> tuple[T, tuple[str, ...]]:
    """The attempt under the request's support, or under a chosen one with a notice that says so."""
    if request.thresholds.has_support or not data.count:
        return attempt(request), ()
    quick = Limits(min(request.limits.candidates, _QUICK.candidates), min(request.limits.results, _QUICK.results))
    chosen: T | None = None
    for support in _ladder(plan, data, pool, data.count):
        trial = replace(request, thresholds=replace(request.thresholds, min_support=support))
        try:
            chosen = attempt(replace(trial, limits=quick) if chosen else trial)
        except LimitError:
            if not chosen:
                raise
            break
        if plan.fact("SELECT COUNT(*) FROM $rows", rows=chosen.funnel.rows) >= enough:
            break
    assert chosen
    return chosen, ("No minimum support was given, so one was chosen for a short answer. --min-support sets it.",)


def _ladder(plan: Plan, data: Transactions, pool: Pool, n: int) -> list[Fraction]:
    """Falling supports, from the most that a pair could have down to a handful of transactions."""
    select = "SELECT MIN(n) FROM (SELECT n FROM $items AS t WHERE $in_pool ORDER BY n DESC LIMIT 2) AS top"
    most = plan.fact(select, items=data.items, in_pool=pool.has(Sql("t.label"))) or 0
    fewest = min(_FEWEST_TRANSACTIONS, 2 if n < 100 else n, n, max(most, 1))
    by_count = {-(-support * n // 1): support for support in reversed(_LADDER)}
    steps = [support for count, support in sorted(by_count.items(), reverse=True) if fewest <= count <= most]
    return steps or [Fraction(fewest, n)]
