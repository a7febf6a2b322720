"""The `ocr` perception source."""

from __future__ import annotations

from collections.abc import Sequence

from gui_harness.core.element import Element
from gui_harness.core.protocols import Context, Look
from gui_harness.core.scene import Depth


class OcrSource:
    depth = Depth.TEXT

    def __init__(self, context: Context) -> None:
        self._text = context.text

    def perceive(self, look: Look) -> Sequence[Element]:
        return self._text.read(look.frame, look.region, known=look.known, wanted=look.wanted)
