"""The `browser` desktop. Its frame is the front tab's viewport, in CSS pixels."""

from __future__ import annotations

import asyncio
import base64
import contextlib
import hashlib
import json
import threading
import time
from collections.abc import Awaitable, Callable, Iterator, Sequence
from typing import Literal, TypeVar

from playwright.async_api import FileChooser, Page

from gui_harness.core.desktop import Button, DesktopOptions, Launched, Program, Request
from gui_harness.core.element import Element, Window
from gui_harness.core.errors import ActionFailed, UsageError
from gui_harness.core.frame import Frame, Pixels
from gui_harness.core.geometry import Box, Point
from gui_harness.core.keys import Chord
from gui_harness.desktops.browser import keyboard, pointer
from gui_harness.desktops.browser.addresses import debugger_url, without_secrets
from gui_harness.desktops.browser.chromium import COMMANDS, read_settings
from gui_harness.desktops.browser.clipboard import Clipboard
from gui_harness.desktops.browser.connection import Connection
from gui_harness.desktops.browser.dialog_window import DialogWindow
from gui_harness.desktops.browser.dialogs import Question, file_question
from gui_harness.desktops.browser.layers import Layers
from gui_harness.desktops.browser.navigation import Navigator
from gui_harness.desktops.browser.nodes import Node, View
from gui_harness.desktops.browser.recent import Recent
from gui_harness.desktops.browser.scanning import Found, Reading, Scanner
from gui_harness.desktops.browser.tab import Tab
from gui_harness.desktops.environment import inheritable_environment
from gui_harness.desktops.lock import exclusive
from gui_harness.desktops.machine import Machine
from gui_harness.desktops.space import waypoints

T = TypeVar("T")

_APP = "chromium"
_PROGRAM = Program("Chromium", (_APP,), application=True)
_NAMES = frozenset({*COMMANDS, "browser", "web-browser", "chromium-web-browser", "edge"})


class _Navigated:
    def failure(self) -> str | None:
        return None


