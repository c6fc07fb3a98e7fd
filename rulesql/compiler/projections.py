"""The ways to a search's first level. Each tallies the items of each root, then covers those that survive.

A root stands for some transactions, each in a part: bit 1 marks a hit, and bit 2 a rival. A search sees only the hits.
"""

from collections.abc import Collection
from functools import partial
from typing import NamedTuple, Protocol

from rulesql.compiler import covers
from rulesql.compiler.covers import Cover, pack
from rulesql.compiler.plan import Plan
from rulesql.compiler.transactions import Transactions
from rulesql.dialects import Sql
from rulesql.schema import Slot

_HIT, _MISS = Sql("(part & 1) = 1"), Sql("part <> 1")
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
        return self.room / max(self.nodes, 1) / cover.width + 1


class FirstLevel(Protocol):
    tally: Sql  # (root, item, label, n) on the hits
    repeats: bool  # whether n may count an item twice in a transaction

    def hits(self, nodes: Sql, size: LevelSize | None) -> Cover:
        """The first level's cover."""


class Projection(FirstLevel, Protocol):
    def misses(self, nodes: Sql, count: int | None) -> Cover:
        """A cover of these first nodes in every part but 1. A block's last two bits are its part."""


def project(
    plan: Plan, data: Transactions, members: Sql, slots: Collection[Slot], total: int | None, depth: int | None
) -> Projection:
    """`members` is (root, part, tid), with about `total` rows, and `slots` match the items that matter."""
    if data.packs_columns:
        return Masked(plan, data, members, slots, total)
    outgrows_data = plan.in_process and (total or 0) > (data.count or 0)
    return (Tallied if depth == 1 else Renumbered)(plan, data, members, data.cells_for(plan, slots), outgrows_data)


class Tallied:
    """A search of one level pairs nothing, so it counts rows and needs no bitmaps."""

    repeats = False

    def __init__(self, plan: Plan, data: Transactions, members: Sql, cells: Sql, outgrows_data: bool) -> None:
        self._plan = plan
        if outgrows_data:
            cells = plan.keep("counting/distinct_cells", cells=cells, members=members)
        placed = plan.view("placed", "SELECT root, part, tid, tid AS position FROM $members", members=members)
        project = partial(plan.inline, "counting/project", cells=cells, placed=placed)
        if outgrows_data:
            self._hits, self._misses = project(wanted=_HIT), project(wanted=_MISS)
        else:
            rows = plan.view("projection", "SELECT DISTINCT * FROM $rows", kept=True, rows=project(wanted=True))
            self._hits, self._misses = _split(plan, rows)
        self.tally = _tally(plan, data, self._hits)

    def hits(self, nodes: Sql, size: LevelSize | None) -> Cover:
        return cover_of(self._plan, _of_nodes(self._plan, nodes, self._hits), 0, may_repeat=False)

    def misses(self, nodes: Sql, count: int | None) -> Cover:
        rows = _of_nodes(self._plan, nodes, self._misses)
        return Cover(self._plan.view("missed", "SELECT node, part AS block FROM $rows", rows=rows), 0)


class Renumbered:
    """Each root numbers its own transactions. Sparse data turns dense once it is projected on an item."""

    repeats = True

    def __init__(self, plan: Plan, data: Transactions, members: Sql, cells: Sql, outgrows_data: bool) -> None:
        self._plan, self._data = plan, data
        placed = plan.keep("counting/place", members=members, shards=data.shards)
        project = partial(plan.step, "counting/project", cells=cells, placed=placed)
        if outgrows_data:  # the misses are read only once
            self._hits, self._misses = project(wanted=_HIT, kept=True), project(wanted=_MISS, kept=False)
        else:
            self._hits, self._misses = _split(plan, project(wanted=True, kept=True))
        self.tally = _tally(plan, data, self._hits)

    def hits(self, nodes: Sql, size: LevelSize | None) -> Cover:
        width = width_of(size, dense_by_default=bool(self._data.wide))
        return cover_of(self._plan, _of_nodes(self._plan, nodes, self._hits), width)

    def misses(self, nodes: Sql, count: int | None) -> Cover:
        plan, width = self._plan, covers.width_for(count)
        spots = covers.in_blocks(plan, _of_nodes(plan, nodes, self._misses), width)
        select = "SELECT node, parent, rulesql_block * 4 + part AS rulesql_block, rulesql_spot FROM $spots"
        return covers.pack_blocks(plan, plan.view("spots", select, spots=spots), "node, parent", width, kept=True)


