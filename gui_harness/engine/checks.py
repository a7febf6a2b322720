"""The checks that can make a run `verified`: they use no model, hold at the end, and did not hold at first."""

from __future__ import annotations

from collections.abc import Iterable

from gui_harness.engine.run_context import RunContext
from gui_harness.engine.step_context import StepContext
from gui_harness.language.checking import variables_in
from gui_harness.language.steps import Condition, Step


class Checks:
    def __init__(self, run: RunContext) -> None:
        self._run = run
        self._waiting: list[Step] = []
        self._held_at_first: dict[str, bool] = {}

    def add(self, checks: Iterable[Step]) -> None:
        self._waiting += [check for check in checks if check.text not in self._held_at_first]

    def take_baseline(self) -> None:
        """Try each check as early as it can be: at once, or when its variables have been read."""
        for check in self._waiting:
            if isinstance(check.action, Condition) and self._run.values.keys() >= set(variables_in(check.text)):
                self._held_at_first[check.text] = check.action.is_met(StepContext(self._run, check, 0))
        self._waiting = [check for check in self._waiting if check.text not in self._held_at_first]

    def proves_a_change(self, passed: Step) -> bool:
        return self._held_at_first.get(passed.text) is False
