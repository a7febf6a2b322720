"""The commands that act: `run` and `replay`."""

import signal
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from gui_harness.cli.options import Common, Json, Variables, with_common
from gui_harness.cli.output import print_json
from gui_harness.cli.progress import Progress, print_result
from gui_harness.core.errors import Stopped, UsageError
from gui_harness.core.events import ApprovalRequest
from gui_harness.core.result import Result

if TYPE_CHECKING:
    from gui_harness.harness import Harness

Checks = Annotated[
    list[str] | None,
    typer.Option("--expect", metavar="CHECK", help="A check for the end, such as 'the file \"a.txt\" to exist'."),
]
MaxSeconds = Annotated[float | None, typer.Option(metavar="N", help="A limit on time.", rich_help_panel="Safety")]
MaxCost = Annotated[float | None, typer.Option(metavar="USD", help="A limit on money.", rich_help_panel="Safety")]
DryRun = Annotated[
    bool, typer.Option("--dry-run", help="Show the next action, and do nothing.", rich_help_panel="Safety")
]


def _rows(text: str, metavar: str | None, *names: str) -> Any:
    return typer.Option(*names, help=text, metavar=metavar, rich_help_panel="Rows", show_default=False)


@with_common()
def run(
    common: Common,
    task: Annotated[str, typer.Argument(metavar="TASK", help="Explicit steps, or with --model any task.")],
    planner: Annotated[str | None, typer.Option(metavar="NAME", help="steps, model or a plugin's.")] = None,
    save_flow: Annotated[Path | None, typer.Option(metavar="FILE", help="Save a successful run to replay.")] = None,
    variables: Variables = None,
    expect: Checks = None,
    max_steps: Annotated[
        int | None,
        typer.Option(metavar="N", help="Steps that a model may choose (default: 15).", rich_help_panel="Safety"),
    ] = None,
    max_seconds: MaxSeconds = None,
    max_cost: MaxCost = None,
    dry_run: DryRun = False,
    as_json: Json = False,
) -> int:
    """Carry out a task."""
    from gui_harness.session.settings import pairs

    values = pairs(variables or (), "--var")
    with attended(common) as gui:
        result = gui.run(
            task,
            max_steps=max_steps,
            max_seconds=max_seconds,
            max_cost=max_cost,
            variables=values,
            expect=expect or (),
            planner=planner,
            dry_run=dry_run,
            save_flow=save_flow,
        )
    return report(result, as_json)


@with_common()
def replay(
    common: Common,
    flow: Annotated[Path, typer.Argument(metavar="FLOW", help="A file of steps.")],
    variables: Variables = None,
    each: Annotated[Path | None, _rows("Run the flow for each row. Columns give the variables.", "ROWS.csv")] = None,
    results: Annotated[Path | None, _rows("Where the results go (default: ROWS.results.csv).", "FILE")] = None,
    retry: Annotated[list[int] | None, _rows("Run a row again that failed or was cut short.", "ROW")] = None,
    resume: Annotated[bool, _rows("Go on although the flow or finished rows were edited.", None, "--resume")] = False,
    keep_going: Annotated[bool, _rows("Go on after any failed row.", None, "--keep-going")] = False,
    expect: Checks = None,
    max_seconds: MaxSeconds = None,
    max_cost: MaxCost = None,
    dry_run: DryRun = False,
    as_json: Json = False,
) -> int:
    """Repeat a saved flow, with no model."""
    from gui_harness.session.settings import pairs

    values = pairs(variables or (), "--var")
    if each is not None:
        from gui_harness.cli.each import Each
        from gui_harness.cli.row_progress import RowProgress

        job = Each(each, results, values, expect or (), retry or (), resume, keep_going)
        limits, bar = {"max_seconds": max_seconds, "max_cost": max_cost}, RowProgress()
        with attended(common, None if dry_run else bar) as gui:
            if dry_run:
                return report(job.try_first(gui, flow, limits), as_json)
            return job.run(gui, flow, limits, bar, as_json)
    if results or retry or resume or keep_going:
        raise UsageError("--results, --retry, --resume and --keep-going need --each ROWS.csv.")
    with attended(common) as gui:
        result = gui.replay(
            flow, variables=values, expect=expect or (), max_seconds=max_seconds, max_cost=max_cost, dry_run=dry_run
        )
    return report(result, as_json)


@contextmanager
def attended(common: Common, display: Progress | None = None) -> Iterator["Harness"]:
    """A harness that shows its progress, asks on the terminal, and stops in good order on a first signal."""
    asking = stopping = False
    progress = display or Progress()

    def ask(request: ApprovalRequest) -> bool:
        nonlocal asking
        asking = True
        try:
            return progress.ask(request)
        finally:
            asking = False

    def stop(*_: object) -> None:
        nonlocal stopping
        if asking:
            raise Stopped("Stopped by the user.")
        if stopping:
            raise KeyboardInterrupt
        stopping = True
        gui.session.control.stop()

    on_terminal = sys.stdin is not None and sys.stdin.isatty() and sys.stderr.isatty()
    with closing(progress), common.open(on_event=progress, approve=ask if on_terminal else None) as gui:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, stop)
        yield gui


def report(result: Result, as_json: bool) -> int:
    if as_json:
        print_json(result.to_dict())
    else:
        print_result(result)
    if result.success or result.reason == "dry_run":
        return 0
    if result.status == "stopped":
        return Stopped.exit_code
    return 2 if result.reason == "usage" else 1
