"""The keywords of `rulesql.open` and of the operations, in the groups that they share."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Literal, TypedDict

Share = float | Fraction | str  # 0.02, Fraction(1, 50), "0.02" or "2%"
Names = str | Sequence[str]
LayoutName = Literal["long", "wide", "onehot", "list", "baskets"]
Negation = Literal["auto", "value", "absent"]
Side = Literal["lhs", "rhs", "both"]
Criterion = Literal["support", "confidence"]


class ReadOptions(TypedDict, total=False):
    """How `rulesql.open` reads the data. None always means "not given"."""

    layout: LayoutName | None
    transaction: Names | None
    item: str | None
    columns: Names | None
    table: str | None
    query: str | None
    where: str | None
    taxonomy: object
    taxonomy_columns: Names | None
    missing: Names | None
    case_sensitive: bool
    bins: int | None
    encoding: str | None
    separator: str | None
    copy: bool
    threads: int | None
    memory_limit: str | None


class OutputOptions(TypedDict, total=False):
    measures: Names | None  # names, "lift,phi" or "all"
    sort: str | None
    top: int | None


class SupportOptions(TypedDict, total=False):
    min_support: Share | None
    min_count: int | None
    only: Names | None
    exclude: Names | None
    max_candidates: int | None
    max_results: int | None


class SearchOptions(SupportOptions, OutputOptions, total=False):
    min_confidence: Share | None


class ItemsetOptions(SupportOptions, total=False):
    top: int | None


class QualityOptions(SupportOptions, total=False):
    min_confidence: Share | None


def flag_of(keyword: str) -> str:
    """A keyword as the command line spells it."""
    return "-k" if keyword == "k" else f"--{keyword.replace('_', '-')}"
