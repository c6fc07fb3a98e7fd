"""How each engine spells things. Nothing here imports a database driver."""

from functools import cache

from rulesql.dialects.base import Dialect, Value
from rulesql.dialects.duckdb import DuckDB
from rulesql.dialects.postgres import Postgres
from rulesql.dialects.spark import Spark
from rulesql.dialects.sql import Sql, Step, commas, joined, union_all
from rulesql.errors import OptionError

__all__ = ["DIALECTS", "Dialect", "Sql", "Step", "Value", "commas", "dialect_named", "joined", "union_all"]

DIALECTS: dict[str, type[Dialect]] = {"duckdb": DuckDB, "postgres": Postgres, "spark": Spark}


@cache
def dialect_named(name: str) -> Dialect:
    if name not in DIALECTS:
        raise OptionError(f"There is no dialect {name!r}. Choose from: {', '.join(DIALECTS)}.")
    return DIALECTS[name]()
