"""A session of the RemoteDesktop and ScreenCast portals, and the token that spares the user a second question."""

from __future__ import annotations

import contextlib
import json
import os
import queue
import secrets
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from dbus_fast import Variant

from gui_harness.core import paths
from gui_harness.core.control import Control
from gui_harness.core.errors import UsageError
from gui_harness.core.geometry import Box
from gui_harness.desktops.remote.linked import Lost
from gui_harness.desktops.wayland.bus import Bus, BusError, Call, bus_call, get

_PORTAL, _PATH = "org.freedesktop.portal.Desktop", "/org/freedesktop/portal/desktop"
_KEYBOARD_AND_POINTER, _MONITORS, _NO_CURSOR, _UNTIL_REVOKED = 3, 1, 1, 2
_CONSENT_SECONDS = 120.0
_TOKEN_VERSION = 1
WITHDRAWN = "Stopped, since the sharing of the screen was ended at the desktop."


class Stream(NamedTuple):
    """One monitor. Its `place` is in the compositor's units, of which a scaled monitor has fewer than pixels."""

    node: int
    place: Box


def token_file() -> Path:
    return paths.data_dir() / "wayland-consent.json"


def _stored_token() -> str:
    with contextlib.suppress(OSError, ValueError, LookupError, TypeError):
        stored = json.loads(token_file().read_bytes())
        if stored["version"] == _TOKEN_VERSION:
            return str(stored["restore_token"])
    return ""


def _store_token(token: str) -> None:
    """Whoever has it can take over the screen unasked, so it is its owner's alone from the first byte."""
    with contextlib.suppress(OSError):
        token_file().parent.mkdir(parents=True, exist_ok=True)
        descriptor, name = tempfile.mkstemp(dir=token_file().parent)
        with os.fdopen(descriptor, "w") as file:
            json.dump({"version": _TOKEN_VERSION, "restore_token": token}, file)
        Path(name).replace(token_file())


class Portal:
    """It asks the user nothing until `start`. `on_end` is called when the other side ends the session."""

    def __init__(self, address: str, control: Control) -> None:
        self._control = control
        self._answers: queue.SimpleQueue[tuple[str, list[Any]]] = queue.SimpleQueue()
        self._session = ""
        self.ended = False
        self.on_end: Callable[[str], None] = lambda _cause: None
        self.streams: list[Stream] = []
        with contextlib.ExitStack() as on_failure:
            try:
                self._bus = on_failure.enter_context(contextlib.closing(Bus(address, self._hear)))
                self._bus.call(bus_call("AddMatch", f"type='signal',sender='{_PORTAL}'"))
                version = self._bus.call(get(_PORTAL, _PATH, "org.freedesktop.portal.RemoteDesktop", "version"))
            except BusError as error:
                raise UsageError(
                    f"This Wayland login has no RemoteDesktop portal ({error}). On GNOME or KDE, install "
                    "xdg-desktop-portal-gnome or -kde. On sway and its like, run wayvnc and pass "
                    "--desktop vnc:localhost. Or pass --sandbox for a private desktop."
                ) from None
            on_failure.pop_all()
        self.remembers = version >= 2

    def _hear(self, path: str, signal: str, arguments: list[Any]) -> None:
        if signal == "Response":
            self._answers.put((path, arguments))
        elif signal == "Closed" and path == self._session:
            self.ended = True
            self.on_end(WITHDRAWN)

    def _call(self, method: str, signature: str, *arguments: object) -> Any:
        return self._bus.call(Call(_PORTAL, _PATH, f"org.freedesktop.portal.{method}", signature, arguments))

    def _request(self, method: str, signature: str, *arguments: object, **options: Any) -> dict[str, Any]:
        kinds = {str: "s", bool: "b", int: "u"}
        options["handle_token"] = f"t{secrets.token_hex(8)}"
        typed = {name: Variant(kinds[type(value)], value) for name, value in options.items()}
        request = self._call(method, f"{signature}a{{sv}}", *arguments, typed)
        deadline = time.monotonic() + _CONSENT_SECONDS
        while time.monotonic() < deadline:
            self._control.check()
            with contextlib.suppress(queue.Empty):
                path, (code, results) = self._answers.get(timeout=0.1)
                if path == request and code:
                    raise UsageError("Sharing the screen was refused. Repeat the task and agree, or pass --sandbox.")
                if path == request:
                    return dict(results)
        raise UsageError(f"The request to share the screen had no answer in {_CONSENT_SECONDS:g} s. Repeat the task.")

    def start(self, notify: Callable[[str], None]) -> None:
        token = _stored_token() if self.remembers else ""
        if not token:
            notify("The desktop is asking whether to share the screen. Allow remote interaction, and every monitor.")
        keeping = {"persist_mode": _UNTIL_REVOKED, **({"restore_token": token} if token else {})}
        try:
            created = self._request("RemoteDesktop.CreateSession", "", session_handle_token=f"s{secrets.token_hex(8)}")
            self._session = session = created["session_handle"]
            devices = {"types": _KEYBOARD_AND_POINTER, **(keeping if self.remembers else {})}
            self._request("RemoteDesktop.SelectDevices", "o", session, **devices)
            self._request(
                "ScreenCast.SelectSources", "o", session, types=_MONITORS, multiple=True, cursor_mode=_NO_CURSOR
            )
            granted = self._request("RemoteDesktop.Start", "os", session, "")
        except BusError as error:
            raise UsageError(f"The portal could not share the screen ({error}). Check with: gui-agent doctor") from None
        self.streams = [
            Stream(node, Box.of_size(*about.get("position", (0, 0)), *about.get("size", (0, 0))))
            for node, about in granted.get("streams", ())
        ]
        whole = self.streams and granted.get("devices", 0) & _KEYBOARD_AND_POINTER == _KEYBOARD_AND_POINTER
        # A token is good for one use. One for too little would bring the same refusal for ever.
        if self.remembers:
            _store_token(granted.get("restore_token", "") if whole else "")
        if not whole:
            raise UsageError("Only a part was shared. Repeat the task, and allow a monitor and remote interaction.")

    def pipewire(self) -> int:
        """A descriptor that reaches the streams, for one reader."""
        return int(self.send("ScreenCast.OpenPipeWireRemote"))

    def send(self, method: str, signature: str = "", *arguments: object) -> Any:
        try:
            return self._call(method, f"oa{{sv}}{signature}", self._session, {}, *arguments)
        except BusError as error:
            raise Lost(f"The screen is no longer shared ({error}).") from None

    def close(self) -> None:
        """The portal ends the session of a caller that has left."""
        self.on_end = lambda _cause: None
        self._bus.close()
