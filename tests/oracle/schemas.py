"""Schemas and their candidates. A leaf is a label, an Each or a Comparison."""

from dataclasses import dataclass
from itertools import product

from tests.oracle.data import rule


@dataclass(frozen=True)
class Each:
    column: str | None = None  # None is `*`


@dataclass(frozen=True)
class Comparison:
    column: str
    operator: str
    value: int | float


@dataclass(frozen=True)
class All:
    parts: tuple = ()


@dataclass(frozen=True)
class One:
    parts: tuple


@dataclass(frozen=True)
class Maybe:
    part: object


@dataclass(frozen=True)
class Schema:
    condition: All = All()
    conclusion: All = All()
    general: All = All()
    negated: bool = False
    thresholds: tuple[int, int] | None = None  # whole percentages of support and confidence

    @property
    def text(self):
        text = f"{write(self.condition)} -> {'not ' * self.negated}{write(self.conclusion)}"
        text += f" {write(self.general)}" if self.general.parts else ""
        return text + (" [{}% {}%]".format(*self.thresholds) if self.thresholds else "")


def write(node):
    match node:
        case All(parts):
            return "[" + ", ".join(map(write, parts)) + "]"
        case One(parts):
            return "{" + ", ".join(map(write, parts)) + "}"
        case Maybe(Maybe() as part):
            return f"[{write(part)}]?"
        case Maybe(part):
            return f"{write(part)}?"
        case Each(column):
            return "*" if column is None else f"{write(column)}=*"
        case Comparison(column, operator, value):
            return f"{write(column)} {operator} {value}"
    return node if node.isalnum() else '"' + node.replace('"', '""') + '"'


def has_star(node):
    match node:
        case All(parts) | One(parts):
            return any(map(has_star, parts))
        case Maybe(part):
            return has_star(part)
    return node == Each()


def choices(data, node, pool):
    """Every way to choose from a node, each a list of labels."""
    match node:
        case All(parts):
            picks = product(*(choices(data, part, pool) for part in parts))
            return [[label for choice in pick for label in choice] for pick in picks]
        case One(parts):
            return [choice for part in parts for choice in choices(data, part, pool)]
        case Maybe(part):
            return [[], *choices(data, part, pool)]
        case Each(column):
            return [[label] for label in (pool if column is None else data.values(column))]
        case Comparison():
            return [[data.compare(node)]]
    return [[node]]


def candidates(data, schema, pool, empty_antecedent=False):
    found = set()
    parts = (schema.condition, schema.conclusion, schema.general)
    for condition, conclusion, general in product(*(choices(data, part, pool) for part in parts)):
        for goes_left in product((True, False), repeat=len(general)):
            x = condition + [label for label, left in zip(general, goes_left, strict=True) if left]
            y = conclusion + [label for label, left in zip(general, goes_left, strict=True) if not left]
            if y and (x or empty_antecedent) and data.unrelated(x, y):
                found.add(rule(x, y, schema.negated))
    return found
