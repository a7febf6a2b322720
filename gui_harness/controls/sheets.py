"""A spreadsheet. Its tree gives what was entered in a cell, such as 75, and never what is shown, such as $75.00."""

from __future__ import annotations

import re
from decimal import ROUND_HALF_UP, Context
from functools import partial

from gui_harness.core.cells import ADDRESS, Range, column_name, parse_range
from gui_harness.core.element import Element
from gui_harness.core.errors import ActionFailed, TargetNotFound
from gui_harness.core.keys import parse_chord
from gui_harness.core.numbers import readings
from gui_harness.core.scene import Depth, Scene
from gui_harness.core.tabular import Cells, Rows
from gui_harness.engine.step_context import StepContext

_NUMBER = re.compile(r"(?!(?:19|20)\d\d$)\W*\d[\d\W]*")


def is_cell(element: Element) -> bool:
    return bool(getattr(element.live, "in_sheet", False))


def could_show(value: str, shown: str) -> bool:
    """OCR may take 78 for 75, so a number that was read must be the cell's value, rounded."""
    held, seen = readings(value), readings(shown)
    if not (held and seen):
        return True
    scaled = ((one.value * (100 if other.unit == "%" else 1), other.value) for one in held for other in seen)
    return any(exact.quantize(rounded, ROUND_HALF_UP, Context(99)) == rounded for exact, rounded in scaled)


def is_sheet(table: Element, scene: Scene) -> bool:
    cells = [each for each in scene.overlapping(table.box) if each.role == "cell" and each.window == table.window]
    return bool(cells) and all(re.fullmatch(ADDRESS, each.name) and each.value != each.name for each in cells)


def shown(turn: StepContext, cell: Element) -> str:
    """Read from the cell's pixels."""
    inside = cell.box.grow(-max(2, cell.box.height // 8))
    return turn.run.text.read_lines(turn.run.desktop.capture(), [inside])[0].name


def find_sheet(turn: StepContext) -> Element:
    for _ in turn.run.screen.tries(turn.seconds):
        scene = turn.run.screen.observe(Depth.STRUCTURE)
        found = [each for each in scene.of_role("table") if is_sheet(each, scene)]
        working = turn.run.window or (scene.focused_window and scene.focused_window.id)
        if len(found := [each for each in found if each.window == working] or found) == 1:
            return found[0]
    raise TargetNotFound(
        "Several spreadsheets are in view. Focus the one to read." if found else "No spreadsheet is in view."
    )


def read_range(turn: StepContext, sheet: Element, wanted: Range | None) -> Rows:
    """With no range, all that is in use. It is copied, and then the clipboard and the selection are put back."""
    box, cursor = _name_box(turn, sheet), _focused_in(turn, sheet)
    desktop, was = turn.run.desktop, (box.live and box.value) or (cursor and is_cell(cursor) and cursor.name) or "A1"
    clipboard = desktop.read_clipboard()
    # The row above tells whether the first is a header.
    copied = wanted._replace(top=max(0, wanted.top - 1)) if wanted else Range(0, 0, 0, 0)
    _select(turn, sheet, str(copied))
    if wanted is None:
        _press(turn, "ctrl+shift+end")
    desktop.write_clipboard(nothing := "(nothing was copied)")
    try:
        _press(turn, "ctrl+c")
        texts = (desktop.read_clipboard() for _ in turn.run.screen.tries(turn.run.timeout))
        text = next((each for each in texts if each != nothing), None)
    finally:
        desktop.write_clipboard(clipboard)
    _select(turn, sheet, was)
    if text is None:
        raise ActionFailed("The spreadsheet did not copy the cells, so they could not be read.")
    lines = [tuple(cell.strip() for cell in line.split("\t")) for line in text.split("\n")]
    return _as_table(lines, copied, wanted)


def _as_table(lines: list[Cells], copied: Range, wanted: Range | None) -> Rows:
    """The first row names the columns, unless it holds a number or goes on from the row above."""
    width = len(wanted.columns) if wanted else max(map(len, lines))
    lines = [(*line, *[""] * width)[:width] for line in lines]
    above = lines.pop(0) if wanted and wanted.top > copied.top else ()
    rows = [line for line in lines if any(line)]
    while not wanted and width > 1 and len(rows) > 1 and _filled(rows[0]) == 1 < _filled(rows[1]):
        del rows[0]
    if len(rows) > 1 and _filled(above) < _filled(rows[0]) and not any(map(_NUMBER.fullmatch, rows[0])):
        return Rows(rows[0], rows[1:])
    return Rows(tuple(column_name(copied.left + n) for n in range(width)), rows)


def _filled(line: Cells) -> int:
    return sum(map(bool, line))


def _name_box(turn: StepContext, sheet: Element) -> Element:
    """The field at the sheet's top left corner that says where the cursor is."""
    # LibreOffice 25.2 leaves it out of its tree.
    for depth in (Depth.STRUCTURE, Depth.SHAPES):
        fields = turn.run.screen.observe(depth).of_role("field", "combobox")
        left = (each for each in fields if each.window == sheet.window and each.box.x0 < sheet.box.x0)
        if corner := [each for each in left if 0 <= sheet.box.y0 - each.box.y1 < 4 * each.box.height]:
            return max(corner, key=lambda each: each.box.y1)
    raise ActionFailed("The spreadsheet shows no Name Box, by which cells are chosen. Show its formula bar.")


def _focused_in(turn: StepContext, sheet: Element) -> Element | None:
    inside = turn.run.screen.observe(Depth.STRUCTURE).overlapping(sheet.box)
    focused = (each for each in inside if each.window == sheet.window and "focused" in each.states)
    return min(focused, key=lambda each: each.box.area, default=None)


def _select(turn: StepContext, sheet: Element, address: str) -> None:
    """Nothing is typed until the Name Box has the keyboard, since it would go into a cell."""
    desktop, box = turn.run.desktop, _name_box(turn, sheet)

    def wait_until(*, focused: bool, value: str | None = None) -> None:
        for _ in turn.run.screen.tries(turn.run.timeout):
            if not box.live and (_focused_in(turn, sheet) is None) == focused:
                return
            now = box.live.refresh() if box.live else None
            if now and ("focused" in now.states) == focused and value in (None, now.value):
                return
        raise ActionFailed(f"The spreadsheet did not go to {address}. Finish any edit or dialog in it first.")

    turn.act(partial(desktop.click, box.box.center), reaction=0.05)
    wait_until(focused=True)
    _press(turn, "ctrl+a")
    turn.act(partial(desktop.type_text, address), reaction=0.05)
    wait_until(focused=True, value=address)
    _press(turn, "enter")
    wait_until(focused=False)
    if parse_range(address) and any(each.kind == "dialog" and each.focused for each in turn.run.screen.windows()):
        raise ActionFailed(f"The spreadsheet has no cells {address}.")


def _press(turn: StepContext, keys: str) -> None:
    turn.act(partial(turn.run.desktop.press, parse_chord(keys)), reaction=0.1)
