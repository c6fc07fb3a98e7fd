"""The text of a schemas file: one schema a line, with `#` comments."""

import re
from collections.abc import Iterator

from rulesql.errors import RuleSQLError
from rulesql.schema.parser import parse
from rulesql.schema.tokens import QUOTED
from rulesql.schema.tree import Schema

_LINE_BREAK = re.compile(r"\r\n?|\n|\Z")
_LANDMARK = re.compile(rf"{QUOTED}|[\[\]{{}}#\r\n]")


def read_schemas(text: str) -> list[Schema]:
    schemas = []
    for number, line in _lines(text.removeprefix("\ufeff")):
        try:
            schemas.append(parse(line))
        except RuleSQLError as error:
            raise type(error)(f"Line {number}: {error}") from None
    return schemas


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """Each line that holds a schema, with its number. A quoted name may run over several lines."""
    number, start = 1, 0
    while start < len(text):
        end = _end_of_schema(text, start)
        line = text[start:end]
        if line.strip():
            yield number, line
        number += len(_LINE_BREAK.findall(line))
        start = next(_LINE_BREAK.finditer(text, end)).end()


def _end_of_schema(text: str, start: int) -> int:
    depth = 0
    for found in _LANDMARK.finditer(text, start):
        mark, position = found[0], found.start()
        depth += (mark in ("[", "{")) - (mark in ("]", "}"))
        if mark in ("\r", "\n") or (mark == "#" and not depth and _opens_comment(text, start, position)):
            return position
    return len(text)


def _opens_comment(text: str, start: int, position: int) -> bool:
    """A `#` opens a comment where it cannot be part of a name, or stands alone; `aisle #5` is a name."""
    last = position - 1
    while last >= start and text[last].isspace():
        last -= 1
    stands_alone = last < position - 1 and not text[position + 1 : position + 2].strip()
    return last < start or text[last] in ']})"?*' or stands_alone
