"""What the caller saw last. Its ids and positions are read and written against this, and never against the frame."""

from __future__ import annotations

import re
from dataclasses import dataclass

from gui_harness.core.element import CONTAINER_ROLES, Element
from gui_harness.core.errors import UsageError
from gui_harness.core.frame import View
from gui_harness.core.geometry import Box, Point
from gui_harness.core.model import Profile
from gui_harness.core.scene import Scene
from gui_harness.core.target import Location
from gui_harness.grounding.element.refusals import describe_dialog
from gui_harness.models.images import encode, fit
from gui_harness.perception.compact import describe_scene, describe_selection
from gui_harness.perception.marks import draw_marks

# No common client or provider shrinks a picture of this size, and in base64 it stays under 1 MB.
_PROFILE = Profile(max_side=1568, max_pixels=1_150_000, max_bytes=700_000)
_TOKENS = 4000
# In pixels of the picture: how far around a bare point the screen must be unchanged.
_POINT_REACH = 12
_PLACE_OR_QUOTE = re.compile(r'"[^"\n]*"|(?<!it is) at \((-?\d+), (-?\d+)\)')


def open_dialog(scene: Scene) -> str | None:
    """A program's or a page's own, which is easily missed among the windows."""
    dialog = next((each for each in reversed(scene.windows) if each.kind == "dialog" and not each.minimized), None)
    return describe_dialog(dialog, scene) if dialog else None


@dataclass(frozen=True)
class Observation:
    """The scene is always the whole screen's, since the guard reads what lies around a target."""

    scene: Scene
    view: View
    shown: tuple[Element, ...]

    @classmethod
    def of(cls, scene: Scene, area: Box | None = None, window: int | None = None) -> Observation:
        view = fit(scene.frame, _PROFILE, area)
        shown = (each for each in scene.elements if each.box.overlaps(view.source) and window in (None, each.window))
        return cls(scene, view, tuple(shown))

    def describe(self) -> str:
        def place(box: Box) -> str:
            return "({},{})".format(*self.view.from_frame(box.clip(self.view.source).center))

        scene = Scene(self.scene.frame, self.shown, self.scene.windows)
        part = "the whole screen" if self.view.source == scene.frame.box else "a part of the screen"
        heading = f"The picture shows {part} in {self.view.width}×{self.view.height} pixels. Lines are [id] role (x,y)."
        listed = describe_scene(scene, tokens=_TOKENS, place=place)
        return "\n".join(filter(None, (heading, open_dialog(self.scene), listed, describe_selection(scene))))

    def picture(self, *, marks: bool) -> bytes:
        return encode(draw_marks(self.view, self.shown) if marks else self.view, _PROFILE)

    def position(self, point: Point) -> Point | None:
        return self.view.from_frame(point) if self.view.source.contains(point) else None

    def reworded(self, message: str) -> str:
        """With the places of elements, which the rest of the program gives in frame pixels, as the picture has them."""

        def moved(found: re.Match[str]) -> str:
            if found[1] is None:
                return found[0]
            point = self.position(Point(int(found[1]), int(found[2])))
            return f" at ({point.x}, {point.y})" if point else " outside the picture"

        return _PLACE_OR_QUOTE.sub(moved, message)

    def area(self, region: list[int]) -> Box:
        box = Box(*region).clip(Box(0, 0, self.view.width, self.view.height))
        if not box.area:
            raise UsageError(f"The region {region} is empty or outside the last picture, {self._size}.")
        return self._in_frame(box)

    def by_point(self, x: int, y: int) -> Location:
        if not (0 <= x < self.view.width and 0 <= y < self.view.height):
            raise UsageError(f"The point [{x}, {y}] is outside the last picture, {self._size}.")
        point = self.view.to_frame(x + 0.5, y + 0.5)
        window = self.scene.window_at(point)
        # A canvas or a page stays the same element whatever is drawn on it, so there the pixels must tell.
        under = (each for each in self.scene.at(point) if each.role not in {*CONTAINER_ROLES, "image"})
        element = next((each for each in under if each.window in (window and window.id, None)), None)
        box = element.box if element else self._in_frame(Box(x, y, x + 1, y + 1).grow(_POINT_REACH))
        return Location(*point, box, "point", f"{element or 'a place'}, by a point", element, by_model=True)

    def _in_frame(self, box: Box) -> Box:
        right, bottom = self.view.to_frame(box.x1 - 0.01, box.y1 - 0.01)
        return Box(*self.view.to_frame(max(0, box.x0), max(0, box.y0)), right + 1, bottom + 1)

    @property
    def _size(self) -> str:
        return f"which is {self.view.width}×{self.view.height}"
