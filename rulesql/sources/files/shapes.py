"""What the first lines of a text file show: its separator, its header, or that it has one basket a line.

CSV sniffers assume a rectangle. They take the first basket for a header and fold ragged lines into one
column, so these few questions are asked here.
"""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from dataclasses import dataclass

from rulesql.errors import DataError, OptionError
from rulesql.options import ReadOptions
from rulesql.sources.names import is_id, is_item, is_telling, listed, shown

_SEPARATORS = "\t;,|"
_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}
_NUMBER = re.compile(r"[+-]?\d[\d.,]*")
_SLOT = re.compile(r"(item|product|column|v)[ _]?\d+")
_TITLE_ROWS = 20
_MAX_ROWS = 2000


@dataclass(frozen=True)
class Row:
    cells: list[str]  # trimmed
    start: int  # how many records come before it, blank ones too

    @property
    def filled(self) -> list[str]:
        return [cell.casefold() for cell in self.cells if cell]


@dataclass(frozen=True)
class Shape:
    separator: str
    header: list[str] | None  # None for one basket a line
    skip: int  # the records above the data
    titles: list[Row]
    numbered: bool = False  # each basket starts with its id


def shape_of(head: str, title: str, options: ReadOptions, *, table: bool) -> Shape:
    if head.startswith(("@CONVERTED_FROM", "@ITEM=")):
        raise DataError(f"{title} starts with SPMF's names of items. Remove the lines that start with @.")
    layout = None if table else options.get("layout")
    separator = _separator(head, options.get("separator"))
    rows = _rows(head, separator)
    if not rows:
        raise DataError(f"{title} is empty: it has separators and no values.")
    given = (options.get("transaction"), options.get("item"), options.get("columns"))
    typed = [str(name) for names in given for name in listed(names)]
    named = {part.strip().casefold() for name in typed for part in (name, *name.split(","))}
    at = _header_index(rows, named)
    header, body = rows[at], rows[at + 1 :]
    notes = [] if table else _notes(body)
    with_header = Shape(separator, header.cells, [header, *notes][-1].start + 1, rows[:at] + notes)
    if table or named or layout in ("wide", "onehot"):
        return with_header
    if len(header.filled) > 1 and any(map(is_telling, header.filled)) and not _recurs(header, body):
        if layout == "baskets" and any(len(row.cells) != len(header.cells) for row in body):
            return Shape(separator, None, header.start + 1, rows[: at + 1], is_id(header.cells[0]))
        return with_header
    if layout == "long":
        return (
            Shape(separator, [""] * len(header.cells), header.start, rows[:at])
            if _recurs(header, body)
            else with_header
        )
    if layout == "baskets" or separator == " " or _are_baskets(header, body, rows[:at]):
        return _baskets(rows, separator)
    if _recurs(header, body):
        raise DataError(
            f"{title} seems to have no header: the values of its first row ({shown(header.cells)}) come "
            "again below. Add a row of column names, or say how to read it:\n"
            "  --layout baskets   each line is a basket\n"
            "  --layout long      each line is a transaction id and an item\n"
            "  --layout wide      the first row is the header after all (or --layout onehot)"
        )
    return with_header


def _rows(head: str, separator: str) -> list[Row]:
    records = csv.reader(io.StringIO(head), delimiter=separator, skipinitialspace=True)
    rows = []
    try:
        for start, cells in zip(range(_MAX_ROWS), records, strict=False):
            if "".join(cells).strip():
                rows.append(Row([cell.strip() for cell in cells], start))
    except csv.Error:
        pass  # A quote that never closes. The full read reports it with its line.
    return rows


def _separator(head: str, given: str | None) -> str:
    if given is not None:
        separator = _SEPARATOR_NAMES.get(given, given)
        if len(separator) != 1 or separator in '"\r\n':
            raise OptionError(f"--separator takes one character, or tab or space, not {given!r}.")
        return separator

    def lines_split(separator: str) -> tuple[int, int]:
        widths = Counter(len(row.cells) for row in _rows(head, separator) if len(row.cells) > 1)
        return widths.total(), max(widths.values(), default=0)

    present = [separator for separator in _SEPARATORS if separator in head]
    if present:
        return present[0] if len(present) == 1 else max(present, key=lines_split)
    return " " if " " in head else ","