class BrowserDesktop(Machine):
    def __init__(self, options: DesktopOptions) -> None:
        settings = read_settings(options.settings)
        variables = inheritable_environment(options.hidden_variables)
        self._url = debugger_url(options.argument) if options.argument else None
        if self._url and settings.profile:
            raise UsageError("A browser that is joined has its own profile. Leave out browser.profile, or the address.")
        super().__init__(options, variables)
        self._size = settings.size
        self._shown: DialogWindow | None = None
        # The scan of this look, if there has been one. A capture or a new address begins another look.
        self._scanned: tuple[Tab, Reading] | None = None
        self._in_use = threading.Lock()
        self._connection = Connection(settings.timeout, options.control)
        if self._url:
            self._connection.attach(self._url)
        else:
            self._connection.launch(settings, variables)
        self._layers = Layers(self._connection)
        self._recent = Recent(self._connection)
        self._clipboard = Clipboard(self._connection.browser, unseen=settings.headless and not self._url)
        with contextlib.ExitStack() as on_failure:
            on_failure.callback(self.close)
            self._navigator = Navigator(self._connection, self._work_dir)
            self._connection.run(self._take_over)
            on_failure.pop_all()

    async def _take_over(self) -> None:
        connection = self._connection

        def choose_files(chooser: FileChooser) -> None:
            tab = connection.tab_of(chooser.page)
            connection.ask(file_question(next(connection.numbers), tab, chooser, self._work_dir))

        def intercept(page: Page) -> None:
            page.on("filechooser", choose_files)

        connection.context.on("page", intercept)
        for tab in connection.tabs:
            intercept(tab.page)
        for tab in connection.tabs if len(connection.tabs) > 1 else ():
            with contextlib.suppress(TimeoutError):
                if (await asyncio.wait_for(tab.measure(), 2))["shown"]:
                    connection.raise_tab(tab)

    def _read(self, reading: Callable[[Tab], Awaitable[T]]) -> T | None:
        """Read whichever tab is in front. None while a dialog is open."""
        while True:
            tab = self._connection.front()
            result = self._connection.call(lambda: reading(tab), tab)  # noqa: B023
            if result is not None or self._connection.dialog:
                return result

    def _act(self, action: Callable[[Tab], Awaitable[T]]) -> T | None:
        """None when the action made the page open a dialog or close."""
        tab = self._connection.front()
        result = self._connection.call(lambda: action(tab), tab)
        tab.input_at = time.monotonic()
        return result

    def _dialog(self) -> DialogWindow | None:
        self._connection.require_alive()
        question = self._connection.dialog
        if self._shown and self._shown.question is not question:
            self._shown.open, self._shown = False, None
        if question and not self._shown:
            self._shown = DialogWindow(question, self._screen, lambda text: self._answer(question, text))
        return self._shown

    def _answer(self, question: Question, text: str | None) -> None:
        if text is not None:
            question.vet(text)
        self._connection.answer(question, text)
        question.tab.input_at = time.monotonic()
        self._dialog()

    @property
    def _screen(self) -> Box:
        return Box(0, 0, *self._size)

    def capture(self, region: Box | None = None) -> Frame:
        self._scanned = None
        # This also finds out whether the page still answers.
        if window := self._recent.get("size", lambda: self._read(Tab.measure)):
            self._size = window["inner"][0], window["inner"][1]
        screen = self._screen
        box = screen if region is None else region.clip(screen)
        return Frame.on_demand(box, lambda: Frame(self._screenshot(screen)).crop(box))

    def _screenshot(self, screen: Box) -> Pixels:
        import cv2
        import numpy as np

        pixels: Pixels | None = None
        while pixels is None:
            if dialog := self._dialog():
                pixels = dialog.draw()
            elif reply := self._recent.get("picture", lambda: self._read(Tab.screenshot)):
                pixels = cv2.imdecode(np.frombuffer(base64.b64decode(reply), np.uint8), cv2.IMREAD_COLOR)
        if pixels.shape[:2] == (screen.height, screen.width):
            return pixels
        return cv2.resize(pixels, (screen.width, screen.height), interpolation=cv2.INTER_AREA)

    def windows(self) -> Sequence[Window]:
        return list(self._recent.get("windows", self._list_windows))

    def _list_windows(self) -> list[Window]:
        titles, dialog, box = self._connection.run(self._navigator.titles), self._dialog(), self._screen
        front = next(reversed(titles), None)
        tabs = [
            Window(tab.id, title, _APP, box, box, focused=tab is front and not dialog, minimized=tab is not front)
            for tab, title in titles.items()
        ]
        if front:
            tabs[-1:] = self._layers.around(front, tabs[-1])
        return [*tabs, dialog.window(_APP)] if dialog else tabs

    def _scan(self, *, whole: bool = False) -> tuple[Tab, Reading] | None:
        async def scan(tab: Tab) -> tuple[Tab, Reading]:
            return tab, await Scanner(tab, whole).scan()

        self._scanned = self._recent.get(("scan", whole), lambda: self._read(scan))
        return self._scanned

    def page_elements(self, *, whole: bool = False) -> Sequence[Element]:
        if scanned := self._scan(whole=whole):
            return [self._element(scanned[0], found) for found in scanned[1].found]
        dialog = self._dialog()
        return dialog.elements() if dialog else []

    def _element(self, tab: Tab, found: Found) -> Element:
        layer = found.item.get("layer")
        window = self._layers.number(found.route[0][0], layer) if layer else tab.id
        return View(self._connection, tab, window).element(found)

    def reveal(self, element: Element) -> None:
        if isinstance(element.live, Node):
            element.live.reveal()

    def hides_content(self) -> bool:
        scanned = self._scanned or self._scan()
        return bool(scanned and scanned[1].hides_content)

    def revision(self) -> object:
        state: object
        if scanned := self._scan():
            state = scanned[1].stamps, [(each.item, each.placement) for each in scanned[1].found]
        else:
            state = [(element.to_dict(), element.live and element.live.selection()) for element in self.page_elements()]
        return hashlib.sha256(json.dumps([[tab.id for tab in self._connection.tabs], state]).encode()).hexdigest()

    def settle(self, seconds: float) -> None:
        with self._connection.only_looking():
            self._navigator.settle(seconds)

    def go_to(self, url: str) -> None:
        self._scanned = None
        self._navigator.go_to(url)

    def recover(self) -> None:
        self._navigator.recover()

    def web_origin(self) -> str:
        """Empty while a dialog has the keyboard, since any frame may have opened it."""
        return str(self._act(lambda tab: tab.in_focused_frame("origin")) or "")

    def _require_inside(self, *points: Point) -> None:
        for point in points:
            if not self._screen.contains(point) and not self.capture().box.contains(point):
                raise ActionFailed(
                    f"({point.x}, {point.y}) lies outside the page, which is {self._size[0]}×{self._size[1]}."
                )

    def hover(self, point: Point) -> None:
        self._require_inside(point)
        self._act(lambda tab: tab.page.mouse.move(*point))

    def click(self, point: Point, button: Button = "left", count: int = 1, modifiers: Sequence[str] = ()) -> None:
        self._require_inside(point)
        if not (dialog := self._dialog()):
            self._act(lambda tab: pointer.click(tab, point, button, count, modifiers))
        elif button == "left":
            dialog.click(point, count)

    @contextlib.contextmanager
    def pressing(self, point: Point, away: Point) -> Iterator[None]:
        self._require_inside(point)
        if self._dialog():
            yield
            self.click(point)
            return
        self._act(lambda tab: pointer.press(tab, point))
        try:
            yield
        except BaseException:
            self._act(lambda tab: tab.page.mouse.move(*away))
            raise
        finally:
            self._act(lambda tab: asyncio.shield(tab.page.mouse.up()))

    def requests(self) -> Sequence[Request]:
        return [request for tab in self._connection.tabs for request in list(tab.ended)]

    def drag_along(self, path: Sequence[Point], button: Button = "left", modifiers: Sequence[str] = ()) -> None:
        self._require_inside(*path)
        self._act(lambda tab: pointer.drag(tab, waypoints(path), button, modifiers))

    def scroll(self, point: Point, right: int, down: int) -> None:
        self._require_inside(point)
        self._act(lambda tab: pointer.scroll(tab, point, right, down))

    def type_text(self, text: str) -> None:
        strokes = keyboard.strokes_of(text)
        if text[:1].isdigit() and self._act(lambda tab: tab.in_focused_frame("enterDate", text)):
            return
        began_in = self._connection.front(), self._dialog()
        place = self._keyboard_place() if any(stroke[0] in " \r\n" for stroke in strokes[1:]) else None
        for stroke in strokes:
            self._control.check()
            tab, dialog = self._connection.front(), self._dialog()
            if (tab, dialog) != began_in or (place and stroke[0] in " \r\n" and self._keyboard_place() != place):
                raise ActionFailed("Only a part of the text was typed: a dialog or another tab took the keyboard.")
            if not dialog:
                self._act(lambda tab: keyboard.type_stroke(tab, stroke))  # noqa: B023
            elif stroke.strip("\r\n\t"):
                dialog.insert(stroke)
            else:
                dialog.press(Chord("tab" if stroke == "\t" else "enter"))
            place = place and (self._keyboard_place() if stroke == "\t" else place)

    def _keyboard_place(self) -> object:
        return self._act(lambda tab: tab.in_focused_frame("keyboardPlace"))

    def press(self, chord: Chord) -> None:
        if not (dialog := self._dialog()):
            self._act(self._navigator.shortcut(chord) or (lambda tab: keyboard.press(tab, chord)))
        elif chord == Chord("v", ("ctrl",)):
            dialog.insert(" ".join(self.read_clipboard().splitlines()))
        else:
            dialog.press(chord)

    def read_clipboard(self) -> str:
        return self._connection.run(self._clipboard.read)

    def write_clipboard(self, text: str) -> None:
        self._connection.run(lambda: self._clipboard.write(text))

    def find_program(self, name: str) -> Program:
        if "-".join(name.casefold().split()) not in _NAMES:
            raise UsageError(
                f'There is no program "{name}" on the browser desktop, which has only "Chromium". '
                'Open a page with: go to "URL". For other programs, pass --sandbox.'
            )
        return _PROGRAM

    def applications(self) -> Sequence[Program]:
        return [_PROGRAM]

    def launch(self, program: Program, arguments: Sequence[str] = ()) -> Launched:
        """The browser is running already, so flags are passed over, and each address after the first gets a tab."""
        self.find_program(program.name)
        for index, address in enumerate(each for each in arguments if not each.startswith("-")):
            if index:
                self._connection.run(self._navigator.new_tab)
            self.go_to(address)
        return _Navigated()

    def _tab(self, window: int) -> Tab:
        self._connection.require_alive()
        if tab := next((tab for tab in self._connection.tabs if tab.id == window), None):
            return tab
        if self._layers.has(window):
            raise ActionFailed("That dialog is a part of the page. It can only be closed.")
        raise ActionFailed("That tab has been closed.")

    def place_window(self, window: int, outer: Box) -> None:
        tab = self._tab(window)
        if outer[:2] != (0, 0) or min(outer.width, outer.height) < 200:
            raise ActionFailed("A tab cannot be moved. It can only be resized, to 200 pixels a side or more.")
        self._connection.call(lambda: tab.page.set_viewport_size({"width": outer.width, "height": outer.height}), tab)
        self.capture()

    def command_window(self, window: int, command: Literal["focus", "maximize", "minimize", "close"]) -> None:
        dialog = self._dialog()
        if dialog and dialog.question.id == window:
            if command == "close":
                dialog.press(Chord("escape"))
            return
        if self._layers.has(window) and command in ("close", "focus"):
            if command == "close":
                self.press(Chord("escape"))
            return
        tab = self._tab(window)
        if command == "minimize":
            raise ActionFailed("A tab cannot be minimized. Focus another, or close it.")
        if dialog and command != "close" and dialog.question.tab is not tab:
            raise ActionFailed(f'The dialog "{dialog.question.title}" is open. Answer it first.')
        self._connection.run(lambda: (self._navigator.close if command == "close" else self._navigator.focus)(tab))

    @contextlib.contextmanager
    def claim(self, stop: Callable[[str], None]) -> Iterator[None]:
        if not self._in_use.acquire(blocking=False):
            raise UsageError("Another run is using this browser. Wait for it to end, or start a second browser.")
        try:
            with exclusive(f"the browser at {without_secrets(self._url)}") if self._url else contextlib.nullcontext():
                yield
        finally:
            self._in_use.release()

    def close(self) -> None:
        self._connection.close()
