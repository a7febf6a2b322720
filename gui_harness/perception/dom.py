"""The `dom` source: the elements of web pages, from their structure."""

from __future__ import annotations

import re
import time
import weakref
from collections.abc import Sequence
from typing import TYPE_CHECKING

from gui_harness.core.desktop import Page
from gui_harness.core.element import Element
from gui_harness.core.errors import PluginUnavailable, UsageError
from gui_harness.core.protocols import Context, Look
from gui_harness.core.scene import Depth, Scene
from gui_harness.desktops.browser.addresses import debugger_url
from gui_harness.desktops.browser.chromium import playwright_problem

if TYPE_CHECKING:
    from gui_harness.desktops.browser.attached import AttachedBrowser

_BROWSER = re.compile(r"chrom(e|ium)|edge|brave|vivaldi|opera", re.IGNORECASE)
_RETRY_SECONDS = 15.0


class DomSource:
    """On another desktop than `browser`, it connects only to an address that it was given."""

    depth = Depth.STRUCTURE

    def __init__(self, context: Context) -> None:
        if unknown := set(context.settings) - {"url"}:
            raise UsageError(f'The dom source has no setting "{min(unknown)}". It has: url.')
        desktop = context.desktop
        self._page = desktop if isinstance(desktop, Page) else None
        given = "" if self._page else context.settings.get("url") or desktop.environment.get("GUI_AGENT_CDP_URL")
        self._url = debugger_url(given) if given else None
        if self._url and (problem := playwright_problem()):
            raise PluginUnavailable(problem)
        self._attached: AttachedBrowser | None = None
        self._retry_at = 0.0

    def perceive(self, look: Look) -> Sequence[Element]:
        if self._page:
            return self._page.page_elements()
        showing = (window for window in look.windows if not window.minimized)
        browsers = [window for window in showing if window.kind == "normal" and _BROWSER.search(window.app)]
        attached = self._connect(self._url) if self._url and browsers else None
        found = attached.elements(browsers, look.known) if attached else ()
        on_top = Scene(look.frame, windows=look.windows).window_at
        return [element for element in found if (top := on_top(element.box.center)) and top.id == element.window]

    def _connect(self, url: str) -> AttachedBrowser | None:
        from gui_harness.desktops.browser.attached import AttachedBrowser

        if self._attached and self._attached.connection.ended:
            self.close()
        if self._attached is None and time.monotonic() >= self._retry_at:
            self._retry_at = time.monotonic() + _RETRY_SECONDS
            self._attached = AttachedBrowser(url)
            self._retry_at = 0.0
            weakref.finalize(self, self._attached.connection.close)
        return self._attached

    def close(self) -> None:
        if self._attached:
            self._attached.connection.close()
            self._attached = None
