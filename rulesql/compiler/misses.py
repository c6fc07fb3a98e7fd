"""After a search, which saw only the hits: counts what it found on the misses and the rivals of each root."""

from collections.abc import Sequence

from rulesql.compiler import covers
from rulesql.compiler.plan import Plan
from rulesql.compiler.projections import Projection
from rulesql.compiler.search import Level
from rulesql.dialects import Sql


def count_misses(plan: Plan, projection: Projection, levels: Sequence[Level], first: int, misses: int | None) -> Sql:
    """(root, items, n11, n_x, n_rival) for the nodes from level `first` on. A root has about `misses` misses."""
    needed = [level.nodes for level in levels]
    if plan.database or not plan.dialect.copies_ctes:
        for index in reversed(range(min(first, len(levels)) - 1)):
            needed[index] = plan.inline("counting/forebears", nodes=needed[index], children=needed[index + 1])
    cover, counts = projection.misses(needed[0], misses), []
    for size, (level, nodes) in enumerate(zip(levels, needed, strict=True), 1):
        if size > 1:
            heavy = (level.size or 0) * ((misses or 0) // cover.width + 1) >= covers.HEAVY_JOIN
            cover = covers.of_children(plan, cover, nodes, heavy, kept=size < len(levels))
        if size >= min(first, len(levels)):
            counts.append(plan.keep("counting/recount", nodes=nodes, cover=cover.rows, ones=cover.ones(plan)))
    return plan.stacked("additions", "*", counts)
