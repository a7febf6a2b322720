"""The planner that needs no model: it follows explicit steps, or a flow."""

from __future__ import annotations

from collections.abc import Sequence

from gui_harness.engine.checks import Checks
from gui_harness.engine.executor import Performed
from gui_harness.language.steps import Step
from gui_harness.planners.base import Ending, Planner


class ExplicitPlanner:
    """`fallback` takes the whole task when its first step cannot start."""

    def __init__(self, steps: Sequence[Step], checks: Checks, fallback: Planner | None = None) -> None:
        self._steps = steps
        self._fallback = fallback
        self._handed_over = False
        last_action = max((index for index, step in enumerate(steps) if step.acts and not step.optional), default=-1)
        checks.add(steps[last_action + 1 :])

    def next(self, history: Sequence[Performed]) -> Step | Ending:
        last = history[-1] if history else None
        if last and last.error and len(history) == 1 and not last.touched and last.error.reason == "not_found":
            self._handed_over = True
        if self._fallback and self._handed_over:
            return self._fallback.next(history)
        if last and last.error:
            return Ending.of_failure(last)
        if len(history) < len(self._steps):
            return self._steps[len(history)]
        return Ending(
            "done", None, "The step was done." if len(history) == 1 else f"All {len(history)} steps were done."
        )
