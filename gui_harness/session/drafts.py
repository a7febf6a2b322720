"""Steps that are still being written: what the parser makes of them, and a part of them to run."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import Path
from typing import Any

from gui_harness.core.errors import UsageError
from gui_harness.core.result import Result
from gui_harness.core.table import TextTable
from gui_harness.flows.reading import Flow
from gui_harness.language.blocks import Do, ForEach, Otherwise, Repeat
from gui_harness.language.checking import WORK_FOLDER, names_used, needed_variables, variables_in
from gui_harness.language.steps import NotSteps, Step, flatten
from gui_harness.session.run import Run
from gui_harness.session.session import Session


@dataclass(frozen=True)
class Draft:
    """`saved_as` is the file of a flow, whose text this stands in for. A task has none."""

    session: Session
    text: str
    saved_as: Path | None = None

    @property
    def _path(self) -> Path:
        return self.saved_as or (self.session.settings.work_dir or Path()).expanduser() / ".task"

    def flow(self) -> Flow:
        return self.session.read_flow(self._path, {str(self._path): self.text})

    def check(self, expect: Sequence[str]) -> dict[str, Any]:
        """The steps in the order of their lines, and the variables to ask for, which an error leaves unknown."""
        report: dict[str, Any] = {"steps": [], "variables": None, "error": None, "for_model": False}
        if all(line.lstrip()[:1] in ("", "#") for line in self.text.splitlines()):
            return {**report, "variables": []}
        try:
            steps = self.flow().steps
            needed = needed_variables([*steps, *map(self.session.parse_check, expect)])
        except UsageError as error:
            if isinstance(error, NotSteps) and self.session.planning_model and not self.saved_as:
                named = variables_in("\n".join([self.text, *expect]))
                return {**report, "variables": self._to_ask(named), "for_model": True}
            # The parser puts an error's place before it.
            placed = re.fullmatch(rf"(?:{re.escape(str(self._path))}, line (\d+): )?(.*)", str(error), re.DOTALL)
            assert placed is not None
            return {
                **report,
                "error": {"line": placed[1] and int(placed[1]), "message": self.session.redact(placed[2])},
            }
        return {**report, "steps": [_described(each) for each in _own(steps)], "variables": self._to_ask(list(needed))}

    def run_part(self, run: Run, index: int, *, alone: bool, earlier: Iterable[Result]) -> Result:
        """The step at that index of `check`'s list, alone or with all that would follow it.

        It has the values that the steps above it set in the `earlier` runs, of which the newest comes last.
        """
        flow = self.flow()
        own = _own(flow.steps)
        if index >= len(own):
            raise UsageError(f"There are only {len(own)} steps.")
        start, name = own[index], self.saved_as.stem if self.saved_as else "the task"
        above = list(takewhile(lambda step: step is not start, flatten(flow.steps)))
        values, tables = self._set_by(above, earlier)
        part = replace(flow, steps=(start,) if alone else _onward(flow.steps, start))
        title = f"Line {start.line} of {name}" if alone else f"From line {start.line} of {name}"
        return replace(run, carried=values, tables=tables).flow(part, title=title, whole=not alone)

    def _set_by(self, steps: Sequence[Step], results: Iterable[Result]) -> tuple[dict[str, str], dict[str, TextTable]]:
        source: dict[str, Result] = {}
        for result in results:
            done = {record.step for record in result.history if record.outcome == "done"}
            source |= {name: result for step in steps if step.text in done for name in step.action.sets}
        # A result holds a secret's name in its place, which must not be typed.
        secrets = set(self.session.secret_names)
        kept = [(name, of) for name, of in source.items() if secrets.isdisjoint(variables_in(of.values.get(name, "")))]
        values = {name: result.values[name] for name, result in kept if name in result.values}
        tables = {name: TextTable.from_records(result.tables[name]) for name, result in kept if name in result.tables}
        return values, tables

    def _to_ask(self, names: Sequence[str]) -> list[str]:
        return [name for name in dict.fromkeys(names) if name not in ("", WORK_FOLDER, *self.session.secret_names)]


def _own(steps: Sequence[Step]) -> list[Step]:
    """Each step that is written here. An `otherwise` is no step by itself, and those of a called flow are elsewhere."""
    found = []
    for step in steps:
        found += [] if isinstance(step.action, Otherwise) else [step]
        found += [] if isinstance(step.action, Do) else _own((*step.body, *step.otherwise))
    return found


def _described(step: Step) -> dict[str, Any]:
    place = {"line": step.line, "last_line": step.line + step.text.count("\n")}
    needs = [name for each in flatten([step]) for name in names_used(each.action)]
    return {**place, "text": step.text, "targets": step.action.targets, "needs": needs}


def _onward(steps: Sequence[Step], start: Step) -> tuple[Step, ...]:
    for index, step in enumerate(steps):
        if step is start:
            return tuple(steps[index:])
        if inner := _onward(step.body, start) or _onward(step.otherwise, start):
            if isinstance(step.action, ForEach | Repeat):
                raise UsageError(
                    f"Line {start.line} is inside the loop of line {step.line}, and a loop cannot begin midway. "
                    f"Run from line {step.line}, which begins at its first round, or run this step alone."
                )
            return (*inner, *steps[index + 1 :])
    return ()
