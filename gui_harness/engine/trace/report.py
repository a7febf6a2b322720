"""One HTML file that shows a run and needs nothing else."""

from __future__ import annotations

import base64
from functools import cache
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gui_harness.engine.trace import folders
from gui_harness.engine.trace.reader import Entry, read_run

if TYPE_CHECKING:
    from jinja2 import Template


def write_report(run_dir: Path) -> None:
    """Pictures are read one at a time, so a long run needs no more memory than a short one."""
    run = read_run(run_dir)
    page = _template().generate(
        run=run,
        pictures=_pictures(run),
        shared_blocks=_shared_blocks,
        embed=lambda name: base64.b64encode((run_dir / name).read_bytes()).decode(),
    )
    draft = run_dir / f"{folders.REPORT}.part"
    try:
        with folders.create_private(draft) as file:
            file.writelines(piece.encode(errors="replace") for piece in page)
        draft.replace(run_dir / folders.REPORT)
    finally:
        draft.unlink(missing_ok=True)


def _shared_blocks(above: list[Entry], within: list[Entry]) -> int:
    """How many of the blocks around one step are also around the next."""
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(above, within, strict=False)))


def _pictures(run: Entry) -> dict[str, Any]:
    """The box of each file that a step shows."""
    shown = [step["after"] for step in run["steps"]]
    shown += [target["screenshot"] for step in run["steps"] for target in step["targets"]]
    return {picture["file"]: picture["box"] for picture in shown if picture}


@cache
def _template() -> Template:
    from jinja2 import Template

    source = Path(__file__).with_name("report.html.jinja").read_text(encoding="utf-8")
    template: Template = Template(source, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    return template
