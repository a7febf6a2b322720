"""GTK 4. It lists hidden pages like shown ones, names things after their classes, and knows no place on the screen."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Any

from gui_harness.core.element import Window
from gui_harness.desktops.trees.matching import centred, fits_inside
from gui_harness.desktops.trees.node import Node, tooltip
from gui_harness.desktops.trees.vocabulary import ENABLED, FOCUSABLE, SENSITIVE, SHOWING, Role
from gui_harness.perception.accessibility import calls
from gui_harness.perception.accessibility.calls import Call, Steps, accessible, get, method, path_of, together
from gui_harness.perception.accessibility.toolkits.profile import Toolkit, as_asked, with_bits

_WINDOW = 1
_CLASS = re.compile(r"(?:[A-Z][a-z]+\d*){2,}")
_OWN_CLASS = re.compile(r"(?:Gtk|Adw)[A-Z]\w+")
_DEEPEST_CHOICE = 10
# The border that a popover's window has around it.
_BORDER = 4


def _in_window(call: Call) -> Steps[Any]:
    return as_asked(call._replace(body=(*call.body[:-1], _WINDOW)))


def _state(call: Call) -> Steps[Any]:
    """Only a widget that is drawn contains its own middle. A stack's page is no widget, and has no place."""
    state, extents = yield [call, calls.extents(call.path)._replace(body=(_WINDOW,))]
    if state and extents:
        x, y, width, height = extents
        middle = (x + width // 2, y + height // 2, _WINDOW)
        if not (yield from as_asked(Call(call.path, "org.a11y.atspi.Component", "Contains", "iiu", middle))):
            return state
    return state and with_bits(state, SHOWING | (ENABLED if state[0] & SENSITIVE else 0))


def _spoken(name: str, role: int) -> str:
    """A name that is only a class, a stock word, or a label doubled with its mnemonic gives way to the content."""
    if role == Role.LABEL:
        return "" if _OWN_CLASS.fullmatch(name) else name
    if role in (Role.FRAME, Role.DIALOG):
        return name
    return "" if _CLASS.fullmatch(name) or "_" in name or name == "Tab" else tooltip(name)


def _properties(call: Call) -> Steps[Any]:
    about, role = yield [call, accessible(call.path, "GetRole")]
    return about and about | {"Name": _spoken(about.get("Name", ""), role)}


def _property(call: Call) -> Steps[Any]:
    (value,) = yield [call]
    return "" if call.body[1] == "Name" and _OWN_CLASS.fullmatch(value or "") else value


def _children(call: Call) -> Steps[Any]:
    return as_asked(accessible(call.path, "GetChildren"))


def _text(call: Call) -> Steps[Any]:
    """It takes no -1 for the end."""
    start, end = call.body
    if end < 0:
        end = (yield from as_asked(get(call.path, "Text", "CharacterCount"))) or 0
    return (yield from as_asked(method(call.path, "Text", "GetText", start, end)))


def _shown_label(reference: Any, depth: int = 0) -> Steps[Any]:
    path = path_of(reference) or calls.NULL
    state = yield from _state(accessible(path, "GetState"))
    role, children = yield [accessible(path, "GetRole"), accessible(path, "GetChildren")]
    if not state or not state[0] & SHOWING or depth > _DEEPEST_CHOICE or role == Role.LIST:
        return None
    if role == Role.LABEL:
        return reference
    return next(filter(None, (yield from together([_shown_label(each, depth + 1) for each in children or ()]))), None)


def _chosen(call: Call) -> Steps[Any]:
    """A dropdown does not say what is chosen, but shows it in a label."""
    return (yield from _shown_label(("", call.path))) or (yield from as_asked(call))


def _enter(node: Node, parent: Node, popups: Sequence[Window]) -> None:
    """A popover is given the corner of the widget that it points at, and is known by the size of its window."""
    node.popup = parent.popup
    if not node.role and node.name and node.state & FOCUSABLE:
        # A tree view has no role and lists no rows, which are then read from its pixels.
        node.role = "table"
    if node.box is None or not node.child_count:
        return
    for popup in popups:
        if popup != parent.popup and fits_inside(node.box, popup.box, round(_BORDER * node.placement.scale)):
            box = centred(node.box, popup.box)
            node.placement, node.box, node.popup = node.placement.moved(node.box, box), box, popup
            return
    if node.role == "button" and parent.role in ("button", "combobox"):
        # The toggle inside a menu button or a dropdown is no control of its own.
        node.role = ""
    elif node.role == "button" and parent.role == "table":
        node.role = "header"
    elif parent.number == Role.MENU_BAR:
        node.role = "menu"


def _labels(node: Node) -> Iterator[str]:
    for child in node.children:
        if child.popup == node.popup:
            yield from [child.name] if child.role == "text" else _labels(child)


def _leads_to_popup(node: Node, popup: Window | None) -> bool:
    return node.popup != popup or any(_leads_to_popup(child, popup) for child in node.children)


def _leave(node: Node) -> None:
    """The labels and icons that a control is made of are its name, and nothing of their own."""
    if node.role == "tab":
        node.name = node.name or next(_labels(node), "")
    elif node.role == "button" and node.children and node.children[0].number in (Role.PUSH_BUTTON, Role.TOGGLE_BUTTON):
        node.name = node.name or node.children[0].name
    if node.role in ("tab", "slider", "field", "textarea") or (node.number == Role.MENU_ITEM and node.name):
        node.children = [child for child in node.children if _leads_to_popup(child, node.popup)]


_STAND_INS = {
    "GetState": _state,
    "GetAll": _properties,
    "Get": _property,
    "GetMatches": _children,
    "GetText": _text,
    "GetSelectedChild": _chosen,
    **dict.fromkeys(("GetExtents", "GetAccessibleAtPoint", "GetCharacterExtents", "GetOffsetAtPoint"), _in_window),
}
PROFILE = Toolkit(r"gtk 4\.", _STAND_INS, _enter, _leave, relative=True)
