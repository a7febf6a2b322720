"""What the collector needs of an editor, and the browser that shows one."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

import cv2
import numpy as np

from gui_harness.core.errors import HarnessError, UsageError
from gui_harness.core.frame import Pixels
from gui_harness.desktops.browser.chromium import FLAGS, find_chromium, playwright_problem
from gui_harness.evaluation.collector.sources import Source
from gui_harness.evaluation.collector.styles import FONTS, WINDOW, Style

if TYPE_CHECKING:
    from playwright.sync_api import Browser, Page

Rectangle = tuple[float, float, float, float]
PATIENCE_SECONDS = 120

# A missing font falls back, and so measures the same as one of the fallbacks.
_INSTALLED = """fonts => {
  const pen = document.createElement("canvas").getContext("2d");
  const width = (family) => ((pen.font = `40px ${family}`), pen.measureText("mmil1 WQ@").width);
  return fonts.filter((font) => width(`"${font}", serif`) === width(`"${font}", monospace`));
}"""


class Shown(NamedTuple):
    picture: bytes
    # The numbers of the lines in it.
    lines: range
    look: dict[str, Any]


class Editor(Protocol):
    """One window, at one device pixel ratio."""

    page: Page

    def show(self, source: Source, style: Style) -> Shown: ...

    def caret(self, line: int, text: str, offset: int) -> Rectangle | None:
        """The caret's box in CSS pixels. None when the editor does not confirm it."""


@contextlib.contextmanager
def open_browser(executable: str) -> Iterator[Browser]:
    if problem := playwright_problem():
        raise UsageError(f"Cannot collect. {problem}")
    from playwright.sync_api import Error, sync_playwright

    try:
        with sync_playwright() as playwright:
            yield playwright.chromium.launch(executable_path=find_chromium(executable), args=[*FLAGS, "--disable-gpu"])
    except Error as error:
        raise failure(error.message.strip().partition("\n")[0]) from error


def failure(cause: str) -> HarnessError:
    return HarnessError(f"Chromium or the editor failed ({cause}). To go on, give the same command again.")


def new_page(browser: Browser, scale: float) -> Page:
    page = browser.new_page(viewport={"width": WINDOW[0], "height": WINDOW[1]}, device_scale_factor=scale)
    page.set_default_timeout(PATIENCE_SECONDS * 1000)
    return page


def fonts_of(page: Page) -> list[str]:
    return list(page.evaluate(_INSTALLED, FONTS)) or ["monospace"]


def units_before(text: str, offset: int) -> int:
    """Both editors count UTF-16 units."""
    return len(text[:offset].encode("utf-16-le")) // 2


def in_grey(picture: bytes) -> Pixels:
    pixels = cv2.imdecode(np.frombuffer(picture, np.uint8), cv2.IMREAD_GRAYSCALE)
    assert pixels is not None
    return pixels
