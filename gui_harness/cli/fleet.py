"""`gui-agent fleet`: tasks, a flow's rows or an evaluation on many desktops."""

from __future__ import annotations

import io
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, redirect_stdout
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from gui_harness.cli.evaluate import Out, RetryErrors, TotalCost, evaluate, suite_command
from gui_harness.cli.options import Common, Json, with_common, with_flags
from gui_harness.cli.output import print_warning
from gui_harness.cli.tasks import MaxSteps, RowFlags, RunFlags, report, terminal_user
from gui_harness.core.errors import UsageError
from gui_harness.evaluation.catalog import SUITES

if TYPE_CHECKING:
    from gui_harness.core.result import RowsResult
    from gui_harness.evaluation.job import Job
    from gui_harness.fleet.rows import FleetRows
    from gui_harness.fleet.running import Fleet

app = typer.Typer(
    help="Spread an objective, tasks, a flow's rows or an evaluation over many desktops.", no_args_is_help=True
)
_suites = typer.Typer(help="Score a benchmark on many desktops.", no_args_is_help=True)
_ONE_DESKTOP = ("desktop", "sandbox", "vm", "image")


def _flag(name: str, text: str, metavar: str | None = None, **checks: Any) -> Any:
    return typer.Option(name, help=text, metavar=metavar, rich_help_panel="Fleet", show_default=False, **checks)


Count = Annotated[int | None, _flag("--desktops", "How many (default: one a core, up to 8).", "N", min=1)]
Desktops = Annotated[
    list[str] | None, _flag("--desktop", "sandbox or browser, or once for each desktop that exists.", "SPEC")
]
Vms = Annotated[list[str] | None, _flag("--vm", "A VM that runs the OSWorld server. Repeat it, or use commas.", "URL")]
Address = Annotated[str | None, _flag("--address", "A Ray cluster's head (default: this machine alone).", "HOST:PORT")]
Repeatable = Annotated[bool, _flag("--safe-to-repeat", "Run again what was cut short, since twice does no harm.")]
Setup = Annotated[str | None, _flag("--setup", "Steps for each desktop as it opens.", "STEPS")]


@dataclass
class FleetFlags:
    count: Count = None
    desktops: Desktops = None
    vms: Vms = None
    address: Address = None
    repeatable: Repeatable = False

    @property
    def specs(self) -> list[str]:
        vms = (f"vm:{url.strip()}" for urls in self.vms or () for url in urls.strip(", ").split(","))
        return [*(self.desktops or ()), *vms]

    def fleet(self, usual: str | None, keep_going: bool = False) -> Fleet:
        from gui_harness.fleet.running import Fleet, choose_places
        from gui_harness.fleet.scheduler import Policy

        places = choose_places(self.count, self.specs or [usual])
        return Fleet(places, self.address, Policy(self.repeatable, keep_going))


@contextmanager
def _without_rays_notes() -> Iterator[None]:
    """Ray tells of a worker's death on standard output, which is kept for the result."""
    with redirect_stdout(io.StringIO()):
        yield


@app.callback(invoke_without_command=True)
@with_common(leave_out=_ONE_DESKTOP)
@with_flags(("sheet", "keep_going", "encoding", "expect"), where=FleetFlags, each=RowFlags, flags=RunFlags)
def split(
    context: typer.Context,
    common: Common,
    where: FleetFlags,
    each: RowFlags,
    flags: RunFlags,
    objective: Annotated[str | None, _flag("--objective", "A model splits it into tasks.", "TEXT")] = None,
    plan: Annotated[Path | None, _flag("--plan", "Where the tasks are saved, or are run from.", "FILE")] = None,
    setup: Setup = None,
    max_steps: MaxSteps = None,
    dry_run: Annotated[bool, _flag("--dry-run", "Show and save the plan, and run nothing.")] = False,
) -> int:
    if context.invoked_subcommand:
        if any(value for value in context.params.values()):
            raise UsageError(f"Put the flags after `{context.invoked_subcommand}`. --objective takes no command.")
        return 0
    from gui_harness.cli.objective_progress import ObjectiveProgress
    from gui_harness.fleet.objective.running import run_objective

    given = {**common.arguments(), **flags.arguments(), "desktop": where.specs or "sandbox"}
    del given["expect"]
    with _without_rays_notes(), closing(ObjectiveProgress()) as progress:
        result = run_objective(
            objective,
            plan=plan,
            results=each.results,
            retry=each.retry or (),
            resume=each.resume,
            desktops=where.count,
            address=where.address,
            safe_to_repeat=where.repeatable,
            setup=setup,
            max_steps=max_steps,
            dry_run=dry_run,
            on_event=progress,
            **terminal_user(progress.ask),
            **given,
        )
    return report(result, flags.as_json)