def _header_index(rows: list[Row], named: set[str]) -> int:
    """The first row with a known name, or else the first that is about as wide as the table."""
    top = rows[:_TITLE_ROWS]
    usual = Counter(len(row.cells) for row in reversed(rows)).most_common(1)[0][0]
    width = min(usual, max(len(row.filled) for row in top))
    full = [
        index
        for index, row in enumerate(top)
        if len(row.filled) + (not row.cells[0]) >= 0.75 * width and not row.cells[0].endswith(":")
    ] or [0]
    by_name = [index for index, row in enumerate(top) if named.intersection(row.filled)]
    pairs = [index for index in full[:5] if sum(map(is_telling, top[index].filled)) > 1]
    return (by_name or pairs or full)[0]


def _notes(body: list[Row]) -> list[Row]:
    """Up to two rows below the header with units or questions, seen by their words in a column of numbers."""
    for count in (2, 1):
        notes, rest = body[:count], body[count:]
        columns = enumerate(zip(*(row.cells for row in rest[:_TITLE_ROWS]), strict=False))
        numbers = [at for at, cells in columns if all(map(_NUMBER.fullmatch, cells))]
        words = {cell for row in notes for cell in row.filled}
        if (
            len(rest) >= 5
            and numbers
            and not any(map(_NUMBER.fullmatch, words))
            and not any(words.intersection(row.filled) for row in rest)
            and not any(re.fullmatch(r"\w*\d\S*", cell) for row in notes for cell in row.cells[:1])
        ):
            return notes
    return []


def _recurs(row: Row, others: list[Row]) -> bool:
    """Names of columns are seldom values too, while items come again and again."""
    seen = {
        cell
        for other in others
        if other.cells != row.cells or not any(map(is_telling, row.filled))
        for cell in other.filled
    }
    cells = set(row.filled)
    return 2 * len(cells & seen) >= len(cells)


def _are_baskets(header: Row, body: list[Row], above: list[Row]) -> bool:
    if not body:
        return bool(above)
    if len(header.cells) == 1 and not any(len(row.cells) > 1 for row in body):
        return True
    ragged = sum(len(row.cells) != len(header.cells) and row.cells[len(header.cells) :] != [""] for row in body)
    if _recurs(header, body) or any(_recurs(row, body) for row in above):
        return ragged > 0 or hold_baskets([row.cells for row in [*above, header, *body]], padded=False)
    if not ragged and not header.cells[-1] and hold_baskets([row.cells for row in body], padded=True):
        return True
    if ragged < max(2, len(body) / 5) and ragged < len(body):
        return False
    # Answers repeat within a row, and items do not: such rows are a table's, cut short.
    return 2 * sum(len(set(row.filled)) < len(row.filled) for row in body) < len(body)


def hold_baskets(rows: list[list[str]], *, padded: bool) -> bool:
    """Whether cells are packed to the left, differ within a row, and are not tied to their column."""
    filled = [[cell for cell in row if cell] for row in rows]
    if any(row[: len(cells)] != cells for row, cells in zip(rows, filled, strict=True)):
        return False
    if 5 * sum(len(set(cells)) < len(cells) for cells in filled) > len(rows):
        return False
    width = max(map(len, filled))
    short = sum(len(cells) < width for cells in filled)
    places = Counter(cell for cell, _ in {(cell, at) for cells in filled for at, cell in enumerate(cells)})
    moving = [cell for cell, count in places.items() if count > 1]
    words = not all(cell.isdigit() for cell in moving)
    if padded:
        return words and 4 * short >= len(rows)
    return 4 * short >= len(rows) or (words and 5 * len(moving) >= len(places))


def _baskets(rows: list[Row], separator: str) -> Shape:
    """A heading is a few lines that never come again, set off by a blank line or by their words."""
    count = 0
    for index, row in enumerate(rows[:-1][:5]):
        below, line = rows[index + 1 :], separator.join(row.cells)
        names = all(_SLOT.fullmatch(cell) for cell in row.filled) or is_item(line)
        said = names or line.startswith(("sep=", "# ", "```"))
        if _recurs(row, below) or (len(row.filled) > 2 and separator != " " and not said):
            break
        words = len(line.split()) > 1 and not line.replace(separator, "").isdigit()
        if said or (words and below[0].start > row.start + 1 and len(below) > 3):
            count = index + 1
    return Shape(separator, None, rows[count].start, rows[:count], _are_numbered(rows[count:]))


def _are_numbered(rows: list[Row]) -> bool:
    """Whether each line starts with a number of its own, before items that are words."""
    firsts = {row.cells[0] for row in rows if re.fullmatch(r"[A-Za-z]?\d+", row.cells[0])}
    return len(firsts) == len(rows) > 2 and any(not re.search(r"\d", cell) for row in rows for cell in row.filled)
