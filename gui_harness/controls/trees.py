"""The driver of a tree's rows, and of any heading that folds away what is under it."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from gui_harness.core.effect import Effect
from gui_harness.core.element import CONTAINER_ROLES, TICKED_ROLES, Element
from gui_harness.core.errors import ActionFailed
from gui_harness.core.geometry import Box, Point
from gui_harness.core.keys import Chord
from gui_harness.core.scene import Depth, Scene
from gui_harness.engine.finding import Found
from gui_harness.engine.step_context import StepContext
from gui_harness.grounding.element.layout import in_row

_SECONDS = 0.6
_LEAST_INDENT = 6
_INK = 60
_ARROWS = frozenset("▼▾▽▲▴△▶▸▷►◀◂◄")
_ROWS = ("listitem", "cell", "text")


def set_value(turn: StepContext, found: Found, on: bool) -> Effect:
    row, word = found.location.element, "expanded" if on else "collapsed"
    if row is None:
        raise ActionFailed("Whether it is expanded cannot be seen. Write a click in place of this step.")
    folding = _Folding(turn, row, found.scene)
    if folding.is_open(found.scene) == on:
        turn.commit(found, activates=False)
        return Effect.confirmed(f"{row} was already {word}")
    if not row.states & {"expanded", "collapsed"} and row.role in ("button", "link") and not folding.handle():
        if _ARROWS.isdisjoint(row.name):
            raise ActionFailed(f"The {row} is not something that folds. Write a click in place of this step.")
        return _by_what_shows(turn, found, on)
    for _ in folding.attempts(turn.commit(found).point, on):
        if any(folding.is_open(turn.run.screen.observe(folding.depth)) == on for _ in turn.run.screen.tries(_SECONDS)):
            return Effect.confirmed(f"{row} is now {word}")
    raise ActionFailed(f"The {row} did not become {word}. It may have nothing under it.", reason="no_effect")


def _by_what_shows(turn: StepContext, found: Found, on: bool) -> Effect:
    """A heading with an arrow may tell no state. It was open if a click takes things away."""
    screen, point = turn.run.screen, turn.commit(found).point

    def count() -> int:
        return len((screen.whole_page() or screen.observe(Depth.STRUCTURE)).elements)

    for _ in range(2):
        before = count()
        turn.act(partial(turn.desktop.click, point), quiet=0.1)
        if not (gained := next(filter(None, (count() - before for _ in screen.tries(_SECONDS))), 0)):
            break
        if (gained > 0) == on:
            return Effect.confirmed(f"{found.location.element} now shows {'more' if on else 'less'}")
    raise ActionFailed(f"A click on the {found.location.element} neither showed nor hid anything.", reason="no_effect")


class _Folding:
    def __init__(self, turn: StepContext, row: Element, scene: Scene) -> None:
        self._turn, self._row, self._scene = turn, row, scene
        self.depth = Depth.STRUCTURE if row.live else Depth.TEXT

    def is_open(self, scene: Scene) -> bool:
        """By its state, or else by whether the next row is indented."""
        row = self._row
        now = (row.live.refresh() if row.live else None) or row
        if now is not row and now.states & {"expanded", "collapsed"}:
            return "expanded" in now.states
        others = (each for each in scene.elements if each.window == row.window and _is_worded(each))
        below = [each for each in others if each.role == row.role and each.box.center.y > now.box.y1]
        # On pixels, a row's box is only its words.
        near = (each for each in below if each.box.y0 - now.box.y1 < (2 if row.live else 4) * now.box.height)
        left = (each for each in near if each.box.x0 < now.box.x1 + 2 * now.box.height and each.box.x1 > now.box.x0)
        following = min(left, key=lambda each: each.box.y0, default=None)
        return following is not None and _start(following) >= _start(now) + _LEAST_INDENT

    def handle(self) -> Box | None:
        """The arrow or the plus sign at the start of its row. A tick box or a picture may stand after that."""
        box = self._row.box
        start = Box(box.x0 - 3 * box.height, box.y0, box.x0 + box.height, box.y1)
        marks = (
            each for each in self._scene.overlapping(start) if each.role in ("button", "icon") and each != self._row
        )
        small = [
            each.box
            for each in marks
            if each.live and in_row(each.box, box) and each.box.width <= 1.5 * each.box.height
        ]
        return min((each for each in small if start.contains(each.center)), key=lambda each: each.x0, default=None)

    def attempts(self, point: Point, on: bool) -> Iterator[object]:
        turn, desktop = self._turn, self._turn.desktop
        if handle := self.handle():
            yield turn.act(partial(desktop.click, handle.center))
        # This folds a heading, and gives a tree's row the keyboard.
        yield turn.act(partial(desktop.click, point), reaction=0.1)
        if self._row.role in _ROWS:
            yield turn.act(partial(desktop.press, Chord("right" if on else "left")))
            if not turn.run.screen.page:
                # In GTK, the arrows alone go from column to column.
                yield turn.act(partial(desktop.press, Chord("right" if on else "left", ("shift",))))
        if not self._row.live and (arrow := self._drawn_arrow()):
            yield turn.act(partial(desktop.click, arrow))

    def _drawn_arrow(self) -> Point | None:
        """The first mark before its words, unless that is a tick box."""
        box, scene = self._row.box, self._turn.run.screen.observe(Depth.SHAPES)
        start = _start(self._row)
        strip = Box(start - 4 * box.height, box.y0, start - 2, box.y1).clip(self._scene.frame.box)
        pixels = self._scene.frame.crop(strip).astype(int)
        # A border or a highlight is the same in every row.
        inked = (pixels.max(axis=0) - pixels.min(axis=0)).max(axis=1).tolist() if strip.area else []
        x = next((strip.x0 + column + 2 for column, spread in enumerate(inked) if spread > _INK), None)
        others = (each for each in scene.at(Point(x or 0, box.center.y)) if each.role != "textarea")
        is_taken = any(
            each.role in TICKED_ROLES or (_is_worded(each) and each.name != self._row.name) for each in others
        )
        return None if x is None or is_taken else Point(x, box.center.y)


def _is_worded(element: Element) -> bool:
    return (
        element.role not in CONTAINER_ROLES
        and sum(map(str.isalnum, element.name)) > 1
        and (element.role == "text" or element.box.width > 1.2 * element.box.height)
    )


def _start(element: Element) -> int:
    """OCR may read a row's arrow as its first word."""
    return next((word.box.x0 for word in element.words if len(word.text) > 1), element.box.x0)
