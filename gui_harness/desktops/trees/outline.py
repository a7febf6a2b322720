"""A tree as another system describes it, put into AT-SPI's terms."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from gui_harness.desktops.trees import vocabulary
from gui_harness.desktops.trees.vocabulary import Role

# What UI Automation, Win32's classes, macOS and xa11y call the roles that have other names in AT-SPI.
_OTHER_NAMES = {
    Role.PUSH_BUTTON: "button splitbutton menubutton disclosuretriangle",
    Role.COMBO_BOX: "popupbutton",
    Role.ENTRY: "edit textfield textbox searchfield",
    Role.TEXT: "textarea richedit richeditd2dpt",
    Role.PASSWORD_TEXT: "securetextfield passwordbox",
    Role.LINK: "hyperlink",
    Role.MENU: "menubaritem",
    Role.PAGE_TAB: "tab tabitem",
    Role.LIST_ITEM: "listboxitem listviewitem dataitem",
    Role.TREE_ITEM: "treeviewitem",
    Role.TABLE_CELL: "cell",
    Role.TABLE_ROW: "row",
    Role.COLUMN_HEADER: "headeritem",
    Role.SPIN_BUTTON: "spinner updown",
    Role.LABEL: "static statictext textblock",
    Role.STATUS_BAR: "status",
    Role.LIST: "listview",
    Role.TREE: "outline treeview",
    Role.TABLE: "datagrid",
    Role.PANEL: "group pane groupbox radiogroup",
    Role.SCROLL_PANE: "scrollarea scrollviewer",
    Role.DOCUMENT_WEB: "webarea",
    Role.DIALOG: "sheet",
}
_NUMBERS = {
    **{role.name.replace("_", "").lower(): role.value for role in Role},
    **{name: role.value for role, names in _OTHER_NAMES.items() for name in names.split()},
}
_BITS = {
    **{name.lower(): bits for name, bits in vars(vocabulary).items() if name.isupper() and isinstance(bits, int)},
    "has_keyboard_focus": vocabulary.FOCUSED,
    "keyboard_focused": vocabulary.FOCUSED,
    "is_keyboard_focusable": vocabulary.FOCUSABLE,
    "main": vocabulary.ACTIVE,
}


@dataclass(slots=True)
class Outline:
    """`extents` are x, y, width and height in the program's own coordinates."""

    number: int
    state: int
    name: str
    extents: tuple[int, ...] | None
    # Its place among all its parent's children, hidden ones too, by which it is known again.
    index: int = 0
    value: str | None = None
    description: str = ""
    placeholder: str = ""
    pid: int | None = None
    # Whether time ran out before its children were read.
    cut_short: bool = False
    children: list[Outline] = field(default_factory=list)


def role_number(name: str) -> int:
    """0 for a role that only arranges other things."""
    return _NUMBERS.get(re.sub(r"^ax|[\s_-]", "", name.lower()), 0)


def state_bits(names: Iterable[str]) -> int:
    return sum({_BITS.get(name.lower().removeprefix("ax").replace("-", "_"), 0) for name in names})
