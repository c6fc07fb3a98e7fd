"""Text to a Schema, by recursive descent. docs/schemas.md has the grammar."""

import re
from dataclasses import replace
from fractions import Fraction

from rulesql.errors import LimitError, SchemaError
from rulesql.schema.tokens import PERCENT, Token, error_at, tokenize
from rulesql.schema.tree import AllOf, Expression, Item, Leaf, Maybe, Name, OneOf, Schema, Star

MAX_LENGTH = 100_000
MAX_NESTING = 32

_PERCENTAGES = re.compile(rf"(?:{PERCENT}\s*)+")
_STARTS_EXPRESSION = ("[", "{", "*", "name", "quoted")
_EXAMPLE = "A schema looks like: [yogurt, curd] -> [whole milk]"
_QUOTE_IT = 'Write a name with any of [ ] { } ( ) , ? * = < > " → in double quotes, with "" for a quote.'


def parse(text: str) -> Schema:
    if len(text) > MAX_LENGTH:
        raise LimitError(
            f"The schema has {len(text):,} characters, and the limit is {MAX_LENGTH:,}. "
            "Split it into several schemas, or use * or column=* in place of a long list."
        )
    return _Parser(text).schema()


class _Parser:
    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens = tokenize(text)
        self.index = 0
        self.depth = 0

    def schema(self) -> Schema:
        wrapped = self.keyword("rs", before="(")
        if wrapped:
            self.take("(")
        self.refuse_arules()
        schema = self.with_thresholds(self.body())
        if wrapped:
            self.expect(")", "the ) that closes rs(")
            schema = self.with_thresholds(schema)
        self.expect("end", "the end of the schema")
        return schema

    def body(self) -> Schema:
        first = AllOf() if self.next.kind == "arrow" else self.part()
        if not self.take("arrow"):
            return Schema(general=first)
        if self.keyword("not", before="["):
            return Schema(first, self.brackets(may_be_empty=False), negated=True)
        conclusion = self.part() if self.next.kind in _STARTS_EXPRESSION else AllOf()
        return Schema(first, conclusion, self.brackets() if self.next.kind == "[" else AllOf())

    def with_thresholds(self, schema: Schema) -> Schema:
        token = self.take("thresholds")
        if not token:
            return schema
        support, confidence = (Fraction(number) / 100 for number in re.findall(PERCENT, token.text))
        if max(support, confidence) > 1:
            advice = "Give support, then confidence, each from 0% to 100%."
            raise error_at(self.text, token.start, "A threshold is above 100%.", advice)
        return replace(schema, min_support=support, min_confidence=confidence)

    def part(self) -> AllOf:
        """A Condition, Conclusion or General: the same with or without brackets around the whole."""
        parts = self.side()
        return parts[0] if len(parts) == 1 and isinstance(parts[0], AllOf) else AllOf(parts)

    def side(self) -> tuple[Expression, ...]:
        parts = [self.expression()]
        while self.take(","):
            parts.append(self.expression())
        return tuple(parts)

    def expression(self) -> Expression:
        expression: Expression
        if self.next.kind == "[":
            expression = self.brackets()
        elif self.next.kind == "{":
            expression = OneOf(self.enclosed("}", may_be_empty=False))
        else:
            expression = self.item()
        return Maybe(expression) if self.take("?") else expression

    def brackets(self, may_be_empty: bool = True) -> AllOf:
        return AllOf(self.enclosed("]", may_be_empty))

    def enclosed(self, closer: str, may_be_empty: bool) -> tuple[Expression, ...]:
        if self.depth == MAX_NESTING:
            raise LimitError(f"The schema nests brackets past the limit of {MAX_NESTING} deep. Flatten it.")
        self.index += 1
        self.depth += 1
        parts = () if may_be_empty and self.next.kind == closer else self.side()
        self.expect(closer, f"a comma or {closer}")
        self.depth -= 1
        return parts

    def item(self) -> Leaf:
        if self.take("*"):
            return Star()
        name = self.name("an item")
        operator = self.take("operator")
        if not operator:
            # A percentage has no letter case to lose, and in quotes it cannot print as a threshold.
            return Item(replace(name, exact=True) if _PERCENTAGES.fullmatch(name.text) else name)
        if operator.text == "=" and self.take("*"):
            return Star(name)
        return Item(name, operator.text, self.name(f"a value after {operator.text}"))

    def name(self, wanted: str) -> Name:
        if token := self.take("quoted"):
            return Name(token.text[1:-1].replace('""', '"'), exact=True)
        # A line break inside a name is a space at which the text was wrapped.
        lines = self.expect("name", wanted).text.splitlines()
        return Name(" ".join(filter(None, map(str.strip, lines))))

    def refuse_arules(self) -> None:
        """`{a,b} => {c}` is one rule to arules, but here it would be a choice between two."""
        left = self.index
        arrow = self.after_braces(left)
        if arrow is None or self.tokens[arrow].text != "=>":
            return
        end = self.after_braces(arrow + 1)
        if end is None or self.tokens[end].kind in (",", "?"):
            return
        antecedent = self.text[self.tokens[left].start + 1 : self.tokens[arrow - 1].start]
        consequent = self.text[self.tokens[arrow + 1].start + 1 : self.tokens[end - 1].start]
        raise error_at(
            self.text,
            self.tokens[left].start,
            "This looks like a rule from arules, but braces here mean 'one of', not 'all of'.",
            f"For that rule, write: [{antecedent}] -> [{consequent}]\n"
            "For a choice on each side, keep the braces and write -> for =>.",
        )

    def after_braces(self, start: int) -> int | None:
        """The index just past the braces that open at `start`, if they do and are closed."""
        depth = 0
        for index in range(start, len(self.tokens)):
            depth += {"{": 1, "}": -1}.get(self.tokens[index].kind, 0)
            if depth <= 0:
                return index + 1 if index > start else None
        return None

    @property
    def next(self) -> Token:
        return self.tokens[self.index]

    def take(self, kind: str) -> Token | None:
        token = self.next
        if token.kind != kind:
            return None
        self.index += 1
        return token

    def keyword(self, word: str, before: str) -> bool:
        """Take `word` if a certain mark follows it. Anywhere else it is a name like any other."""
        found = self.next.text.lower() == word and self.tokens[self.index + 1].kind == before
        return found and self.take("name") is not None

    def expect(self, kind: str, wanted: str) -> Token:
        if token := self.take(kind):
            return token
        raise self.unexpected(wanted)

    def unexpected(self, wanted: str) -> SchemaError:
        token = self.next
        problem, advice = f"Expected {wanted} here.", _QUOTE_IT
        if token.kind == '"':
            problem = "This quote is never closed."
        elif token.kind == "end":
            problem, advice = f"The schema ends too soon: expected {wanted}.", _EXAMPLE
        elif token.kind == "thresholds":
            advice = 'A last bracket with two percentages is the thresholds. Write an item as "5%".'
        elif token.kind == "arrow":
            advice = "A schema has one arrow, outside all brackets. 'At least' is written >=."
        elif not self.depth and token.kind in _STARTS_EXPRESSION:
            advice = "The order is: [condition] -> [conclusion] [general] [support% confidence%]"
        elif token.kind in ("]", "}", ","):
            advice = _EXAMPLE
        return error_at(self.text, token.start, problem, advice)
