"""What works on this machine, and how to fix what does not. It opens desktops, and sends them no input."""

from __future__ import annotations

import contextlib
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from gui_harness.core.desktop import Desktop, DesktopOptions
from gui_harness.core.errors import HarnessError
from gui_harness.desktops.environment import inheritable_environment
from gui_harness.desktops.local import open_local
from gui_harness.desktops.portable import permissions

_BUS_SERVICE = "dbus-1/services/org.a11y.Bus.service"


class Finding(NamedTuple):
    name: str
    ok: bool
    detail: str
    fix: str = ""


def diagnose() -> list[Finding]:
    findings = [_try_desktop("local desktop", open_local)]
    if sys.platform == "linux":
        findings += [_try_desktop("sandbox", _open_sandbox), _accessibility_bus(), _fonts()]
    if sys.platform == "darwin":
        findings += [
            Finding(name, granted, "granted" if granted else "not granted", "" if granted else permissions.fix(name))
            for name, granted in permissions.granted().items()
        ]
    return findings


def _open_sandbox(options: DesktopOptions) -> Desktop:
    from gui_harness.desktops.sandbox.desktop import SandboxDesktop

    return SandboxDesktop(options)


def _try_desktop(name: str, factory: Callable[[DesktopOptions], Desktop]) -> Finding:
    try:
        with contextlib.closing(factory(DesktopOptions("", Path(tempfile.gettempdir())))) as desktop:
            box = desktop.capture().box
            counts = f"{len(desktop.windows())} windows, {len(desktop.applications())} applications"
    except HarnessError as error:
        cause, stop, fix = str(error).partition(". ")
        return Finding(name, False, cause + stop.strip(), fix)
    except ImportError as error:
        return Finding(name, False, f"A package does not load ({error}).", "Run scripts/install.sh again.")
    return Finding(name, True, f"{box.width}x{box.height}, {counts}")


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
