"""Runs an operation on rulesql and on the oracle, with the kind of cover forced."""

import os
from contextlib import contextmanager
from itertools import cycle

import pytest
from hypothesis import Phase, settings

import rulesql
from rulesql.compiler import covers, ratings, search
from tests import oracle

COVERS = ("dense", "sparse", "alternating")  # the last is sparse on one level and dense on the next
EXAMPLES = int(os.environ.get("RULESQL_EXAMPLES", "1"))  # a multiplier, for a longer search by hand


def examples(count):
    """A case is a seed, which shrinking would take minutes not to simplify."""
    return settings(max_examples=count * EXAMPLES, phases=[Phase.generate])


@contextmanager
def opened(case, cover):
    with pytest.MonkeyPatch.context() as patch:
        for threshold in ("DENSE_FOR_PAIRS", "DENSE_FOR_LOOKUPS"):
            patch.setattr(covers, threshold, 0 if cover == "dense" else float("inf"))
        if cover == "alternating":
            turns = cycle([0, 1])
            patch.setattr(covers, "chosen_width", lambda density, threshold, size: next(turns) * covers.width_for(size))
        # Half of the cases take the paths of large data.
        if case.seed % 2:
            patch.setattr(ratings, "WORTH_RANGING", 0)
            patch.setattr(search, "HOLDINGS_A_TURN", 3 * case.data.n + 100)
            patch.setattr(covers, "HEAVY_JOIN", 0)
        with rulesql.open(case.table, **case.read) as data:
            data._data.packs_columns &= cover == "dense"
            yield data


def rows(result):
    return result.to_arrow().to_pylist()


def check(case, cover, operation, schemas=None, **options):
    given = [] if schemas is None else [[schema.text for schema in schemas]]
    with opened(case, cover) as data:
        try:
            expected = getattr(oracle, operation)(case.data, *([] if schemas is None else [schemas]), **options)
        except oracle.Refused:
            with pytest.raises(rulesql.RuleSQLError):
                getattr(data, operation)(*given, **options)
            return
        result = getattr(data, operation)(*given, **options)
    oracle.assert_same(rows(result), expected)
    assert len(result) or result.report.notices, "an empty result says why"


def baskets(text):
    """`3x{a b} {c}` as a list of lists."""
    parts = [part.split("{") for part in text.split("}")[:-1]]
    return [items.split() for times, items in parts for _ in range(int(times.strip(" x") or 1))]
