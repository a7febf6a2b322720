"""Finding the user's Chromium, and what can be set with `--set browser.KEY=VALUE`."""

from __future__ import annotations

import importlib.util
import os
import re
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from gui_harness.core.errors import PluginUnavailable, UsageError
from gui_harness.desktops.quiet_chromium import DEAD_ENDS, NEEDLESS_FEATURES

COMMANDS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    "microsoft-edge",
    "brave",
)
_MAC_APPS = ("Chromium", "Google Chrome", "Microsoft Edge", "Brave Browser")
_WINDOWS_FILES = (
    "Chromium/Application/chrome.exe",
    "Google/Chrome/Application/chrome.exe",
    "Microsoft/Edge/Application/msedge.exe",
)
# What Playwright turns off by a flag that ours replaces.
_PLAYWRIGHTS_FEATURES = (
    "AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,HttpsUpgrades,HttpsFirstBalancedModeAutoEnable,"
    "LensOverlay,PaintHolding,SuppressFullscreenFromUnfocusedView,ThirdPartyStoragePartitioning,AimEnabled,"
    "AvoidCorsURLLoaderRestartOnRedirect,TcpPortRandomizationWin,PreconnectToSearch,msForceBrowserSignIn,"
    "msEdgeUpdateLaunchServicesPreferredVersion"
)
# Playwright adds the flags that turn off background networking, updates and sync.
FLAGS = (
    "--disable-quic",
    "--disable-smooth-scrolling",
    "--disable-domain-reliability",
    "--no-pings",
    f"--disable-features={_PLAYWRIGHTS_FEATURES},{NEEDLESS_FEATURES}",
    *DEAD_ENDS,
)
TIMEOUT = 20.0


class Settings(NamedTuple):
    executable: str
    headless: bool
    size: tuple[int, int]
    timeout: float
    profile: str = ""


def read_settings(given: Mapping[str, str]) -> Settings:
    values = {"executable": "", "headless": "true", "size": "1280x800", "timeout": f"{TIMEOUT:g}", "profile": ""}
    for key, value in given.items():
        if key not in values:
            raise UsageError(f'The browser has no setting "{key}". It has: {", ".join(values)}.')
        values[key] = str(value).strip()

    def refusal(key: str, wanted: str) -> UsageError:
        return UsageError(f'browser.{key} cannot be "{values[key]}". Use {wanted}.')

    headless = values["headless"].lower()
    if headless not in ("true", "false"):
        raise refusal("headless", "true or false")
    size = re.fullmatch(r"([0-9]{3,4})\s*[x×]\s*([0-9]{3,4})", values["size"].lower())
    if not size or min(int(size[1]), int(size[2])) < 200:
        raise refusal("size", "a size such as 1920x1080, from 200 to 9999 a side")
    if not re.fullmatch(r"[0-9]{1,4}(\.[0-9]+)?", values["timeout"]) or float(values["timeout"]) < 1:
        raise refusal("timeout", "a number of seconds, from 1 to 9999")
    shape = int(size[1]), int(size[2])
    return Settings(values["executable"], headless == "true", shape, float(values["timeout"]), values["profile"])


def playwright_problem() -> str | None:
    if importlib.util.find_spec("playwright") is None:
        return 'It needs Playwright. In the project\'s folder, run: pip install ".[browser]"'
    return None


def _usual_places() -> list[Path]:
    folders = (Path("/Applications"), Path("~/Applications").expanduser())
    roots = filter(None, map(os.environ.get, ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")))
    return [
        Path("/opt/google/chrome/chrome"),
        Path("/snap/bin/chromium"),
        *(folder / f"{app}.app/Contents/MacOS/{app}" for app in _MAC_APPS for folder in folders),
        *(Path(root, file) for root in roots for file in _WINDOWS_FILES),
    ]


def find_chromium(chosen: str = "") -> str:
    candidates = [str(Path(chosen).expanduser())] if chosen else [*COMMANDS, *map(str, _usual_places())]
    if found := next(filter(None, map(shutil.which, candidates)), None):
        return found
    if chosen:
        raise PluginUnavailable(f'browser.executable is "{chosen}", and there is no such program. Give its full path.')
    raise PluginUnavailable(
        "No Chromium, Chrome or Edge was found. Install one (on Debian: sudo apt-get install chromium), "
        "or name it with --set browser.executable=PATH."
    )
