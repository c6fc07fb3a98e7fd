"""Data that is already in Python: Arrow, pandas and Polars frames, and lists of lists."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from rulesql.engines.duckdb import DuckDBEngine
from rulesql.errors import DataError
from rulesql.options import ReadOptions
from rulesql.sources.inputs import Input, stored
from rulesql.sources.names import listed

if TYPE_CHECKING:
    import pyarrow as pa


def read_frame(engine: DuckDBEngine, data: Any, options: ReadOptions) -> Input:
    library = type(data).__module__.partition(".")[0]
    table = _arrow(data, library, options)
    if not table.num_columns:
        raise DataError("The frame has no columns.")
    name = engine.scratch_name("input")
    engine.load(name, table)
    formats = {"pandas": "pandas frame", "polars": "Polars frame", "pyarrow": "Arrow table"}
    return Input(stored(engine, name), "data", formats.get(library, f"Python {type(data).__name__}"))


def _arrow(data: Any, library: str, options: ReadOptions) -> pa.Table:
    import pyarrow as pa

    if library in ("pandas", "polars") and hasattr(data, "to_frame"):
        data = data.to_frame(str(data.name or "items"))
    if library == "pandas":
        return _from_pandas(data, options)
    if library == "polars" and hasattr(data, "collect"):
        data = data.collect()
    if hasattr(data, "__arrow_c_stream__"):
        try:
            return pa.table(data)
        except pa.ArrowException as error:
            raise DataError(f"The frame has a type that Arrow cannot read. Cast that column.\n{error}") from None
    if isinstance(data, Mapping):
        return _from_columns(data)
    if isinstance(data, Iterable) and not isinstance(data, bytes):
        return _from_rows(list(data), options)
    raise DataError(
        f"Cannot read a {type(data).__name__}. Give a path, a database URL or connection, "
        "an Arrow, pandas or Polars frame, or a list of lists of items."
    )


def _from_pandas(frame: Any, options: ReadOptions) -> pa.Table:
    import pyarrow as pa

    index = set(frame.index.names) - {None, *frame.columns}
    named = {*listed(options.get("transaction")), *listed(options.get("item"))}
    if index & named or (index and not frame.index.is_unique):
        frame = frame.reset_index(list(index))
    cells = [column.sparse.to_dense() if hasattr(column, "sparse") else column for _, column in frame.items()]
    return pa.table(list(map(_array, cells)), names=list(map(str, frame.columns)))


def _from_columns(columns: Mapping[Any, Any]) -> pa.Table:
    import pyarrow as pa

    sized = all(hasattr(cells, "__len__") and not isinstance(cells, str) for cells in columns.values())
    if not sized or len(set(map(len, columns.values()))) > 1:
        raise DataError("A dict is read as columns of equal length. For baskets, pass list(data.values()).")
    return pa.table({str(name): _array(cells) for name, cells in columns.items()})


def _from_rows(rows: list[Any], options: ReadOptions) -> pa.Table:
    if rows and all(isinstance(row, Mapping) for row in rows):
        names = dict.fromkeys(name for row in rows for name in row)
        return _from_columns({name: [row.get(name) for row in rows] for name in names})
    for number, row in enumerate(rows, 1):
        if row is not None and not _is_basket(row):
            raise DataError(
                f"Basket {number} is {row!r:.60}, not a list of items. Write baskets as [['tea', 'jam'], ['tea']]."
            )
    baskets = [row if isinstance(row, list) else list(() if row is None else row) for row in rows]
    if options.get("layout") == "long" and all(len(basket) == 2 for basket in baskets):
        return _from_columns({"tid": [tid for tid, _ in baskets], "item": [item for _, item in baskets]})
    table = _from_columns({"items": baskets})
    if options.get("layout") in ("long", "wide", "onehot") or "bool" in str(table.schema.types[0]):
        raise DataError("A list of lists is read as baskets of items. Give any other table as a frame.")
    return table


def _is_basket(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes)


def _array(values: Any) -> pa.Array:
    import pyarrow as pa

    try:
        array = pa.array(values, from_pandas=True)
        if "pandas." not in str(array.type):  # intervals and periods read best as pandas prints them
            return array
    except (pa.ArrowException, TypeError, OverflowError):
        pass
    try:
        return pa.array(list(map(_label, values)))
    except pa.ArrowException:
        raise DataError("A column mixes lists with single values. Make each of its cells a list.") from None


def _label(value: Any) -> Any:
    """One value of a column of mixed types, as it would read in a column of its own type."""
    if _is_basket(value):
        return list(map(_label, value))
    if value is None or (not isinstance(value, str) and str(value) in ("nan", "<NA>", "NaT")):
        return None
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value).lower() if isinstance(value, bool) else str(value)
