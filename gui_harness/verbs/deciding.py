"""Judges the condition of an `if` or a `repeat until`."""

from __future__ import annotations

from dataclasses import dataclass

from gui_harness.core.errors import HarnessError
from gui_harness.core.verb import Verb
from gui_harness.engine.step_context import Skipped, StepContext
from gui_harness.language.steps import Condition, Offscreen
from gui_harness.verbs.reading import Expect

# What the last input brings may be a moment late.
_CALM_SECONDS = 0.4


@dataclass(frozen=True)
class Decide(Verb):
    """The step is `done` when the condition holds, and `skipped` when it does not, or fails if there is a `fault`."""

    condition: Condition
    fault: str = ""

    acts = False

    def perform(self, turn: StepContext) -> str:
        holds, seen = self.condition.judge(turn) if isinstance(self.condition, Offscreen) else self._look(turn)
        if holds is None:
            raise HarnessError(f"The condition is neither true nor false: {seen}.", reason="undecided")
        if not holds:
            raise HarnessError(f"{self.fault}: {seen}.", reason="expectation") if self.fault else Skipped(f"no: {seen}")
        return f"yes: {seen}"

    def _look(self, turn: StepContext) -> tuple[bool | None, str]:
        run = turn.run
        within = self.condition.seconds if isinstance(self.condition, Expect) else None
        for kind in run.sent_at:
            run.calm(kind, _CALM_SECONDS)
        # A control that is asked about is waited for, like any target.
        for _ in run.screen.tries(run.timeout if within is None else within):
            holds, seen = self.condition.judge(turn)
            if holds or (holds is False and within is None):
                break
        return holds, seen
