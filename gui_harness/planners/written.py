"""The planner that needs no model: it walks the tree of steps of a task or a flow."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from itertools import takewhile

from gui_harness.core.errors import BudgetExceeded, HarnessError
from gui_harness.core.numbers import Numeral, decimal_mark
from gui_harness.core.result import Nesting
from gui_harness.core.table import TextTable
from gui_harness.core.verb import Verb
from gui_harness.engine.executor import Performed
from gui_harness.engine.loop import Ending, Loop, Planner
from gui_harness.engine.step_context import StepContext
from gui_harness.language import values
from gui_harness.language.blocks import (
    AFTER,
    BEFORE,
    MOST_ROUNDS,
    RECOVERY,
    Do,
    ForEach,
    If,
    Repeat,
    Try,
    of_each_row,
    once,
)
from gui_harness.language.checking import ERROR, names_used
from gui_harness.language.steps import Block, Condition, Offscreen, Step
from gui_harness.language.values import BadValue
from gui_harness.verbs.deciding import Decide
from gui_harness.verbs.values import value_of

MOST_STEPS = 1_000_000
_LOOKAHEAD = 50
# After these it is not for the flow to go on.
_NEVER_CAUGHT = ("stopped", "dry_run", "denied", "budget", "unknown_outcome", "desktop_lost", "usage", "rejected")
Within = tuple[Nesting, ...]


class StepFailed(Exception):
    def __init__(self, performed: Performed) -> None:
        assert performed.error is not None
        self.performed, self.reason = performed, performed.error.reason


@dataclass
class WrittenSteps:
    """`fallback` takes the whole task when its first step cannot start."""

    steps: Sequence[Step]
    fallback: Planner | None = None
    # Given the steps from one that failed, it does some of them another way and says how many. 0 leaves the failure.
    replan: Callable[[Loop, Sequence[Step]], int] | None = None
    # After a failure: whether a step that acts was left undone, and how `after a failed row` went, if it ran.
    unfinished: bool = field(default=False, init=False)
    recovered: bool | None = field(default=None, init=False)
    _replanned: list[str] = field(default_factory=list, init=False)

    def __call__(self, loop: Loop) -> Ending:
        walker = Walker(loop)
        loop.checks.add(reversed([*_closing_checks(of_each_row(self.steps) or self.steps)]))
        try:
            walker.walk(once(self.steps, BEFORE))
            self._row(walker)
            walker.walk(once(self.steps, AFTER))
        except StepFailed as failure:
            failed = failure.performed
            never_began = failed.record.number == 1 and not failed.touched and not failed.record.within
            if self.fallback and never_began and failure.reason == "not_found":
                loop.checks.upcoming = None
                return self.fallback(loop)
            if failure.reason == "rejected":
                return Ending("failed", "rejected", str(failed.error))
            return Ending.of_failure(failed)
        if self._replanned:
            lines = " and ".join(self._replanned)
            return Ending("done", None, f"The flow was done. A model found another way at line {lines}.")
        return Ending("done", None, _tally([performed.record.outcome for performed in loop.history]))

    def _row(self, walker: Walker) -> None:
        steps = of_each_row(self.steps)
        resume_at = 0
        for index, step in enumerate(steps):
            if index < resume_at:
                continue
            try:
                walker.walk([step], after=steps[index + 1 : index + _LOOKAHEAD])
            except StepFailed as failure:
                if self.replan and (done := self.replan(walker.loop, steps[index:])):
                    resume_at = index + done
                    self._replanned.append(str(step.line))
                    continue
                self.unfinished = any(each.acts for each in steps[index:])
                with suppress(StepFailed):
                    self._recover(walker, failure)
                raise

    def _recover(self, walker: Walker, failure: StepFailed) -> None:
        if failure.reason not in _NEVER_CAUGHT and (recovery := once(self.steps, RECOVERY)):
            self.recovered = False
            with walker.binding({ERROR: failure.performed.record.evidence}):
                walker.walk(recovery)
            self.recovered = True
        if self.recovered or failure.reason == "rejected":
            walker.walk(once(self.steps, AFTER))


def _tally(outcomes: Sequence[str]) -> str:
    """The count is the result's `steps_taken`, which leaves out those that were skipped."""
    taken = len(outcomes) - (skipped := outcomes.count("skipped"))
    if skipped:
        return f"{taken} step{' was' if taken == 1 else 's were'} done, and {skipped} skipped."
    return "The step was done." if taken == 1 else f"All {taken} steps were done."


def _closing_checks(steps: Sequence[Step]) -> Iterator[Step]:
    """The steps that nothing which acts can follow."""
    for step in reversed(steps):
        yield from (*_closing_checks(step.body), *_closing_checks(step.otherwise))
        if step.acts and not step.optional and not isinstance(step.action, If):
            return
        if not isinstance(step.action, Block | Offscreen):
            yield step


@dataclass(frozen=True)
class _Entering(Offscreen):
    """Works out what a block needs, as a step of its own, so that a bad value fails like any other step."""

    block: Verb
    work: Callable[[StepContext], str]

    def perform(self, turn: StepContext) -> str:
        return self.work(turn)


