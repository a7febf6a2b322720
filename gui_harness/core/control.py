"""Stopping a run, and its limit on time."""

import math
import threading
import time

from gui_harness.core.errors import BudgetExceeded, Stopped


class Control:
    """All waiting goes through here, so that a stop from any thread ends it promptly."""

    def __init__(self) -> None:
        self._stop = threading.Event()
        self._cause = ""
        self._seconds = math.inf
        self._deadline = math.inf
        # A run that no longer checks is hung.
        self.checked_at = time.monotonic()

    def reset(self, seconds: float | None = None) -> None:
        self._stop.clear()
        self.limit(seconds)

    def limit(self, seconds: float | None) -> None:
        self._seconds = math.inf if seconds is None else seconds
        self._deadline = time.monotonic() + self._seconds

    def stop(self, cause: str = "Stopped by the user.") -> None:
        self._cause = cause
        self._stop.set()

    def check(self) -> None:
        self.checked_at = time.monotonic()
        if self._stop.is_set():
            raise Stopped(self._cause)
        if time.monotonic() >= self._deadline:
            raise BudgetExceeded(f"The run reached its limit of {self._seconds:g} s. Raise it with --max-seconds.")

    def sleep(self, seconds: float) -> None:
        until = min(time.monotonic() + seconds, self._deadline)
        while (left := until - time.monotonic()) > 0:
            self._stop.wait(min(left, 1.0))
            self.check()
        self.check()
