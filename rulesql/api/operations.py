"""The operations, written once for an open data set, which runs them, and for a `Table`, which gives SQL."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from fractions import Fraction
from typing import Generic, TypeVar, Unpack

from rulesql.api.arguments import SchemaLike, given_rules, given_schemas
from rulesql.compiler import beliefs, garpa, given, inspection, mining, quality, recommend, specialize
from rulesql.compiler.answer import Answer
from rulesql.compiler.plan import Plan
from rulesql.compiler.requests import Lengths, Request, listed, one_of, read_levels, whole
from rulesql.compiler.taxonomy import MAX_DEPTH
from rulesql.compiler.thresholds import read_share
from rulesql.compiler.transactions import Transactions
from rulesql.errors import OptionError
from rulesql.options import (
    Criterion,
    ItemsetOptions,
    Names,
    Negation,
    OutputOptions,
    QualityOptions,
    SearchOptions,
    Share,
    Side,
)

Compile = Callable[[Plan, Transactions], Answer]
RulesT = TypeVar("RulesT")
ResultT = TypeVar("ResultT")


class Operations(ABC, Generic[RulesT, ResultT]):
    def inspect(self, *, top: int | None = None) -> ResultT:
        """The items with their counts. The report has the sizes of the transactions, and what is suspect."""
        request = Request.read({"top": top}, OutputOptions)
        return self._result("inspect", lambda plan, data: inspection.inspect(plan, data, request))

    def confirm(self, *schemas: SchemaLike, **options: Unpack[SearchOptions]) -> RulesT:
        """The rules that the schemas stand for, if they pass the thresholds."""
        parsed, request = given_schemas(schemas), Request.read(options, SearchOptions)
        return self._rules("confirm", lambda plan, data: beliefs.confirm(plan, data, parsed, request))

    def specialize(
        self,
        *schemas: SchemaLike,
        k: int | None = None,
        max_k: int | None = None,
        productive: bool = False,
        significant: Share | None = None,
        **options: Unpack[SearchOptions],
    ) -> RulesT:
        """The rules with `k` (by default 1) more items in the antecedent, and a higher confidence."""
        parsed, levels = given_schemas(schemas), read_levels(k, max_k)
        request = Request.read(options, SearchOptions, productive, significant)
        return self._rules("specialize", lambda plan, data: specialize.specialize(plan, data, parsed, levels, request))

    def generalize(
        self,
        *schemas: SchemaLike,
        k: int | None = None,
        max_k: int | None = None,
        **options: Unpack[SearchOptions],
    ) -> RulesT:
        """The rules with `k` (by default 1) fewer items in the antecedent."""
        parsed, levels, request = (
            given_schemas(schemas),
            read_levels(k, max_k),
            Request.read(options, SearchOptions),
        )
        return self._rules("generalize", lambda plan, data: beliefs.generalize(plan, data, parsed, levels, request))

    def exceptions(
        self,
        *schemas: SchemaLike,
        k: int | None = None,
        max_k: int | None = None,
        negation: Negation = "auto",
        valuable: bool = False,
        max_reference_confidence: Share | None = None,
        productive: bool = False,
        significant: Share | None = None,
        **options: Unpack[SearchOptions],
    ) -> RulesT:
        """The rules where `k` (by default 1) more items turn the conclusion into its opposite."""
        parsed, levels = given_schemas(schemas), read_levels(k, max_k)
        request = Request.read(options, SearchOptions, productive, significant)
        reference = read_share(max_reference_confidence, "max_reference_confidence")
        if reference is not None and not valuable:
            raise OptionError("--max-reference-confidence is part of the test that --valuable asks for. Give both.")
        opposition = specialize.Opposition(one_of(negation, Negation, "negation"), valuable, reference)
        return self._rules(
            "exceptions",
            lambda plan, data: specialize.specialize(plan, data, parsed, levels, request, opposition),
        )

    def mine(
        self,
        *,
        max_length: int | None = None,
        max_antecedent: int | None = None,
        max_consequent: int = 1,
        productive: bool = False,
        significant: Share | None = None,
        **options: Unpack[SearchOptions],
    ) -> RulesT:
        """Every rule that passes the thresholds. Confidence defaults to 50%, and support is picked from the data."""
        lengths = _lengths(max_length, max_antecedent, max_consequent)
        request = Request.read(options, SearchOptions, productive, significant)
        return self._rules("mine", lambda plan, data: mining.mine(plan, data, lengths, request))

    def itemsets(
        self,
        *,
        closed: bool = False,
        maximal: bool = False,
        max_length: int | None = None,
        **options: Unpack[ItemsetOptions],
    ) -> ResultT:
        """The frequent itemsets, or only the closed or the maximal ones."""
        kind = "maximal" if maximal else "closed" if closed else "frequent"
        longest, request = whole(max_length, "max_length"), Request.read(options, ItemsetOptions)
        return self._result("itemsets", lambda plan, data: mining.itemsets(plan, data, longest, kind, request))

    def score(self, rules: object, **options: Unpack[OutputOptions]) -> RulesT:
        """Count given rules on this data: a result, printed rules, a frame or a rules file."""
        read, request = given_rules(rules), Request.read(options, OutputOptions)
        return self._rules("score", lambda plan, data: given.score(plan, data, read, request), rules)

    def recommend(self, rules: object, basket: Names | None = None, **options: Unpack[OutputOptions]) -> ResultT:
        """The items that the rules offer to a basket, or with none to each transaction, and `top` of each."""
        read, request = given_rules(rules), Request.read(options, OutputOptions)
        items = None if basket is None else listed(basket)
        return self._result(
            "recommend", lambda plan, data: recommend.recommend(plan, data, items, read, request), rules
        )

    def rollup(
        self,
        rules: object = None,
        *,
        side: Side = "both",
        levels: int | None = None,
        criterion: Criterion = "support",
        rate: Share = 0,
        max_length: int | None = None,
        **options: Unpack[SearchOptions],
    ) -> RulesT:
        """Replace groups of rules, given or mined, by the general rules above them in the taxonomy (GARPA)."""
        how, request = (
            _rollup(rules, levels, criterion, rate, max_length),
            Request.read(options, SearchOptions),
        )
        one_of(side, Side, "side")
        return self._rules("rollup", lambda plan, data: garpa.rollup(plan, data, side, how, request), rules)

    def quality(
        self,
        rules: object = None,
        *,
        levels: int | None = None,
        criterion: Criterion = "support",
        rate: Share = 0,
        max_length: int | None = None,
        **options: Unpack[QualityOptions],
    ) -> ResultT:
        """For each measure, side and number of levels, the share of general rules that keep up with their sources."""
        how, request = (
            _rollup(rules, levels, criterion, rate, max_length),
            Request.read(options, QualityOptions),
        )
        return self._result("quality", lambda plan, data: quality.quality(plan, data, how, request), rules)

    @abstractmethod
    def _rules(self, operation: str, compile_: Compile, rules: object = None) -> RulesT:
        """Answer with rows that are rules. `rules` is what the user gave as such, if anything."""

    @abstractmethod
    def _result(self, operation: str, compile_: Compile, rules: object = None) -> ResultT:
        """Answer with any other rows."""


def _lengths(total: int | None, antecedent: int | None = None, consequent: int = 1) -> Lengths:
    return Lengths(
        whole(total, "max_length", least=2),
        whole(antecedent, "max_antecedent"),
        whole(consequent, "max_consequent") or 1,
    )


def _rollup(
    rules: object, levels: int | None, criterion: Criterion, rate: Share, max_length: int | None
) -> garpa.Rollup:
    return garpa.Rollup(
        None if rules is None else given_rules(rules),
        _lengths(max_length),
        whole(levels, "levels", most=MAX_DEPTH),
        one_of(criterion, Criterion, "criterion"),
        read_share(rate, "rate", most=None) or Fraction(0),
    )
