"""The words that people use for kinds of control, and the roles that each may mean."""

from __future__ import annotations

from typing import NamedTuple

from gui_harness.core.element import TICKED_ROLES as TICKED_ROLES


class Kind(NamedTuple):
    """`roles` fit outright, and `also` fit when nothing better does. With `labelled`, its name may stand beside it."""

    word: str
    roles: frozenset[str]
    also: frozenset[str]
    labelled: bool = False


def _kind(word: str, roles: str, also: str = "", labelled: bool = False) -> Kind:
    return Kind(word, frozenset(roles.split()), frozenset(also.split()), labelled)


FIELD = _kind("field", "field textarea", "combobox terminal cell slider", labelled=True)
CHECKBOX = _kind("checkbox", "checkbox switch", "radio menuitem button", labelled=True)
LIST = _kind("list", "combobox list", "menu button table field control", labelled=True)
BUTTON = _kind("button", "button control", "menu switch link combobox icon checkbox radio")
LINK = _kind("link", "link", "text")
TEXT = _kind("text", "text", "link cell header listitem")
CELL = _kind("cell", "cell")
ROW = _kind("row", "listitem", "cell text header")
COLUMN = _kind("header", "header", "text")
CANVAS = _kind("canvas", "image")

_WORDS: dict[Kind, str] = {
    FIELD: "field,text field,textfield,text box,textbox,input,input field,input box,entry,entry field,spin box",
    CHECKBOX: "checkbox,check box,tick box,switch,toggle",
    LIST: "list,dropdown,drop-down,drop down,dropdown list,drop-down list,combo box,combobox,list box,listbox",
    BUTTON: "button,push button,toolbar button,key",
    LINK: "link,hyperlink",
    TEXT: "text,label,heading",
    _kind("box", "field textarea checkbox combobox", labelled=True): "box,bar",
    _kind("text area", "textarea", "field terminal document", labelled=True): "text area,textarea,editor,document",
    _kind("radio button", "radio", "menuitem checkbox", labelled=True): "radio button,radio",
    _kind("menu", "menu", "menuitem button combobox"): "menu,submenu",
    _kind("menu item", "menuitem", "menu checkbox radio"): "menu item,menu entry,menu option,command",
    _kind("item", "listitem menuitem radio checkbox", "cell menu link text icon"): "item,option,list item,file,folder",
    _kind("tag", "button listitem text", "link control cell"): "tag,chip",
    ROW: "row",
    _kind("tab", "tab", "link button radio listitem"): "tab",
    CELL: "cell",
    COLUMN: "header,column,column header",
    _kind("icon", "icon image button", "control link listitem menu checkbox switch"): "icon",
    _kind("image", "image", "icon"): "image,picture",
    CANVAS: "canvas,drawing area",
    _kind("slider", "slider", labelled=True): "slider",
    _kind("scrollbar", "scrollbar"): "scrollbar,scroll bar",
    _kind("terminal", "terminal"): "terminal",
    _kind("table", "table", labelled=True): "table,grid",
    _kind("toolbar", "toolbar"): "toolbar",
    _kind("group", "group"): "group,section,panel,form,card",
}
KINDS = {word: kind for kind, words in _WORDS.items() for word in words.split(",")}
# What a step looks for when its target names no kind.
KIND_FOR_PURPOSE = {"type": FIELD, "check": CHECKBOX, "choose": LIST}
WORD_FOR_ROLE = {
    "textarea": "text area", "radio": "radio button", "combobox": "dropdown", "menuitem": "menu item",
    "listitem": "item", "control": "", "text": "",
}  # fmt: skip
