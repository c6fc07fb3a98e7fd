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

_MANY_BLOCKS = 20_000  # transactions
_MOST_RUNS = 8
_SHORT_TRANSACTION = 16  # frequent items


class LevelSize(NamedTuple):
    nodes: int
    sibling_pairs: int
    most_certain: int  # the most children of one node that are in all its transactions
    holdings: int  # the sum of the nodes' counts
    room: int  # the sum of their parents' counts

    def blocks(self, cover: Cover) -> float:
        """About how many rows a node has in a dense cover."""
        return self.room / max(self.nodes, 1) / (64 * cover.words) + 1


class Projection(Protocol):
    tally: Sql  # (root, item, label, n), where n is at least the count on the hits

    def covers(self, nodes: Sql, size: LevelSize | None) -> tuple[Cover, Cover]:
        """The first level's cover, and the cheapest rows of (node, part) that give its exact counts."""


def project(plan: Plan, data: Transactions, members: Sql, slots: Collection[Slot], total: int | None) -> Projection:
    """`members` is (root, part, tid), with about `total` rows, and `slots` match the items that matter."""
    if data.packs_columns:
        return Masked(plan, data, members, slots, total)
    return Renumbered(plan, data, members, slots, total)


class Renumbered:
    """Each root numbers its own transactions. Sparse data turns dense once it is projected on an item."""

    def __init__(self, plan: Plan, data: Transactions, members: Sql, slots: Collection[Slot], total: int | None):
        self._plan, self._data = plan, data
        placed = plan.keep("counting/place", members=members, shards=data.shards)
        cells = data.cells_for(plan, slots)
        # A projection larger than the data is not stored, and it is cheaper to drop the repeats before it.
        self._is_large = data.encoded and (total or 0) > (data.count or 0)
        if self._is_large:
            cells = plan.view("distinct_cells", "SELECT DISTINCT tid, item FROM $cells", kept=True, cells=cells)
        self._rows = plan.step("counting/project", kept=not self._is_large, cells=cells, placed=placed)
        select = "SELECT root, item, COUNT(*) AS n FROM $rows WHERE (part & 1) = 1 GROUP BY root, item"
        self.tally = data.labelled(plan, plan.view("tally", select, rows=self._rows))

    def covers(self, nodes: Sql, size: LevelSize | None) -> tuple[Cover, Cover]:
        select = (
            "SELECT n.node, n.parent, p.part, p.position FROM $rows AS p"
            " JOIN $nodes AS n ON n.root = p.root AND n.item = p.item"
        )
        rows = self._plan.view("node_positions", select, rows=self._rows, nodes=nodes)
        words = words_of(size, dense_by_default=bool(self._data.wide))
        cover = cover_of(self._plan, rows, words, may_repeat=not self._is_large)
        return cover, Cover(rows, 0) if self._is_large else _by_node(self._plan, cover)


class Masked:
    """A wide table is packed once, column by column, and each root masks those bitmaps."""

    def __init__(self, plan: Plan, data: Transactions, members: Sql, slots: Collection[Slot], total: int | None):
        assert data.wide
        self._plan = plan
        words = covers.words_for(min(total, data.count) if total is not None and data.count else None)
        runs = min(_MOST_RUNS, (data.count or 0) // _MANY_BLOCKS + 1)
        positions = plan.keep("counting/place_once", members=members, shards=data.shards, runs=runs)
        columns = data.wide.columns_for(slots)
        items = data.wide.packed(plan, positions, columns, words, data.count)
        select = "SELECT m.root, m.part, p.position FROM $members AS m JOIN $positions AS p ON p.tid = m.tid"
        masks = pack(plan, plan.view("placed", select, members=members, positions=positions), "root, part", words)
        both = items.each_word(plan, "$a & $b")
        self._masked = Cover(plan.inline("counting/mask", masks=masks.rows, items=items.rows, words=both), words)
        hits = plan.view("hits", "SELECT * FROM $masked WHERE (part & 1) = 1", masked=self._masked.rows)
        self.tally = data.labelled(plan, Cover(hits, words).tally(plan, "root, item"))

    def covers(self, nodes: Sql, size: LevelSize | None) -> tuple[Cover, Cover]:
        rows = self._plan.view(
            "first_cover",
            "SELECT n.node, n.parent, a.part, a.block, $words FROM $masked AS a"
            " JOIN $nodes AS n ON n.root = a.root AND n.item = a.item",
            kept=True,
            words=self._masked.each_word(self._plan, "$a"),
            masked=self._masked.rows,
            nodes=nodes,
        )
        return Cover(rows, self._masked.words), Cover(rows, self._masked.words)


class Whole:
    """One root that holds every transaction, whose tally is the list of items."""

    def __init__(self, plan: Plan, data: Transactions) -> None:
        self._plan, self._data = plan, data
        self.tally = plan.view("tally", "SELECT 0 AS root, item, label, n FROM $items", items=data.items)

    def covers(self, nodes: Sql, size: LevelSize | None) -> tuple[Cover, Cover]:
        plan, data, words = self._plan, self._data, words_of(size, dense_by_default=False)
        # Deep levels are cheaper within each item's own transactions, if listing the pairs to get there is cheap.
        if size and data.count and data.count >= _MANY_BLOCKS and size.holdings / data.count <= _SHORT_TRANSACTION:
            words = 0
        select = "SELECT n.node, 0 AS parent, 1 AS part, c.tid FROM $cells AS c JOIN $nodes AS n ON n.item = c.item"
        held = plan.view("held_nodes", select, cells=data.cells, nodes=nodes)
        select = "SELECT h.*, tid AS position FROM $held AS h"
        cover = cover_of(plan, data.placed(plan, held) if words else plan.view("placed", select, held=held), words)
        return cover, _by_node(plan, cover)


def _by_node(plan: Plan, cover: Cover) -> Cover:
    if cover.words:
        return cover
    return Cover(plan.view("holders", "SELECT each(nodes) AS node, part FROM $cover", cover=cover.rows), 0)


def words_of(size: LevelSize | None, dense_by_default: bool) -> int:
    """The words in a row of a level's cover; 0 for a sparse one."""
    if not size or not size.nodes:
        return covers.words_for(None) if dense_by_default else 0
    return covers.chosen_words(size.holdings / max(size.room, 1), covers.DENSE_FOR_PAIRS, size.room / size.nodes)


def cover_of(plan: Plan, rows: Sql, words: int, may_repeat: bool = True) -> Cover:
    """A level's cover, from (node, parent, part, position)."""
    if words:
        return pack(plan, rows, "node, parent, part", words)
    nodes = plan.sql("gathered_once(node)" if may_repeat else "gathered_all(node)")
    return Cover(plan.keep("counting/gather", rows=rows, nodes=nodes), 0)
