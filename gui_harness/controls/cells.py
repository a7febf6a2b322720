"""The driver of a grid's cells, which take text only once their editor is open. A spreadsheet's take it at once."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial

from gui_harness.controls import text
from gui_harness.controls.options import found_at
from gui_harness.core.effect import Effect
from gui_harness.core.element import Element
from gui_harness.core.errors import ActionFailed
from gui_harness.core.geometry import Point
from gui_harness.core.keys import Chord
from gui_harness.core.scene import Depth
from gui_harness.engine.finding import Found
from gui_harness.engine.step_context import StepContext

_OPENING_SECONDS = 0.3


def recognises(found: Found, value: str) -> bool:
    cell = found.location.element
    if cell is None or cell.role != "cell" or cell.live is None or re.search(r"[\n\r\t]", value):
        return False
    return not (re.fullmatch(r"[A-Z]{1,3}\d+", cell.name) and cell.value is not None)


def set_value(turn: StepContext, found: Found, value: str) -> Effect | str:
    location = turn.commit(found, activates=False)
    for _ in _openings(turn, location.point):
        for _ in turn.run.screen.tries(_OPENING_SECONDS):
            if editor := _editor(turn, found):
                return text.set_value(turn, found_at(turn, editor, found.target), value)
    raise ActionFailed(f"The {location.element} opens no editor for a click, a double click or F2.", reason="no_effect")


def _openings(turn: StepContext, point: Point) -> Iterator[object]:
    desktop = turn.desktop
    yield turn.act(partial(desktop.click, point), reaction=0.1)
    yield turn.act(partial(desktop.click, point, "left", 2))
    yield turn.act(partial(desktop.press, Chord("f2")))


def _editor(turn: StepContext, found: Found) -> Element | None:
    """In the cell, or over it. A field of the next row, or one that was there before, is not its editor."""
    box, inputs = found.location.box, turn.run.screen.observe(Depth.STRUCTURE).of_role("field", "textarea")
    old = {each.box for each in found.scene.of_role("field", "textarea")}
    inside = (each for each in inputs if box.contains(each.box.center))
    over = (
        each for each in inputs if "focused" in each.states and each.box not in old and each.box.gap(box) < box.height
    )
    return next(inside, None) or next(over, None)
