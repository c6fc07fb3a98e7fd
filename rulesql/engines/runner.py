"""Runs the steps of Plans on an engine: each kept step when it is first needed, and only then."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from rulesql.dialects import Sql, Step
from rulesql.engines.base import Engine

if TYPE_CHECKING:
    import pyarrow as pa


class Runner:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._stored: set[Step] = set()
        self.can_store = engine.can_store
        self.in_process = engine.in_process
        self.branches = engine.branches

    def scratch_name(self, name: str) -> str:
        return self._engine.scratch_name(name)

    def rows(self, select: Sql) -> list[tuple[Any, ...]]:
        return self._engine.rows(self._statement(select, "counting"))

    def arrow(self, select: Sql) -> pa.Table:
        return self._engine.arrow(self._statement(select, "ordering the result"))

    def release(self, steps: Iterable[Step]) -> None:
        stored = [step for step in steps if step in self._stored]
        self._stored.difference_update(stored)
        self._engine.drop(*(step.name for step in reversed(stored)))

    def _statement(self, select: Sql, title: str) -> str:
        """The text of a SELECT, once the kept steps behind it are stored."""
        if self.can_store:
            for step in select.steps(skip=self._stored.__contains__):
                if step.kept:
                    self._store(step)
        return self._text(select, title)

    def _text(self, select: Sql, title: str, as_written: bool = False) -> str:
        """The text of a statement, with the engine made ready for it."""
        inlined = select.steps(skip=self._stored.__contains__)
        self._engine.title = title
        self._engine.as_written = as_written or any(step.as_written for step in inlined)
        return self._engine.dialect.select(select, exists=self._stored.__contains__)

    def _store(self, step: Step) -> None:
        try:
            if step.rows is None:
                self._engine.store(step.name, self._text(step.select, step.title, step.as_written))
            else:
                self._engine.load(step.name, step.rows)
        except BaseException:
            # An interrupt can come after the table is made, and a later call may need the name.
            self._engine.drop(step.name)
            raise
        self._stored.add(step)
