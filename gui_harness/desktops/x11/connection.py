"""Connections to one display, each with that display's own cookie."""

from __future__ import annotations

import contextlib
import os
import select
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import Xlib.display
import Xlib.error
from Xlib import X
from Xlib.protocol import event, request

from gui_harness.core.errors import ActionFailed, UsageError

# The variables belong to the whole process, and so must the lock on them.
_VARIABLES_LOCK = threading.Lock()


class Address(NamedTuple):
    """A display's name, such as `:1`, and the file that holds its cookie."""

    name: str
    authority: str

    @property
    def server(self) -> str:
        """One spelling for `:1`, `:1.0` and `unix:1`."""
        host, _, number = self.name.rpartition(":")
        return f"{host.removeprefix('unix').lstrip('/')}:{number.partition('.')[0]}"

    @contextlib.contextmanager
    def authorised(self) -> Iterator[None]:
        """libxcb and Xlib take the cookie only from XAUTHORITY, so that is set for the moment of connecting."""
        file = Path(self.authority)
        with _VARIABLES_LOCK:
            before = os.environ.get("XAUTHORITY")
            # Xlib warns of an empty file on standard output, and is silent about one that cannot be opened.
            os.environ["XAUTHORITY"] = self.authority if file.is_file() and file.stat().st_size else "/"
            try:
                yield
            finally:
                if before is None:
                    del os.environ["XAUTHORITY"]
                else:
                    os.environ["XAUTHORITY"] = before

    def lost(self) -> ActionFailed:
        return ActionFailed(
            f"The display {self.name} has closed. Start it again, then repeat the task.", reason="desktop_lost"
        )


def users_address(name: str) -> Address:
    with _VARIABLES_LOCK:
        return Address(name, os.environ.get("XAUTHORITY") or str(Path.home() / ".Xauthority"))


class _Display(Xlib.display.Display):  # type: ignore[misc]
    def list_extensions(self) -> list[str]:
        # Xlib keeps these tables in the class, though their numbers differ from one server to the next.
        self.display.extension_major_opcodes = {}
        self.display.event_classes = event.event_class.copy()
        self.offered = frozenset(super().list_extensions())
        return [name for name in ("XTEST", "XInputExtension", "Generic Event Extension") if name in self.offered]


class Connection:
    """Use it as `with connection as display`, which admits one thread at a time and reports a lost display."""

    def __init__(self, address: Address) -> None:
        self.address = address
        self._lock = threading.RLock()
        self._closed = False
        try:
            with address.authorised():
                self.display: Any = _Display(address.name)
        except Xlib.error.DisplayNameError:
            raise UsageError(f'"{address.name}" is not the name of an X display. Write it as in x11::1.') from None
        except (Xlib.error.DisplayError, Xlib.error.ConnectionClosedError, OSError, OverflowError) as error:
            raise UsageError(
                f"Could not connect to the display {address.name} ({str(getattr(error, 'msg', error)).strip()}). "
                "Check DISPLAY and XAUTHORITY, or pass --sandbox for a private desktop."
            ) from None
        # A window may vanish at any moment, and a request without a reply that names it needs no answer.
        self.display.set_error_handler(lambda *_: None)
        self.root: Any = self.display.screen().root

    def __enter__(self) -> Any:
        self._lock.acquire()
        if self._closed:
            self._lock.release()
            raise self.address.lost()
        return self.display

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        self._lock.release()
        if isinstance(error, Xlib.error.ConnectionClosedError | ConnectionError):
            raise self.address.lost() from None

    def atom(self, name: str) -> int:
        return int(self.display.get_atom(name))

    def window(self, window: int) -> Any:
        return self.display.create_resource_object("window", window)

    def ask(self, kind: Any, **fields: object) -> Any:
        """Queue a request, so that many share one round trip. `answer` waits for its reply."""
        return kind(display=self.display.display, defer=True, **fields)

    def ask_property(self, window: int, name: str) -> Any:
        return self.ask(
            request.GetProperty,
            delete=False,
            window=window,
            property=self.atom(name),
            type=X.AnyPropertyType,
            long_offset=0,
            long_length=4096,
        )

    def numbers(self, window: int, name: str) -> list[int]:
        return numbers_of(answer(self.ask_property(window, name)))

    def send_message(self, about: int, name: str, *numbers: int, direct: bool = False) -> None:
        """Send a client message about a window to the window manager, or `direct` to the window itself."""
        data = [number & 0xFFFFFFFF for number in (*numbers, 0, 0, 0, 0, 0)[:5]]
        message = event.ClientMessage(window=about, client_type=self.atom(name), data=(32, data))
        if direct:
            self.window(about).send_event(message)
        else:
            self.root.send_event(message, event_mask=X.SubstructureRedirectMask | X.SubstructureNotifyMask)
        self.display.sync()

    def events(self, seconds: float = 0, wake: int | None = None) -> list[Any]:
        """The events that have come. With none, wait this long for one, or until `wake` can be read."""
        if seconds and not self.display.pending_events():
            select.select([self.display, *([] if wake is None else [wake])], [], [], seconds)
        found = []
        while count := self.display.pending_events():
            found += [self.display.next_event() for _ in range(count)]
        return found

    def close(self) -> None:
        with self._lock:
            if not self._closed:
                self._closed = True
                with contextlib.suppress(Xlib.error.ConnectionClosedError, OSError):
                    self.display.close()


def answer(asked: Any) -> Any:
    """The reply to a queued request, or None when its window has gone."""
    try:
        asked.reply()
    except Xlib.error.XError:
        return None
    return asked


def numbers_of(reply: Any) -> list[int]:
    return list(reply.value[1]) if reply is not None and reply.property_type and reply.value[0] == 32 else []


def bytes_of(reply: Any) -> bytes:
    return bytes(reply.value[1]) if reply is not None and reply.property_type and reply.value[0] == 8 else b""
