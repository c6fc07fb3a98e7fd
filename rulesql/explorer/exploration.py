"""The state of one run of the explorer: the trail of steps, the named schemas, and the step that is running."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from rulesql import Cancelled, Dataset, OptionError, Rules, RuleSQLError
from rulesql.explorer.questions import Question


@dataclass(frozen=True)
class Step:
    number: int  # from 1
    question: Question
    rules: Rules | None = None
    problem: str = "This step has not been run."  # why there are no rules


class Exploration:
    def __init__(self, data: Dataset) -> None:
        self.data = data
        self.steps: list[Step] = []
        self.schemas: dict[str, str] = {}  # by name
        self.progress: tuple[str, float | None] | None = None  # None while nothing runs
        self._running = threading.Lock()
        self._cancelled = False

    def ask(self, question: Question) -> int:
        """Add a step and give its number. A question that fails leaves no step."""
        with self._turn():
            self.steps.append(Step(len(self.steps) + 1, question, self._answer(question)))
            return len(self.steps)

    def ask_again(self, number: int, question: Question) -> None:
        with self._turn():
            self.steps[number - 1] = Step(number, question, self._answer(question))

    def replay(self, questions: list[Question]) -> None:
        """Add a saved trail after this one. A step that fails on this data stays in it, with the reason."""
        with self._turn():
            offset = len(self.steps)
            for number, saved in enumerate(questions, offset + 1):
                question = replace(saved, parent=saved.parent and saved.parent + offset)
                try:
                    self.steps.append(Step(number, question, self._answer(question)))
                except RuleSQLError as error:
                    self.steps.append(Step(number, question, problem=str(error)))

    def cancel(self) -> None:
        self._cancelled = True
        self.data.cancel()

    def trail(self) -> Iterator[tuple[int, Step]]:
        """Each step with its depth, and after it the steps that were asked from it."""
        pending = [(0, step) for step in reversed(self.steps) if step.question.parent is None]
        while pending:
            depth, step = pending.pop()
            yield depth, step
            pending += [(depth + 1, child) for child in reversed(self.steps) if child.question.parent == step.number]

    def arguments(self, question: Question) -> list[object]:
        """What the call takes before its options."""
        if not question.takes_parents_rules:
            return [question.schema] if question.schema else []
        if (rules := self.steps[(question.parent or 0) - 1].rules) is None:
            raise OptionError(f"This rolls up the rules of step {question.parent}, which has none. Run that first.")
        return [rules]

    def _answer(self, question: Question) -> Rules:
        if self._cancelled:
            raise Cancelled("Cancelled.")
        rules: Rules = getattr(self.data, question.operation)(*self.arguments(question), **question.options)
        return rules

    def _note_progress(self, title: str, fraction: float | None) -> None:
        self.progress = title, fraction
        if self._cancelled:  # a cancel that came just before the call began
            self.data.cancel()

    @contextmanager
    def _turn(self) -> Iterator[None]:
        if not self._running.acquire(blocking=False):
            raise OptionError("Another step is still running. Wait for it, or cancel it.")
        self._cancelled, self.progress, self.data.progress = False, ("counting", None), self._note_progress
        try:
            yield
        finally:
            self.progress = self.data.progress = None
            self._running.release()
