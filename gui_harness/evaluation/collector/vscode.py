"""The real VS Code workbench, from a private code-server. Our extension moves the caret, and the page measures it."""

from __future__ import annotations

import json
import os
import re
import secrets
import shutil
import socket
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from io import BufferedRWPair
from pathlib import Path
from typing import TYPE_CHECKING, Any

import cv2
import numpy as np

from gui_harness.core.errors import UsageError
from gui_harness.core.frame import Pixels
from gui_harness.desktops.sandbox.keeper import Keeper
from gui_harness.evaluation.collector.editor import (
    PATIENCE_SECONDS,
    Editor,
    Rectangle,
    Shown,
    failure,
    in_grey,
    new_page,
    units_before,
)
from gui_harness.evaluation.collector.sources import Source
from gui_harness.evaluation.collector.styles import Style

if TYPE_CHECKING:
    from playwright.sync_api import Browser, Page

# Nothing may phone home, run the user's code, or draw something among the text a moment later.
_SETTINGS = {
    "telemetry.telemetryLevel": "off",
    "workbench.enableExperiments": False,
    "extensions.autoCheckUpdates": False,
    "extensions.ignoreRecommendations": True,
    "chat.disableAIFeatures": True,
    "git.enabled": False,
    "task.autoDetect": "off",
    "workbench.startupEditor": "none",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.editor.limit.enabled": True,
    "workbench.editor.limit.value": 4,
    "editor.cursorBlinking": "solid",
    "editor.cursorWidth": 2,
    "editor.stickyScroll.enabled": False,
    "editor.codeLens": False,
    "editor.inlayHints.enabled": "off",
    "editor.colorDecorators": False,
    "editor.lightbulb.enabled": "off",
    "editor.occurrencesHighlight": "off",
    "editor.matchBrackets": "never",
}
_FLAGS = (
    "--bind-addr=127.0.0.1:0",
    "--auth=password",
    "--disable-telemetry",
    "--disable-update-check",
    "--disable-workspace-trust",
    "--disable-proxy",
)
# The caret's box when it is in view, and where the text has been scrolled to.
_MEASURE = """async () => {
  await new Promise(requestAnimationFrame);
  const part = (selector) => document.querySelector(`.editor-instance ${selector}`).getBoundingClientRect();
  const [box, view, text] = [".cursors-layer .cursor", ".editor-scrollable", ".view-lines"].map(part);
  const covers = [".minimap", ".scrollbar.vertical"].map(part).filter((each) => each.width);
  const right = Math.min(...covers.map((each) => each.left));
  const inView = box.height > 0 && box.top >= view.top && box.bottom <= view.bottom && box.right < right;
  return [inView ? [box.left, box.top, box.right, box.bottom] : null, [text.left, text.top]];
}"""
_MOST_LOOKS = 20
# In CSS pixels, to each side of the caret.
_AROUND = 40
_CONTRAST = 50


def find_code_server(command: str) -> str:
    if found := shutil.which(str(Path(command or "code-server").expanduser())):
        return str(Path(found).absolute())
    raise UsageError(
        f'There is no "{command or "code-server"}". Install it, for example with '
        "`conda install -c conda-forge code-server`, or name yours with --code-server PATH."
    )


@contextmanager
def serve(command: str, sources: Sequence[Source]) -> Iterator[Callable[[Browser, float], Editor]]:
    """A way to open windows, one at a time. They show copies of the sources, so that those cannot be changed."""
    with closing(Keeper(Path())) as keeper, socket.socket(socket.AF_UNIX) as listener, ExitStack() as lines:
        home, password = keeper.folder, secrets.token_hex(16)
        _furnish(home, sources)
        listener.bind(str(home / "run" / "collector"))
        listener.listen()
        listener.settimeout(PATIENCE_SECONDS)
        address = _start(keeper, command, {"PASSWORD": password, "GUI_HARNESS_COLLECTOR": listener.getsockname()})

        def open_window(browser: Browser, scale: float) -> Editor:
            lines.close()
            page = new_page(browser, scale)
            page.context.route(re.compile(f"^(?!{re.escape(address)})"), lambda route: route.abort())
            page.request.post(f"{address}login", form={"password": password})
            page.goto(f"{address}?folder={home / 'project'}")
            page.wait_for_selector(".statusbar-item")
            try:
                line = lines.enter_context(listener.accept()[0])
            except TimeoutError:
                raise failure("VS Code did not start our extension") from None
            line.settimeout(PATIENCE_SECONDS)
            return _Workbench(page, scale, lines.enter_context(line.makefile("rwb")), home / "project")

        yield open_window


def _furnish(home: Path, sources: Sequence[Source]) -> None:
    shutil.copytree(Path(__file__).with_name("extension"), home / "extensions" / "gui-harness.collector-1.0.0")
    files = {f"project/{name}": text for name, text in sources} | {"data/User/settings.json": json.dumps(_SETTINGS)}
    for name, text in files.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text(text, encoding="utf-8")


