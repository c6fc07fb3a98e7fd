"""Support and confidence thresholds, read and tested exactly."""

import math
import numbers
from dataclasses import dataclass
from fractions import Fraction

from rulesql.compiler.plan import Plan
from rulesql.compiler.transactions import Transactions
from rulesql.dialects import Sql, Value
from rulesql.errors import OptionError
from rulesql.options import flag_of

_FINEST = 10**17  # a larger denominator would overflow a product of two counts


@dataclass(frozen=True)
class Thresholds:
    min_support: Fraction | None = None
    min_count: int | None = None
    min_confidence: Fraction | None = None

    @property
    def has_support(self) -> bool:
        return self.min_support is not None or self.min_count is not None

    def least(self, n: int | None) -> int:
        """The count that passes support. With N unknown, a bound below it."""
        return max(1, self.min_count or 0, math.ceil((self.min_support or 0) * (n or 0)))

    def least_in(self, plan: Plan, data: Transactions) -> Sql:
        if data.count is not None or not self.min_support:
            return plan.sql("CAST($least AS BIGINT)", least=self.least(data.count))
        return least_count(plan, data.n, self.least(None), *terms(self.min_support))

    def support_text(self, n: int | None) -> str:
        least = self.least(n)
        count = f"{least:,} transaction{'s' * (least != 1)}"
        by_share = self.min_support and least > (self.min_count or 0)
        return f"{percent(self.min_support)} ({count})" if self.min_support and by_share else count

    def text(self, n: int | None) -> str:
        return f"support at least {self.support_text(n)}{self.confidence_text()}"

    def confidence_text(self) -> str:
        return f", confidence at least {percent(self.min_confidence)}" if self.min_confidence else ""


def least_count(plan: Plan, n: Sql, count: Value, above: Value, below: Value) -> Sql:
    return plan.sql(
        "GREATEST($count, CAST(quotient((exact($above) * exact($n) + $below - 1), exact($below)) AS BIGINT))",
        count=count,
        above=above,
        below=below,
        n=n,
    )


def compared(plan: Plan, left: tuple[Value, Value], operator: str, right: tuple[Value, Value]) -> Sql:
    """Two fractions compared in whole numbers. In floating point, 0.3 / 0.4 is below 0.75."""
    template = f"exact($a) * exact($d) {operator} exact($c) * exact($b)"
    return plan.sql(template, a=left[0], b=left[1], c=right[0], d=right[1])


def terms(share: Fraction | None) -> tuple[int, int]:
    return (share or Fraction(0)).as_integer_ratio()


def percent(share: Fraction | float) -> str:
    return f"{float(share * 100):.6g}%"


def read_share(value: object, option: str, most: int | None = 1) -> Fraction | None:
    """A fraction from 0.02, "0.02" or "2%". A float means the simplest fraction that rounds to it."""
    if value is None:
        return None
    flag = flag_of(option)
    try:
        share = _as_fraction(value)
    except (ValueError, TypeError, OverflowError, ZeroDivisionError):
        raise OptionError(f"{flag} takes a fraction such as 0.02 or a percentage such as 2%, not {value!r}.") from None
    if share < 0 or (most is not None and share > most):
        bare = share > 1 and not str(value).rstrip().endswith("%")
        offers = [f"{flag} {value}% for a percentage"] * (bare and share <= 100)
        offers += [f"--min-count {share} for a count"] * (bare and option == "min_support" and share.denominator == 1)
        advice = f" Write {', or '.join(offers)}." if offers else ""
        bounds = "cannot be negative" if most is None else "runs from 0 to 1, or 0% to 100%"
        raise OptionError(f"{flag} {bounds}, so {value} is out of range.{advice}")
    return share if share.denominator <= _FINEST else Fraction(math.ceil(share * _FINEST), _FINEST)


def _as_fraction(value: object) -> Fraction:
    if isinstance(value, bool):
        raise TypeError
    if isinstance(value, numbers.Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    text = str(value).strip()
    number = float(text.removesuffix("%").replace(",", "."))
    if number == 0 or abs(number) > _FINEST:
        return Fraction(number)
    low, high = (Fraction(math.nextafter(abs(number), end)) for end in (0, math.inf))
    share = _simplest((low + Fraction(abs(number))) / 2, (high + Fraction(abs(number))) / 2)
    return share / (100 if text.endswith("%") else 1) * (1 if number > 0 else -1)


def _simplest(low: Fraction, high: Fraction) -> Fraction:
    """The fraction with the smallest denominator between two others, by their continued fractions."""
    if math.ceil(low) <= high:
        return Fraction(math.ceil(low))
    whole = math.floor(low)
    return whole + 1 / _simplest(1 / (high - whole), 1 / (low - whole))
