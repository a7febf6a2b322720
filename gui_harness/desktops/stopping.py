"""How a person at the desktop stops a run."""

import contextlib
import threading
from collections.abc import Callable, Iterator, Sequence

from gui_harness.core.errors import ActionFailed
from gui_harness.core.geometry import Box, Point
from gui_harness.core.keys import Chord

HOTKEY = Chord("escape", ("ctrl", "alt", "shift"))
BY_HOTKEY = f"Stopped by the user with {HOTKEY}."
BY_CORNER = "Stopped by the user, who pushed the pointer into a corner of the screen."
_POLL_SECONDS = 0.02


class StopWatch:
    """Our own input is told by what we did, not by its device: a person who connects by VNC has the same one.

    `listen` waits up to so many seconds, and gives how often the hotkey was pressed and where the pointer is.
    `pointed` gives the places where we last put the pointer ourselves.
    """

    def __init__(self, listen: Callable[[float], tuple[int, Point]], pointed: Callable[[], Sequence[Point]]) -> None:
        self._listen, self._pointed = listen, pointed
        self._own_hotkeys = threading.Semaphore(0)

    def excuse(self, chord: Chord) -> None:
        """We are about to press this ourselves."""
        if chord.key == HOTKEY.key and set(chord.modifiers) >= set(HOTKEY.modifiers):
            self._own_hotkeys.release()

    @contextlib.contextmanager
    def watching(self, monitors: Sequence[Box], stop: Callable[[str], None]) -> Iterator[None]:
        # A press from before this run does not count.
        while (heard := self._listen(0))[0]:
            pass
        self._own_hotkeys, ended = threading.Semaphore(0), threading.Event()
        arguments = heard[1], corners(monitors), stop, ended
        thread = threading.Thread(target=self._run, args=arguments, name="gui-harness stop watch", daemon=True)
        thread.start()
        try:
            yield
        finally:
            ended.set()
            thread.join()

    def _run(self, last: Point, zones: Sequence[Box], stop: Callable[[str], None], ended: threading.Event) -> None:
        try:
            while not ended.is_set():
                ours = self._pointed()
                presses, now = self._listen(_POLL_SECONDS)
                if not all(self._own_hotkeys.acquire(blocking=False) for _ in range(presses)):
                    stop(BY_HOTKEY)
                entered = any(zone.contains(now) and not zone.contains(last) for zone in zones)
                if entered and now not in (*ours, *self._pointed()):
                    stop(BY_CORNER)
                last = now
        except ActionFailed as error:
            stop(f"Stopped, since the stop key could no longer be heard. {error}")


def corners(monitors: Sequence[Box]) -> list[Box]:
    """The corners that stop the pointer. Where two monitors meet, it only passes through."""
    zones = []
    for monitor in monitors:
        for x, across in ((monitor.x0, -1), (monitor.x1 - 1, 1)):
            for y, down in ((monitor.y0, -1), (monitor.y1 - 1, 1)):
                if not any(other.contains((x + across, y)) or other.contains((x, y + down)) for other in monitors):
                    zones.append(Box.of_size(x, y, 1, 1).grow(1))
    return zones
