"""Reads a model's plan into steps. Its text goes into them as quoted data, and is never grammar."""

from __future__ import annotations

import json
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Any

from gui_harness.core.errors import UnusableReply, UsageError
from gui_harness.core.geometry import Box
from gui_harness.core.keys import parse_chord
from gui_harness.core.quoting import Masked, quote
from gui_harness.core.scene import Scene
from gui_harness.core.verb import Argument, Form
from gui_harness.language.parser import Parser
from gui_harness.language.steps import Step
from gui_harness.models.coordinates import Coordinates
from gui_harness.models.replies import parse_object
from gui_harness.planners.picking import Picker, literal_text, make_step, with_known_variables
from gui_harness.verbs import Click, Expect, Pause

MOST_ACTIONS = 12
_MOST_ROUNDS = 100
_MOST_CHECKS = 5
_MOST_NOTES = 1200
_STATUSES = ("continue", "look", "ask", "done", "partial", "infeasible")
# How long a text that was foreseen may take to show.
_FORESEEN_SECONDS = 8.0
_LONGEST_WAIT = 30
_NUMBER = r"\d{1,5}(?:\.\d+)?"


def describe_action(form: Form) -> str:
    """A form as the JSON that a model writes for it, with what it does."""
    example: dict[str, object] = {"do": form.name}
    for name, kind, _ in form.arguments.values():
        example[name] = {"number": 3, "targets": [{"target": "…"}]}.get(kind, kind if "|" in kind else "…")
    optional = ", ".join(name for name, _, required in form.arguments.values() if not required)
    return " ".join(
        filter(None, (json.dumps(example, ensure_ascii=False), optional and f"(optional: {optional})", form.help))
    )


def _names_in(actions: list[Any]) -> list[str]:
    return [str(each.get("name")) for each in actions if isinstance(each, dict)]


def _sentence(said: object) -> str:
    text = "; ".join(map(str, said)) if isinstance(said, list) else str(said)
    return f"{text[:1000].rstrip('. ')}."


@dataclass(frozen=True)
class Planned:
    step: Step
    # A text that should show afterwards, as an expectation.
    then: Step | None = None

    @property
    def steps(self) -> tuple[Step, ...]:
        return (self.step, self.then) if self.then else (self.step,)


@dataclass(frozen=True)
class Plan:
    status: str
    actions: tuple[Planned, ...]
    thought: str
    summary: str
    # None keeps the earlier ones.
    notes: str | None
    checks: tuple[Step, ...] | None
    # Whether the task is complete once the actions are done.
    last: bool = False
    # What to show enlarged.
    region: Box | None = None


