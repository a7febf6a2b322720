"""Builds the tree of steps from lines, by their indentation."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from gui_harness.language.blocks import AFTER, BEFORE, RECOVERY, If, Once, Otherwise, Try, of_each_row, once
from gui_harness.language.steps import NotSteps, Step

MOST_DEPTH = 20
_MOST_BRANCHES = 100


class Line(NamedTuple):
    """A line that `opens` a block has one step, the block's own."""

    indent: str
    steps: Sequence[Step]
    opens: bool


def outline(lines: Sequence[Line]) -> list[Step]:
    # Where there is no block, indentation means nothing.
    if not any(line.opens for line in lines):
        return [step for line in lines for step in line.steps]
    waiting = deque(lines)
    # In a string of a Python program, the first line may stand right after the quotes.
    if len(lines) > 1 and not (lines[0].indent or lines[0].opens) and all(line.indent for line in lines[1:]):
        waiting[0] = lines[0]._replace(indent=lines[1].indent)
    steps = _block(waiting, 0)
    if waiting:
        raise _fault(waiting[0].steps[0], "It is indented less than the first line. Line the two up.")
    # The blocks of a batch may be written anywhere.
    return [*once(steps, BEFORE), *of_each_row(steps), *once(steps, RECOVERY), *once(steps, AFTER)]


def _block(waiting: deque[Line], depth: int) -> list[Step]:
    steps: list[Step] = []
    indent, closed = waiting[0].indent, False
    while waiting and not _is_shallower(waiting[0], indent):
        line = waiting.popleft()
        if line.indent != indent and closed:
            raise _fault(line.steps[0], "Its indentation matches no line above. Line it up with its block.")
        if line.indent != indent:
            raise _fault(line.steps[0], "It is indented, and the line above opens no block. Line the two up.")
        closed = line.opens
        steps += [_with_body(line, waiting, depth)] if line.opens else line.steps
    return _joined(steps)


def _is_shallower(line: Line, indent: str) -> bool:
    if not (line.indent.startswith(indent) or indent.startswith(line.indent)):
        raise _fault(line.steps[0], "Its indentation mixes tabs and spaces with the lines above. Use one of the two.")
    return len(line.indent) < len(indent)


def _with_body(line: Line, waiting: deque[Line], depth: int) -> Step:
    [step] = line.steps
    if not waiting or _is_shallower(waiting[0], line.indent) or waiting[0].indent == line.indent:
        raise _fault(step, f"`{step.text}` has no steps. Indent them below it.")
    if depth >= MOST_DEPTH:
        raise _fault(step, f"Blocks may be nested {MOST_DEPTH} deep, and no more.")
    if depth and isinstance(step.action, Once):
        raise _fault(step, f"`{step.text}` cannot be inside another block. Take its indentation away.")
    return replace(step, body=tuple(_block(waiting, depth + 1)))


def _joined(steps: Sequence[Step]) -> list[Step]:
    """Hang each `otherwise` and `if that fails` on the block above it."""
    joined: list[Step] = []
    pending: Step | None = None
    branches, seen = 0, set()
    for step in reversed(steps):
        action = step.action
        if pending:
            assert isinstance(pending.action, Otherwise)
            continued = isinstance(action, Otherwise) and action.condition and pending.action.follows is If
            if not (continued or isinstance(action, pending.action.follows)):
                break
            condition = pending.action.condition
            step = replace(step, otherwise=(replace(pending, action=If(condition)),) if condition else (pending,))
        elif isinstance(action, Try):
            raise _fault(step, "`try:` needs `if that fails:` after its steps, lined up with it.")
        elif isinstance(action, Once) and action.when in seen:
            raise _fault(step, f"`{step.text}` is there twice. Put its steps in one block.")
        seen |= {action.when} if isinstance(action, Once) else set()
        pending, branches = (step, branches + 1) if isinstance(action, Otherwise) else (None, 0)
        if branches > _MOST_BRANCHES:
            raise _fault(step, f"An `if` may have {_MOST_BRANCHES} branches, and no more.")
        joined += [] if pending else [step]
    if pending:
        assert isinstance(pending.action, Otherwise)
        opener = "`if …:`" if pending.action.follows is If else "`try:`"
        raise _fault(pending, f"`{pending.text}` follows no {opener}. Line it up with the one that it belongs to.")
    return joined[::-1]


def _fault(step: Step, message: str) -> NotSteps:
    return NotSteps(f"{step.place or f'Line {step.line}: '}{message}")
