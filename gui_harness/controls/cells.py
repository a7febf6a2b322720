"""The driver of a grid's cells, which take text only once their editor is open. A spreadsheet's take it at once."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial

from gui_harness.controls import pixel_text, text
from gui_harness.controls.options import found_at
from gui_harness.core.effect import Effect
from gui_harness.core.element import Element
from gui_harness.core.errors import ActionFailed
from gui_harness.core.frame import Frame
from gui_harness.core.geometry import Box, Point
from gui_harness.core.keys import Chord
from gui_harness.core.scene import Depth
from gui_harness.engine.finding import Found
from gui_harness.engine.screen import difference
from gui_harness.engine.step_context import StepContext
from gui_harness.grounding.element.query import readings

_OPENING_SECONDS = 0.3


def recognises(found: Found, value: str) -> bool:
    cell = found.location.element
    if cell is None or re.search(r"[\n\r\t]", value):
        return False
    if cell.role != "cell":
        # On pixels, only the step says that some words are a cell.
        is_called_cell = any(query.kind and query.kind.word == "cell" for query in readings(found.target))
        return is_called_cell and cell.role == "text" and cell.live is None
    return not (re.fullmatch(r"[A-Z]{1,3}\d+", cell.name) and (cell.value is not None or cell.live is None))


def set_value(turn: StepContext, found: Found, value: str) -> Effect | str:
    screen, location = turn.run.screen, turn.commit(found, activates=False)
    selected = turn.act(partial(turn.desktop.click, location.point), quiet=0.1).after.frame
    for _ in _openings(turn, location.point):
        for _ in screen.tries(_OPENING_SECONDS):
            if editor := _editor(turn, found):
                return text.set_value(turn, found_at(turn, editor, found.target), value)
        if turn.changes[1:] and not screen.page and _has_opened(turn, selected, location.box):
            return _type_into_drawn(turn, found, value)
    raise ActionFailed(f"The {location.element} opens no editor for a click, a double click or F2.", reason="no_effect")


def _openings(turn: StepContext, point: Point) -> Iterator[object]:
    """A double click comes last, since it may open the row where no cell can be edited."""
    desktop = turn.desktop
    yield None
    yield turn.act(partial(desktop.press, Chord("f2")))
    if not turn.run.screen.page:
        yield turn.act(partial(desktop.click, point))
    yield turn.act(partial(desktop.click, point, "left", 2))


def _has_opened(turn: StepContext, selected: Frame, cell: Box) -> bool:
    """Desktop toolkits leave a cell's editor out of their tree, so only the cell's look tells of it."""
    change = turn.change
    return not (change and change.opened) and difference(selected, turn.desktop.capture(), cell) is not None


def _type_into_drawn(turn: StepContext, found: Found, value: str) -> Effect | str:
    cell = found.location.element
    assert cell is not None
    box = cell.box if cell.role == "cell" else cell.box.grow(cell.box.height, 4)
    editor, old = Element("field", cell.name, box, window=cell.window), cell.value or cell.name
    outcome = text.set_value(turn, found_at(turn, editor, found.target), value)
    is_unread = isinstance(outcome, Effect) and outcome.kind == "unconfirmed"
    if is_unread and old not in ("", value) and pixel_text.in_field(turn.run, box, old) == old:
        raise ActionFailed(f"Nothing arrived in the {cell}. It may be read-only.", reason="no_effect")
    return outcome


def _editor(turn: StepContext, found: Found) -> Element | None:
    """In the cell, or over it. A field of the next row, or one that was there before, is not its editor."""
    box, cell = found.location.box, found.location.element
    old = {each.box for each in found.scene.of_role("field", "textarea")}
    if cell and not cell.live:
        drawn = (each for each in turn.run.screen.observe().of_role("field") if each.box.overlaps(box))
        return next((each for each in drawn if each.box not in old and each.value == cell.name), None)
    inputs = turn.run.screen.observe(Depth.STRUCTURE).of_role("field", "textarea")
    inside = (each for each in inputs if box.contains(each.box.center))
    over = (
        each for each in inputs if "focused" in each.states and each.box not in old and each.box.gap(box) < box.height
    )
    return next(inside, None) or next(over, None)
