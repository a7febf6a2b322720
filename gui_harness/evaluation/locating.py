"""Scores look-ups on screenshots, through the same `Harness.locate` that users call."""

from __future__ import annotations

import math
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, ClassVar
from uuid import uuid4

from gui_harness.core.errors import (
    AmbiguousTarget,
    ModelError,
    PluginUnavailable,
    Stopped,
    TargetNotFound,
    UnusableReply,
    UsageError,
)
from gui_harness.core.events import Event, Notice
from gui_harness.core.quoting import escape
from gui_harness.core.target import Target
from gui_harness.evaluation.labels import Corner, Label, Size
from gui_harness.evaluation.pictures import picture_of
from gui_harness.evaluation.suite import Choices, Record, Sample, Worker
from gui_harness.grounding.asking.setup import require_model
from gui_harness.grounding.cascade import MOST_TARGET_CHARACTERS
from gui_harness.harness import Harness
from gui_harness.models.client import ASKING_AGAIN
from gui_harness.models.provider_faults import RequestRefused
from gui_harness.plugins.registry import describe_fault


@dataclass(frozen=True, kw_only=True)
class Question(Sample):
    """`label` is None where the right answer is to refuse. `size` is the image's, as the label takes it to be."""

    image: Path
    label: Label | None
    size: Size | None = None
    # The file or program in the screenshot, where the set says so.
    source: str = ""

    @property
    def fingerprint(self) -> str:
        return f"{self.id} {self.instruction} {self.image.name} {self.label} {self.size}"


class GroundingSet(ABC):
    """A `Suite` of questions about screenshots."""

    # Whether its protocol also asks for turns and distances.
    precise: ClassVar[bool] = False

    def __init__(self, choices: Choices) -> None:
        self.choices = choices

    @abstractmethod
    def samples(self) -> Sequence[Question]: ...

    @contextmanager
    def open(self, arguments: Mapping[str, Any]) -> Iterator[Worker]:
        with closing(_Locator(arguments, self.choices, self.precise)) as locator:
            locator.check_grounder()
            yield locator.score


