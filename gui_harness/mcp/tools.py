"""What the tools do. This knows nothing of the protocol."""

from __future__ import annotations

import json
import traceback
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import ValidationError

from gui_harness.core.desktop import Page
from gui_harness.core.errors import HarnessError, TargetNotFound, UsageError
from gui_harness.core.quoting import escape
from gui_harness.core.result import Result
from gui_harness.core.target import Target
from gui_harness.core.verb import Verb
from gui_harness.engine.describing import BARE_POINT
from gui_harness.engine.executor import Performed
from gui_harness.engine.run_context import Answerer, RunContext
from gui_harness.flows.reading import read_flow
from gui_harness.flows.saving import RUN_FLOW
from gui_harness.grounding.element.query import written_point
from gui_harness.harness import Harness
from gui_harness.language.steps import Pin, Step
from gui_harness.mcp.arguments import TOOLS, Act, Arguments, Locate, Observe, Replay, Run
from gui_harness.mcp.listing import Listing
from gui_harness.mcp.observation import Observation, open_dialog
from gui_harness.mcp.pinning import pin
from gui_harness.models.prompts import load_prompt
from gui_harness.planners.looking import settled_scene
from gui_harness.plugins.registry import describe_fault
from gui_harness.verbs import Expect, Pause
from gui_harness.verbs.windows import one_window

_MOST_STEPS_SHOWN = 20


class Answer(NamedTuple):
    text: str
    image: bytes | None = None
    failed: bool = False


def list_tools(verbs: Sequence[type[Verb]]) -> list[dict[str, Any]]:
    forms = (f"{form.usage} ({form.help})" if form.help else form.usage for verb in verbs for form in verb.forms)
    steps = ["\n".join(["The steps:", *forms]), load_prompt(__package__, "steps")]
    tools = []
    for name, arguments in TOOLS.items():
        schema = arguments.model_json_schema()
        description = "\n\n".join([schema.pop("description"), *(steps if arguments is Act else ())])
        hints = {"readOnlyHint": arguments in (Observe, Locate)}
        tools.append({"name": name, "description": description, "inputSchema": schema, "annotations": hints})
    return tools


