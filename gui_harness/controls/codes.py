"""The driver of a row of boxes that take one character each, as for a code that was sent by text message."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from gui_harness.controls import text
from gui_harness.controls.keys import keyboard_scene
from gui_harness.core.effect import Effect
from gui_harness.core.element import Element
from gui_harness.core.errors import ActionFailed
from gui_harness.core.keys import Chord
from gui_harness.engine.finding import Found
from gui_harness.engine.step_context import StepContext

_FEWEST = 3
_SECONDS = 2.0


def boxes_from(found: Found) -> list[Element]:
    """The like, narrow fields that stand in a row from this one on."""
    first = found.location.element
    if first is None or first.role != "field" or not first.live or first.box.width > 2.5 * first.box.height:
        return []
    row = [first]
    for other in sorted(found.scene.of_role("field"), key=lambda each: each.box.x0):
        alike = max(abs(other.box.y0 - first.box.y0), abs(other.box.width - first.box.width)) <= 2
        if alike and other.box.x0 > row[-1].box.x0 and other.box.gap(row[-1].box) <= 1.5 * first.box.height:
            row.append(other)
    return row if len(row) >= _FEWEST else []


def characters(value: str) -> str:
    return value.replace(" ", "").replace("-", "")


def recognises(found: Found, value: str) -> bool:
    return len(boxes_from(found)) == len(characters(value)) > 0 and value.isprintable()


def set_value(turn: StepContext, found: Found, value: str) -> Effect | str:
    """No message here quotes the code, which is often a secret."""
    boxes, code = boxes_from(found), characters(value)
    turn.run.secrets.require_home(value, turn.desktop)
    turn.commit(found, activates=False)
    for index, (box, character) in enumerate(zip(boxes, code, strict=True)):
        now = _now(box)
        if index == 1 and now and "focused" not in now.states:
            # The keyboard has not moved on. A second character tells a code's box from a short field.
            turn.act(partial(turn.desktop.type_text, character), reaction=0.1)
            if (first := _now(boxes[0])) and len(first.value or "") > 1:
                return text.set_value(turn, found, value)
            if first and not _holds(first, code[0]):
                _fill(turn, first, code[0])
            now = _now(box)
        if now is None:
            raise ActionFailed(f"Box {index + 1} of the code went away before it was filled.", reason="moved")
        _fill(turn, now, character)
    for _ in turn.run.screen.tries(_SECONDS):
        held = [_now(box) for box in boxes]
        if not any(held):
            return Effect.unconfirmed("the code was typed, and its boxes are gone")
        wrong = [n for n, (box, each) in enumerate(zip(held, code, strict=True), 1) if not (box and _holds(box, each))]
        if not wrong:
            turn.run.entered.add(replace(boxes[0], value=value), partial(_read, boxes, value))
            return Effect.confirmed(f"the {len(boxes)} boxes hold the code")
    raise ActionFailed(f"Box {wrong[0]} of the code does not hold what was typed.", reason="no_effect")


def _read(boxes: list[Element], value: str) -> str | None:
    held = [now for box in boxes if (now := _now(box))]
    if len(held) < len(boxes):
        return None
    if all(map(_holds, held, characters(value))):
        return value
    return "another code" if any(box.value for box in held) else ""


def _fill(turn: StepContext, box: Element, character: str) -> None:
    if "focused" not in box.states:
        turn.act(partial(turn.desktop.click, box.box.center), reaction=0.05)
        keyboard_scene(turn, calm=False)
    if box.value:
        turn.act(partial(turn.desktop.press, Chord("a", ("ctrl",))), reaction=0.05)
    turn.act(partial(turn.desktop.type_text, character), reaction=0.1)


def _now(box: Element) -> Element | None:
    return box.live.refresh() if box.live else None


def _holds(box: Element, character: str) -> bool:
    held = box.value or ""
    return len(held) == 1 if "password" in box.states else held.casefold() == character.casefold()
