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
from rulesql.compiler.projections import LevelSize, Projection, cover_of, words_of
from rulesql.compiler.transactions import Transactions
from rulesql.dialects import Sql


@dataclass(frozen=True)
class Level:
    nodes: Sql  # (node, root, items, n, ...); on the first level, n may count repeated rows
    counts: Sql  # (node, root, items, n11, n_x, n_rival), all exact
    size: int | None


@dataclass(frozen=True)
class Search:
    plan: Plan
    data: Transactions
    roots: Sql  # (root, items, n, min_n)
    floor: int  # no root's min_n is lower
    limits: Limits
    recounts: bool = False  # whether `counts` is wanted past the first level, and so every node needs a cover

    def grow(self, projection: Projection, allowed: Sql, depth: int | None) -> list[Level]:
        """The itemsets with support, of up to `depth` added items. `allowed` says if root `r` may add `t.label`."""
        nodes = self.plan.keep("counting/first_level", tally=projection.tally, roots=self.roots, allowed=allowed)
        size = self._size(nodes, needed=depth is None)
        cover, holders = projection.covers(nodes, size)
        levels: list[Level] = []
        for added in count(1):
            counts = self.plan.keep("counting/recount", nodes=nodes, tally=holders.tally(self.plan, "node"))
            levels.append(Level(nodes, counts, size and size.nodes))
            if size:
                self._check_results(size, levels, None if depth is None else depth - added + 1)
            if added == depth or (size and not size.sibling_pairs):
                break
            nodes = self._children(nodes, cover, size)
            size = self._size(nodes, needed=depth is None)
            is_last = added + 1 == depth or bool(size and not size.sibling_pairs)
            cover, holders = (
                self._after_dense(nodes, cover, size, is_last)
                if cover.words
                else self._after_sparse(nodes, cover, size)
            )
        return levels

    def _children(self, nodes: Sql, cover: Cover, size: LevelSize | None) -> Sql:
        plan = self.plan
        candidates = survivors = size.sibling_pairs if size else 0
        hits = plan.view("hits", "SELECT * FROM $cover WHERE (part & 1) = 1", cover=cover.rows)
        if cover.words:
            heavy = size and candidates * size.blocks(cover) >= covers.HEAVY_JOIN
            probe = plan.spread(hits, "node") if heavy else hits
            ones = cover.ones(plan, "ones($a & $b)")
            pairs = plan.inline("counting/dense_pairs", probe=probe, hits=hits, ones=ones, floor=self.floor)
        else:
            if candidates > min(self.limits.results, self.limits.candidates):
                select = "SELECT SUM(CAST(size_of(nodes) AS BIGINT) * (size_of(nodes) - 1)) / 2 FROM $cover"
                meetings = int(plan.fact(select, cover=hits) or 0)
                candidates, survivors = min(candidates, meetings), min(candidates, meetings // self.floor)
            pairs = plan.inline("counting/sparse_pairs", meetings=self._meetings(hits), floor=self.floor)
        self.limits.check_candidates(candidates)
        unrelated = unrelated_pair(plan, self.data, Sql("p.label"), Sql("s.label"))
        if survivors > self.limits.results:
            # Counted before they are stored with their labels, which could take more memory than there is.
            pairs = plan.view("pairs", "SELECT * FROM $pairs", kept=True, pairs=pairs)
            children = plan.inline("counting/next_level", pairs=pairs, nodes=nodes, unrelated=unrelated)
            self.limits.check_results(plan.fact("SELECT COUNT(*) FROM $nodes", nodes=children), "frequent itemsets")
        return plan.keep("counting/next_level", pairs=pairs, nodes=nodes, unrelated=unrelated)

    def _after_dense(self, nodes: Sql, cover: Cover, size: LevelSize | None, is_last: bool) -> tuple[Cover, Cover]:
        plan = self.plan
        if not self.recounts:
            select = (
                "SELECT * FROM $nodes WHERE parent IN (SELECT parent FROM $nodes GROUP BY parent HAVING COUNT(*) > 1)"
            )
            nodes = plan.view("with_siblings", select, nodes=nodes)
        heavy = size and size.nodes * size.blocks(cover) >= covers.HEAVY_JOIN
        rows = plan.step(
            "counting/next_cover",
            kept=not is_last,
            nodes=nodes,
            probe=plan.spread(cover.rows, "node") if heavy else cover.rows,
            cover=cover.rows,
            words=cover.each_word(plan, "$a & $b"),
        )
        return Cover(rows, cover.words), Cover(rows, cover.words)

    def _after_sparse(self, nodes: Sql, cover: Cover, size: LevelSize | None) -> tuple[Cover, Cover]:
        plan, words = self.plan, words_of(size, dense_by_default=False)
        holders = rows = plan.inline("counting/surviving_meetings", meetings=self._meetings(cover.rows), nodes=nodes)
        if words:
            placed = plan.keep("counting/renumber", cover=cover.rows, nodes=nodes, shards=self.data.shards)
            firsts = plan.inline("counting/renumbered", placed=placed, cover=cover.rows)
            meetings = plan.inline("counting/meetings", firsts=firsts)
            rows = plan.inline("counting/surviving_meetings", meetings=meetings, nodes=nodes)
        return cover_of(plan, rows, words, may_repeat=False), Cover(holders, 0)

    def _meetings(self, cover: Sql) -> Sql:
        select = "SELECT each(nodes) AS one, nodes, part, block AS position FROM $cover"
        return self.plan.inline("counting/meetings", firsts=self.plan.view("firsts", select, cover=cover))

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
