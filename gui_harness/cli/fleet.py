"""`gui-agent fleet`: tasks, a flow's rows or an evaluation on many desktops."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from gui_harness.cli.evaluate import Out, RetryErrors, TotalCost, evaluate, suite_command
from gui_harness.cli.options import Common, Json, Variables, with_common
from gui_harness.cli.tasks import Checks, MaxCost, MaxSeconds
from gui_harness.evaluation.catalog import SUITES

if TYPE_CHECKING:
    from gui_harness.evaluation.job import Job
    from gui_harness.fleet.running import Fleet

app = typer.Typer(help="Spread tasks, a flow's rows or an evaluation over many desktops.", no_args_is_help=True)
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
ResultsFile = Annotated[Path | None, _flag("--results", "Where they go (default: NAME.results.csv).", "FILE")]
Retry = Annotated[list[int] | None, _flag("--retry", "Run a row again that failed or was cut short.", "ROW")]
Resume = Annotated[bool, _flag("--resume", "Go on although the work or finished rows were edited.")]
KeepGoing = Annotated[bool, _flag("--keep-going", "Go on after any failure, and on a VM that was left midway.")]


def _fleet(
    count: int | None, desktops: Sequence[str | None], address: str | None, repeatable: bool, keep_going: bool = False
) -> Fleet:
    from gui_harness.fleet.running import Fleet, choose_places
    from gui_harness.fleet.scheduler import Policy

    return Fleet(choose_places(count, desktops), address, Policy(repeatable, keep_going))


def _specs(desktops: list[str] | None, vms: list[str] | None) -> list[str]:
    return [*(desktops or ()), *(f"vm:{url.strip()}" for urls in vms or () for url in urls.strip(", ").split(","))]


@app.command()
@with_common(leave_out=_ONE_DESKTOP)
def run(
    common: Common,
    tasks: Annotated[Path, typer.Argument(metavar="TASKS", help="A text file with a task on each line.")],
    count: Count = None,
    desktops: Desktops = None,
    vms: Vms = None,
    address: Address = None,
    setup: Setup = None,
    repeatable: Repeatable = False,
    results: ResultsFile = None,
    retry: Retry = None,
    resume: Resume = False,
    keep_going: KeepGoing = False,
    variables: Variables = None,
    expect: Checks = None,
    max_steps: Annotated[
        int | None, typer.Option(metavar="N", help="Steps that a model may choose.", rich_help_panel="Safety")
    ] = None,
    max_seconds: MaxSeconds = None,
    max_cost: MaxCost = None,
    as_json: Json = False,
) -> int:
    """Carry out each task of a file. The limits hold for each one."""
    from gui_harness.cli.each import Each
    from gui_harness.cli.fleet_rows import FleetRows
    from gui_harness.session.settings import pairs

    fleet = _fleet(count, _specs(desktops, vms) or ["sandbox"], address, repeatable, keep_going)
    each = Each(tasks, results, pairs(variables or (), "--var"), expect or (), retry or (), resume, keep_going)
    limits = {"max_steps": max_steps, "max_seconds": max_seconds, "max_cost": max_cost}
    return FleetRows(fleet, common, each, setup, limits, as_json).run_tasks()


@app.command()
@with_common(leave_out=_ONE_DESKTOP)
def replay(
    common: Common,
    flow: Annotated[Path, typer.Argument(metavar="FLOW", help="A file of steps.")],
    rows: Annotated[Path, typer.Option("--each", metavar="ROWS.csv", help="Columns give the variables.")],
    count: Count = None,
    desktops: Desktops = None,
    vms: Vms = None,
    address: Address = None,
    setup: Setup = None,
    repeatable: Repeatable = False,
    results: ResultsFile = None,
    retry: Retry = None,
    resume: Resume = False,
    keep_going: KeepGoing = False,
    variables: Variables = None,
    expect: Checks = None,
    max_seconds: MaxSeconds = None,
    max_cost: MaxCost = None,
    as_json: Json = False,
) -> int:
    """Repeat a flow for each row of a CSV file. The limits hold for each one."""
    from gui_harness.cli.each import Each
    from gui_harness.cli.fleet_rows import FleetRows
    from gui_harness.session.settings import pairs

    fleet = _fleet(count, _specs(desktops, vms) or ["sandbox"], address, repeatable, keep_going)
    each = Each(rows, results, pairs(variables or (), "--var"), expect or (), retry or (), resume, keep_going)
    limits = {"max_seconds": max_seconds, "max_cost": max_cost}
    return FleetRows(fleet, common, each, setup, limits, as_json).run_flow(flow)


def _score_tasks(
    job: Job,
    count: Count = None,
    desktops: Desktops = None,
    vms: Vms = None,
    address: Address = None,
    repeatable: Repeatable = False,
    out: Out = None,
    retry_errors: RetryErrors = False,
    max_cost: TotalCost = None,
    as_json: Json = False,
) -> None:
    fleet = _fleet(count, [*_specs(desktops, vms)] or [None], address, repeatable)
    _score(job, fleet, out, retry_errors, max_cost, as_json)


def _score_look_ups(
    job: Job,
    count: Count = None,
    address: Address = None,
    out: Out = None,
    retry_errors: RetryErrors = False,
    max_cost: TotalCost = None,
    as_json: Json = False,
) -> None:
    # Looking at a screenshot twice does no harm.
    _score(job, _fleet(count, [None], address, repeatable=True), out, retry_errors, max_cost, as_json)


def _score(job: Job, fleet: Fleet, out: Path | None, retry_errors: bool, max_cost: float | None, as_json: bool) -> None:
    from functools import partial

    from gui_harness.cli.output import as_text, console

    def notify(message: str) -> None:
        console(stderr=True).print(as_text(message, "yellow"))

    job = fleet.adopt(job)
    score = partial(fleet.score, job, max_cost=max_cost, notify=notify)
    evaluate(job, score, out=out, retry_errors=retry_errors, as_json=as_json)


for _name, _entry in SUITES.items():
    _suites.command(_name)(suite_command(_name, _score_tasks if _entry.acts else _score_look_ups, _ONE_DESKTOP))
app.add_typer(_suites, name="eval")
