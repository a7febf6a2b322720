"""Whether a check that passed proves the last action: it was false just before that, or was seen to be renewed."""

from __future__ import annotations

import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from gui_harness.core.errors import HarnessError
from gui_harness.engine import objections
from gui_harness.engine.objections import Before
from gui_harness.engine.run_context import RunContext
from gui_harness.engine.step_context import StepContext
from gui_harness.language.checking import variables_in
from gui_harness.language.steps import Condition, Observation, Step

# How long after an action a check that held before it is watched for a sign of life.
_RENEWAL_SECONDS = 0.6
_MOST_BASELINES = 8


@dataclass
class Checks:
    run: RunContext
    # The checks that follow the next action, when the planner knows them. Otherwise any closing one may.
    upcoming: Sequence[Step] | None = None
    _closing: dict[str, Step] = field(default_factory=dict)
    # A file keeps what any action did to it, so it need only have been otherwise at the start.
    _at_first: dict[str, bool] = field(default_factory=dict)
    _baselines: dict[str, Observation] = field(default_factory=dict)
    _before: Before | None = None
    _proven: set[str] = field(default_factory=set)

    def add(self, closing: Iterable[Step]) -> None:
        self._closing |= {step.text: step for step in closing if isinstance(step.action, Condition)}

    @property
    def closing(self) -> list[Step]:
        return list(self._closing.values())[-_MOST_BASELINES:]

    def proves_a_change(self, passed: Step) -> bool:
        return passed.text in self._proven

    def before_input(self, turn: StepContext) -> None:
        checks = [each for each in (self.closing if self.upcoming is None else self.upcoming) if self._can_try(each)]
        self._proven.clear()
        self._baselines = {}
        loads_page = turn.step.action.leaves_page and self.run.screen.page
        for check in checks[-_MOST_BASELINES:]:
            is_new = loads_page and not _is_lasting(check)
            self._baselines[check.text] = Observation(False) if is_new else self._look(check)
        for check in self.closing:
            if _is_lasting(check) and check.text not in self._at_first and self._can_try(check):
                self._at_first[check.text] = (self._baselines.get(check.text) or self._look(check)).met
        stale = any(each.met for each in self._baselines.values())
        self._before = objections.take_stock(turn, look=stale) if checks and turn.step.action.sends == "press" else None

    def _can_try(self, check: Step) -> bool:
        return isinstance(check.action, Condition) and self.run.values.keys() >= set(variables_in(check.text))

    def _look(self, check: Step) -> Observation:
        assert isinstance(check.action, Condition)
        return check.action.observe(StepContext(self.run, check, 0), everywhere=True)

    def after_passing(self, turn: StepContext) -> None:
        """Raises when the check proves nothing, and there is evidence that the action failed."""
        step, seen = turn.step, turn.observed
        if seen is None or not isinstance(step.action, Condition):
            return
        self.run.interruptions.accept(seen.windows)
        is_last = bool(self.upcoming) and step.text == (self.upcoming or ())[-1].text
        if not self._proves(turn, seen) and is_last and not self._proven and self._before:
            seen = self._await_renewal(turn, step.action, seen)
        if self._proves(turn, seen):
            self._proven.add(step.text)
            against = objections.to_success(self.run, self._before, seen.text) if self._before else None
        elif is_last and not self._proven and self._before:
            against = objections.to_stale(self.run, self._before, seen.text, closing=step.text in self._closing)
        else:
            against = None
        if against:
            raise HarnessError(against, reason="expectation")
        self.run.entered.accept(seen.places)

    def _proves(self, turn: StepContext, seen: Observation) -> bool:
        baseline = self._baselines.get(turn.step.text)
        if seen.empty or self._at_first.get(turn.step.text) is False:
            return not seen.empty
        return baseline is not None and (not baseline.met or turn.lapsed or bool(seen.signs - baseline.signs))

    def _await_renewal(self, turn: StepContext, check: Condition, seen: Observation) -> Observation:
        if not seen.text:
            return seen
        for _ in self.run.screen.tries(self.run.sent_at["press"] + _RENEWAL_SECONDS - time.monotonic()):
            if not (seen := check.observe(turn)).met:
                turn.lapsed = True
                check.perform(turn)
                return turn.observed or seen
            if self._proves(turn, seen):
                break
        return seen


def _is_lasting(check: Step) -> bool:
    return "files" in check.action.needs
