"""Turns the files in `sql/` into a dialect's text, with a gap for each `$name`."""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from textwrap import indent

import sqlglot
from sqlglot import exp

GAP = "\0"
_PACKAGE = Path(__file__).parent.parent
# A wheel holds sql/ inside the package; a checkout has it beside the package.
_FOLDER = _PACKAGE / "sql" if (_PACKAGE / "sql").is_dir() else _PACKAGE.parent / "sql"


@cache
def read_template(name: str) -> str:
    return (_FOLDER / f"{name}.sql").read_text(encoding="utf-8")


def parse_template(text: str) -> exp.Expr:
    return sqlglot.parse_one(text, read="duckdb")


def translate(tree: exp.Expr, dialect: str, macros: Mapping[str, str]) -> tuple[str, ...]:
    """Spell a template in a dialect, as text and gap names in turn. This uses up the tree."""
    whole = exp.Paren(this=tree)  # a parent, so that the root can be replaced too
    for node in reversed(list(tree.walk())):  # inner calls first
        if isinstance(node, exp.Placeholder):
            node.replace(exp.Var(this=f"{GAP}{node.name}{GAP}"))
        elif isinstance(node, exp.Anonymous) and node.name in macros:
            arguments = [argument.sql(dialect, comments=False, copy=False) for argument in node.expressions]
            node.replace(exp.Var(this=macros[node.name].format(*arguments, all=", ".join(arguments))))
    statement = isinstance(whole.this, exp.Query)
    text = whole.this.sql(dialect, pretty=statement, comments=False, copy=False, max_text_width=100)
    return tuple(re.split(GAP, indent(text, "  ") if statement else text))
