"""`specialize` and `exceptions`. An exception is a specialization towards the opposite conclusion."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from fractions import Fraction

from rulesql.compiler.answer import CONFIDENCE, COUNTED_RULE, Answer, Funnel, ratio, rule_table
from rulesql.compiler.bases import BASE, LEAST_CONFIDENCE, NO_CANDIDATE, base_columns, base_table, once
from rulesql.compiler.candidates import THRESHOLD_COLUMNS, Candidates
from rulesql.compiler.itemsets import Itemsets, count_rules
from rulesql.compiler.labels import among, prefix_of
from rulesql.compiler.misses import count_misses
from rulesql.compiler.plan import Plan, all_of, any_of
from rulesql.compiler.pool import unrelated_to_root, without_related
from rulesql.compiler.projections import project
from rulesql.compiler.pruning import P_COLUMNS, keep_productive, keep_significant, ways_to_add
from rulesql.compiler.requests import Request
from rulesql.compiler.search import Search
from rulesql.compiler.thresholds import compared, terms
from rulesql.compiler.transactions import Transactions
from rulesql.dialects import Sql, Value
from rulesql.errors import SchemaError
from rulesql.options import Negation
from rulesql.schema import Schema, Shape, Slot, Wildcard

_TARGET = f"root, antecedent, base_consequent, base_negated, consequent, negated, {THRESHOLD_COLUMNS}"
_COLUMNS = (*COUNTED_RULE, *BASE, "added", "target_n11")


@dataclass(frozen=True)
class Opposition:
    """What `exceptions` asks beyond `specialize`."""

    negation: Negation
    valuable: bool
    max_reference_confidence: Fraction | None


def specialize(
    plan: Plan,
    data: Transactions,
    schemas: Sequence[Schema],
    levels: range,
    request: Request,
    opposition: Opposition | None = None,
) -> Answer:
    candidates = Candidates(plan, data, schemas, request, as_bases=True, pruned=True)
    targets, slots = _targets(plan, data, candidates, opposition)
    members, bases = _bases(plan, data, candidates, targets, slots, bool(opposition))
    roots = plan.view("roots", "SELECT * FROM $bases WHERE passed", bases=bases)
    allowed = all_of(candidates.pool.has(Sql("t.label")), unrelated_to_root(plan, data, targets, slots))
    firsts, rules = _search(plan, data, candidates, targets, roots, members, allowed, levels, request)

    funnel = Funnel(plan)
    funnel.then(candidates.rows, NO_CANDIDATE)
    funnel.then(targets, "The conclusion's column has no other value to contradict it. Try --negation absent.")
    funnel.then(roots, "No base reaches the minimum support. Lower it, or state a broader belief.")
    funnel.then(firsts, "No item of the pool can be added and keep the minimum support. Lower it, or widen the pool.")
    funnel.then(
        plan.view("long_enough", "SELECT * FROM $rules WHERE size_of(added) >= $fewest", rules=rules, fewest=levels[0]),
        f"No {levels[0]} added items together keep the minimum support. Lower it, or lower k.",
    )
    target_confidence = (Sql("target_n11"), Sql("base_n_x"))
    funnel.where(compared(plan, CONFIDENCE, ">", target_confidence), "No addition with support raises the confidence.")
    if opposition:
        funnel.where(Sql("n11 > n_rival"), "No addition with support makes an opposite likelier than the conclusion.")
    funnel.confident(LEAST_CONFIDENCE)
    if request.productive:
        keep_productive(plan, funnel, rules, "root", "added", levels[-1], target_confidence)

    own, columns = base_columns(plan, "target_n11"), list(_COLUMNS)
    if opposition:
        longest = levels[-1] + max((len(shape.consequent) for shape in candidates.shapes), default=0)
        _refer(plan, data, funnel, slots, longest, opposition)
        own["reference_confidence"] = ratio(plan, "reference_n11", "reference_n_x")
        columns += ["reference_n11", "reference_n_x"]
    if request.significant is not None:
        # Every rule of the call shares one multiplier, whatever its length.
        ways = ways_to_add(plan, data, targets, allowed, levels[-1])
        select = "SELECT s.size, (SELECT SUM(ways) FROM $ways AS w WHERE w.size >= $fewest) AS m FROM $sizes AS s"
        sizes = plan.numbers("size", range(2, levels[-1] + candidates.longest + 1))
        tests = plan.view("tests", select, sizes=sizes, ways=ways, fewest=levels[0])
        keep_significant(plan, funnel, columns, target_confidence, tests, request.significant)
        own |= P_COLUMNS
        columns += P_COLUMNS
    return Answer(
        rule_table(plan, once(plan, candidates, funnel.rows, columns), data.n, request.output, own),
        candidates.thresholds_text(),
        bases=base_table(plan, data, plan.inline("schemas/base_verdicts", bases=bases)),
        why_empty=funnel.why_empty,
    )


def _targets(
    plan: Plan, data: Transactions, candidates: Candidates, opposition: Opposition | None
) -> tuple[Sql, set[Slot]]:
    """The rules to specialize, and slots that match their items."""
    negation = opposition.negation if opposition else "absent"
    comparisons = data.wide.comparisons(candidates.slots) if data.wide else {}
    conclusion = plan.sql("item_at(c.consequent, 1)")
    by_value, columns = Sql("FALSE"), set[Slot]()
    if negation == "value" or (negation == "auto" and data.wide):
        found = [_column_of(data, shape, comparisons) for shape in candidates.shapes]
        if negation == "value" and None in found:
            raise SchemaError(
                "--negation value needs a conclusion of one column=value item, such as [Q26=4].\n"
                "For any other conclusion, use --negation absent."
            )
        columns = set(filter(None, found))
        by_value = (
            Sql("TRUE")
            if negation == "value"
            else plan.sql(
                "(NOT c.negated AND size_of(c.consequent) = 1 AND NOT $compared AND $family <> $conclusion)",
                compared=among(plan.dialect, conclusion, comparisons),
                family=data.family(conclusion),
                conclusion=conclusion,
            )
        )

    def column(label: Sql) -> Sql:
        return data.wide.family(label, (), beside_concepts=False) if data.wide else prefix_of(plan.dialect, label)

    if columns:
        select = "SELECT label, $family AS family FROM $labels WHERE $family <> ''"
        values = plan.view("values", select, family=column(Sql("label")), labels=data.labels_for(plan, columns))
    else:
        values = plan.given("no_values", {"label": "TEXT", "family": "TEXT"}, [])
    targets = plan.keep(
        "schemas/targets",
        candidates=candidates.rows,
        thresholds=Sql(THRESHOLD_COLUMNS),
        opposite=bool(opposition),
        by_value=by_value,
        values=values,
        family=column(conclusion),
    )
    if columns and data.ancestry:
        targets = without_related(plan, data, targets, _TARGET, candidates.slots)
    return targets, candidates.slots | columns


def _column_of(data: Transactions, shape: Shape, comparisons: Collection[str]) -> Wildcard | None:
    """A wildcard for at least the other values of the conclusion's column, if it has one."""
    slot, *more = shape.consequent
    if more or shape.negated or slot in comparisons:
        return None
    if isinstance(slot, Wildcard):
        return slot if slot.prefix or data.wide else None
    column, equals, _ = slot.partition("=")
    return Wildcard(f"{column}=") if equals else None


