"""The windows that programs report on the accessibility bus, each placed where the pixels show its outline."""

from __future__ import annotations

import contextlib
import itertools
import math
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from gui_harness.core.element import Window
from gui_harness.core.frame import Frame
from gui_harness.core.geometry import Box, Point
from gui_harness.desktops.programs import is_terminal
from gui_harness.desktops.trees.node import Placement, tidy
from gui_harness.desktops.trees.vocabulary import ACTIVE, MODAL, SHOWING, Role
from gui_harness.desktops.wayland.bus import Bus, BusError, Call, bus_call, get
from gui_harness.desktops.wayland.outlines import Outlines

_ACCESSIBLE = "org.a11y.atspi.Accessible"
_REGISTRY = ("org.a11y.atspi.Registry", "/org/a11y/atspi/accessible/root")
_TOOL_TIP, _WINDOW = 64, 69
_KINDS = {Role.DIALOG: "dialog", Role.ALERT: "dialog", 19: "dialog", _TOOL_TIP: "tooltip", _WINDOW: "popup"}
_MENUS = ("popup", "tooltip")
_PATIENCE, _REST_SECONDS, _LIFE = 1.0, 3.0, 0.2
_NOWHERE = Box(0, 0, 0, 0)
# An object of the bus: its program's name there, and its path.
_Address = tuple[str, str]


class _Top(NamedTuple):
    window: Window
    # What may be its visible part, in its program's own coordinates.
    shapes: tuple[Box, ...]


