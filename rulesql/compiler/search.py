"""The one search: grows itemsets from some roots, a level at a time, and prunes by support.

A level is a few statements, however many roots and candidates it has. Its cover is dense, with a row for each
node and block, or sparse, with a list of sibling nodes for each transaction.
"""

import math
from dataclasses import dataclass
from itertools import count

from rulesql.compiler import covers
from rulesql.compiler.covers import Cover
from rulesql.compiler.limits import Limits
from rulesql.compiler.plan import Plan
from rulesql.compiler.pool import unrelated_pair
from rulesql.compiler.projections import FirstLevel, LevelSize, cover_of, width_of
from rulesql.compiler.transactions import Transactions
from rulesql.dialects import Sql

_PAIRS_A_BRANCH = 1_000_000  # counting more at once leaves the processor's cache
HOLDINGS_A_TURN = 30_000_000  # renumbering more in one statement spills, at about twice the time
_MEETINGS_A_HOLDING = 10  # about


@dataclass(frozen=True)
class Level:
    nodes: Sql  # (node, parent, root, items, n, ...)
    size: int | None  # an upper bound on their number


@dataclass(frozen=True)
class Search:
    plan: Plan
    data: Transactions
    roots: Sql  # (root, items, n, min_n)
    floor: int  # no root's min_n is lower
    limits: Limits

    def grow(self, projection: FirstLevel, allowed: Sql, depth: int | None) -> list[Level]:
        """The itemsets with support, of up to `depth` added items. `allowed` says if root `r` may add `t.label`."""
        plan = self.plan
        nodes = plan.keep("counting/first_level", tally=projection.tally, roots=self.roots, allowed=allowed)
        size = self._size(nodes, needed=depth is None)
        cover = projection.hits(nodes, size)
        exact = (
            plan.keep("counting/exact_level", nodes=nodes, tally=_tally(plan, cover)) if projection.repeats else nodes
        )
        levels = [Level(exact, size and size.nodes)]
        for added in count(1):
            if size:
                self._check_results(size, levels, None if depth is None else depth - added + 1)
            if added == depth or (size and not size.sibling_pairs):
                break
            nodes = self._children(nodes, cover, size)
            size = self._size(nodes, needed=depth is None)
            cover = self._next_cover(nodes, cover, size)
            levels.append(Level(nodes, size and size.nodes))
        return levels

    def _children(self, nodes: Sql, cover: Cover, size: LevelSize | None) -> Sql:
        plan = self.plan
        candidates = survivors = size.sibling_pairs if size else 0
        if cover.width:
            heavy = size and candidates * size.blocks(cover) >= covers.HEAVY_JOIN
            ones = cover.ones(plan, "ones($a & $b)")
            branches = [
                plan.inline("counting/dense_pairs", cover=cover.rows, mine=mine, ones=ones, floor=self.floor)
                for mine in plan.shares("a.node", candidates // _PAIRS_A_BRANCH + 1 if heavy else 0)
            ]
        else:
            holdings = size.holdings if size else 0
            if candidates > min(self.limits.results, self.limits.candidates):
                select = "SELECT SUM(CAST(size_of(nodes) AS BIGINT) * (size_of(nodes) - 1)) / 2 FROM $cover"
                meetings = int(plan.fact(select, cover=cover.rows) or 0)
                candidates, survivors = min(candidates, meetings), min(candidates, meetings // self.floor)
            wanted = min(candidates, holdings * _MEETINGS_A_HOLDING) // _PAIRS_A_BRANCH + 1
            branches = [
                plan.inline("counting/sparse_pairs", meetings=self._meetings(cover.rows, mine), floor=self.floor)
                for mine in plan.shares("one", wanted if holdings >= covers.HEAVY_JOIN else 0)
            ]
        self.limits.check_candidates(candidates)
        unrelated = unrelated_pair(plan, self.data, Sql("p.label"), Sql("s.label"))
        pairs = plan.stacked("pairs", "*", branches, kept=survivors > self.limits.results)
        if survivors > self.limits.results:
            # Counted before they are stored with their labels, which could take more memory than there is.
            children = plan.inline("counting/next_level", pairs=pairs, nodes=nodes, unrelated=unrelated)
            self.limits.check_results(plan.fact("SELECT COUNT(*) FROM $nodes", nodes=children), "frequent itemsets")
        return plan.keep("counting/next_level", pairs=pairs, nodes=nodes, unrelated=unrelated)

    def _next_cover(self, nodes: Sql, cover: Cover, size: LevelSize | None) -> Cover:
        """The cover of the nodes that have a sibling to pair with. It is computed only if they are paired."""
        plan = self.plan
        parents = plan.view("parents", "SELECT parent FROM $nodes GROUP BY parent HAVING COUNT(*) > 1", nodes=nodes)
        select = "SELECT * FROM $nodes WHERE parent IN (SELECT parent FROM $parents)"
        nodes = plan.view("with_siblings", select, nodes=nodes, parents=parents)
        if cover.width:
            heavy = bool(size and size.nodes * size.blocks(cover) >= covers.HEAVY_JOIN)
            return covers.of_children(plan, cover, nodes, heavy, kept=True)
        width = width_of(size, dense_by_default=False)
        if not (size and width):
            rows = plan.inline(
                "counting/surviving_meetings", meetings=self._meetings(cover.rows, Sql("TRUE")), nodes=nodes
            )
            return cover_of(plan, rows, 0, may_repeat=False)
        turns = size.holdings // HOLDINGS_A_TURN + 1 if plan.in_process else 1
        parts = [self._renumbered(nodes, parents, cover, width, turn, turns) for turn in range(turns)]
        return Cover(plan.stacked("renumbered", "*", parts), width)

    def _renumbered(self, nodes: Sql, parents: Sql, cover: Cover, width: int, turn: int, turns: int) -> Sql:
        """The dense cover of the nodes over one share of a sparse cover's transactions."""
        plan = self.plan
        mine = plan.sql("HASH(block) % $turns = $turn", turns=turns, turn=turn) if turns > 1 else Sql("TRUE")
        firsts = plan.inline(
            "counting/renumber", cover=cover.rows, mine=mine, parents=parents, shards=self.data.shards, start=turn << 32
        )
        meetings = plan.inline("counting/meetings", firsts=firsts, mine=True)
        return cover_of(plan, plan.inline("counting/surviving_meetings", meetings=meetings, nodes=nodes), width).rows

    def _meetings(self, cover: Sql, mine: Sql) -> Sql:
        select = "SELECT each(nodes) AS one, nodes, block AS position FROM $cover"
        return self.plan.inline("counting/meetings", firsts=self.plan.view("firsts", select, cover=cover), mine=mine)

    def _size(self, nodes: Sql, needed: bool) -> LevelSize | None:
        select = self.plan.dialect.template("counting/level_size", nodes=nodes)
        rows = self.plan.facts(select) if needed else None
        row = rows[0] if rows else self.plan.statistics(select)
        return LevelSize(*(int(number or 0) for number in row)) if row else None

    def _check_results(self, size: LevelSize, levels: list[Level], deepest: int | None) -> None:
        # Kin cannot be combined, so with a taxonomy the certain children promise nothing.
        certain = 0 if self.data.ancestry else min(size.most_certain, 200)
        promised = sum(math.comb(certain, length) for length in range(2, min(certain, deepest or certain) + 1))
        self.limits.check_results(sum(level.size or 0 for level in levels) + promised, "frequent itemsets")


def _tally(plan: Plan, cover: Cover) -> Sql:
    """(node, n)"""
    rows = (
        cover.rows if cover.width else plan.view("holders", "SELECT each(nodes) AS node FROM $cover", cover=cover.rows)
    )
    return Cover(rows, cover.width).tally(plan, "node")
