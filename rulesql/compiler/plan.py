"""A Plan: named SELECTs that read one another. Building one runs nothing but the questions that it asks."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Protocol

from rulesql.dialects import Dialect, Sql, Step, Value, joined, union_all
from rulesql.dialects.templates import read_template

if TYPE_CHECKING:
    import pyarrow as pa

_AS_WRITTEN = "-- Join as written."  # a line in the head of a template
_MOST_SHARES = 8
_MOST_VALUES = 500  # more given rows than this go to an engine as a table


class Database(Protocol):
    """What the compiler may learn from a connection."""

    @property
    def can_store(self) -> bool: ...
    @property
    def in_process(self) -> bool: ...
    @property
    def branches(self) -> int: ...
    def scratch_name(self, name: str) -> str: ...
    def rows(self, select: Sql) -> list[tuple[Any, ...]]: ...


class Plan:
    def __init__(self, dialect: Dialect, database: Database | None = None) -> None:
        self.dialect = dialect
        self.database = database
        self.sql = dialect.sql
        self.steps: list[Step] = []
        self.in_process = bool(database and database.in_process)
        self._names: Counter[str] = Counter()

    def keep(self, template: str, /, **values: Value) -> Sql:
        """A step from a file in `sql/`, computed once and stored. Gives its name."""
        return self.step(template, kept=True, **values)

    def inline(self, template: str, /, **values: Value) -> Sql:
        """A step from a file in `sql/` that runs inside each statement that reads it."""
        return self.step(template, kept=False, **values)

    def step(self, template: str, /, *, kept: bool, **values: Value) -> Sql:
        text = read_template(template)
        title = text.partition("\n")[0].strip("-. ").lower()
        select = self.dialect.template(template, **values)
        return self.named(template.rpartition("/")[2], select, kept=kept, title=title, as_written=_AS_WRITTEN in text)

    def view(self, name: str, template: str, /, *, kept: bool = False, **values: Value) -> Sql:
        """A step too small for a file."""
        return self.named(name, self.sql(template, **values), kept=kept)

    def named(
        self,
        name: str,
        select: Sql,
        *,
        kept: bool = False,
        title: str = "",
        as_written: bool = False,
        rows: pa.Table | None = None,
    ) -> Sql:
        self._names[name] += 1
        unique = name if self._names[name] == 1 else f"{name}_{self._names[name]}"
        # The prefix keeps a step from hiding one of the user's tables.
        table = self.database.scratch_name(unique) if self.database else f"rs_{unique}"
        step = Step(table, select, kept, title or f"finding the {name.replace('_', ' ')}", as_written, rows)
        self.steps.append(step)
        return Sql(table, (step,))

    def given(
        self, name: str, columns: Mapping[str, str], rows: Sequence[Sequence[Value]] | pa.Table, kept: bool = False
    ) -> Sql:
        """Rows that come from the request. `columns` maps each name to its type."""
        if len(rows) > _MOST_VALUES and self.database and self.database.can_store:
            return self.named(name, Sql(""), kept=True, rows=_as_arrow(columns, rows))
        if not isinstance(rows, Sequence):
            rows = list(zip(*(rows[column].to_pylist() for column in columns), strict=True))
        return self.named(name, self.dialect.values(columns, rows), kept=kept)

    def numbers(self, name: str, numbers: range) -> Sql:
        return self.given(f"{name}s", {name: "INT"}, [(number,) for number in numbers])

    def statistics(self, select: Sql) -> tuple[Any, ...] | None:
        """One row that can only change the cost, or None where it is not worth the asking."""
        return self.database.rows(select)[0] if self.database and self.database.can_store else None

    def facts(self, select: Sql) -> list[tuple[Any, ...]] | None:
        """A few rows about the data, or None with no connection."""
        return self.database.rows(select) if self.database else None

    def fact(self, template: str, /, **values: Value) -> Any:
        """One value about the data, or None with no connection or no row."""
        rows = self.facts(self.sql(template, **values))
        return rows[0][0] if rows else None

    def shares(self, column: str, wanted: int) -> list[Sql]:
        """Conditions that split rows among UNION ALL branches, which puts a small table's heavy work on every core.

        `wanted` is how many the work needs to stay in the processor's cache, and 0 where it is too light to split.
        """
        if not (wanted and self.database and self.in_process):
            return [Sql("TRUE")]
        cores = self.database.branches
        count = cores * math.ceil(min(wanted, _MOST_SHARES) / cores)
        return [self.sql("$column % $count = $index", column=Sql(column), count=count, index=i) for i in range(count)]

    def union(self, name: str, selects: Sequence[Sql], *, kept: bool = False) -> Sql:
        return self.named(name, union_all(selects), kept=kept)

    def stacked(self, name: str, columns: str, tables: Sequence[Sql], *, kept: bool = False) -> Sql:
        """The same columns from each of several tables."""
        select = "SELECT $columns FROM $table AS t"
        return self.union(name, [self.sql(select, columns=Sql(columns), table=t) for t in tables], kept=kept)


def all_of(*conditions: Sql) -> Sql:
    return _combined(" AND ", conditions, "TRUE")


def any_of(*conditions: Sql) -> Sql:
    return _combined(" OR ", conditions, "FALSE")


def _combined(operator: str, conditions: Sequence[Sql], neutral: str) -> Sql:
    needed = [condition for condition in conditions if condition.text != neutral]
    return joined("", [Sql("("), joined(operator, needed), Sql(")")]) if needed else Sql(neutral)


def _as_arrow(columns: Mapping[str, str], rows: Sequence[Sequence[Value]] | pa.Table) -> pa.Table:
    import pyarrow as pa

    if not isinstance(rows, Sequence):
        return rows.select(list(columns))
    types = {
        "BIGINT": pa.int64(),
        "BOOLEAN": pa.bool_(),
        "INT": pa.int32(),
        "TEXT": pa.string(),
        "TEXT[]": pa.list_(pa.string()),
    }
    schema = pa.schema({name: types[type_] for name, type_ in columns.items()})
    return pa.table(dict(zip(columns, zip(*rows, strict=True), strict=True)), schema)
