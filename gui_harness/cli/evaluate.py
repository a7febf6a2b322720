"""`gui-agent eval`: a command for each suite, and others that read their logs."""

from __future__ import annotations

import inspect
import math
import shlex
from collections.abc import Callable, Sequence
from dataclasses import fields
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal
from uuid import uuid4

import typer

from gui_harness.cli import collect
from gui_harness.cli.options import ACTING_FLAGS, Common, Json, with_common
from gui_harness.cli.output import as_text, console, print_error, print_json, print_warning
from gui_harness.core import paths
from gui_harness.core.errors import HarnessError, Stopped
from gui_harness.evaluation.catalog import SUITES
from gui_harness.evaluation.suite import Choices, Sample

if TYPE_CHECKING:
    from gui_harness.evaluation.job import Job
    from gui_harness.evaluation.log import Log, Scores

app = typer.Typer(help="Score a benchmark, report on a run, or compare two.", no_args_is_help=True)

_MOST_WORKERS = 64
_ON_SCREENSHOTS = ("desktop", "sandbox", "vm", "work_dir", *ACTING_FLAGS)
_RUN_HELP = "An evaluation's folder, or its log.jsonl."


def _positive(value: float | None) -> float | None:
    if value is not None and not 0 < value < math.inf:
        raise typer.BadParameter("It must be a number above 0.")
    return value


def _flag(name: str, text: str, metavar: str | None = None, **checks: Any) -> Any:
    return typer.Option(name, help=text, metavar=metavar, show_default=False, **checks)


Out = Annotated[Path | None, _flag("--out", "The folder for the log and reports. One with a log is resumed.", "DIR")]
Limit = Annotated[int | None, _flag("--limit", "Score only this many samples, which the seed chooses.", "N", min=1)]
RetryErrors = Annotated[bool, _flag("--retry-errors", "On resuming, score again the samples that ended in an error.")]
TotalCost = Annotated[
    float | None, _flag("--max-cost", "Begin no sample once this much is spent in all.", "USD", callback=_positive)
]
_CHOICE_FLAGS = {
    "data": Annotated[Path | None, _flag("--data", "Your copy of the set: a folder or zip file.", "DIR")],
    "grounder": Annotated[str | None, _flag("--grounder", "Use this grounder alone.", "NAME")],
    "label_feedback": Annotated[
        bool, _flag("--label-feedback", "The paper's protocol: tell the crosshair of each miss, and stop at a hit.")
    ],
    "wording": Annotated[Literal["steps", "open"], _flag("--wording", "Steps (default), or a goal for a model.")],
    "tasks": Annotated[list[str] | None, _flag("--task", "Run only this task. May be repeated.", "NAME")],
    "episodes": Annotated[int | None, _flag("--episodes", "How often each task is run.", "N", min=1, max=10_000)],
    "seed": Annotated[int, _flag("--seed", "Chooses the subset and any random episodes (default: 0).", "N")],
}


def suite_command(name: str, command: Callable[..., None], leave_out: tuple[str, ...] = ()) -> Callable[..., None]:
    """Give a command one suite's flags and `--limit`, which reach it as its parameter `job`."""
    entry, usual, keyword = SUITES[name], Choices(), inspect.Parameter.KEYWORD_ONLY
    own = inspect.signature(command, eval_str=True, locals={"Job": None}).parameters.values()
    flags = [
        inspect.Parameter(each, keyword, default=getattr(usual, each), annotation=_CHOICE_FLAGS[each])
        for each in (*entry.choices, "seed")
    ]
    flags.append(inspect.Parameter("limit", keyword, default=None, annotation=Limit))

    def wrapper(common: Common, limit: int | None, **given: Any) -> None:
        from gui_harness.evaluation.job import Job

        chosen = {each.name: given.pop(each.name) for each in fields(Choices) if each.name in given}
        chosen["tasks"] = tuple(task.strip() for tasks in chosen.get("tasks") or () for task in tasks.split(","))
        command(job=Job(name, Choices(**chosen), common.arguments(), limit), **given)

    others = [each.replace(kind=keyword) for each in own if each.name != "job"]
    wrapper.__signature__ = inspect.Signature([*flags, *others])  # type: ignore[attr-defined]
    wrapper.__doc__ = entry.summary
    return with_common(("image", "app", "secret", *leave_out, *(() if entry.acts else _ON_SCREENSHOTS)))(wrapper)


