"""The one search: grows itemsets from some roots, a level at a time, and prunes by support.

A level is a few statements, however many roots and candidates it has.
"""

import math
from dataclasses import dataclass
from itertools import count

from rulesql.compiler.covers import Cover
from rulesql.compiler.limits import Limits
from rulesql.compiler.plan import Plan
from rulesql.compiler.pool import not_kin
from rulesql.compiler.projections import LevelSize, Projection
from rulesql.compiler.transactions import Transactions
from rulesql.dialects import Sql, Value

_WORTH_SPREADING = 300_000  # rows of joined covers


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
    floor: Value  # no root's min_n is lower
    limits: Limits

    def grow(self, projection: Projection, allowed: Sql, depth: int | None) -> list[Level]:
        """The itemsets with support, of up to `depth` added items. `allowed` says if root `r` may add `t.label`."""
        plan = self.plan
        nodes = plan.keep("counting/first_level", tally=projection.tally, roots=self.roots, allowed=allowed)
        size = self._size(nodes, needed=depth is None)
        first = projection.cover(nodes, size)
        cover = Cover(plan.view("ranked", "SELECT c.*, node AS rank FROM $cover AS c", cover=first.rows), first.words)
        levels: list[Level] = []
        for added in count(1):
            counts = plan.keep("counting/recount", nodes=nodes, cover=cover.rows, ones=cover.ones(plan))
            levels.append(Level(nodes, counts, size and size.nodes))
            if size:
                self._check_results(size, levels, None if depth is None else depth - added + 1)
            if added == depth or (size and not size.sibling_pairs):
                break
            nodes = self._children(nodes, cover, size)
            size = self._size(nodes, needed=depth is None)
            is_last = added + 1 == depth or bool(size and not size.sibling_pairs)
            heavy = is_last and size and _block_rows(size, cover) >= _WORTH_SPREADING
            rows = plan.step(
                "counting/next_cover",
                kept=not is_last,
                nodes=plan.spread(nodes, "node") if heavy else nodes,
                cover=cover.rows,
                words=cover.each_word(plan, "$a & $b"),
            )
            cover = Cover(rows, cover.words)
        return levels

    def _children(self, nodes: Sql, cover: Cover, size: LevelSize | None) -> Sql:
        plan = self.plan
        hits = plan.view("hits", "SELECT * FROM $cover WHERE (part & 1) = 1", cover=cover.rows)
        if size and size.sibling_pairs > self.limits.candidates:
            self.limits.check_candidates(size.sibling_pairs if cover.words else self._meeting_pairs(hits, size))
        heavy = size and size.sibling_pairs * _block_rows(size, cover) / size.nodes >= _WORTH_SPREADING
        children = plan.dialect.template(
            "counting/next_level",
            nodes=nodes,
            hits=hits,
            probe=plan.spread(hits, "node") if heavy and cover.words else hits,
            ones=cover.ones(plan, "ones($a & $b)"),
            floor=self.floor,
            unrelated=not_kin(plan, self.data, Sql("p.label"), Sql("s.label")),
        )
        return keep_within(plan, "level", children, size and size.sibling_pairs, self.limits)

    def _meeting_pairs(self, hits: Sql, size: LevelSize) -> int:
        select = "SELECT SUM(n * (n - 1)) / 2 FROM (SELECT COUNT(*) AS n FROM $hits GROUP BY parent, part, block) AS b"
        return min(size.sibling_pairs, int(self.plan.fact(select, hits=hits) or 0))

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


def keep_within(plan: Plan, name: str, select: Sql, at_most: int | None, limits: Limits) -> Sql:
    """Store a level. One that could pass the limit on results stops just past it, where it will be refused."""
    if at_most and at_most > limits.results:
        select = plan.sql("SELECT * FROM $rows LIMIT $most", rows=plan.named(name, select), most=limits.results + 1)
    return plan.named(name, select, kept=True, title="counting the next level")


def _block_rows(size: LevelSize, cover: Cover) -> float:
    return size.room / (64 * cover.words) if cover.words else size.holdings
