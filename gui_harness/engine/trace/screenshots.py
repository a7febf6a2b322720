"""Stores a run's frames, each distinct picture once."""

from __future__ import annotations

import hashlib
from pathlib import Path

from gui_harness.core.frame import Pixels
from gui_harness.engine.trace.folders import create_private

# JPEG encodes several times faster than PNG, and at this quality small text stays legible.
_QUALITY = 80


class Screenshots:
    def __init__(self, run_dir: Path) -> None:
        self._run_dir = run_dir
        self._last: tuple[Pixels, str] | None = None

    def store(self, pixels: Pixels) -> str:
        """The name of the file that shows these pixels."""
        # The screen before an action is usually the one after the last, and comparing is cheaper than encoding.
        if self._last is None or not _same(self._last[0], pixels):
            self._last = pixels, self._write(pixels)
        return self._last[1]

    def _write(self, pixels: Pixels) -> str:
        import cv2

        picture = cv2.imencode(".jpg", pixels, (cv2.IMWRITE_JPEG_QUALITY, _QUALITY))[1].tobytes()
        path = self._run_dir / f"{hashlib.sha256(picture).hexdigest()[:16]}.jpg"
        if not path.exists():
            try:
                with create_private(path) as file:
                    file.write(picture)
            except OSError:
                path.unlink(missing_ok=True)
                raise
        return path.name


def _same(first: Pixels, second: Pixels) -> bool:
    return first is second or (first.shape == second.shape and bool((first == second).all()))
