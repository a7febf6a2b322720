"""The commands that only look: `locate` and `observe`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from gui_harness.cli.options import ACTING_FLAGS, Common, Json, with_common
from gui_harness.cli.output import as_text, console, print_json, write_file
from gui_harness.core.errors import UsageError
from gui_harness.core.frame import encode_png


@with_common(leave_out=ACTING_FLAGS)
def locate(
    common: Common,
    target: Annotated[str, typer.Argument(metavar="TARGET", help='A description, such as "the File menu".')],
    grounder: Annotated[str | None, typer.Option(metavar="NAME", help="Force one grounder.")] = None,
    as_json: Json = False,
) -> None:
    """Say where a target is, or why that cannot be said."""
    with common.open() as gui:
        location = gui.locate(target, grounder=grounder)
        usage = asdict(gui.session.usage)
    if as_json:
        print_json({**location.to_dict(), "usage": usage})
    else:
        console().print(
            as_text(f"{location.x} {location.y}"), as_text(f"{location.grounder}: {location.evidence}", "dim")
        )


@with_common(leave_out=(*ACTING_FLAGS, "model", "provider", "grounding_model", "api_base"))
def observe(
    common: Common,
    marks: Annotated[Path | None, typer.Option(metavar="OUT.png", help="Save the screen with numbered marks.")] = None,
    region: Annotated[str | None, typer.Option(metavar="X0,Y0,X1,Y1", help="Read only this box.")] = None,
    window: Annotated[str | None, typer.Option(metavar="TITLE", help="Read only this window.")] = None,
    as_json: Json = False,
) -> None:
    """List what is on the screen."""
    from gui_harness.perception.compact import describe_element
    from gui_harness.perception.marks import draw_marks

    box = _box(region) if region is not None else None
    with common.open() as gui:
        scene = gui.observe(region=box, window=window)
        if marks:
            write_file(marks, encode_png(draw_marks(scene.frame.view(), scene.elements).pixels))
    if as_json:
        print_json(scene.to_dict())
    else:
        console().print(as_text("\n".join(map(describe_element, scene.elements)) or "Nothing is on the screen."))


def _box(text: str) -> tuple[int, int, int, int]:
    try:
        x0, y0, x1, y1 = map(int, text.replace(",", " ").split())
    except ValueError:
        raise UsageError(f'--region takes four whole numbers, X0,Y0,X1,Y1, and "{text}" is not that.') from None
    return x0, y0, x1, y1
