"""A flow on one desktop, run for row after row between its once-only blocks."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from gui_harness.core.element import Window
from gui_harness.core.errors import HarnessError, Stopped
from gui_harness.core.result import Result
from gui_harness.core.table import TextTable
from gui_harness.flows.reading import Flow
from gui_harness.language.blocks import AFTER, BEFORE, RECOVERY, of_each_row, once
from gui_harness.language.steps import Step, flatten
from gui_harness.planners.written import WrittenSteps
from gui_harness.session.run import Run
from gui_harness.session.session import Session
from gui_harness.verbs import GoTo, Open


@dataclass
class Replay:
    """Each row starts with the values that `before the first row` left, and with none of another row's."""

    session: Session
    flow: Flow
    new_run: Callable[[Mapping[str, str]], Run]
    variables: Mapping[str, str] = field(default_factory=dict)
    _values: dict[str, str] = field(default_factory=dict)
    _tables: dict[str, TextTable] = field(default_factory=dict)
    # Of the last row: how its steps ended, and the windows before it.
    _last: tuple[WrittenSteps, Sequence[Window]] | None = None

    def begin(self) -> None:
        """Raises unless the desktop is now ready for rows."""
        if once(self.flow.steps, BEFORE):
            self._run({}).require_able(self.flow.steps)
            context = self._once(BEFORE).context
            self._values, self._tables = context.captured, context.tables

    def row(self, variables: Mapping[str, str]) -> Result:
        run = replace(self._run(variables), repeats=self._last is not None)
        planner = run.planner([*of_each_row(self.flow.steps), *once(self.flow.steps, RECOVERY)])
        self._last = planner, self.session.windows()
        return run.flow(self.flow, planner)

    def end(self, doubt: str | None) -> None:
        """Those steps may save or send, and so they too need a desktop in a known state."""
        if once(self.flow.steps, AFTER) and doubt:
            self.session.notify(f"`{AFTER}` was not run, since {doubt}.")
        elif once(self.flow.steps, AFTER):
            self._once(AFTER)

    def doubt(self, failed: Result) -> str | None:
        assert self._last is not None
        planner, before = self._last
        if dialog := _left_open(before, self.session.windows()):
            return dialog
        if planner.recovered is False:
            return f"`{RECOVERY}` failed too"
        # A row that is rejected, or recovered from, has been left as its author meant.
        meant = planner.recovered or failed.reason == "rejected"
        untouched = not any(record.touched for record in failed.history)
        if meant or untouched or not planner.unfinished or _starts_afresh(planner.steps):
            return None
        return "it left its work half done on the desktop"

    def _run(self, variables: Mapping[str, str]) -> Run:
        run = self.new_run({**self.variables, **variables})
        return replace(run, carried=self._values, tables=self._tables)

    def _once(self, when: str) -> Run:
        run = replace(self._run({}), expect=())
        result = run.flow(self.flow, run.planner(once(self.flow.steps, when)))
        if result.status == "stopped":
            raise Stopped(result.summary)
        if not result.success:
            reason = "closing" if when == AFTER else result.reason
            raise HarnessError(f"`{when}` failed. {result.summary}\nIts trace: {result.run_dir}", reason=reason)
        return run


def _left_open(before: Sequence[Window], now: Sequence[Window]) -> str | None:
    known = {window.id for window in before}
    for window in now:
        if window.kind in ("dialog", "popup") and window.id not in known:
            return f'it left the dialog "{window.title}" open' if window.kind == "dialog" else "it left a menu open"
    return None


def _starts_afresh(steps: Sequence[Step]) -> bool:
    return isinstance(next((step.action for step in flatten(steps) if step.action.acts), None), Open | GoTo)
