"""Runs one step, and records what came of it."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from gui_harness.core.effect import Effect, EffectKind
from gui_harness.core.element import Window
from gui_harness.core.errors import ActionFailed, HarnessError, TargetNotFound
from gui_harness.core.events import Notice, StepFinished, StepStarted
from gui_harness.core.frame import Frame
from gui_harness.core.model import Usage
from gui_harness.core.result import Outcome, StepRecord
from gui_harness.core.scene import Depth, Scene
from gui_harness.engine.checks import Checks
from gui_harness.engine.describing import BARE_POINT
from gui_harness.engine.entered import Entry
from gui_harness.engine.finding import Found
from gui_harness.engine.run_context import RunContext
from gui_harness.engine.screen import difference
from gui_harness.engine.step_context import Planned, Skipped, StepContext
from gui_harness.grounding.element.candidates import from_pixels
from gui_harness.grounding.element.matching import best_match
from gui_harness.language.checking import names_used
from gui_harness.language.steps import Offscreen, Step, TableName
from gui_harness.perception.scene_changes import scene_changes

# A maximised window may keep its border off the screen.
_OVERHANG = 16
# A page is not waited for between two fields, and so gets its time to react before any other step.
_REACTION_TO_TEXT = 0.12
_EFFECTS: dict[str, EffectKind] = {"no_effect": "contradicted", "unconfirmed": "unconfirmed"}
# After these, nobody knows what became of input that was sent.
_LOST = ("unknown_outcome", "desktop_lost", "crashed")


@dataclass(frozen=True)
class Performed:
    """A step and what came of it. It holds no pixels, so that a long run stays small."""

    step: Step
    record: StepRecord
    error: HarnessError | None = None
    # Whether any input was sent, whether the screen then changed, and whether the guard had cause to ask.
    touched: bool = False
    changed: bool = False
    guarded: bool = False
    windows_before: tuple[Window, ...] = ()
    windows_after: tuple[Window, ...] = ()
    # The names under which its targets are remembered.
    remembered: tuple[str, ...] = ()


def perform(run: RunContext, step: Step, number: int, checks: Checks) -> Performed:
    redact = run.secrets.redact
    turn = StepContext(run, step, number, before_input=checks.before_input)
    started, used = time.monotonic(), run.meter.usage
    run.emit(StepStarted(number, redact(step.text), redact(step.thought), step.within, step.line))
    # What is typed need not be read, and its field is sought by its label.
    run.screen.seek_script_of(" ".join(step.action.targets) if step.action.sends == "text" else turn.shown(step.text))
    before = run.screen.latest if step.by_model and step.acts else None
    outcome, said, error = _attempt(turn, checks)
    change = turn.change
    if before and isinstance(said, str) and outcome == "done" and change and change.changed:
        said = "; ".join([said, *_seen_to_change(run, before)])
    if turn.touched:
        run.sent_at[step.action.sends] = time.monotonic()
    # A condition on values is as blind as they are.
    frame = None if isinstance(getattr(step.action, "condition", step.action), Offscreen) else _final_frame(turn)
    verified = outcome == "done" and bool(change and change.changed)
    remembered = _learn(turn, frame, verified) if frame and turn.touched else ()
    location = turn.found[-1].location if turn.found else None
    record = StepRecord(
        number,
        redact(step.text),
        outcome,
        redact(said if isinstance(said, str) else said.evidence),
        location and replace(location, evidence=redact(location.evidence), element=None),
        redact("; ".join(filter(None, (_repair(found) for found in turn.found if not step.by_model)))),
        time.monotonic() - started,
        _used_since(used, run.meter.usage),
        turn.touched,
        _effect_of(turn, said, error),
        step.within,
    )
    run.emit(StepFinished(record, frame))
    return Performed(
        replace(step, pins={}),
        record,
        error and error.with_traceback(None),
        turn.touched,
        bool(change and change.changed),
        turn.guarded,
        change.before.windows if change else (),
        change.after.windows if change else (),
        remembered,
    )


def _attempt(turn: StepContext, checks: Checks) -> tuple[Outcome, Effect | str, HarnessError | None]:
    try:
        _require_values(turn)
        if turn.run.screen.page and turn.step.action.sends != "text":
            turn.run.calm("text", _REACTION_TO_TEXT)
        earlier = list(turn.run.entered.entries)
        said = turn.step.action.perform(turn)
        checks.after_passing(turn)
        return "done", _with_value_noted(turn, said, earlier), None
    except Skipped as why:
        return "skipped", str(why), None
    except Planned:
        return "planned", turn.found[-1].location.evidence if turn.found else "", None
    except HarnessError as error:
        absent = isinstance(error, TargetNotFound) or error.reason == "expectation"
        if turn.step.optional and absent and not turn.touched:
            return "skipped", "it is not present", None
        error.__context__ = None
        notes = [*_crashes(turn), *(_cut_off(turn) if isinstance(error, TargetNotFound) else ())]
        return "failed", "\n".join([str(error), *notes]), error


def _require_values(turn: StepContext) -> None:
    """Only now is it known whether the step that sets a variable was run, and whether a `read` gave a table."""
    values, tables = turn.run.values, turn.run.tables
    for name in names_used(turn.step.action):
        if isinstance(name, TableName) and name in values and name not in tables:
            raise HarnessError(f"${{{name}}} is not a table. Read a table into it.", reason="value")
        if name not in values and name not in tables:
            raise HarnessError(f"${{{name}}} has no value, since the step that sets it was not run.", reason="value")


def _seen_to_change(run: RunContext, before: Scene) -> list[str]:
    """A model has only the evidence to tell a right action from a wrong one."""
    with suppress(HarnessError):
        told = replace(before, elements=tuple(each for each in before.elements if not from_pixels(each)))
        return scene_changes(told, run.screen.observe(Depth.STRUCTURE))
    return []


def _with_value_noted(turn: StepContext, said: Effect | str, earlier: list[Entry]) -> Effect | str:
    """Keep what the step set, to read it again before it is submitted. Other input may rightly change any value."""
    entered = turn.run.entered
    if isinstance(said, str):
        if turn.touched and not turn.keeps_values and turn.step.action.sends != "hover":
            entered.entries.clear()
        return said
    if said.kind == "unconfirmed":
        if turn.run.strict:
            cause = f"The value cannot be confirmed ({said.evidence}), and --strict accepts no such value."
            raise ActionFailed(cause, reason="unconfirmed")
        entered.forget_related(turn.found[0].location.element if turn.found else None)
        return replace(said, evidence=f"{said.evidence} (unconfirmed)")
    if all(each in earlier for each in entered.entries):
        for element in (found.location.element for found in turn.found):
            if element and element.live and (now := element.live.refresh()):
                entered.add(now)
    return said


def _effect_of(turn: StepContext, said: Effect | str, error: HarnessError | None) -> EffectKind | None:
    if error and turn.touched:
        return "unknown" if error.reason in _LOST else _EFFECTS.get(error.reason)
    return said.kind if isinstance(said, Effect) else None


def _crashes(turn: StepContext) -> list[str]:
    """What became of the programs that this run opened, and that have ended with an error. Each is told once."""
    launched, told = turn.run.launched, []
    for program in list(launched):
        with suppress(HarnessError):
            if failure := program.failure():
                launched.remove(program)
                told.append(f"The program {failure}")
    return told


def _cut_off(turn: StepContext) -> Iterator[str]:
    with suppress(HarnessError):
        scene = turn.run.screen.latest
        if (window := scene.focused_window) and not scene.frame.box.grow(_OVERHANG).encloses(window.box):
            yield f'Part of the window "{window.title}" is off the screen. Move or resize it, or use a larger screen.'


def _final_frame(turn: StepContext) -> Frame | None:
    run = turn.run
    try:
        if turn.change or turn.observed:
            state = turn.change.after if turn.change else run.screen.glance()
            return run.screen.for_listeners(state.frame, untouched=not turn.touched, revision=state.revision)
        return run.screen.for_listeners(run.desktop.capture())
    except HarnessError:
        # The desktop is gone, and the step's own error or the next step's says so.
        return None


def _learn(turn: StepContext, after: Frame, verified: bool) -> tuple[str, ...]:
    run = turn.run
    # Whatever else it found is on a later screen.
    first = turn.found[: max(1, len(turn.step.action.targets))]
    grounded = [(name, found.location) for found in first if (name := _memorable_name(found, turn))]
    before = turn.found[0].scene if turn.found else turn.scene
    if before:
        try:
            route = run.secrets.redact(turn.step.action.as_route(turn.step.text))
            run.learner.after_step(route, before, after, grounded, verified)
        except HarnessError as error:
            run.emit(Notice(f"Nothing was remembered. {error}"))
    return tuple(name for name, _ in grounded)


def _memorable_name(found: Found, turn: StepContext) -> str | None:
    """A place in a list, or beside something, is not a look to remember."""
    location, target = found.location, found.target
    if location.span or location.grounder == BARE_POINT or target.purpose in ("caret", "read"):
        return None
    # A frame that lagged the tree would teach a wrong picture under a right name.
    seen, acted_on = found.scene.frame, turn.changes[0].before.frame if turn.changes else None
    comparable = seen.captured and not turn.run.secrets
    if comparable and acted_on and acted_on.captured and difference(seen, acted_on, location.box):
        return None
    match = best_match(target, found.scene) if location.element else None
    if match and any(each.box == location.box for each in match.elements):
        query = match.query
        if query.ordinal or query.relations or query.offset or location.doubt or not query.label:
            return None
        # Its own name, and not a tooltip that happened to match.
        return (
            location.element.name
            if location.element and location.element.live and location.element.name
            else query.label
        )
    return target.description.strip('"') if found.by_model or found.memorable else None


def _repair(found: Found) -> str:
    element = found.location.element
    if found.by_model:
        return f"a model found {found.target.description}"
    return f"{element} had moved or changed its look" if element and "drifted" in element.states else ""


def _used_since(before: Usage, now: Usage) -> Usage:
    calls = now.model_calls - before.model_calls
    cost = None if now.cost is None or before.cost is None else now.cost - before.cost
    return Usage(
        calls,
        now.input_tokens - before.input_tokens,
        now.output_tokens - before.output_tokens,
        now.cached_tokens - before.cached_tokens,
        cost if calls else 0.0,
    )
