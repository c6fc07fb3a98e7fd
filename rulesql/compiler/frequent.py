"""The frequent itemsets of all the data: the same search, from one empty root."""

from dataclasses import dataclass

from rulesql.compiler.plan import Plan
from rulesql.compiler.pool import Pool
from rulesql.compiler.projections import FirstLevel, Whole, project
from rulesql.compiler.requests import Request
from rulesql.compiler.search import Search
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
    projection: FirstLevel
    if data.wide:
        members = plan.view("everyone", "SELECT 0 AS root, 1 AS part, tid FROM $keys", keys=data.keys)
        projection = project(plan, data, members, pool.slots, data.count, longest)
    else:
        projection = Whole(plan, data)
    search = Search(plan, data, root, request.thresholds.least(data.count), request.limits)
    levels = search.grow(projection, allowed, longest)
    return Frequent([level.nodes for level in levels], [level.size or 0 for level in levels], root)
