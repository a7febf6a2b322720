"""The `regions` perception source."""

from __future__ import annotations

from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING

from gui_harness.plugins import Context, Depth, Element, Look, Scene

if TYPE_CHECKING:
    from gui_harness.perception.regions.model import ControlModel

# A control that the region cuts through is still seen whole if it ends this near.
_MARGIN = 48
# In pixels, and in heights of a line.
_FRAME, _COLUMN_GAP = 2, 4


class RegionSource:
    depth = Depth.SHAPES

    def __init__(self, context: Context) -> None:
        """It has no settings."""

    @cached_property
    def _model(self) -> ControlModel:
        from gui_harness.perception.regions.model import ControlModel

        return ControlModel()

    def perceive(self, look: Look) -> list[Element]:
        from gui_harness.perception.regions.proposals import propose

        area, known = look.region.grow(_MARGIN).clip(look.frame.box), Scene(look.frame, look.known)
        shapes = (
            Element(role, "", box.shift(area.x0, area.y0), ("regions",), states=states, confidence=confidence)
            for role, box, states, confidence in (propose(look.frame.part(area), self._model) if area.area else ())
        )
        shown = (shape for shape in shapes if shape.box.overlaps(look.region))
        return [shape for shape in shown if not (_is_word(shape, known) or _is_pane(shape, known, look))]


def _is_pane(shape: Element, known: Scene, look: Look) -> bool:
    """The model takes a window, or a panel of labels, for an input. An input's lines stand one under another."""
    if shape.role not in ("textarea", "field"):
        return False
    if any(shape.box.encloses(window.box.grow(-_FRAME)) and window.box.iou(shape.box) > 0.8 for window in look.windows):
        return True
    inside = known.overlapping(shape.box) if known.elements and shape.role == "textarea" else ()
    texts = [each.box for each in inside if each.role == "text" and shape.box.encloses(each.box)]
    return any(
        abs(one.y1 - other.y1) < one.height / 2 and other.x0 - one.x1 > _COLUMN_GAP * one.height
        for one, other in pairwise(texts)
    )


def _is_word(shape: Element, known: Scene) -> bool:
    """A short word looks like an icon. One character proves nothing, since OCR reads many icons as one."""
    return (
        shape.role == "icon"
        and bool(known.elements)
        and any(
            text.role == "text" and sum(map(str.isalnum, text.name)) > 1 and shape.box.share_in(text.box) > 0.6
            for text in known.overlapping(shape.box)
        )
    )
