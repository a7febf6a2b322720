"""What the icon model is shown. Training uses the same function."""

from __future__ import annotations

import cv2
import numpy as np

from gui_harness.core.frame import Pixels

SIDE = 24
# From blue, green and red to two axes of colour.
_CHROMA = np.array([[0, -0.5, 0.5], [0.5, -0.25, -0.25]], np.float32) / 128


def patch(pixels: Pixels) -> Pixels:
    """Ink and colour, in 3 × SIDE × SIDE. The picture's rim is its background, so a theme makes little difference."""
    pixels = pixels if pixels.ndim == 3 else cv2.cvtColor(pixels, cv2.COLOR_GRAY2BGR)
    rim = np.sort(np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]]), axis=0)
    away = pixels.astype(np.float32) - rim[len(rim) // 2]
    distance = np.abs(away)
    ink = np.maximum(np.maximum(distance[..., 0], distance[..., 1]), distance[..., 2])
    ink /= max(float(ink.max()), 1.0)
    x, y, width, height = cv2.boundingRect((ink > 0.15).view(np.uint8))
    side = max(width, height) + 2
    square = np.zeros((side, side, 3), np.float32)
    left, top = (side - width) // 2, (side - height) // 2
    inside, inked = square[top : top + height, left : left + width], np.s_[y : y + height, x : x + width]
    inside[..., 0], inside[..., 1:] = ink[inked], away[inked] @ _CHROMA.T
    method = cv2.INTER_AREA if side > SIDE else cv2.INTER_LINEAR
    return cv2.resize(square, (SIDE, SIDE), interpolation=method).transpose(2, 0, 1)
