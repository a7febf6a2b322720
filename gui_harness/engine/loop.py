"""The one loop: a planner chooses a step, the step is performed and verified, and the planner chooses again."""

from __future__ import annotations

import time
from dataclasses import dataclass, field
from functools import partial

from gui_harness.core.errors import HarnessError
from gui_harness.core.events import RunFinished, RunStarted
from gui_harness.core.result import Result
from gui_harness.engine.checks import Checks
from gui_harness.engine.executor import Performed, perform
from gui_harness.engine.run_context import RunContext
from gui_harness.planners.base import Ending, Planner

# A sandbox may be closed as soon as the run ends, while its program is still saving.
_LAST_EFFECT_SECONDS = 0.6


@dataclass
class Loop:
    run: RunContext
    planner: Planner
    checks: Checks
    history: list[Performed] = field(default_factory=list)

    def start(self, start: RunStarted) -> Result:
        began = time.monotonic()
        try:
            self.run.emit(start)
            ending = self._turn_until_the_end()
        except HarnessError as error:
            ending = Ending.of_error(error)
        except KeyboardInterrupt:
            self._finish(start, Ending("stopped", "stopped", "Stopped by the user."), began)
            raise
        return self._finish(start, ending, began)

    def _turn_until_the_end(self) -> Ending:
        run = self.run
        while True:
            decision = self.planner.next(self.history)
            if isinstance(decision, Ending):
                if decision.status == "done" and not self._proof():
                    run.calm(run.pressed_at, _LAST_EFFECT_SECONDS)
                return decision
            run.control.check()
            self.checks.take_baseline()
            work = partial(perform, run, decision, len(self.history) + 1)
            self.history.append(run.phase("act", run.secrets.redact(decision.text), work))
            if self.history[-1].record.outcome == "planned":
                return Ending("stopped", "dry_run", f"Dry run. The next action would be: {decision.text}")

    def _proof(self) -> Performed | None:
        """A check that passed after the last action, and did not hold at first."""
        for performed in reversed(self.history):
            if performed.touched:
                return None
            if performed.record.outcome == "done" and self.checks.proves_a_change(performed.step):
                return performed
        return None

    def _finish(self, start: RunStarted, ending: Ending, began: float) -> Result:
        run, redact = self.run, self.run.secrets.redact
        if ending.status == "done" and (proof := self._proof()):
            ending = Ending("verified", None, f"{ending.summary} Checked: {proof.record.evidence}.")
        result = Result(
            start.task,
            ending.status,
            ending.reason,
            redact(ending.summary),
            time.monotonic() - began,
            tuple(performed.record for performed in self.history),
            run.meter.usage,
            start.run_dir,
            {name: redact(value) for name, value in run.captured.items()},
        )
        run.emit(RunFinished(result))
        return result
