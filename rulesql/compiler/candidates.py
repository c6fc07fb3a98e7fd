"""From schemas to their candidate rules. Wildcards are grown in SQL, with pruning by support."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

from rulesql.compiler.itemsets import Itemsets
from rulesql.compiler.plan import Plan
from rulesql.compiler.pool import Pool, without_related
from rulesql.compiler.projections import project
from rulesql.compiler.requests import Request
from rulesql.compiler.search import Search
from rulesql.compiler.thresholds import Thresholds, least_count, terms
from rulesql.compiler.transactions import Transactions, Vocabulary
from rulesql.dialects import Sql, Value
from rulesql.schema import Schema, Shape, Slot, Wildcard, shapes

DEFAULT_COUNT = 5
DEFAULT_PERCENT = 2
THRESHOLD_COLUMNS = "min_n, percent, confidence_above, confidence_below"
_SHAPE_COLUMNS = {
    "shape": "INT",
    "antecedent": "TEXT[]",
    "consequent": "TEXT[]",
    "negated": "BOOLEAN",
    "named": "TEXT[]",  # what every transaction that supports the rule holds
    "grown": "INT",  # how many of its wildcards the search fills
    "min_count": "BIGINT",
    "support_above": "BIGINT",
    "support_below": "BIGINT",
    "percent": "INT",
    "confidence_above": "BIGINT",
    "confidence_below": "BIGINT",
}
_SLOT_COLUMNS = {
    "shape": "INT",
    "place": "INT",
    "in_antecedent": "BOOLEAN",
    "prefix": "TEXT",
    "grown": "BOOLEAN",
}


class Candidates:
    """`rows` is (antecedent, consequent, negated) with THRESHOLD_COLUMNS, from all the schemas together.

    With `as_bases`, an antecedent may be empty and support has a default. With `pruned`, the candidates
    that come of wildcards are only those that may have support.
    """

    def __init__(
        self,
        plan: Plan,
        data: Transactions,
        schemas: Sequence[Schema],
        request: Request,
        *,
        as_bases: bool,
        pruned: bool,
    ) -> None:
        self._plan, self._data, self._request = plan, data, request
        self._as_bases, self._pruned = as_bases, pruned
        self.pool = Pool(plan, data, request)
        self.thresholds = list(dict.fromkeys(map(self._thresholds_of, schemas)))
        expanded = shapes(schemas, Vocabulary(plan, data) if plan.database else None)
        self._shapes = list(
            dict.fromkeys(
                (shape, self._thresholds_of(schema))
                for schema, of_schema in zip(schemas, expanded, strict=True)
                for shape in of_schema
                if shape.antecedent or as_bases
            )
        )
        self.shapes = [shape for shape, _ in self._shapes]
        self.slots: set[Slot] = {slot for shape in self.shapes for slot in shape.antecedent + shape.consequent}
        self.longest = max((len(shape.antecedent + shape.consequent) for shape in self.shapes), default=1)
        self.floor = min(self._with_default(thresholds).least(data.count) for thresholds in self.thresholds)
        rules = self._filled(self._shape_table())
        columns = f"antecedent, consequent, negated, {THRESHOLD_COLUMNS}"
        if data.wide or data.ancestry:
            self.rows = without_related(plan, data, rules, columns, self.slots)
        else:
            self.rows = plan.view(
                "candidates", "SELECT DISTINCT $columns FROM $rules", columns=Sql(columns), rules=rules
            )

    def thresholds_text(self) -> str:
        def text(thresholds: Thresholds) -> str:
            if thresholds.has_support or not self._as_bases:
                return thresholds.text(self._data.count)
            return (
                f"support at least {DEFAULT_COUNT} transactions and {DEFAULT_PERCENT}% of those of the rule"
                f" being specialized (the default){thresholds.confidence_text()}"
            )

        texts = list(map(text, self.thresholds))
        return "; or by schema, ".join(texts) if len(texts) <= 3 else f"those of each schema ({len(texts)} differ)"

    def _thresholds_of(self, schema: Schema) -> Thresholds:
        given = self._request.thresholds
        return Thresholds(
            given.min_support if given.has_support else schema.min_support,
            given.min_count,
            schema.min_confidence if given.min_confidence is None else given.min_confidence,
        )

    def _with_default(self, thresholds: Thresholds) -> Thresholds:
        return (
            replace(thresholds, min_count=DEFAULT_COUNT)
            if self._as_bases and not thresholds.has_support
            else thresholds
        )

    def _wildcards(self, shape: Shape) -> list[tuple[bool, str | None, bool]]:
        """For each: whether it is in the antecedent, its prefix, and whether support can prune it."""
        return [
            (in_antecedent, slot.prefix, self._pruned and (in_antecedent or not shape.negated))
            for in_antecedent, side in ((True, shape.antecedent), (False, shape.consequent))
            for slot in side
            if isinstance(slot, Wildcard)
        ]

    def _shape_table(self) -> Sql:
        rows: list[Sequence[Value]] = []
        for index, (shape, given) in enumerate(self._shapes):
            sides = [[slot for slot in side if isinstance(slot, str)] for side in (shape.antecedent, shape.consequent)]
            thresholds = self._with_default(given)
            rows.append(
                (
                    index,
                    *sides,
                    shape.negated,
                    sides[0] if shape.negated else sorted(chain(*sides)),
                    sum(grown for _, _, grown in self._wildcards(shape)),
                    *(thresholds.least(None), *terms(thresholds.min_support)),
                    0 if thresholds is given else DEFAULT_PERCENT,
                    *terms(thresholds.min_confidence),
                )
            )
        min_n = least_count(self._plan, self._data.n, *map(Sql, ("min_count", "support_above", "support_below")))
        given_shapes = self._plan.given("given_shapes", _SHAPE_COLUMNS, rows, kept=True)
        return self._plan.view(
            "shapes", "SELECT s.*, $min_n AS min_n FROM $shapes AS s", min_n=min_n, shapes=given_shapes
        )

    def _filled(self, table: Sql) -> Sql:
        plan = self._plan
        rows = [
            (index, place, *wildcard)
            for index, shape in enumerate(self.shapes)
            for place, wildcard in enumerate(self._wildcards(shape))
        ]
        if not rows:
            return table
        slots = plan.given("slots", _SLOT_COLUMNS, rows)
        starts = [plan.sql("SELECT shape, 0 AS offer, antecedent, consequent FROM $table WHERE grown = 0", table=table)]
        offers = []
        if grown := {Wildcard(prefix) for *_, prefix, is_grown in rows if is_grown}:
            found = self._grown(table, slots, grown)
            select = "SELECT shape, offer, antecedent, consequent FROM $table AS s JOIN $found AS f USING (shape)"
            starts.append(plan.sql(select, table=table, found=found))
            offers.append(plan.sql("SELECT offer, each(items) AS label FROM $found", found=found))
        if listed := {Wildcard(prefix) for *_, prefix, is_grown in rows if not is_grown}:
            labels = self._data.labels_for(plan, listed)
            self._check_products(labels)
            offers.append(plan.sql("SELECT 0 AS offer, label FROM $labels", labels=labels))
        partial, on_offer = plan.union("unfilled", starts), plan.union("offers", offers, kept=True)
        for place in range(max(place for _, place, *_ in rows) + 1):
            partial = plan.keep(
                "schemas/fill",
                partial=partial,
                slots=slots,
                place=place,
                offers=on_offer,
                fits=self._fits(Sql("o.label")),
            )
        return plan.view(
            "filled",
            "SELECT p.antecedent, p.consequent, negated, $thresholds FROM $partial AS p JOIN $table AS s USING (shape)",
            thresholds=Sql(THRESHOLD_COLUMNS),
            partial=partial,
            table=table,
        )

    def _fits(self, label: Sql) -> Sql:
        fits = "(has_prefix($label, s.prefix) OR (s.prefix IS NULL AND $in_pool))"
        return self._plan.sql(fits, label=label, in_pool=self.pool.has(label))

    def _grown(self, table: Sql, slots: Sql, wildcards: set[Wildcard]) -> Sql:
        """(shape, offer, items): the sets of as many items as a shape has wildcards, that have support with it."""
        plan, data = self._plan, self._data
        named = {slot for slot in self.slots if isinstance(slot, str)}
        itemsets = Itemsets(plan, data, table, [Sql("r.named")], named, self.longest - 1)
        holders = itemsets.holders(with_empty_set=True)
        roots = plan.keep("schemas/wildcard_roots", shapes=table, counts=itemsets.counts(holders))
        members = plan.inline("schemas/wildcard_members", roots=roots, sets=itemsets.sets, holders=holders)
        total = plan.statistics(plan.sql("SELECT SUM(n) FROM $roots", roots=roots))
        allowed = plan.sql(
            "EXISTS (SELECT 1 FROM $slots AS s WHERE s.shape = r.root AND s.grown AND $fits)",
            slots=slots,
            fits=self._fits(Sql("t.label")),
        )
        depth = max(sum(grown for *_, grown in self._wildcards(shape)) for shape in self.shapes)
        projection = project(plan, data, members, wildcards, int(total[0] or 0) if total else None, depth)
        levels = Search(plan, data, roots, self.floor, self._request.limits).grow(projection, allowed, depth)
        select = (
            "SELECT s.shape, n.node * $depth + $size AS offer, n.items"
            " FROM $nodes AS n JOIN $table AS s ON s.shape = n.root WHERE s.grown = $size"
        )
        return plan.union(
            "grown",
            [
                plan.sql(select, depth=depth, size=size, nodes=level.nodes, table=table)
                for size, level in enumerate(levels, 1)
            ],
            kept=True,
        )

    def _check_products(self, labels: Sql) -> None:
        """Wildcards that support cannot prune give a candidate for every choice."""
        known = [
            label for (label,) in self._plan.facts(self._plan.sql("SELECT label FROM $labels", labels=labels)) or ()
        ]
        prefixes = {slot.prefix for slot in self.slots if isinstance(slot, Wildcard)}
        choices = {prefix: sum(label.startswith(prefix or "") for label in known) for prefix in prefixes}
        total = sum(
            math.prod(choices[prefix] for _, prefix, grown in self._wildcards(shape) if not grown)
            for shape in self.shapes
        )
        self._request.limits.check_results(total, "candidate rules")
