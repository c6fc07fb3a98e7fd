"""Picks measures from `sql/measures.sql`, and puts them over a table of counts."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from functools import cache

from rulesql.dialects import Dialect, Sql, joined
from rulesql.dialects.templates import parse_template, read_template, translate
from rulesql.errors import OptionError
from rulesql.options import Names

# The files are cut into their entries as text: parsing them all would slow every start.
_ENTRY = re.compile(r"^  (?!--)(\S.*?) AS ([a-z_]+),$", re.MULTILINE | re.DOTALL)
_FORMULAS = {
    name: formula for file in ("measures", "fisher_p") for formula, name in _ENTRY.findall(read_template(file))
}
_ARGUMENTS = {"1": Sql("({0})"), "2": Sql("({1})")}

MEASURES: tuple[str, ...] = tuple(name for name in _FORMULAS if not name.startswith("_"))
# The 20 that the GARPA paper compares.
PAPER_MEASURES = (
    "added_value", "certainty", "collective_strength", "confidence", "conviction", "cosine", "gini",
    "goodman_kruskal_lambda", "j_measure", "jaccard", "kappa", "klosgen", "laplace", "leverage", "lift",
    "mutual_information", "odds_ratio", "phi", "yule_q", "yule_y",
)  # fmt: skip


def chosen_measures(names: Names | None) -> tuple[str, ...]:
    """The measures named by a sequence, by "lift,phi" or by "all": each once, in the order given."""
    written = names if isinstance(names, str) else ",".join(names or ())
    chosen: list[str] = []
    for name in filter(None, map(str.strip, written.split(","))):
        chosen += MEASURES if name.lower() == "all" else [_known(name)]
    return tuple(dict.fromkeys(chosen))


def with_measures(dialect: Dialect, counts: Sql, names: Sequence[str], carried: Sequence[str] | None = None) -> Sql:
    """A SELECT over `counts` of the `carried` columns (None: all of them), then the named measures."""
    columns = [Sql(column) for column in (["*"] if carried is None else carried)]
    columns += [Sql(f"{_formula(dialect, name).text} AS {name}") for name in names]
    return joined("", [Sql("  SELECT\n    "), joined(",\n    ", columns), Sql("\n  FROM "), counts])


def _known(name: str) -> str:
    if name.lower() in MEASURES:
        return name.lower()
    nearest = get_close_matches(name.lower(), MEASURES, n=1)
    advice = f"Did you mean {nearest[0]}?" if nearest else f"Choose from: all, {', '.join(MEASURES)}."
    raise OptionError(f"There is no measure {name!r}. {advice}")


@cache
def _formula(dialect: Dialect, name: str) -> Sql:
    """An entry with its shorthands written out. One that has arguments comes out as a macro."""
    formula = _FORMULAS[name]
    macros = {called: _formula(dialect, called).text for called in re.findall(r"\b(_\w+)\(", formula)}
    gaps = {gap: _formula(dialect, gap) for gap in re.findall(r"\$([a-z_]+)", formula)}
    translation = translate(parse_template(formula), dialect.name, {**dialect.macros, **macros})
    return dialect.bind(translation, **gaps, **_ARGUMENTS)
