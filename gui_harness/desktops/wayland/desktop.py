"""The desktop of a Wayland login."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property

from gui_harness.core.desktop import DesktopOptions
from gui_harness.core.element import Window
from gui_harness.core.errors import ActionFailed, PluginUnavailable, Stopped, UsageError
from gui_harness.core.frame import Frame
from gui_harness.core.geometry import Point
from gui_harness.desktops.environment import inheritable_environment
from gui_harness.desktops.lock import exclusive
from gui_harness.desktops.machine import Machine
from gui_harness.desktops.remote.linked import LinkedDesktop, Lost
from gui_harness.desktops.requirements import wayland_problem
from gui_harness.desktops.wayland.camera import Camera
from gui_harness.desktops.wayland.portal import WITHDRAWN, Portal
from gui_harness.desktops.wayland.windows import WindowFinder
from gui_harness.desktops.x11.clipboard import ClipboardOwner, read_clipboard
from gui_harness.desktops.x11.connection import Connection, users_address
from gui_harness.desktops.x11.keysyms import keysym_of

# Linux's codes for the buttons, and the axis and direction of each turn of the wheel.
_BUTTONS = {1: 0x110, 2: 0x112, 3: 0x111}
_WHEEL = {4: (0, -1), 5: (0, 1), 6: (1, -1), 7: (1, 1)}
_WAKING_SECONDS = 0.3
# What a picture takes from the compositor to us.
_STREAM_SECONDS = 0.05


class WaylandDesktop(LinkedDesktop, Machine):
    shows_own_terminal = _adds_shift = True

    def __init__(self, options: DesktopOptions) -> None:
        if options.settings:
            raise UsageError(f'A Wayland desktop has no setting "{min(options.settings)}".')
        if problem := wayland_problem():
            raise PluginUnavailable(problem)
        LinkedDesktop.__init__(self, options.control)
        # Qt describes its windows only when it is asked to.
        variables = {"QT_LINUX_ACCESSIBILITY_ALWAYS_ON": "1"}
        Machine.__init__(self, options, inheritable_environment(options.hidden_variables) | variables)
        self._notify = options.notify
        self._x11_cleanup = contextlib.ExitStack()
        self._share()

    def _share(self) -> None:
        bus = self._variables["DBUS_SESSION_BUS_ADDRESS"]
        with contextlib.ExitStack() as self._cleanup:
            self._portal = self._cleanup.enter_context(contextlib.closing(Portal(bus, self._control)))
            self._portal.start(self._notify)
            camera = self._camera = Camera(self._portal, self._variables, self._control)
            self._cleanup.callback(camera.close)
            self._finder = WindowFinder(bus, camera.monitors, camera.scale)
            self._cleanup.callback(self._finder.close)
            self._cleanup = self._cleanup.pop_all()
        self._awake = self._dragging = False

    @property
    def environment(self) -> Mapping[str, str]:
        names = ("WAYLAND_DISPLAY", "DBUS_SESSION_BUS_ADDRESS", "AT_SPI_BUS_ADDRESS", "XDG_RUNTIME_DIR")
        given = {name: value for name, value in self._variables.items() if name in names}
        return {"WAYLAND_DISPLAY": "wayland-0", **given}

    @contextlib.contextmanager
    def _linked(self) -> Iterator[None]:
        try:
            with super()._linked():
                yield
        except ActionFailed as failure:
            if self._portal.ended and failure.reason != "unknown_outcome":
                raise Stopped(WITHDRAWN) from None
            raise

    def _grab(self) -> Frame:
        if self._portal.ended:
            raise Lost("The screen is no longer shared.")
        return self._camera.capture()

    def windows(self) -> Sequence[Window]:
        return self._finder.read(self.capture())

    def _watch_focus(self) -> Callable[[], None]:
        moved = self._finder.watch_focus()

        def require_same() -> None:
            # Nothing tells when a key has reached its program.
            time.sleep(_STREAM_SECONDS)
            if moved():
                raise ActionFailed(
                    "Only a part of the text was typed: another window took the keyboard.", reason="moved"
                )

        return require_same

    def _wake(self) -> None:
        """The compositor makes our keyboard and pointer at their first use, and programs miss what comes at once."""
        if not self._awake:
            self._awake = True
            self._key(keysym_of("shift"), True)
            self._key(keysym_of("shift"), False)
            self._send("PointerMotion", "dd", 0.0, 0.0)
            time.sleep(_WAKING_SECONDS)

    def _send(self, method: str, signature: str, *arguments: object) -> None:
        self._wake()
        self._portal.send(f"RemoteDesktop.Notify{method}", signature, *arguments)

    def _move(self, point: Point) -> None:
        node, x, y, scaled = self._camera.place_of(point)
        if not scaled:
            self._send("PointerMotionAbsolute", "udd", node, x, y)
        elif self._dragging:
            across, down = (now - before for now, before in zip(point, self._pointed[0], strict=True))
            self._send("PointerMotion", "dd", across / self._camera.scale, down / self._camera.scale)
        else:
            # GNOME takes a place in pixels where the portal promises its own units. They agree at the corner.
            self._send("PointerMotionAbsolute", "udd", node, 1.0, 1.0)
            self._send("PointerMotion", "dd", x - 0.5, y - 0.5)

    def _button(self, number: int, down: bool) -> None:
        if number in _BUTTONS:
            self._dragging = down
            self._send("PointerButton", "iu", _BUTTONS[number], int(down))
        elif down:
            self._send("PointerAxisDiscrete", "ui", *_WHEEL[number])

    def _key(self, keysym: int, down: bool) -> None:
        self._send("KeyboardKeysym", "iu", keysym, int(down))

    def _flush(self) -> None:
        time.sleep(_STREAM_SECONDS)
        self._grab()

    @cached_property
    def _xwayland(self) -> tuple[Connection, ClipboardOwner]:
        """Only a program with the keyboard may use Wayland's clipboard, but the compositor shares it with X11."""
        try:
            address = users_address(self._variables.get("DISPLAY", ""))
            x, serving = (self._x11_cleanup.enter_context(contextlib.closing(Connection(address))) for _ in range(2))
        except UsageError:
            raise ActionFailed("The clipboard, and text beyond ASCII, need Xwayland. Install it.") from None
        return x, self._x11_cleanup.enter_context(contextlib.closing(ClipboardOwner(serving)))

    def _offer(self, text: str) -> None:
        self._xwayland[1].offer(text)

    def _fetch(self) -> str:
        return read_clipboard(self._xwayland[0], self._control)

    def _fetches(self) -> int:
        return self._xwayland[1].fetches

    @contextlib.contextmanager
    def claim(self, stop: Callable[[str], None]) -> Iterator[None]:
        with exclusive(f"the Wayland login at {self._variables['DBUS_SESSION_BUS_ADDRESS']}"):
            if self._portal.ended or not self._camera.running:
                self._cleanup.close()
                self._share()
            self._wake()
            self._portal.on_end = stop
            try:
                yield
            finally:
                self._portal.on_end = lambda _cause: None

    def close(self) -> None:
        with self._x11_cleanup:
            self._cleanup.close()
