"""AT-SPI's numbers for roles and states, and what they are called here."""

from __future__ import annotations

from enum import IntEnum
from functools import lru_cache

ACTIVE = 1 << 1
CHECKED = 1 << 4
DEFUNCT = 1 << 6
EDITABLE = 1 << 7
ENABLED = 1 << 8
EXPANDABLE = 1 << 9
EXPANDED = 1 << 10
FOCUSABLE = 1 << 11
FOCUSED = 1 << 12
MODAL = 1 << 16
MULTI_LINE = 1 << 17
PRESSED = 1 << 20
SELECTABLE = 1 << 22
SELECTED = 1 << 23
SENSITIVE = 1 << 24
SHOWING = 1 << 25
MANAGES_DESCENDANTS = 1 << 31
INDETERMINATE = 1 << 32
INVALID_ENTRY = 1 << 36
IS_DEFAULT = 1 << 39
CHECKABLE = 1 << 41
READ_ONLY = 1 << 43
LABELLED_BY = 2


class Role(IntEnum):
    ALERT = 2
    CANVAS = 6
    CHECK_BOX = 7
    CHECK_MENU_ITEM = 8
    COLUMN_HEADER = 10
    COMBO_BOX = 11
    DATE_EDITOR = 12
    DIALOG = 16
    DRAWING_AREA = 18
    FILLER = 20
    FRAME = 23
    ICON = 26
    IMAGE = 27
    LABEL = 29
    LIST = 31
    LIST_ITEM = 32
    MENU = 33
    MENU_BAR = 34
    MENU_ITEM = 35
    PAGE_TAB = 37
    PANEL = 39
    PASSWORD_TEXT = 40
    POPUP_MENU = 41
    PROGRESS_BAR = 42
    PUSH_BUTTON = 43
    RADIO_BUTTON = 44
    RADIO_MENU_ITEM = 45
    ROOT_PANE = 46
    ROW_HEADER = 47
    SCROLL_BAR = 48
    SCROLL_PANE = 49
    SLIDER = 51
    SPIN_BUTTON = 52
    STATUS_BAR = 54
    TABLE = 55
    TABLE_CELL = 56
    TABLE_COLUMN_HEADER = 57
    TABLE_ROW_HEADER = 58
    TERMINAL = 60
    TEXT = 61
    TOGGLE_BUTTON = 62
    TOOL_BAR = 63
    TOOL_TIP = 64
    TREE = 65
    TREE_TABLE = 66
    VIEWPORT = 68
    WINDOW = 69
    PARAGRAPH = 73
    ENTRY = 79
    CAPTION = 81
    DOCUMENT_FRAME = 82
    HEADING = 83
    FORM = 87
    LINK = 88
    TABLE_ROW = 90
    TREE_ITEM = 91
    DOCUMENT_SPREADSHEET = 92
    DOCUMENT_PRESENTATION = 93
    DOCUMENT_TEXT = 94
    DOCUMENT_WEB = 95
    DOCUMENT_EMAIL = 96
    LIST_BOX = 98
    GROUPING = 99
    TITLE_BAR = 104
    LANDMARK = 110
    STATIC = 116
    PUSH_BUTTON_MENU = 129
    SWITCH = 130


def _by_number(**groups: str) -> dict[int, str]:
    return {Role[name].value: role for role, names in groups.items() for name in names.split()}


_ROLES = _by_number(
    button="PUSH_BUTTON TOGGLE_BUTTON PUSH_BUTTON_MENU",
    checkbox="CHECK_BOX",
    radio="RADIO_BUTTON",
    switch="SWITCH",
    combobox="COMBO_BOX",
    field="ENTRY TEXT PASSWORD_TEXT SPIN_BUTTON DATE_EDITOR",
    terminal="TERMINAL",
    link="LINK",
    menu="MENU POPUP_MENU",
    menuitem="MENU_ITEM CHECK_MENU_ITEM RADIO_MENU_ITEM",
    tab="PAGE_TAB",
    listitem="LIST_ITEM TREE_ITEM",
    cell="TABLE_CELL",
    header="COLUMN_HEADER ROW_HEADER TABLE_COLUMN_HEADER TABLE_ROW_HEADER",
    slider="SLIDER",
    scrollbar="SCROLL_BAR",
    icon="ICON",
    image="IMAGE",
    text="LABEL STATIC CAPTION HEADING PARAGRAPH STATUS_BAR TOOL_TIP PROGRESS_BAR",
    list="LIST LIST_BOX TREE",
    table="TABLE TREE_TABLE",
    toolbar="TOOL_BAR",
    group="PANEL GROUPING FORM LANDMARK DIALOG ALERT",
    document="DOCUMENT_FRAME DOCUMENT_SPREADSHEET DOCUMENT_PRESENTATION DOCUMENT_TEXT DOCUMENT_WEB DOCUMENT_EMAIL",
)
# Places that an element can be `within`, but that are no elements themselves.
PLACES = _by_number(menubar="MENU_BAR", statusbar="STATUS_BAR", titlebar="TITLE_BAR", dialog="DIALOG")
_STATES = {
    "focused": FOCUSED,
    "checked": CHECKED | PRESSED,
    "selected": SELECTED,
    "expanded": EXPANDED,
    "invalid": INVALID_ENTRY,
    "default": IS_DEFAULT,
}


def role_of(number: int, state: int, *, web: bool) -> str:
    """Our name for a role. Empty for what only arranges other things."""
    role = _ROLES.get(number, "")
    if role == "field" and state & MULTI_LINE:
        return "textarea"
    if role in ("", "text", "group") and state & EDITABLE and state & FOCUSABLE:
        return "textarea" if state & MULTI_LINE else "field"
    if web and number == Role.LIST_ITEM and not state & (SELECTABLE | FOCUSABLE):
        return ""
    return role


@lru_cache(maxsize=1024)
def states_of(number: int, state: int, role: str) -> frozenset[str]:
    states = {name for name, bits in _STATES.items() if state & bits}
    # Chromium reports a read-only field as not enabled, though it takes the focus.
    if not state & (ENABLED | SENSITIVE) and not (state & READ_ONLY and state & FOCUSABLE):
        states.add("disabled")
    if role in ("field", "textarea"):
        states.add("editable" if state & EDITABLE and not state & READ_ONLY else "readonly")
    elif role in ("combobox", "cell") and state & EDITABLE:
        states.add("editable")
    if role == "checkbox" and state & INDETERMINATE:
        states = (states | {"mixed"}) - {"checked"}
    if role == "button" and (state & CHECKABLE or number == Role.TOGGLE_BUTTON):
        states.add("checkable")
    if role in ("listitem", "cell", "button") and state & EXPANDABLE and not state & EXPANDED:
        states.add("collapsed")
    if number == Role.PASSWORD_TEXT:
        states.add("password")
    return frozenset(states)
