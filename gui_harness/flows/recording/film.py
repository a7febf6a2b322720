"""Watches the screen all the time, since a click must be named from what was there just before it."""

from __future__ import annotations

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

from gui_harness.core.desktop import Desktop
from gui_harness.core.element import Window
from gui_harness.core.errors import HarnessError
from gui_harness.core.frame import Frame
from gui_harness.core.geometry import Point
from gui_harness.core.scene import Scene
from gui_harness.engine.screen import difference

_BETWEEN_SHOTS = 0.03
_BETWEEN_READINGS = 0.06
_KEPT_SHOTS = 16
_KEPT_READINGS = 8


class Shot(NamedTuple):
    """A state of the screen, and the time and the pointer's place when it was first seen."""

    time: float
    frame: Frame
    windows: tuple[Window, ...]
    pointer: Point | None


class Reading(NamedTuple):
    """What the programs said of themselves."""

    began: float
    ended: float
    scene: Scene


@dataclass(frozen=True)
class Moment:
    """What had been seen by some time. The newest shot comes last."""

    shots: tuple[Shot, ...]
    reading: Reading

    @property
    def frame(self) -> Frame:
        return self.shots[-1].frame

    @property
    def windows(self) -> tuple[Window, ...]:
        return tuple(window for window in self.shots[-1].windows if window.kind != "tooltip")

    @property
    def focused(self) -> Window | None:
        return next((window for window in self.windows if window.focused), None)

    def window_at(self, point: Point) -> Window | None:
        return Scene(self.frame, (), self.windows).window_at(point)


class Film:
    """Pixels are cheap and structure is slow, so each has a thread. `fault` is what ended them, if anything did."""

    def __init__(self, desktop: Desktop, structure: Callable[[], Scene]) -> None:
        self._desktop, self._structure = desktop, structure
        self.pointer: Point | None = None
        self.fault: HarnessError | None = None
        self._shots: deque[Shot] = deque(maxlen=_KEPT_SHOTS)
        self._readings: deque[Reading] = deque(maxlen=_KEPT_READINGS)
        self._ended = threading.Event()

    @contextmanager
    def rolling(self) -> Iterator[None]:
        self._read()
        self._shoot()
        work = ((self._shoot, _BETWEEN_SHOTS), (self._read, _BETWEEN_READINGS))
        threads = [threading.Thread(target=self._repeat, args=each, daemon=True) for each in work]
        for thread in threads:
            thread.start()
        try:
            yield
        finally:
            self._ended.set()
            for thread in threads:
                thread.join()

    def before(self, when: float) -> Moment:
        shots, readings = tuple(self._shots), tuple(self._readings)
        reading = next((each for each in reversed(readings) if each.ended <= when), readings[0])
        return Moment(tuple(shot for shot in shots if shot.time <= when) or shots[:1], reading)

    def now(self) -> Moment:
        return self.before(time.time())

    def _repeat(self, work: Callable[[], None], pause: float) -> None:
        try:
            while not self._ended.wait(pause):
                work()
        except HarnessError as error:
            self.fault = error

    def _shoot(self) -> None:
        frame, windows = self._desktop.capture(), tuple(self._desktop.windows())
        last = self._shots[-1] if self._shots else None
        if last is None or windows != last.windows or difference(last.frame, frame):
            self._shots.append(Shot(time.time(), frame, windows, self.pointer))

    def _read(self) -> None:
        began = time.time()
        scene = self._structure()
        self._readings.append(Reading(began, time.time(), scene))
