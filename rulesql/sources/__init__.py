"""Opens what a user gives as data, and says how its columns give transactions and items."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path

from rulesql.engines.base import Engine
from rulesql.engines.duckdb import DuckDBEngine
from rulesql.errors import DataError
from rulesql.layouts import Edges, Layout, Levels, Listed, Long, OneHot, Relation, Taxonomy, Wide
from rulesql.options import Names, ReadOptions


@dataclass(frozen=True)
class Source:
    engine: Engine
    layout: Layout
    taxonomy: Taxonomy | None
    description: str
    notices: tuple[str, ...]
    inputs: tuple[Path, ...]
    name: str
    original: str | None


def _names(names: Names | None) -> list[str]:
    return [names] if isinstance(names, str) else list(names or ())


def read_text(path: str | Path) -> str:
    return Path(path).read_text(encoding="utf-8-sig")


def read_table(engine: DuckDBEngine, data: object, options: ReadOptions) -> Relation:
    import pyarrow as pa

    name = engine.scratch_name("input")
    if isinstance(data, str) and data.startswith("example:"):
        from rulesql.sources.examples import example

        data = example(data.removeprefix("example:")).table
    if isinstance(data, str | Path):
        path = engine.dialect.text(str(data))
        if not Path(data).exists():
            raise DataError(f"There is no file {data}.")
        if str(data).endswith(".parquet"):
            sql = f"read_parquet({path})"
            return Relation(sql, engine.columns(sql), "file_row_number")
        engine.store(name, f"FROM read_csv({path}, header = true)")
    else:
        engine.load(name, pa.table({"items": data} if isinstance(data, list) else data))
    return Relation(name, engine.columns(name), "rowid")


def _layout(relation: Relation, options: ReadOptions) -> Layout:
    named = {column.name: column for column in relation.columns}
    layout, keys, item = options.get("layout"), _names(options.get("transaction")), options.get("item")
    if lists := [column for column in relation.columns if column.kind == "list"]:
        return Listed(relation, named[item] if item else lists[0])
    if layout == "long" or item or (not layout and "item" in named):
        key = tuple(named[key] for key in keys) or relation.columns[:1]
        return Long(relation, key, named[item or "item"])
    columns = tuple(named[name] for name in _names(options.get("columns")) or named if name not in keys)
    if layout == "onehot" or (not layout and all(column.kind == "boolean" for column in columns)):
        return OneHot(relation, columns)
    return Wide(relation, columns)


def _taxonomy(engine: DuckDBEngine, given: object) -> Taxonomy | None:
    if given is None:
        return None
    if isinstance(given, str) and given.startswith("example:"):
        from rulesql.sources.examples import example

        given = example(given.removeprefix("example:")).taxonomy
    relation = read_table(engine, given, {})
    named = {column.name: column for column in relation.columns}
    if set(named) == {"child", "parent"}:
        return Edges(relation, named["child"], named["parent"])
    return Levels(relation, relation.columns[0], relation.columns[1:])


def open_source(data: object, options: ReadOptions) -> Source:
    engine = DuckDBEngine(threads=options.get("threads"), memory_limit=options.get("memory_limit"))
    try:
        relation = read_table(engine, data, options)
        if where := options.get("where"):
            sql = f"(SELECT *, {relation.row_id} AS rulesql_row FROM {relation.sql} WHERE {where})"
            relation = replace(relation, sql=sql, row_id="rulesql_row")
        layout = _layout(relation, options)
        taxonomy = _taxonomy(engine, options.get("taxonomy"))
    except BaseException:
        engine.close()
        raise
    return Source(engine, layout, taxonomy, type(layout).__name__.lower(), (), (), "data", None)
