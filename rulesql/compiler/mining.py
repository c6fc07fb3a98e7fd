"""`mine` and `itemsets`: rules and condensed forms from the frequent itemsets."""

import math
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from rulesql.compiler.answer import CONFIDENCE, COUNTED_RULE, Answer, Funnel, ordered, rule_table
from rulesql.compiler.default_support import with_support
from rulesql.compiler.frequent import Frequent, frequent_itemsets
from rulesql.compiler.plan import Plan
from rulesql.compiler.pool import Pool
from rulesql.compiler.pruning import P_COLUMNS, keep_productive, keep_significant, ways_to_add
from rulesql.compiler.requests import Lengths, Request
from rulesql.compiler.thresholds import compared, terms
from rulesql.compiler.transactions import Transactions
from rulesql.dialects import Sql

DEFAULT_CONFIDENCE = Fraction(1, 2)
_READABLE = 20  # rules that a first run should show


class Mined(NamedTuple):
    funnel: Funnel
    thresholds: str
    longest: int  # no result has more items


def mine(plan: Plan, data: Transactions, lengths: Lengths, request: Request) -> Answer:
    pool = Pool(plan, data, request)
    mined, notices = with_support(plan, data, pool, request, _READABLE, partial(mined_rules, plan, data, pool, lengths))
    own = None if request.significant is None else P_COLUMNS
    select = rule_table(plan, mined.funnel.rows, data.n, request.output, own)
    return Answer(select, mined.thresholds, notices, why_empty=mined.funnel.why_empty)


def mined_rules(plan: Plan, data: Transactions, pool: Pool, lengths: Lengths, request: Request) -> Mined:
    """The passing rules, with n11, n_x and n_y."""
    thresholds = request.thresholds
    if thresholds.min_confidence is None:
        thresholds = replace(thresholds, min_confidence=DEFAULT_CONFIDENCE)
    least = terms(thresholds.min_confidence)
    frequent = frequent_itemsets(plan, data, pool, request, lengths.longest)
    longest = len(frequent.levels)
    rules = _splits(plan, frequent, lengths, request, least)
    funnel = Funnel(plan)
    funnel.then(rules, "No two items reach the minimum support together. Lower it.")
    if lengths.antecedent:
        funnel.where(plan.sql("size_of(antecedent) <= $most", most=lengths.antecedent), "")
    funnel.confident(least)
    if request.productive:
        keep_productive(plan, funnel, rules, "consequent", "antecedent", longest - 1, (Sql("n_y"), data.n))
    if request.significant is not None:
        tests = _tests(plan, data, pool, frequent, lengths)
        keep_significant(plan, funnel, COUNTED_RULE, (Sql("n_y"), data.n), tests, request.significant)
    return Mined(funnel, thresholds.text(data.count), longest)


def itemsets(plan: Plan, data: Transactions, longest: int | None, kind: str, request: Request) -> Answer:
    """`kind` is "frequent", "closed" or "maximal"."""
    pool = Pool(plan, data, request)
    attempt = partial(_mined_itemsets, plan, data, pool, longest, kind)
    mined, notices = with_support(plan, data, pool, request, 2 * _READABLE, attempt)
    select = "SELECT items, n AS count, CAST(n AS DOUBLE) / $n AS support FROM $rows"
    table = plan.view("result", select, n=data.n, rows=mined.funnel.rows)
    in_order = ordered(plan, table, ["count", "items"], request.output.top)
    return Answer(in_order, mined.thresholds, notices, why_empty=mined.funnel.why_empty)


def _mined_itemsets(
    plan: Plan, data: Transactions, pool: Pool, longest: int | None, kind: str, request: Request
) -> Mined:
    # Whether the longest are closed or maximal depends on the level above them.
    frequent = frequent_itemsets(plan, data, pool, request, longest and longest + (kind != "frequent"))
    found = plan.stacked("itemsets", "items, n", frequent.levels)
    funnel = Funnel(plan)
    funnel.then(found, "No item reaches the minimum support. Lower it.")
    if kind != "frequent":
        funnel.then(plan.inline("mining/condense", itemsets=found, maximal=kind == "maximal"), "")
        if longest:
            short = plan.sql("size_of(items) <= $longest", longest=longest)
            funnel.where(short, f"Every {kind} itemset is longer than {longest}. Raise --max-length.")
    return Mined(funnel, request.thresholds.text(data.count), len(frequent.levels))


def _splits(plan: Plan, frequent: Frequent, lengths: Lengths, request: Request, least: tuple[int, int]) -> Sql:
    """Every rule with support, but for the larger consequents of rules that already lack confidence."""
    itemsets = plan.stacked("itemsets", "items, n", frequent.levels)
    select = "SELECT items AS antecedent, text_list() AS consequent, n AS n11 FROM $itemsets"
    rules = plan.view("unsplit", select, itemsets=itemsets)
    request.limits.check_candidates(_most_rules(frequent, 1))
    # Moving an item to the consequent never raises the confidence. `productive` needs the failing rules too.
    confident = Sql("TRUE") if request.productive else compared(plan, CONFIDENCE, ">=", least)
    splits, found = [], 0
    deepest = max(1, min(lengths.consequent, len(frequent.levels) - 1))
    for size in range(1, deepest + 1):
        split = plan.inline("mining/split", rules=rules, itemsets=itemsets, consequents=frequent.levels[size - 1])
        passing = plan.sql("SELECT * FROM $split WHERE $confident", split=split, confident=confident)
        if _most_rules(frequent, deepest) > request.limits.results:
            found += plan.fact("SELECT COUNT(*) FROM $rules", rules=plan.named("confident", passing))
            request.limits.check_results(found, "rules")
        rules = plan.named("confident", passing, kept=True)
        splits.append(rules if request.productive else split)
    return plan.stacked("rules", "*, FALSE AS negated", splits)


def _most_rules(frequent: Frequent, max_consequent: int) -> int:
    return sum(
        count * math.comb(length, size)
        for length, count in enumerate(frequent.sizes, 1)
        for size in range(1, min(max_consequent, length - 1) + 1)
    )


def _tests(plan: Plan, data: Transactions, pool: Pool, frequent: Frequent, lengths: Lengths) -> Sql:
    """For each length L, the rules that could be formed, times 2^(L-1): the lengths then share one alpha."""
    longest = len(frequent.levels)
    ways = ways_to_add(plan, data, frequent.root, pool.has(Sql("t.label")), longest)
    rows = [
        (length, float(sum(math.comb(length, size) for size in lengths.splits(length)) * 2 ** (length - 1)))
        for length in range(2, longest + 1)
    ]
    factors = plan.given("factors", {"size": "INT", "factor": "DOUBLE"}, rows)
    select = "SELECT w.size, w.ways * f.factor AS m FROM $ways AS w JOIN $factors AS f ON f.size = w.size"
    return plan.view("tests", select, ways=ways, factors=factors)
