"""A taxonomy as an ancestor table, and the checks that it is one."""

from graphlib import CycleError, TopologicalSorter
from itertools import combinations

from rulesql.compiler.labels import text_of
from rulesql.compiler.plan import Plan
from rulesql.dialects import Sql, commas
from rulesql.errors import DataError, LimitError
from rulesql.layouts import Column, Edges, Levels, Taxonomy

MAX_DEPTH = 64


class Ancestry:
    ancestors: Sql  # (node, ancestor, distance): the concepts that a transaction holds by holding the node
    under: Sql  # (node, ancestor): the same, and in a levels table each concept below another in some row

    def __init__(self, plan: Plan, taxonomy: Taxonomy) -> None:
        self._plan = plan
        self._edges: Sql | None = None
        # An edge list's concepts are plain names, which the data may hold as items too.
        self.may_name_items = isinstance(taxonomy, Edges)
        if isinstance(taxonomy, Levels):
            self._close_levels(taxonomy)
        else:
            self._close_edges(taxonomy)
        self.kin = plan.keep("taxonomy/kin", under=self.under)

    def depth(self) -> int | None:
        depth: int | None = self._plan.fact("SELECT MAX(distance) FROM $ancestors", ancestors=self.ancestors)
        return depth

    def with_concepts(self, plan: Plan, rows: Sql, carried: str) -> Sql:
        return plan.inline("taxonomy/with_concepts", rows=rows, carried=Sql(carried), ancestors=self.ancestors)

    def check(self, labels: Sql) -> str | None:
        """Refuse a cycle, or a taxonomy of other items than these. Gives a notice if it lacks some."""
        plan = self._plan
        if self._edges:
            self._refuse_cycles(self._edges)
        matches = plan.facts(plan.dialect.template("taxonomy/matches", labels=labels, ancestors=self.ancestors))
        total, listed, unlisted = matches[0] if matches else (0, 0, None)
        if total and not listed:
            node = plan.fact("SELECT MIN(node) FROM $ancestors", ancestors=self.ancestors)
            theirs = "it gives no item an ancestor" if node is None else f"it has {node!r}"
            raise DataError(
                f"The taxonomy matches none of the data's items: {theirs}, and the data has {unlisted!r}.\n"
                "Its first column must hold the items; --taxonomy-columns names and orders the columns."
            )
        if listed == total:
            return None
        return f"The taxonomy gives no ancestor to {total - listed:,} of {total:,} items, such as {unlisted!r}."

    def _text(self, column: Column) -> Sql:
        return text_of(self._plan.dialect, self._plan.dialect.identifier(column.name), column.kind)

    def _close_levels(self, taxonomy: Levels) -> None:
        plan, item = self._plan, self._text(taxonomy.item)
        concepts = [
            plan.sql("$prefix || $value", prefix=f"{column.name}=", value=self._text(column))
            for column in taxonomy.ancestors
        ]
        chains = plan.keep(
            "taxonomy/chains", labels=commas([item, *concepts]), item=item, source=Sql(taxonomy.relation.sql)
        )
        pairs = list(combinations(range(1, len(concepts) + 2), 2))

        def links(wanted: list[tuple[int, int]]) -> Sql:
            places = plan.given("places", {"low": "INT", "high": "INT"}, wanted)
            return plan.keep("taxonomy/chain_links", chains=chains, places=places)

        # Only an item has ancestors: one name can sit under several parents, so a concept's depend on the row.
        self.ancestors = links([pair for pair in pairs if pair[0] == 1])
        self.under = links(pairs)

    def _close_edges(self, taxonomy: Edges) -> None:
        self._edges = self._plan.keep(
            "taxonomy/edges",
            child=self._text(taxonomy.child),
            parent=self._text(taxonomy.parent),
            source=Sql(taxonomy.relation.sql),
        )
        self.ancestors = self.under = self._plan.keep("taxonomy/closure", edges=self._edges, deepest=MAX_DEPTH + 1)

    def _refuse_cycles(self, edges: Sql) -> None:
        looping = self._plan.sql(
            "SELECT child, parent FROM $edges WHERE child IN"
            " (SELECT node FROM $ancestors WHERE node = ancestor OR distance > $deepest) ORDER BY 1, 2",
            edges=edges,
            ancestors=self.ancestors,
            deepest=MAX_DEPTH,
        )
        if not (suspects := self._plan.facts(looping)):
            return
        graph: TopologicalSorter[str] = TopologicalSorter()
        for child, parent in suspects:
            graph.add(parent, child)
        try:
            graph.prepare()
        except CycleError as error:
            cycle = " -> ".join(map(repr, error.args[1]))
            raise DataError(f"The taxonomy has a cycle: {cycle}. Remove one of these edges.") from None
        raise LimitError(f"The taxonomy is deeper than the limit of {MAX_DEPTH} levels, from {suspects[0][0]!r} up.")
