"""The pixels of a display. All its monitors make up one frame."""

import contextlib
import threading

import cv2
import mss
import numpy as np
from Xlib import X
from Xlib.error import XError

from gui_harness.core.errors import ActionFailed
from gui_harness.core.frame import Frame
from gui_harness.core.geometry import Box
from gui_harness.desktops.x11.connection import Connection


class Camera:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._lock = threading.Lock()
        self._grabber: mss.MSS | None = None
        self._screen = Box(0, 0, 0, 0)

    def screen(self) -> Box:
        with self._connection:
            size = self._connection.root.get_geometry()
        return Box(0, 0, size.width, size.height)

    def _grabber_for(self, screen: Box) -> mss.MSS:
        # mss sizes its shared memory once, so a monitor that is plugged in needs a new one.
        if self._grabber is None or screen != self._screen:
            self._drop()
            with self._connection.address.authorised():
                self._grabber, self._screen = mss.MSS(display=self._connection.address.name), screen
        return self._grabber

    def capture(self, region: Box | None = None) -> Frame:
        screen = self.screen()
        box = screen if region is None else region.clip(screen)
        if not box.area:
            return Frame(np.zeros((box.height, box.width, 3), np.uint8), (box.x0, box.y0))
        with self._lock:
            try:
                raw = self._grabber_for(screen).grab((int(box.x0), int(box.y0), int(box.x1), int(box.y1))).raw
            except (mss.ScreenShotError, AssertionError) as error:
                self._drop()
                raw = self._by_request(box, error)
        pixels = np.frombuffer(raw, np.uint8).reshape(box.height, box.width, 4)
        return Frame(cv2.cvtColor(pixels, cv2.COLOR_BGRA2BGR), (box.x0, box.y0))

    def _by_request(self, box: Box, error: Exception) -> bytearray:
        """The slow way. mss refuses TigerVNC's X server, which lists one depth twice."""
        with self._connection, contextlib.suppress(XError):
            image = self._connection.root.get_image(box.x0, box.y0, box.width, box.height, X.ZPixmap, 0xFFFFFFFF)
            if image.depth == 24 and len(image.data) == 4 * box.area:
                return bytearray(image.data)
        raise ActionFailed(f"Could not capture {self._connection.address.name}: {error}") from error

    def monitors(self) -> list[Box]:
        screen = self.screen()
        with self._lock:
            try:
                found = self._grabber_for(screen).monitors[1:]
            except mss.ScreenShotError:
                found = []
        return [Box.of_size(m["left"], m["top"], m["width"], m["height"]) for m in found] or [screen]

    def _drop(self) -> None:
        grabber, self._grabber = self._grabber, None
        if grabber is not None:
            with contextlib.suppress(mss.ScreenShotError):
                grabber.close()

    def close(self) -> None:
        with self._lock:
            self._drop()
