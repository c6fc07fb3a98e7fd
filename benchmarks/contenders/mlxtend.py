"""mlxtend. The variant is the algorithm."""

from collections.abc import Callable, Iterator
from functools import partial

import pandas as pd
from mlxtend import frequent_patterns
from scipy.sparse import csr_matrix

from benchmarks.contenders import frames
from benchmarks.model import Job

answer = frames.answer
_DENSE_CELLS = 2_000_000_000


def runs(job: Job, variant: str) -> Iterator[Callable[[], object]]:
    return frames.runs(job, partial(_frequent, variant), frequent_patterns.association_rules)


def _frequent(algorithm: str, matrix: csr_matrix, support: float, k: int | None) -> pd.DataFrame:
    fits = matrix.shape[0] * matrix.shape[1] <= _DENSE_CELLS
    frame = pd.DataFrame(matrix.toarray()) if fits else pd.DataFrame.sparse.from_spmatrix(matrix)
    options = {"low_memory": True} if algorithm == "apriori" else {}
    return getattr(frequent_patterns, algorithm)(frame, support, max_len=k, **options)
