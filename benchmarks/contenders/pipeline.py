"""Hand-written for a survey: Polars filters, rusket mines the rows with the conclusion, NumPy counts bits."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import polars as pl

from benchmarks.contenders import by_hand, frames, rusket
from benchmarks.contenders.loading import answers_with_antecedent
from benchmarks.model import Job

answer = by_hand.answer
_SETS_AT_ONCE = 16  # their bits stay in the cache


def runs(job: Job, variant: str) -> Iterator[Callable[[], object]]:
    while True:
        yield partial(_search, job, partial(rusket.frequent, variant))


def _search(job: Job, miner: frames.FrameMiner) -> pl.DataFrame:
    rows, min_count = answers_with_antecedent(job)
    answers = rows.to_numpy(order="fortran").T
    values = np.arange(1, answers.max() + 1, dtype=answers.dtype)
    labels = pl.Series([f"{name}={value}" for name in rows.columns for value in values])
    padded = np.pad(answers, [(0, 0), (0, -len(rows) % 64)])
    bits = np.stack([np.packbits(column == value) for column in padded for value in values]).view(np.uint64)
    found = []
    for conclusion in by_hand.conclusions(job, labels):
        item = labels.index_of(conclusion)
        counts = np.bitwise_count(bits & bits[item]).sum(axis=1, dtype=np.int64)
        frequent = np.setdiff1d(np.flatnonzero(counts >= min_count), item)
        if not len(frequent):
            continue
        hits = answers.compress(answers[item // len(values)] == values[item % len(values)], axis=1)
        one_hot = hits[frequent // len(values)] == values[frequent % len(values), None]
        sets, n11 = frames.itemsets(miner, one_hot.T, min_count, job.k).of_size(job.k)
        sets = frequent[sets]
        covered = _covered(bits, sets)
        better = n11 * len(rows) > counts[item] * covered
        found.append(by_hand.found_rules(job, labels, sets[better], conclusion, n11[better], covered[better]))
    return pl.concat(found)


def _covered(bits: np.ndarray, sets: np.ndarray) -> np.ndarray:
    covered = np.empty(len(sets), np.int64)
    step = max(_SETS_AT_ONCE, 2**16 // bits.shape[1])
    for start in range(0, len(sets), step):
        first, *others = sets[start : start + step].T
        cover = bits[first]
        for items in others:
            cover &= bits[items]
        covered[start : start + step] = np.bitwise_count(cover).sum(axis=1, dtype=np.uint32)
    return covered
