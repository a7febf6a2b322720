"""Waiting until a program has read the keys that were sent to it, or is ready for some."""

import time
from collections.abc import Callable
from pathlib import Path

from Xlib import X

from gui_harness.desktops.x11.connection import Connection

_POLL = 0.01
_IDLE_SECONDS = 0.1


def await_receipt(x: Connection, seconds: float, check: Callable[[], None] = lambda: None) -> bool:
    """False when the program is still busy after `seconds`. `check` may raise to end the wait."""
    window = next(iter(x.numbers(x.root.id, "_NET_ACTIVE_WINDOW")), X.NONE)
    deadline = time.monotonic() + seconds
    if window and pingable(x):
        return _ping(x, window, deadline, check)
    return await_idle(x.numbers(window, "_NET_WM_PID") if window else [], seconds, check)


def pingable(x: Connection) -> bool:
    active = filter(None, x.numbers(x.root.id, "_NET_ACTIVE_WINDOW")[:1])
    return any(x.atom("_NET_WM_PING") in x.numbers(window, "WM_PROTOCOLS") for window in active)


def _ping(x: Connection, window: int, deadline: float, check: Callable[[], None]) -> bool:
    """A program takes its events in order, so its answer comes after it has looked up the earlier keys."""
    token = [x.atom("_NET_WM_PING"), time.monotonic_ns() // 1000 & 0x7FFFFFFF]
    # GTK sends its answer under the first mask, and Qt under the second.
    x.root.change_attributes(event_mask=X.SubstructureNotifyMask | X.StructureNotifyMask)
    try:
        x.send_message(window, "WM_PROTOCOLS", *token, window, direct=True)
        while time.monotonic() < deadline:
            events = x.events(5 * _POLL)
            if any(event.type == X.ClientMessage and list(event.data[1][:2]) == token for event in events):
                return True
            if not x.numbers(window, "WM_PROTOCOLS"):
                return True  # The keys closed it.
            check()
        return False
    finally:
        x.root.change_attributes(event_mask=X.NoEventMask)


def await_idle(pids: list[int], seconds: float, check: Callable[[], None]) -> bool:
    idle_since = time.monotonic()
    deadline = idle_since + seconds
    while (now := time.monotonic()) < idle_since + _IDLE_SECONDS:
        if now > deadline:
            return False
        check()
        time.sleep(_POLL)
        if any(map(_busy, pids)):
            idle_since = time.monotonic()
    return True


def _busy(pid: int) -> bool:
    try:
        return Path(f"/proc/{pid}/stat").read_bytes().rpartition(b") ")[2][:1] in (b"R", b"D", b"T")
    except OSError:
        return False
