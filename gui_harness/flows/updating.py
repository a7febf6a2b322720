"""Writes the repairs of a successful replay back into its flow, and keeps the old file."""

from __future__ import annotations

import difflib
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from gui_harness.core.errors import HarnessError
from gui_harness.core.events import Event, RunFinished
from gui_harness.core.files import write_whole
from gui_harness.core.textfile import decode
from gui_harness.flows.pictures import picture_lines, without_pictures
from gui_harness.flows.reading import Flow, read_flow
from gui_harness.flows.saving import Composer
from gui_harness.flows.writing import Entry, step_lines
from gui_harness.language.checking import variables_in
from gui_harness.language.steps import Step, flatten
from gui_harness.planners.replanning import Stretch
from gui_harness.verbs import Expect


@dataclass
class FlowUpdater:
    """Only the lines that were repaired change. A flow that this one calls is left as it is."""

    composer: Composer
    flow: Flow
    stretches: Sequence[Stretch]

    def __call__(self, event: Event) -> None:
        self.composer.watcher(event)
        if isinstance(event, RunFinished) and event.result.success:
            try:
                self.composer.tell(self._update())
            except (HarnessError, OSError) as error:
                self.composer.tell(f"The flow was not updated. {error}")

    def _update(self) -> str:
        path = self.flow.path
        source, old = self.flow.sources[str(path)], path.read_bytes()
        if decode(old).splitlines() != source.splitlines():
            raise HarnessError("It was edited during the replay.")
        before = without_pictures(source).replace("\r\n", "\n").rstrip("\n").split("\n")
        after = self._edited(before)
        if after == before and not self.composer.pictures:
            return "The flow needed no update."
        carried = [name for each in self.flow.pictures if each.path == path for name in each.names()]
        pictures = picture_lines(self.composer.watcher.anchoring.store, [*carried, *self.composer.pictures])
        text = "\n".join([*after, "", *pictures] if pictures else after) + "\n"
        # Nothing is written that would not be read.
        read_flow(path, self.composer.parser, {**self.flow.sources, str(path): text})
        kept = next(name for name in _old_names(path) if not name.exists())
        write_whole(kept, old, private=not path.stat().st_mode & 0o077)
        write_whole(path, text.replace("\n", "\r\n" if b"\r\n" in old else "\n").encode(errors="replace"))
        changes = list(difflib.unified_diff(before, after, n=0, lineterm=""))[2:] or ["Only its pictures changed."]
        return "\n".join([f'The flow was updated, and the old one is "{kept}".', *changes])

    def _edited(self, lines: Sequence[str]) -> list[str]:
        edited = list(lines)
        for step, words in self._reworded():
            span = _span(step, step)
            edited[span] = "\n".join(edited[span]).replace(step.text, words, 1).split("\n")
        # From the last line up, so that each number still holds.
        for span, new in map(self._of_stretch, reversed(self.stretches)):
            edited[span] = new
        return edited

    def _of_stretch(self, stretch: Stretch) -> tuple[slice, list[str]]:
        composer, replaced, check = self.composer, stretch.replaced, stretch.check
        if not self._is_own((*replaced, check)[0]):
            raise HarnessError("The path changed at a check that is not in its file.")
        seen = [each for each in composer.watcher.steps if each.performed.record.number in stretch.numbers]
        entries = list(composer.entries(seen, ""))
        while entries and isinstance(entries[-1].step.action, Expect):
            entries.pop()
        first = next((index for index, each in enumerate(entries) if each.step.acts), None)
        if first is not None and any(step.irreversible for step in replaced):
            # Nothing says which of the model's steps is that one, so a replay asks before the first.
            text = f"irreversibly {entries[first].step.text.removeprefix('irreversibly ')}"
            entries[first] = replace(entries[first], step=composer.parser.parse_one(text))
        *lines, _ = step_lines([*entries, Entry(check)], composer.changing(entries))
        span = _span(replaced[0], replaced[-1]) if replaced else slice(check.line - 1, check.line - 1)
        self._require_whole_lines(replaced or [check])
        return span, lines

    def _reworded(self) -> list[tuple[Step, str]]:
        """A target with a variable in it means something else in each run, so only its own words are right."""
        found = {}
        for performed in self.composer.watcher.history:
            step = performed.step
            repaired = performed.record.repair and not performed.error and self._is_own(step)
            if repaired and not any(map(variables_in, step.action.targets)):
                saved, _ = self.composer.as_saved(performed, {}, reword=True)
                if saved.text == step.text:
                    self.composer.pictures += performed.remembered
                else:
                    found[step.line, step.text] = step, saved.text
        return list(found.values())

    def _is_own(self, step: Step) -> bool:
        return step.file == str(self.flow.path)

    def _require_whole_lines(self, steps: Sequence[Step]) -> None:
        lines = {step.line for step in steps}
        if sum(self._is_own(each) and each.line in lines for each in flatten(self.flow.steps)) > len(steps):
            raise HarnessError(f"Put each step of lines {min(lines)} to {max(lines)} on a line of its own.")


def _span(first: Step, last: Step) -> slice:
    return slice(first.line - 1, last.line + last.text.count("\n"))


def _old_names(path: Path) -> Iterator[Path]:
    return (path.with_name(f"{path.name}.old{number if number > 1 else ''}") for number in itertools.count(1))
