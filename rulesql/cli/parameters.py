"""Every argument and option, declared once. Each is the Python keyword of the same name.

None has a default of its own: what is not given is not passed on, so the defaults are the API's.
"""

from inspect import Parameter
from pathlib import Path
from typing import Annotated, Any

import typer

from rulesql.options import Criterion, LayoutName, Negation, Side

Many = list[str]


def _argument(name: str, type_: Any, metavar: str, help: str, required: bool = False) -> Parameter:
    return _parameter(name, type_, typer.Argument(metavar=metavar, help=help), required)


def _option(group: str, flags: str, type_: Any, metavar: str | None, help: str, required: bool = False) -> Parameter:
    details = typer.Option(*flags.split(), metavar=metavar, help=help, rich_help_panel=group)
    details.case_sensitive = False
    return _parameter(flags.split()[-1].lstrip("-").replace("-", "_"), type_, details, required)


def _parameter(name: str, type_: Any, details: Any, required: bool) -> Parameter:
    details.show_default = False
    default = Parameter.empty if required else False if type_ is bool else None
    return Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=Annotated[type_, details])


def _group(title: str, *rows: tuple[Any, ...]) -> tuple[Parameter, ...]:
    return tuple(_option(title, *row) for row in rows)


def _own(*rows: tuple[Any, ...]) -> tuple[Parameter, ...]:
    return _group("Options", *rows)


_DATA_HELP = (
    "A file, glob or folder; - for standard input; a DuckDB or SQLite file; a postgresql://, mysql:// or "
    "sc:// address; or the synthetic example:housing or example:market."
)
DATA = (_argument("data", str, "DATA", _DATA_HELP, required=True),)
DATA_OR_BASKET = (
    _argument("data", str, "[DATA]", _DATA_HELP),
    *_own(("--basket", Many, "ITEM...", "Recommend for this one basket, and not for each transaction.")),
)
SCHEMAS = (
    _argument("written", Many, "SCHEMA...", "A belief, in quotes: '[yogurt] -> [whole milk]'."),
    *_own(("--schemas", Path, "FILE", "More schemas: one a line, with # comments.")),
)
DEPTH = _own(
    ("-k --k", int, "N", "How many items to add or remove. Default: 1."),
    ("--max-k", int, "N", "Every k from 1 to N."),
)
PRUNING = _own(
    ("--productive", bool, None, "Keep only rules that beat each rule with a smaller antecedent."),
    ("--significant", str, "ALPHA", "Keep only rules that pass a corrected Fisher test, as at 0.05."),
)
EXCEPTIONS = _own(
    (
        "--negation",
        Negation,
        "auto|value|absent",
        "What contradicts a conclusion: another value, or its lack.",
    ),
    (
        "--valuable",
        bool,
        None,
        "Keep only exceptions as sure as their base, and not explained by the new items.",
    ),
    ("--max-reference-confidence", str, "SHARE", "For --valuable: the most that the new items may explain."),
)
LENGTH = _own(("--max-length", int, "N", "The most items in all."))
SIDES = _own(
    ("--max-antecedent", int, "N", "The most items on the left."),
    ("--max-consequent", int, "N", "The most items on the right. Default: 1."),
)
ITEMSETS = _own(
    ("--closed", bool, None, "Only itemsets with no superset that is as frequent."),
    ("--maximal", bool, None, "Only itemsets with no frequent superset."),
)
_RULES_HELP = "Rules from rulesql, arules or mlxtend, or printed rules, one a line."
RULES = _own(("--rules", str, "FILE", _RULES_HELP, True))
GENERALIZING = _own(
    ("--rules", str, "FILE", f"{_RULES_HELP} Default: mine them."),
    ("--levels", int, "N", "How far to climb. Default: the taxonomy's depth."),
    ("--criterion", Criterion, "support|confidence", "What a general rule must not lose. Default: support."),
    ("--rate", str, "SHARE", "By how much it must beat its best source, as 10%. Default: 0."),
)
ROLLUP = _own(
    ("--side", Side, "lhs|rhs|both", "The side to generalize. Default: both."),
    ("--contributions", Path, "FILE", "Also write each item's share of its concept to this file."),
)
EXPLORER = _own(
    ("--port", int, "N", "The port on 127.0.0.1. Default: a free one."),
    ("--no-browser", bool, None, "Only print the address."),
)

SUPPORT = _group(
    "Search",
    ("--min-support", str, "SHARE", "The least share of transactions, as 0.02 or 2%."),
    ("--min-count", int, "N", "The least number of transactions."),
)
CONFIDENCE = _group("Search", ("--min-confidence", str, "SHARE", "The least confidence, as 0.9 or 90%."))
POOL = _group(
    "Search",
    ("--only", Many, "NAME", "Search only this item, column or concept. Repeat for more."),
    ("--exclude", Many, "NAME", "Leave out this item, column or concept. Repeat for more."),
    ("--max-candidates", int, "N", "Change the limit on candidates, past which a search is refused."),
    ("--max-results", int, "N", "Change the limit on rows, past which a search is refused."),
)

MEASURES = _group("Output", ("--measures", Many, "NAMES", "More columns, as lift,phi or all."))
SORT = _group("Output", ("--sort", str, "MEASURE", "Put the best by this measure first."))
TOP = _group("Output", ("--top", int, "N", "Keep the first N rows (recommend: of each transaction)."))
WRITING = _group(
    "Output",
    ("--format", str, "FORMAT", "table, csv, json, parquet or html. Default: table."),
    ("-o --output", Path, "FILE", "Write to this file, in the format of its extension."),
    ("-q --quiet", bool, None, "No summary and no progress. Notices are still shown."),
)
SEARCH = (*SUPPORT, *CONFIDENCE, *POOL, *MEASURES, *SORT, *TOP)

READING = _group(
    "Reading",
    ("--layout", LayoutName, "LAYOUT", "long, wide, onehot, list or baskets. Default: inferred."),
    ("--transaction", Many, "COL", "The column that names a transaction. Repeat for a compound key."),
    ("--item", str, "COL", "The column that holds an item, or a list of them."),
    ("--columns", Many, "COL", "A column of a wide or one-hot table to use. Repeat for more."),
    ("--table", str, "NAME", "The table of a database, or the sheet of a workbook."),
    ("--query", str, "SQL", "A SELECT to read in place of a table."),
    ("--where", str, "SQL", "Read only the rows where this is true."),
    ("--taxonomy", str, "T", "A file or table of levels, or of child and parent."),
    ("--taxonomy-columns", Many, "COL", "The item, then its ancestors, nearest first. Repeat for each."),
    ("--missing", Many, "TOKEN", "Text that means an empty cell. Repeat for more."),
    ("--case-sensitive", bool, None, "Keep apart items that differ only in letter case or outer spaces."),
    ("--bins", int, "N", "How many ranges to cut a column of numbers into."),
    ("--encoding", str, "NAME", "The encoding of a text file. Default: inferred."),
    ("--separator", str, "CHAR", "What separates cells or items. Default: inferred."),
)
ENGINE = _group(
    "Engine",
    ("--threads", int, "N", "How many threads to use. Default: one a core."),
    ("--memory-limit", str, "SIZE", "As 2GB. Past it, work spills to a private temporary folder."),
    ("--copy", bool, None, "Copy the needed columns from a server, and count them here."),
)
PRINTING_SQL = _group(
    "Engine",
    (
        "--print-sql",
        str,
        "DIALECT",
        "Only print the SQL, for duckdb, postgres or spark. DATA is a table name.",
    ),
    ("--script", bool, None, "With --print-sql: a script of statements, and not one SELECT."),
)