def _score(
    job: Job,
    out: Out = None,
    retry_errors: RetryErrors = False,
    workers: Annotated[
        int | None,
        _flag(
            "--workers", "Samples at a time (default: 4 look-ups with a model, else 1).", "N", min=1, max=_MOST_WORKERS
        ),
    ] = None,
    rate: Annotated[float | None, _flag("--rate", "The most model calls a minute.", "N", callback=_positive)] = None,
    max_cost: TotalCost = None,
    as_json: Json = False,
) -> None:
    from gui_harness.evaluation.runner import Limits, notices_once, score_samples

    def score(log: Log, samples: Sequence[Sample]) -> None:
        score_samples(job, log, samples, Limits(workers, rate, max_cost), notices_once(print_warning))

    evaluate(job, score, out=out, retry_errors=retry_errors, as_json=as_json)


def evaluate(
    job: Job, score: Callable[[Log, Sequence[Sample]], None], *, out: Path | None, retry_errors: bool, as_json: bool
) -> None:
    """Have `score` add the waiting samples to the log. Whatever it did add is reported, also when it is cut short."""
    from gui_harness.cli.scores import showing_progress
    from gui_harness.evaluation.log import open_log

    fresh = paths.data_dir() / "evaluations" / f"{job.name}-{datetime.now():%Y%m%d-%H%M%S}-{uuid4().hex[:4]}"
    folder, ending = (out or fresh).expanduser().absolute(), None
    resume = "run the same command" + ("" if out else f" with --out {shlex.quote(str(folder))}")
    with open_log(folder, job) as log:
        waiting = log.waiting(retry_errors)
        opening = f"Scoring {len(waiting):,} of {len(log.samples):,} samples. To resume after a stop, {resume}"
        console(stderr=True).print(as_text(opening, "dim"))
        try:
            with showing_progress(log, len(waiting)):
                score(log, waiting)
        except (HarnessError, KeyboardInterrupt) as error:
            if not log.scores.entries:
                raise
            ending = error if isinstance(error, HarnessError) else Stopped("Stopped by the user.")
        _show(log.scores, as_json, {"reason": ending.reason, "ended_by": str(ending)} if ending else {})
    if ending:
        print_error(f"{ending}\nTo go on, {resume}")
        raise typer.Exit(ending.exit_code)
    if all(entry.outcome == "error" for entry in log.scores.entries.values()):
        print_error(f"Every sample ended in an error. Fix its cause, and with --retry-errors {resume}")
        raise typer.Exit(1)


def _show(scores: Scores, as_json: bool, more: dict[str, str]) -> None:
    from gui_harness.cli.scores import print_summary
    from gui_harness.evaluation.reports.files import write_reports
    from gui_harness.evaluation.reports.summary import summarise

    summary = summarise(scores) | more
    page = write_reports(scores, summary)
    if as_json:
        print_json(summary)
    else:
        print_summary(summary)
        console().print(as_text(f"Report: {page}"))


def report(run: Annotated[Path, typer.Argument(metavar="RUN", help=_RUN_HELP)], as_json: Json = False) -> None:
    """Show a run's scores, and write its reports again from its log."""
    from gui_harness.evaluation.log import read_scores

    _show(read_scores(run.expanduser().absolute()), as_json, {})


def compare(
    first: Annotated[Path, typer.Argument(metavar="FIRST", help=_RUN_HELP)],
    second: Annotated[Path, typer.Argument(metavar="SECOND", help="Another run of the same suite.")],
    as_json: Json = False,
) -> None:
    """Compare two runs sample by sample, with a paired test."""
    from gui_harness.cli.scores import print_comparison
    from gui_harness.evaluation.log import read_scores
    from gui_harness.evaluation.reports import comparison

    show = print_json if as_json else print_comparison
    show(comparison.compare(read_scores(first.expanduser()), read_scores(second.expanduser())))


for _name in SUITES:
    app.command(_name, rich_help_panel="Suites")(suite_command(_name, _score))
for _command in (report, compare, collect.collect):
    app.command()(_command)