@dataclass(frozen=True)
class Walker:
    loop: Loop

    def walk(self, steps: Sequence[Step], within: Within = (), after: Sequence[Step] = ()) -> None:
        for index, step in enumerate(steps):
            inside = (*within, Nesting(self.loop.run.secrets.redact(step.text), step.line))
            match step.action:
                case If(condition):
                    taken = self._perform(step, within, Decide(condition))
                    self.walk(step.body, inside) if taken else self.walk(step.otherwise, within)
                case ForEach() as action:
                    self._for_each(step, action, inside)
                case Repeat() as action:
                    self._repeat(step, action, inside)
                case Try():
                    self._try(step, inside)
                case Do() as action:
                    self._call(step, action, inside)
                case Block():
                    self.walk(step.body, inside)
                case action:
                    if step.acts:
                        self.loop.checks.upcoming = self._checks_among(steps[index + 1 : index + _LOOKAHEAD], after)
                    self._perform(step, within, action)

    def _checks_among(self, following: Sequence[Step], after: Sequence[Step]) -> list[Step]:
        """Those that come before the next action that is sure to be done. A block's end may be the flow's."""
        ahead = [*following, *after[:_LOOKAHEAD]]
        passive = list(takewhile(lambda step: step.optional or not step.acts, ahead))
        checks = [each for each in passive if isinstance(each.action, Condition) and not each.optional]
        ends = len(passive) == len(ahead) or isinstance(ahead[len(passive)].action, If)
        on_screen = [each for each in checks if not isinstance(each.action, Offscreen)]
        return on_screen or (self.loop.checks.closing if ends else [])

    def _perform(self, step: Step, within: Within, action: Verb) -> bool:
        """False when it was skipped."""
        if len(self.loop.history) >= MOST_STEPS:
            raise BudgetExceeded(f"The run reached its limit of {MOST_STEPS:,} steps. Do the job in parts.")
        performed = self.loop.perform(replace(step, action=action, body=(), otherwise=(), within=within))
        if performed.error:
            raise StepFailed(performed)
        return performed.record.outcome == "done"

    @contextmanager
    def binding(self, names: Mapping[str, str]) -> Iterator[None]:
        """These have their values only for the time of a block."""
        captured = self.loop.run.captured
        hidden = {name: captured[name] for name in names if name in captured}
        captured.update(names)
        try:
            yield
        finally:
            for name in names:
                captured.pop(name, None)
            captured.update(hidden)

    def _try(self, step: Step, inside: Within) -> None:
        try:
            self.walk(step.body, inside)
            return
        except StepFailed as failure:
            if failure.reason in _NEVER_CAUGHT:
                raise
            error = failure.performed.record.evidence
        with self.binding({ERROR: error}):
            self.walk(step.otherwise, inside[:-1])

    def _call(self, step: Step, action: Do, inside: Within) -> None:
        given: dict[str, str] = {}

        def work_out(turn: StepContext) -> str:
            given.update((name, value_of(turn, expression)) for name, expression in action.arguments)
            for name, value in given.items():
                turn.run.require_assignable(name, value)
            return ", ".join(f'{name} is "{turn.run.secrets.redact(value)[:200]}"' for name, value in given.items())

        if action.arguments:
            self._perform(step, inside[:-1], _Entering(action, work_out))
        with self.binding(given):
            self.walk(step.body, inside)

    def _for_each(self, step: Step, action: ForEach, inside: Within) -> None:
        columns: dict[str, list[str]] = {}

        def find_columns(turn: StepContext) -> str:
            table = turn.run.tables[action.table]
            for name in _cells_used(step.body, action.name):
                columns[name] = _column(table, name, action.name)
            return f"{len(table.rows)} rows"

        self._perform(step, inside[:-1], _Entering(action, find_columns))
        for index in range(len(self.loop.run.tables[action.table].rows)):
            with self.binding({name: cells[index] for name, cells in columns.items()}):
                self._round(step, inside, index + 1)

    def _repeat(self, step: Step, action: Repeat, inside: Within) -> None:
        rounds = 0

        def count(turn: StepContext) -> str:
            nonlocal rounds
            asked = values.number(value_of(turn, action.times)).value
            if not 0 <= asked <= MOST_ROUNDS or asked != int(asked):
                raise BadValue(f"A loop takes a whole number of rounds up to {MOST_ROUNDS:,}, and not {asked}.")
            rounds = int(asked)
            return f"{'at most ' if action.until else ''}{rounds} rounds"

        self._perform(step, inside[:-1], _Entering(replace(action, until=None), count))
        for number in range(1, rounds + 1):
            if action.until and self._perform(step, _in_round(inside, number), Decide(action.until)):
                return
            self._round(step, inside, number)
        if action.until:
            self._perform(step, inside[:-1], Decide(action.until, f"It is not so after {rounds} rounds"))

    def _round(self, step: Step, inside: Within, number: int) -> None:
        self.walk(step.body, _in_round(inside, number))


def _in_round(inside: Within, number: int) -> Within:
    return (*inside[:-1], replace(inside[-1], round=number))


def _cells_used(steps: Sequence[Step], row: str) -> Iterator[str]:
    for step in steps:
        yield from (name for name in names_used(step.action) if name.partition(".")[0] == row)
        hides_it = isinstance(step.action, ForEach) and step.action.name == row
        yield from () if hides_it else _cells_used([*step.body, *step.otherwise], row)


def _column(table: TextTable, name: str, row: str) -> list[str]:
    if name == row and len(table.columns) != 1:
        raise HarnessError(f"${{{row}}} is a row. Name a column, as in ${{{row}.{table.columns[0]}}}.", reason="usage")
    index = 0 if name == row else table.column(name.partition(".")[2])
    cells = [each[index] for each in table.rows]
    # Next to 9.50, there is no doubt about 1,234.
    mark = decimal_mark(cells)
    return [Numeral.of(cell, mark) for cell in cells] if mark else cells
