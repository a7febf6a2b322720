"""Hands a model the one stretch of a flow whose path has changed, up to the flow's next check."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from gui_harness.core.errors import HarnessError
from gui_harness.core.events import ApprovalRequest, Notice
from gui_harness.core.model import Asker
from gui_harness.engine.loop import Loop
from gui_harness.engine.run_context import RunContext
from gui_harness.engine.step_context import StepContext
from gui_harness.language.parser import Parser
from gui_harness.language.steps import Step
from gui_harness.models.prompts import load_prompt
from gui_harness.planners.by_model import ModelPlanner, awaits_a_window
from gui_harness.verbs import Expect

# Any other failure is not a change of path, or has left a value in doubt.
_CHANGED_PATH = ("not_found", "blocked", "expectation")
_MOST_STRETCHES = 3
_MOST_STEPS = 20
_STEPS_BEFORE = 10


@dataclass(frozen=True)
class Stretch:
    """The flow's steps that a model's took the place of, the check that ends them, and what ran instead, by number."""

    replaced: Sequence[Step]
    check: Step
    numbers: range


@dataclass
class Replanner:
    model: Asker
    parser: Parser
    max_steps: int
    stretches: list[Stretch]

    def __call__(self, loop: Loop, ahead: Sequence[Step]) -> int:
        failed, run = loop.history[-1], loop.run
        if failed.error is None or failed.error.reason not in _CHANGED_PATH or failed.step.within or run.dry_run:
            return 0
        end = _end_of_stretch(run, ahead) if len(self.stretches) < _MOST_STRETCHES else None
        if end is None:
            run.emit(Notice("The model was not asked: no check ahead would show that it had found another way."))
            return 0
        steps, check = ahead[:end], ahead[end]
        for step in (each for each in steps if each.irreversible):
            run.guard.require_approval(
                ApprovalRequest(step.text, "a model is to do this irreversible step its own way")
            )
        run.emit(Notice(f"The path has changed at line {ahead[0].line}. The model takes it up to `{check.text}`."))
        task = load_prompt(f"{__package__}.prompts", "stretch").format(
            done="\n".join(each.record.step for each in loop.history[-_STEPS_BEFORE - 1 : -1]) or "(none)",
            steps="\n".join(each.text for each in steps) or "(none: only what is in the check's way is left to do)",
            check=check.text,
        )
        loop.checks.upcoming = None
        ending = ModelPlanner(task, self.model, self.parser, self.max_steps, [check], loop)()
        if ending.status != "done":
            raise HarnessError(
                f"Step {failed.record.number} failed: {failed.record.step}\n{failed.record.evidence}\n"
                f"The model found no other way. {ending.summary}",
                reason=ending.reason,
            )
        self.stretches.append(Stretch(steps, check, range(failed.record.number, len(loop.history) + 1)))
        return end + 1


def _end_of_stretch(run: RunContext, ahead: Sequence[Step]) -> int | None:
    """The next check that does not hold yet. Of the checks that failed, only one for a window may be passed over."""
    if not ahead[0].acts and not awaits_a_window(ahead[0]):
        # With nothing in its way, it says that the work went wrong.
        blocked = any(each.kind == "dialog" for each in run.screen.windows())
        return 0 if blocked and isinstance(ahead[0].action, Expect) else None
    for index, step in enumerate(ahead[:_MOST_STEPS]):
        if step.body or step.action.sets:
            return None
        check = step.action if index and not step.optional else None
        if isinstance(check, Expect) and not check.observe(StepContext(run, step, 0)).met:
            return index
    return None
