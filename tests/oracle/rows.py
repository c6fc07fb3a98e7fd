"""Thresholds, and the rows of a result in their order."""

from collections import Counter
from fractions import Fraction
from math import ceil, isclose
from typing import NamedTuple

from tests.oracle.data import ratio


class Thresholds(NamedTuple):
    min_support: Fraction | None = None
    min_count: int | None = None
    min_confidence: Fraction | None = None

    def over(self, schema):
        """These options, with the schema's thresholds in the place of those not given."""
        if not schema.thresholds:
            return self
        support, confidence = (Fraction(percent, 100) for percent in schema.thresholds)
        return Thresholds(
            support if self.min_support is None and self.min_count is None else self.min_support,
            self.min_count,
            confidence if self.min_confidence is None else self.min_confidence,
        )

    def or_count(self, count):
        return self._replace(min_count=count) if self.min_support is None and self.min_count is None else self

    def least_count(self, data):
        return max(1, self.min_count or 0, ceil((self.min_support or 0) * data.n))

    def passes(self, data, rule):
        n11, n10, _, _ = data.counts(rule)
        return n11 >= self.least_count(data) and n11 >= (self.min_confidence or 0) * (n11 + n10)


def row(data, rule, **more):
    n11, n10, n01, n00 = data.counts(rule)
    return {
        "antecedent": sorted(rule.antecedent),
        "consequent": sorted(rule.consequent),
        "negated": rule.negated,
        "n11": n11,
        "n10": n10,
        "n01": n01,
        "n00": n00,
        "support": ratio(n11, data.n),
        "confidence": ratio(n11, n11 + n10),
        "lift": ratio(data.n * n11, (n11 + n10) * (n11 + n01)),
        **more,
    }


def based_row(data, rule, base, **more):
    before = data.confidence(rule._replace(antecedent=base.antecedent))
    return row(
        data,
        rule,
        base_antecedent=sorted(base.antecedent),
        base_consequent=sorted(base.consequent),
        base_negated=base.negated,
        base_confidence=data.confidence(base),
        gain=None if before is None else data.confidence(rule) - before,
        **more,
    )


def descending(value):
    return (value is None, -(value or 0))


def place(row):
    names = ("antecedent", "consequent", "negated", "base_antecedent", "base_consequent", "base_negated")
    return descending(row["confidence"]), descending(row["support"]), [row.get(name) for name in names]


def ordered(rows):
    """The rows in result order, equal ones once."""
    return sorted({repr(row): row for row in rows}.values(), key=place)


def assert_same(actual, expected):
    """Compare a result's rows (`to_pylist()`) with the oracle's, in order, on the oracle's columns."""

    def exact(row, like):
        return {name: row[name] for name, value in like.items() if not isinstance(value, Fraction)}

    if len(actual) != len(expected):
        got, wanted = (Counter(str(exact(row, (expected or actual)[0])) for row in rows) for rows in (actual, expected))
        raise AssertionError(f"extra: {list(got - wanted)}\nmissing: {list(wanted - got)}")
    for got, wanted in zip(actual, expected, strict=True):
        assert exact(got, wanted) == exact(wanted, wanted), f"\n{got}\n{wanted}"
        for name, value in wanted.items():
            if isinstance(value, Fraction):
                assert isclose(got[name], value, rel_tol=1e-9, abs_tol=1e-12), f"{name}:\n{got}\n{wanted}"
