"""What rusket and mlxtend share: frames of itemsets, and an `association_rules` to call on them."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
from scipy.sparse import csr_matrix

from benchmarks.contenders import by_hand
from benchmarks.contenders.loading import load
from benchmarks.model import Job

# (matrix, minimum support, maximum length) to a frame of `support` and `itemsets`, as column numbers.
FrameMiner = Callable[[csr_matrix, float, int | None], pd.DataFrame]
Mined = tuple[pd.DataFrame, pl.Series, int]


def runs(job: Job, miner: FrameMiner, association_rules: Callable | None) -> Iterator[Callable[[], object]]:
    while job.operation == "mine" and association_rules:
        yield partial(_mine, job, miner, association_rules)
    while True:
        yield partial(by_hand.run, job, partial(itemsets, miner))


def itemsets(miner: FrameMiner, matrix: csr_matrix, min_count: int, k: int | None) -> by_hand.Itemsets:
    frame = miner(matrix, _support(matrix, min_count), k)
    column = frame["itemsets"]  # Arrow lists from rusket, and frozensets from mlxtend
    sets = pl.Series(pa.array(column.map(list) if column.dtype == object else column, pa.list_(pa.int32())))
    counts = np.rint(frame["support"].to_numpy(float) * matrix.shape[0]).astype(np.int64)
    items = sets.explode().drop_nulls().to_numpy()
    return by_hand.Itemsets(items, sets.list.len().to_numpy().astype(np.int64), counts)


def answer(result: Mined | pl.DataFrame) -> pl.DataFrame:
    if isinstance(result, pl.DataFrame):
        return by_hand.answer(result)
    rules, labels, n = result[0], result[1].to_list(), result[2]
    return pl.DataFrame(
        {
            "antecedent": [[labels[i] for i in side] for side in rules["antecedents"]],
            "consequent": [labels[i] for (i,) in rules["consequents"]],
            "n11": np.rint(rules["support"].to_numpy() * n),
            "covered": np.rint(rules["antecedent support"].to_numpy() * n),
        }
    )


def _mine(job: Job, miner: FrameMiner, association_rules: Callable) -> Mined:
    """The tool's own rules. It has no limit on the consequent, so the longer ones are dropped afterwards."""
    baskets = load(job)
    n = baskets.matrix.shape[0]
    rules = association_rules(
        miner(baskets.matrix, _support(baskets.matrix, baskets.min_count), None),
        num_itemsets=n,
        min_threshold=float(job.confidence),
        return_metrics=["antecedent support", "support", "confidence", "lift"],
    )
    return rules[rules["consequents"].map(len) == 1], baskets.labels, n


def _support(matrix: csr_matrix, min_count: int) -> float:
    """Half a transaction under the count, so that rounding loses no itemset."""
    return (min_count - 0.5) / matrix.shape[0]