@app.command()
@with_common(leave_out=_ONE_DESKTOP)
@with_flags(where=FleetFlags, each=RowFlags, flags=RunFlags)
def run(
    tasks: Annotated[Path, typer.Argument(metavar="TASKS", help="A text file with a task on each line.")],
    setup: Setup = None,
    max_steps: MaxSteps = None,
    **shared: Any,
) -> int:
    """Carry out each task of a file. The limits hold for each one."""
    return _run_rows(lambda job, limits: job.run_tasks(max_steps=max_steps, **limits), tasks, setup, **shared)


@app.command()
@with_common(leave_out=_ONE_DESKTOP)
@with_flags(where=FleetFlags, each=RowFlags, flags=RunFlags)
def replay(
    flow: Annotated[Path, typer.Argument(metavar="FLOW", help="A file of steps.")],
    rows: Annotated[Path, typer.Option("--each", metavar="ROWS.csv", help="Columns give the variables.")],
    setup: Setup = None,
    **shared: Any,
) -> int:
    """Repeat a flow for each row of a CSV file. The limits hold for each one."""
    return _run_rows(lambda job, limits: job.run_flow(flow, **limits), rows, setup, **shared)


def _run_rows(
    work: Callable[[FleetRows, dict[str, Any]], RowsResult],
    rows: Path,
    setup: str | None,
    common: Common,
    where: FleetFlags,
    each: RowFlags,
    flags: RunFlags,
) -> int:
    from gui_harness.cli.row_progress import RowProgress
    from gui_harness.fleet.rows import FleetRows
    from gui_harness.session.rows import RowsJob

    fleet, limits = where.fleet("sandbox", each.keep_going), flags.arguments()
    given = limits.pop("variables"), limits.pop("expect")
    with _without_rays_notes(), closing(RowProgress()) as bar, common.open(on_event=bar) as gui:
        job = RowsJob(
            gui.session,
            rows,
            each.results,
            *given,
            each.retry or (),
            each.resume,
            where.repeatable,
            each.encoding,
            each.sheet,
        )
        result = work(FleetRows(fleet, common.arguments(), job, setup), limits)
    return report(result, flags.as_json)


def _score(
    job: Job,
    where: FleetFlags,
    out: Out = None,
    retry_errors: RetryErrors = False,
    max_cost: TotalCost = None,
    as_json: Json = False,
) -> None:
    # Looking at a screenshot twice does no harm.
    fleet = (where if SUITES[job.name].acts else replace(where, repeatable=True)).fleet(None)
    job = fleet.adopt(job)
    score = partial(_without_rays_notes()(fleet.score), job, max_cost=max_cost, notify=print_warning)
    evaluate(job, score, out=out, retry_errors=retry_errors, as_json=as_json)


for _name, _entry in SUITES.items():
    _command = with_flags(() if _entry.acts else ("desktops", "vms", "repeatable"), where=FleetFlags)(_score)
    _suites.command(_name)(suite_command(_name, _command, _ONE_DESKTOP))
app.add_typer(_suites, name="eval")
