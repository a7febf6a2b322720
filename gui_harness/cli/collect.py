"""`gui-agent eval collect`: make caret data from the real Monaco editor or VS Code."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from gui_harness.cli.options import Json
from gui_harness.cli.output import as_text, console, print_json


def collect(
    out_dir: Annotated[Path, typer.Argument(metavar="OUT", help="A new folder, or one to go on filling.")],
    source: Annotated[list[Path], typer.Option(metavar="PATH", help="A file or folder to show. It may be repeated.")],
    editor: Annotated[str, typer.Option(metavar="NAME", help="monaco or vscode.")] = "monaco",
    monaco: Annotated[Path | None, typer.Option(metavar="DIR", help="Where npm installed monaco-editor.")] = None,
    code_server: Annotated[str, typer.Option(metavar="PATH", help="For vscode, if it is not found by itself.")] = "",
    count: Annotated[int, typer.Option(metavar="N", help="How many positions.")] = 1000,
    seed: Annotated[int, typer.Option(metavar="N", help="The same seed chooses the same looks and positions.")] = 0,
    chromium: Annotated[str, typer.Option(metavar="PATH", help="The browser, if it is not found by itself.")] = "",
    as_json: Json = False,
) -> None:
    """Collect labelled caret positions from Monaco or VS Code, in PrecisionCUA's format."""
    from rich.progress import Progress

    from gui_harness.evaluation import collector

    errors = console(stderr=True)
    with Progress(console=errors, transient=True, disable=not errors.is_terminal) as bar:
        task = bar.add_task("Collecting", total=count)
        totals = collector.collect(
            out_dir,
            monaco_dir=monaco,
            sources=source,
            editor=editor,
            code_server=code_server,
            count=count,
            seed=seed,
            chromium=chromium,
            progress=lambda rows: bar.update(task, completed=rows),
        )
    if as_json:
        print_json({"folder": str(out_dir), **asdict(totals)})
        return
    counts = f"Positions: {totals.rows:,}. Screenshots: {totals.screenshots:,}. Failed a check: {totals.dropped:,}."
    console().print(as_text(f'{counts} Written to "{out_dir}".'))
