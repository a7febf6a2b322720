"""What the tools do. This knows nothing of the protocol."""

from __future__ import annotations

import json
import traceback
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import ValidationError

from gui_harness.core.errors import HarnessError, UsageError
from gui_harness.core.result import Result
from gui_harness.core.target import Location
from gui_harness.core.verb import Verb
from gui_harness.flows.reading import read_flow
from gui_harness.flows.saving import RUN_FLOW
from gui_harness.harness import Harness
from gui_harness.mcp.arguments import TOOLS, Act, Arguments, Locate, Observe, Replay, Run
from gui_harness.mcp.observation import Observation
from gui_harness.mcp.pinning import pin
from gui_harness.models.prompts import load_prompt
from gui_harness.plugins.registry import describe_fault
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
        self.verbs = gui.session.parser.verbs

    def call(self, name: str, given: Mapping[str, Any]) -> Answer:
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
        self._seen = seen
        return Answer(seen.describe(), image)

    def _locate(self, asked: Locate) -> Answer:
        location = self._gui.locate(asked.target)
        seen = self._scale()
        point = seen.position(location.point)
        box = seen.view.box_from_frame(location.box.clip(seen.view.source))
        place = {"x": point.x, "y": point.y, "box": list(box)} if point else dict.fromkeys(("x", "y", "box"))
        return Answer(_json({**place, "grounder": location.grounder, "evidence": seen.reworded(location.evidence)}))

    def _act(self, asked: Act) -> Answer:
        places = [self._place(asked.id, asked.point), self._place(asked.to_id, asked.to_point)]
        if not any(places):
            return self._report(self._gui.act(asked.step))
        with self._gui.delegating() as run:
            pinned = partial(pin, places=places, scene=self._last_seen().scene, parser=run.parser)
            result = run.one_step(asked.step, pinned)
        return self._report(result)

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

    def _place(self, number: int | None, point: list[int] | None) -> Location | None:
        if number is not None and point:
            raise UsageError("Give a target's id or its point, and not both.")
        if point:
            return self._last_seen().by_point(*point)
        return None if number is None else self._last_seen().by_id(number)

    def _last_seen(self) -> Observation:
        if self._seen is None:
            raise UsageError("An id, a point or a region refers to the last picture, so call observe first.")
        return self._seen

    def _scale(self) -> Observation:
        """Before any picture, positions are as the first of the whole screen will have them."""
        return self._seen or Observation.of(self._gui.session.screen.latest)

    def _reworded(self, message: str) -> str:
        return self._scale().reworded(message) if " at (" in message else message

    def _report(self, result: Result) -> Answer:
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
        }
        return Answer(_json(document), failed=not result.success)


def _read(name: str, given: Mapping[str, Any]) -> Arguments:
    if name not in TOOLS:
        raise UsageError(f'There is no tool "{name[:60]}". Choose from: {", ".join(TOOLS)}.')
    try:
        return TOOLS[name].model_validate(given)
    except ValidationError as error:
        fault = error.errors()[0]
        known = ", ".join(TOOLS[name].model_fields)
        raise UsageError(
            f"{str(fault['loc'][0])[:60]}: {fault['msg']}. The arguments of {name} are: {known}."
        ) from None


def _refusal(reason: str, message: str) -> Answer:
    status = "stopped" if reason == "stopped" else "failed"
    return Answer(_json({"status": status, "reason": reason, "success": False, "summary": message}), failed=True)


def _json(document: object) -> str:
    return json.dumps(document, ensure_ascii=False)
