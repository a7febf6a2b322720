"""Turns a computer-use tool's actions into steps. A point on a known control becomes that control."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace

from gui_harness.core.errors import UnusableReply
from gui_harness.core.frame import View
from gui_harness.core.geometry import Point
from gui_harness.core.keys import parse_chord
from gui_harness.core.scene import Scene
from gui_harness.engine.run_context import RunContext
from gui_harness.language.parser import Parser
from gui_harness.language.steps import Step
from gui_harness.models.computer_use.conversation import Action
from gui_harness.planners.picking import Picker, literal_text, make_step

_CLICKS = {
    ("left", 1): "click",
    ("left", 2): "double_click",
    ("left", 3): "triple_click",
    ("right", 1): "right_click",
    ("middle", 1): "middle_click",
}
_LONGEST_WAIT = 30
_MOST_REPEATS = 100


@dataclass
class ToolSteps:
    """A button or a key that goes down is sent only with what follows, so that none is ever left held."""

    parser: Parser
    run: RunContext
    _pointer: Point | None = None
    _path: list[Point] = field(default_factory=list)
    _held: list[str] = field(default_factory=list)
    # The tools cannot start a program, and a sandbox has no launcher. So the Super key and a name stand for `open`.
    _launching: bool = False
    _launched: bool = False

    def of(self, action: Action, scene: Scene, view: View, thought: str) -> tuple[list[Step], str]:
        """The steps, and what else the model is to be told."""
        if action.kind == "invalid":
            raise UnusableReply(action.text)
        if action.kind in ("screenshot", "zoom"):
            return [], ""
        if action.kind == "cursor_position":
            return [], "X={}, Y={}".format(*view.from_frame(self._pointer or scene.frame.box.center))
        if not all(0 <= x < view.width and 0 <= y < view.height for x, y in action.points):
            raise UnusableReply(f"That position lies outside the screenshot, which is {view.width}×{view.height}.")
        points = [view.to_frame(int(x) + 0.5, int(y) + 0.5) for x, y in action.points]
        picker = Picker(scene, self.run.window)
        steps = [make_step(self.parser, *each, picker.pins) for each in self._forms(action, points, picker)]
        self._pointer = points[-1] if points else self._pointer
        return [replace(step, thought=thought) for step in steps], "Type an application's name." * self._launching

    def _forms(self, action: Action, points: list[Point], picker: Picker) -> list[tuple[str, dict[str, str]]]:
        here = points[-1] if points else self._pointer or picker.scene.frame.box.center
        held = "+".join(dict.fromkeys(filter(None, (*self._held, action.holding))))
        holding = {"holding": _chord(held)} if held else {}
        if action.kind != "wait":
            launching, launched, self._launching, self._launched = self._launching, self._launched, False, False
        match action.kind:
            case "click":
                return [(_CLICKS[action.text, int(action.amount)], {"target": picker.by_point(here), **holding})]
            case "move" | "mouse_down" if self._path or action.kind == "mouse_down":
                self._path.append(here)
            case "move":
                return [("hover", {"target": picker.by_point(here)})]
            case "mouse_up" | "drag":
                path = (
                    [*self._path, here]
                    if action.kind == "mouse_up"
                    else [self._pointer or here, *points][-max(2, len(points)) :]
                )
                self._path = []
                return [_along(path, picker, holding)]
            case "scroll" if action.text in ("up", "down", "left", "right"):
                turns = str(max(1, min(int(action.amount), _MOST_REPEATS)))
                return [
                    ("scroll", {"direction": action.text, "notches": turns, "target": picker.by_point(here), **holding})
                ]
            case "type" if launching:
                self._launched = True
                return [("open", {"program": literal_text(action.text.strip(), ())})]
            case "type":
                # A one-line field takes no line break, which these models write for the Enter key.
                text, enter = (
                    action.text.removesuffix("\n"),
                    [("press", {"keys": "enter"})] * action.text.endswith("\n"),
                )
                return [("type", {"text": literal_text(text, self.run.values.keys())})] * bool(text) + enter
            case "press":
                chord = _chord(f"{held}+{action.text}" if held else action.text)
                self._launching = chord == "super"
                if not self._launching and not (launched and chord == "enter"):
                    return [("press", {"keys": ", ".join([chord] * max(1, min(int(action.amount), _MOST_REPEATS)))})]
            case "key_down":
                self._held.append(action.text)
            case "key_up":
                self._held = [key for key in self._held if key != action.text]
            case "wait":
                return [("wait", {"seconds": f"{max(0, min(action.amount, _LONGEST_WAIT)):g}"})]
            case _:
                raise UnusableReply(f"That {action.kind} cannot be done.")
        return []


def _along(path: list[Point], picker: Picker, holding: dict[str, str]) -> tuple[str, dict[str, str]]:
    moved = [point for point, before in zip(path, [None, *path], strict=False) if point != before]
    picker.exactly = len(moved) > 1
    first, *rest = (picker.by_point(point) for point in moved)
    if not rest:
        return "click", {"target": first, **holding}
    through = {"through": " and ".join(rest[:-1])} if rest[:-1] else {}
    return "drag_through" if through else "drag", {"target": first, **through, "to": rest[-1], **holding}


def _chord(keys: str) -> str:
    """Claude writes X11's names for keys."""
    plain = re.sub(r"(?i)\b(super|control|shift|alt|meta)_[lr]\b|\bKP_", r"\1", keys)
    return str(parse_chord(plain))