def _start(keeper: Keeper, command: str, variables: dict[str, str]) -> str:
    home, log = keeper.folder, keeper.folder / "log"
    # Its own Node may lie beside it, in a conda environment that is not active.
    path = os.pathsep.join([str(Path(command).parent), *os.get_exec_path()])
    folders = f"--user-data-dir={home / 'data'}", f"--extensions-dir={home / 'extensions'}"
    # An empty gallery keeps it from asking one about extensions.
    variables |= {"PATH": path, "HOME": str(home), "TMPDIR": str(home / "tmp"), "EXTENSIONS_GALLERY": "{}"}
    with log.open("wb") as output:
        server = keeper.spawn([command, *_FLAGS, *folders], variables, home, output.fileno())
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := re.search(r"http://127\.0\.0\.1:[1-9]\d*/", said := log.read_text(errors="replace"))):
        if server.poll() is not None or time.monotonic() > deadline:
            raise UsageError(
                f'"{command}" did not start: {said.strip()[-300:]}\nName a code-server with --code-server.'
            )
        time.sleep(0.1)
    return found[0]


class _Workbench:
    def __init__(self, page: Page, scale: float, line: BufferedRWPair, folder: Path) -> None:
        self.page, self._scale, self._line, self._folder = page, scale, line, folder

    def _ask(self, request: str, **given: object) -> Any:
        try:
            self._line.write(json.dumps({"request": request, **given}).encode() + b"\n")
            self._line.flush()
            reply = json.loads(self._line.readline() or '{"error": "its extensions were ended"}')
        except OSError as error:
            raise failure(f"its extensions do not answer: {error}") from None
        if "error" in reply:
            raise failure(reply["error"])
        return reply["result"]

    def show(self, source: Source, style: Style) -> Shown:
        settings = {
            "editor.fontFamily": style.font_family,
            "editor.fontSize": style.font_size,
            "editor.lineHeight": round(style.font_size * style.line_spacing),
            "editor.wordWrap": "on" if style.wrap else "off",
            "editor.minimap.enabled": style.minimap,
            "breadcrumbs.enabled": style.top >= 20,
        }
        place = {"path": str(self._folder / source.name), "line": style.first_line - 1}
        side_bar = style.left >= 100
        theme = self._ask("show", theme=style.theme, settings=settings, sideBar=side_bar, **place)
        self.page.wait_for_selector(f".monaco-workbench.{style.theme}")
        picture = self._settled_picture()
        self._pixels, self._scroll = in_grey(picture), self.page.evaluate(_MEASURE)[1]
        first, last = self._ask("lines")
        return Shown(picture, range(first + 1, last + 2), {**settings, "theme": theme, "side bar": side_bar})

    def _settled_picture(self) -> bytes:
        """Colours, icons and the minimap come one after another."""
        picture = b""
        for _ in range(_MOST_LOOKS):
            self.page.wait_for_timeout(300)
            earlier, picture = picture, self.page.screenshot(caret="initial", animations="disabled")
            if picture == earlier:
                break
        return picture

    def caret(self, line: int, text: str, offset: int) -> Rectangle | None:
        if self._ask("move", line=line - 1, character=units_before(text, offset)) != text:
            return None
        box, scroll = self.page.evaluate(_MEASURE)
        return tuple(box) if box and scroll == self._scroll and self._shows_caret(*box) else None

    def _shows_caret(self, left: float, top: float, right: float, bottom: float) -> bool:
        # At each scale, a multiple of 4 lies on a whole pixel.
        x, y = (max(0, int(edge) // 4 * 4) for edge in (left - _AROUND, top))
        size = {"width": 2 * _AROUND, "height": int(bottom - y + 3) // 4 * 4}
        now = in_grey(self.page.screenshot(caret="initial", clip={"x": x, "y": y, **size}))  # type: ignore[arg-type]
        x0, y0 = round(x * self._scale), round(y * self._scale)
        stored = self._pixels[y0 : y0 + now.shape[0], x0 : x0 + now.shape[1]]
        # The present line has a border above and below.
        rows = slice(round((top + 3 - y) * self._scale), round((bottom - 3 - y) * self._scale))
        columns = slice(int((left - x) * self._scale), int(np.ceil((right - x) * self._scale)))
        return now.shape == stored.shape and caret_agrees(stored[rows], now[rows], columns)


def caret_agrees(stored: Pixels, now: Pixels, columns: slice) -> bool:
    """Whether a bar stands in those columns now, amid the same text as in the stored screenshot."""
    was, is_now = (cv2.absdiff(each, np.full_like(each, np.median(each))) for each in (stored, now))
    has_bar = (is_now[:, columns] > _CONTRAST).all(axis=0).any()
    beside = np.delete(cv2.absdiff(was, is_now), slice(max(0, columns.start - 1), columns.stop + 1), axis=1)
    return bool(has_bar and (beside > _CONTRAST).mean() < 0.02)
