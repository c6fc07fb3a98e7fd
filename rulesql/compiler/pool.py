"""The pool: what a search may add, after `only` and `exclude`, and which items may not go together."""

from collections.abc import Collection

from rulesql.compiler.labels import among, matching
from rulesql.compiler.plan import Plan, all_of, any_of
from rulesql.compiler.requests import Request
from rulesql.compiler.transactions import Transactions, Vocabulary
from rulesql.dialects import Sql, joined
from rulesql.schema import Slot, Wildcard, resolve_names


class Pool:
    def __init__(self, plan: Plan, data: Transactions, request: Request) -> None:
        self._plan, self._data = plan, data
        vocabulary = Vocabulary(plan, data) if plan.database else None
        self._only = resolve_names(request.only, vocabulary)
        self._exclude = resolve_names(request.exclude, vocabulary)
        # These match at least the whole pool, so the scan can leave out the rest.
        self.slots: Collection[Slot] = self._only if self._only and not data.ancestry else [Wildcard()]

    def has(self, label: Sql) -> Sql:
        tests = [self._names(label, self._only)] if self._only else []
        if self._exclude:
            tests.append(self._plan.sql("NOT $named", named=self._names(label, self._exclude)))
        return all_of(*tests)

    def _names(self, label: Sql, slots: Collection[Slot]) -> Sql:
        dialect, ancestry = self._plan.dialect, self._data.ancestry
        tests = [matching(dialect, label, slots)]
        if ancestry:
            named = among(dialect, Sql("ancestor"), (slot for slot in slots if isinstance(slot, str)))
            below = "$label IN (SELECT node FROM $under WHERE $named)"
            tests.append(dialect.sql(below, label=label, under=ancestry.under, named=named))
        return any_of(*tests)


def unrelated_pair(plan: Plan, data: Transactions, one: Sql, other: Sql) -> Sql:
    """For two labels that occur together. Values of one column can only if a taxonomy makes one a concept."""
    if not data.ancestry:
        return Sql("TRUE")
    select = "$families AND NOT EXISTS (SELECT 1 FROM $kin AS k WHERE k.label = $one AND k.relative = $other)"
    families = joined(" <> ", [data.family(one), data.family(other)])
    return plan.sql(select, families=families, kin=data.ancestry.kin, one=one, other=other)


def unrelated_to_root(plan: Plan, data: Transactions, rules: Sql, slots: Collection[Slot]) -> Sql:
    """Whether `t.label` may join the rule (root, antecedent, consequent) whose root is `r.root`."""
    own = plan.view("own_labels", "SELECT root, each(plus(antecedent, consequent)) AS label FROM $rules", rules=rules)
    no_match = "NOT EXISTS (SELECT 1 FROM $own AS o WHERE o.root = r.root AND $theirs = $ours)"
    tests = [plan.sql(no_match, own=own, theirs=data.family(Sql("o.label"), slots), ours=data.family(Sql("t.label")))]
    if data.ancestry:
        select = "SELECT o.root, k.relative FROM $own AS o JOIN $kin AS k ON k.label = o.label"
        kin = plan.view("own_kin", select, own=own, kin=data.ancestry.kin)
        tests.append(plan.sql(no_match, own=kin, theirs=Sql("o.relative"), ours=Sql("t.label")))
    return all_of(*tests)


def without_related(plan: Plan, data: Transactions, rules: Sql, columns: str, slots: Collection[Slot] = ()) -> Sql:
    """The distinct `columns` of the rules that hold no two related items."""
    no_kin = {"label": "TEXT", "relative": "TEXT"}
    return plan.keep(
        "schemas/unrelated",
        rules=rules,
        columns=Sql(columns),
        kin=data.ancestry.kin if data.ancestry else plan.given("no_kin", no_kin, []),
        comparisons=list(data.wide.comparisons(slots) if data.wide else ()),
        one_family=data.family(Sql("one"), slots),
        other_family=data.family(Sql("other"), slots),
    )
