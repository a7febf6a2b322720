"""The control model, which tells what a box is. training/README.md is its model card."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from gui_harness.core.element import TICKED_ROLES
from gui_harness.core.frame import Frame
from gui_harness.core.geometry import Box
from gui_harness.perception.changes import changed_boxes
from gui_harness.perception.network import Classifier
from gui_harness.perception.regions.patches import patch, surroundings

# It also guesses at greyed controls, but on looks that it never saw that is as often wrong as right.
_NO_ROLES = ("none", "disabled")
# How likely it must be that a box is a control, that a tick is as it seems, and that a framed box is a field.
IS_CONTROL, _STATE_IS_RIGHT, _MAY_BE_FIELD = 0.5, 0.85, 0.15
# With a smaller share of its odds for an input, it may be a button, unless it is this many times as long as high.
_IS_INPUT, _LONG = 0.9, 7
# In a field's odds.
_MAY_BE_LIST = 0.6


class Shape(NamedTuple):
    role: str
    box: Box
    states: frozenset[str] = frozenset()
    confidence: float = 0.4


class ControlModel:
    def __init__(self) -> None:
        self._classifier = Classifier("regions/controls.onnx")
        self._frame: Frame | None = None
        self._shapes: dict[Box, Shape | None] = {}

    def controls(self, frame: Frame, boxes: Sequence[Box]) -> list[Shape]:
        """The boxes count from the frame's corner. Only those near a change since the last frame are asked about."""
        changed = changed_boxes(self._frame, frame) if self._frame else [frame.box]
        changed = [box.shift(-frame.origin.x, -frame.origin.y) for box in changed]
        same = (box for box in boxes if box in self._shapes and not any(map(surroundings(box).overlaps, changed)))
        shapes = {box: self._shapes[box] for box in same}
        new = [box for box in boxes if box not in shapes]
        odds = self._classifier.odds([patch(frame.pixels, box) for box in new])
        self._frame, self._shapes = frame, shapes | dict(zip(new, map(_shape, new, odds), strict=True))
        return [shape for box in boxes if (shape := self._shapes[box])]


def _shape(box: Box, odds: Mapping[str, float]) -> Shape | None:
    """What it is, if it is a control at all, and how likely that is."""
    label = max((name for name in odds if name not in _NO_ROLES), key=odds.__getitem__)
    (role, _, state), confidence = label.partition(":"), 1 - odds["none"]
    if role in TICKED_ROLES:
        # A wrong state leads to a wrong click, so a doubtful tick box is left to pass for an icon.
        confidence = sum(odds.get(f"{each}:{state}" if state else each, 0) for each in TICKED_ROLES)
        return Shape(role, box, frozenset({state} - {""}), confidence) if confidence >= _STATE_IS_RIGHT else None
    if role == "field":
        is_input = odds[role] + odds["combobox"] >= _IS_INPUT * confidence or box.width >= _LONG * box.height
        is_plain = is_input and confidence >= _MAY_BE_FIELD
        # A step may type into a dropdown too, so that is the safer guess.
        role = "combobox" if odds["combobox"] >= _MAY_BE_LIST * odds[role] else role
    else:
        is_plain = role != "button" and confidence >= IS_CONTROL
    # Pixels do not tell a button from a key, a tab or a chip.
    return Shape(role if is_plain else "control", box, confidence=confidence)
