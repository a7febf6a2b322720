"""Joins the inputs to the film as they come, and hands back the flow."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, replace
from queue import Empty, SimpleQueue

from gui_harness.core.desktop import Desktop
from gui_harness.core.errors import HarnessError
from gui_harness.core.geometry import Point
from gui_harness.core.keys import Chord
from gui_harness.core.protocols import Source
from gui_harness.core.quoting import Masked
from gui_harness.core.scene import Depth
from gui_harness.core.text import TextReader
from gui_harness.desktops.programs import is_terminal
from gui_harness.desktops.stopping import HOTKEY
from gui_harness.engine.screen import Screen
from gui_harness.engine.secrets import Secrets
from gui_harness.flows.pictures import picture_lines
from gui_harness.flows.recording.film import Film, Moment
from gui_harness.flows.recording.gestures import Clicked, Gatherer, Gesture, Pressed
from gui_harness.flows.recording.inputs import Input, Inputs
from gui_harness.flows.recording.targets import Namer
from gui_harness.flows.recording.transcript import Transcript
from gui_harness.flows.writing import Entry, flow_text
from gui_harness.language.parser import Parser
from gui_harness.memory.store import Store
from gui_harness.verbs import Type

_INTERRUPT = Chord("c", ("ctrl",))
# How long Ctrl-C may take to reach us as a signal.
_SIGNAL_SECONDS = 3.0
# A shorter secret would be found in other words by chance.
_SHORTEST_TO_HIDE = 4


@dataclass(frozen=True)
class Recording:
    text: str
    steps: int
    secret_names: tuple[str, ...]


@dataclass
class Recorder:
    desktop: Desktop
    screen: Screen
    sources: Mapping[str, Source]
    reader: TextReader
    store: Store
    parser: Parser
    notify: Callable[[str], None]
    _stopped_at: float | None = None

    def stop(self) -> None:
        """As Ctrl-C does. Any thread, and a signal handler, may call it."""
        self._stopped_at = time.time()

    def record(self, ready: Callable[[], None], announce: Callable[[str], None]) -> Recording:
        """Returns once the hotkey is pressed or `stop` is called. `announce` hears of each step as it is written."""
        # The first reading loads the recogniser, which would else hold up the film.
        self.screen.observe()
        film = Film(self.desktop, lambda: self.screen.observe(Depth.STRUCTURE))
        namer = Namer(self.sources, self.store, self.notify)
        with film.rolling(), closing(Inputs(self.desktop)) as inputs:
            windows = film.now().windows
            transcript = Transcript(
                self.desktop, namer, self.reader, self.parser, film.now, announce, self.notify, windows
            )
            ready()
            try:
                for gesture in self._without_the_way_out(self._gestures(inputs, film)):
                    transcript.add(gesture)
                transcript.arrive(film.now())
            except HarnessError as error:
                film.fault = error
        if film.fault:
            self.notify(f"The recording ended early. {film.fault}")
        return self._written(transcript)

    def _gestures(self, inputs: Inputs, film: Film) -> Iterator[Gesture]:
        queue: SimpleQueue[tuple[Input, Moment] | None] = SimpleQueue()
        threading.Thread(target=_pair_with_film, args=(inputs, film, queue), daemon=True).start()
        gatherer, last = Gatherer(), None
        while last is None:
            try:
                paired = queue.get(timeout=0.2)
            except Empty:
                last = film.now() if self._stopped_at or film.fault else None
                continue
            if paired is None or (paired[0].kind == "key" and Chord(paired[0].name, paired[0].modifiers) == HOTKEY):
                last = paired[1] if paired else film.now()
            else:
                yield from gatherer.feed(*paired)
        yield from gatherer.finish(last)

    def _without_the_way_out(self, gestures: Iterator[Gesture]) -> Iterator[Gesture]:
        """Going to a terminal and pressing Ctrl-C there is no part of the demonstration."""
        held: list[Gesture] = []
        for gesture in gestures:
            held.append(gesture)
            if not _leads_out(gesture):
                yield from held
                held.clear()
        last = held[-1] if held else None
        if not (isinstance(last, Pressed) and self._stopped_at and self._stopped_at - last.time < _SIGNAL_SECONDS):
            yield from held
        elif last.count > 1:
            yield replace(last, count=last.count - 1)

    def _written(self, transcript: Transcript) -> Recording:
        if not transcript.entries:
            raise HarnessError("Nothing was recorded, so no flow was written.", reason="empty")
        names = tuple(transcript.secrets.values())
        hidden = {name: text for text, name in transcript.secrets.items() if len(text.strip()) >= _SHORTEST_TO_HIDE}
        entries = [self._scrubbed(entry, Secrets(hidden)) for entry in transcript.entries]
        heading = ["Recorded from a demonstration."]
        if names:
            heading.append(f"It needs: {' '.join(f'--secret {name}' for name in names)}")
        if transcript.remark:
            heading.append(f"At the end: {transcript.remark}")
        typed = [each.step.action.text for each in entries if isinstance(each.step.action, Type)]
        pictures = picture_lines(self.store, transcript.namer.pictured)
        text = flow_text("\n".join(heading), entries, [*typed, *transcript.secrets], pictures)
        return Recording(text, len(entries), names)

    def _scrubbed(self, entry: Entry, secrets: Secrets) -> Entry:
        """A secret may have shown later, as in a field that was told to reveal it."""
        text = _redact_quotations(entry.step.text, secrets)
        return replace(entry, step=self.parser.parse_one(text), remark=secrets.redact(entry.remark))


def _redact_quotations(step: str, secrets: Secrets) -> str:
    masked = Masked(step)
    return "".join(secrets.redact(masked.written(c)) if masked.is_quoted(c) else masked.written(c) for c in masked.text)


def _pair_with_film(inputs: Inputs, film: Film, queue: SimpleQueue[tuple[Input, Moment] | None]) -> None:
    way: list[Point] | None = None
    for event in inputs:
        if event.kind == "move":
            film.pointer = event.point
            if way is not None:
                way.append(event.point)
            continue
        queue.put((replace(event, way=tuple(way or ())), film.before(event.time)))
        way = [] if event.kind == "press" else None if event.kind == "release" else way
    queue.put(None)


def _leads_out(gesture: Gesture) -> bool:
    if isinstance(gesture, Clicked):
        window = gesture.moment.window_at(gesture.point)
        return window is not None and (is_terminal(window.app) or window.kind == "dock")
    return isinstance(gesture, Pressed) and (gesture.chord == _INTERRUPT or gesture.chord == Chord("tab", ("alt",)))
