"""Workbooks and ARFF, written out as CSV so that they are read exactly as it is."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterator
from pathlib import Path

from rulesql.engines.duckdb import DuckDBEngine
from rulesql.errors import DataError, require
from rulesql.sources.files.text import new_file
from rulesql.sources.names import shown

_VALUE = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_VALUE}|[^\s{{]+)\s*(.*)", re.IGNORECASE)
_CELL = re.compile(rf"\s*((?:{_VALUE}|[^,])*),")


def workbook_as_csv(
    engine: DuckDBEngine, path: Path, title: str, wanted: str | None
) -> tuple[Path, str, tuple[str, ...]]:
    """The CSV file, the name of the sheet in it, and notices."""
    fastexcel = require("fastexcel", "excel")
    try:
        book = fastexcel.read_excel(path.read_bytes())
        names = [name for name in book.sheet_names if not wanted or name.casefold() == wanted.casefold()]
        if not names:
            raise DataError(f"{title} has no sheet {wanted!r}. Its sheets are: {shown(book.sheet_names)}.")
        # Left to guess the types, the library turns a late 85123A among numbers into an empty cell.
        sheets = [book.load_sheet(name, header_row=None, dtypes="string") for name in names]
        sheets = [sheet for sheet in sheets if sheet.height and (wanted or sheet.visible == "visible")]
        if not sheets:
            raise DataError(f"{title} is empty. Check the step that wrote it.")
        sheet = max(sheets, key=lambda sheet: sheet.height)
        cells = sheet.to_arrow()
    except fastexcel.FastExcelError as error:
        cause = str(error).partition("\n")[0]
        raise DataError(
            f"Cannot read {title} as a workbook ({cause}). Check that it is whole, or unpack it if it is a zip."
        ) from None
    import pyarrow.csv

    copy = new_file(engine.folder)
    pyarrow.csv.write_csv(cells, copy, pyarrow.csv.WriteOptions(include_header=False))
    others = shown(other.name for other in sheets if other is not sheet)
    notice = f"Read the longest sheet of {title}, {sheet.name}. Choose another with --table: {others}."
    return copy, sheet.name, (notice,) if others else ()


def arff_as_csv(path: Path, title: str, folder: Path) -> tuple[list[str], Path]:
    """The names of the attributes, and a CSV file of the rows."""
    copy = new_file(folder)
    with path.open(encoding="utf-8") as source, copy.open("w", encoding="utf-8", newline="") as target:
        lines = ((number, line.strip()) for number, line in enumerate(source, 1))
        rows = _arff_rows(((number, line) for number, line in lines if line and line[0] != "%"), title)
        names = next(rows)
        csv.writer(target, quoting=csv.QUOTE_ALL, lineterminator="\n").writerows(rows)
    return names, copy


def _arff_rows(lines: Iterator[tuple[int, str]], title: str) -> Iterator[list[str]]:
    names, defaults = [], []
    for _, line in lines:
        if line.lower().startswith("@data"):
            break
        if attribute := _ATTRIBUTE.match(line):
            names.append(_unquoted(attribute[1]))
            values = re.match(r"\{(.*)\}", attribute[2])
            defaults.append(_unquoted(_cells(values[1])[0]) if values else "0")
    if not names:
        raise DataError(f"{title} has no @attribute lines. Check that it is a whole ARFF file.")
    yield names
    for number, line in lines:
        row = _sparse_row(line, defaults) if line.startswith("{") else list(map(_unquoted, _cells(line)))
        if len(row) != len(names):
            raise DataError(
                f"{title}, line {number}, does not have a value for each of the {len(names)} attributes. "
                f"Complete it (is the file truncated?):\n  {line!r:.200}"
            )
        yield row


def _sparse_row(line: str, defaults: list[str]) -> list[str]:
    """`{1 t, 5 t}` gives some attributes; the rest have their first value. A bad line gives no cells."""
    row = defaults.copy()
    for cell in filter(str.strip, _cells(line[1:-1])):
        index, _, value = cell.partition(" ")
        if not line.endswith("}") or not index.isdecimal() or int(index) >= len(row):
            return []
        row[int(index)] = _unquoted(value)
    return row


def _cells(line: str) -> list[str]:
    return _CELL.findall(line + ",") if "'" in line or '"' in line else list(map(str.strip, line.split(",")))


def _unquoted(cell: str) -> str:
    cell = cell.strip()
    if cell.startswith(("'", '"')):
        return re.sub(r"\\(.)", r"\1", cell[1:-1])
    return "" if cell == "?" else cell
