"""Lines that hold other steps: a branch, a loop, a `try`, a call of another flow, and the blocks of a batch."""

from __future__ import annotations

import difflib
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from gui_harness.core.errors import UsageError
from gui_harness.core.quoting import QUOTED, VARIABLE, Masked
from gui_harness.core.table import MOST_ROWS
from gui_harness.core.verb import Verb
from gui_harness.language.expressions import Expression, read_expression, variable_name
from gui_harness.language.steps import Block, Condition, NotSteps, Step, TableName

MOST_ROUNDS = MOST_ROWS
BEFORE, AFTER, RECOVERY = "before the first row", "after the last row", "after a failed row"
NAME = rf"(?:\w+|{VARIABLE})"
CALL = re.compile(rf"do (?P<path>{QUOTED})(?: with (?P<arguments>.+))?", re.IGNORECASE)
OPENS_A_BLOCK = re.compile(
    rf"(?:if|otherwise|else|elif|for|repeat|while|try|except|catch|{BEFORE}|{AFTER}|{RECOVERY})\b", re.IGNORECASE
)
_TIMES = rf"(?P<times>-?\d[\d,.]*|{VARIABLE}) times?"
_FORMS = {
    "if": 'if "Saved" is shown:', "otherwise": "otherwise if CHECK:", "else": "otherwise:",
    "elif": "otherwise if CHECK:", "for": "for each row in ${table}:", "try": "try:",
    "repeat": "repeat 3 times:` or `repeat until CHECK, at most 10 times:",
    "while": "repeat until CHECK, at most 10 times:", "except": "if that fails:", "catch": "if that fails:",
}  # fmt: skip
# What no verb's form declares, as an editor lists it.
USAGES = {
    "if CHECK:": "runs the indented steps if it holds",
    "otherwise [if CHECK]:": "",
    "for each NAME in ${TABLE}:": "a cell is ${NAME.Column}",
    "repeat N times:": "",
    "repeat until CHECK, at most N times:": "",
    "try:": "goes with `if that fails:`",
    "if that fails:": "the cause is ${error}",
    "set NAME to VALUE": "with + - * /, rounding and dates",
    'fail because "TEXT"': "",
    'reject the row because "TEXT"': "",
    'do "FILE" [with NAME = VALUE]': "runs another flow",
    **{f"{when}:": "for a flow that is run over rows" for when in (BEFORE, AFTER, RECOVERY)},
}
_WHOLE_LINES = (BEFORE, AFTER, RECOVERY, "otherwise", "if that fails")
_STEPS = {
    "set": "set total to ${price} * 2", "do": 'do "log in.flow" with user = "ada"', "ask": 'ask "Which code?" as code',
    "fail": 'fail because "it is overdue"', "reject": 'reject the row because "it exists"',
}  # fmt: skip


@dataclass(frozen=True)
class If(Block):
    condition: Condition


@dataclass(frozen=True)
class ForEach(Block):
    name: str
    table: TableName


@dataclass(frozen=True)
class Repeat(Block):
    """With `until`, `times` is the bound."""

    times: Expression
    until: Condition | None = None


@dataclass(frozen=True)
class Try(Block):
    pass


@dataclass(frozen=True)
class Once(Block):
    """`when` is `BEFORE`, `AFTER` or `RECOVERY`."""

    when: str


@dataclass(frozen=True)
class Do(Block):
    """Its body is the other flow, once that has been read."""

    path: str
    arguments: tuple[tuple[str, Expression], ...] = ()


@dataclass(frozen=True)
class Otherwise(Block):
    """`otherwise` or `if that fails`. It hangs on the block above, which is a `follows`."""

    follows: type[Block]
    condition: Condition | None = None


def once(steps: Sequence[Step], when: str) -> list[Step]:
    return [step for step in steps if step.action == Once(when)]


def of_each_row(steps: Sequence[Step]) -> list[Step]:
    return [step for step in steps if not isinstance(step.action, Once)]


def read_header(line: str, masked: Masked, read_condition: Callable[[str], Condition]) -> Verb:
    """`line` is a part of `masked.text`, without its colon."""

    def match(pattern: str) -> re.Match[str] | None:
        return re.fullmatch(pattern, line, re.IGNORECASE)

    if match("if (?:that|it|this) fails"):
        return Otherwise(Try)
    if found := match("otherwise(?:,? if (.+))?"):
        return Otherwise(If, read_condition(found[1]) if found[1] else None)
    if found := match("if (.+)"):
        return If(read_condition(found[1]))
    if found := match(f"for each ({NAME}) (?:in|of) ({VARIABLE})"):
        return ForEach(variable_name(masked.written(found[1])), TableName(variable_name(masked.written(found[2]))))
    if found := match(f"repeat (?:until (?P<until>.+?),? at most )?{_TIMES}"):
        written = found["times"].replace(",", "") if re.fullmatch(r"\d+(,\d{3})+", found["times"]) else found["times"]
        if not re.fullmatch(VARIABLE, written) and not (
            re.fullmatch(r"\d{1,9}", written) and int(written) <= MOST_ROUNDS
        ):
            raise UsageError(f"A loop takes a whole number of rounds up to {MOST_ROUNDS:,}, and not {written[:20]}.")
        return Repeat(read_expression(written, masked), read_condition(found["until"]) if found["until"] else None)
    if match("try"):
        return Try()
    if match(f"{BEFORE}|{AFTER}|{RECOVERY}"):
        return Once(line.lower())
    bound = "Every loop needs a bound. " if match("(?:repeat until|while) .*") else ""
    raise NotSteps(f"`{masked.written(line)[:100]}:` opens no block. {bound}{hint(line)}")


def hint(line: str) -> str:
    """For a line that starts as a part of a program does, and is none."""
    word, opening = re.split(r"\W", line.lower())[0], OPENS_A_BLOCK.match(line)
    close = difflib.get_close_matches(line.lower(), [f"{each}:" for each in _WHOLE_LINES], n=1, cutoff=0.8)
    if not (opening or close):
        return f"Write it as: {_STEPS[word]}" if word in _STEPS else ""
    form = close[0] if close else _FORMS.get(word, "try:")
    return f"Write `{form}` on a line of its own, and indent its steps below it."


def read_call(clause: str, masked: Masked) -> Do | None:
    found = CALL.fullmatch(clause)
    if found is None:
        return None
    arguments: dict[str, Expression] = {}
    for argument in re.split(rf"(?:,| and|, and) (?={NAME} ?=)", found["arguments"]) if found["arguments"] else ():
        given = re.fullmatch(rf"({NAME}) ?= ?(.+)", argument)
        if given is None or (name := variable_name(masked.written(given[1]))) in arguments:
            raise UsageError('Name each value once, as in: do "log in.flow" with user = "ada", tries = 3')
        arguments[name] = read_expression(given[2], masked)
    return Do(masked.literal(found["path"]), tuple(arguments.items()))
