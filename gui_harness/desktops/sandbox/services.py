"""Starting a sandbox's X server, message bus and window manager."""

from __future__ import annotations

import contextlib
import secrets
import socket
import struct
import time
from collections.abc import Callable
from pathlib import Path

from Xlib import X

from gui_harness.core.errors import UsageError
from gui_harness.desktops.sandbox.keeper import Keeper, Kept
from gui_harness.desktops.sandbox.settings import Settings
from gui_harness.desktops.x11.connection import Address, Connection

_START_SECONDS = 60
_FAMILY_LOCAL = 256
_START_ACCESSIBILITY = "dbus-send --print-reply --dest=org.a11y.Bus /org/a11y/bus org.a11y.Bus.GetAddress".split()


class _Service:
    def __init__(self, keeper: Keeper, variables: dict[str, str], *command: str) -> None:
        self._name = command[0]
        self.log = keeper.folder / f"{self._name}.log"
        with self.log.open("ab") as log:
            self._process: Kept = keeper.spawn(command, variables, keeper.folder, log.fileno())

    def wait_until(self, ready: Callable[[], object]) -> None:
        deadline = time.monotonic() + _START_SECONDS
        while not ready():
            if self._process.poll() is not None or time.monotonic() > deadline:
                said = " ".join(self.log.read_text(errors="replace").split())[-400:] or "nothing"
                raise UsageError(f"The sandbox's {self._name} did not start. It said: {said}")
            time.sleep(0.005)

    def printed_number(self) -> str | None:
        lines = self.log.read_text(errors="replace").split("\n")[:-1]
        return next((line for line in lines if line.isdigit()), None)


def _write_cookie(file: Path, number: str, cookie: bytes) -> None:
    fields = (socket.gethostname().encode(), number.encode(), b"MIT-MAGIC-COOKIE-1", cookie)
    with file.open("ab") as entries:
        entries.write(struct.pack(">H", _FAMILY_LOCAL) + b"".join(struct.pack(">H", len(f)) + f for f in fields))
    file.chmod(0o600)


def start_display(keeper: Keeper, variables: dict[str, str], settings: Settings) -> Address:
    """DISPLAY is added to `variables`."""
    authority, cookie = Path(variables["XAUTHORITY"]), secrets.token_bytes(16)
    # The server picks a free number and ignores the one in its cookie. Clients need the right one.
    _write_cookie(authority, "", cookie)
    screen = f"{settings.width}x{settings.height}x24"
    flags = f"-displayfd 1 -screen 0 {screen} -dpi 96 -nolisten tcp -noreset -s 0 -extension GLX".split()
    server = _Service(keeper, variables, "Xvfb", *flags, "-auth", str(authority))
    server.wait_until(server.printed_number)
    number = str(server.printed_number())
    _write_cookie(authority, number, cookie)
    variables["DISPLAY"] = f":{number}"
    return Address(variables["DISPLAY"], str(authority))


def start_services(keeper: Keeper, variables: dict[str, str], settings: Settings) -> Address:
    """Return once programs can be opened."""
    address = start_display(keeper, variables, settings)
    bus_address = variables["DBUS_SESSION_BUS_ADDRESS"]
    bus = _Service(keeper, variables, "dbus-daemon", "--session", "--nofork", "--print-pid", f"--address={bus_address}")
    manager = _Service(keeper, variables, "openbox", "--config-file", str(Path(__file__).with_name("openbox.xml")))
    with contextlib.closing(Connection(address)) as x, x:
        # A window that appears while openbox is starting may never be shown, so wait until it answers a request.
        probe = x.root.create_window(0, 0, 1, 1, 0, X.CopyFromParent).id

        def answers() -> bool:
            x.send_message(probe, "_NET_REQUEST_FRAME_EXTENTS")
            return bool(x.numbers(probe, "_NET_FRAME_EXTENTS"))

        manager.wait_until(answers)
    bus.wait_until(bus.printed_number)
    # GTK starts the accessibility bus when it needs it. Qt only joins one that is there.
    _Service(keeper, variables, *_START_ACCESSIBILITY)
    return address
