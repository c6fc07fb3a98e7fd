"""JSON Lines, or one JSON array: each record is an object, or a list of items."""

from __future__ import annotations

import glob
from pathlib import Path

from rulesql.dialects import Sql
from rulesql.engines.duckdb import DuckDBEngine
from rulesql.errors import DataError, EngineError
from rulesql.sources.inputs import Input, store

_EVERY_FIELD = "sample_size = -1, map_inference_threshold = -1, field_appearance_threshold = 0"


def read_json(engine: DuckDBEngine, path: Path, title: str) -> Input:
    text = engine.dialect.text
    file = f"{text(glob.escape(str(path)))}, compression = 'uncompressed', hive_partitioning = false"
    with path.open("rb") as source:
        start = b"".join(source.read(1 << 12).split())
    is_array = start.startswith((b"[{", b"[[")) or start == b"[]"
    records = start.startswith((b"{", b"[{"))
    file += f", format = '{'array' if is_array else 'unstructured'}', records = {str(records).lower()}"
    try:
        # The types found are dropped, as they would rewrite dates and put quotes around mixed values.
        types = {"items": "VARCHAR[]"}
        if records:
            found = engine.columns(f"read_json({file}, {_EVERY_FIELD})")
            types = {column.name: "VARCHAR[]" if column.kind == "list" else "VARCHAR" for column in found}
        columns = ", ".join(f"{text(name)}: '{type_}'" for name, type_ in types.items())
        relation = store(engine, Sql(f"FROM read_json({file}, columns = {{{columns}}})"))
    except EngineError as error:
        cause = str(error).rpartition("Error: ")[2].replace(str(path), title)
        raise DataError(
            f"Cannot read {title} as JSON. Check that it is whole, with one object or one list a line.\n{cause}"
        ) from None
    return Input(relation, title, "JSON", typed_by_hand=True)
