"""Baskets that sit in one cell, on one line or across a row, turned into one row an item."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from rulesql.dialects import Sql, commas
from rulesql.engines.base import Engine
from rulesql.errors import DataError
from rulesql.layouts import Column, Listed, Long, Relation
from rulesql.sources.inputs import aliased, as_text, derived, sample, store

_BRACKETED = r"(?s)^[\[{(](.*)[\]})]$"
_DELIMITERS = "|;\t,"


def delimiter_of(cells: Sequence[str]) -> str:
    """The delimiter in the most cells. Spaces count only where there is no other."""
    counts = {delimiter: sum(delimiter in cell for cell in cells) for delimiter in _DELIMITERS}
    best = max(counts, key=counts.__getitem__)
    bracketed = any(cell.startswith(("[", "{")) for cell in cells)
    return best if counts[best] else "," if bracketed else " "


def one_row_an_item(
    engine: Engine,
    relation: Relation,
    keys: Sequence[Column],
    columns: Sequence[Column],
    delimiter: str | None,
) -> Long:
    """Store the items of each row in DuckDB. With a `delimiter`, the one column holds whole lines."""
    dialect = engine.dialect
    if len(columns) > 1:
        items = dialect.sql("list_of($cells)", cells=commas(as_text(engine, column) for column in columns))
    elif columns[0].kind == "list":
        items = dialect.identifier(columns[0].name)
    else:
        items = _split(engine, relation, columns[0], delimiter)
    if keys:
        key = commas(dialect.identifier(key.name) for key in keys)
    else:
        key = Sql(f"{relation.row_id or 'row_number() OVER () - 1'} + 1 AS basket")
    rows = store(engine, dialect.template("reading/basket_items", key=key, items=items, source=aliased(relation)))
    return Long(rows, rows.columns[:-1], rows.columns[-1])


def _split(engine: Engine, relation: Relation, column: Column, delimiter: str | None) -> Sql:
    dialect = engine.dialect
    cells = [cell for (cell,) in sample(engine, relation, [column]) if cell]
    text = dialect.sql("TRIM($cell)", cell=as_text(engine, column))
    if delimiter:
        _check_quotes(engine, relation, text, delimiter)
    # A CSV file of one column has each whole basket in quotes.
    whole = rf'"(?:[^"]|"")*"\s*[,;]?|[^,;\t|"{re.escape(delimiter or ",")}]*[,;]?'
    if delimiter and all(re.fullmatch(whole, cell) for cell in cells) and any('"' in cell for cell in cells):
        text = dialect.sql(
            "REPLACE(REGEXP_REPLACE($line, $ends, '', 'g'), '\"\"', '\"')", line=text, ends=r'^"|"?\s*[,;]?$'
        )
        cells, delimiter = [cell.rstrip(",;").strip('"') for cell in cells], None
    bracketed = 2 * sum(bool(re.fullmatch(_BRACKETED, cell)) for cell in cells) > len(cells)
    if bracketed:
        text = dialect.sql("REGEXP_REPLACE($cell, $brackets, '\\1')", cell=text, brackets=_BRACKETED)
    # The cells of a line keep their spaces, for cleaning to report. In a list, a space belongs to the delimiter.
    is_line = delimiter and not bracketed
    delimiter = delimiter or delimiter_of(cells)
    quotes = "\"'" if bracketed else '"'
    in_quotes = "|".join(rf"\s*{quote}(?:[^{quote}]|{quote}{quote})*{quote} *" for quote in quotes)
    return dialect.template(
        "reading/split",
        text=as_text(engine, column) if is_line else text,
        bare=Sql("part" if is_line else "TRIM(part)"),
        delimiter=delimiter,
        any_quote=f"[{quotes}]",
        part=rf"({in_quotes}|[^{re.escape(delimiter)}]+)(?:{re.escape(delimiter)}|$)",
        quoted="(?s)^(?:\"(.*)\"|'(.*)')$" if bracketed else '(?s)^"(.*)"()$',
    )


def _check_quotes(engine: Engine, relation: Relation, line: Sql, delimiter: str) -> None:
    select = engine.dialect.sql(
        "SELECT $line FROM $source WHERE CONTAINS($line, '\"') AND REGEXP_MATCHES($line, $unclosed) "
        "AND LENGTH(REGEXP_REPLACE($line, '[^\"]', '', 'g')) % 2 = 1 LIMIT 1",
        line=line,
        source=aliased(relation),
        unclosed=rf'(^|{re.escape(delimiter)})\s*"[^"]*$',
    )
    for (text,) in engine.rows(select.text):
        raise DataError(f"A basket has a quote that does not close on its line. Close it:\n  {text!r:.200}")


def split_in_place(engine: Engine, relation: Relation, column: Column) -> Listed:
    """A delimited column of a remote database, as a native list."""
    delimiter = delimiter_of([cell for (cell,) in sample(engine, relation, [column])])
    items = engine.dialect.sql(
        "split_by(TRIM($cell), $pattern)", cell=as_text(engine, column), pattern=rf"\s*[{delimiter}]\s*"
    )
    lists = derived(engine, relation, {column.name: items})
    return Listed(lists, replace(lists.columns[relation.columns.index(column)], element="text"))
