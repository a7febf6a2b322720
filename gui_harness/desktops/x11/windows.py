"""The list of windows, read again only when the server reports a change."""

from __future__ import annotations

from typing import Any

from Xlib import X, Xatom
from Xlib.protocol import request

from gui_harness.core.element import Window
from gui_harness.core.geometry import Box
from gui_harness.desktops.x11.connection import Connection, answer, bytes_of, numbers_of

_PROPERTIES = (
    "_NET_WM_NAME WM_NAME WM_CLASS _NET_WM_PID _NET_WM_STATE _NET_WM_WINDOW_TYPE WM_TRANSIENT_FOR "
    "_NET_FRAME_EXTENTS _GTK_FRAME_EXTENTS"
).split()
# xfwm4 leaves its first window out of the stacking list.
_LISTS = ("_NET_CLIENT_LIST_STACKING", "_NET_CLIENT_LIST")
_ROOT_PROPERTIES = (*_LISTS, "_NET_ACTIVE_WINDOW")
_KINDS = {
    "DIALOG": "dialog",
    "SPLASH": "splash",
    "DOCK": "dock",
    "DESKTOP": "desktop",
    **dict.fromkeys(("DROPDOWN_MENU", "POPUP_MENU", "COMBO"), "popup"),
    **dict.fromkeys(("TOOLTIP", "NOTIFICATION", "DND"), "tooltip"),
}


