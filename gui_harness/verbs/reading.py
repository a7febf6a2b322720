"""Verbs that only look: `read`, `expect` and `wait`."""

from __future__ import annotations

import re
from dataclasses import dataclass

from gui_harness.controls import containers, drivers, sheets, tables
from gui_harness.core.cells import ADDRESS, parse_range
from gui_harness.core.desktop import Capability
from gui_harness.core.effect import Effect
from gui_harness.core.errors import ActionFailed, AmbiguousTarget, HarnessError, TargetNotFound
from gui_harness.core.quoting import VARIABLE
from gui_harness.core.scene import Depth
from gui_harness.core.verb import Form, Parts, Verb
from gui_harness.engine.step_context import StepContext
from gui_harness.grounding.element.refusals import describe_dialog
from gui_harness.language.patterns import SECONDS
from gui_harness.language.steps import Condition, Observation
from gui_harness.verbs.fact_wordings import FACTS
from gui_harness.verbs.facts import Fact, Finding, TextShown, short
from gui_harness.verbs.stored import FileHolds
from gui_harness.verbs.tables import NAME, keep

_CELLS = re.compile(rf"(?:the )?(?:cells|range) ((?:{ADDRESS}|[a-z]*{VARIABLE})(?:(?::| to )\S+)?)", re.IGNORECASE)


@dataclass(frozen=True)
class Read(Verb):
    """With no target, it reads the clipboard."""

    target: str
    name: str

    forms = (Form("read", "read {target} as {name}", "keeps its text or a table's rows, for later as ${NAME}"),)
    acts = False
    hint = "Give the value a name: read the Total field as total. For pages, end with: clicking Next for more."
    wordings = (rf"read (?:the clipboard|(?P<target>.+)) as {NAME}",)

    @classmethod
    def read(cls, parts: Parts) -> Verb:
        return cls(parts.target(), parts.text("name").removeprefix("${").removesuffix("}"))

    @property
    def needs(self) -> tuple[Capability, ...]:
        return () if self.target else ("clipboard",)

    @property
    def sets(self) -> tuple[str, ...]:
        return (self.name,)

    def perform(self, turn: StepContext) -> Effect | str:
        outcome = self._read(turn)
        # Any scrolling or selecting was only to see, and is undone.
        turn.touched = False
        return outcome

    def _read(self, turn: StepContext) -> Effect | str:
        run = turn.run
        if cells := _CELLS.fullmatch(self.target):
            if (wanted := parse_range(written := turn.fill(cells[1]).replace(" to ", ":"))) is None:
                raise ActionFailed(f'"{written}" is no range of cells. Write one such as A1:C20.')
            return keep(turn, self.name, sheets.read_range(turn, sheets.find_sheet(turn), wanted))
        document = containers.is_whole_document(self.target)
        value = containers.read_document(turn) if document else None
        if not self.target:
            value = run.desktop.read_clipboard()
        elif value is None:
            found = tables.locate(turn, self.target)
            element = turn.commit(found, activates=False).element
            if element and tables.recognises(element):
                return keep(turn, self.name, tables.read(turn, found, self.target))
            # A field is a part of a document at most, and pixels show a part of one.
            if element and not (document and (element.role == "field" or element.live is None)):
                value = drivers.read(turn, element, scrolling=True)
        if value is None:
            raise HarnessError("No text can be read there.", reason="not_found")
        run.assign(self.name, value)
        return f'{self.name} is "{short(run.secrets.redact(value))}"'


@dataclass(frozen=True)
class Pause(Verb):
    seconds: float

    forms = (Form("wait", "wait {seconds:number} seconds"),)
    acts, hint = False, 'Say what for: wait for "Ready".'
    wordings = (rf"wait (?:for )?{SECONDS}",)

    @classmethod
    def read(cls, parts: Parts) -> Verb:
        return cls(float(parts.raw("seconds")))

    def perform(self, turn: StepContext) -> str:
        turn.run.control.sleep(self.seconds)
        return f"waited {self.seconds:g} s"


