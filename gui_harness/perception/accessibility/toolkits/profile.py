"""How a toolkit's tree differs from GTK 3's, which all readings are written for."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from gui_harness.core.element import Window
from gui_harness.core.geometry import Box
from gui_harness.desktops.trees.node import Node, Placement
from gui_harness.perception.accessibility.calls import Call, Steps, answered, together

T = TypeVar("T")


def as_asked(call: Call) -> Steps[Any]:
    return (yield [call])[0]


def with_bits(state: Sequence[int], bits: int) -> list[int]:
    return [state[0] | bits, state[1]]


def _page_in_pixels(node: Node, parent: Node, popups: Sequence[Window]) -> None:
    """Chromium, which any program may embed, scales the places of its own controls, but not those of a page."""
    if node.web and not parent.web and node.placement.scale != 1 and node.box and parent.box:
        unscaled = Box(*node.placement.point(*node.box[:2]), *node.placement.point(*node.box[2:]))
        if unscaled.iou(parent.box) > node.box.iou(parent.box):
            node.placement, node.box = Placement(), unscaled


class Toolkit(NamedTuple):
    # Matches "TOOLKIT VERSION PROGRAM", as a program gives them.
    pattern: str
    # For each method that it lacks or answers otherwise, the reading that gives GTK 3's answer.
    stand_ins: Mapping[str, Callable[[Call], Steps[Any]]] = {}
    # Corrects a node's place or role before its children are read, given its parent and the open popups.
    enter: Callable[[Node, Node, Sequence[Window]], None] = _page_in_pixels
    # Corrects a node once its children are read.
    leave: Callable[[Node], None] = lambda node: None
    # Whether places count from the window's corner and not from the screen's.
    relative: bool = False

    def translated(self, steps: Steps[T]) -> Steps[T]:
        def answer(asked: list[Call]) -> Steps[list[Any]]:
            return together([self.stand_ins.get(call.member, as_asked)(call) for call in asked])

        return answered(steps, answer) if self.stand_ins else steps
