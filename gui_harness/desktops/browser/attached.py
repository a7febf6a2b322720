"""Reads the pages of a browser that stands on another desktop, in that desktop's coordinates."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

from gui_harness.core.control import Control
from gui_harness.core.element import Element, Window
from gui_harness.core.geometry import Box
from gui_harness.desktops.browser.connection import Connection
from gui_harness.desktops.browser.nodes import View
from gui_harness.desktops.browser.scanning import Placement, Scanner
from gui_harness.desktops.browser.tab import Tab

_SECONDS = 5.0
# More than this around the page is a docked panel, and then the page could lie on either side of it.
_WIDEST_BORDER = 24
_TALLEST_BARS = 200
_SLACK = 4


class AttachedBrowser:
    """It only reads: dialogs, downloads and the file chooser stay the browser's own."""

    def __init__(self, url: str) -> None:
        self.connection = Connection(_SECONDS, Control())
        self.connection.attach(url)

    def elements(self, windows: Sequence[Window], known: Sequence[Element]) -> list[Element]:
        """The elements of the tabs that these windows show. `known` may hold the exact box of a window's page."""
        found: list[Element] = []
        for tab in self.connection.tabs:
            try:
                found += [] if tab.crashed else self._elements_of(tab, windows, known)
            except TimeoutError:
                # It is left to the other sources, and is not waited for again until it has answered.
                tab.stuck = True
        return found

    def _elements_of(self, tab: Tab, windows: Sequence[Window], known: Sequence[Element]) -> list[Element]:
        call = partial(self.connection.call, tab=tab, seconds=0.2 if tab.stuck else _SECONDS)
        page = call(lambda: _measure(tab))
        window = _window_of(page, windows) if page and page["shown"] else None
        placement = page and window and _placement(page, window, known)
        if not (window and placement):
            return []
        reading = call(Scanner(tab).scan)
        return list(map(View(self.connection, tab, window.id, placement).element, reading.found if reading else ()))


async def _measure(tab: Tab) -> dict[str, Any]:
    page = await tab.measure()
    if page["shown"]:
        # The page's pixels grow with the browser's zoom, and the window's do not.
        zoom = (await tab.send("Page.getLayoutMetrics"))["cssVisualViewport"].get("zoom", 1)
        page["device"] = page["scale"] / zoom
    return page


def _window_of(page: dict[str, Any], windows: Sequence[Window]) -> Window | None:
    """The one window that has the page's title and lies where the page says."""
    claimed = Box.of_size(*(round(number * page["device"]) for number in (*page["corner"], *page["outer"])))
    title = " ".join(page["title"].split())[:200]
    fitting = [window for window in windows if window.title.startswith(title) and window.box.iou(claimed) > 0.85]
    return fitting[0] if len(fitting) == 1 else None


def _placement(page: dict[str, Any], window: Window, known: Sequence[Element]) -> Placement | None:
    scale, device = page["scale"], page["device"]
    width, height = (side * scale for side in page["inner"])
    for element in known:
        box = element.box
        same_size = max(abs(box.width - width), abs(box.height - height)) <= _SLACK * scale
        if element.role == "document" and element.window == window.id and same_size:
            return Placement(box.x0, box.y0, scale)
    # Toolbars are above the page, and the border is as wide below it as beside it.
    left, top, outer_width, outer_height = (number * device for number in (*page["corner"], *page["outer"]))
    border = (outer_width - width) / 2
    bottom = min(top + outer_height - border, window.box.y1)
    if not -_SLACK <= border <= _WIDEST_BORDER * device or bottom - height - top > _TALLEST_BARS * device:
        return None
    return Placement(left + border, bottom - height, scale)