class _Locator:
    """Keeps the `Harness` of the latest screenshot, so that its rows share one reading."""

    def __init__(self, arguments: Mapping[str, Any], choices: Choices, precise: bool) -> None:
        self._choices, self._precise = choices, precise
        self._listener = arguments.get("on_event") or (lambda event: None)
        # No memory has this name, and a look-up learns nothing.
        self._arguments = {**arguments, "app": f"evaluation-{uuid4().hex}", "on_event": self._hear}
        # Its desktop is never opened. It owns the OCR engines, which outlive each screenshot.
        self._lender = self._gui = self._harness("")
        self._image: Path | None = None
        self._unusable = 0

    def close(self) -> None:
        self._gui.close()
        self._lender.close()

    def check_grounder(self) -> None:
        session, name = self._lender.session, self._choices.grounder
        if name is not None:
            session.registry.named("grounder", name)
        if name in ("point", "zoom", "crosshair"):
            require_model(session.context(name), name, sight=name != "point")

    def score(self, question: Question) -> Record:
        started = time.monotonic()
        if fault := self._show(question):
            return Record("error", fault, "bad_sample", turns=(False,) * self._precise)
        session, self._unusable = self._gui.session, 0
        # A cascade drops a grounder that failed once, which would tie a score to the order of the rows.
        session.start_afresh()
        record = self._judge(question, self._attempt(question))
        seconds = time.monotonic() - started
        picture = None if record.outcome == "hit" else self._picture(question, record.point)
        return replace(record, usage=session.usage, seconds=seconds, unusable_replies=self._unusable, picture=picture)

    def _harness(self, image: Path | str) -> Harness:
        return Harness(**{**self._arguments, "desktop": f"image:{image}"})

    def _hear(self, event: Event) -> None:
        if isinstance(event, Notice) and event.message.startswith(ASKING_AGAIN):
            self._unusable += 1
        else:
            self._listener(event)

    def _show(self, question: Question) -> str:
        """Open the question's screenshot, or say why it cannot be asked."""
        if not 0 < len(question.instruction.strip()) <= MOST_TARGET_CHARACTERS:
            return f"The instruction is empty, or over the limit of {MOST_TARGET_CHARACTERS:,} characters."
        if question.image != self._image:
            old, self._image, self._gui = self._gui, None, self._harness(question.image)
            if old is not self._lender:
                old.session.discard()
            self._gui.session.supply(ocr_engines=self._lender.session.ocr_engines)
            try:
                self._gui.session.capture()
            except UsageError as error:
                return str(error)
            self._image = question.image
        return ""

    def _attempt(self, question: Question) -> Record:
        """An answer is `wrong` until it is judged."""
        try:
            return self._told_of_misses(question) if self._choices.label_feedback else self._locate(question)
        except TargetNotFound as refusal:
            return Record("refused", str(refusal))
        except AmbiguousTarget as refusal:
            return Record("refused", str(refusal), "tie")
        except UnusableReply as error:
            self._unusable += 1
            return Record("error", str(error), "parse_failure")
        except ModelError as error:
            return Record("error", str(error), "request_refused" if isinstance(error, RequestRefused) else error.reason)
        except Exception as error:
            # A plugin that broke on this one sample has a cause. Any other fault of usage would meet every sample.
            broke = isinstance(error, PluginUnavailable) and error.__cause__
            if isinstance(error, UsageError | Stopped) and not broke:
                raise
            return Record("error", describe_fault(error), "crash")

    def _locate(self, question: Question) -> Record:
        found = self._gui.locate(question.instruction, grounder=self._choices.grounder)
        return Record("wrong", found.evidence, point=found.point, grounder=found.grounder)

    def _told_of_misses(self, question: Question) -> Record:
        target, scene = Target(escape(question.instruction)), self._gui.session.observe()
        for turn in self._crosshair().turns(target, scene, told_wrong=True):
            if self._hits(question, turn.point):
                break
        return Record("wrong", f"the answer of turn {turn.number}", point=turn.point, grounder="crosshair")

    def _judge(self, question: Question, record: Record) -> Record:
        label, point = question.label, record.point
        if label is None:
            return replace(record, outcome="hit", kind="") if record.outcome == "refused" else record
        hit = point is not None and self._hits(question, point)
        record = replace(record, outcome="hit") if hit else record
        if not self._precise:
            return record
        history = self._crosshair().history if self._choices.grounder == "crosshair" else []
        record = replace(record, turns=tuple(self._hits(question, turn.point) for turn in history) or (hit,))
        history.clear()
        if point is None:
            return record
        spot = self._in_label_units(question, point)
        to_box, to_centre = (round(distance, 2) for distance in (label.distance(spot), math.dist(spot, label.centre)))
        return replace(record, measures={"distance_to_box_px": to_box, "distance_to_centre_px": to_centre})

    def _crosshair(self) -> Any:
        return self._gui.session.builders("grounder")["crosshair"]()

    def _hits(self, question: Question, point: Corner) -> bool:
        return question.label is not None and question.label.is_hit(self._in_label_units(question, point))

    def _stretch(self, question: Question) -> Size:
        """Pixels of the file for one of the label's. They differ where a set's images were resized."""
        box = self._gui.session.capture().box
        width, height = question.size or (box.width, box.height)
        return box.width / width, box.height / height

    def _in_label_units(self, question: Question, point: Corner) -> Corner:
        across, down = self._stretch(question)
        return point[0] / across, point[1] / down

    def _picture(self, question: Question, point: Corner | None) -> bytes:
        across, down = self._stretch(question)
        outline = [(x * across, y * down) for x, y in question.label.outline] if question.label else []
        return picture_of(self._gui.session.capture().pixels, outline, point)
