"""Borgelt's C miners. The variant is the algorithm."""

import gc
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, pairwise

import fim
import numpy as np
import polars as pl
from scipy.sparse import csr_matrix

from benchmarks.contenders import by_hand
from benchmarks.contenders.loading import load
from benchmarks.model import Job

Mined = tuple[list[tuple], pl.Series]


def runs(job: Job, variant: str) -> Iterator[Callable[[], object]]:
    gc.disable()  # it would walk the millions of lists again and again while they are made
    while job.operation == "mine":
        yield partial(mine, job, variant)
    while True:
        yield partial(by_hand.run, job, partial(_itemsets, variant))


def mine(job: Job, algorithm: str) -> Mined:
    baskets = load(job)
    length = {"zmax": job.max_length} if job.max_length else {}
    rules = getattr(fim, algorithm)(
        _lists(baskets.matrix),
        target="r",
        supp=-baskets.min_count,
        conf=100 * float(job.confidence),
        zmin=2,
        mode="o",  # support is that of the whole rule
        report="ab",
        **length,
    )
    return rules, baskets.labels


def answer(result: Mined | pl.DataFrame) -> pl.DataFrame:
    if isinstance(result, pl.DataFrame):
        return result
    rules, labels = result[0], result[1].to_list()
    rows = [([labels[i] for i in body], labels[head], n11, covered) for head, body, n11, covered in rules]
    return pl.DataFrame(rows, schema=["antecedent", "consequent", "n11", "covered"], orient="row")


def _itemsets(algorithm: str, matrix: csr_matrix, min_count: int, k: int | None) -> by_hand.Itemsets:
    sizes = {"zmin": k, "zmax": k} if k else {}
    # An empty basket changes no count. Without one, pyfim drops the items that are in every basket.
    found = getattr(fim, algorithm)([*_lists(matrix), []], supp=-min_count, report="a", **sizes)
    sets = [items for items, _ in found]
    return by_hand.Itemsets(
        np.fromiter(chain.from_iterable(sets), np.int64),
        np.fromiter(map(len, sets), np.int64),
        np.fromiter((count for _, count in found), np.int64),
    )


def _lists(matrix: csr_matrix) -> list[list[int]]:
    # One Python integer an item, not one a cell.
    items = np.arange(matrix.shape[1]).astype(object)[matrix.indices].tolist()
    return [items[start:end] for start, end in pairwise(matrix.indptr.tolist())]
