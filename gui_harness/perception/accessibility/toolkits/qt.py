"""Qt 5 and 6, with widgets or Qt Quick."""

from __future__ import annotations

from typing import Any

from gui_harness.desktops.trees.vocabulary import EDITABLE, Role
from gui_harness.perception.accessibility.calls import Call, Steps, accessible, get
from gui_harness.perception.accessibility.toolkits.profile import Toolkit, as_asked, with_bits

_PROPERTIES = ("Name", "Description", "ChildCount")


def _properties(call: Call) -> Steps[Any]:
    """Asking for them all at once crashes a Qt 5 program."""
    values = yield [get(call.path, "Accessible", name) for name in _PROPERTIES]
    return None if None in values else dict(zip(_PROPERTIES, values, strict=True))


def _children(call: Call) -> Steps[Any]:
    return as_asked(accessible(call.path, "GetChildren"))


def _role(call: Call) -> Steps[Any]:
    (role,) = yield [call]
    if role not in (Role.MENU_ITEM, Role.MENU_BAR):
        return role
    # The title of a menu is an item with children, or in Qt Quick a bar with none.
    (children,) = yield [get(call.path, "Accessible", "ChildCount")]
    return Role.MENU if bool(children) == (role == Role.MENU_ITEM) else role


def _state(call: Call) -> Steps[Any]:
    """A spin box never says that it can be typed in, but says so when it is read-only."""
    state, role = yield [call, accessible(call.path, "GetRole")]
    return with_bits(state, EDITABLE) if state and role == Role.SPIN_BUTTON else state


PROFILE = Toolkit(r"qt ", {"GetAll": _properties, "GetMatches": _children, "GetRole": _role, "GetState": _state})
