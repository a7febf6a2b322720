"""What works on this machine, and how to fix what does not. It opens desktops, and sends them no input."""

from __future__ import annotations

import contextlib
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from gui_harness.core.control import Control
from gui_harness.core.desktop import Desktop, DesktopOptions
from gui_harness.core.errors import HarnessError
from gui_harness.desktops.environment import inheritable_environment
from gui_harness.desktops.local import open_local
from gui_harness.desktops.portable import permissions
from gui_harness.desktops.requirements import INSTALL_GSTREAMER, freerdp, on_wayland, rdp_problem, wayland_problem

_BUS_SERVICE = "dbus-1/services/org.a11y.Bus.service"


class Finding(NamedTuple):
    name: str
    ok: bool
    detail: str
    fix: str = ""


def diagnose() -> list[Finding]:
    wayland = sys.platform == "linux" and on_wayland()
    findings = [_wayland() if wayland else _try_desktop("local desktop", open_local)]
    if sys.platform == "linux":
        findings += [_try_desktop("sandbox", _open_sandbox), _accessibility_bus(), _fonts()]
    if sys.platform == "darwin":
        findings += [
            Finding(name, granted, "granted" if granted else "not granted", "" if granted else permissions.fix(name))
            for name, granted in permissions.granted().items()
        ]
    return findings


def remote_clients() -> list[Finding]:
    return [_vnc(), _rdp()]


def _failed(name: str, error: object) -> Finding:
    cause, stop, fix = str(error).partition(". ")
    return Finding(name, False, cause + stop.strip(), fix)


def _wayland() -> Finding:
    """It starts no session, since that would put a question on the screen."""
    from gui_harness.desktops.wayland.portal import Portal, token_file

    name, variables = "local desktop", inheritable_environment()
    if problem := wayland_problem():
        return _failed(name, problem)
    for part in ("pipewiresrc", "videoconvert"):
        if subprocess.run(["gst-inspect-1.0", part], capture_output=True, check=False, env=variables).returncode:
            return Finding(name, False, f"GStreamer lacks {part}, so no Wayland screen can be read.", INSTALL_GSTREAMER)
    try:
        with contextlib.closing(Portal(variables["DBUS_SESSION_BUS_ADDRESS"], Control())) as portal:
            asks = "each time" if not portal.remembers else "no more" if token_file().exists() else "once"
    except HarnessError as error:
        return _failed(name, error)
    lacks = "" if variables.get("DISPLAY") else " Without Xwayland there is no clipboard, and no text beyond ASCII."
    return Finding(name, True, f"Wayland, through the portal, which asks for your consent {asks}.{lacks}")


def _vnc() -> Finding:
    try:
        import_module("gui_harness.desktops.remote.vnc")
    except ImportError as error:
        return Finding("vnc", False, f"A package does not load ({error}).", "Run scripts/install.sh again.")
    return Finding("vnc", True, "The client is ready. To try a server, add --desktop vnc:HOST:PORT.")


def _rdp() -> Finding:
    if problem := rdp_problem():
        return _failed("rdp", problem)
    return Finding("rdp", True, f"{freerdp()} is ready. To try a server, add --desktop rdp:USER@HOST.")


def try_opened(name: str, opened: Callable[[], Desktop]) -> Finding:
    try:
        desktop = opened()
        box = desktop.capture().box
        counts = f"{len(desktop.windows())} windows, {len(desktop.applications())} applications"
    except HarnessError as error:
        return _failed(name, error)
    except ImportError as error:
        return Finding(name, False, f"A package does not load ({error}).", "Run scripts/install.sh again.")
    return Finding(name, True, f"{box.width}x{box.height}" + f", {counts}" * ("windows" in desktop.capabilities))


def _open_sandbox(options: DesktopOptions) -> Desktop:
    from gui_harness.desktops.sandbox.desktop import SandboxDesktop

    return SandboxDesktop(options)


def _try_desktop(name: str, factory: Callable[[DesktopOptions], Desktop]) -> Finding:
    options = DesktopOptions("", Path(tempfile.gettempdir()))
    with contextlib.ExitStack() as closing:
        return try_opened(name, lambda: closing.enter_context(contextlib.closing(factory(options))))


def _accessibility_bus() -> Finding:
    folders = inheritable_environment().get("XDG_DATA_DIRS", "").split(":")
    if any(Path(folder, _BUS_SERVICE).is_file() for folder in (*folders, "/usr/local/share", "/usr/share")):
        return Finding("accessibility bus", True, "installed")
    detail = "It is not installed, so programs are read from their pixels alone."
    return Finding("accessibility bus", False, detail, "Run: sudo apt-get install at-spi2-core")


def _fonts() -> Finding:
    if shutil.which("fc-list"):
        listed = subprocess.run(["fc-list"], capture_output=True, check=False, env=inheritable_environment()).stdout
        if count := len(listed.splitlines()):
            return Finding("fonts", True, f"{count} installed")
    detail = "None was found, so programs in the sandbox may show no text."
    return Finding("fonts", False, detail, "Run: sudo apt-get install fontconfig fonts-dejavu-core")
