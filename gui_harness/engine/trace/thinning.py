"""Keeps the trace of a long loop small: its first steps, the ones before a failure, and its last."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from gui_harness.core.events import Event, RunFinished, StepFinished, StepStarted

# Of a run's steps inside loops, this many are kept with their pictures, and this many at least in words.
PICTURED_STEPS = 50
WORDED_STEPS = 500
_RECENT_STEPS = 5
_MOST_RECALLS = 20
# So that a run which is killed still shows how far it came.
_MILESTONE = 1000


class Numbered(NamedTuple):
    """An event, with its place and time in the run, and which parts of it are still to be written."""

    event: Event
    number: int
    at: float
    words: bool = True
    picture: bool = True


@dataclass
class Thinning:
    _looped: int = 0
    _in_loop: bool = False
    _recalls: int = 0
    _recent: deque[list[Numbered]] = field(default_factory=lambda: deque(maxlen=_RECENT_STEPS))

    def feed(self, entry: Numbered) -> Iterator[Numbered]:
        """What to write now."""
        event = entry.event
        if isinstance(event, StepStarted | RunFinished):
            self._in_loop = isinstance(event, StepStarted) and any(each.round for each in event.within)
            self._looped += self._in_loop
            if not self._in_loop:
                yield from self._recall(last=isinstance(event, RunFinished))
            elif self._looped > PICTURED_STEPS:
                self._recent.append([])
        if not self._recent:
            yield entry
            return
        worded = self._looped <= WORDED_STEPS
        self._recent[-1].append(entry._replace(words=not worded))
        if worded:
            yield entry._replace(picture=False)
        if isinstance(event, StepFinished) and event.record.outcome == "failed":
            yield from self._recall()
        elif isinstance(event, StepFinished) and not self._looped % _MILESTONE and self._recent:
            yield from (each._replace(picture=False) for each in self._recent[-1])
            self._recent.clear()

    def _recall(self, *, last: bool = False) -> Iterator[Numbered]:
        if last or self._recalls < _MOST_RECALLS:
            self._recalls += bool(self._recent)
            yield from (entry for step in self._recent for entry in step)
            self._recent.clear()
        elif not self._in_loop:
            yield from (entry._replace(picture=False) for step in self._recent for entry in step)
            self._recent.clear()