def _bases(
    plan: Plan, data: Transactions, candidates: Candidates, targets: Sql, slots: set[Slot], opposite: bool
) -> tuple[Sql, Sql]:
    """Each target's transactions, and its counts."""
    sides = [Sql("r.antecedent"), Sql("r.consequent"), Sql("r.base_consequent")]
    longest = max((max(len(shape.antecedent), len(shape.consequent)) for shape in candidates.shapes), default=1)
    itemsets = Itemsets(plan, data, targets, sides, slots, longest)
    holders = itemsets.holders(with_empty_set=not all(shape.antecedent for shape in candidates.shapes))
    members = plan.keep("schemas/members", targets=targets, sets=itemsets.sets, holders=holders, opposite=opposite)
    counts = itemsets.counts(holders)
    return members, plan.keep(
        "schemas/bases", targets=targets, members=members, counts=counts, n=data.n, opposite=opposite
    )


def _search(
    plan: Plan,
    data: Transactions,
    candidates: Candidates,
    targets: Sql,
    roots: Sql,
    members: Sql,
    allowed: Sql,
    sizes: range,
    request: Request,
) -> tuple[Sql, Sql]:
    """The items that a root can add, and the rules with support that add at least as many as `sizes` asks for."""
    viable = plan.view("viable_roots", "SELECT * FROM $roots WHERE n >= min_n", roots=roots)
    size = plan.statistics(plan.sql("SELECT SUM(base_n_x), MIN(min_n), AVG(base_n_x - n) FROM $roots", roots=viable))
    total, floor, misses = (int(number or 1) for number in size) if size else (None, candidates.floor, None)
    if plan.dialect.copies_ctes and not plan.database:
        # Each level would repeat the counting of the bases, so the search does without the pruning that they give.
        starts = plan.view("starts", "SELECT root, text_list() AS items, 0 AS n, min_n FROM $targets", targets=targets)
    else:
        select = "SELECT * FROM $members WHERE root IN (SELECT root FROM $roots)"
        starts, members = viable, plan.view("viable_members", select, members=members, roots=viable)
    projection = project(plan, data, members, candidates.pool.slots, total, sizes[-1])
    levels = Search(plan, data, starts, floor, request.limits).grow(projection, allowed, sizes[-1])
    # A productive rule is compared with every simpler one.
    additions = count_misses(plan, projection, levels, 1 if request.productive else sizes[0], misses)
    return levels[0].nodes, plan.inline("schemas/specializations", additions=additions, roots=viable)


def _refer(
    plan: Plan, data: Transactions, funnel: Funnel, slots: set[Slot], longest: int, opposition: Opposition
) -> None:
    """Count the added items alone, on all the data, and apply Duval's test if it is asked for."""
    exceptions = plan.view("exceptions", "SELECT * FROM $rows", kept=True, rows=funnel.rows)
    alone = plan.view("alone", "SELECT DISTINCT added AS antecedent, consequent, negated FROM $rows", rows=exceptions)
    references = count_rules(plan, data, alone, {*slots, Wildcard()}, longest)
    funnel.then(plan.inline("schemas/references", exceptions=exceptions, references=references), "")
    if not opposition.valuable:
        return
    reference = (Sql("reference_n11"), Sql("reference_n_x"))
    most = opposition.max_reference_confidence
    bounds: list[tuple[Value, Value]] = [(1, 2), (Sql("n_y"), data.n)] if most is None else [terms(most)]
    funnel.where(
        compared(plan, CONFIDENCE, ">=", (Sql("base_n11"), Sql("base_n_x"))),
        "No exception is valuable: none is as confident as its base.",
    )
    funnel.where(
        any_of(*(compared(plan, reference, "<=", bound) for bound in bounds)),
        "No exception is valuable: the added items lead to the opposite alone. Raise --max-reference-confidence.",
    )
