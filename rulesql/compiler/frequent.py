"""The frequent itemsets of all the data: the same search, from one empty root or from each frequent item."""

from dataclasses import dataclass

from rulesql.compiler import covers
from rulesql.compiler.plan import Plan
from rulesql.compiler.pool import Pool, not_kin
from rulesql.compiler.projections import ByRarestItem, project
from rulesql.compiler.requests import Request
from rulesql.compiler.search import Search, keep_within
from rulesql.compiler.transactions import Transactions
from rulesql.dialects import Sql
from rulesql.errors import OptionError


@dataclass(frozen=True)
class Frequent:
    levels: list[Sql]  # (items, n) for the itemsets of 1, 2, ... items
    sizes: list[int]  # no level has more rows; 0 where that is not known
    root: Sql  # the empty itemset, as a search's root


def frequent_itemsets(plan: Plan, data: Transactions, pool: Pool, request: Request, longest: int | None) -> Frequent:
    if not plan.database and not (longest and request.thresholds.has_support):
        raise OptionError(
            "SQL with no connection needs its bounds: give --min-support or --min-count, and --max-length."
        )
    least = request.thresholds.least_in(plan, data)
    allowed = pool.has(Sql("t.label"))
    root = plan.view("root", "SELECT 0 AS root, text_list() AS items, $n AS n, $least AS min_n", n=data.n, least=least)
    if not data.wide:
        items = plan.keep("mining/frequent_items", items=data.items, min_n=least, allowed=allowed)
        count, rows = plan.statistics(plan.sql("SELECT COUNT(*), SUM(n) FROM $items", items=items)) or (0, 0)
        if not count or rows / count / (data.count or 1) < covers.DENSE_FOR_PAIRS:
            return Frequent(*_by_rarest_item(plan, data, request, items, count, longest), root)
    members = plan.view("everyone", "SELECT 0 AS root, 1 AS part, tid FROM $keys", keys=data.keys)
    projection = project(plan, data, members, pool.slots, data.count)
    first, *deeper = Search(plan, data, root, least, request.limits).grow(projection, allowed, longest)
    singles = plan.view("singles", "SELECT items, n11 AS n FROM $counts", counts=first.counts)
    sizes = [level.size or 0 for level in (first, *deeper)]
    return Frequent([singles, *(level.nodes for level in deeper)], sizes, root)


def _by_rarest_item(
    plan: Plan, data: Transactions, request: Request, items: Sql, count: int, longest: int | None
) -> tuple[list[Sql], list[int]]:
    least, limits = request.thresholds.least_in(plan, data), request.limits
    baskets = plan.keep("counting/baskets", cells=data.cells, frequent=items)
    candidates = count if longest == 1 else count * (count + 1) // 2
    if candidates > limits.results:
        meeting = "SELECT SUM(CAST(size_of(nodes) AS BIGINT) * (size_of(nodes) + 1)) / 2 FROM $baskets"
        candidates = min(candidates, int(plan.fact(meeting, baskets=baskets) or 0))
        limits.check_candidates(candidates)
    counting = plan.dialect.template(
        "counting/singles" if longest == 1 else "counting/pairs", baskets=baskets, min_n=least
    )
    pairs = keep_within(plan, "pairs", counting, candidates, limits)
    if candidates > limits.results:
        limits.check_results(plan.fact("SELECT COUNT(*) FROM $pairs", pairs=pairs), "frequent itemsets")
    roots = plan.view(
        "roots",
        "SELECT p.root, list_of(f.label) AS items, p.n, $least AS min_n"
        " FROM $pairs AS p JOIN $items AS f ON f.node = p.root WHERE p.root = p.item",
        least=least,
        pairs=pairs,
        items=items,
    )
    if longest == 1:
        return [roots], [count]
    unrelated = not_kin(plan, data, Sql("t.label"), plan.sql("item_at(r.items, 1)"))
    projection = ByRarestItem(plan, data, items, baskets, pairs)
    levels = Search(plan, data, roots, least, limits).grow(projection, unrelated, longest and longest - 1)
    return [roots, *(level.nodes for level in levels)], [count, *(level.size or 0 for level in levels)]
