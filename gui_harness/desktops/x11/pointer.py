"""The pointer, moved and clicked through XTEST."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from Xlib import X

from gui_harness.core.control import Control
from gui_harness.core.desktop import Button
from gui_harness.core.errors import ActionFailed
from gui_harness.core.frame import Frame
from gui_harness.core.geometry import Point
from gui_harness.desktops.space import ClickSpacer, awaiting_reaction, waypoints
from gui_harness.desktops.x11.connection import Connection

_BUTTONS = {"left": 1, "middle": 2, "right": 3}
_WHEEL_UP, _WHEEL_DOWN, _WHEEL_LEFT, _WHEEL_RIGHT = 4, 5, 6, 7
# Chromium never joins two clicks that have the same timestamp.
_BETWEEN_CLICKS_SECONDS = 0.01


class Pointer:
    def __init__(self, x: Connection, control: Control) -> None:
        self._x = x
        self._control = control
        # Where we put it last, and the time before that, so that the watch can tell our moves from a person's.
        self.recent: tuple[Point, ...] = ()
        self._spacer = ClickSpacer(control)

    def _require_on_screen(self, point: Point) -> None:
        size = self._x.root.get_geometry()
        if not (0 <= point[0] < size.width and 0 <= point[1] < size.height):
            raise ActionFailed(f"({point[0]}, {point[1]}) is outside the screen of {size.width}x{size.height}.")

    def move(self, point: Point) -> None:
        with self._x as display:
            self._require_on_screen(point)
            point = Point(int(point[0]), int(point[1]))
            self.recent = (*self.recent[-1:], point)
            display.xtest_fake_input(X.MotionNotify, root=self._x.root, x=point.x, y=point.y)
            display.sync()

    def _tap(self, button: int, count: int) -> None:
        for _ in range(count):
            self._x.display.xtest_fake_input(X.ButtonPress, button)
            self._x.display.xtest_fake_input(X.ButtonRelease, button)
        self._x.display.sync()

    def click(self, point: Point, button: Button, count: int) -> None:
        with self._x:
            self._spacer.keep_apart(point)
            self.move(point)
            for index in range(count):
                if index:
                    time.sleep(_BETWEEN_CLICKS_SECONDS)
                self._tap(_BUTTONS[button], 1)
            self._spacer.note(point)

    @contextmanager
    def pressing(self, point: Point, away: Point) -> Iterator[None]:
        with self._x as display:
            self._spacer.keep_apart(point)
            self.move(point)
            display.xtest_fake_input(X.ButtonPress, _BUTTONS["left"])
            display.sync()
            try:
                yield
            except BaseException:
                self.move(away)
                raise
            finally:
                display.xtest_fake_input(X.ButtonRelease, _BUTTONS["left"])
                display.sync()
                self._spacer.note(point)

    def scroll(self, point: Point, right: int, down: int) -> None:
        with self._x:
            self.move(point)
            self._tap(_WHEEL_DOWN if down > 0 else _WHEEL_UP, abs(down))
            self._tap(_WHEEL_RIGHT if right > 0 else _WHEEL_LEFT, abs(right))

    def drag(self, path: Sequence[Point], button: Button, capture: Callable[[], Frame]) -> None:
        """Toolkits begin a drag only after some motion, and drop only once the target has answered a later one."""
        with self._x as display:
            for point in path:
                self._require_on_screen(point)
            start, *moves = waypoints(path)
            self._spacer.keep_apart(start)
            self.move(start)
            display.xtest_fake_input(X.ButtonPress, _BUTTONS[button])
            try:
                with awaiting_reaction(capture, self._control):
                    for point in moves:
                        self.move(point)
                        self._control.sleep(0.015)
                self._control.sleep(0.1)
                self.move(path[-1])
                self._control.sleep(0.05)
            finally:
                display.xtest_fake_input(X.ButtonRelease, _BUTTONS[button])
                display.sync()
