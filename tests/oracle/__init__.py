"""What every operation should give, by brute force with sets and fractions. It shares no code with rulesql.

An operation gives a list of rows in the order of the result. A row is a dict under the names of the result's
columns, with sides as sorted lists and ratios as Fractions (None for 0/0).
"""

from tests.oracle.data import Data, Refused, Rule, Taxonomy, cell_text, rule
from tests.oracle.mining import itemsets, mine, recommend, rules_of, score
from tests.oracle.operations import confirm, exceptions, generalize, specialize
from tests.oracle.rollups import contributions, rollup
from tests.oracle.rows import assert_same, ordered, row
from tests.oracle.schemas import All, Comparison, Each, Maybe, One, Schema, candidates

__all__ = [
    "All",
    "Comparison",
    "Data",
    "Each",
    "Maybe",
    "One",
    "Refused",
    "Rule",
    "Schema",
    "Taxonomy",
    "assert_same",
    "candidates",
    "cell_text",
    "confirm",
    "contributions",
    "exceptions",
    "generalize",
    "itemsets",
    "mine",
    "ordered",
    "recommend",
    "rollup",
    "row",
    "rule",
    "rules_of",
    "score",
    "specialize",
]
