"""Verbs that tick boxes, choose from lists and select text."""

from __future__ import annotations

import re
from dataclasses import dataclass

from gui_harness.controls import carets, choices, drivers, tags
from gui_harness.core.effect import Effect, joined
from gui_harness.core.errors import TargetNotFound
from gui_harness.core.keys import Chord
from gui_harness.core.quoting import Masked
from gui_harness.core.verb import Form, Parts, Verb
from gui_harness.engine.step_context import StepContext
from gui_harness.grounding.caret import is_text_position
from gui_harness.grounding.element.candidates import is_content
from gui_harness.language.steps import Items
from gui_harness.verbs.keyboard import Press


@dataclass(frozen=True)
class Select(Verb):
    items: Items
    source: str = ""

    forms = (
        Form("select", "select {text} from {target}", "opens a list and chooses from it"),
        Form("select_text", "select {where:words}", "as in \"the word 'cat' on line 2\""),
    )
    starts = "select|choose|pick|highlight"
    wordings = (
        r"select (?P<all>all|everything)(?: (?:the )?text)?",
        rf"(?:{starts}) (?P<text>.+) from (?P<target>(?!.+ (?<!next )(?:to|through) ).+)",
        rf"(?:{starts}) (?P<text>.+) in (?P<target>.+ (?:list|menu|drop-?down|combo ?box))",
        rf"(?:{starts}) (?P<where>.+)",
    )

    @classmethod
    def read(cls, parts: Parts) -> Verb:
        if parts.raw("all"):
            return Press((Chord("a", ("ctrl",)),))
        return cls(_items(parts, "where" if parts.raw("where") else "text"), parts.target())

    @property
    def targets(self) -> tuple[str, ...]:
        return (self.source,) if self.source else (self.items.whole,) * (len(self.items.parts) == 1)

    def perform(self, turn: StepContext) -> Effect | str:
        if self.source:
            return drivers.choose(turn, turn.find(self.source, "choose"), self.items)
        if not self.items.parts:
            return choices.require_nothing_chosen(turn)
        if is_text_position(self.items.whole):
            return carets.select(turn, turn.find(self.items.whole, "caret"))
        wanted = choices.descriptions(turn, self.items, "select")
        return joined([_select_one(turn, each, adding=n > 0) for n, each in enumerate(wanted)])


@dataclass(frozen=True)
class Check(Verb):
    items: Items
    on: bool

    forms = (Form("check", "check {target}"), Form("uncheck", "uncheck {target}", fixed={"off": "uncheck"}))
    starts = "(?:un)?check|(?:un)?tick|deselect"
    hint = 'To test something, write: expect "Ready".'
    wordings = (r"(?:(?P<off>uncheck|untick|deselect)|check|tick) (?!(?:that|if|whether)\b)(?P<target>.+)",)

    @classmethod
    def read(cls, parts: Parts) -> Verb:
        return cls(_items(parts, "target"), not parts.raw("off"))

    @property
    def targets(self) -> tuple[str, ...]:
        return (self.items.whole,) * (len(self.items.parts) == 1)

    def perform(self, turn: StepContext) -> Effect | str:
        if not self.on and (source := self._source(turn)):
            *parts, last = self.items.parts
            wanted = [*parts, last.removesuffix(f" from {source}")]
            return joined([tags.remove(turn, turn.find(source, "choose"), each) for each in wanted])
        descriptions = choices.descriptions(turn, self.items, "check")
        return joined([self._set(turn, each) for each in descriptions]) or "nothing to do"

    def _source(self, turn: StepContext) -> str:
        """The list in `deselect Travel from Tags`, unless all that is a label."""
        head, _, source = Masked(self.items.whole).text.rpartition(" from ")
        if not head or _ticked(turn, self.items.whole):
            return ""
        return Masked(self.items.whole).written(source)

    def _set(self, turn: StepContext, description: str) -> Effect:
        if not self.on and (holder := tags.holder_of(turn, description)) and not _ticked(turn, description):
            return tags.remove(turn, holder, description)
        return drivers.tick(turn, turn.find(description, "check"), self.on)


def _ticked(turn: StepContext, description: str) -> bool:
    """Whether a tick box has this name."""
    try:
        element = turn.find(description, "check", 0, use_model=False).location.element
    except TargetNotFound:
        return False
    return element is not None and element.role in ("checkbox", "switch", "menuitem")


def _items(parts: Parts, name: str) -> Items:
    if parts.raw(name) == "nothing":
        return Items("", ())
    pieces = re.split(r" ?, ?(?:and )?| and ", parts.raw(name))
    return Items(parts.target(name), tuple(parts.masked.written(piece) for piece in pieces if piece))


def _select_one(turn: StepContext, description: str, *, adding: bool) -> Effect | str:
    try:
        found = turn.find(description, "select")
    except TargetNotFound as refusal:
        try:
            return carets.select(turn, turn.find(description, "caret", 0))
        except TargetNotFound:
            raise refusal from None
    element = found.location.element
    # An editor that has only just opened may not yet have described itself.
    is_called_text = re.match(r"(?:the )?text \W", description) and element and element.role == "text"
    if element and (is_called_text or is_content(element, found.scene)):
        return carets.select(turn, turn.find(description, "caret"))
    return choices.pick(turn, found, adding=adding)
