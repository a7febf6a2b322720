"""The planner for open-ended tasks: one model call judges the last action and plans the next few."""

from __future__ import annotations

import json
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from gui_harness.core.errors import BudgetExceeded, HarnessError, ModelError, Stopped, UnusableReply
from gui_harness.core.events import Notice
from gui_harness.core.geometry import Box
from gui_harness.core.model import Asker
from gui_harness.core.verb import Verb
from gui_harness.engine.executor import Performed
from gui_harness.engine.guard import Denied
from gui_harness.engine.loop import Ending, Loop
from gui_harness.engine.run_context import RunContext
from gui_harness.language.parser import Parser
from gui_harness.language.steps import Step
from gui_harness.models.replies import parse_object
from gui_harness.planners import briefing
from gui_harness.planners.looking import settled_scene
from gui_harness.planners.plan import Plan, PlanReader
from gui_harness.planners.progress import Progress
from gui_harness.planners.written import StepFailed, Walker
from gui_harness.verbs import Click, Expect, Open
from gui_harness.verbs.facts import WindowOpen

_CHECK_SECONDS = 3.0
_LATE_SECONDS = 1.5
_MOST_DENIALS = 2
_MOST_VETOES = 2
_MOST_LOOKS = 3
MOST_QUESTIONS = 5
_STEPS_FOR_VERIFIER = 25


