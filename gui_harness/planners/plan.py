"""Reads a model's plan into steps. Its text goes into them as quoted data, and is never grammar."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Any

from gui_harness.core.errors import UnusableReply, UsageError
from gui_harness.core.keys import parse_chord
from gui_harness.core.quoting import Masked, quote
from gui_harness.core.scene import Scene
from gui_harness.core.target import Location
from gui_harness.grounding.element.layout import free_point
from gui_harness.grounding.element.naming import may_be_an_icon, name_by_place, name_element
from gui_harness.language.parser import Parser
from gui_harness.language.steps import Click, Expect, Pin, Press, Step
from gui_harness.models.replies import parse_object

MOST_ACTIONS = 6
_MOST_CHECKS = 5
_MOST_NOTES = 1200
_STATUSES = ("continue", "done", "infeasible")
# A part in brackets is left out when its field is missing.
_SENTENCES = {
    "click": "click {target}",
    "double_click": "double-click {target}",
    "right_click": "right-click {target}",
    "hover": "hover over {target}",
    "drag": "drag {target} to {to}",
    "scroll": "scroll {direction}[ {notches}][ in {target}]",
    "type": "type {text}[ into {target}]",
    "press": "press {keys}",
    "select": "select {text} from {target}",
    "check": "check {target}",
    "uncheck": "uncheck {target}",
    "place_caret": "place the caret {where}",
    "select_text": "select {where}",
    "read": "read {target} as {name}",
    "open": "open {program}[ with {file}]",
    "go_to": "go to {url}",
    "focus_window": "focus the window {title}",
    "maximize_window": "maximize the window {title}",
    "close_window": "close the window {title}",
    "wait": "wait {seconds} seconds",
    "general": "run the command {command}",
}
_BARE_FIELDS = {"direction": "up|down|left|right", "notches": r"\d{1,2}", "seconds": r"(?:[12]?\d|30)(?:\.\d+)?"}


@dataclass(frozen=True)
class Planned:
    step: Step
    # A text that should show afterwards, as an expectation.
    then: Step | None = None


@dataclass(frozen=True)
class Plan:
    status: str
    actions: tuple[Planned, ...]
    thought: str
    summary: str
    # None keeps the earlier ones.
    notes: str | None
    checks: tuple[Step, ...] | None


@dataclass(frozen=True)
class PlanReader:
    parser: Parser
    scene: Scene
    variables: Collection[str]
    plugin_verbs: Collection[str] = ()
    window: int | None = None

    def read(self, text: str) -> Plan:
        reply = parse_object(text)
        listed = reply.get("actions") or []
        listed = [listed] if isinstance(listed, dict) else listed
        status = reply.get("status") or ("continue" if listed else None)
        if status not in _STATUSES or not isinstance(listed, list):
            raise UnusableReply(f'Give "status" as one of {", ".join(_STATUSES)}, and "actions" as a list.')
        if status == "continue" and not listed:
            raise UnusableReply('With the status "continue", give at least one action.')
        thought, notes, checks = str(reply.get("thought") or "")[:500], reply.get("notes"), reply.get("checks")
        known = {*self.variables, *(str(each.get("name")) for each in listed if isinstance(each, dict))}
        reader = replace(self, variables=known)
        try:
            actions = tuple(reader._planned(each, thought) for each in listed[:MOST_ACTIONS])
            proposed = tuple(map(reader._check, checks[:_MOST_CHECKS])) if isinstance(checks, list) else None
        except UsageError as error:
            raise UnusableReply(str(error)) from None
        # "Done" beside actions is a forecast, and their result has yet to be seen.
        status = "continue" if actions and status == "done" else status
        summary = str(reply.get("summary") or thought)[:2000]
        return Plan(status, actions, thought, summary, str(notes)[:_MOST_NOTES] if notes else None, proposed)

    def _literal(self, value: object) -> str:
        """Only the names of known variables stay placeholders."""
        if not isinstance(value, str | int | float) or isinstance(value, bool):
            raise UnusableReply(f"Give text where you gave {value!r:.60}.")
        return quote(self._escaped(str(value)))

    def _escaped(self, text: str) -> str:
        return re.sub(r"\$\{(?=([^{}]*)\})?", lambda at: "${" if at[1] in self.variables else "$${", text)

    def _check(self, check: object) -> Step:
        match check:
            case {"file": path, "contains": text}:
                words = f"the file {self._literal(path)} to contain {self._literal(text)}"
            case {"file": path, "equals": text}:
                words = f"the file {self._literal(path)} to be {self._literal(text)}"
            case {"file": path, "exists": False}:
                words = f"the file {self._literal(path)} not to exist"
            case {"file": path}:
                words = f"the file {self._literal(path)} to exist"
            case {"window": title}:
                words = f"the window {self._literal(title)}"
            case {"text": text}:
                words = self._literal(text)
            case _:
                raise UnusableReply('A check is an object with "file", "window" or "text".')
        return replace(self.parser.parse_check(words), by_model=True)

    def _planned(self, action: object, thought: str) -> Planned:
        if not isinstance(action, dict):
            raise UnusableReply('Each action is an object, such as {"do": "click", "id": 3, "target": "Save"}.')
        verb = str(action.get("do")).replace("-", "_")
        sentences = _SENTENCES | {name.replace("-", "_"): f"{name}[ {{text}}]" for name in self.plugin_verbs}
        if verb not in sentences:
            raise UnusableReply(f'There is no action "{verb}". Give "do" as one of: {", ".join(sentences)}.')
        pins: dict[str, Pin] = {}
        fields = {name: self._field(name, action, pins) for name in re.findall(r"\{(\w+)\}", sentences[verb])}
        sentence = re.sub(r"\[([^{]*\{(\w+)\})\]", lambda part: part[1] if fields[part[2]] else "", sentences[verb])
        if missing := [name for name in re.findall(r"\{(\w+)\}", sentence) if not fields[name]]:
            raise UnusableReply(f'The action "{verb}" needs "{missing[0]}".')
        step = self.parser.parse_one(sentence.format_map(fields))
        if (verb == "press") != isinstance(step.action, Press) or step.optional:
            raise UnusableReply(f"`{step.text}` is not what was meant. Word the action differently.")
        then = self._check({"text": action["expect"]}) if action.get("expect") else None
        if then and isinstance(then.action, Expect):
            then = replace(then, action=replace(then.action, seconds=3.0))
        return Planned(replace(step, by_model=True, thought=thought, pins=pins), then)

    def _field(self, name: str, action: Mapping[str, Any], pins: dict[str, Pin]) -> str | None:
        value = action.get(name)
        if name in ("target", "to"):
            return self._target(action.get("id" if name == "target" else "to_id"), value, pins, action["do"] == "read")
        if value is None:
            return None
        if name == "keys":
            chords = value if isinstance(value, list) else [value]
            return ", ".join(str(parse_chord(str(chord))) for chord in chords)
        if name == "where":
            return self._escaped(" ".join(str(value).split()))
        if name in _BARE_FIELDS:
            if not re.fullmatch(_BARE_FIELDS[name], str(value)):
                raise UnusableReply(f'"{name}" cannot be {value!r:.40}.')
            return str(value)
        return self._literal(value)

    def _target(self, number: object, description: object, pins: dict[str, Pin], reading: bool) -> str | None:
        if number is None and isinstance(description, int):
            number, description = description, None
        words = self._as_one_target(description) if description else None
        if number is None:
            return words
        element = next((each for each in self.scene.elements if str(each.id) == str(number).lstrip("#")), None)
        point = free_point(element, self.scene) if element else None
        if element is None or point is None:
            raise UnusableReply(f"There is no element {number!r:.20} in reach. Use a listed id, or a description.")
        placed = name_by_place(element, self.scene, window=self.window) if reading else None
        if placed or not (words and may_be_an_icon(element)):
            words = placed or name_element(element, self.scene, window=self.window) or words
        if words is None:
            raise UnusableReply(f'Element {element.id} has no name, so describe it in "target" as well.')
        pins[words] = Pin(Location(*point, element.box, "element", f"{element}, by its id", element), self.scene)
        return words

    def _as_one_target(self, description: object) -> str:
        """As it stands when no sentence could take part of it for grammar, and otherwise quoted."""
        words = self._escaped(" ".join(str(description).split()))
        try:
            safe = self.parser.parse_one(f"click {words}").action == Click(words)
        except UsageError:
            safe = False
        return (
            words
            if safe and not re.search(r",| (?:(?<!next )to|onto|into|from|as|and) ", Masked(words).text)
            else quote(words)
        )
