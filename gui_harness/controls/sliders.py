"""The driver of sliders, which take no text: the pointer brings one near a number, and the arrow keys onto it."""

from __future__ import annotations

import math
from functools import partial

from gui_harness.controls import drawn_sliders
from gui_harness.core.effect import Effect
from gui_harness.core.element import Element
from gui_harness.core.errors import ActionFailed
from gui_harness.core.geometry import Point
from gui_harness.core.keys import Chord
from gui_harness.core.numbers import readings
from gui_harness.engine.finding import Found
from gui_harness.engine.step_context import StepContext

_FEW_PRESSES = 100
_MOST_PRESSES = 1000
_ROUNDS = 4
_DRAGS = 8
_FIRST_DRAG = 20


def recognises(found: Found, value: str) -> bool:
    return found.location.element is not None and found.location.element.role == "slider"


def set_value(turn: StepContext, found: Found, text: str) -> Effect:
    element, wanted = found.location.element, _number(text)
    assert element is not None
    if wanted is None:
        raise ActionFailed(f"The {element} takes only a number.")
    point = turn.commit(found, activates=False).point
    if element.live is None:
        # Its number is read with the pointer on it.
        turn.approve(None)
        if turn.run.dry_run:
            turn.begin_input()
    slider = _Slider(turn, element, wanted)
    if element.live is None:
        # Pixels do not tell whether it has the keyboard, and the arrow keys could change another control.
        slider.drag(point)
    elif not slider.is_set:
        # This gives it the keyboard, and may move it too.
        turn.act(partial(turn.desktop.click, point), reaction=0.05)
        slider.read()
        slider.press_keys(_FEW_PRESSES)
        slider.drag(point)
        slider.press_keys(_MOST_PRESSES)
    if not slider.is_set:
        raise ActionFailed(f"The {element} stands at {slider.value:g}, and comes no nearer.", reason="no_effect")
    turn.run.entered.add(slider.now)
    return Effect.confirmed(f"the slider stands at {slider.value:g}")


class _Slider:
    def __init__(self, turn: StepContext, element: Element, wanted: float) -> None:
        self._turn, self._whole, self.now, self._wanted = turn, element, element, wanted
        # The keys that lower and raise it, and by how much.
        self._keys: tuple[str, str] | None = None
        self._step = 0.0
        self.read()

    @property
    def is_set(self) -> bool:
        return math.isclose(self.value, self._wanted, abs_tol=1e-9)

    def read(self) -> None:
        now = self.now.live.refresh() if self.now.live else drawn_sliders.read(self._turn.run, self._whole)
        value = _number(now.value or "") if now else None
        if now is None or value is None:
            raise ActionFailed(f"The number that the {self.now} stands at cannot be read. Drag it instead.")
        self.now, self.value = now, value

    def press_keys(self, most: int) -> None:
        if "focused" not in self.now.states:
            return
        for keys in (("left", "right"), ("down", "up")):
            if not (self._keys or self.is_set) and (moved := self._press(keys[self._wanted > self.value], 1)):
                as_expected = (moved > 0) == (self._wanted > self.value - moved)
                self._keys, self._step = keys if as_expected else (keys[1], keys[0]), abs(moved)
        for _ in range(_ROUNDS if self._keys else 0):
            presses = round(abs(self._wanted - self.value) / self._step)
            if not (self._keys and 0 < presses <= most and self._press(self._keys[self._wanted > self.value], presses)):
                return

    def _press(self, key: str, times: int) -> float:
        def send() -> None:
            for _ in range(times):
                self._turn.run.control.check()
                self._turn.desktop.press(Chord(key))

        old = self.value
        self._turn.act(send, quiet=0.1)
        self.read()
        return self.value - old

    def drag(self, point: Point) -> None:
        """Each drag tells how much a pixel is worth. One that is only a thumb says where it has come to."""
        if self._keys and abs(self._wanted - self.value) <= _FEW_PRESSES * self._step:
            return
        box, slope = self.now.box, 0.0
        upright, is_thumb = box.height > 2 * box.width, max(box.width, box.height) <= 2 * min(box.width, box.height)
        for _ in range(_DRAGS):
            old, start = self.value, self.now.box.center if is_thumb else point
            way = (
                round((self._wanted - old) / slope)
                if slope
                else _FIRST_DRAG * (1 if (self._wanted > old) != upright else -1)
            )
            if self.is_set or not way:
                return
            bounds = self._turn.run.screen.latest.frame.box if is_thumb else box
            x, y = (start.x, start.y + way) if upright else (start.x + way, start.y)
            point = Point(min(max(x, bounds.x0), bounds.x1 - 1), min(max(y, bounds.y0), bounds.y1 - 1))
            self._turn.act(partial(self._turn.desktop.drag, start, point), quiet=0.1)
            self.read()
            if self.value == old:
                return
            if abs(way := (point.x - start.x) + (point.y - start.y)) >= _FIRST_DRAG:
                slope = (self.value - old) / way


def _number(text: str) -> float | None:
    found = readings(text)
    return float(found[0].value) if found else None
