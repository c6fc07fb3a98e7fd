"""A cover says which transactions hold an itemset.

A dense one has a row for each block of positions, with a bit for each. A sparse one has no words: its block
is one transaction.
"""

from dataclasses import dataclass

from rulesql.compiler.plan import Plan
from rulesql.dialects import Sql, commas, joined

MAX_WORDS = 16
HEAVY_JOIN = 50_000  # rows of joined covers, from which it pays to use every core
# Joining siblings costs the square of the density when sparse, and a constant when dense. They meet here.
DENSE_FOR_PAIRS = 1 / 50
# A given itemset is only looked up, and an empty block is not stored, so bitmaps pay off far sooner.
DENSE_FOR_LOOKUPS = 1 / 200


@dataclass(frozen=True)
class Cover:
    rows: Sql
    words: int

    def each_word(self, plan: Plan, template: str) -> Sql:
        """A list of columns w0, w1, ..., each from `template` with `$a` and `$b` as that word of two covers."""
        return commas(joined(" AS ", [word, Sql(f"w{i}")]) for i, word in enumerate(self._words(plan, template)))

    def ones(self, plan: Plan, template: str = "ones($a)") -> Sql:
        """How many transactions a row stands for."""
        return joined(" + ", self._words(plan, template)) if self.words else Sql("1")

    def tally(self, plan: Plan, keys: str) -> Sql:
        """(keys, n, n_x, n_rival), for rows that have a part."""
        return plan.inline("counting/tally", rows=self.rows, keys=Sql(keys), weight=self.ones(plan))

    def _words(self, plan: Plan, template: str) -> list[Sql]:
        return [plan.sql(template, a=Sql(f"a.w{i}"), b=Sql(f"b.w{i}")) for i in range(self.words)]


def words_for(transactions: float | None) -> int:
    """The words in a row of a dense cover: a power of two, and no more than the transactions fill."""
    if transactions is None:
        return MAX_WORDS
    return min(MAX_WORDS, 1 << (max(int(transactions) - 1, 0) // 64).bit_length())


def chosen_words(density: float, threshold: float, transactions: float) -> int:
    return words_for(transactions) if density >= threshold else 0


def pack(plan: Plan, rows: Sql, keys: str, words: int) -> Cover:
    """The dense cover of each `keys`, from rows with a position."""
    return pack_blocks(plan, in_blocks(plan, rows, words), keys, words, kept=True)


def in_blocks(plan: Plan, rows: Sql, words: int) -> Sql:
    """Rows with a position, and the block and the spot in it that the position comes to."""
    select = (
        "SELECT r.*, position >> $shift AS rulesql_block, CAST(position & $last AS INT) AS rulesql_spot FROM $rows AS r"
    )
    return plan.view("spots", select, rows=rows, shift=(64 * words).bit_length() - 1, last=64 * words - 1)


def pack_blocks(plan: Plan, spots: Sql, keys: str, words: int, kept: bool) -> Cover:
    columns = commas(plan.sql("word_of(bits, $index) AS $name", index=i, name=Sql(f"w{i}")) for i in range(words))
    return Cover(
        plan.step("counting/pack", kept=kept, rows=spots, keys=Sql(keys), last=64 * words - 1, words=columns), words
    )
