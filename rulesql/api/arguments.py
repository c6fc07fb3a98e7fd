"""The schemas and rules that users hand to an operation, in the form that the compiler takes."""

from collections.abc import Iterable, Iterator

from rulesql.compiler.given import GivenRules
from rulesql.errors import SchemaError
from rulesql.results import Rule
from rulesql.schema import Schema, parse, rule_schema

SchemaLike = str | Schema | Rule | Iterable[str | Schema | Rule]


def given_schemas(schemas: Iterable[SchemaLike]) -> list[Schema]:
    if parsed := list(_flattened(schemas)):
        return parsed
    raise SchemaError("Give at least one schema, such as: [yogurt] -> [whole milk]")


def given_rules(rules: object) -> GivenRules:
    from rulesql.sources.rules import read_rules

    return GivenRules(read_rules(rules))


def _flattened(given: object) -> Iterator[Schema]:
    if isinstance(given, str):
        yield parse(given)
    elif isinstance(given, Schema):
        yield given
    elif isinstance(given, Rule):
        yield rule_schema(given.antecedent, given.consequent, given.negated)
    elif isinstance(given, Iterable):
        for part in given:
            yield from _flattened(part)
    else:
        raise SchemaError(f"A schema is text, a Schema or a Rule, not {given!r}. Options go by keyword, as in k=2.")
