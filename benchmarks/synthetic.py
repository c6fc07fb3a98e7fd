"""Seeded synthetic baskets and surveys, made a batch at a time."""

from collections.abc import Iterator

import numpy as np
import polars as pl

ITEMS = 20_000
COMMON, RARE = 900_001, 900_002  # items that `with_extremes` adds
_BATCH = 250_000
_PATTERNS = 400


def item_of_rank(rank, items: int = ITEMS):
    """Ids say nothing of popularity. Rank 0 is the commonest."""
    return rank * 7919 % items + 1


def baskets(count: int, items: int = ITEMS) -> Iterator[pl.DataFrame]:
    """About 9.5 items a basket, with Zipf popularity. Half of the baskets hold most of a planted pattern."""
    random = np.random.default_rng(1)
    popularity, pattern_popularity = _zipf(items, 3), _zipf(_PATTERNS, 20)
    patterns = random.choice(items, (_PATTERNS, 6), p=popularity)
    lengths = random.integers(2, 7, _PATTERNS)
    for start in range(0, count, _BATCH):
        tids = np.arange(start, min(start + _BATCH, count))
        drawn = np.repeat(tids, 1 + random.negative_binomial(3, 0.295, len(tids)))
        holders = tids[random.random(len(tids)) < 0.5]
        held = random.choice(_PATTERNS, len(holders), p=pattern_popularity)
        kept = (np.arange(6) < lengths[held, None]) & (random.random((len(held), 6)) < 0.85)
        ranks = np.concatenate([random.choice(items, len(drawn), p=popularity), patterns[held][kept]])
        tid = np.concatenate([drawn, np.repeat(holders, kept.sum(axis=1))])
        rows = pl.DataFrame({"tid": tid, "item": item_of_rank(ranks, items).astype(np.int32)})
        yield rows.unique().sort("tid", "item")


def survey(rows: int, questions: int) -> Iterator[pl.DataFrame]:
    """Answers from 1 to 4. Each question follows one of 8 attitudes, but Q2 follows Q1's and two more."""
    random = np.random.default_rng(2)
    loadings = np.eye(8)[random.integers(0, 8, questions)] * random.uniform(0.4, 0.85, (questions, 1))
    loadings[:2] = [[0.85, 0, 0, 0, 0, 0, 0, 0], [0.6, 0.5, 0.4, 0, 0, 0, 0, 0]]
    cuts = np.array([-1.1, -0.3, 0.55]) + random.normal(0, 0.25, (questions, 1))
    cuts[:2] = [[-1.1, -0.3, 0.55], [-1.3, -0.7, 0.45]]
    for start in range(0, rows, _BATCH):
        size = min(_BATCH, rows - start)
        attitudes = random.standard_normal((8, size))
        answers = {}
        for q in range(questions):
            noise = np.sqrt(1 - loadings[q] @ loadings[q]) * random.standard_normal(size)
            answers[f"Q{q + 1}"] = 1 + np.searchsorted(cuts[q], loadings[q] @ attitudes + noise)
        yield pl.DataFrame(answers).cast(pl.Int8)


def with_extremes(rows: pl.DataFrame) -> pl.DataFrame:
    """Add COMMON to 90% of the baskets, and RARE to 0.01%."""
    tids = rows.select("tid").unique(maintain_order=True)
    added = [
        tids.sample(max(5, int(share * len(tids))), seed=3).with_columns(item=pl.lit(item, pl.Int32))
        for item, share in ((COMMON, 0.9), (RARE, 0.0001))
    ]
    return pl.concat([rows, *added]).sort("tid", "item")


def with_long_baskets(rows: pl.DataFrame) -> pl.DataFrame:
    """Add the 10,000 commonest items to 5 of the baskets."""
    items = pl.DataFrame({"item": item_of_rank(np.arange(10_000, dtype=np.int32))})
    tids = rows.select("tid").unique(maintain_order=True).sample(5, seed=4)
    return pl.concat([rows, tids.join(items, how="cross")]).unique().sort("tid", "item")


def _zipf(count: int, offset: int) -> np.ndarray:
    weights = 1 / (np.arange(count) + offset)
    return weights / weights.sum()
