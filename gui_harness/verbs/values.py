"""Verbs that work on values, and need no screen: `set`, a comparison, `fail` and `reject`."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import partial

from gui_harness.core.errors import HarnessError, UsageError
from gui_harness.core.verb import Parts, Verb
from gui_harness.engine.step_context import StepContext
from gui_harness.language.blocks import NAME
from gui_harness.language.checking import names_used
from gui_harness.language.expressions import (
    Comparison,
    Expression,
    Text,
    compare,
    evaluate,
    read_comparison,
    read_expression,
    variable_name,
)
from gui_harness.language.patterns import TEXT
from gui_harness.language.steps import Condition, NotSteps, Offscreen
from gui_harness.language.values import BadValue
from gui_harness.verbs.facts import short


def value_of(turn: StepContext, expression: Expression) -> str:
    values = turn.run.values
    # A whole secret is hidden wherever it shows. A piece of one would not be.
    if not isinstance(expression, Text):
        for name in names_used(expression):
            if secrets := turn.run.secrets.names_in(values.get(name, "")):
                raise BadValue(f"The secret {secrets[0]} can only be used whole.")
    return evaluate(expression, values, turn.run.tables)


@dataclass(frozen=True)
class Set(Offscreen):
    name: str
    value: Expression

    starts = rf"set {NAME} to"
    wordings = (rf"set (?P<name>{NAME}) to (?P<value>.+)",)

    @classmethod
    def read(cls, parts: Parts) -> Verb:
        try:
            return cls(variable_name(parts.target("name")), read_expression(parts.raw("value"), parts.masked))
        except UsageError as fault:
            # "Set brightness to the maximum" is for a model.
            raise NotSteps(str(fault)) from None

    @property
    def sets(self) -> tuple[str, ...]:
        return (self.name,)

    def perform(self, turn: StepContext) -> str:
        value = value_of(turn, self.value)
        turn.run.require_assignable(self.name, value)
        turn.run.assign(self.name, value)
        return f'the variable {self.name} is "{short(turn.run.secrets.redact(value))}"'


@dataclass(frozen=True)
class Compare(Condition, Offscreen):
    comparison: Comparison

    starts = "expect"
    wordings = (r"expect (?P<what>.+)",)

    @classmethod
    def read(cls, parts: Parts) -> Verb | None:
        what = parts.raw("what")
        # These name a control by its label, and ask what it holds.
        if re.match(rf"{TEXT} (?:not to|to not|to) (?!be (?:greater|less|at) )", what, re.IGNORECASE):
            return None
        try:
            comparison = read_comparison(what, parts.masked)
        except UsageError:
            return None
        return cls(comparison) if comparison else None

    def judge(self, turn: StepContext) -> tuple[bool | None, str]:
        return compare(self.comparison, partial(value_of, turn), turn.run.secrets.redact)

    def perform(self, turn: StepContext) -> str:
        holds, found = self.judge(turn)
        if not holds:
            raise HarnessError(f"{found}.", reason="expectation")
        return found


@dataclass(frozen=True)
class Fail(Offscreen):
    """A rejection is a verdict on the row, so nothing catches it and a batch goes on."""

    why: str
    rejects: bool = False

    starts = "(?:fail|reject (?:the|this) row) because"
    hint = 'Put the reason in quotes: fail because "it is overdue".'
    wordings = (rf"(?:fail|(?P<rejects>reject (?:the|this) row)) because (?P<why>{TEXT})",)

    @classmethod
    def read(cls, parts: Parts) -> Verb:
        return cls(parts.text("why"), bool(parts.raw("rejects")))

    def perform(self, turn: StepContext) -> str:
        raise HarnessError(turn.fill(self.why), reason="rejected" if self.rejects else "flow_failed")
