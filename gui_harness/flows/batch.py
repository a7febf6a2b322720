"""Runs a flow for each waiting row on one desktop, and decides after a failure whether it is safe to go on."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from gui_harness.core.errors import Stopped, UsageError
from gui_harness.core.result import Result
from gui_harness.flows.journal import Journal, Outcome
from gui_harness.flows.rows import Row

MOST_FAILURES_IN_A_ROW = 3
# After these, every other row would end the same way.
_FINAL_REASONS = ("desktop_lost", "usage", "denied")


class RowFlow(Protocol):
    def begin(self) -> None: ...

    def row(self, variables: Mapping[str, str]) -> Result: ...

    def doubt(self, failed: Result) -> str | None:
        """Why the desktop may not be fit for more, after the last row failed."""

    def end(self, doubt: str | None) -> None: ...


def counts_as_failure(result: Result) -> bool:
    """A rejection is the flow working as it should."""
    return not result.success and result.reason != "rejected"


@dataclass
class Batch:
    flow: RowFlow
    keep_going: bool = False

    def run(self, journal: Journal, rows: Sequence[Row], finished: Callable[[int, Result], None]) -> str | None:
        """Returns why it ended early, if it did."""
        if not rows:
            return None
        self.flow.begin()
        failures, cause, row = 0, None, rows[0]
        for row in rows:
            result = self._attempt(journal, row)
            finished(row.number, result)
            if result.status == "stopped":
                raise Stopped(result.summary)
            failures = failures + 1 if counts_as_failure(result) else 0
            if cause := None if result.success else self._cause_to_halt(result, failures):
                break
        self.flow.end(cause)
        return f"It went no further than row {row.number}, since {cause}." if row is not rows[-1] else None

    def _attempt(self, journal: Journal, row: Row) -> Result:
        earlier = journal.outcome(row)
        journal.begin(row)
        try:
            result = self.flow.row(row.variables)
        except UsageError:
            journal.finish(row, earlier)
            raise
        outcome = Outcome.of(result)
        # A retry that got nowhere does not undo what the first try did.
        journal.finish(row, earlier if earlier.touched and outcome.may_run else outcome)
        return result

    def _cause_to_halt(self, failed: Result, failures: int) -> str | None:
        if failed.reason in _FINAL_REASONS:
            return "the other rows would end the same way"
        if self.keep_going:
            return None
        if failures >= MOST_FAILURES_IN_A_ROW:
            return f"{failures} rows in a row failed"
        return self.flow.doubt(failed)
