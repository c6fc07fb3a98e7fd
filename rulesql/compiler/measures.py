"""Picks measures from `sql/measures.sql`, and puts them over a table of counts."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from functools import cache

from rulesql.dialects import Dialect, Sql, joined
from rulesql.dialects.templates import read_template
from rulesql.errors import OptionError
from rulesql.options import Names

# The file is cut into its entries as text: parsing them all would slow every start.
_ENTRY = re.compile(r"^  (?!--)(\S.*?) AS ([a-z_]+),$", re.MULTILINE | re.DOTALL)
_FORMULAS = {name: formula for formula, name in _ENTRY.findall(read_template("measures"))}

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


def with_measures(
    dialect: Dialect, counts: Sql, names: Sequence[str], carried: Sequence[str] | None = None
) -> Sql:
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
    formula = _FORMULAS[name]
    return dialect.sql(formula, **{gap: _formula(dialect, gap) for gap in re.findall(r"\$(\w+)", formula)})
