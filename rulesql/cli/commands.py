"""The commands. Each is the operation of the same name; to add one, add it to COMMANDS."""

from inspect import Parameter
from typing import NamedTuple

from rulesql.cli import parameters as p


class Command(NamedTuple):
    summary: str
    parameters: tuple[Parameter, ...]
    examples: tuple[str, ...]  # each follows `rulesql NAME`


_COMMON = (*p.WRITING, *p.READING, *p.ENGINE, *p.PRINTING_SQL)

COMMANDS = {
    "inspect": Command(
        "Show how the data is read, its top items and basket sizes.",
        (*p.DATA, *p.TOP, *p.WRITING, *p.READING, *p.ENGINE),
        ("example:market", "orders.csv --transaction order_id --item product"),
    ),
    "confirm": Command(
        "Count beliefs, and keep those that pass the thresholds.",
        (*p.DATA, *p.SCHEMAS, *p.SEARCH, *_COMMON),
        (
            "example:market '[yogurt] -> [whole milk]'",
            "survey.csv --schemas beliefs.txt --min-confidence 80%",
        ),
    ),
    "specialize": Command(
        "Add k items to a belief, so that it holds more often.",
        (*p.DATA, *p.SCHEMAS, *p.DEPTH, *p.PRUNING, *p.SEARCH, *_COMMON),
        (
            "example:market '[yogurt] -> [whole milk]'",
            "example:housing '[Q97=4] -> [Q26=4]' -k 2 --min-confidence 90%",
            "orders '[tea] -> [jam]' --transaction id --item product --print-sql postgres",
        ),
    ),
    "generalize": Command(
        "Remove k items from a belief, and see what still holds.",
        (*p.DATA, *p.SCHEMAS, *p.DEPTH, *p.SEARCH, *_COMMON),
        ("example:housing '[Q29=4, Q97=4] -> [Q26=4]'",),
    ),
    "exceptions": Command(
        "Add k items to a belief, so that the opposite holds.",
        (*p.DATA, *p.SCHEMAS, *p.DEPTH, *p.EXCEPTIONS, *p.PRUNING, *p.SEARCH, *_COMMON),
        ("example:housing '[Q97=4] -> [Q26=4]'", "example:market '[yogurt] -> [whole milk]' --max-k 2"),
    ),
    "mine": Command(
        "Find every rule that passes the thresholds.",
        (*p.DATA, *p.LENGTH, *p.SIDES, *p.PRUNING, *p.SEARCH, *_COMMON),
        (
            "example:market --sort lift --top 10",
            "example:market --min-support 1% --min-confidence 40% -o rules.csv",
        ),
    ),
    "itemsets": Command(
        "Find the sets of items that often come together.",
        (*p.DATA, *p.ITEMSETS, *p.LENGTH, *p.SUPPORT, *p.POOL, *p.TOP, *_COMMON),
        ("example:market --min-support 2% --closed",),
    ),
    "score": Command(
        "Count given rules on this data, and show what changed.",
        (*p.DATA, *p.RULES, *p.MEASURES, *p.SORT, *p.TOP, *_COMMON),
        ("june.parquet --rules may_rules.csv --measures phi,conviction",),
    ),
    "recommend": Command(
        "Suggest items for a basket, or for each transaction.",
        (*p.DATA_OR_BASKET, *p.RULES, *p.MEASURES, *p.SORT, *p.TOP, *_COMMON),
        (
            "--rules rules.csv --basket yogurt 'whole milk'",
            "orders.csv --rules rules.csv --top 3 -o next.csv",
        ),
    ),
    "rollup": Command(
        "Merge rules into fewer, more general ones over a taxonomy.",
        (*p.DATA, *p.GENERALIZING, *p.ROLLUP, *p.LENGTH, *p.SEARCH, *_COMMON),
        (
            "example:market --taxonomy example:market --side lhs",
            "orders.csv --taxonomy catalogue.csv --rules rules.csv --contributions shares.csv",
        ),
    ),
    "quality": Command(
        "Show which measures a roll-up keeps, for each side.",
        (*p.DATA, *p.GENERALIZING, *p.LENGTH, *p.SUPPORT, *p.CONFIDENCE, *p.POOL, *_COMMON),
        ("example:market --taxonomy example:market --levels 1",),
    ),
    "explore": Command(
        "Open a local page, to go from rule to rule.",
        (*p.DATA, *p.EXPLORER, *p.READING, *p.ENGINE),
        ("example:housing",),
    ),
}
