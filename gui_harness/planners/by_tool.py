"""The planner that lets a provider's own computer-use tool drive. Each of its actions becomes one of our steps."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

from gui_harness.core.errors import BudgetExceeded, HarnessError, UnusableReply, UsageError
from gui_harness.core.events import ApprovalRequest, Notice
from gui_harness.core.frame import View
from gui_harness.core.geometry import Box
from gui_harness.core.scene import Scene
from gui_harness.engine.guard import Denied
from gui_harness.engine.loop import Ending, Loop
from gui_harness.language.parser import Parser
from gui_harness.language.steps import Step
from gui_harness.models.client import ModelClient
from gui_harness.models.computer_use import conversation_for
from gui_harness.models.computer_use.conversation import Action, Call, CallResult, Conversation, Turn
from gui_harness.models.images import encode, fit
from gui_harness.models.prompts import load_prompt
from gui_harness.planners import briefing
from gui_harness.planners.by_model import ask_user, briefly, is_final
from gui_harness.planners.looking import settled_scene
from gui_harness.planners.tool_steps import ToolSteps

# A conversation only grows, so that it can be cached. After this many pictures it starts again from a summary.
_MOST_PICTURES = 12
_STEPS_IN_SUMMARY = 40
_REMARKS_IN_SUMMARY = 8
# Turns in a row in which no step was done.
_MOST_IDLE_TURNS = 6
_MOST_VETOES = 2
_MOST_DENIALS = 2
_VERDICT = re.compile(r"^\W*(DONE|PARTIAL|INFEASIBLE|QUESTION)\b\W*", re.MULTILINE)
_GIVES_UP = re.compile(r"\b(?:can ?not|can['’]t|could ?n[o'’]t|unable|not able|failed|sorry)\b|\?\s*$", re.IGNORECASE)


def open_conversation(client: ModelClient) -> Conversation:
    return conversation_for(client.model, load_prompt(f"{__package__}.prompts", "computer_use"))


class _Ended(Exception):
    def __init__(self, ending: Ending) -> None:
        self.ending = ending


@dataclass
class ToolPlanner:
    task: str
    client: ModelClient
    talk: Conversation
    parser: Parser
    max_steps: int
    user_checks: Sequence[Step]
    loop: Loop
    _answers: list[str] = field(default_factory=list)
    _remarks: list[str] = field(default_factory=list)
    _denials: list[Denied] = field(default_factory=list)
    _vetoes: int = 0

    def __post_init__(self) -> None:
        self._run = self.loop.run
        self._steps = ToolSteps(self.parser, self._run)

    def __call__(self) -> Ending:
        self.loop.checks.add(self.user_checks)
        results: list[CallResult] = []
        feedback, pictures, idle = "", 0, 0
        try:
            while idle < _MOST_IDLE_TURNS:
                scene = settled_scene(self._run)
                view = fit(scene.frame, self.client.profile)
                picture = encode(view, self.client.profile)
                pictures += 1 + sum(result.image is not None for result in results)
                if results and pictures <= _MOST_PICTURES:
                    call = partial(self.talk.answer, results, picture)
                else:
                    opening, pictures = self._opening(feedback, results), 1
                    call = partial(self.talk.begin, opening, picture, (view.width, view.height))
                turn: Turn = self._run.phase("plan", "computer use", partial(self.client.counted, "plan", call))
                done = sum(each.touched for each in self.loop.history)
                self._remarks += [turn.text[:500]] if turn.text.strip() else []
                results = self._make_calls(turn, scene, view)
                feedback = "" if turn.calls else self._conclude(turn.text)
                idle = 0 if done < sum(each.touched for each in self.loop.history) else idle + 1
        except _Ended as end:
            return end.ending
        return Ending("failed", "no_progress", f"The model did nothing in {idle} turns in a row.")

    def _opening(self, feedback: str, results: Sequence[CallResult]) -> str:
        history, remarks = self.loop.history, self._remarks[-_REMARKS_IN_SUMMARY:]
        sections = {
            "THE USER'S ANSWERS": "\n".join(self._answers),
            "THE USER'S CHECKS": "\n".join(check.text for check in self.user_checks),
            "STEPS SO FAR (data)": briefing.describe_history(history, _STEPS_IN_SUMMARY) if history else "",
            "WHAT YOU SAID SO FAR": "\n".join(json.dumps(each, ensure_ascii=False) for each in remarks),
            "ATTENTION": feedback or " ".join(result.text for result in results if result.failed),
        }
        parts = (f"{title}\n{text}" for title, text in sections.items() if text)
        return self._run.secrets.redact("\n\n".join([briefing.describe_task(self.task, self._run), *parts]))

    def _make_calls(self, turn: Turn, scene: Scene, view: View) -> list[CallResult]:
        results: list[CallResult] = []
        seen_at = len(self.loop.history)
        for call in turn.calls:
            # The provider's question is acknowledged with the result, so it is put even for a call that is skipped.
            self._confirm(call, scene)
            if results and results[-1].failed:
                results.append(CallResult(call, "Not run, as an earlier action failed.", failed=True))
                continue
            said, image, failed = [], None, False
            try:
                for action in call.actions:
                    # An action that was given ahead of its screen means what is there when its turn comes.
                    if len(self.loop.history) > seen_at and action.kind not in ("type", "press", "screenshot"):
                        scene, seen_at = settled_scene(self._run), len(self.loop.history)
                    if action.kind == "zoom":
                        image = self._enlarged(action, scene, view)
                    steps, note = self._steps.of(action, scene, view, call.intent or turn.text[:500])
                    said += [note, *map(self._perform, steps)]
            except (UnusableReply, UsageError) as fault:
                said, failed = [*said, str(fault)], True
            text = self._run.secrets.redact(" ".join(filter(None, said)) or "Done.")
            results.append(CallResult(call, text, failed, None if failed else image))
        return results

    def _confirm(self, call: Call, scene: Scene) -> None:
        if call.warning:
            run, why = self._run, f"the model's provider warns: {call.warning[:500].rstrip('.')}"
            what = call.intent or ", ".join(action.kind for action in call.actions)
            run.guard.require_approval(ApprovalRequest(run.secrets.redact(what), run.secrets.redact(why)))
            run.take_back_keyboard(scene.windows)

    def _enlarged(self, action: Action, scene: Scene, view: View) -> bytes:
        first, last = (view.to_frame(x, y) for x, y in action.points)
        region = Box(*first, last.x + 1, last.y + 1).clip(scene.frame.box)
        if not region.area:
            raise UnusableReply("That region is empty.")
        return encode(briefing.coordinates_for(scene, self.client.profile, region).view, self.client.profile)

    def _perform(self, step: Step) -> str:
        if sum(each.step.by_model for each in self.loop.history) >= self.max_steps:
            raise BudgetExceeded(f"The limit of {self.max_steps} steps was reached. Raise --max-steps.")
        performed = self.loop.perform(step)
        self._denials += [performed.error] if isinstance(performed.error, Denied) else []
        if is_final(performed.error) or len(self._denials) >= _MOST_DENIALS:
            raise _Ended(Ending.of_failure(performed))
        if performed.error:
            raise UnusableReply(f"`{performed.record.step}` failed. {performed.record.evidence}")
        return f"`{performed.record.step}`: {performed.record.evidence}."

    def _conclude(self, text: str) -> str:
        """Ends the run, or gives what the model is to be told."""
        verdict = _VERDICT.search(text)
        summary = (text[verdict.end() :] if verdict else text).strip()[:2000]
        word = verdict[1] if verdict else "" if not summary or _GIVES_UP.search(summary) else "DONE"
        if word == "QUESTION":
            if ending := ask_user(self._run, summary, self._answers):
                raise _Ended(ending)
            return "The user has answered. Go on."
        if self._denials:
            raise _Ended(Ending("failed", "denied", f"{summary} An action was not done. {self._denials[-1]}"))
        if word in ("PARTIAL", "INFEASIBLE"):
            raise _Ended(Ending("failed" if word == "PARTIAL" else "infeasible", word.lower(), summary))
        why, reason = "Begin your reply with DONE, PARTIAL, INFEASIBLE or QUESTION, or go on.", "model_error"
        if word == "DONE":
            checked = (self.loop.perform(briefly(check)) for check in self.user_checks)
            if (failed := next((each for each in checked if each.error), None)) is None:
                raise _Ended(Ending("done", None, summary or "The model found the task complete."))
            if is_final(failed.error):
                raise _Ended(Ending.of_failure(failed))
            why, reason = f"The check `{failed.record.step}` failed. {failed.record.evidence}", "expectation"
        self._vetoes += 1
        if self._vetoes > _MOST_VETOES:
            raise HarnessError(f"The model stopped, and was not done. {why if word else summary}", reason=reason)
        self._run.emit(Notice(f"The model's ending was not accepted. {why}"))
        return why
