"""The four operations on schemas."""

from fractions import Fraction
from math import ceil

from tests.oracle.data import Refused, rule, subsets
from tests.oracle.rows import Thresholds, based_row, ordered, row
from tests.oracle.schemas import All, candidates, has_star


def sizes(k, max_k):
    return range(1, max_k + 1) if max_k else [k or 1]


def is_productive(data, rule, floor=frozenset()):
    """Whether the rule beats each with a smaller antecedent that still holds `floor`."""
    smaller = [floor | added for added in subsets(rule.antecedent - floor)][:-1]
    return all(data.confidence(rule) > data.confidence(rule._replace(antecedent=x)) for x in smaller)


def bases(data, schemas, pool, options):
    for schema in schemas:
        thresholds = Thresholds(**options).over(schema)
        for base in candidates(data, schema, pool, empty_antecedent=True):
            if data.count(base) >= thresholds.or_count(5).least_count(data):
                yield base, thresholds


def specializations(data, start, pool, levels, thresholds, productive):
    thresholds = thresholds.or_count(max(5, ceil(Fraction(2, 100) * data.count(start))))
    for added in subsets(pool - start.antecedent, levels):
        found = start._replace(antecedent=start.antecedent | added)
        if (
            data.unrelated(found.antecedent, found.consequent)
            and thresholds.passes(data, found)
            and data.confidence(found) > data.confidence(start)
            and (not productive or is_productive(data, found, start.antecedent))
        ):
            yield found


def confirm(data, schemas, only=None, exclude=None, **options):
    return ordered(
        row(data, found)
        for schema in schemas
        for found in candidates(data, schema, data.pool(only, exclude))
        if Thresholds(**options).over(schema).passes(data, found)
    )


def specialize(data, schemas, k=None, max_k=None, productive=False, only=None, exclude=None, **options):
    pool = data.pool(only, exclude)
    return ordered(
        based_row(data, found, base)
        for base, thresholds in bases(data, schemas, pool, options)
        for found in specializations(data, base, pool, sizes(k, max_k), thresholds, productive)
    )


def generalize(data, schemas, k=None, max_k=None, only=None, exclude=None, **options):
    rows = []
    for schema in schemas:
        if has_star(All((schema.condition, schema.conclusion, schema.general))):
            raise Refused("* in generalize")
        for base in candidates(data, schema, data.pool(only, exclude)):
            for removed in subsets(base.antecedent, sizes(k, max_k)):
                found = base._replace(antecedent=base.antecedent - removed)
                if found.antecedent and Thresholds(**options).over(schema).passes(data, found):
                    rows.append(based_row(data, found, base))
    return ordered(rows)


def opposites(data, base, negation):
    """The rules X -> Y′."""
    label = min(base.consequent)
    one_value = len(base.consequent) == 1 and not base.negated and not data.is_comparison(label)
    if negation == "absent" or (negation == "auto" and not (one_value and label in data.column_of)):
        return [base._replace(negated=not base.negated)]
    if not (one_value and "=" in label):
        raise Refused("negation by value needs one column=value item")
    others = data.values(data.column_of.get(label, label.partition("=")[0])) - {label}
    return [rule(base.antecedent, [other]) for other in others]


def exceptions(
    data,
    schemas,
    k=None,
    max_k=None,
    negation="auto",
    valuable=False,
    max_reference_confidence=None,
    productive=False,
    only=None,
    exclude=None,
    **options,
):
    pool, rows = data.pool(only, exclude), []
    for base, thresholds in bases(data, schemas, pool, options):
        for opposite in opposites(data, base, negation):
            ceiling = max_reference_confidence
            if ceiling is None:
                ceiling = max(Fraction(1, 2), data.confidence(opposite._replace(antecedent=frozenset())))
            for found in specializations(data, opposite, pool, sizes(k, max_k), thresholds, productive):
                reference = data.confidence(found._replace(antecedent=found.antecedent - base.antecedent))
                contradicts = data.count(found) > data.count(base._replace(antecedent=found.antecedent))
                is_valuable = data.confidence(found) >= data.confidence(base) and reference <= ceiling
                if contradicts and (is_valuable or not valuable):
                    rows.append(based_row(data, found, base, reference_confidence=reference))
    return ordered(rows)
