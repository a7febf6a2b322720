"""Cheap tests of what the desktops need from this machine. Each gives the problem and its fix, or None."""

import os
import shutil
import sys
from importlib.util import find_spec

_SANDBOX_PACKAGES = {"Xvfb": "xvfb", "openbox": "openbox", "dbus-daemon": "dbus", "dbus-send": "dbus"}
INSTALL_GSTREAMER = "Run: sudo apt-get install gstreamer1.0-tools gstreamer1.0-pipewire gstreamer1.0-plugins-base"
_USE_SANDBOX = "Pass --sandbox to work on a private desktop"


def x11_problem() -> str | None:
    return None if sys.platform == "linux" else "It needs Linux. Use the local desktop, or --vm."


def sandbox_problem() -> str | None:
    if problem := x11_problem():
        return problem
    missing = {program: package for program, package in _SANDBOX_PACKAGES.items() if not shutil.which(program)}
    if missing:
        packages = " ".join(dict.fromkeys(missing.values()))
        return f"The sandbox needs {', '.join(missing)}. Run: sudo apt-get install {packages}"
    return None


def freerdp() -> str | None:
    return shutil.which("xfreerdp3") or shutil.which("xfreerdp")


def rdp_problem() -> str | None:
    if sys.platform != "linux":
        return "It needs Linux. Open the connection in a client of your own, and use the local desktop."
    if not freerdp() or not shutil.which("Xvfb"):
        return "It needs Xvfb and FreeRDP. Run: sudo apt-get install xvfb freerdp3-x11 (or freerdp2-x11)"
    return None


def on_wayland() -> bool:
    session = os.environ.get("XDG_SESSION_TYPE", "").lower()
    return session == "wayland" or bool(os.environ.get("WAYLAND_DISPLAY") and session != "x11")


def wayland_problem() -> str | None:
    if not os.environ.get("DBUS_SESSION_BUS_ADDRESS"):
        return f"This Wayland login names no session bus, so its portals are out of reach. {_USE_SANDBOX}."
    if not shutil.which("gst-launch-1.0"):
        return f"A Wayland screen is read through GStreamer. {INSTALL_GSTREAMER}. {_USE_SANDBOX} without it."
    return None


def wayland_message() -> str:
    return f"This is a Wayland login, which X11 cannot operate. Use the local desktop. {_USE_SANDBOX} instead."


def login_problem() -> str | None:
    """Why the Linux user's own screen cannot be operated through X11."""
    if on_wayland():
        return wayland_message()
    if not os.environ.get("DISPLAY"):
        return f"There is no display: DISPLAY is not set. {_USE_SANDBOX}, or name one with --desktop x11::0."
    return None


def portable_problem() -> str | None:
    missing = [name for name in ("pyautogui", "pynput") if not find_spec(name)]
    if missing and sys.platform == "linux":
        return "It is for macOS and Windows. On Linux, use the local desktop."
    return f"It needs {' and '.join(missing)}. Install gui-harness again." if missing else None
