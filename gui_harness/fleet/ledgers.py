"""Writes what the workers did into the logs that one desktop uses, so either can resume the other's."""

from __future__ import annotations

from collections.abc import Callable

from gui_harness.core.errors import HarnessError, Stopped
from gui_harness.core.model import Usage
from gui_harness.core.result import Result
from gui_harness.evaluation.log import Log
from gui_harness.evaluation.runner import Watch
from gui_harness.evaluation.suite import Record, Sample
from gui_harness.fleet.work import Ran
from gui_harness.flows.batch import MOST_FAILURES_IN_A_ROW, counts_as_failure
from gui_harness.flows.journal import CUT_SHORT, Journal, Outcome
from gui_harness.flows.rows import Row


class RowLedger:
    """For rows and tasks. Rows are `alike`, so one's failure says something of the rest, and a task's does not."""

    def __init__(
        self, journal: Journal, finished: Callable[[int, Result], None], *, alike: bool, keep_going: bool
    ) -> None:
        self._journal, self._finished, self._alike, self._keep_going = journal, finished, alike, keep_going
        self._earlier: dict[int, Outcome] = {}
        self._failures = 0

    def batch_of(self, item: Row) -> str:
        return ""

    def begin(self, item: Row) -> None:
        self._earlier[item.number] = self._journal.outcome(item)
        self._journal.begin(item)

    def undo(self, item: Row) -> None:
        self._journal.finish(item, self._earlier[item.number])

    def lose(self, item: Row, cause: str) -> None:
        summary = f"{cause} {CUT_SHORT.summary}"
        self._journal.finish(item, CUT_SHORT.model_copy(update={"summary": summary}))
        self._finished(item.number, Result("", "failed", CUT_SHORT.reason, summary, 0.0, (), Usage(), ""))

    def finish(self, item: Row, value: Ran) -> None:
        outcome, result = value
        earlier = self._earlier[item.number]
        # A retry that got nowhere does not undo what the first try did.
        self._journal.finish(item, earlier if earlier.touched and outcome.may_run else outcome)
        self._finished(item.number, result)
        # The hotkey on one desktop stops them all.
        if result.status == "stopped":
            raise Stopped(result.summary)
        counts = counts_as_failure(result) and (self._alike or result.reason == "model_error")
        self._failures = self._failures + 1 if counts else 0
        if self._alike and result.reason in ("usage", "denied"):
            raise HarnessError(f"The other rows would end as row {item.number} did.", reason=result.reason)
        if self._failures >= MOST_FAILURES_IN_A_ROW and not self._keep_going:
            said = f"{self._failures} failed in a row, so no more were begun. To go on regardless, pass --keep-going."
            raise HarnessError(said, reason="rows")


class SampleLedger:
    """An evaluation's log has only endings, so a sample that a stop cut short is scored in the next sitting."""

    def __init__(self, log: Log, watch: Watch) -> None:
        self._log, self._watch = log, watch

    def batch_of(self, item: Sample) -> str:
        return item.batch

    def begin(self, item: Sample) -> None:
        self._watch.before_sample()

    def undo(self, item: Sample) -> None:
        pass

    def lose(self, item: Sample, cause: str) -> None:
        self._log.add(item, Record("error", f"{cause} {CUT_SHORT.summary}", "unknown_outcome"))

    def finish(self, item: Sample, value: Record) -> None:
        self._log.add(item, value)
        self._watch.after_sample(value)
