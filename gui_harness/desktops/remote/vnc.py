"""The `vnc` desktop."""

from __future__ import annotations

import contextlib
import threading
from collections.abc import Callable, Iterator

from gui_harness.core.desktop import DesktopOptions
from gui_harness.core.errors import ActionFailed, UsageError
from gui_harness.core.frame import Frame
from gui_harness.core.geometry import Box, Point
from gui_harness.core.keys import Chord
from gui_harness.desktops.lock import exclusive
from gui_harness.desktops.remote.addresses import parse_server
from gui_harness.desktops.remote.linked import LinkedDesktop
from gui_harness.desktops.remote.pasting import HANDOVER_SECONDS
from gui_harness.desktops.remote.rfb import Client
from gui_harness.desktops.vm.screenshots import PointerEraser

# An arrow hangs from its position, and a text cursor is centred on it.
_POINTER = Box(-16, -16, 32, 32)


class VncDesktop(LinkedDesktop):
    def __init__(self, options: DesktopOptions) -> None:
        if options.settings:
            raise UsageError(f'A VNC desktop has no setting "{min(options.settings)}". Its password is a secret.')
        super().__init__(options.control)
        self._server = server = parse_server("VNC", options.argument, 5900, "vnc:127.0.0.1:5901")
        self._password = options.secret(server.secret)
        self._looking = threading.Lock()
        self._connect()
        options.notify(
            f"The link to {server} is not encrypted: the screen and all that is typed can be read on the way. "
            "Beyond this machine, use an SSH tunnel."
        )

    def _connect(self) -> None:
        self._client = Client(self._server, self._password, self._control.check)
        self._eraser, self._buttons, self._pointed = PointerEraser(), 0, ()
        # The server says only now what its clipboard can carry.
        self.capture()

    @property
    def draws_pointer(self) -> bool:
        """A server that sends no picture of the pointer may be drawing it into the screen."""
        return not self._client.sends_cursor

    def _grab(self) -> Frame:
        with self._looking:
            frame = Frame(self._client.picture())
            drawn = self._pointed and self.draws_pointer
            return self._eraser.erase(frame, _POINTER.shift(*self._pointed[-1])) if drawn else frame

    def _move(self, point: Point) -> None:
        self._client.pointerEvent(*point, self._buttons)

    def _arrive(self, point: Point) -> None:
        super()._arrive(point)
        if self.draws_pointer:
            # The eraser must see the pointer alone, or it would take the click's effect for a part of it.
            self._control.sleep(0.1)
            self._grab()

    def _button(self, number: int, down: bool) -> None:
        bit = 1 << number - 1
        self._buttons = self._buttons | bit if down else self._buttons & ~bit
        self._move(self._pointed[-1])

    def _key(self, keysym: int, down: bool) -> None:
        self._client.keyEvent(keysym, down)

    def _flush(self) -> None:
        self._client.picture()

    def _offer(self, text: str) -> None:
        self._client.offer(text)

    def _fetch(self) -> str:
        self._flush()
        return self._client.clipboard()

    def _fetches(self) -> int:
        return self._client.fetches

    def _require_carried(self, text: str) -> None:
        if self._client.clipboard_encoding == "latin-1" and max(text, default="") > "\xff":
            raise ActionFailed(
                f"Nothing was sent: {self._server} takes no text beyond Latin-1. "
                "Use a server with a Unicode clipboard, such as TigerVNC."
            )

    def paste_exactly(self, text: str) -> None:
        """A server that takes the clipboard takes X11's selection too. So what the text replaces is deleted first."""
        self._require_carried(text)
        old, copies = self.read_clipboard(), self._client.copies
        self.press(Chord("insert", ("ctrl",)))
        self._control.sleep(HANDOVER_SECONDS)
        selected = self.read_clipboard()
        if self._client.copies > copies and selected:
            # With nothing selected, a code editor copies the whole line.
            if not selected.endswith("\n"):
                self.press(Chord("backspace"))
            self.write_clipboard(old)
        super().paste_exactly(text)

    @contextlib.contextmanager
    def claim(self, stop: Callable[[str], None]) -> Iterator[None]:
        with exclusive(str(self._server)):
            if self._client.fault:
                self._client.close()
                self._connect()
            if not self._pointed:
                # Until we have moved it, the pointer is drawn somewhere into the screen, and hides what it is on.
                with self._linked():
                    screen = self._grab().box
                    self._point_at(Point(screen.x1 - 1, screen.center.y))
            yield

    def close(self) -> None:
        self._client.close()
