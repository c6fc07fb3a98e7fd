"""rusket. The variant is the algorithm, then `+numpy` to make the rules by hand from its itemsets."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pandas as pd
import rusket
from scipy.sparse import csr_matrix

from benchmarks.contenders import frames
from benchmarks.model import Job

answer = frames.answer


def runs(job: Job, variant: str) -> Iterator[Callable[[], object]]:
    algorithm, _, by_hand = variant.partition("+")
    return frames.runs(job, partial(frequent, algorithm), None if by_hand else rusket.association_rules)


def frequent(algorithm: str, matrix: csr_matrix | np.ndarray, support: float, k: int | None) -> pd.DataFrame:
    return rusket.fpgrowth(matrix, support, use_colnames=False, max_len=k, method=algorithm)
