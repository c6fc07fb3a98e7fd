"""A cover says which transactions hold an itemset.

A dense one has a row for each block of positions, with a bit for each, in as many words as the engine needs. A sparse
one has no words: its block is one transaction.
"""

import math
from dataclasses import dataclass

from rulesql.compiler.plan import Plan
from rulesql.dialects import Sql, commas, joined

NARROWEST, WIDEST = 128, 1024  # positions in a block
HEAVY_JOIN = 50_000  # rows of joined covers, from which it pays to use every core
# Joining siblings costs the square of the density when sparse, and a constant when dense. They meet here.
DENSE_FOR_PAIRS = 1 / 50
# A given itemset is only looked up, and an empty block is not stored, so bitmaps pay off far sooner.
DENSE_FOR_LOOKUPS = 1 / 200


@dataclass(frozen=True)
class Cover:
    rows: Sql
    width: int  # positions in a block; 0 if it is sparse

    def each_word(self, plan: Plan, template: str) -> Sql:
        """A list of columns w0, w1, ..., each from `template` with `$a` and `$b` as that word of two covers."""
        return commas(joined(" AS ", [word, Sql(f"w{i}")]) for i, word in enumerate(self._words(plan, template)))

    def ones(self, plan: Plan, template: str = "ones($a)") -> Sql:
        """How many transactions a row stands for."""
        return joined(" + ", self._words(plan, template)) if self.width else Sql("1")

    def tally(self, plan: Plan, keys: str) -> Sql:
        """(keys, n)"""
        select = "SELECT $keys, CAST(SUM($ones) AS BIGINT) AS n FROM $rows AS a GROUP BY $keys"
        return plan.view("tally", select, rows=self.rows, keys=Sql(keys), ones=self.ones(plan))

    def _words(self, plan: Plan, template: str) -> list[Sql]:
        return [plan.sql(template, a=Sql(f"a.w{i}"), b=Sql(f"b.w{i}")) for i in range(words_in(plan, self.width))]


def words_in(plan: Plan, width: int) -> int:
    return math.ceil(width / plan.dialect.word_bits)


def width_for(transactions: float | None) -> int:
    """The width of a dense cover: a power of two, and no more than the transactions fill."""
    if transactions is None:
        return WIDEST
    return min(WIDEST, max(NARROWEST, 1 << (int(transactions) - 1).bit_length()))


def chosen_width(density: float, threshold: float, transactions: float) -> int:
    return width_for(transactions) if density >= threshold else 0


def pack(plan: Plan, rows: Sql, keys: str, width: int) -> Cover:
    """The dense cover of each `keys`, from rows with a position."""
    return pack_blocks(plan, in_blocks(plan, rows, width), keys, width, kept=True)


def in_blocks(plan: Plan, rows: Sql, width: int) -> Sql:
    """Rows with a position, and the block and the spot in it that the position comes to."""
    select = (
        "SELECT r.*, position >> $shift AS rulesql_block, CAST(position & $last AS INT) AS rulesql_spot FROM $rows AS r"
    )
    return plan.view("spots", select, rows=rows, shift=width.bit_length() - 1, last=width - 1)


def pack_blocks(plan: Plan, spots: Sql, keys: str, width: int, kept: bool) -> Cover:
    word = "word_of(bits, $index) AS $name"
    words = commas(plan.sql(word, index=i, name=Sql(f"w{i}")) for i in range(words_in(plan, width)))
    return Cover(plan.step("counting/pack", kept=kept, rows=spots, keys=Sql(keys), last=width - 1, words=words), width)


def of_children(plan: Plan, cover: Cover, children: Sql, heavy: bool, kept: bool) -> Cover:
    """The dense cover of the next level, from that of their parents and siblings."""
    words = cover.each_word(plan, "$a & $b")
    select = "SELECT * FROM $cover WHERE $mine"
    probe = plan.union("probe", [plan.sql(select, cover=cover.rows, mine=mine) for mine in plan.shares("node", heavy)])
    rows = plan.step("counting/next_cover", kept=kept, nodes=children, probe=probe, cover=cover.rows, words=words)
    return Cover(rows, cover.width)
