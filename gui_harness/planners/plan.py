"""Reads a model's plan into steps. Its text goes into them as quoted data, and is never grammar."""

from __future__ import annotations

import json
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Any

from gui_harness.core.errors import UnusableReply, UsageError
from gui_harness.core.keys import parse_chord
from gui_harness.core.quoting import Masked, quote
from gui_harness.core.scene import Scene
from gui_harness.core.target import Location
from gui_harness.core.verb import Argument, Form, Parts
from gui_harness.grounding.element.layout import free_point
from gui_harness.grounding.element.naming import may_be_an_icon, name_by_place, name_element
from gui_harness.language.parser import Parser
from gui_harness.language.steps import Pin, Step
from gui_harness.models.replies import parse_object
from gui_harness.verbs import Click, Expect, Pause

MOST_ACTIONS = 6
_MOST_CHECKS = 5
_MOST_NOTES = 1200
_STATUSES = ("continue", "done", "infeasible")
_LONGEST_WAIT = 30
_NUMBER = r"\d{1,5}(?:\.\d+)?"


def describe_action(form: Form) -> str:
    """A form as the JSON that a model writes for it, with what it does."""
    example: dict[str, object] = {"do": form.name}
    for name, kind, _ in form.arguments.values():
        example |= {_id_key(name): 7} if kind == "target" else {}
        example[name] = 3 if kind == "number" else kind if "|" in kind else "…"
    optional = ", ".join(name for name, _, required in form.arguments.values() if not required)
    return " ".join(
        filter(None, (json.dumps(example, ensure_ascii=False), optional and f"(optional: {optional})", form.help))
    )


def _id_key(name: str) -> str:
    return "id" if name == "target" else f"{name}_id"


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
        return quote(self._escaped(re.sub(r"\r\n?", "\n", str(value))))

    def _escaped(self, text: str) -> str:
        return re.sub(r"\$\{(?=([^{}]*)\})?", lambda at: "${" if at[1] in self.variables else "$${", text)

    def _check(self, check: object) -> Step:
        given = check if isinstance(check, dict) else {}
        forms = (form for form in Expect.forms if given.keys() >= form.arguments.keys())
        form = next((form for form in forms if bool(form.fixed) == (given.get("exists") is False)), None)
        if form is None:
            raise UnusableReply('A check is an object with "file", "window" or "text".')
        return self._step({**given, "do": form.name})

    def _planned(self, action: object, thought: str) -> Planned:
        if not isinstance(action, dict):
            raise UnusableReply('Each action is an object, such as {"do": "click", "id": 3, "target": "Save"}.')
        step = self._step(action)
        if isinstance(step.action, Pause) and step.action.seconds > _LONGEST_WAIT:
            raise UnusableReply(f'"seconds" cannot be over {_LONGEST_WAIT}.')
        then = self._check({"text": action["expect"]}) if action.get("expect") else None
        if then and isinstance(then.action, Expect):
            then = replace(then, action=replace(then.action, seconds=3.0))
        return Planned(replace(step, thought=thought), then)

    def _step(self, given: Mapping[str, Any]) -> Step:
        name = str(given.get("do")).replace("-", "_")
        forms = {form.name: (verb, form) for verb in reversed(self.parser.verbs) for form in verb.forms}
        if name not in forms:
            raise UnusableReply(f'There is no action "{name}". Give "do" as one of: {", ".join(sorted(forms))}.')
        verb, form = forms[name]
        pins: dict[str, Pin] = {}
        written = {}
        for argument in form.arguments.values():
            if value := self._argument(argument, given, pins, reading=not verb.acts):
                written[argument.name] = value
            elif argument.required:
                raise UnusableReply(f'The action "{name}" needs "{argument.name}".')
        text, action = form.write(written), verb.read(Parts.of({**written, **form.fixed}))
        # What is done must be what the trace and a saved flow say.
        if action is None or self.parser.parse(text) != [Step(text, action)]:
            raise UnusableReply(f"`{text}` is not what was meant. Word the action differently.")
        return Step(text, action, by_model=True, pins=pins)

    def _argument(
        self, argument: Argument, given: Mapping[str, Any], pins: dict[str, Pin], *, reading: bool
    ) -> str | None:
        name, kind, _ = argument
        value = given.get(name)
        if kind == "target":
            return self._target(given.get(_id_key(name)), value, pins, reading)
        if value is None:
            return None
        if kind == "keys":
            return ", ".join(str(parse_chord(str(chord))) for chord in (value if isinstance(value, list) else [value]))
        if kind == "words":
            return self._escaped(" ".join(str(value).split()).rstrip("."))
        if kind == "text":
            return self._literal(value)
        if not re.fullmatch(_NUMBER if kind == "number" else kind, str(value)):
            raise UnusableReply(f'"{name}" cannot be {value!r:.40}.')
        return str(value)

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
