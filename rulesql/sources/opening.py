"""Opens what a user gives as data, and says how its columns give transactions and items."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from rulesql.engines.base import Engine
from rulesql.engines.duckdb import DuckDBEngine
from rulesql.errors import OptionError
from rulesql.layouts import Layout, Levels, Taxonomy
from rulesql.options import ReadOptions
from rulesql.sources.arranging import arrange
from rulesql.sources.databases import Connected, connect
from rulesql.sources.inference import check_layout
from rulesql.sources.inputs import Input
from rulesql.sources.names import shown
from rulesql.sources.tables import read_input
from rulesql.sources.taxonomies import read_taxonomy, taxonomy_of

_FILE_ENDINGS = (".csv", ".tsv", ".txt", ".gz", ".parquet", ".json", ".jsonl", ".xlsx", ".xls", ".arff")


@dataclass(frozen=True)
class Source:
    engine: Engine  # for the caller to close
    layout: Layout
    taxonomy: Taxonomy | None
    description: str  # one line on how the data was read
    notices: tuple[str, ...]
    inputs: tuple[Path, ...]  # the local files that were read
    name: str  # of the table, or the stem of the file
    original: str | None  # DuckDB SQL that reads the user's data with no scratch table, where there is such
    is_database: bool
    taxonomy_table: str | None  # its name, where the taxonomy is a table of that database
    is_local: bool  # whether the rows come from `inputs` or a frame alone, and so change only when `version` does

    def version(self) -> list[tuple[int, int, int] | None]:
        """Changes when one of the local files does."""
        files = [path.stat() if path.exists() else None for path in self.inputs]
        return [file and (file.st_ino, file.st_size, file.st_mtime_ns) for file in files]


def open_source(data: object, options: ReadOptions) -> Source:
    check_layout(options)
    if options.get("taxonomy_columns") and options.get("taxonomy") is None:
        raise OptionError("--taxonomy-columns needs --taxonomy.")
    database = connect(data, options)
    engine = (
        database.engine
        if database
        else DuckDBEngine(threads=options.get("threads"), memory_limit=options.get("memory_limit"))
    )
    try:
        if database:
            paths = (Path(data).expanduser(),) if isinstance(data, str | Path) and "://" not in str(data) else ()
            found = Input(database.relation, database.name, database.description, paths)
            options = {**options, "where": None}
        else:
            assert isinstance(engine, DuckDBEngine)
            found = _read(engine, data, options)
        return _source(engine, found, database, options)
    except BaseException:
        engine.close()
        raise


def _read(engine: DuckDBEngine, data: object, options: ReadOptions) -> Input:
    found = read_input(engine, data, options)
    if options.get("query") or (options.get("table") and not found.format.startswith("workbook")):
        raise OptionError(f"--table and --query are for databases, not {found.format}. Filter rows with --where.")
    return found


def _source(engine: Engine, found: Input, database: Connected | None, options: ReadOptions) -> Source:
    notices, paths = list(found.notices), found.paths
    layout, phrase = arrange(engine, found, options, notices)
    taxonomy, given = None, options.get("taxonomy")
    if database and isinstance(given, str) and _is_table_name(given):
        taxonomy = taxonomy_of(engine, database.table(given), layout, options)
    elif given is not None:
        taxonomy, taxonomy_paths = read_taxonomy(engine, layout, options, notices)
        paths += taxonomy_paths
    if isinstance(taxonomy, Levels):
        phrase += f", taxonomy levels ({shown(column.name for column in taxonomy.ancestors)})"
    # Delimited lists are split into a scratch table, even where the file is read in place.
    direct = found.direct and found.relation.sql in layout.relation.sql
    return Source(
        engine,
        layout,
        taxonomy,
        f"{found.format}, {phrase}",
        tuple(dict.fromkeys(notices)),
        tuple(path.absolute() for path in paths),
        found.name,
        layout.relation.sql if direct else None,
        bool(database),
        given if database and isinstance(given, str) and _is_table_name(given) else None,
        not (database or found.is_remote or options.get("where")),
    )


def _is_table_name(given: str) -> bool:
    is_path = given.lower().endswith(_FILE_ENDINGS) or "/" in given or Path(given).is_file()
    return not is_path and not given.startswith("example:")
