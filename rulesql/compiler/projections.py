"""The ways to a search's first level. Each tallies the items of each root, then covers those that survive.

A root stands for some transactions, in parts. Support is counted on the odd parts, the hits; the others are
counted only for what survives.
"""

from collections.abc import Collection
from typing import NamedTuple, Protocol

from rulesql.compiler import covers
from rulesql.compiler.covers import Cover, pack
from rulesql.compiler.plan import Plan
from rulesql.compiler.transactions import Transactions
from rulesql.dialects import Sql
from rulesql.schema import Slot

_WIDE_DENSITY = 1 / 20  # a column that gives items has few values


class LevelSize(NamedTuple):
    nodes: int
    sibling_pairs: int
    most_certain: int  # the most children of one node that are in all its transactions
    holdings: int  # the sum of the nodes' counts
    room: int  # the sum of their parents' counts


class Projection(Protocol):
    tally: Sql  # (root, item, label, n), where n is at least the count on the hits

    def cover(self, nodes: Sql, size: LevelSize | None) -> Cover:
        """(node, parent, part, block, words) for the first level's nodes."""


def project(plan: Plan, data: Transactions, members: Sql, slots: Collection[Slot], total: int | None) -> Projection:
    """`members` is (root, part, tid), with about `total` rows, and `slots` match the items that matter."""
    if data.wide and not data.ancestry and _WIDE_DENSITY >= covers.DENSE_FOR_PAIRS:
        return Masked(plan, data, members, slots, total)
    return Renumbered(plan, data, members, slots, total)


class Renumbered:
    """Each root numbers its own transactions. Sparse data turns dense once it is projected on an item."""

    def __init__(self, plan: Plan, data: Transactions, members: Sql, slots: Collection[Slot], total: int | None):
        self._plan, self._data = plan, data
        placed = plan.keep("counting/place", members=members, shards=data.shards)
        # Storing pays unless the projection is larger than data that is already at hand.
        kept = not data.encoded or (total or 0) < (data.count or 0) / 2
        self._rows = plan.step("counting/project", kept=kept, cells=data.cells_for(plan, slots), placed=placed)
        select = "SELECT root, item, COUNT(*) AS n FROM $rows WHERE (part & 1) = 1 GROUP BY root, item"
        self.tally = data.labelled(plan, plan.view("tally", select, rows=self._rows))

    def cover(self, nodes: Sql, size: LevelSize | None) -> Cover:
        return _cover_of_nodes(self._plan, self._rows, nodes, _words(size, bool(self._data.wide)))


class Masked:
    """A wide table is packed once, column by column, and each root masks those bitmaps."""

    def __init__(self, plan: Plan, data: Transactions, members: Sql, slots: Collection[Slot], total: int | None):
        assert data.wide
        self._plan = plan
        words = covers.words_for(min(total, data.count) if total is not None and data.count else None)
        positions = plan.keep("counting/place_once", members=members, shards=data.shards)
        columns = data.wide.columns_for(slots) or data.wide.layout.columns[:1]
        items = pack(plan, data.wide.words(plan, positions, columns), "item", words, has_words=True)
        select = "SELECT m.root, m.part, p.position FROM $members AS m JOIN $positions AS p ON p.tid = m.tid"
        masks = pack(plan, plan.view("placed", select, members=members, positions=positions), "root, part", words)
        both = items.each_word(plan, "$a & $b")
        self._masked = Cover(plan.inline("counting/mask", masks=masks.rows, items=items.rows, words=both), words)
        self.tally = plan.view(
            "tally",
            "SELECT root, item, item AS label, CAST(SUM($ones) AS BIGINT) AS n FROM $masked AS a"
            " WHERE (part & 1) = 1 GROUP BY root, item",
            ones=self._masked.ones(plan),
            masked=self._masked.rows,
        )

    def cover(self, nodes: Sql, size: LevelSize | None) -> Cover:
        rows = self._plan.view(
            "first_cover",
            "SELECT n.node, n.parent, a.part, a.block, $words FROM $masked AS a"
            " JOIN $nodes AS n ON n.root = a.root AND n.item = a.item",
            kept=True,
            words=self._masked.each_word(self._plan, "$a"),
            masked=self._masked.rows,
            nodes=nodes,
        )
        return Cover(rows, self._masked.words)


class ByRarestItem:
    """For mining sparse data: each frequent item is a root, and may add the commoner items."""

    def __init__(self, plan: Plan, data: Transactions, frequent: Sql, baskets: Sql, pairs: Sql) -> None:
        self._plan, self._data, self._baskets = plan, data, baskets
        select = "SELECT p.*, f.label FROM $pairs AS p JOIN $frequent AS f ON f.node = p.item WHERE p.root < p.item"
        self.tally = plan.view("tally", select, pairs=pairs, frequent=frequent)

    def cover(self, nodes: Sql, size: LevelSize | None) -> Cover:
        plan, words = self._plan, _words(size, dense_by_default=False)
        members = plan.inline("counting/growing_roots", baskets=self._baskets, nodes=nodes)
        if words:
            placed = plan.keep("counting/place", members=members, shards=self._data.shards)
        else:
            placed = plan.view("placed", "SELECT m.*, tid AS position FROM $members AS m", members=members)
        rows = plan.inline("counting/project_baskets", placed=placed, baskets=self._baskets)
        return _cover_of_nodes(plan, rows, nodes, words)


def _words(size: LevelSize | None, dense_by_default: bool) -> int:
    if not size or not size.nodes:
        return covers.words_for(None) if dense_by_default else 0
    return covers.chosen_words(size.holdings / max(size.room, 1), covers.DENSE_FOR_PAIRS, size.room / size.nodes)


def _cover_of_nodes(plan: Plan, rows: Sql, nodes: Sql, words: int) -> Cover:
    select = (
        "SELECT n.node, n.parent, p.part, p.position FROM $rows AS p"
        " JOIN $nodes AS n ON n.root = p.root AND n.item = p.item"
    )
    return pack(plan, plan.view("node_positions", select, rows=rows, nodes=nodes), "node, parent, part", words)
