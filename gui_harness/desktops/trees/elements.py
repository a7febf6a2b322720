"""Turns a window's tree into the elements that can be seen of it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from gui_harness.core.element import CANVAS_NAME, CONTAINER_ROLES, INPUT_ROLES, Element, Live, Window
from gui_harness.core.frame import Frame
from gui_harness.core.geometry import Box
from gui_harness.desktops.trees.node import Node, tooltip
from gui_harness.desktops.trees.occlusion import covers_of, is_painted, narrowed, uncovered
from gui_harness.desktops.trees.vocabulary import MODAL, PLACES, Role, states_of

_SOURCES = ("accessibility",)
_CLIPPING = frozenset({Role.SCROLL_PANE, Role.VIEWPORT, Role.LIST_BOX, Role.DOCUMENT_WEB})
# The words inside these are their name, and no elements of their own.
_NAMED_BY_CONTENT = frozenset("button checkbox radio switch link menuitem listitem cell header".split())
_ALWAYS_DRAWN = frozenset("text button link menu menuitem tab header scrollbar".split())
_ACCELERATOR = re.compile(r" (?:(?:Ctrl|Alt|Shift|Meta|Super)\+\S+|F\d\d?)$")
_BULLETS = "•◦▪■"
_CONTENT = frozenset({"text", "image", "icon"})
_BLANKS = frozenset({Role.CANVAS, Role.DRAWING_AREA, Role.PANEL, Role.FILLER})
# Smaller ones are swatches and rulers.
_SMALLEST_CANVAS = 120


class _Setting(NamedTuple):
    """What a node takes from those above it."""

    window: Window
    clip: Box
    covers: tuple[Box, ...]
    within: tuple[tuple[str, str], ...] = ()
    # The name of the control that it is part of.
    host: str | None = None
    # A name or description given to a wrapper is meant for the one thing in it.
    hint: str = ""
    # A page does not say which of its boxes cut off what overflows them. The part inside them all shows for sure.
    surely_shown: Box | None = None


class Converter:
    def __init__(self, live_of: Callable[[Node], Live], frame: Frame, windows: Sequence[Window]) -> None:
        self._live_of = live_of
        self._frame = frame
        self._windows = windows
        self._popups = [window for window in windows if window.kind == "popup"]
        self._focus_is_known = any(window.focused for window in windows)
        self._elements: list[Element] = []

    def convert(self, trees: Sequence[tuple[Window, Node]]) -> list[Element]:
        for window, root in trees:
            overlays = tuple(node for child in root.children for node in _overlays(child))
            setting = self._setting_in(window, ())
            for child in root.children:
                self._walk(child, setting, overlays)
        return self._elements

    def _setting_in(self, window: Window, within: tuple[tuple[str, str], ...]) -> _Setting:
        within = tuple(place for place in within if place[0] != "menubar")
        return _Setting(window, window.box.clip(self._frame.box), tuple(covers_of(window, self._windows)), within)

    def _walk(self, node: Node, setting: _Setting, overlays: tuple[Node, ...]) -> None:
        if node in overlays:
            overlays = overlays[overlays.index(node) + 1 :]
        name = _name(node, setting)
        if node.box is not None and _is_element(node, name, setting):
            self._add(node, name, setting, overlays)
        if not node.children:
            return
        inner = _enter(node, name, setting)
        for child in node.children:
            drops_down = node.role in ("menu", "combobox") and child.role in ("menu", "menuitem", "list", "listitem")
            if child.popup and child.popup != node.popup:
                if child.popup in self._popups:
                    self._walk(child, self._setting_in(child.popup, inner.within), ())
            elif drops_down and not child.popup and (popup := self._popup_of(child)):
                self._walk(child, self._setting_in(popup, inner.within), ())
            elif not drops_down or node.web or _holds_its_items(node):
                meant = len(node.children) == 1 or child.role in INPUT_ROLES
                self._walk(child, inner if meant or not inner.hint else inner._replace(hint=""), overlays)

    def _popup_of(self, item: Node) -> Window | None:
        """An open menu hangs from its title in the tree, but is drawn in a window of its own."""
        box = item.box
        if box is None:
            return None
        over = [popup for popup in self._popups if popup.box.overlaps(box) and box.width >= popup.box.width // 2]
        return max(over, key=lambda popup: (box.share_in(popup.box), -abs(popup.box.width - box.width)), default=None)

    def _add(self, node: Node, name: str, setting: _Setting, overlays: tuple[Node, ...]) -> None:
        covers = (
            (*setting.covers, *(overlay.box for overlay in overlays if overlay.box)) if overlays else setting.covers
        )
        whole = narrowed(node.first_line or node.box or setting.clip, setting.surely_shown)
        box = uncovered(whole if setting.clip.encloses(whole) else whole.clip(setting.clip), covers)
        if box is None:
            return
        element, window = node.element, setting.window.id
        if element is None or (element.box, element.window, element.within) != (box, window, setting.within):
            if node.role in _ALWAYS_DRAWN and not is_painted(self._frame, box):
                return
            others = (node.name, *node.aliases, tooltip(node.description), setting.hint) if node.cell is None else ()
            aliases = tuple(alias for alias in dict.fromkeys(others) if alias and alias != name)
            states = states_of(node.number, node.state, node.role)
            if self._focus_is_known and not setting.window.focused and setting.window.kind != "popup":
                states -= {"focused"}
            role, live = "image" if _is_canvas(node) else node.role, self._live_of(node)
            element = node.element = Element(
                role, name, box, _SOURCES, node.value, states, aliases, setting.within, window, live=live
            )
        self._elements.append(element)


def _overlays(node: Node) -> Iterator[Node]:
    """Dialogs and popovers that are drawn inside their window, over the rest of it."""
    if node.box is not None and node.children and (node.number == Role.DIALOG or node.state & MODAL):
        yield node
    for child in node.children:
        if child.children:
            yield from _overlays(child)


def _is_canvas(node: Node) -> bool:
    """Few programs call their canvas one. Most report a large panel with nothing in it."""
    if node.number not in _BLANKS or node.role not in ("", "group"):
        return False
    bare = not (node.name or node.children or node.child_count or node.web)
    return bare and node.box is not None and min(node.box.width, node.box.height) >= _SMALLEST_CANVAS


def _name(node: Node, setting: _Setting) -> str:
    if _is_canvas(node):
        return CANVAS_NAME
    if node.role == "menuitem" and node.name:
        return _ACCELERATOR.sub("", node.name)
    if node.name or node.role in ("", "text", "group"):
        return node.name
    if node.role in CONTAINER_ROLES:
        return setting.hint
    content = " ".join(_words(node)) if node.role in _NAMED_BY_CONTENT else ""
    return content or next(iter(node.aliases), "") or tooltip(node.description) or setting.hint


def _words(node: Node) -> Iterator[str]:
    for child in node.children:
        if child.name and child.role in ("text", "cell"):
            yield child.name
        elif child.role in ("", "text", "group"):
            yield from _words(child)


def _descendants(node: Node) -> Iterator[Node]:
    for child in node.children:
        yield child
        yield from _descendants(child)


def _holds_its_items(menu: Node) -> bool:
    """Whether a `menu` is the list of items, and not the title that opens it."""
    return any(child.box and menu.box and menu.box.contains(child.box.center) for child in menu.children)


def _is_element(node: Node, name: str, setting: _Setting) -> bool:
    role = node.role
    if _is_canvas(node):
        return True
    if role in _CONTENT or (role == "cell" and setting.host is not None and not node.web):
        if setting.host is not None and (role != "text" or name in setting.host):
            return False
        # The runs of a heading or a paragraph are elements, and it is not.
        return bool(name.strip(_BULLETS)) and not any(other.name for other in _descendants(node))
    if role == "menu":
        return bool(name) and not _holds_its_items(node)
    if role in ("cell", "listitem", "header") and node.children:
        controls = (other for other in _descendants(node) if other.role not in ("", "cell", "group", *_CONTENT))
        return not any(other.name == name for other in controls)
    if role == "group":
        return bool(name and node.children) and not _is_wrapper(node)
    return bool(role)


def _is_wrapper(node: Node) -> bool:
    """Whether it is only there to hold one thing, or a field and the button of its list."""
    if node.web or node.role not in ("", "group"):
        return False
    return len(node.children) == 1 or sorted(child.role for child in node.children) == ["button", "field"]


def _enter(node: Node, name: str, setting: _Setting) -> _Setting:
    clip, within, host = setting.clip, setting.within, setting.host
    if node.box is not None and (node.number in _CLIPPING or (node.role in ("table", "list") and not node.web)):
        clip = clip.clip(node.box)
    if (place := PLACES.get(node.number)) and setting.window.kind != "popup":
        within += ((place, name if place == "dialog" else ""),)
    elif node.number == Role.TABLE_ROW:
        within += (("row", next(_words(node), "")),)
    elif (node.role in CONTAINER_ROLES and node.role != "group") or (name and node.role in ("group", "menu", "tab")):
        within += ((node.role, name),)
    if node.role in _NAMED_BY_CONTENT:
        host = name
    elif node.role == "combobox":
        host = node.value or ""
        within += ((node.role, name),)
    elif node.role in CONTAINER_ROLES - {"group"} or node.role in INPUT_ROLES:
        host = None
    hint = (name or tooltip(node.description) or setting.hint) if _is_wrapper(node) else ""
    shown = narrowed(node.box, setting.surely_shown) if node.web and node.box else None
    return _Setting(setting.window, clip, setting.covers, within, host, hint, shown)
