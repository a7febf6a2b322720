"""Captured pixels, and scaled views of them that know their way back."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeAlias

from gui_harness.core.geometry import Box, Point

if TYPE_CHECKING:
    from numpy.typing import NDArray

# Height × width × 3 bytes in OpenCV's order (blue, green, red), or height × width for grey.
Pixels: TypeAlias = "NDArray[Any]"


class Frame:
    """A capture of the screen, or of the part of it that starts at `origin`. Its pixels are never written to."""

    def __init__(self, pixels: Pixels, origin: tuple[int, int] = (0, 0)) -> None:
        self._pixels: Pixels | Callable[[], Pixels] = pixels
        self.box = Box.of_size(*origin, pixels.shape[1], pixels.shape[0])

    @classmethod
    def on_demand(cls, box: Box, capture: Callable[[], Pixels]) -> Frame:
        """A frame that is captured only if its pixels are read, for a desktop whose structure usually suffices."""
        frame = cls.__new__(cls)
        frame._pixels, frame.box = capture, box
        return frame

    @property
    def captured(self) -> bool:
        return not callable(self._pixels)

    @property
    def pixels(self) -> Pixels:
        if callable(self._pixels):
            self._pixels = self._pixels()
        return self._pixels

    @property
    def origin(self) -> Point:
        return Point(self.box.x0, self.box.y0)

    def crop(self, box: Box) -> Pixels:
        """The pixels under a box, clipped to this frame. They are not copied."""
        x0, y0, x1, y1 = box.clip(self.box).shift(-self.origin.x, -self.origin.y)
        return self.pixels[y0:y1, x0:x1]

    def part(self, region: Box | None) -> Frame:
        """What a region covers, as a frame of its own. All of it for None."""
        return self if region is None else Frame(self.crop(region), region.clip(self.box)[:2])

    def view(self, box: Box | None = None, scale: float = 1.0) -> View:
        """A copy of a part, resized by `scale`, that may be drawn on."""
        import cv2

        source = self.box if box is None else box.clip(self.box)
        size = max(1, round(source.width * scale)), max(1, round(source.height * scale))
        if size == (source.width, source.height):
            return View(self.crop(source).copy(), source)
        method = cv2.INTER_LANCZOS4 if scale > 1 else cv2.INTER_AREA
        return View(cv2.resize(self.crop(source), size, interpolation=method), source)


@dataclass(frozen=True, eq=False)
class View:
    """A cropped or scaled picture of the `source` box of a frame."""

    pixels: Pixels
    source: Box

    @property
    def width(self) -> int:
        return int(self.pixels.shape[1])

    @property
    def height(self) -> int:
        return int(self.pixels.shape[0])

    def to_frame(self, x: float, y: float) -> Point:
        """The frame pixel under a place in this view."""
        return Point(
            min(self.source.x1 - 1, self.source.x0 + int(x * self.source.width / self.width)),
            min(self.source.y1 - 1, self.source.y0 + int(y * self.source.height / self.height)),
        )

    def from_frame(self, point: Point) -> Point:
        """The place in this view of the middle of a frame pixel."""
        return Point(
            int((point.x - self.source.x0 + 0.5) * self.width / self.source.width),
            int((point.y - self.source.y0 + 0.5) * self.height / self.source.height),
        )

    def box_from_frame(self, box: Box) -> Box:
        x0, y0, x1, y1 = box.shift(-self.source.x0, -self.source.y0)
        across, down = self.width / self.source.width, self.height / self.source.height
        return Box(round(x0 * across), round(y0 * down), round(x1 * across), round(y1 * down))


def encode_png(pixels: Pixels) -> bytes:
    import cv2

    return bytes(cv2.imencode(".png", pixels)[1].tobytes())
