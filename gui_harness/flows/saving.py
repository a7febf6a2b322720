"""Saves a task's run as a flow, once it has succeeded."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from gui_harness.core.errors import HarnessError, UsageError
from gui_harness.core.events import Event, Notice, RunFinished
from gui_harness.core.files import write_whole
from gui_harness.core.result import Result
from gui_harness.engine.executor import Performed
from gui_harness.flows import generalising
from gui_harness.flows.anchoring import Anchor
from gui_harness.flows.pictures import picture_lines, wordless
from gui_harness.flows.pruning import ObservedStep, prune
from gui_harness.flows.watching import Watcher
from gui_harness.flows.writing import Entry, flow_text, outline_text
from gui_harness.language.blocks import ForEach, Repeat
from gui_harness.language.checking import WORK_FOLDER
from gui_harness.language.parser import Parser
from gui_harness.language.steps import Step
from gui_harness.planners.picking import reworded
from gui_harness.verbs import Expect, Type

RUN_FLOW = "run.flow"
# A replay gives a slow check this many times as long as it took.
_PATIENCE = 3


@dataclass
class Composer:
    """Turns what was watched into a flow's entries."""

    watcher: Watcher
    parser: Parser

    def __post_init__(self) -> None:
        self.run = self.watcher.run
        # The names of the pictures that the entries so far need.
        self.pictures: list[str] = []

    def entries(self, observed: Sequence[ObservedStep], task: str) -> Iterator[Entry]:
        values = dict(self.run.variables)
        checked: set[str] = set()
        for seen in prune(_first_rounds(observed)):
            performed = seen.performed
            if isinstance(block := getattr(performed.step.action, "block", None), ForEach | Repeat):
                yield Entry(replace(performed.step, action=block))
                continue
            step, remark = self.as_saved(performed, values, reword=performed.step.by_model)
            values |= {name: self.run.captured[name] for name in step.action.sets if name in self.run.captured}
            if not isinstance(step.action, Expect):
                checked.clear()
            elif performed.step.by_model:
                if step.text in checked or not generalising.will_hold_again(step, task, values):
                    continue
                checked.add(step.text)
            if seen.failed:
                remark = (
                    "This step was reported as failed, and yet the task went on from what it did. Try the flow once."
                )
            yield Entry(
                replace(step, within=performed.step.within), performed.windows_before, performed.windows_after, remark
            )

    def changing(self, entries: Sequence[Entry]) -> list[str]:
        """Texts that may be others at a replay."""
        typed = [each.step.action.text for each in entries if isinstance(each.step.action, Type)]
        # Of the work folder's path, a title has the last part at most.
        values = {**self.run.values, WORK_FOLDER: self.run.work_dir.name}
        return [*values.values(), *(text for text in typed if len(text.split()) <= 3)]

    def as_saved(self, performed: Performed, values: dict[str, str], *, reword: bool) -> tuple[Step, str]:
        """The step, and what its reader should know. A person's own words are kept unless `reword`."""
        step, anchors = performed.step, self.watcher.anchors.get(performed.record.number, {})
        if reword:
            step = reworded(step, {old: new.words for old, new in anchors.items()}, self.parser)
        else:
            self.pictures += wordless(self.watcher.anchoring.store, performed.remembered)
        lost = Anchor("", remark="No picture of this step's target could be kept, so a replay may need --model.")
        kept = [anchor if anchor.words in step.action.targets else lost for anchor in anchors.values()]
        needed = [name for anchor in kept for name in anchor.pictures]
        text = self.run.secrets.redact(step.text)
        if step.by_model:
            text = generalising.with_variables(text, values, needed)
        if performed.guarded and not step.irreversible:
            text = f"irreversibly {text}"
        waits = isinstance(step.action, Expect) and step.by_model and " within " not in text
        if waits and performed.record.seconds > self.run.timeout / _PATIENCE:
            text += f" within {math.ceil(_PATIENCE * performed.record.seconds)} seconds"
        self.pictures += [*needed, *(name for anchor in kept for name in anchor.spares if name in text)]
        try:
            return self.parser.parse_one(text), " ".join(filter(None, (anchor.remark for anchor in kept)))
        except UsageError:
            raise HarnessError(f"Step {performed.record.number} cannot be written without its secret.") from None

    def tell(self, message: str) -> None:
        self.run.emit(Notice(self.run.secrets.redact(message)))


def _first_rounds(observed: Sequence[ObservedStep]) -> list[ObservedStep]:
    """A model's loop is written once, as its first round went."""
    if any(seen.failed and seen.performed.step.within for seen in observed):
        raise HarnessError("A loop was cut short, and a replay could not take it up at the same place.")
    first = [seen for seen in observed if all(block.round == 1 for block in seen.performed.step.within)]
    inside = [bool(seen.performed.step.within) for seen in first[1:]] + [False]
    return [seen for seen, ran in zip(first, inside, strict=False) if ran or not hasattr(seen.action, "block")]


@dataclass
class FlowSaver:
    """`copy_to` is where the user wants the flow."""

    composer: Composer
    copy_to: Path | None = None
    # The task's own steps. With a block among them, what ran is only one way through, so these are saved.
    written: Sequence[Step] = ()

    def __call__(self, event: Event) -> None:
        self.composer.watcher(event)
        if isinstance(event, RunFinished) and event.result.success:
            self._save(event.result)

    def _save(self, result: Result) -> None:
        try:
            data = self._text(result.task).encode(errors="replace")
        except HarnessError as error:
            self.composer.tell(f"No flow was saved. {error}")
            return
        for path, private in ((Path(result.run_dir, RUN_FLOW), True), (self.copy_to, False)):
            try:
                if path:
                    write_whole(path, data, private=private)
            except OSError as error:
                self.composer.tell(f'The flow could not be written to "{path}": {error.strerror}.')

    def _text(self, task: str) -> str:
        composer, watcher = self.composer, self.composer.watcher
        history, store, run = watcher.history, watcher.anchoring.store, composer.run
        if any(step.body for step in self.written) and all(
            each.step.ahead or not each.step.by_model for each in history
        ):
            guarded = {(each.step.line, each.step.text) for each in history if each.guarded}
            pictures = picture_lines(store, wordless(store, (name for each in history for name in each.remembered)))
            return run.secrets.redact(outline_text(self.written, guarded, run.work_dir, pictures))
        entries = list(composer.entries(watcher.steps, task))
        if not entries:
            raise HarnessError("The task took no step.")
        if self.copy_to:
            self._warn(entries)
        pictures = picture_lines(store, composer.pictures)
        return flow_text(f"Task: {task}", entries, composer.changing(entries), pictures)

    def _warn(self, entries: Sequence[Entry]) -> None:
        """Only someone who asked for the flow is told of its weak points."""
        tell = self.composer.tell
        for entry in entries:
            if entry.remark:
                tell(f"In the flow, `{entry.step.text}`: {entry.remark}")
        for performed in self.composer.watcher.history:
            if performed.error and performed.changed and performed.record.effect != "contradicted":
                step = performed.record.step
                tell(f"The flow leaves out `{step}`, which failed but changed the screen. Try the flow once.")
        for name in generalising.unused([entry.step.text for entry in entries], self.composer.run.variables):
            tell(f"No step of the flow uses ${{{name}}}. If one has its value, put the variable there.")
        for name in generalising.spelled_out([entry.step for entry in entries], self.composer.run.variables):
            tell(f"A target of the flow has the value of ${{{name}}} in its label, and will not follow another value.")
