"""A cover says which transactions hold an itemset.

A dense one has a row for each block of positions, with a bit for each. A sparse one has no words: its block
is one transaction. The same joins serve both.
"""

from dataclasses import dataclass

from rulesql.compiler.plan import Plan
from rulesql.dialects import Sql, commas, joined

MAX_WORDS = 16
# Joining siblings costs the square of the density when sparse, and a constant when dense. They meet here.
DENSE_FOR_PAIRS = 1 / 50
# A given itemset is only looked up, and an empty block is not stored, so bitmaps pay off far sooner.
DENSE_FOR_LOOKUPS = 1 / 1000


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

    def _words(self, plan: Plan, template: str) -> list[Sql]:
        return [plan.sql(template, a=Sql(f"a.w{i}"), b=Sql(f"b.w{i}")) for i in range(self.words)]


def words_for(transactions: float | None) -> int:
    """The words in a row of a dense cover: a power of two, and no more than the transactions fill."""
    if transactions is None:
        return MAX_WORDS
    return min(MAX_WORDS, 1 << (max(int(transactions) - 1, 0) // 64).bit_length())


def chosen_words(density: float, threshold: float, transactions: float) -> int:
    return words_for(transactions) if density >= threshold else 0


def pack(plan: Plan, rows: Sql, keys: str, words: int, kept: bool = True) -> Cover:
    """The dense cover of each `keys`, from rows with a position."""
    columns = commas(plan.sql("word_of(bits, $index) AS $name", index=i, name=Sql(f"w{i}")) for i in range(words))
    size = 64 * words
    return Cover(
        plan.step(
            "counting/pack",
            kept=kept,
            rows=rows,
            keys=Sql(keys),
            shift=size.bit_length() - 1,
            last=size - 1,
            words=columns,
        ),
        words,
    )
