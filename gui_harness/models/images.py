"""Pictures that a provider will pass on unchanged. One that it shrank would no longer match our coordinates."""

from __future__ import annotations

import base64
import math

from gui_harness.core.errors import UsageError
from gui_harness.core.frame import Frame, View, encode_png
from gui_harness.core.geometry import Box
from gui_harness.core.model import Profile

_JPEG_QUALITIES = (92, 80, 60, 40, 20)


def fit(frame: Frame, profile: Profile, box: Box | None = None, *, scale: float = 1.0) -> View:
    """A view of the frame, or of a box in it, at `scale` or at as much of that as the model takes."""
    source = frame.box if box is None else box.clip(frame.box)
    # A side may be rounded up by half a pixel.
    by_area = math.sqrt(profile.max_pixels / max(1, source.area))
    by_area -= 0.5 / max(1, min(source.width, source.height))
    if source.area <= profile.max_pixels:
        by_area = max(1.0, by_area)
    short, long = sorted((max(1, source.width), max(1, source.height)))
    by_short_side = (profile.max_short_side or math.inf) / short
    return frame.view(source, min(scale, profile.max_side / long, by_short_side, by_area))


def encode(view: View, profile: Profile) -> bytes:
    """PNG, which keeps small text sharp, or the best JPEG within the limit on bytes. The size in pixels is kept."""
    import cv2

    data = encode_png(view.pixels)
    for quality in _JPEG_QUALITIES:
        if len(data) <= profile.max_bytes:
            break
        data = cv2.imencode(".jpg", view.pixels, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()
    if len(data) > profile.max_bytes:
        raise UsageError(
            f"A {view.width}×{view.height} picture does not fit in {profile.max_bytes:,} bytes. "
            "Raise max_bytes or lower max_pixels in the model's profile."
        )
    return data


def media_type(image: bytes) -> str:
    return "image/jpeg" if image.startswith(b"\xff\xd8") else "image/png"


def data_url(image: bytes) -> str:
    return f"data:{media_type(image)};base64,{base64.b64encode(image).decode()}"
