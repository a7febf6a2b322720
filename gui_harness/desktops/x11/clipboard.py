"""The clipboard. On X11 its owner keeps the text, and hands it to each program that asks."""

from __future__ import annotations

import contextlib
import os
import threading
import time
from typing import Any

from Xlib import X, Xatom
from Xlib.protocol import event as events

from gui_harness.core.control import Control
from gui_harness.core.errors import ActionFailed
from gui_harness.desktops.x11.connection import Connection

MAX_BYTES = 64 * 2**20
# One request carries at most 256 kB. Longer text goes piece by piece, by the INCR protocol.
_PIECE = 200_000
_PATIENCE_SECONDS = 10
_UTF8_TARGETS = ("UTF8_STRING", "text/plain;charset=utf-8", "text/plain", "TEXT")
_TOO_LONG = f"The text is longer than the clipboard's limit of {MAX_BYTES >> 20} MB."


def _hidden_window(x: Connection) -> Any:
    return x.root.create_window(0, 0, 1, 1, 0, 0, X.InputOnly, event_mask=X.PropertyChangeMask)


def read_clipboard(x: Connection, control: Control) -> str:
    with x:
        window = _hidden_window(x)
        try:
            for target, encoding in (("UTF8_STRING", "utf-8"), ("STRING", "latin-1")):
                window.convert_selection(x.atom("CLIPBOARD"), x.atom(target), x.atom(target), X.CurrentTime)
                if _await(x, control, window, X.SelectionNotify).property != X.NONE:
                    return _receive(x, control, window, x.atom(target)).decode(encoding, errors="replace")
            return ""
        finally:
            window.destroy()


def _await(x: Connection, control: Control, window: Any, kind: int) -> Any:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while time.monotonic() < deadline:
        for event in x.events(0.05):
            if event.type == kind == X.SelectionNotify and event.requestor == window:
                return event
            if event.type == kind == X.PropertyNotify and event.window == window and event.state == X.PropertyNewValue:
                return event
        control.check()
    raise ActionFailed(f"The program that holds the clipboard gave no answer in {_PATIENCE_SECONDS} s.")


def _receive(x: Connection, control: Control, window: Any, name: int) -> bytes:
    def take() -> Any:
        return window.get_property(name, X.AnyPropertyType, 0, MAX_BYTES // 4, delete=True)

    first = take()
    if first is None or first.property_type != x.atom("INCR"):
        return bytes(first.value) if first else b""
    data = bytearray()
    while len(data) <= MAX_BYTES:
        _await(x, control, window, X.PropertyNotify)
        if (piece := take()) is not None:
            if not piece.value:
                return bytes(data)
            data += piece.value
    raise ActionFailed(_TOO_LONG)


class ClipboardOwner:
    """Serves our text from a thread, on a connection of its own, until another program copies or we close."""

    def __init__(self, x: Connection) -> None:
        self._x = x
        self._data = b""
        # How often a program has taken our text.
        self.fetches = 0
        self._sending: dict[tuple[int, int], tuple[int, memoryview]] = {}
        with x as display:
            self._window = _hidden_window(x).id
            display.sync()
        self._closed = False
        self._taken = threading.Event()
        self._wake, self._waker = os.pipe()
        self._thread = threading.Thread(target=self._serve, name="gui-harness clipboard", daemon=True)
        self._thread.start()

    def offer(self, text: str) -> None:
        data = text.encode(errors="replace")
        if len(data) > MAX_BYTES:
            raise ActionFailed(_TOO_LONG)
        self._data = data
        # The server sends requests to the client that took the selection, so the thread has to take it.
        self._taken.clear()
        os.write(self._waker, b".")
        if not self._taken.wait(_PATIENCE_SECONDS):
            raise self._x.address.lost()

    def _serve(self) -> None:
        os.set_blocking(self._wake, False)
        with contextlib.suppress(ActionFailed), self._x as display:
            while not self._closed:
                for event in self._x.events(60, self._wake):
                    if event.type == X.SelectionRequest:
                        self._reply(event)
                    elif event.type == X.PropertyNotify and event.state == X.PropertyDelete:
                        self._send_piece(event.window, event.atom)
                with contextlib.suppress(BlockingIOError):
                    if os.read(self._wake, 64):
                        self._x.window(self._window).set_selection_owner(self._x.atom("CLIPBOARD"), X.CurrentTime)
                        display.sync()
                        self._taken.set()
                display.flush()

    def _reply(self, asked: Any) -> None:
        x, name = self._x, asked.property or asked.target
        utf8 = [x.atom(target) for target in _UTF8_TARGETS]
        # STRING is Latin-1, and Chromium on Wayland prefers it, whatever is lost.
        targets = [*utf8, Xatom.STRING] if self._data.isascii() else utf8
        if asked.target == x.atom("TARGETS"):
            asked.requestor.change_property(name, Xatom.ATOM, 32, [asked.target, *targets])
        elif asked.target in targets:
            self._send(asked.requestor, name, utf8[0] if asked.target == x.atom("TEXT") else asked.target, self._data)
        else:
            name = X.NONE
        fields = {field: getattr(asked, field) for field in ("time", "requestor", "selection", "target")}
        asked.requestor.send_event(events.SelectionNotify(property=name, **fields))

    def _send(self, window: Any, name: int, kind: int, data: bytes) -> None:
        self.fetches += 1
        if len(data) <= _PIECE:
            window.change_property(name, kind, 8, data)
            return
        self._sending[window.id, name] = kind, memoryview(data)
        window.change_attributes(event_mask=X.PropertyChangeMask)
        window.change_property(name, self._x.atom("INCR"), 32, [len(data)])

    def _send_piece(self, window: Any, name: int) -> None:
        if (window.id, name) in self._sending:
            kind, rest = self._sending.pop((window.id, name))
            window.change_property(name, kind, 8, bytes(rest[:_PIECE]))
            if rest:
                self._sending[window.id, name] = kind, rest[_PIECE:]

    def close(self) -> None:
        self._closed = True
        os.close(self._waker)
        self._thread.join()
        os.close(self._wake)
