"""A person's stop key and pointer on an X display."""

from __future__ import annotations

import contextlib
import struct
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from Xlib import X
from Xlib.ext import ge, xinput

from gui_harness.core.errors import ActionFailed
from gui_harness.core.geometry import Box, Point
from gui_harness.desktops.stopping import HOTKEY, StopWatch
from gui_harness.desktops.x11.connection import Connection
from gui_harness.desktops.x11.keysyms import keysym_of
from gui_harness.desktops.x11.pointer import Pointer

_RAW_KEY = struct.Struct("=HII")


class Watch(StopWatch):
    """Raw key events reach it even while a menu has grabbed the keyboard, and it takes none away from a program."""

    def __init__(self, x: Connection, pointer: Pointer) -> None:
        super().__init__(self._hear, lambda: pointer.recent)
        self._x = x
        self._down: set[int] = set()
        with x as display:
            self._raw_keys = display.has_extension("XInputExtension")
            if self._raw_keys:
                opcode = display.display.get_extension_major("XInputExtension")
                # Before version 2.1, a grab hides raw events too.
                xinput.XIQueryVersion(display=display.display, opcode=opcode, major_version=2, minor_version=2)
            self._key = display.keysym_to_keycode(keysym_of(HOTKEY.key))
            rows = display.get_modifier_mapping()
            self._modifiers = [set(rows[row]) for row in (X.ControlMapIndex, X.Mod1MapIndex, X.ShiftMapIndex)]

    @contextlib.contextmanager
    def watching(self, monitors: Sequence[Box], stop: Callable[[str], None]) -> Iterator[None]:
        self._down.clear()
        self._select(xinput.RawKeyPressMask | xinput.RawKeyReleaseMask)
        try:
            with super().watching(monitors, stop):
                yield
        finally:
            with contextlib.suppress(ActionFailed):
                self._select(0)

    def _select(self, mask: int) -> None:
        with self._x as display:
            if self._raw_keys:
                self._x.root.xinput_select_events([(xinput.AllMasterDevices, mask)])
            display.sync()

    def _hear(self, seconds: float) -> tuple[int, Point]:
        # The run finds out for itself that the display has closed.
        with contextlib.suppress(ActionFailed), self._x:
            presses = sum(map(self._completes_hotkey, self._x.events(seconds)))
            pointer = self._x.root.query_pointer()
            return presses, Point(pointer.root_x, pointer.root_y)
        time.sleep(seconds)
        return 0, Point(-9, -9)

    def _completes_hotkey(self, event: Any) -> bool:
        if event.type != ge.GenericEventCode:
            return False
        _device, _time, code = _RAW_KEY.unpack_from(event.data)
        if event.evtype == xinput.RawKeyRelease:
            self._down.discard(code)
            return False
        self._down.add(code)
        return code == self._key and all(codes & self._down for codes in self._modifiers)
