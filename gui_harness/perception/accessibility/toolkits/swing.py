"""Java's Swing, through its ATK wrapper."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from gui_harness.core.element import Window
from gui_harness.desktops.trees.node import Node, Placement
from gui_harness.desktops.trees.vocabulary import EDITABLE, FOCUSED, MODAL, Role
from gui_harness.perception.accessibility import calls
from gui_harness.perception.accessibility.calls import Call, Steps, accessible, method, path_of
from gui_harness.perception.accessibility.toolkits.profile import Toolkit, as_asked, with_bits

_IN_PARENT = 2
_OF_MENUS = (Role.MENU, Role.MENU_ITEM, Role.CHECK_MENU_ITEM, Role.RADIO_MENU_ITEM)
_ROWS = {"list": "listitem", "listitem": "listitem", "table": "cell"}


def _first_child(path: str) -> Steps[str]:
    return path_of((yield from as_asked(method(path, "Accessible", "GetChildAtIndex", 0)))) or calls.NULL


def _extents(call: Call) -> Steps[Any]:
    """A window gives no place, but its root pane does. A menu's item knows its place only within its parent."""
    extents, role = yield [call, accessible(call.path, "GetRole")]
    if role in (Role.FRAME, Role.DIALOG, Role.WINDOW):
        return (yield from as_asked(calls.extents((yield from _first_child(call.path)))))
    return (yield from as_asked(call._replace(body=(_IN_PARENT,)))) if role in _OF_MENUS else extents


def _properties(call: Call) -> Steps[Any]:
    """A menu's items are read where they are drawn, in its popup."""
    about, role = yield [call, accessible(call.path, "GetRole")]
    return about | {"ChildCount": 0} if about and role == Role.MENU else about


def _state(call: Call) -> Steps[Any]:
    """A spinner's text and keyboard are those of a field two levels down."""
    state, role = yield [call, accessible(call.path, "GetRole")]
    if state and role == Role.SPIN_BUTTON:
        field = yield from _first_child((yield from _first_child(call.path)))
        inner = yield from as_asked(accessible(field, "GetState"))
        return with_bits(state, inner[0] & (EDITABLE | FOCUSED)) if inner else state
    return state


def _children(call: Call) -> Steps[Any]:
    """The wrapper makes a new object for each row of a list that is asked for, and a search finds none of them."""
    return as_asked(accessible(call.path, "GetChildren"))


def _enter(node: Node, parent: Node, popups: Sequence[Window]) -> None:
    """Rows, cells and column headers all pass for the label that paints them."""
    if node.number in _OF_MENUS and node.box and parent.box:
        own = node.placement
        node.placement = Placement(own.scale, parent.box.x0, parent.box.y0)
        node.box = node.box.shift(parent.box.x0 - own.dx, parent.box.y0 - own.dy)
    elif node.number == Role.POPUP_MENU:
        # It may be drawn inside its window, over the rest.
        node.state |= MODAL
    elif node.number == Role.LABEL and parent.role in _ROWS:
        node.role = _ROWS[parent.role]
    elif node.number == Role.LABEL and node.name and node.box and parent.box and node.box.width > node.box.height == 0:
        node.role, node.box = "header", node.box._replace(y1=parent.box.y1)


def _leave(node: Node) -> None:
    """A label is tied to the scroll pane, and not to the list in it."""
    if node.number == Role.SCROLL_PANE and node.children:
        for view in node.children[0].children:
            view.name = view.name or node.name


_STAND_INS = {"GetAll": _properties, "GetExtents": _extents, "GetState": _state, "GetMatches": _children}
PROFILE = Toolkit(r"j2se", _STAND_INS, _enter, _leave)
