"""Gathers single inputs into what a person would call one action."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

from gui_harness.core.geometry import Point
from gui_harness.core.keys import Chord
from gui_harness.flows.recording.film import Moment
from gui_harness.flows.recording.inputs import Input

_DOUBLE_CLICK_SECONDS = 0.4
_SAME_PLACE = 6
_SMALLEST_SHAPE = 30
_SAME_SCROLL_AREA = 60
_MOST_REPEATS = 200


@dataclass
class Gesture:
    """`moment` is the screen just before it began, and `time` is that of its last input."""

    moment: Moment
    time: float

    def absorb(self, event: Input, moment: Moment) -> bool:
        """Take in the next input, if it belongs to this gesture."""
        raise NotImplementedError


@dataclass
class Clicked(Gesture):
    point: Point
    button: str
    modifiers: tuple[str, ...]
    count: int = 1
    # For a drag: where the button was let go, and the screen then.
    dropped: tuple[Point, Moment] | None = None
    way: tuple[Point, ...] = ()

    def absorb(self, event: Input, moment: Moment) -> bool:
        if event.kind not in ("press", "release") or event.name != self.button or self.dropped:
            return False
        near = math.dist(event.point, self.point) <= _SAME_PLACE
        if event.kind == "release":
            # A shape that is drawn may end where it began.
            stayed = near and all(math.dist(point, self.point) <= _SMALLEST_SHAPE for point in event.way)
            self.dropped, self.way = None if stayed else (event.point, moment), event.way
            return True
        quick = event.time - self.time <= _DOUBLE_CLICK_SECONDS
        again = near and quick and self.count < 3 and self.button == "left" and not self.modifiers
        self.count += again
        return again


@dataclass
class Scrolled(Gesture):
    point: Point
    right: float
    down: float

    def absorb(self, event: Input, moment: Moment) -> bool:
        right, down = event.notches
        same_way = right * self.right > 0 or down * self.down > 0
        if event.kind != "scroll" or not same_way or math.dist(event.point, self.point) > _SAME_SCROLL_AREA:
            return False
        self.right, self.down = self.right + right, self.down + down
        return True


@dataclass
class Pressed(Gesture):
    chord: Chord
    count: int = 1

    def absorb(self, event: Input, moment: Moment) -> bool:
        again = event.kind == "key" and Chord(event.name, event.modifiers) == self.chord
        # Enter and Escape lead on to other screens, each of which is checked.
        again = again and self.count < _MOST_REPEATS and self.chord.key not in ("enter", "escape")
        self.count += again
        return again


@dataclass
class Typed(Gesture):
    """Corrections within the text are applied to it. `end` is the screen just before whatever came next."""

    text: str = field(repr=False)
    end: Moment
    # How many characters lie after the caret.
    behind: int = 0

    def absorb(self, event: Input, moment: Moment) -> bool:
        if event.kind == "release":
            return True
        was, now = self.moment.focused, moment.focused
        if was and now and was.id != now.id:
            return False
        self.end, caret = moment, len(self.text) - self.behind
        key = event.name if event.kind == "key" and not event.modifiers else ""
        if event.kind == "text":
            self.text = self.text[:caret] + event.name + self.text[caret:]
        elif key == "backspace" and caret:
            self.text = self.text[: caret - 1] + self.text[caret:]
        elif key == "delete" and self.behind:
            self.text, self.behind = self.text[:caret] + self.text[caret + 1 :], self.behind - 1
        elif (key == "left" and caret) or (key == "right" and self.behind):
            self.behind += 1 if key == "left" else -1
        else:
            return False
        return True


class Gatherer:
    def __init__(self) -> None:
        self._open: Gesture | None = None

    def feed(self, event: Input, moment: Moment) -> Iterator[Gesture]:
        """Yields the gesture that this input ends."""
        if self._open and self._open.absorb(event, moment):
            self._open.time = event.time if event.kind != "release" else self._open.time
        elif event.kind != "release":
            ended, self._open = self._open, _begun(event, moment)
            yield from filter(None, [ended])

    def finish(self, moment: Moment) -> Iterator[Gesture]:
        if isinstance(self._open, Typed):
            self._open.end = moment
        yield from filter(None, [self._open])


def _begun(event: Input, moment: Moment) -> Gesture:
    if event.kind == "press":
        return Clicked(moment, event.time, event.point, event.name, event.modifiers)
    if event.kind == "scroll":
        return Scrolled(moment, event.time, event.point, *event.notches)
    if event.kind == "text":
        return Typed(moment, event.time, event.name, moment)
    return Pressed(moment, event.time, Chord(event.name, event.modifiers))