@dataclass(frozen=True)
class Expect(Condition):
    fact: Fact
    holds: bool = True
    seconds: float | None = None

    forms = (
        Form("expect_cell", "expect cell {cell:words} in the file {file} to be {equals}", "as a spreadsheet shows it"),
        Form("expect_size", "expect the picture {file} to be {width:number} by {height:number} pixels"),
        Form("expect_changed", "expect the file {changed} to have changed", "since the task began"),
        Form("expect_folder", "expect the folder {folder} to exist"),
        Form("expect_in_file", "expect the file {file} to contain {contains}"),
        Form("expect_whole_file", "expect the file {file} to be {equals}"),
        Form("expect_file", "expect the file {file} to exist"),
        Form("expect_no_file", "expect the file {file} not to exist", fixed={"no": "no"}),
        Form("expect_window", "expect the window {window}"),
        Form("expect", "expect {text}"),
        Form("expect_no", "expect no {text}", fixed={"no": "no"}),
    )
    wordings = (
        rf"wait up to {SECONDS} for (?P<what>.+)",
        rf"(?:expect|wait for) (?P<what>.+?)(?: (?:within|for up to) {SECONDS})?",
    )

    @property
    def needs(self) -> tuple[Capability, ...]:
        return getattr(self.fact, "needs", ())

    @classmethod
    def read(cls, parts: Parts) -> Verb | None:
        given = {name: parts.raw(name) for name in parts.groups if parts.raw(name)}
        form = next((each for each in cls.forms if given.keys() == {*each.arguments, *each.fixed}), None)
        meaning = FACTS.read(form.write(given).removeprefix("expect ") if form else parts.raw("what"), parts.masked)
        return meaning and cls(*meaning, float(parts.raw("seconds")) if parts.raw("seconds") else None)

    def observe(self, turn: StepContext, *, everywhere: bool = False) -> Observation:
        return self._observation(turn, self._examine(turn, everywhere=everywhere))

    def judge(self, turn: StepContext) -> tuple[bool | None, str]:
        # Or `if "X" is shown` and its opposite would both be false below the fold.
        finding = self._examine(turn, everywhere=True)
        turn.run.interruptions.accept(self._observation(turn, finding).windows)
        # A file that is not there yet holds nothing.
        holds = bool(finding.holds) if isinstance(self.fact, FileHolds) else finding.holds
        return None if holds is None else holds == self.holds, finding.seen

    def _examine(self, turn: StepContext, *, everywhere: bool = False) -> Finding:
        try:
            finding = self.fact.examine(turn)
        except (TargetNotFound, AmbiguousTarget) as refusal:
            return Finding(None, str(refusal).rstrip("."))
        if isinstance(self.fact, TextShown) and not finding.holds and (everywhere or not self.holds):
            return self.fact.out_of_view(turn) or finding
        return finding

    def _observation(self, turn: StepContext, finding: Finding) -> Observation:
        text = getattr(self.fact, "text", None)
        empty = text is not None and not turn.fill(text) and not getattr(self.fact, "whole", False)
        if finding.holds != self.holds or not self.holds:
            return Observation(finding.holds == self.holds, empty=empty)
        wanted = turn.shown(self.fact.text) if isinstance(self.fact, TextShown) else ""
        windows = (*finding.windows, *(each.window for each in finding.elements))
        return Observation(True, wanted, finding.signs, tuple(each.box for each in finding.elements), windows, empty)

    def perform(self, turn: StepContext) -> str:
        default = turn.seconds if turn.step.optional else turn.run.timeout
        if not self.holds:
            # What should be absent may only be late.
            turn.run.calm("press", 0.3)
        for _ in turn.run.screen.tries(default if self.seconds is None else self.seconds):
            finding = self._examine(turn)
            if finding.holds == self.holds:
                turn.observed = self._observation(turn, finding)
                return f"{finding.seen}, which proves nothing" if turn.observed.empty else finding.seen
            turn.lapsed = True
        scene = turn.run.screen.observe(Depth.TEXT)
        dialog = next((each for each in reversed(scene.windows) if each.kind == "dialog"), None)
        seen = f"{finding.seen[0].upper()}{finding.seen[1:]}."
        if isinstance(self.fact, FileHolds) and self.holds and (other := self.fact.namesake(turn)):
            seen += f' There is a "{other}", in the home folder. Give the program the whole path to save it at.'
        raise HarnessError(f"{seen} {describe_dialog(dialog, scene)}" if dialog else seen, reason="expectation")
