"""The one loop: a planner chooses a step, the step is performed and verified, and the planner chooses again."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

from gui_harness.core.desktop import Recovering
from gui_harness.core.errors import HarnessError, Stopped
from gui_harness.core.events import RunFinished, RunStarted
from gui_harness.core.result import Result, Status
from gui_harness.engine.checks import Checks
from gui_harness.engine.executor import Performed, perform
from gui_harness.engine.run_context import RunContext
from gui_harness.language.steps import Condition, Step

# A sandbox may be closed as soon as the run ends, while its program is still saving.
_LAST_EFFECT_SECONDS = 0.6


@dataclass(frozen=True)
class Ending:
    """The loop raises `done` to `verified` when a check has earned it."""

    status: Status
    reason: str | None
    summary: str

    @classmethod
    def of_error(cls, error: HarnessError) -> Ending:
        return cls("stopped" if isinstance(error, Stopped) else "failed", error.reason, str(error))

    @classmethod
    def of_failure(cls, failed: Performed) -> Ending:
        assert failed.error is not None
        if isinstance(failed.error, Stopped):
            return cls.of_error(failed.error)
        untouched = "" if failed.touched or not failed.step.acts else "\nThe step did nothing."
        rounds = "".join(f", round {block.round}" for block in failed.record.within if block.round)
        where = f" ({failed.step.place.rstrip(': ')}{rounds})" if failed.record.within else ""
        summary = (
            f"Step {failed.record.number} failed{where}: {failed.record.step}\n{failed.record.evidence}{untouched}"
        )
        return cls("failed", "unknown_outcome" if failed.record.effect == "unknown" else failed.error.reason, summary)


# It has the loop perform the steps that it chooses, and says how the run ends.
Planner = Callable[["Loop"], Ending]


@dataclass
class Loop:
    run: RunContext
    checks: Checks
    history: list[Performed] = field(default_factory=list)
    needs_proof: bool = False

    def start(self, start: RunStarted, planner: Planner) -> Result:
        began = time.monotonic()
        try:
            self.run.emit(start)
            ending = planner(self)
            if ending.status == "done" and not self._proof():
                self.run.calm("press", _LAST_EFFECT_SECONDS)
                self.run.entered.require_unchanged()
        except HarnessError as error:
            ending = Ending.of_error(error)
        except KeyboardInterrupt:
            self._finish(start, Ending("stopped", "stopped", "Stopped by the user."), began)
            raise
        return self._finish(start, ending, began)

    def perform(self, step: Step) -> Performed:
        run = self.run
        run.control.check()
        if step.action.leaves_page and isinstance(run.desktop, Recovering) and not run.dry_run:
            run.desktop.recover()
        work = partial(perform, run, step, len(self.history) + 1, self.checks)
        self.history.append(run.phase("act", run.secrets.redact(step.text), work))
        if self.history[-1].record.outcome == "planned":
            raise Stopped(f"Dry run. The next action would be: {step.text}", reason="dry_run")
        return self.history[-1]

    def _proof(self) -> Performed | None:
        """A check that passed after the last action, and did not hold at first."""
        for performed in reversed(self.history):
            if performed.touched:
                return None
            by_model = performed.record.usage.model_calls > 0
            if performed.record.outcome == "done" and not by_model and self.checks.proves_a_change(performed.step):
                return performed
        return None

    def _judged(self, done: Ending) -> Ending:
        unread = ", ".join(
            str(each.record.number) for each in self.history[-50:] if each.record.effect == "unconfirmed"
        )
        summary = f"{done.summary} Not read back: step {unread}." if unread else done.summary
        if proof := self._proof():
            return Ending("verified", None, f"{summary} Checked: {proof.record.evidence}.")
        acted = any(each.touched for each in self.history)
        checked = bool(self.history) and isinstance(self.history[-1].step.action, Condition)
        if checked and acted:
            summary += " The last check proves nothing, since it was not seen to change with the last action."
        if self.needs_proof and acted:
            fix = "End with a check that is false before the last action, and true after it."
            return Ending("failed", "unverified", f"{summary} --strict accepts only a verified run. {fix}")
        return replace(done, summary=summary)

    def _finish(self, start: RunStarted, ending: Ending, began: float) -> Result:
        run, redact = self.run, self.run.secrets.redact
        ending = self._judged(ending) if ending.status == "done" else ending
        result = Result(
            start.task,
            ending.status,
            ending.reason,
            redact(ending.summary),
            time.monotonic() - began,
            tuple(performed.record for performed in self.history),
            run.meter.usage,
            start.run_dir,
            {name: str(redact(value)) for name, value in run.captured.items()},
            tables={name: table.redacted(redact).records() for name, table in run.tables.items()},
        )
        run.emit(RunFinished(result))
        return result
