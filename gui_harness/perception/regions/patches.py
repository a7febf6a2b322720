"""What the control model is shown of a box. Training and use must agree on this."""

from __future__ import annotations

import cv2
import numpy as np

from gui_harness.core.frame import Pixels
from gui_harness.core.geometry import Box

HEIGHT, WIDTH = 32, 80
# Of a long box, each end keeps this many columns at its true shape, and the middle is squeezed.
_END = 30
# Of a pane, this many rows of pixels count at the top, at the bottom, and of all between.
_TALL_END = 64
# In heights of one line: the surroundings that are shown, and the tallest line.
_ABOVE, _BESIDE, _LINE = 0.35, 0.5, 56


def _scale(box: Box) -> float:
    return HEIGHT / ((1 + 2 * _ABOVE) * min(box.height, _LINE))


def surroundings(box: Box) -> Box:
    """All that a box's patch shows."""
    line = min(box.height, _LINE)
    return box.grow(max(round(_BESIDE * line), round((WIDTH / _scale(box) - box.width) / 2)), round(_ABOVE * line))


def patch(pixels: Pixels, box: Box) -> Pixels:
    """Blue, green, red, and a plane that tells where the box lies and how large it is."""
    area, scale = surroundings(box), _scale(box)
    x0, y0, x1, y1 = inside = area.clip(Box(0, 0, pixels.shape[1], pixels.shape[0]))
    crop = pixels[y0:y1, x0:x1]
    if inside != area:
        crop = cv2.copyMakeBorder(crop, y0 - area.y0, area.y1 - y1, x0 - area.x0, area.x1 - x1, cv2.BORDER_REPLICATE)
    if (skipped := len(crop) // _TALL_END - 2) > 1:
        crop = np.concatenate([crop[:_TALL_END], crop[_TALL_END:-_TALL_END:skipped], crop[-_TALL_END:]])
    end = min(round(_END / scale), (area.width - 1) // 2)
    parts = (crop[:, :end], _END), (crop[:, end:-end], WIDTH - 2 * _END), (crop[:, -end:], _END)
    method = cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR
    shown = np.empty((HEIGHT, WIDTH, 4), np.uint8)
    shown[..., :3] = cv2.hconcat([cv2.resize(part, (columns, HEIGHT), interpolation=method) for part, columns in parts])
    top, left = round((box.y0 - area.y0) * HEIGHT / len(crop)), min(round((box.x0 - area.x0) * scale), WIDTH // 2 - 1)
    shown[..., 3] = min(127, box.width // 4)
    shown[top : HEIGHT - top, left : WIDTH - left, 3] = 128 + min(127, box.height)
    return shown
