"""`recommend`: the items that rules offer to each transaction, or to one basket."""

from collections.abc import Sequence

from rulesql.compiler.answer import COUNTS, USUAL_MEASURES, Answer, measured, ordering
from rulesql.compiler.cells import BasketCells
from rulesql.compiler.given import GivenRules
from rulesql.compiler.itemsets import Itemsets, count_rules
from rulesql.compiler.measures import chosen_measures, with_measures
from rulesql.compiler.plan import Plan
from rulesql.compiler.requests import Request
from rulesql.compiler.transactions import Transactions
from rulesql.dialects import Sql, commas
from rulesql.errors import OptionError
from rulesql.schema import print_label, respellings

_SIDES = ["antecedent", "consequent"]


def recommend(
    plan: Plan, data: Transactions | None, items: Sequence[str] | None, rules: GivenRules, request: Request
) -> Answer:
    """For the basket of `items` if there is one, else for each transaction of the data."""
    basket, unknown = (None, ()) if items is None else _basket(plan, data, items, rules)
    served = basket or data
    assert served
    if not basket:
        rules, unknown = rules.matched(plan, served)
    sort = chosen_measures([request.output.sort or "confidence"])[0]
    names = list(dict.fromkeys([*USUAL_MEASURES, sort, *request.output.measures]))
    table, notices = _measured_rules(plan, data, rules, names, sort)
    ranked = plan.view(
        "ranked_rules",
        "SELECT r.*, ROW_NUMBER() OVER (ORDER BY $order) AS priority,"
        " DENSE_RANK() OVER (ORDER BY $merit) AS merit FROM $rules AS r",
        kept=True,
        order=ordering(plan, [sort, "confidence", "support", *_SIDES]),
        merit=ordering(plan, [sort, "confidence", "support"]),
        rules=table,
    )
    slots = rules.slots(served)
    itemsets = Itemsets(plan, served, ranked, [Sql("r.antecedent")], slots, rules.longest - 1)
    offers = plan.inline(
        "mining/recommend",
        rules=ranked,
        sets=itemsets.sets,
        holders=itemsets.holders(with_empty_set=True),
        held=served.labelled(
            plan, plan.view("held", "SELECT tid, item FROM $cells", cells=served.cells_for(plan, slots))
        ),
    )
    rank = plan.sql("CAST(o.rank AS BIGINT) AS rank")
    key = plan.sql("by_code(k.key)") if served.source.has_text_keys else Sql("k.key")
    select = plan.dialect.template(
        "mining/recommendations",
        first=rank
        if basket
        else commas([plan.sql("k.key AS $name", name=plan.dialect.identifier("transaction")), rank]),
        measures=commas(Sql(f"r.{name}") for name in names),
        offers=offers,
        rules=ranked,
        keys=served.keys,
        within_top=plan.sql("o.rank <= $top", top=request.output.top) if request.output.top else True,
        key=key,
    )
    lacking = "the basket" if basket else "a transaction"
    return Answer(
        select,
        notices=notices + unknown,
        why_empty=lambda: f"No rule has its whole antecedent in {lacking} and offers an item that it lacks.",
    )


def _basket(
    plan: Plan, data: Transactions | None, items: Sequence[str], rules: GivenRules
) -> tuple[Transactions, tuple[str, ...]]:
    """One transaction, under the data's taxonomy. An item that no rule names takes its one match in another case."""
    spelled = respellings(set(items) - rules.labels, rules.labels)
    labels = [spelled.get(item, item) for item in items]
    ancestry = data.ancestry if data else None
    source = BasketCells(plan, labels)
    unknown = [] if ancestry else [label for label in labels if label not in rules.labels]
    notices = (f"No rule names {', '.join(map(print_label, unknown))}.",) if unknown else ()
    return Transactions(plan, source, ancestry, Transactions(plan, source)), notices


def _measured_rules(
    plan: Plan, data: Transactions | None, rules: GivenRules, names: Sequence[str], sort: str
) -> tuple[Sql, tuple[str, ...]]:
    """The plain rules with these measures: by their own counts or figures, and failing those, by the data."""

    def plain(*columns: str) -> Sql:
        return plan.view("plain_rules", "SELECT * FROM $rules WHERE NOT negated", rules=rules.step(plan, *columns))

    if all(map(rules.has, COUNTS)):
        return plan.named("measured", with_measures(plan.dialect, plain(*COUNTS), names, _SIDES)), ()
    only_usual = set(names) <= set(USUAL_MEASURES)
    if only_usual and rules.has(sort):
        return plain(*USUAL_MEASURES), ()
    if data:
        counted = count_rules(plan, data, plain(), rules.slots(data), rules.longest)
        return measured(plan, counted, data.n, names, _SIDES), ("The rules were measured on the data.",)
    if only_usual:
        return plain(*USUAL_MEASURES), (f"Some rules have no {sort}, and rank last. `score` them first.",)
    raise OptionError(
        f"The rules have no counts to compute {names[-1]} from. Give the data too, or `score` them first."
    )
