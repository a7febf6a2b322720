"""The planner that needs no model: it walks the steps of a task or a flow."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from gui_harness.engine.executor import Performed
from gui_harness.engine.loop import Ending, Loop, Planner
from gui_harness.language.steps import Step


class StepFailed(Exception):
    def __init__(self, performed: Performed) -> None:
        self.performed = performed


@dataclass
class WrittenSteps:
    """`fallback` takes the whole task when its first step cannot start."""

    steps: Sequence[Step]
    fallback: Planner | None = None

    def __call__(self, loop: Loop) -> Ending:
        acting = [index for index, step in enumerate(self.steps) if step.acts and not step.optional]
        loop.checks.add(self.steps[max(acting, default=-1) + 1 :])
        try:
            walk(loop, self.steps)
        except StepFailed as failure:
            failed = failure.performed
            never_began = failed.record.number == 1 and not failed.touched
            if self.fallback and never_began and failed.error and failed.error.reason == "not_found":
                return self.fallback(loop)
            return Ending.of_failure(failed)
        count = len(loop.history)
        return Ending("done", None, "The step was done." if count == 1 else f"All {count} steps were done.")


def walk(loop: Loop, steps: Sequence[Step]) -> None:
    for step in steps:
        if (performed := loop.perform(step)).error:
            raise StepFailed(performed)