class WindowFinder:
    """`scale` is the frame's pixels for each of the compositor's units."""

    def __init__(self, session_bus: str, monitors: Sequence[Box], scale: float) -> None:
        self._monitors, self._scale = monitors, scale
        self._ids: dict[_Address, int] = defaultdict(itertools.count(1).__next__)
        self._programs: dict[str, tuple[str, int | None]] = {}
        self._resting: dict[str, float] = {}
        self._places: dict[int, tuple[tuple[Box, ...], Box, Point]] = {}
        self._listed: tuple[Frame | None, float, list[Window]] = (None, -math.inf, [])
        self._active: int | None = None
        self._bus: Bus | None = None
        with contextlib.suppress(BusError), contextlib.closing(Bus(session_bus)) as session:
            self._bus = Bus(session.call(Call("org.a11y.Bus", "/org/a11y/bus", "org.a11y.Bus.GetAddress")))

    def read(self, frame: Frame) -> list[Window]:
        if frame is not self._listed[0] or time.monotonic() > self._listed[1]:
            windows = self._arranged(list(self._tops(self._answering())), Outlines(frame, self._monitors))
            self._listed = frame, time.monotonic() + _LIFE, windows
        return self._listed[2]

    def _ask(self, calls: Sequence[Call]) -> list[Any]:
        return self._bus.call_all(calls, _PATIENCE) if self._bus else [None] * len(calls)

    def _children(self, parents: Sequence[_Address]) -> list[list[_Address] | None]:
        replies = self._ask([Call(*parent, f"{_ACCESSIBLE}.GetChildren") for parent in parents])
        return [reply if reply is None else [(name, path) for name, path in reply] for reply in replies]

    def _showing(self, objects: Sequence[_Address]) -> list[tuple[_Address, int, Box]]:
        states = self._ask([Call(*each, f"{_ACCESSIBLE}.GetState") for each in objects])
        shown = [(each, state[0]) for each, state in zip(objects, states, strict=True) if state and state[0] & SHOWING]
        extents = self._ask([Call(*each, "org.a11y.atspi.Component.GetExtents", "u", [0]) for each, _ in shown])
        return [(*pair, box) for pair, one in zip(shown, extents, strict=True) if (box := Placement().box(one))]

    def _answering(self) -> list[_Address]:
        now = time.monotonic()
        return [each for each in self._children([_REGISTRY])[0] or () if self._resting.get(each[0], 0) < now]

    def watch_focus(self) -> Callable[[], bool]:
        """Gives a test of whether the window that has the keyboard now has lost it, or has raised a dialog."""
        programs = self._answering()
        tops = list(self._tops(programs))
        if not (active := next((each for each, _ in tops if each.focused and each.kind not in _MENUS), None)):
            return lambda: False
        known = {each.id for each, _ in tops}
        own = [each for each in programs if self._programs.get(each[0]) == (active.app, active.pid)]

        def moved() -> bool:
            windows = [top.window for top in self._tops(own)]
            # GTK hands a modal dialog the keys before the compositor does.
            raised = any(each.modal and each.id not in known and each.kind not in _MENUS for each in windows)
            kept = any(each.focused and (each.id == active.id or each.kind in _MENUS) for each in windows)
            return raised or (bool(windows) and not kept)

        return moved

    def _tops(self, programs: Sequence[_Address]) -> Iterator[_Top]:
        now = time.monotonic()
        addresses: list[_Address] = []
        for program, children in zip(programs, self._children(programs), strict=True):
            if children is None:
                self._resting[program[0]] = now + _REST_SECONDS
            elif children and program[0] not in self._programs:
                name, pid = self._ask(
                    [get(*program, _ACCESSIBLE, "Name"), bus_call("GetConnectionUnixProcessID", program[0])]
                )
                self._programs[program[0]] = tidy(name).removesuffix("-server"), pid
            addresses += children or ()
        for address, state, box in self._showing(addresses):
            app, pid = self._programs.get(address[0], ("", None))
            title, role = self._ask([get(*address, _ACCESSIBLE, "Name"), Call(*address, f"{_ACCESSIBLE}.GetRole")])
            about = _KINDS.get(role, "normal"), bool(state & ACTIVE), bool(state & MODAL)
            if app not in ("gnome-shell", "mutter", "plasmashell") and min(box.width, box.height) > 2:
                window = Window(self._ids[address], tidy(title), app, _NOWHERE, _NOWHERE, *about, pid=pid)
                inner = [each for *_, each in self._showing((self._children([address])[0] or [])[:20]) if each.area]
                yield _Top(window, _shapes(box, inner))

    def _arranged(self, tops: list[_Top], outlines: Outlines) -> list[Window]:
        """Nothing says what covers what. So only the active window and its menus get an origin, and a tree."""
        self._places = {top.window.id: self._places[top.window.id] for top in tops if top.window.id in self._places}
        menus = [top for top in tops if top.window.kind in _MENUS]
        others = [top for top in tops if top not in menus]
        # GTK calls an open menu the active window, but the keyboard is still its owner's.
        if not any(top.window.focused for top in menus):
            self._active = next((top.window.id for top in others if top.window.focused), None)
        # A program misplaces the items of a menu that it lists under their title, so they are read from the menu.
        trusted = not any(top.window.kind == "popup" for top in menus)
        windows = []
        for top in sorted(others, key=lambda top: top.window.id == self._active):
            window = self._placed(top, outlines, in_front=top.window.id == self._active)
            focused = window.id == self._active
            windows.append(replace(window, focused=focused, origin=window.origin if focused and trusted else None))
        return windows + [replace(self._placed(top, outlines, in_front=True), focused=False) for top in menus]

    def _placed(self, top: _Top, outlines: Outlines, *, in_front: bool) -> Window:
        """One that cannot be found counts as out of sight, and whatever shows of it is read from the pixels."""
        number, known = top.window.id, self._places.get(top.window.id)
        sides = outlines.sides_of(known[1]) if known and known[0] == top.shapes else [0.0] * 4
        # A menu may hide a part of the front window's outline, and the front window all of another's.
        stays = min(sides) > 0.3 and sum(sides) > 2.8 if in_front else known is not None and sum(sides) > 0.9
        if not stays and (in_front or is_terminal(top.window.app)):
            if found := self._search(top.shapes, outlines):
                self._places[number] = known = top.shapes, *found
            # The terminal that started us must stay known for as long as a corner of it may show.
            stays = bool(found) or not in_front
        if not (stays and known):
            return replace(top.window, minimized=True)
        return replace(top.window, box=known[1], outer=known[1], origin=known[2])

    def _search(self, shapes: Sequence[Box], outlines: Outlines) -> tuple[Box, Point] | None:
        # Where the compositor counts in pixels, a program on a HiDPI monitor counts in twos or threes.
        for scale, shape in itertools.product((self._scale, 2 * self._scale, 3 * self._scale), shapes):
            x0, y0, x1, y1 = (round(edge * scale) for edge in shape)
            if box := outlines.find(x1 - x0, y1 - y0):
                return box, Point(box.x0 - x0, box.y0 - y0)
        return None

    def close(self) -> None:
        if self._bus:
            self._bus.close()


def _shapes(reported: Box, inner: Sequence[Box]) -> tuple[Box, ...]:
    """A window that draws its own shadow reports that too. The shadow falls as much lower as it starts lower."""
    if not inner:
        return (reported,)
    content = Box.around(inner)
    side, top = content.x0 - reported.x0, content.y0 - reported.y0
    unshaded = Box(content.x0, content.y0, reported.x1 - side, reported.y1 - (2 * side - top))
    return tuple(dict.fromkeys((reported, unshaded, content)))
