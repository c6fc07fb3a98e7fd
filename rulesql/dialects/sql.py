"""Rendered SQL, and the named steps that it reads."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pyarrow as pa


@dataclass(frozen=True)
class Sql:
    """Text that is already SQL in one dialect. A plain `str` is always bound as a literal instead."""

    text: str
    reads: tuple[Step, ...] = ()

    def steps(self, skip: Callable[[Step], bool] = lambda step: False) -> list[Step]:
        """Every step behind this text, each after those it reads, short of the steps to `skip`."""
        found: dict[Step, None] = {}

        def visit(sql: Sql) -> None:
            for step in sql.reads:
                if step not in found and not skip(step):
                    visit(step.select)
                    found[step] = None

        visit(self)
        return list(found)


@dataclass(frozen=True, eq=False)
class Step:
    """A named SELECT. A kept step is computed once and stored; any other runs inside its readers."""

    name: str
    select: Sql
    kept: bool
    title: str  # what a progress line says while it runs
    as_written: bool = False  # its joins stream their left side, and a planner should not reorder them
    rows: pa.Table | None = None  # given rows, too many to write as VALUES, that an engine loads instead

    def __repr__(self) -> str:
        return f"Step({self.name})"


def joined(separator: str, parts: Iterable[Sql]) -> Sql:
    listed = list(parts)
    return Sql(separator.join(part.text for part in listed), tuple(_reads(listed)))


def commas(parts: Iterable[Sql]) -> Sql:
    return joined(", ", parts)


def union_all(selects: Iterable[Sql]) -> Sql:
    return joined("\n  UNION ALL\n", selects)


def _reads(parts: list[Sql]) -> Iterator[Step]:
    return iter(dict.fromkeys(step for part in parts for step in part.reads))
