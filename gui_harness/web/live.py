"""The newest picture of the desktop, with no secret in it."""

from __future__ import annotations

import hashlib
import threading
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import NamedTuple

import cv2
import numpy as np

from gui_harness.core.errors import HarnessError
from gui_harness.core.frame import Frame
from gui_harness.session.session import Session

# Several pages share a capture that is no older than this.
_FRESH_SECONDS = 0.05
_QUALITY = 85


class Picture(NamedTuple):
    jpeg: bytes
    tag: str


class LiveView:
    """`between_runs` holds the desktop, or raises `busy`.

    Only an X display is known to bear a capture beside a run, and finding a secret takes the run's own perception.
    In the other cases a run is seen through the frames of its events, which are masked already.
    """

    def __init__(self, session: Session, between_runs: Callable[[], AbstractContextManager[None]]) -> None:
        self._session = session
        self._between_runs = between_runs
        self._beside_a_run = not session.secrets and "DISPLAY" in session.desktop.environment
        self._lock = threading.Lock()
        self._looked = -_FRESH_SECONDS
        self._frame: Frame | None = None
        self._encoded: tuple[Frame, Picture] | None = None

    def show(self, frame: Frame) -> None:
        self._frame = frame

    def look(self) -> None:
        """For the thread that holds the desktop."""
        self.show(self._session.masked_capture())

    def picture(self) -> Picture:
        with self._lock:
            if time.monotonic() - self._looked >= _FRESH_SECONDS:
                self._refresh()
                self._looked = time.monotonic()
            frame = self._frame
            if frame is None:
                raise HarnessError("The screen will show after the run's first step.", reason="busy")
            if self._encoded is None or not np.array_equal(self._encoded[0].pixels, frame.pixels):
                self._encoded = frame, _encode(frame)
            return self._encoded[1]

    def _refresh(self) -> None:
        if self._beside_a_run:
            self.show(self._session.capture())
            return
        try:
            with self._between_runs():
                self.look()
        except HarnessError as error:
            if error.reason not in ("busy", "stopped"):
                raise


def _encode(frame: Frame) -> Picture:
    jpeg = cv2.imencode(".jpg", frame.pixels, (cv2.IMWRITE_JPEG_QUALITY, _QUALITY))[1].tobytes()
    return Picture(jpeg, f'"{hashlib.sha256(jpeg).hexdigest()[:16]}"')