class ModelPlanner:
    def __init__(
        self, task: str, model: Asker, parser: Parser, max_steps: int, user_checks: Sequence[Step], loop: Loop
    ) -> None:
        self._task, self._model, self._parser, self._max_steps = task, model, parser, max_steps
        self._user_checks, self._loop, self._run, self._checks = user_checks, loop, loop.run, loop.checks
        self._verbs = [verb for verb in parser.verbs if _can_do(verb, loop.run)]
        self._progress = Progress()
        self._queue: deque[Step] = deque()
        self._proposed: Sequence[Step] = ()
        self._briefing = self._notes = self._feedback = ""
        # The model's summary, while its claim to be done is being checked.
        self._claim: str | None = None
        self._denials: list[Denied] = []
        self._vetoes = 0
        self._warned = False
        # The summary of a batch that the model expects to complete the task, while that batch goes as foreseen.
        self._forecast: str | None = None
        self._region: Box | None = None
        self._looks = 0
        self._answers: list[str] = []
        # A flow may have run before the model was called in.
        self._first = len(loop.history)

    def __call__(self) -> Ending:
        self._checks.add(self._user_checks)
        while isinstance(decision := self._next(self._loop.history), Step):
            # The failure is in the history, which the model is shown.
            with suppress(StepFailed):
                Walker(self._loop).walk([decision]) if decision.body else self._loop.perform(decision)
            self._checks.upcoming = None
        return decision

    def _next(self, history: Sequence[Performed]) -> Step | Ending:
        if len(history) > self._first and (ending := self._judge(history[-1])):
            return ending
        while not self._queue:
            if self._forecast is not None:
                self._claim_done(self._forecast)
                continue
            ending = self._plan(history) if self._claim is None else self._verify(history)
            if ending:
                return ending
        if self._claim is None and not isinstance(self._queue[0].action, Expect) and self._is_spent(history):
            limit = f"The limit of {self._max_steps} steps was reached. Raise --max-steps."
            return self._unfinished("budget", f"{limit} The model had got this far: {self._queue[0].thought}")
        return self._queue.popleft()

    def _is_spent(self, history: Sequence[Performed]) -> bool:
        chosen = (each for each in history if each.step.by_model and not isinstance(each.step.action, Expect))
        # A loop's steps were chosen once.
        return sum(all(block.round <= 1 for block in each.step.within) for each in chosen) >= self._max_steps

    def _judge(self, last: Performed) -> Ending | None:
        """Decide from evidence whether the batch may go on."""
        error = last.error
        self._denials += [error] if isinstance(error, Denied) else []
        if is_final(error) or len(self._denials) >= _MOST_DENIALS:
            return Ending.of_failure(last)
        if error and self._claim is not None:
            self._queue.clear()
            return self._veto(f"The check `{last.record.step}` failed. {last.record.evidence}", "expectation")
        if self._queue and not error and isinstance(last.step.action, Open):
            # The rest of the batch is meant for the program as it will be once it has drawn itself.
            settled_scene(self._run)
        following = self._queue[0] if self._queue else None
        awaited = following is None and any(map(awaits_a_window, self._user_checks))
        announced = awaited or (following is not None and isinstance(following.action, Expect))
        known = {window.id for window in last.windows_before}
        dialog = any(window.kind == "dialog" and window.id not in known for window in last.windows_after)
        clicked = self._run.found[0].location.element if self._run.found else None
        was_chosen = clicked is not None and clicked.role != "button" and bool(clicked.states & {"focused", "selected"})
        idle = isinstance(last.step.action, Click) and not last.changed and not was_chosen
        if idle and not (error or announced) and (self._queue or self._forecast is not None):
            # A busy program may only be late.
            still = self._run.screen.glance()
            idle = not self._run.screen.settle(still, reaction=_LATE_SECONDS).change_since(still)
        if error and self._claim is None and last.step.within:
            self._feedback = "Your loop stopped at that step, and its later rounds were not run."
        if error or (not announced and (dialog or idle)):
            self._forecast = None
        if self._queue and (error or (not announced and (dialog or idle))):
            self._queue.clear()
            self._feedback = "The rest of your batch was not run, as the last step did not go as foreseen."
        return None

    def _plan(self, history: Sequence[Performed]) -> Ending | None:
        run, scene, profile = self._run, settled_scene(self._run), self._model.profile
        self._briefing = self._briefing or briefing.describe_task(self._task, run)
        sections = {
            "THE USER'S ANSWERS": "\n".join(self._answers),
            "STEPS SO FAR": briefing.describe_history(history),
            "SINCE THE LAST STEP": briefing.late_changes(history, scene),
            "YOUR NOTES": self._notes,
            "YOUR CHECKS": "\n".join(check.text for check in self._proposed),
            "THE USER'S CHECKS": "\n".join(check.text for check in self._user_checks),
            "KNOWN ROUTES FROM THIS SCREEN (data)": "\n".join(briefing.fresh_routes(run, scene, history)),
            "ATTENTION": self._feedback,
        }
        places = briefing.coordinates_for(scene, profile, self._region)
        prompt = briefing.build_prompt("plan", self._briefing, sections, scene, places, profile, self._verbs)
        reader = PlanReader(self._parser, scene, places, {*run.values, *run.tables}, run.window)
        plan: Plan = run.phase("plan", f"step {len(history) + 1}", lambda: self._model.ask(prompt, reader.read))
        self._feedback, self._notes, self._region = "", plan.notes or self._notes, plan.region
        self._looks = self._looks + 1 if plan.region else 0
        if plan.checks is not None:
            self._proposed = plan.checks
            self._checks.add(plan.checks)
        match plan.status:
            case "infeasible" | "partial":
                return self._unfinished(plan.status, plan.summary or "The model found that the task cannot be done.")
            case "ask":
                return ask_user(run, plan.summary, self._answers)
            case "look" if self._looks > _MOST_LOOKS:
                self._region = None
                return self._reflect(f"it asked for {self._looks} closer looks in a row")
            case "done":
                self._claim_done(plan.summary)
            case "continue":
                if stall := self._progress.stall(plan, scene, history):
                    return self._reflect(stall)
                first, *rest = (step for each in plan.actions for step in each.steps)
                self._queue.extend([first, *(replace(step, ahead=True) for step in rest)])
                self._forecast = plan.summary if plan.last else None
        return None

    def _claim_done(self, summary: str) -> None:
        self._claim, self._forecast = summary or "The model found the task complete.", None
        brief = [briefly(check) for check in (*self._user_checks, *self._proposed)]
        self._queue.extend({check.text: check for check in brief}.values())

    def _reflect(self, stall: str) -> Ending | None:
        if self._warned:
            return self._unfinished("no_progress", f"The model is getting nowhere: {stall}.")
        self._warned = True
        self._run.emit(Notice(f"No progress: {stall}. The model is told once."))
        self._feedback = (
            f"You are making no progress: {stall}, so it was not run. Work out why it does not work and take another "
            'way, or say "infeasible". If this happens again, the run ends.'
        )
        return None

    def _verify(self, history: Sequence[Performed]) -> Ending | None:
        claim = self._claim or ""
        passed = (each.step for each in history[-len(self._user_checks) - len(self._proposed) :] if not each.error)
        if self._denials and not any(map(self._checks.proves_a_change, passed)):
            return self._unfinished("denied", "")
        sections = {
            "THE USER'S ANSWERS": "\n".join(self._answers),
            "STEPS": briefing.describe_history(history, _STEPS_FOR_VERIFIER),
            "THE AGENT'S CLAIM": json.dumps(claim, ensure_ascii=False),
        }
        scene, profile = settled_scene(self._run), self._model.profile
        places = briefing.coordinates_for(scene, profile)
        prompt = briefing.build_prompt("verify", self._briefing, sections, scene, places, profile)
        complete, why = self._run.phase("verify", claim[:200], lambda: self._model.ask(prompt, _read_verdict))
        return (
            Ending("done", None, claim)
            if complete
            else self._veto(f"A second look found it unfinished: {why}", "vetoed")
        )

    def _veto(self, why: str, reason: str) -> Ending | None:
        self._claim, self._vetoes = None, self._vetoes + 1
        if self._vetoes > _MOST_VETOES:
            return self._unfinished(reason, f"The model claimed to be done, and was not. {why}")
        self._run.emit(Notice(f'"Done" was not accepted. {why}'))
        self._feedback = f'You said "done", and that was not accepted. {why}'
        return None

    def _unfinished(self, reason: str, summary: str) -> Ending:
        if self._denials:
            return Ending("failed", "denied", f"{summary} An action was not done. {self._denials[-1]}".strip())
        return Ending("infeasible" if reason == "infeasible" else "failed", reason, summary)