def _split(plan: Plan, rows: Sql) -> tuple[Sql, Sql]:
    select = "SELECT * FROM $rows WHERE $wanted"
    return plan.view("hits", select, rows=rows, wanted=_HIT), plan.view("misses", select, rows=rows, wanted=_MISS)


def _tally(plan: Plan, data: Transactions, rows: Sql) -> Sql:
    select = "SELECT root, item, COUNT(*) AS n FROM $rows GROUP BY root, item"
    return data.labelled(plan, plan.view("tally", select, rows=rows))


def _of_nodes(plan: Plan, nodes: Sql, rows: Sql) -> Sql:
    return plan.inline("counting/node_positions", rows=rows, nodes=nodes)


class Masked:
    """A wide table is packed once, column by column, and each root masks those bitmaps."""

    repeats = False

    def __init__(self, plan: Plan, data: Transactions, members: Sql, slots: Collection[Slot], total: int | None):
        assert data.wide
        self._plan = plan
        width = covers.width_for(min(total, data.count) if total is not None and data.count else None)
        runs = min(_MOST_RUNS, (data.count or 0) // _MANY_BLOCKS + 1)
        positions = plan.keep("counting/place_once", members=members, shards=data.shards, runs=runs)
        self._items = data.wide.packed(plan, positions, data.wide.columns_for(slots), width, data.count)
        select = "SELECT m.root, m.part, p.position FROM $members AS m JOIN $positions AS p ON p.tid = m.tid"
        self._masks = pack(plan, plan.view("placed", select, members=members, positions=positions), "root, part", width)
        self._hits = self._masked(_HIT)
        self.tally = data.labelled(plan, Cover(self._hits, width).tally(plan, "root, item"))

    def hits(self, nodes: Sql, size: LevelSize | None) -> Cover:
        return self._of(nodes, self._hits)

    def misses(self, nodes: Sql, count: int | None) -> Cover:
        return self._of(nodes, self._masked(_MISS))

    def _masked(self, wanted: Sql) -> Sql:
        plan, items = self._plan, self._items
        words = items.each_word(plan, "$a & $b")
        return plan.inline("counting/mask", masks=self._masks.rows, wanted=wanted, items=items.rows, words=words)

    def _of(self, nodes: Sql, masked: Sql) -> Cover:
        rows = self._plan.view(
            "first_cover",
            "SELECT n.node, n.parent, a.block, $words FROM $masked AS a"
            " JOIN $nodes AS n ON n.root = a.root AND n.item = a.item",
            kept=True,
            words=self._items.each_word(self._plan, "$a"),
            masked=masked,
            nodes=nodes,
        )
        return Cover(rows, self._items.width)


class Whole:
    """One root that holds every transaction, whose tally is the list of items."""

    repeats = True

    def __init__(self, plan: Plan, data: Transactions) -> None:
        self._plan, self._data = plan, data
        self.tally = plan.view("tally", "SELECT 0 AS root, item, label, n FROM $items", items=data.items)

    def hits(self, nodes: Sql, size: LevelSize | None) -> Cover:
        plan, data, width = self._plan, self._data, width_of(size, dense_by_default=False)
        # Deep levels are cheaper within each item's own transactions, if listing the pairs to get there is cheap.
        if size and data.count and data.count >= _MANY_BLOCKS and size.holdings / data.count <= _SHORT_TRANSACTION:
            width = 0
        select = "SELECT n.node, 0 AS parent, c.tid FROM $cells AS c JOIN $nodes AS n ON n.item = c.item"
        held = plan.view("held_nodes", select, cells=data.cells, nodes=nodes)
        select = "SELECT h.*, tid AS position FROM $held AS h"
        return cover_of(plan, data.placed(plan, held) if width else plan.view("placed", select, held=held), width)


def width_of(size: LevelSize | None, dense_by_default: bool) -> int:
    """The width of a level's cover; 0 for a sparse one."""
    if not size or not size.nodes:
        return covers.width_for(None) if dense_by_default else 0
    return covers.chosen_width(size.holdings / max(size.room, 1), covers.DENSE_FOR_PAIRS, size.room / size.nodes)


def cover_of(plan: Plan, rows: Sql, width: int, may_repeat: bool = True) -> Cover:
    """A level's cover, from (node, parent, position)."""
    if width:
        return pack(plan, rows, "node, parent", width)
    nodes = plan.sql("gathered_numbers(node)" if may_repeat else "gathered_all(node)")
    return Cover(plan.keep("counting/gather", rows=rows, nodes=nodes), 0)
