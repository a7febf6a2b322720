"""The loop's eyes: observing with secrets hidden, and waiting for the screen to react and come to rest."""

from __future__ import annotations

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from gui_harness.core.control import Control
from gui_harness.core.desktop import Desktop, Page
from gui_harness.core.element import Window
from gui_harness.core.errors import ActionFailed
from gui_harness.core.frame import Frame
from gui_harness.core.geometry import Box
from gui_harness.core.scene import Depth, Scene
from gui_harness.desktops.own_terminal import own_terminal
from gui_harness.engine.secrets import Secrets
from gui_harness.perception.ocr.scripts import languages_of
from gui_harness.perception.perceiver import Perceiver
from gui_harness.perception.reading_order import reading_order

_POLL = 0.008
_QUIET = 0.025
# How long a program has to show any reaction, and how long a screen that keeps moving is waited for.
_REACTION = 0.4
_RESTLESS = 1.5
_BUSY = 5.0
_CARET_WIDTH = 3
_FRESH, _UNCHANGED = 0.1, 1.0


def difference(before: Frame, after: Frame, area: Box | None = None) -> Box | None:
    """The box around all that differs. A caret's blink is no difference."""
    if before.box != after.box:
        return after.box
    area = (area or after.box).clip(after.box)
    old, new = before.crop(area), after.crop(area)
    if not area.area or cv2.norm(old, new, cv2.NORM_INF) == 0:
        return None
    x, y, width, height = cv2.boundingRect(np.ascontiguousarray(cv2.absdiff(old, new)).reshape(area.height, -1))
    changed = Box(x // 3, y, (x + width + 2) // 3, y + height).shift(area.x0, area.y0)
    return changed if changed.width > _CARET_WIDTH else None


@dataclass(frozen=True)
class ScreenState:
    """The cheapest record of the screen that shows whether it has changed. A web page needs no pixels for that."""

    frame: Frame
    windows: tuple[Window, ...]
    revision: object = None

    def change_since(self, before: ScreenState) -> Box | None:
        if self.revision is not None:
            return self.frame.box if (self.revision, self.windows) != (before.revision, before.windows) else None
        return difference(before.frame, self.frame) or (self.frame.box if self.windows != before.windows else None)


def _with_remembered(scene: Scene, searched: Scene) -> Scene:
    """Add what memory finds only when it is asked for by name."""
    known = [each.box for each in scene.elements if Depth.MEMORY in each.depths]
    found = (each for each in searched.elements if Depth.MEMORY in each.depths)
    extra = [each for each in found if not any(each.box.overlaps(box) for box in known)]
    return Scene(scene.frame, (*scene.elements, *extra), scene.windows)


class Screen:
    def __init__(self, desktop: Desktop, perceiver: Perceiver, secrets: Secrets, control: Control) -> None:
        self._own_terminal = own_terminal(desktop.windows()) if desktop.shows_own_terminal else None
        self._desktop = desktop
        self._perceiver = perceiver
        self._secrets = secrets
        self._control = control
        self.page = desktop if isinstance(desktop, Page) else None
        self._latest: Scene | None = None
        self._shown: tuple[float, Frame, object] | None = None
        self._unsought: list[str] = []

    def seek_script_of(self, text: str) -> None:
        """Have the next reading of pixels, and all after it, look for the script that this text is in."""
        self._unsought += [text] if languages_of([text]) else []

    @property
    def latest(self) -> Scene:
        """The scene that was observed last."""
        return self._latest or self.observe(Depth.STRUCTURE)

    def observe(
        self,
        depth: Depth = Depth.SHAPES,
        wanted: Sequence[str] = (),
        *,
        region: Box | None = None,
        frame: Frame | None = None,
    ) -> Scene:
        self._control.check()
        return self._observe(depth, wanted, region, frame)

    def _observe(self, depth: Depth, wanted: Sequence[str], region: Box | None, frame: Frame | None) -> Scene:
        if self._unsought and depth >= Depth.TEXT:
            texts, self._unsought = self._unsought, []
            self._perceiver.observe(Depth.TEXT, region=region, wanted=texts, frame=frame)
        if self._secrets:
            # A secret can be hidden only where it has been read.
            scene = self._perceiver.observe(max(depth, Depth.TEXT), region=region, frame=frame)
            if wanted:
                scene = _with_remembered(scene, self._perceiver.observe(Depth.MEMORY, wanted=wanted, frame=scene.frame))
            scene = self._secrets.scrub(scene)
        else:
            scene = self._perceiver.observe(depth, region=region, wanted=tuple(wanted), frame=frame)
        if self._own_terminal is not None:
            elements = tuple(each for each in scene.elements if each.window != self._own_terminal)
            scene = replace(scene, elements=elements, windows=self._masked(scene.windows))
        self._latest = scene
        return scene

    def _masked(self, windows: tuple[Window, ...]) -> tuple[Window, ...]:
        """The terminal that started us shows the task's own words, which are neither targets nor evidence."""
        return tuple(replace(each, title="", app="") if each.id == self._own_terminal else each for each in windows)

    def require_safe_keyboard(self, scene: Scene) -> None:
        if scene.focused_window and scene.focused_window.id == self._own_terminal:
            cause = "The keyboard is in the terminal that started this task, whose shell would get the keys."
            raise ActionFailed(f"{cause} Open or focus a program first.", reason="blocked")

    def unmask(self, window: Window) -> None:
        """The user named this window, so it is an ordinary one even if it is our own terminal."""
        if window.id == self._own_terminal:
            self._own_terminal = None

    def whole_page(self) -> Scene | None:
        """All of a web page, with what scrolling would show. None on any other desktop."""
        if self.page is None:
            return None
        elements = self.page.page_elements(whole=True)
        order = reading_order([each.box for each in elements])
        numbered = tuple(replace(elements[index], id=number) for number, index in enumerate(order, 1))
        scene = Scene(self._desktop.capture(), numbered, tuple(self._desktop.windows()))
        return self._secrets.scrub(scene) if self._secrets else scene

    def for_listeners(self, frame: Frame, *, untouched: bool = False, revision: object = None) -> Frame:
        """A frame fit to be stored or shown: captured, and with no secret in it.

        With no input since the last one, that may stand in for a screenshot that is yet to be taken: for a moment, or
        for longer if the page's `revision` is given and is the same.
        """
        if untouched and not frame.captured and self._shown:
            at, last, was = self._shown
            if time.monotonic() - at < (_FRESH if revision is None else _UNCHANGED * (revision == was)):
                return last
        shown = self._observe(Depth.TEXT, (), None, frame).frame if self._secrets else frame
        captured = Frame(shown.pixels, shown.origin)
        self._shown = time.monotonic(), captured, revision
        return captured

    def windows(self, *, masked: bool = True) -> tuple[Window, ...]:
        windows = self._secrets.scrub_windows(self._desktop.windows())
        return self._masked(windows) if masked else windows

    def glance(self) -> ScreenState:
        return ScreenState(self._desktop.capture(), self.windows(), self.page.revision() if self.page else None)

    def settle(self, before: ScreenState, *, quiet: float = _QUIET, reaction: float = _REACTION) -> ScreenState:
        """Wait until the screen has changed and is at rest, or has had its time to react."""
        self._await_page()
        start = moved = time.monotonic()
        last, changed = before, False
        while True:
            looked = time.monotonic()
            glance = self.glance()
            if glance.change_since(last):
                changed = True
                self._await_page()
                moved = time.monotonic() if self.page else looked
            last, due = glance, moved + (quiet if changed else reaction)
            if (
                looked >= due
                or (changed and self.page and quiet <= _QUIET)
                or looked - start >= max(_RESTLESS, reaction)
            ):
                return last
            self._control.sleep(min(_POLL, due - time.monotonic()))

    def rest(self, seconds: float) -> ScreenState:
        """Wait until nothing has moved for this long."""
        return self.settle(self.glance(), quiet=seconds, reaction=seconds)

    def _await_page(self) -> None:
        if self.page:
            self.page.settle(_BUSY)

    def tries(self, seconds: float) -> Iterator[bool]:
        """Yields at once, then ever more slowly. It yields True for the last try, which starts after the time is up."""
        deadline, pause = time.monotonic() + seconds, 0.02
        while self._desktop.live and time.monotonic() < deadline:
            yield False
            self._control.sleep(min(pause, max(0.0, deadline - time.monotonic())))
            pause = min(pause * 1.5, 0.25)
        yield True