@dataclass(frozen=True)
class PlanReader:
    parser: Parser
    scene: Scene
    coordinates: Coordinates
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
        known = {*self.variables, *_names_in(listed)}
        reader = replace(self, variables=known)
        try:
            actions = tuple(reader._planned(each, thought) for each in listed[:MOST_ACTIONS])
            proposed = tuple(map(reader._check, checks[:_MOST_CHECKS])) if isinstance(checks, list) else None
        except UsageError as error:
            raise UnusableReply(str(error)) from None
        # "Done" beside actions is a forecast, and their result has yet to be seen.
        status = "continue" if actions and status == "done" else status
        summary = str(reply.get("summary") or thought)[:2000]
        if status == "ask" and not (summary := str(reply.get("question") or "").strip()[:2000]):
            raise UnusableReply('With the status "ask", give the "question".')
        if status == "partial":
            if not (reply.get("done") and reply.get("not_done")):
                raise UnusableReply('With the status "partial", say what is "done" and what is "not_done".')
            summary = f"Done: {_sentence(reply['done'])} Not done: {_sentence(reply['not_done'])}"
        region = self.coordinates.read_box(reply.get("region")) if status == "look" else None
        kept = str(notes)[:_MOST_NOTES] if notes else None
        last = reply.get("last") is True and len(listed) <= MOST_ACTIONS
        return Plan(status, actions, thought, summary, kept, proposed, last, region)

    def _literal(self, value: object) -> str:
        """Only the names of known variables stay placeholders."""
        if not isinstance(value, str | int | float) or isinstance(value, bool):
            raise UnusableReply(f"Give text where you gave {value!r:.60}.")
        return literal_text(str(value), self.variables)

    def _escaped(self, text: str) -> str:
        return with_known_variables(text, self.variables)

    def _check(self, check: object) -> Step:
        given = check if isinstance(check, dict) else {}
        if "do" in given and isinstance((step := self._step(given)).action, Expect):
            return step
        forms = (form for form in Expect.forms if given.keys() >= form.arguments.keys())
        form = next((form for form in forms if bool(form.fixed) == (given.get("exists") is False)), None)
        if form is None:
            raise UnusableReply('A check is an object with "file", "changed", "folder", "window" or "text".')
        return self._step({**given, "do": form.name})

    def _planned(self, action: object, thought: str) -> Planned:
        if not isinstance(action, dict):
            raise UnusableReply('Each action is an object, such as {"do": "click", "id": 3, "target": "Save"}.')
        if action.get("do") in ("repeat", "for_each"):
            return Planned(self._loop(action, thought))
        step = self._step(action)
        if isinstance(step.action, Pause) and step.action.seconds > _LONGEST_WAIT:
            raise UnusableReply(f'"seconds" cannot be over {_LONGEST_WAIT}.')
        then = self._check({"text": action["expect"]}) if action.get("expect") else None
        if then and isinstance(then.action, Expect):
            then = replace(then, action=replace(then.action, seconds=_FORESEEN_SECONDS))
        return Planned(replace(step, thought=thought), then)

    def _loop(self, given: Mapping[str, Any], thought: str) -> Step:
        listed, times, row = given.get("actions"), given.get("times"), str(given.get("name") or "row")
        if not isinstance(listed, list) or not 0 < len(listed) <= MOST_ACTIONS:
            raise UnusableReply(f'A loop needs 1 to {MOST_ACTIONS} "actions".')
        if given["do"] == "repeat" and not (type(times) is int and 0 < times <= _MOST_ROUNDS):
            raise UnusableReply(f'Give "times" as a whole number up to {_MOST_ROUNDS}.')
        table = str(given.get("table")).removeprefix("${").removesuffix("}")
        if given["do"] == "for_each" and not (table in self.variables and row.isidentifier()):
            raise UnusableReply('Give "table" as the name of one that you read, and "name" as one word.')
        inner = replace(self, variables={*self.variables, row, *_names_in(listed)})
        body = [step for each in listed for step in inner._planned(each, thought).steps]
        if any(step.body or not all(pin.follows for pin in step.pins.values()) for step in body):
            raise UnusableReply("A loop holds no other loop, and no point that lies on no control.")
        header = f"repeat {times} times:" if given["do"] == "repeat" else f"for each {row} in ${{{table}}}:"
        (loop,) = self.parser.parse(f"{header}\n  wait 0 seconds")
        return replace(loop, by_model=True, thought=thought, body=tuple(replace(s, pins={}, ahead=True) for s in body))

    def _step(self, given: Mapping[str, Any]) -> Step:
        name = str(given.get("do")).replace("-", "_")
        forms = {form.name: (verb, form) for verb in reversed(self.parser.verbs) for form in verb.forms}
        if name not in forms:
            raise UnusableReply(f'There is no action "{name}". Give "do" as one of: {", ".join(sorted(forms))}.')
        verb, form = forms[name]
        if given.get("holding") and "holding" not in form.arguments:
            raise UnusableReply(f'The action "{name}" takes no "holding".')
        several = sum(each.kind in ("target", "targets") for each in form.arguments.values()) > 1
        picker, written = Picker(self.scene, self.window, exactly=several), {}
        for argument in form.arguments.values():
            if value := self._argument(argument, given, picker, reading=not verb.acts):
                written[argument.name] = value
            elif argument.required:
                raise UnusableReply(f'The action "{name}" needs "{argument.name}".')
        return make_step(self.parser, name, written, picker.pins)

    def _argument(self, argument: Argument, given: Mapping[str, Any], picker: Picker, *, reading: bool) -> str | None:
        name, kind, _ = argument
        value = given.get(name)
        if kind == "target":
            prefix = "" if name == "target" else f"{name}_"
            return self._target(value, given.get(f"{prefix}id"), given.get(f"{prefix}point"), picker, reading)
        if kind == "targets" and isinstance(value, list):
            places = (each if isinstance(each, dict) else {"point": each} for each in value)
            named = (self._target(at.get("target"), at.get("id"), at.get("point"), picker, reading) for at in places)
            return " and ".join(filter(None, named))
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

    def _target(self, description: object, number: object, point: object, picker: Picker, reading: bool) -> str | None:
        if number is None and isinstance(description, int):
            number, description = description, None
        if point is not None:
            said = " ".join(str(description or "").split())[:200]
            return picker.by_point(self.coordinates.read_point(point), said)
        words = self._as_one_target(description) if description else ""
        if " > " not in Masked(words).text and " > " in (path := Masked(str(description))).text:
            words = " > ".join(self._as_one_target(path.written(item)) for item in path.text.split(" > "))
        return words if number is None or " > " in Masked(words).text else picker.by_id(number, words, reading=reading)

    def _as_one_target(self, description: object) -> str:
        """As it stands when no sentence could take part of it for grammar, and otherwise quoted."""
        words = self._escaped(" ".join(str(description).split()))
        try:
            action = self.parser.parse_one(f"click {words}").action
            safe = Click(words) in (action, getattr(action, "as_label", None))
        except UsageError:
            safe = False
        return (
            words
            if safe and not re.search(r",| (?:(?<!next )to|onto|into|from|as|and) ", Masked(words).text)
            else quote(words)
        )
