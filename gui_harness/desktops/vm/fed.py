"""A desktop that OSWorld's runner feeds. Each input is handed to the runner, which answers with an observation."""

from __future__ import annotations

import contextlib
import queue
import threading
import time
from collections.abc import Callable, Sequence

from gui_harness.core.control import Control
from gui_harness.core.desktop import Desktop
from gui_harness.core.element import Window
from gui_harness.core.frame import Frame
from gui_harness.desktops.relayed import RelayedDesktop
from gui_harness.desktops.space import Space
from gui_harness.desktops.trees.outline import Outline
from gui_harness.desktops.trees.snapshot import windows_in
from gui_harness.desktops.vm import screenshots, wire
from gui_harness.desktops.vm.server import BadReply
from gui_harness.desktops.vm.xml_tree import read_xml

# A loop that keeps looking at one observation for this long is waiting for something. A longer pause is thought.
_WAITING_SECONDS, _LONGEST_PAUSE = 1.6, 0.6


class FedDesktop(RelayedDesktop):
    """The loop's thread and the runner's take turns. It knows no more than the observations say."""

    counts_actions = True

    def __init__(self, system: str, control: Control) -> None:
        super().__init__(system, control)
        self._actions = queue.SimpleQueue[str | None]()
        self._fed = threading.Event()
        self._eraser = screenshots.PointerEraser()
        self._tops: list[Outline] = []
        self._looking_since = self._looked = 0.0
        self._outdated = self._closed = False

    def feed(self, png: bytes, xml: str | None) -> None:
        shot = screenshots.decode(png)
        self._frame = self._eraser.erase(shot, screenshots.pointer_box(self._pointed[-1]) if self._pointed else None)
        self._tops = []
        # Without a tree that can be read, the pixels carry on alone.
        with contextlib.suppress(BadReply):
            self._tops = read_xml(xml) if xml else []
        self._snapshots.expire()
        self._latest, self._outdated, self._looked = None, False, 0.0
        self._fed.set()

    def next_action(self) -> str | None:
        """Wait for the loop. None once it has ended."""
        return None if self._closed else self._actions.get()

    def outdate(self) -> None:
        """Time was let pass on purpose, so the next look needs a new observation."""
        self._outdated = True

    def _hand_over(self, action: str) -> None:
        self._fed.clear()
        self._actions.put(action)
        while not self._fed.wait(0.05):
            self._control.check()

    def _send(self, function: Callable[..., object], arguments: Sequence[object]) -> None:
        self._hand_over(wire.line_for((function, arguments)))

    def _grab(self) -> tuple[Frame, Space]:
        now = time.monotonic()
        if now - self._looked > _LONGEST_PAUSE:
            self._looking_since = now
        self._looked = now
        if self._outdated or now - self._looking_since > _WAITING_SECONDS:
            self._hand_over("WAIT")
        return self._frame, Space(self._frame.box, self._frame.box)

    def _native_windows(self) -> Sequence[Window]:
        return windows_in(self._tops)

    def windows(self) -> Sequence[Window]:
        self._seen(anew=True)
        return super().windows()

    def _read_trees(self, windows: Sequence[Window]) -> Sequence[Outline]:
        return self._tops

    place_window, command_window = Desktop.place_window, Desktop.command_window

    def close(self) -> None:
        self._closed = True
        self._actions.put(None)
