"""The commands that act: `run` and `replay`."""

import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from gui_harness.cli.options import Common, Json, option, with_common, with_flags
from gui_harness.cli.output import as_text, console, print_json
from gui_harness.cli.progress import Progress, print_result
from gui_harness.core.errors import Stopped, UsageError
from gui_harness.core.events import ApprovalRequest
from gui_harness.core.result import ObjectiveResult, Result, RowsResult
from gui_harness.core.target import fill

if TYPE_CHECKING:
    from gui_harness.harness import Harness

_safety, _rows, _repair = partial(option, "Safety"), partial(option, "Rows"), partial(option, "Repair")
MaxSteps = Annotated[int | None, _safety("--max-steps", "Steps that a model may choose (default: 15).", "N")]
DryRun = Annotated[bool, _safety("--dry-run", "Show the next action, and do nothing.")]


@dataclass
class RunFlags:
    variables: Annotated[list[str] | None, option(None, "--var", "A value for ${NAME}.", "NAME=VALUE")] = None
    expect: Annotated[
        list[str] | None,
        option(None, "--expect", "A last check, such as 'the file \"a.txt\" to exist'.", "CHECK"),
    ] = None
    max_seconds: Annotated[float | None, _safety("--max-seconds", "A limit on time.", "N")] = None
    max_cost: Annotated[float | None, _safety("--max-cost", "A limit on money.", "USD")] = None
    as_json: Json = False

    def arguments(self) -> dict[str, Any]:
        """As `Harness.run` and `Harness.replay` take them."""
        from gui_harness.session.settings import pairs

        limits = {"max_seconds": self.max_seconds, "max_cost": self.max_cost}
        return {"variables": pairs(self.variables or (), "--var"), "expect": self.expect or (), **limits}


@dataclass
class RowFlags:
    sheet: Annotated[str | None, _rows("--sheet", "The workbook's sheet that has the rows.", "NAME")] = None
    results: Annotated[Path | None, _rows("--results", "Where they go (default: ROWS.results.csv).", "FILE")] = None
    retry: Annotated[list[int] | None, _rows("--retry", "Run a row again that is not verified.", "ROW")] = None
    resume: Annotated[bool, _rows("--resume", "Go on although the work or finished rows were edited.")] = False
    keep_going: Annotated[bool, _rows("--keep-going", "Go on after any failed row, whatever it left behind.")] = False
    encoding: Annotated[str | None, _rows("--encoding", "The file's, such as cp1251 or shift_jis.", "NAME")] = None


@with_common()
@with_flags(flags=RunFlags)
def run(
    common: Common,
    flags: RunFlags,
    task: Annotated[str, typer.Argument(metavar="TASK", help="Explicit steps, or with --model any task.")],
    planner: Annotated[
        str | None, typer.Option(metavar="NAME", help="steps, model, computer-use or a plugin's.")
    ] = None,
    save_flow: Annotated[Path | None, typer.Option(metavar="FILE", help="Save a successful run to replay.")] = None,
    max_steps: MaxSteps = None,
    dry_run: DryRun = False,
) -> int:
    """Carry out a task."""
    given = flags.arguments()
    with attended(common) as gui:
        result = gui.run(task, planner=planner, max_steps=max_steps, dry_run=dry_run, save_flow=save_flow, **given)
    return report(result, flags.as_json)


@with_common()
@with_flags(flags=RunFlags, rows=RowFlags)
def replay(
    common: Common,
    flags: RunFlags,
    rows: RowFlags,
    flow: Annotated[Path, typer.Argument(metavar="FLOW", help="A file of steps.")],
    each: Annotated[Path | None, _rows("--each", "Run it for each row. Columns are the variables.", "ROWS")] = None,
    replan: Annotated[bool, _repair("--replan", "Where the path has changed, let --model find the way.")] = False,
    update_flow: Annotated[bool, _repair("--update-flow", "Write repairs back, and keep the old file.")] = False,
    dry_run: DryRun = False,
) -> int:
    """Repeat a saved flow, with no model."""
    from gui_harness.cli.row_progress import RowProgress

    given = flags.arguments()
    if each is None and any(vars(rows).values()):
        raise UsageError("--sheet, --results, --retry, --resume, --keep-going and --encoding need --each ROWS.csv.")
    if each and (replan or update_flow):
        raise UsageError("--replan and --update-flow are for one run. Repair the flow with --var, and then use --each.")
    result: Result | RowsResult
    with attended(common, RowProgress() if each and not dry_run else None) as gui:
        if each and not dry_run:
            result = gui.replay_rows(flow, each, **{**vars(rows), "retry": rows.retry or ()}, **given)
        else:
            if each:
                from gui_harness.session.rows import RowsJob

                job = RowsJob(
                    gui.session,
                    each,
                    None,
                    given["variables"],
                    given["expect"],
                    encoding=rows.encoding,
                    sheet=rows.sheet,
                )
                table = job.table(gui.session.read_flow(flow))
                console(stderr=True).print(as_text(f"{len(table.rows)} rows were read. This is the first:"))
                given["variables"] |= table.rows[0].variables
            result = gui.replay(flow, dry_run=dry_run, replan=replan, update_flow=update_flow, **given)
    return report(result, flags.as_json)


@contextmanager
def attended(common: Common, display: Progress | None = None) -> Iterator["Harness"]:
    """A harness that shows its progress, asks on the terminal, and stops in good order on a first signal."""
    asking = stopping = False
    progress = display or Progress()

    def ask(question: str, prompt: str) -> str | None:
        nonlocal asking
        asking = True
        try:
            return progress.ask(question, prompt)
        finally:
            asking = False

    def stop(*_: object) -> None:
        nonlocal stopping
        if asking:
            raise Stopped("Stopped by the user.")
        if stopping:
            raise KeyboardInterrupt
        stopping = True
        gui.session.stop()

    with closing(progress), common.open(on_event=progress, **terminal_user(ask)) as gui:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, stop)
        gui.session.start_early()
        yield gui


def terminal_user(ask: Callable[[str, str], str | None]) -> dict[str, Any]:
    """The arguments `approve` and `ask`, if there is a terminal to ask on."""

    def approve(request: ApprovalRequest) -> bool:
        answer = ask(f"{fill(request.step, request.values)}\nThis needs approval: {request.why}.", "Go ahead? [y/N] ")
        return (answer or "").strip().lower() in ("y", "yes")

    on_terminal = sys.stdin is not None and sys.stdin.isatty() and sys.stderr.isatty()
    return {"approve": approve, "ask": lambda question: ask(question, "> ")} if on_terminal else {}


def report(result: Result | RowsResult, as_json: bool) -> int:
    if as_json:
        print_json(result.to_dict())
    elif isinstance(result, RowsResult):
        console().print(as_text(f"{result.status}: {result.summary}", "green" if result.success else "yellow"))
        if isinstance(result, ObjectiveResult) and result.answer:
            console().print(as_text(result.answer))
        if result.results:
            console().print(as_text(f"results: {result.results}", "dim"))
    else:
        print_result(result)
    if result.success or result.reason == "dry_run":
        return 0
    if result.status == "stopped":
        return Stopped.exit_code
    return 2 if result.reason == "usage" else 1