class Tools:
    def __init__(self, gui: Harness) -> None:
        self._gui = gui
        self._seen: Observation | None = None
        self._listing = Listing()
        self.verbs = gui.session.parser.verbs

    def call(self, name: str, given: Mapping[str, Any], ask: Answerer | None = None) -> Answer:
        """`ask` reaches the client's user, if the client can."""
        self._gui.session.ask = ask
        try:
            return self._answer(name, given)
        except (Exception, SystemExit) as error:  # noqa: BLE001 - the server outlives a call's fault
            traceback.print_exc()
            return _refusal("error", f"The call failed ({describe_fault(error)}). The server's log has the details.")

    def _answer(self, name: str, given: Mapping[str, Any]) -> Answer:
        try:
            arguments = _read(name, given)
            answer: Answer = getattr(self, f"_{name}")(arguments)
        except HarnessError as error:
            return _refusal(error.reason, self._reworded(self._gui.session.redact(str(error))))
        return answer

    def _observe(self, asked: Observe) -> Answer:
        area = self._last_seen().area(asked.region) if asked.region else None
        scene = self._gui.observe()
        window = one_window(asked.window, scene.windows) if asked.window else None
        area = (area or scene.frame.box).clip(window.outer if window else scene.frame.box).clip(scene.frame.box)
        if not area.area or (window and window.minimized):
            raise UsageError("That part of the screen is not showing. Focus the window, or observe the whole screen.")
        seen = Observation.of(scene, area, window.id if window else None)
        image = None if asked.image == "none" else seen.picture(marks=asked.image == "marks")
        self._seen, self._listing = seen, Listing(scene, seen.shown)
        desktop, lines = self._gui.session.desktop, [seen.describe()]
        if isinstance(desktop, Page) and len(desktop.page_elements(whole=True)) > len(desktop.page_elements()):
            lines.append("The page goes on out of view. The step `read the page as text` gives all of it.")
        if asked.programs:
            lines.append(f"Programs: {_json(sorted({program.name for program in desktop.applications()}))}")
        return Answer("\n".join(lines), image)

    def _locate(self, asked: Locate) -> Answer:
        try:
            location = self._gui.locate(asked.target)
        except TargetNotFound as refusal:
            near = self._listing.near(escape(asked.target), self._gui.session.screen.latest)
            return _refusal(refusal.reason, self._reworded(self._gui.session.redact(str(refusal))), near=near)
        seen = self._scale()
        point = seen.position(location.point)
        box = seen.view.box_from_frame(location.box.clip(seen.view.source))
        place = {"x": point.x, "y": point.y, "box": list(box)} if point else dict.fromkeys(("x", "y", "box"))
        return Answer(_json({**place, "grounder": location.grounder, "evidence": seen.reworded(location.evidence)}))

    def _act(self, asked: Act) -> Answer:
        with self._gui.delegating() as run:
            result = run.one_step(asked.step, partial(self._pinned, asked))
            # The step was done, whatever becomes of this look.
            with suppress(HarnessError):
                return self._report(result, **self._aftermath(run.context, run.history[-1]) if run.history else {})
        return self._report(result)

    def _pinned(self, asked: Act, step: Step) -> Step:
        first, last = self._place(asked.id, asked.point), self._place(asked.to_id, asked.to_point)
        places = [self._written_place(words) for words in step.action.targets]
        if first:
            places[:1] = [first]
        if last:
            places = [*places[:-1], last] if len(places) > 1 else [*places, None, last]
        return pin(step, places, self._gui.session.parser) if any(places) else step

    def _written_place(self, words: str) -> Pin | None:
        """A point in a step is one of the picture too. Its words are no name to remember a control by."""
        point = written_point(Target(words))
        place = point and self._place(None, list(point))
        return place and replace(place, location=replace(place.location, grounder=BARE_POINT))

    def _aftermath(self, run: RunContext, performed: Performed) -> dict[str, Any]:
        missing = isinstance(performed.error, TargetNotFound)
        if not (performed.touched or missing or isinstance(performed.step.action, Expect | Pause)):
            return {}
        scene = settled_scene(run)
        targets = performed.step.action.targets if missing else ()
        near = [line for words in targets for line in self._listing.near(words, scene)]
        return {
            "screen": self._listing.changes(scene),
            "dialog": open_dialog(scene),
            **({"near": near} if missing else {}),
        }

    def _run(self, asked: Run) -> Answer:
        with self._gui.delegating(asked.variables, asked.expect, asked.strict) as run:
            result = replace(run, saves=True).task(asked.task, None)
        return self._report(result)

    def _replay(self, asked: Replay) -> Answer:
        # An error quotes the line that is no step, which must not become a way to read any file.
        if not asked.flow.endswith(".flow"):
            raise UsageError(f'"{asked.flow[:200]}" is not a flow. Give a file whose name ends in .flow.')
        folder = self._gui.session.settings.work_dir or Path()
        with self._gui.delegating(asked.variables, asked.expect, asked.strict) as run:
            result = run.flow(read_flow(folder.expanduser() / asked.flow, run.parser))
        return self._report(result)

    def _place(self, number: int | None, point: list[int] | None) -> Pin | None:
        if number is not None and point:
            raise UsageError("Give a target's id or its point, and not both.")
        if point:
            return Pin(self._last_seen().by_point(*point), self._last_seen().scene, follows=False)
        return None if number is None else self._listing.pin(number)

    def _last_seen(self) -> Observation:
        if self._seen is None:
            raise UsageError("A point or a region refers to the last picture, so call observe first.")
        return self._seen

    def _scale(self) -> Observation:
        """Before any picture, positions are as the first of the whole screen will have them."""
        return self._seen or Observation.of(self._gui.session.screen.latest)

    def _reworded(self, message: str) -> str:
        return self._scale().reworded(message) if " at (" in message else message

    def _report(self, result: Result, **more: object) -> Answer:
        flow = Path(result.run_dir, RUN_FLOW)
        history = [
            {
                "number": each.number,
                "step": each.step,
                "outcome": each.outcome,
                "evidence": self._reworded(each.evidence),
            }
            for each in result.history[-_MOST_STEPS_SHOWN:]
        ]
        document = {
            "status": result.status,
            "reason": result.reason,
            "success": result.success,
            "summary": self._reworded(result.summary),
            "history": history,
            "values": result.values,
            "flow": str(flow) if flow.is_file() else None,
            **more,
        }
        return Answer(_json(document), failed=not result.success)


def _read(name: str, given: Mapping[str, Any]) -> Arguments:
    try:
        return TOOLS[name].model_validate(given)
    except ValidationError as error:
        fault = error.errors()[0]
        known = ", ".join(TOOLS[name].model_fields)
        raise UsageError(
            f"{str(fault['loc'][0])[:60]}: {fault['msg']}. The arguments of {name} are: {known}."
        ) from None


def _refusal(reason: str, message: str, **more: object) -> Answer:
    status = "stopped" if reason == "stopped" else "failed"
    document = {"status": status, "reason": reason, "success": False, "summary": message, **more}
    return Answer(_json(document), failed=True)


def _json(document: object) -> str:
    return json.dumps(document, ensure_ascii=False)
