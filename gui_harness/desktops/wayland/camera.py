"""The shared monitors as one frame. GStreamer reads each one's PipeWire stream."""

from __future__ import annotations

import contextlib
import os
import re
import subprocess
import threading
import time
from collections.abc import Mapping
from typing import NamedTuple

import cv2
import numpy as np

from gui_harness.core.control import Control
from gui_harness.core.errors import ActionFailed, UsageError
from gui_harness.core.frame import Frame, Pixels
from gui_harness.core.geometry import Box, Point
from gui_harness.desktops.remote.linked import Lost
from gui_harness.desktops.requirements import INSTALL_GSTREAMER
from gui_harness.desktops.space import Space
from gui_harness.desktops.wayland.portal import Portal, Stream

_FIRST_PICTURE_SECONDS = 30.0
_SIZE = re.compile(r"GstFdSink.*caps = .*width=\(int\)(\d+), height=\(int\)(\d+)")


class Place(NamedTuple):
    """A point of one monitor's stream, in the compositor's units."""

    node: int
    x: float
    y: float
    scaled: bool


class _Feed:
    """A compositor sends a picture only when something has changed, so the latest one is the screen."""

    def __init__(self, portal: Portal, stream: Stream, variables: Mapping[str, str]) -> None:
        self.stream, self.said = stream, ""
        self.pixels: Pixels | None = None
        self._size = (0, 0)
        self._sized = threading.Event()
        source = portal.pipewire()
        self._pictures, sink = os.pipe()
        pipeline = (
            f"pipewiresrc fd={source} path={stream.node} always-copy=true ! queue leaky=downstream max-size-buffers=1 "
            f"! videoconvert ! video/x-raw,format=BGRx ! fdsink fd={sink} sync=false"
        )
        try:
            self._process = subprocess.Popen(
                ["gst-launch-1.0", "--verbose", "--no-position", *pipeline.split()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                env={**variables, "LC_ALL": "C"},
                pass_fds=(source, sink),
                start_new_session=True,
            )
        finally:
            os.close(source)
            os.close(sink)
        for work in (self._read_messages, self._read_pictures):
            threading.Thread(target=work, name="gui-harness screen", daemon=True).start()

    @property
    def running(self) -> bool:
        return self._process.poll() is None

    def _read_messages(self) -> None:
        assert self._process.stdout
        with self._process.stdout as lines:
            for line in (each.decode(errors="replace") for each in lines):
                if found := _SIZE.search(line):
                    if self._sized.is_set() and self._size != (int(found[1]), int(found[2])):
                        # Nothing in the bytes says where the new size begins.
                        self.said = "a monitor changed its size"
                        self._process.kill()
                    self._size = int(found[1]), int(found[2])
                    self._sized.set()
                elif line.startswith(("ERROR", "WARNING")):
                    self.said = self.said or line.strip()
        self._sized.set()

    def _read_pictures(self) -> None:
        self._sized.wait()
        width, height = self._size
        with os.fdopen(self._pictures, "rb") as pictures:
            while (data := pictures.read(width * height * 4)) and len(data) == width * height * 4:
                self.pixels = np.frombuffer(data, np.uint8).reshape(height, width, 4)

    def close(self) -> None:
        self._process.kill()
        self._process.wait()


class Camera:
    """The frame has the scale of the sharpest monitor. What lies between monitors is black."""

    def __init__(self, portal: Portal, variables: Mapping[str, str], control: Control) -> None:
        with contextlib.ExitStack() as self._cleanup:
            feeds = (_Feed(portal, stream, variables) for stream in portal.streams)
            self._feeds = [self._cleanup.enter_context(contextlib.closing(feed)) for feed in feeds]
            deadline = time.monotonic() + _FIRST_PICTURE_SECONDS
            while waiting := [feed for feed in self._feeds if feed.pixels is None]:
                if time.monotonic() > deadline or not waiting[0].running:
                    cause = waiting[0].said or "it sent no picture"
                    raise UsageError(f"The shared screen cannot be read ({cause}). {INSTALL_GSTREAMER}")
                control.sleep(0.02)
            self._cleanup = self._cleanup.pop_all()
        widths = {feed: feed.pixels.shape[1] for feed in self._feeds if feed.pixels is not None}
        for feed in self._feeds:
            # A portal need not say where a monitor lies.
            if not feed.stream.place.area and feed.pixels is not None:
                feed.stream = Stream(feed.stream.node, Box(0, 0, feed.pixels.shape[1], feed.pixels.shape[0]))
        whole = Box.around(feed.stream.place for feed in self._feeds)
        self.scale = max(width / feed.stream.place.width for feed, width in widths.items())
        self._space = Space(Box(0, 0, round(whole.width * self.scale), round(whole.height * self.scale)), whole)
        self.monitors = [self._space.box_to_frame(feed.stream.place) for feed in self._feeds]
        self._shown: tuple[list[Pixels | None], Frame] | None = None

    @property
    def running(self) -> bool:
        return all(feed.running for feed in self._feeds)

    def capture(self) -> Frame:
        if ended := next((feed for feed in self._feeds if not feed.running), None):
            raise Lost(f"The screen is no longer shared ({ended.said or 'its stream ended'}).")
        pictures, shown = [feed.pixels for feed in self._feeds], self._shown
        if shown is None or any(new is not old for new, old in zip(pictures, shown[0], strict=True)):
            frame = Frame(np.zeros((self._space.frame.height, self._space.frame.width, 3), np.uint8))
            for picture, box in zip(pictures, self.monitors, strict=True):
                assert picture is not None
                frame.crop(box)[:] = cv2.resize(cv2.cvtColor(picture, cv2.COLOR_BGRA2BGR), (box.width, box.height))
            self._shown = shown = pictures, frame
        return shown[1]

    def place_of(self, point: Point) -> Place:
        for feed, box in zip(self._feeds, self.monitors, strict=True):
            if box.contains(point) and feed.pixels is not None:
                x, y = (point.x - box.x0 + 0.5) / self.scale, (point.y - box.y0 + 0.5) / self.scale
                return Place(feed.stream.node, x, y, feed.pixels.shape[1] != feed.stream.place.width)
        raise ActionFailed(f"({point.x}, {point.y}) is on no shared monitor.")

    def close(self) -> None:
        self._cleanup.close()
