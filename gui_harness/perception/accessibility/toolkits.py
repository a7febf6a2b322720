"""What is peculiar to each toolkit. All readings are written for GTK 3, and a profile says how another differs."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeVar

from gui_harness.core.geometry import Box
from gui_harness.desktops.trees.node import Node, Placement
from gui_harness.desktops.trees.vocabulary import Role
from gui_harness.perception.accessibility.calls import Call, Steps, accessible, answered, get, together

T = TypeVar("T")


def _page_in_pixels(node: Node, parent: Node) -> None:
    """Chromium, which any program may embed, scales the places of its own controls, but not those of a page."""
    if node.web and not parent.web and node.placement.scale != 1 and node.box and parent.box:
        unscaled = Box(*node.placement.point(*node.box[:2]), *node.placement.point(*node.box[2:]))
        if unscaled.iou(parent.box) > node.box.iou(parent.box):
            node.placement, node.box = Placement(), unscaled


def _below_the_menu_bar(node: Node, parent: Node) -> None:
    """LibreOffice may place its own widgets as if it had no menu bar, but not the GTK widgets among them.

    Its root pane fills its parent, which gives the error. A GTK widget shows by filling its parent uncorrected.
    """
    box, around = node.box, parent.box
    if box and around and box != around and (box.width, box.height) == (around.width, around.height):
        mended = node.placement.moved(box, around)
        if node.number == Role.ROOT_PANE or mended[1:] == (0, 0):
            node.placement, node.box = mended, around


def _one_by_one(call: Call) -> Steps[Any]:
    names = ("Name", "Description", "ChildCount")
    values = yield [get(call.path, "Accessible", name) for name in names]
    return None if None in values else dict(zip(names, values, strict=True))


def _all_children(call: Call) -> Steps[Any]:
    return (yield [accessible(call.path, "GetChildren")])[0]


def _item_or_menu(call: Call) -> Steps[Any]:
    (role,) = yield [call]
    return Role.MENU if role == Role.MENU_ITEM and (yield [get(call.path, "Accessible", "ChildCount")])[0] else role


def _as_asked(call: Call) -> Steps[Any]:
    return (yield [call])[0]


class Toolkit(NamedTuple):
    # Matches "TOOLKIT VERSION PROGRAM", as a program gives them.
    pattern: str
    # For each method that it lacks or answers otherwise, the reading that gives GTK 3's answer.
    stand_ins: Mapping[str, Callable[[Call], Steps[Any]]] = {}
    # Corrects a node's place, given its parent.
    place: Callable[[Node, Node], None] = _page_in_pixels
    trusted: bool = True

    def translated(self, steps: Steps[T]) -> Steps[T]:
        def answer(asked: list[Call]) -> Steps[list[Any]]:
            return together([self.stand_ins.get(call.member, _as_asked)(call) for call in asked])

        return answered(steps, answer) if self.stand_ins else steps


TOOLKITS = (
    Toolkit(r".* (soffice|libreoffice)", place=_below_the_menu_bar),
    # `GetAll` crashes a Qt 5 program.
    Toolkit(r"qt ", {"GetAll": _one_by_one, "GetMatches": _all_children, "GetRole": _item_or_menu}),
    # It lists hidden pages as showing, or misplaces controls by more than a row's height. Pixels are safer.
    Toolkit(r"gtk 4\.", trusted=False),
    Toolkit(""),
)


def toolkit_of(about: str) -> Toolkit:
    return next(toolkit for toolkit in TOOLKITS if re.match(toolkit.pattern, about, re.IGNORECASE))
