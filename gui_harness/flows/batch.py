"""Runs a flow for each waiting row on one desktop, and decides after a failure whether it is safe to go on."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from gui_harness.core.element import Window
from gui_harness.core.errors import Stopped, UsageError
from gui_harness.core.result import Result
from gui_harness.flows.journal import Journal, Outcome
from gui_harness.flows.rows import Row
from gui_harness.language.steps import Step
from gui_harness.verbs import GoTo, Open

MOST_FAILURES_IN_A_ROW = 3
# After these, every other row would end the same way.
_FINAL_REASONS = ("desktop_lost", "usage", "denied")


@dataclass
class Batch:
    """Afterwards `halt` says why it ended early, if it did."""

    steps: Sequence[Step]
    journal: Journal
    replay: Callable[[Mapping[str, str]], Result]
    windows: Callable[[], Sequence[Window]]
    keep_going: bool = False
    halt: str = ""

    def run(self, rows: Sequence[Row]) -> Iterator[tuple[Row, Result]]:
        failures = 0
        for row in rows:
            before = self.windows()
            result = self._attempt(row)
            yield row, result
            if result.status == "stopped":
                raise Stopped(result.summary)
            failures = 0 if result.success else failures + 1
            if failures and row is not rows[-1] and (cause := self._cause_to_halt(result, before, failures)):
                self.halt = f"It went no further than row {row.number}, since {cause}."
                return

    def _attempt(self, row: Row) -> Result:
        earlier = self.journal.outcome(row)
        self.journal.begin(row)
        try:
            result = self.replay(row.variables)
        except UsageError:
            self.journal.finish(row, earlier)
            raise
        outcome = Outcome.of(result)
        # A retry that got nowhere does not undo what the first try did.
        self.journal.finish(row, earlier if earlier.touched and outcome.may_run else outcome)
        return result

    def _cause_to_halt(self, failed: Result, before: Sequence[Window], failures: int) -> str | None:
        if failed.reason in _FINAL_REASONS:
            return "the other rows would end the same way"
        if self.keep_going:
            return None
        if failures >= MOST_FAILURES_IN_A_ROW:
            return f"{failures} rows in a row failed"
        return left_in_doubt(self.steps, failed, before, self.windows())


def left_in_doubt(steps: Sequence[Step], failed: Result, before: Sequence[Window], now: Sequence[Window]) -> str | None:
    """Why the desktop may not be fit for another row after this failure."""
    known = {window.id for window in before}
    for window in now:
        if window.kind in ("dialog", "popup") and window.id not in known:
            return f'it left the dialog "{window.title}" open' if window.kind == "dialog" else "it left a menu open"
    untouched = not any(record.touched for record in failed.history)
    all_acted = not any(step.acts for step in steps[len(failed.history) - 1 :])
    starts_afresh = isinstance(steps[0].action, Open | GoTo)
    return None if untouched or all_acted or starts_afresh else "it left its work half done on the desktop"
