"""What an operation is asked, with each option checked and in its final form."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from fractions import Fraction
from typing import Any, TypeVar, get_args

from rulesql.compiler.limits import MAX_CANDIDATES, MAX_RESULTS, Limits
from rulesql.compiler.measures import chosen_measures
from rulesql.compiler.thresholds import Thresholds, read_share
from rulesql.errors import OptionError
from rulesql.options import Names, Share, flag_of

T = TypeVar("T")
MAX_LENGTH = 64


@dataclass(frozen=True)
class Output:
    measures: tuple[str, ...] = ()
    sort: str | None = None
    top: int | None = None


@dataclass(frozen=True)
class Request:
    """The options that operations share."""

    thresholds: Thresholds
    only: tuple[str, ...]
    exclude: tuple[str, ...]
    limits: Limits
    output: Output
    productive: bool = False
    significant: Fraction | None = None

    @classmethod
    def read(
        cls,
        options: Mapping[str, Any],
        known: type,
        productive: bool = False,
        significant: Share | None = None,
    ) -> Request:
        check_keywords(options, known)
        if options.get("only") is not None and not listed(options["only"]):
            raise OptionError("`only` names nothing. Name an item, a column or a concept, or leave it out.")
        return cls(
            Thresholds(
                read_share(options.get("min_support"), "min_support"),
                whole(options.get("min_count"), "min_count", least=0),
                read_share(options.get("min_confidence"), "min_confidence"),
            ),
            listed(options.get("only")),
            listed(options.get("exclude")),
            Limits(
                whole(options.get("max_candidates"), "max_candidates") or MAX_CANDIDATES,
                whole(options.get("max_results"), "max_results") or MAX_RESULTS,
            ),
            Output(
                chosen_measures(options.get("measures")),
                _sort(options.get("sort")),
                whole(options.get("top"), "top"),
            ),
            productive,
            read_share(significant, "significant"),
        )


@dataclass(frozen=True)
class Lengths:
    """Limits on the number of items in a mined rule."""

    total: int | None = None
    antecedent: int | None = None
    consequent: int = 1

    @property
    def longest(self) -> int | None:
        by_sides = self.antecedent and self.antecedent + self.consequent
        return min(filter(None, [self.total, by_sides]), default=None)

    def splits(self, length: int) -> range:
        """The sizes that the consequent of a rule of this length may have."""
        return range(max(1, length - (self.antecedent or length)), min(self.consequent, length - 1) + 1)


def check_keywords(options: Mapping[str, Any], known: type) -> None:
    """Python does not hold `**options` to its TypedDict, and a misspelt threshold must not pass in silence."""
    for name in options.keys() - known.__annotations__.keys():
        nearest = get_close_matches(name, known.__annotations__, n=1)
        raise OptionError(f"There is no option {name} here." + "".join(f" Did you mean {n}?" for n in nearest))


def read_levels(k: int | None, max_k: int | None) -> range:
    """The numbers of items to add or remove."""
    if k is not None and max_k is not None:
        raise OptionError("Give -k for exactly that many items, or --max-k for every number up to it, not both.")
    if deepest := whole(max_k, "max_k", most=MAX_LENGTH):
        return range(1, deepest + 1)
    exactly = whole(k, "k", most=MAX_LENGTH) or 1
    return range(exactly, exactly + 1)


def whole(value: Any, option: str, least: int = 1, most: int = 10**15) -> int | None:
    if value is None:
        return None
    number = operator.index(value) if hasattr(value, "__index__") and not isinstance(value, bool) else None
    if number is None or not least <= number <= most:
        bounds = f"from {least} to {most:,}" if number is not None and number > most else f"from {least} up"
        raise OptionError(f"{flag_of(option)} takes a whole number {bounds}, not {value!r}.")
    return number


def one_of(value: T, choices: object, option: str) -> T:
    if value not in get_args(choices):
        raise OptionError(f"--{option} is one of {', '.join(get_args(choices))}, not {value!r}.")
    return value


def listed(names: Names | None) -> tuple[str, ...]:
    if names is None:
        return ()
    return tuple(map(str, names)) if isinstance(names, Iterable) and not isinstance(names, str) else (str(names),)


def _sort(name: object) -> str | None:
    if name is not None and not (isinstance(name, str) and name.strip().isidentifier() and name != "all"):
        raise OptionError(f"--sort takes the name of one measure or column, such as lift, not {name!r}.")
    return name.strip().lower() if name else None
