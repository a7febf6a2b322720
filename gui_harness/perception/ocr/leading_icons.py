"""Cuts an icon off the front of its label, where it stands as near as a letter would and would be read as one."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

import cv2
import numpy as np

from gui_harness.core.geometry import Box
from gui_harness.perception.icons.model import LETTERS, IconModel
from gui_harness.perception.ocr.cache import Cache
from gui_harness.perception.ocr.cleaning import baseline, marked, spans
from gui_harness.perception.ocr.grey import cut
from gui_harness.perception.ocr.layout import Placed
from gui_harness.perception.ocr.strips import Strip

_STRIPS_KEPT = 5000
# In pixels, in heights of the mark, and in heights of the capitals after it.
_LOWEST, _WIDTHS, _TALLER = 11, (0.7, 1.5), 1.2
# These pictures are letters too.
_WRITTEN = LETTERS, "bold", "italic", "underline", "strikethrough", "question", "sigma"
_MOST_WRITTEN = 0.05


class IconCutter:
    def __init__(self) -> None:
        self._labels: Cache[tuple[Box, Strip]] = Cache(_STRIPS_KEPT)

    @cached_property
    def _model(self) -> IconModel:
        return IconModel()

    def without_icons(self, placed: Sequence[Placed]) -> list[Placed]:
        labels = (
            self._labels.get(strip.key) or self._labels.put(strip.key, self._label(strip), 1) for _, strip in placed
        )
        return [Placed(box.shift(*item.box[:2]), strip) for item, (box, strip) in zip(placed, labels, strict=True)]

    def _label(self, strip: Strip) -> tuple[Box, Strip]:
        height, width = strip.ink.shape
        if height >= _LOWEST and width > 1.8 * height and (end := _end_of_tall_mark(strip)):
            (odds,) = self._model.odds([np.pad(strip.ink[:, :end], 1)])
            if sum(odds[each] for each in _WRITTEN) < _MOST_WRITTEN:
                label = Box.of_size(*cv2.boundingRect(marked(strip.ink[:, end:]).view(np.uint8))).shift(end, 0)
                return label, Strip(cut(strip.ink, label))
        return Box(0, 0, width, height), strip


def _end_of_tall_mark(strip: Strip) -> int | None:
    """The column after a squarish mark at the start, which is taller than the letters and passes their baseline."""
    inked = marked(strip.ink)
    height = len(inked)
    columns = spans(inked[:, : 3 * height].any(axis=0))
    blanks = [(right - left, left) for (_, left), (right, _) in pairwise(columns)]
    gap, end = max((each for each in blanks if _WIDTHS[0] <= each[1] / height <= _WIDTHS[1]), default=(0, 0))
    if gap < 2:
        return None
    mark, rows = np.flatnonzero(inked[:, :end].any(axis=1)), inked[:, end : end + 5 * height].sum(axis=1)
    top, base = int(rows.nonzero()[0][0]), baseline(rows)
    return end if mark[0] <= top and mark[-1] >= base and mark[-1] - mark[0] + 1 >= _TALLER * (base - top) else None
