"""Follows the variables through a tree of steps, before anything is done."""

from __future__ import annotations

import difflib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields, is_dataclass

from gui_harness.core.errors import UsageError
from gui_harness.core.target import VARIABLE
from gui_harness.language.blocks import RECOVERY, Do, ForEach, Once, Otherwise, Try
from gui_harness.language.steps import Offscreen, Step, TableName, flatten

ERROR, WORK_FOLDER = "error", "work folder"
# What a name stands for. A `read` may give text or a table, which only the screen can tell.
_TEXT, _READ, _ROW = "text", "read", "row"


def variables_in(text: str) -> list[str]:
    return [found[1] for found in VARIABLE.finditer(text) if found[1] is not None]


def names_used(value: object) -> Iterator[str]:
    """The variables in a verb's arguments. Those that must be tables come as `TableName`."""
    if isinstance(value, str):
        yield from [value] if isinstance(value, TableName) else variables_in(value)
    elif isinstance(value, tuple):
        yield from (name for part in value for name in names_used(part))
    elif is_dataclass(value) and not isinstance(value, type):
        yield from (name for each in fields(value) for name in names_used(getattr(value, each.name)))


def needed_variables(steps: Sequence[Step], tables: Iterable[str] = ()) -> dict[str, Step]:
    """The variables that must be given, each with the first step that uses it. Those that a step sets are not."""
    needed: dict[str, Step] = {}
    _follow(steps, dict.fromkeys(tables, _READ), needed)
    return needed


def _follow(steps: Sequence[Step], known: dict[str, str], needed: dict[str, Step]) -> None:
    """A name that only one branch sets counts as set. If the other is taken, the step that uses it fails."""
    for step in steps:
        action = step.action
        for name in names_used(action):
            kind = known.get(name) or known.get(name.partition(".")[0])
            if isinstance(name, TableName) and known.get(name) != _READ:
                close = difflib.get_close_matches(name, [each for each in known if known[each] == _READ], n=1)
                fix = f"Did you mean ${{{close[0]}}}?" if close else f"Read it first: read the table as {name}"
                raise UsageError(f"{step.place}${{{name}}} is not a table. {fix}")
            if name not in known and kind != _ROW:
                needed.setdefault(name, step)
        own = _own_names(step)
        branches = [{**known, **own}, dict(known)]
        _follow(step.body, branches[0], needed)
        if isinstance(action, Try):
            branches[1] = dict(branches[0])
        _follow(step.otherwise, branches[1], needed)
        for name, kind in (pair for branch in branches for pair in branch.items() if pair[0] not in own):
            known[name] = _READ if known.get(name) == _READ else kind
        known |= dict.fromkeys(action.sets, _TEXT if isinstance(action, Offscreen) else _READ)


def _own_names(step: Step) -> dict[str, str]:
    """Those that have a value only inside this block."""
    match step.action:
        case ForEach(name):
            return {name: _ROW}
        case Do(_, arguments):
            return {name: _TEXT for name, _ in arguments}
        case Otherwise(follows) if follows is Try:
            return {ERROR: _TEXT}
        case Once(when) if when == RECOVERY:
            return {ERROR: _TEXT}
    return {}


def require_variables(steps: Sequence[Step], known: Iterable[str], tables: Iterable[str] = ()) -> None:
    given = {*known, WORK_FOLDER}
    for name, step in needed_variables(steps, tables).items():
        if name not in given:
            raise UsageError(f"{step.place}The variable ${{{name}}} has no value. {_fix(name, steps, given)}")


def _fix(name: str, steps: Sequence[Step], given: set[str]) -> str:
    owner, dot, column = name.partition(".")
    every = list(flatten(steps))
    rows = [step.action.name for step in every if isinstance(step.action, ForEach)]
    made = {each for step in every for each in step.action.sets}
    if owner in rows:
        return f"It has one only inside `for each {owner} in …:`. Indent the step."
    if dot and rows and (close := difflib.get_close_matches(owner, rows, n=1)):
        return f"Did you mean ${{{close[0]}.{column}}}?"
    if dot and owner in made:
        return f"To go through its rows, write `for each row in ${{{owner}}}:` and use ${{row.{column}}}."
    if name == ERROR:
        return "It has one only under `if that fails:` and `after a failed row:`."
    close = difflib.get_close_matches(name, sorted((given | made) - {name}), n=1)
    first = "Move the step that sets it above this one, or give" if name in made else "Give"
    fix = f"Did you mean ${{{close[0]}}}? Otherwise give" if close and name not in made else first
    return f"{fix} it with --var {name}=VALUE or --secret {name}, or write $${{ for a literal ${{."
