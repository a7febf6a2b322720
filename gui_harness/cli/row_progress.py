"""A progress bar over the rows of `replay --each`."""

from __future__ import annotations

from rich import progress

from gui_harness.cli.output import as_text
from gui_harness.cli.progress import Progress
from gui_harness.core import events


class RowProgress(Progress):
    """Gives a line to each row, and to a step only when it needed a repair."""

    def __init__(self) -> None:
        super().__init__()
        columns = progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeRemainingColumn()
        step = progress.TextColumn("{task.description}", style="dim", markup=False)
        self._bar = progress.Progress(*columns, step, console=self._console, redirect_stdout=False)
        self._task = self._bar.add_task("")

    def __call__(self, event: events.Event) -> None:
        match event:
            case events.StepStarted():
                self._bar.update(self._task, description=as_text(" ".join(event.step.split())[:50]).plain)
            case events.StepFinished(record) if record.repair:
                self._console.print(as_text(f"repaired: {record.repair}", "yellow"))
            case events.RowsStarted(total, waiting):
                if done := total - waiting:
                    self._console.print(as_text(f"{done} of {total} rows were run before, and are left alone."))
                self._bar.update(self._task, total=total, completed=done)
                self._bar.start()
            case events.RowFinished(number, result):
                self._bar.advance(self._task)
                if result.success:
                    self._console.print(as_text(f"✓ row {number}: {result.status}, {result.total_time:.1f} s", "green"))
                else:
                    self._console.print(as_text(f"✗ row {number}: {result.summary}", "red"))
            case events.Notice():
                super().__call__(event)

    def close(self) -> None:
        self._bar.update(self._task, description="")
        self._bar.stop()

    def ask(self, request: events.ApprovalRequest) -> bool:
        self._bar.stop()
        try:
            return super().ask(request)
        finally:
            self._bar.start()
