"""GARPA: replaces groups of rules by the general rule above them, and keeps the way back to each."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial

from rulesql.compiler.answer import Answer, Funnel, rule_table
from rulesql.compiler.default_support import with_support
from rulesql.compiler.given import NO_RULES, GivenRules
from rulesql.compiler.itemsets import count_rules, sets_of, sides_of
from rulesql.compiler.labels import printed_element
from rulesql.compiler.mining import mined_rules
from rulesql.compiler.plan import Plan
from rulesql.compiler.pool import Pool, without_related
from rulesql.compiler.requests import Lengths, Request
from rulesql.compiler.taxonomy import Ancestry
from rulesql.compiler.thresholds import compared, terms
from rulesql.compiler.transactions import Transactions
from rulesql.dialects import Sql
from rulesql.errors import DataError, OptionError
from rulesql.options import Criterion, Side
from rulesql.schema import Slot, Wildcard

# From the paper's Table 2, which lists none for both sides; kappa treats the two alike.
RANKED_BY: dict[Side, str] = {"lhs": "kappa", "rhs": "added_value", "both": "kappa"}
_WORTH_ROLLING_UP = 100  # rules
_AMBIGUOUS = "This item has two ancestors at one step, so its rules cannot be rolled up: "


@dataclass(frozen=True)
class Rollup:
    rules: GivenRules | None  # None: mine them
    lengths: Lengths
    levels: int | None
    criterion: Criterion
    rate: Fraction


class Garpa:
    """The input rules of a roll-up, and where each ends up under each (side, levels) that is asked for."""

    def __init__(self, plan: Plan, data: Transactions, options: Rollup, request: Request) -> None:
        if not data.ancestry:
            raise OptionError("A roll-up needs a taxonomy. Give one with --taxonomy.")
        if not plan.database and not options.levels:
            raise OptionError("SQL with no connection needs its bounds: give --levels.")
        self._plan, self._data, self._options = plan, data, options
        self.ancestry: Ancestry = data.ancestry
        depth = self.ancestry.depth()
        self.levels = min(filter(None, [options.levels, depth]), default=1)
        self.notices: tuple[str, ...] = ()
        self.thresholds = ""
        self.why_empty: Callable[[], str | None] = lambda: NO_RULES
        self._slots: set[Slot] = {Wildcard()}
        counted = self._given(options.rules, request) if options.rules else self._mined(request)
        select = "SELECT new_id(antecedent, consequent) AS rule, antecedent, consequent, n11, n_x, n_y FROM $rules"
        self.rules = plan.view("input_rules", select, kept=True, rules=counted)

    def assignments(self, runs: Sequence[tuple[Side, int]]) -> Sql:
        plan = self._plan
        images = self._images(list(dict.fromkeys(side for side, _ in runs)))
        generals = self._generals(images)
        options = plan.keep("garpa/options", images=images, generals=generals, criterion=self._criterion())
        state = plan.view(
            "free_rules",
            "SELECT rule, side, levels, CAST(NULL AS BIGINT) AS general, 0 AS steps FROM $rules CROSS JOIN $runs",
            rules=self.rules,
            runs=plan.given("runs", {"side": "TEXT", "levels": "INT"}, runs),
        )
        for level in range(self.levels, 0, -1):
            state = plan.keep("garpa/take", state=state, options=options, level=level)
        return plan.inline("garpa/assignments", state=state, rules=self.rules, generals=generals)

    def _mined(self, request: Request) -> Sql:
        plan, data = self._plan, self._data
        own, pool = data.without_concepts, Pool(plan, data, request)
        attempt = partial(mined_rules, plan, own, pool, self._options.lengths)
        mined, self.notices = with_support(plan, own, pool, request, _WORTH_ROLLING_UP, attempt)
        funnel, self.thresholds, self._longest = mined
        self.why_empty = funnel.why_empty
        if not self.ancestry.may_name_items:
            return funnel.rows
        # An item that is also a concept is held by more transactions than the mining saw.
        rules = plan.view("mined", "SELECT antecedent, consequent, negated FROM $rules", kept=True, rules=funnel.rows)
        return count_rules(plan, data, rules, self._slots, self._longest)

    def _given(self, rules: GivenRules, request: Request) -> Sql:
        plan, data = self._plan, self._data
        if True in rules.table["negated"].unique().to_pylist():
            raise DataError("A roll-up takes plain rules, and some of these are negated. Leave those out.")
        if request.only or request.exclude or self._options.lengths.total:
            raise OptionError("--only, --exclude and --max-length narrow the mining, so they do not go with --rules.")
        rules, self.notices = rules.matched(plan, data)
        self._longest = rules.longest
        self._slots |= set(data.wide.comparisons(rules.labels)) if data.wide else set()
        counted = count_rules(plan, data, rules.step(plan), rules.slots(data), rules.longest)
        thresholds = request.thresholds
        if not thresholds.has_support and thresholds.min_confidence is None:
            return counted
        self.thresholds = thresholds.text(data.count)
        funnel = Funnel(plan)
        funnel.then(counted, NO_RULES)
        supported = plan.sql("n11 >= $least", least=thresholds.least_in(plan, data))
        funnel.where(supported, "None of the given rules reaches the minimum support. Lower it.")
        funnel.confident(terms(thresholds.min_confidence))
        self.why_empty = funnel.why_empty
        return funnel.rows

    def _images(self, sides: list[Side]) -> Sql:
        plan = self._plan
        lifted_sides = [("r.antecedent", "rhs"), ("r.consequent", "lhs")]
        sets = sets_of(
            plan, sides_of(plan, self.rules, [Sql(column) for column, fixed in lifted_sides if sides != [fixed]])
        )
        levels = plan.numbers("level", range(1, self.levels + 1))
        climbs = plan.keep("garpa/climbs", ancestors=self.ancestry.ancestors, levels=levels)
        forks = "SELECT node, ancestor, other FROM $climbs WHERE ancestor <> other"
        if plan.facts(plan.sql(f"{forks} LIMIT 1", climbs=climbs)):
            used = f"{forks} AND node IN (SELECT each(items) AS label FROM $sets) ORDER BY level, node LIMIT 1"
            for node, one, other in plan.facts(plan.sql(used, climbs=climbs, sets=sets)) or ():
                raise DataError(f"{_AMBIGUOUS}{node!r} is under {one!r} and {other!r}.\nKeep one in the taxonomy.")
        lifted = plan.keep("garpa/lift_sides", sets=sets, levels=levels, climbs=climbs, ambiguous=_AMBIGUOUS)
        views = [(side, level) for side in sides for level in range(1, self.levels + 1)]
        return plan.keep(
            "garpa/images",
            rules=self.rules,
            sets=sets,
            lifted=lifted,
            views=plan.given("views", {"side": "TEXT", "level": "INT"}, views),
        )

    def _generals(self, images: Sql) -> Sql:
        """The images that two rules share and that hold no related items, all counted in one batch."""
        plan = self._plan
        shared = plan.inline("garpa/shared_images", images=images)
        valid = without_related(plan, self._data, shared, "antecedent, consequent, negated", self._slots)
        counted = count_rules(plan, self._data, valid, self._slots, self._longest)
        select = "SELECT new_id(antecedent, consequent) AS general, c.* FROM $counted AS c"
        return plan.view("general_rules", select, kept=True, counted=counted)

    def _criterion(self) -> Sql:
        """Whether general rule `g` is at least (1 + rate) times its source `i`. A null confidence is no bar."""
        above, below = terms(1 + self._options.rate)
        if self._options.criterion == "support":
            return compared(self._plan, (Sql("g.n11"), Sql("i.n11")), ">=", (above, below))
        return self._plan.sql(
            "g.n_x > 0 AND exact(g.n11) * exact(i.n_x) * exact($below) >= exact(i.n11) * exact(g.n_x) * exact($above)",
            above=above,
            below=below,
        )


def rollup(plan: Plan, data: Transactions, side: Side, options: Rollup, request: Request) -> Answer:
    garpa = Garpa(plan, data, options, request)
    assignments = garpa.assignments([(side, garpa.levels)])
    merged = plan.keep("garpa/merge", assignments=assignments, printed=printed_element(plan.dialect))
    output, notices = request.output, garpa.notices
    counts = "SELECT SUM(size_of(sources)), COUNT(*), COUNT(CASE WHEN level > 0 THEN 1 END) FROM $merged"
    for before, after, general in plan.facts(plan.sql(counts, merged=merged)) or ():
        if before:
            notices += (
                f"Rolled {before:,} rules up into {after:,} ({1 - after / before:.0%} fewer): {general:,} general, "
                f"{after - general:,} as they were. Side {side}, up to {garpa.levels} "
                f"level{'s' * (garpa.levels > 1)}, by {options.criterion}.",
            )
    if not output.sort:
        output = replace(output, sort=RANKED_BY[side])
        notices += (f"Ranked by {output.sort}, which suits this side. --sort chooses another measure.",)
    return Answer(
        rule_table(plan, merged, data.n, output, {"level": Sql("level"), "sources": Sql("sources")}),
        garpa.thresholds,
        notices,
        tables={"contributions": _contributions(plan, data, garpa.ancestry, merged)},
        why_empty=garpa.why_empty,
    )


def _contributions(plan: Plan, data: Transactions, ancestry: Ancestry, rules: Sql) -> Sql:
    leaves = plan.inline("garpa/leaves", rules=rules, ancestors=ancestry.ancestors)
    return plan.dialect.template("garpa/contributions", leaves=leaves, counts=data.item_counts, n=data.n)
