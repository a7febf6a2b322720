"""What the `x11` and `sandbox` desktops share: all that is done on an X display."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Literal, TypeVar

from gui_harness.core.desktop import Button, DesktopOptions, Launched, Program
from gui_harness.core.element import Window
from gui_harness.core.errors import ActionFailed, UsageError
from gui_harness.core.frame import Frame
from gui_harness.core.geometry import Box, Point
from gui_harness.core.keys import Chord
from gui_harness.desktops.lock import exclusive
from gui_harness.desktops.machine import Machine, Spawn, spawn_child
from gui_harness.desktops.requirements import wayland_message
from gui_harness.desktops.x11 import manager
from gui_harness.desktops.x11.capture import Camera
from gui_harness.desktops.x11.clipboard import ClipboardOwner, read_clipboard
from gui_harness.desktops.x11.connection import Address, Connection
from gui_harness.desktops.x11.keyboard import Keyboard
from gui_harness.desktops.x11.pointer import Pointer
from gui_harness.desktops.x11.receipt import await_idle
from gui_harness.desktops.x11.rescue import Rescuer, release_all
from gui_harness.desktops.x11.watch import Watch
from gui_harness.desktops.x11.windows import WindowList

_RESTORE_SECONDS = 2
_LOADING_SECONDS = 8
_Part = TypeVar("_Part", Connection, Camera, ClipboardOwner, Rescuer)


class X11Desktop(Machine):
    """A display that does not show our terminal is a private one. It ends with us, and so needs no rescue."""

    def __init__(
        self, options: DesktopOptions, address: Address, variables: Mapping[str, str], spawn: Spawn = spawn_child
    ) -> None:
        super().__init__(options, variables, spawn)
        self._address, control = address, options.control
        self._before_launch: set[int] | None = None
        with contextlib.ExitStack() as self._cleanup:
            self._x = self._connect()
            self._require_extensions()
            note = self._own(Rescuer(address)).note if self.shows_own_terminal else None
            self._keyboard = Keyboard(self._x, control, note or (lambda *_: None))
            self._pointer = Pointer(self._x, control)
            # Looking has a connection of its own, so that it never waits for a long drag or text.
            looking = self._connect()
            self._windows = WindowList(looking)
            self._camera = self._own(Camera(looking))
            self._watch = Watch(self._connect(), self._pointer)
            self._cleanup.callback(self._end_loans)
            self._cleanup = self._cleanup.pop_all()

    def _own(self, part: _Part) -> _Part:
        return self._cleanup.enter_context(contextlib.closing(part))

    def _connect(self) -> Connection:
        return self._own(Connection(self._address))

    def _require_extensions(self) -> None:
        offered = self._x.display.offered
        if "XWAYLAND" in offered:
            raise UsageError(wayland_message())
        if missing := {"XTEST", "XKEYBOARD"} - offered:
            raise UsageError(f"The display {self._address.name} lacks {min(missing)}. Enable it, or pass --sandbox.")

    @property
    def environment(self) -> Mapping[str, str]:
        names = ("DISPLAY", "XAUTHORITY", "DBUS_SESSION_BUS_ADDRESS", "AT_SPI_BUS_ADDRESS", "XDG_RUNTIME_DIR")
        return {name: value for name, value in self._variables.items() if name in names}

    def capture(self, region: Box | None = None) -> Frame:
        return self._camera.capture(region)

    def windows(self) -> Sequence[Window]:
        return self._windows.read()

    def hover(self, point: Point) -> None:
        self._pointer.move(point)

    def click(self, point: Point, button: Button = "left", count: int = 1, modifiers: Sequence[str] = ()) -> None:
        self._await_loading()
        with self._x, self._keyboard.holding(modifiers):
            self._pointer.click(point, button, count)

    def pressing(self, point: Point, away: Point) -> contextlib.AbstractContextManager[object]:
        return self._pointer.pressing(point, away)

    def drag_along(self, path: Sequence[Point], button: Button = "left", modifiers: Sequence[str] = ()) -> None:
        self._await_loading()
        with self._x, self._keyboard.holding(modifiers):
            self._pointer.drag(path, button, self.capture)

    def scroll(self, point: Point, right: int, down: int) -> None:
        self._pointer.scroll(point, right, down)

    def type_text(self, text: str) -> None:
        self._await_loading()
        self._keyboard.type_text(text)

    def press(self, chord: Chord) -> None:
        self._await_loading()
        self._watch.excuse(chord)
        self._keyboard.press(chord)

    @cached_property
    def _clipboard(self) -> ClipboardOwner:
        return self._own(ClipboardOwner(self._connect()))

    def read_clipboard(self) -> str:
        return read_clipboard(self._x, self._control)

    def write_clipboard(self, text: str) -> None:
        with self._x as display:
            display.sync()  # Reports a display that has closed.
            self._clipboard.offer(text)

    def launch(self, program: Program, arguments: Sequence[str] = ()) -> Launched:
        self._before_launch = {window.id for window in self.windows()}
        return super().launch(program, arguments)

    def _await_loading(self) -> None:
        """LibreOffice, for one, shows a finished window and drops all input for as long as it goes on loading."""
        if (before := self._before_launch) is not None:
            pids = [window.pid for window in self.windows() if window.pid and window.id not in before]
            if pids:
                self._before_launch = None
                await_idle(pids, _LOADING_SECONDS, self._control.check)

    def _window(self, window: int) -> Window:
        for candidate in self.windows():
            if candidate.id == window:
                return candidate
        raise ActionFailed("That window is no longer open.")

    def place_window(self, window: int, outer: Box) -> None:
        if self._window(window).maximized:
            # The frame has other extents once it is restored.
            manager.restore(self._x, window)
            deadline = time.monotonic() + _RESTORE_SECONDS
            while self._window(window).maximized and time.monotonic() < deadline:
                self._control.sleep(0.01)
        manager.place(self._x, self._window(window), outer)

    def command_window(self, window: int, command: Literal["focus", "maximize", "minimize", "close"]) -> None:
        manager.command(self._x, self._window(window), command)

    @contextlib.contextmanager
    def claim(self, stop: Callable[[str], None]) -> Iterator[None]:
        with exclusive(f"the display {self._address.server}"), self._watch.watching(self._camera.monitors(), stop):
            try:
                yield
            finally:
                with contextlib.suppress(ActionFailed):
                    release_all(self._x)
                self._end_loans()

    def _end_loans(self) -> None:
        # A display that has closed has no layout to put back.
        with contextlib.suppress(ActionFailed):
            self._keyboard.end_loans()

    def close(self) -> None:
        self._cleanup.close()
