"""On a local Spark with every core: rulesql, or MLlib's FPGrowth. Starting the session is not timed."""

import os
from collections.abc import Callable, Iterator
from functools import partial
from tempfile import TemporaryDirectory

import polars as pl
import pyarrow as pa
from pyspark.ml.fpm import FPGrowth
from pyspark.sql import SparkSession
from pyspark.sql import functions as f

from benchmarks.contenders import rulesql
from benchmarks.model import Job
from tests.servers import spark_session

_CORES = os.cpu_count()
# The tests' settings suit tiny data. These put Spark's own back, with partitions to suit one machine.
_SETTINGS = {
    "spark.driver.memory": "6g",
    "spark.driver.extraJavaOptions": "",
    "spark.default.parallelism": str(_CORES),
    "spark.sql.shuffle.partitions": str(2 * _CORES),
    "spark.sql.adaptive.enabled": "true",
    "spark.sql.autoBroadcastJoinThreshold": "10MB",
    "spark.sql.codegen.wholeStage": "true",
    "spark.sql.codegen.factoryMode": "FALLBACK",
}


def runs(job: Job, variant: str) -> Iterator[Callable[[], object]]:
    with TemporaryDirectory() as folder, spark_session(f"local[{_CORES}]", folder, _SETTINGS) as spark:
        spark.read.parquet(job.data).groupBy("item").count().toArrow()  # loads Spark's classes
        while True:
            spark.catalog.clearCache()
            yield partial(_rulesql if variant == "rulesql" else _mllib, job, spark)


def answer(result: pa.Table) -> pl.DataFrame:
    return pl.from_arrow(result) if "covered" in result.column_names else rulesql.answer(result)


def _rulesql(job: Job, spark: SparkSession) -> pa.Table:
    return rulesql.run(job, spark.read.parquet(job.data))


def _mllib(job: Job, spark: SparkSession) -> pa.Table:
    """Mine only the baskets that hold the antecedent, then keep the rules that specialize the base."""
    rows = spark.read.parquet(job.data)
    x, y = int(job.antecedents[0]), int(job.consequent)
    min_count = job.min_count(rows.select("tid").distinct().count())
    holders = rows.join(rows.where(f.col("item") == x), "tid", "semi")
    baskets = holders.groupBy("tid").agg(f.array_remove(f.collect_set("item"), x).alias("items")).cache()
    covered, n11 = baskets.agg(f.count("*"), f.count_if(f.array_contains("items", y))).first()
    miner = FPGrowth(minSupport=(min_count - 0.5) / covered, minConfidence=float(job.confidence))
    rules = miner.fit(baskets).associationRules.where(
        (f.size("antecedent") == job.k) & (f.col("consequent")[0] == y) & (f.col("confidence") > n11 / covered)
    )
    return rules.select(
        f.array_append("antecedent", x).cast("array<string>").alias("antecedent"),
        f.lit(job.consequent).alias("consequent"),
        f.round(f.col("support") * covered).alias("n11"),
        f.round(f.col("support") * covered / f.col("confidence")).alias("covered"),
    ).toArrow()
