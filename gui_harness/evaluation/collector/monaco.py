"""Monaco in the user's Chromium. Its files come from disk, so no port opens and nothing is fetched."""

from __future__ import annotations

from dataclasses import asdict
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import unquote, urlsplit

from gui_harness.core.errors import UsageError
from gui_harness.evaluation.collector.editor import Rectangle, Shown, new_page, units_before
from gui_harness.evaluation.collector.sources import Source
from gui_harness.evaluation.collector.styles import Style

if TYPE_CHECKING:
    from playwright.sync_api import Browser, Route

_ORIGIN = "http://monaco.invalid"


def find_monaco(folder: Path) -> Path:
    """The folder that holds `vs/`, given the package or a folder that npm installed it in."""
    for package in (folder, folder / "monaco-editor", folder / "node_modules" / "monaco-editor"):
        if (package / "min" / "vs" / "loader.js").is_file():
            return (package / "min").resolve()
    raise UsageError(
        f'There is no Monaco in "{folder}". Install it with: npm install --prefix "{folder}" monaco-editor'
    )


class Monaco:
    def __init__(self, monaco: Path, browser: Browser, scale: float) -> None:
        self._monaco = monaco
        self.page = new_page(browser, scale)
        self.page.context.route("**/*", self._serve)
        self.page.goto(_ORIGIN)
        self._scroll: list[int] = []

    def _serve(self, route: Route) -> None:
        url = route.request.url
        file = (self._monaco / unquote(urlsplit(url).path).lstrip("/")).resolve()
        if url == _ORIGIN + "/":
            route.fulfill(body=files(__package__).joinpath("editor.html").read_bytes(), content_type="text/html")
        elif url.startswith(_ORIGIN + "/") and file.is_relative_to(self._monaco) and file.is_file():
            route.fulfill(path=file)
        else:
            route.abort()

    def show(self, source: Source, style: Style) -> Shown:
        what = {**source._asdict(), "style": asdict(style), "font": style.font_family}
        first, last = self.page.evaluate("what => show(what)", what)
        self._scroll = self.page.evaluate("scrolled()")
        return Shown(self.page.screenshot(caret="initial"), range(first, last + 1), asdict(style))

    def caret(self, line: int, text: str, offset: int) -> Rectangle | None:
        place = {"line": line, "column": units_before(text, offset) + 1, "text": text}
        box, scroll = self.page.evaluate("place => [measure(place), scrolled()]", place)
        return tuple(box) if box and scroll == self._scroll else None
