"""On PostgreSQL, whose URL is the job's data: rulesql, or the textbook self-join."""

from collections.abc import Callable, Iterator
from functools import partial

import polars as pl
import psycopg

from benchmarks.contenders import rulesql
from benchmarks.model import Job

SELF_JOIN = """
WITH base AS (
  SELECT count(y.tid) AS n11, count(*) AS covered
  FROM baskets x LEFT JOIN baskets y ON y.tid = x.tid AND y.item = %(y)s
  WHERE x.item = %(x)s
), rules AS (
  SELECT a.item AS a, b.item AS b, count(y.tid) AS n11, count(*) AS covered
  FROM baskets x
  JOIN baskets a ON a.tid = x.tid AND a.item NOT IN (%(x)s, %(y)s)
  JOIN baskets b ON b.tid = x.tid AND b.item NOT IN (%(x)s, %(y)s) AND b.item > a.item
  LEFT JOIN baskets y ON y.tid = x.tid AND y.item = %(y)s
  WHERE x.item = %(x)s
  GROUP BY a.item, b.item
  HAVING count(y.tid) >= (SELECT count(DISTINCT tid) FROM baskets) * %(support)s::numeric
)
SELECT ARRAY[%(x)s, a, b]::text[], %(y)s::text, rules.n11, rules.covered
FROM rules, base
WHERE rules.n11 >= rules.covered * %(confidence)s::numeric
  AND rules.n11 * base.covered > base.n11 * rules.covered
"""


def runs(job: Job, variant: str) -> Iterator[Callable[[], object]]:
    while variant == "rulesql":
        yield partial(rulesql.run, job, job.data, table="baskets")
    while True:
        yield partial(_self_join, job)


def answer(result: object) -> pl.DataFrame:
    if isinstance(result, list):
        return pl.DataFrame(result, schema=["antecedent", "consequent", "n11", "covered"], orient="row")
    return rulesql.answer(result)


def _self_join(job: Job) -> list[tuple]:
    items = {"x": int(job.antecedents[0]), "y": int(job.consequent)}
    # Values are bound in the client, so that the planner sees them.
    with psycopg.connect(job.data, cursor_factory=psycopg.ClientCursor) as connection:
        thresholds = {"support": job.support, "confidence": job.confidence}
        return connection.execute(SELF_JOIN, items | thresholds).fetchall()
