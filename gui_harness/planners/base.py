"""What the loop asks of a planner."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from gui_harness.core.errors import HarnessError, Stopped
from gui_harness.core.result import Status
from gui_harness.engine.executor import Performed
from gui_harness.language.steps import Step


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
        summary = f"Step {failed.record.number} failed: {failed.record.step}\n{failed.record.evidence}{untouched}"
        return cls("failed", failed.error.reason, summary)


class Planner(Protocol):
    def next(self, history: Sequence[Performed]) -> Step | Ending: ...