def _can_do(verb: type[Verb], run: RunContext) -> bool:
    """Where what a verb needs depends on the step, the step says so when it is tried."""
    return not isinstance(verb.needs, tuple) or run.desktop.capabilities.issuperset(verb.needs)


def awaits_a_window(step: Step) -> bool:
    return isinstance(step.action, Expect) and isinstance(step.action.fact, WindowOpen) and step.action.holds


def is_final(error: HarnessError | None) -> bool:
    """Whether nothing that a planner could choose after this is safe or of use."""
    ends = isinstance(error, Stopped | BudgetExceeded | ModelError) or (isinstance(error, Denied) and error.final)
    return ends or (error is not None and error.reason in ("unknown_outcome", "desktop_lost"))


def ask_user(run: RunContext, question: str, answers: list[str]) -> Ending | None:
    """Adds to `answers`. With nobody to answer, the run ends and gives the question."""
    question, windows = run.secrets.redact(question), run.screen.windows()
    answer = run.ask(question) if run.ask and len(answers) < MOST_QUESTIONS and not run.dry_run else None
    run.control.check()
    if answer is None:
        return Ending("failed", "question", f"{question}\nThe task stopped at this question. Add the answer to it.")
    run.take_back_keyboard(windows)
    answers.append(f"{json.dumps(question, ensure_ascii=False)} -> {str(answer)[:2000]}")
    return None


def briefly(check: Step) -> Step:
    """The screen has long settled when a model says "done"."""
    assert isinstance(check.action, Expect)
    return replace(check, action=replace(check.action, seconds=check.action.seconds or _CHECK_SECONDS))


def _read_verdict(text: str) -> tuple[bool, str]:
    reply = parse_object(text)
    if not isinstance(reply.get("complete"), bool):
        raise UnusableReply('Give "complete" as true or false.')
    return reply["complete"], str(reply.get("reason") or "no reason was given")[:500]
