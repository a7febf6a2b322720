"""The `portable` desktop."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from gui_harness.core.desktop import DesktopOptions
from gui_harness.core.element import Window
from gui_harness.core.errors import ActionFailed, UsageError
from gui_harness.core.frame import Frame
from gui_harness.core.geometry import Point
from gui_harness.core.keys import Chord
from gui_harness.desktops.environment import inheritable_environment
from gui_harness.desktops.lock import exclusive
from gui_harness.desktops.machine import Machine
from gui_harness.desktops.native import clipboard
from gui_harness.desktops.portable import camera, keyboard, listening, permissions
from gui_harness.desktops.portable.helper import Helper, Hung
from gui_harness.desktops.portable.trees import Trees
from gui_harness.desktops.relayed import RelayedDesktop, windows_from
from gui_harness.desktops.requirements import login_problem
from gui_harness.desktops.space import Space
from gui_harness.desktops.stopping import StopWatch
from gui_harness.desktops.trees.outline import Outline

_READ_SECONDS = 30.0
_INPUT_SECONDS = 180.0


class PortableDesktop(RelayedDesktop, Machine):
    shows_own_terminal = True

    def __init__(self, options: DesktopOptions) -> None:
        _require_ready(options)
        RelayedDesktop.__init__(self, sys.platform, options.control)
        variables = inheritable_environment(options.hidden_variables)
        Machine.__init__(self, options, variables)
        self._helpers = self._hands, eyes, self._ears = Helper(variables), Helper(variables), Helper(variables)
        self._trees = Trees(eyes, options.control)
        self._watch = StopWatch(self._listen, lambda: self._pointed)

    def _listen(self, seconds: float) -> tuple[int, Point]:
        pressed, x, y = self._ears.call(listening.listen, (seconds,), _READ_SECONDS)
        return pressed, Point(x, y)

    def _grab(self) -> tuple[Frame, Space]:
        return camera.grab()

    def _ask(self, function: Callable[[], object]) -> Any:
        try:
            return self._hands.call(function, (), _READ_SECONDS, self._control.check)
        except Hung as hung:
            raise ActionFailed(f"{hung}. Check with: gui-agent doctor") from None

    def _native_windows(self) -> Sequence[Window]:
        return windows_from(self._ask(self._manager.windows))

    def _read_trees(self, windows: Sequence[Window]) -> Sequence[Outline]:
        return self._trees.read(windows)

    def _send(self, function: Callable[..., object], arguments: Sequence[object]) -> None:
        try:
            self._hands.call(function, arguments, _INPUT_SECONDS)
        except Hung as hung:
            message = f"{hung}. The action may have happened. Look at the screen before you repeat it."
            raise ActionFailed(message, reason="unknown_outcome") from None

    def _type(self, text: str) -> None:
        # Each pasted piece takes a moment, and a stop is heard between lines.
        for line in text.splitlines(keepends=True):
            self._do(keyboard.type_text, line)

    def _press(self, chord: Chord) -> None:
        self._watch.excuse(chord)
        self._do(keyboard.press, chord.key, list(chord.modifiers))

    def read_clipboard(self) -> str:
        return str(self._ask(clipboard.read))

    @contextlib.contextmanager
    def claim(self, stop: Callable[[str], None]) -> Iterator[None]:
        """Each input releases its own keys in the helper, whatever becomes of us."""
        display = self._variables.get("DISPLAY") if self._system == "linux" else None
        screen = f"the display {display}" if display else "this screen"
        with exclusive(screen), self._watch.watching(camera.monitors(), stop):
            yield

    def close(self) -> None:
        for helper in self._helpers:
            helper.close()


def _require_ready(options: DesktopOptions) -> None:
    if options.argument or options.settings:
        raise UsageError("This desktop takes no argument and has no settings.")
    if sys.platform == "linux" and (problem := login_problem()):
        raise UsageError(problem)
    if sys.platform == "darwin":
        for name, granted in permissions.granted().items():
            if not granted:
                raise UsageError(f"macOS has not granted {name}. {permissions.fix(name)}")
