"""Clicks, drags and exact text, made of the single events that a link carries."""

from __future__ import annotations

import contextlib
import math
import re
import time
from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence

from gui_harness.core.control import Control
from gui_harness.core.desktop import Button, Desktop
from gui_harness.core.errors import ActionFailed
from gui_harness.core.frame import Frame
from gui_harness.core.geometry import Box, Point
from gui_harness.core.keys import Chord
from gui_harness.desktops.remote.pasting import paste_exactly
from gui_harness.desktops.space import ClickSpacer, Space, awaiting_reaction, waypoints
from gui_harness.desktops.x11.keysyms import keysym_of

# Buttons and the wheel are numbered as on X11.
_BUTTONS = {"left": 1, "middle": 2, "right": 3}
_WHEEL_UP, _WHEEL_DOWN, _WHEEL_LEFT, _WHEEL_RIGHT = 4, 5, 6, 7
_SHIFTED = frozenset('ABCDEFGHIJKLMNOPQRSTUVWXYZ~!@#$%^&*()_+{}|:"<>?')
_KEYS_AT_ONCE = 100
# A link that breaks this soon after an input may have broken before the program dealt with it.
_IN_DOUBT_SECONDS = 2.0


class Lost(ActionFailed):
    """The link has broken."""


class LinkedDesktop(Desktop):
    """Nothing is ever sent twice: once the link is lost, the run ends."""

    # Whether the other side presses Shift by itself for a character that needs it.
    _adds_shift = False

    def __init__(self, control: Control) -> None:
        self._control = control
        self._spacer = ClickSpacer(control)
        self._acted = -math.inf
        self._pointed: tuple[Point, ...] = ()

    @abstractmethod
    def _grab(self) -> Frame: ...

    @abstractmethod
    def _move(self, point: Point) -> None: ...

    @abstractmethod
    def _button(self, number: int, down: bool) -> None: ...

    @abstractmethod
    def _key(self, keysym: int, down: bool) -> None: ...

    @abstractmethod
    def _flush(self) -> None:
        """Return once the other side has what was sent, so that a slow link is never taken for a still screen."""

    @abstractmethod
    def _offer(self, text: str) -> None:
        """Put text on the other side's clipboard."""

    @abstractmethod
    def _fetch(self) -> str:
        """The text of the other side's clipboard."""

    @abstractmethod
    def _fetches(self) -> int:
        """How often the other side has come for text that we offered."""

    @contextlib.contextmanager
    def _linked(self) -> Iterator[None]:
        began = time.monotonic()
        try:
            yield
        except Lost as lost:
            if began - self._acted > _IN_DOUBT_SECONDS:
                raise ActionFailed(f"{lost} Check it, then repeat the task.", reason="desktop_lost") from None
            advice = "The last action may have happened. Look at the screen before you repeat it."
            raise ActionFailed(f"{lost} {advice}", reason="unknown_outcome") from None

    @contextlib.contextmanager
    def _acting(self, *points: Point, keys: Sequence[str] = ()) -> Iterator[None]:
        """Send input while holding some keys. It fails before the first event if it can be known to fail."""
        self._control.check()
        keysyms = [keysym_of(name) for name in keys]
        screen = self.capture().box
        for point in points:
            Space(screen, screen).to_input(point)
        with self._linked():
            self._acted = time.monotonic()
            with self._holding(keysyms):
                yield
            self._flush()
            self._acted = time.monotonic()

    @contextlib.contextmanager
    def _holding(self, keysyms: Sequence[int]) -> Iterator[None]:
        with contextlib.ExitStack() as held:
            for keysym in keysyms:
                self._key(keysym, True)
                held.callback(self._key, keysym, False)
            yield

    def capture(self, region: Box | None = None) -> Frame:
        with self._linked():
            return self._grab().part(region)

    def _point_at(self, point: Point) -> None:
        self._pointed = (*self._pointed[-1:], Point(int(point[0]), int(point[1])))
        self._move(self._pointed[-1])

    def _arrive(self, point: Point) -> None:
        """Go to where a button is about to be pressed."""
        self._spacer.keep_apart(point)
        self._point_at(point)

    def _tap(self, button: int, count: int) -> None:
        for _ in range(count):
            self._button(button, True)
            self._button(button, False)
            # Chromium never joins two clicks that have the same timestamp.
            time.sleep(0.01)

    def hover(self, point: Point) -> None:
        with self._acting(point):
            self._point_at(point)

    def click(self, point: Point, button: Button = "left", count: int = 1, modifiers: Sequence[str] = ()) -> None:
        with self._acting(point, keys=modifiers):
            self._arrive(point)
            self._tap(_BUTTONS[button], count)
        self._spacer.note(point)

    @contextlib.contextmanager
    def pressing(self, point: Point, away: Point) -> Iterator[None]:
        with self._acting(point, away):
            self._arrive(point)
            self._button(_BUTTONS["left"], True)
            try:
                self._flush()
                yield
            except BaseException:
                self._point_at(away)
                raise
            finally:
                self._button(_BUTTONS["left"], False)
                self._spacer.note(point)

    def drag_along(self, path: Sequence[Point], button: Button = "left", modifiers: Sequence[str] = ()) -> None:
        start, *moves = waypoints(path)
        with self._acting(*path, keys=modifiers):
            self._arrive(start)
            self._button(_BUTTONS[button], True)
            try:
                with awaiting_reaction(self._grab, self._control):
                    for point in moves:
                        self._point_at(point)
                        self._control.sleep(0.02)
                # Toolkits drop only once the target has answered a move inside it.
                for _ in range(2):
                    self._point_at(path[-1])
                    self._control.sleep(0.1)
            finally:
                self._button(_BUTTONS[button], False)

    def scroll(self, point: Point, right: int, down: int) -> None:
        with self._acting(point):
            self._point_at(point)
            self._tap(_WHEEL_DOWN if down > 0 else _WHEEL_UP, abs(down))
            self._tap(_WHEEL_RIGHT if right > 0 else _WHEEL_LEFT, abs(right))

    def _strike(self, key: str, *, shift_is_down: bool = False) -> None:
        shifted = key in _SHIFTED and not shift_is_down and not self._adds_shift
        with self._holding([keysym_of(name) for name in ["shift"] * shifted + [key]]):
            pass

    def press(self, chord: Chord) -> None:
        if not chord.key.isascii():
            raise ActionFailed(f'This desktop would drop the key "{chord.key}". Type it as text instead.')
        shift = "shift" in chord.modifiers
        with self._acting(keys=chord.modifiers):
            # A server lets go of Shift to make a small letter.
            self._strike(chord.key.upper() if shift and len(chord.key) == 1 else chord.key, shift_is_down=shift)

    def type_text(self, text: str) -> None:
        """The other side drops, with no error, any key that its layout lacks. So all but ASCII is pasted."""
        text = text.replace("\r\n", "\n").replace("\r", "\n")
        for character in set(text):
            keysym_of(character)
        self._require_carried(text)
        require_same_window = self._watch_focus()
        for piece in re.split(r"([\n\t])", text):
            if not piece.isascii():
                require_same_window()
                self.paste_exactly(piece)
                continue
            for start in range(0, len(piece), _KEYS_AT_ONCE):
                with self._acting():
                    for index, character in enumerate(piece[start : start + _KEYS_AT_ONCE]):
                        # A space would answer a dialog that an earlier key has raised.
                        if character == " " or not index:
                            require_same_window()
                        self._strike(character)

    def _watch_focus(self) -> Callable[[], None]:
        """Gives a check that fails once another window has the keyboard, where that can be known."""
        return lambda: None

    def _require_carried(self, text: str) -> None:
        """Refuse a text that the clipboard is known to spoil."""

    def paste_exactly(self, text: str) -> None:
        paste_exactly(text, self, self._fetches, self._control)

    def read_clipboard(self) -> str:
        with self._linked():
            return self._fetch()

    def write_clipboard(self, text: str) -> None:
        self._require_carried(text)
        with self._linked():
            self._offer(text)
            self._flush()