class WindowList:
    """It has a connection to itself, on which every event is news of a window."""

    def __init__(self, connection: Connection) -> None:
        self._x = connection
        self._listed: list[Window] | None = None
        self._properties: dict[int, dict[str, Any]] = {}
        with connection:
            self._watched = {connection.atom(name) for name in (*_PROPERTIES, *_ROOT_PROPERTIES)}
            self._kinds = {connection.atom(f"_NET_WM_WINDOW_TYPE_{name}"): kind for name, kind in _KINDS.items()}
            connection.root.change_attributes(event_mask=X.SubstructureNotifyMask | X.PropertyChangeMask)

    def read(self) -> list[Window]:
        with self._x as display:
            display.sync()
            for event in self._x.events():
                self._take_note(event)
            if self._listed is not None:
                return list(self._listed)
            managed = list(
                dict.fromkeys(window for name in _LISTS for window in self._x.numbers(self._x.root.id, name))
            )
            listed = self._list(managed)
            # With no window manager, nothing announces a change of focus.
            self._listed = listed if managed else None
            return list(listed)

    def _take_note(self, event: Any) -> None:
        if event.type == X.PropertyNotify and event.atom not in self._watched:
            return
        if event.type in (X.PropertyNotify, X.DestroyNotify):
            self._properties.pop(event.window.id, None)
        if event.type not in (X.ClientMessage, X.MappingNotify):
            self._listed = None

    def _list(self, managed: list[int]) -> list[Window]:
        x = self._x
        has_manager = bool(managed or x.numbers(x.root.id, "_NET_SUPPORTING_WM_CHECK"))
        asked = {c.id: x.ask(request.GetWindowAttributes, window=c) for c in x.root.query_tree().children}
        showing = {
            window: bool(reply.override_redirect)
            for window, reply in asked.items()
            if answer(reply) and reply.map_state == X.IsViewable and reply.win_class == X.InputOutput
        }
        unmanaged = [window for window, popup in showing.items() if popup or not has_manager]
        unmanaged = self._without_frames(unmanaged, managed)
        windows = list(dict.fromkeys(managed + unmanaged))
        self._read_properties(windows)
        active = x.numbers(x.root.id, "_NET_ACTIVE_WINDOW") if has_manager else [self._focus(showing)]
        places = [
            (
                window,
                x.ask(request.GetGeometry, drawable=window),
                x.ask(request.TranslateCoords, src_wid=window, dst_wid=x.root, src_x=0, src_y=0),
                x.ask(request.GetWindowAttributes, window=window),
            )
            for window in windows
        ]
        listed = []
        for window, size, corner, attributes in places:
            if answer(size) and answer(corner) and answer(attributes):
                box = Box.of_size(corner.x, corner.y, size.width, size.height)
                # Toolkits keep tiny helper windows, on the screen or just off it.
                if min(box.width, box.height) > 2 and (window in managed or (box.x1 > 0 and box.y1 > 0)):
                    listed.append(self._describe(window, box, attributes, window in active[:1]))
        return listed

    def _without_frames(self, windows: list[int], managed: list[int]) -> list[int]:
        """The frames of some window managers, such as i3, have the attributes of a menu."""
        asked = {window: self._x.ask(request.QueryTree, window=window) for window in windows}
        inside = {window: tree.children if answer(tree) else () for window, tree in asked.items()}
        return [window for window in windows if not any(child.id in managed for child in inside[window])]

    def _focus(self, showing: dict[int, bool]) -> int:
        """The top-level window that takes the keys, on a display with no window manager."""
        window = self._x.display.get_input_focus().focus
        if isinstance(window, int):
            window = self._x.root.query_pointer().child
        while not isinstance(window, int) and window.id not in showing:
            tree = answer(self._x.ask(request.QueryTree, window=window))
            window = tree.parent if tree else X.NONE
        return window if isinstance(window, int) else int(window.id)

    def _read_properties(self, windows: list[int]) -> None:
        asked = {}
        for window in windows:
            if window not in self._properties:
                self._x.window(window).change_attributes(event_mask=X.PropertyChangeMask | X.StructureNotifyMask)
                asked[window] = {name: self._x.ask_property(window, name) for name in _PROPERTIES}
        for window, replies in asked.items():
            self._properties[window] = {name: answer(reply) for name, reply in replies.items()}
        self._properties = {window: self._properties[window] for window in windows}

    def _describe(self, window: int, box: Box, attributes: Any, focused: bool) -> Window:
        found = self._properties[window]
        states = numbers_of(found["_NET_WM_STATE"])
        owner = next((w for w in numbers_of(found["WM_TRANSIENT_FOR"]) if w not in (0, self._x.root.id)), None)
        kind = next((self._kinds[t] for t in numbers_of(found["_NET_WM_WINDOW_TYPE"]) if t in self._kinds), None)
        if attributes.override_redirect and kind in (None, "dialog"):
            kind = "popup"
        # A window that draws its own title bar also draws a shadow, which is no part of it.
        box = widen(box, [-side for side in numbers_of(found["_GTK_FRAME_EXTENTS"])])

        def has(state: str) -> bool:
            return self._x.atom(f"_NET_WM_STATE_{state}") in states

        return Window(
            id=window,
            title=_text(found["_NET_WM_NAME"]) or _text(found["WM_NAME"]),
            app=_text(found["WM_CLASS"]).split("\0")[-1],
            box=box,
            outer=widen(box, numbers_of(found["_NET_FRAME_EXTENTS"])),
            kind=kind or ("dialog" if owner else "normal"),
            focused=focused,
            modal=has("MODAL"),
            # One on another workspace counts too: it is out of sight, and focusing it brings it back.
            minimized=has("HIDDEN") or attributes.map_state != X.IsViewable,
            maximized=has("MAXIMIZED_VERT") and has("MAXIMIZED_HORZ"),
            pid=next(iter(numbers_of(found["_NET_WM_PID"])), None),
            owner=owner,
        )


def widen(box: Box, extents: list[int]) -> Box:
    """Add a window's left, right, top and bottom extents."""
    left, right, top, bottom = extents if len(extents) == 4 else (0, 0, 0, 0)
    return Box(box.x0 - left, box.y0 - top, box.x1 + right, box.y1 + bottom)


def _text(reply: Any) -> str:
    latin = reply is not None and reply.property_type == Xatom.STRING
    return bytes_of(reply).decode("latin-1" if latin else "utf-8", errors="replace").rstrip("\0")
