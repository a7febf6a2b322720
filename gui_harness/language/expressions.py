"""The grammar of what follows `set NAME to`, and of comparisons. A value is never parsed: only what was written is."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import partial

from gui_harness.core.dates import Dated, read_date
from gui_harness.core.errors import UsageError
from gui_harness.core.numbers import Numeral, readings
from gui_harness.core.quoting import QUOTED, VARIABLE, Masked
from gui_harness.core.table import TextTable
from gui_harness.core.target import fill
from gui_harness.language import values
from gui_harness.language.steps import TableName
from gui_harness.language.values import COMPARISONS, BadValue

MOST_VALUE_CHARACTERS = 1_000_000
_MOST_PARTS = 50
_RELATIONS = {
    "(?:is|to be) (?:greater|more|later) than|(?:is|to be) after": "is greater than",
    "(?:is|to be) (?:less|earlier) than|(?:is|to be) before": "is less than",
    "(?:is|to be) at least": "is at least",
    "(?:is|to be) at most": "is at most",
    "contains?|to contain": "contains",
    "(?:is|to be)(?: equal to)?|equals": "is",
}
_END = r"(?!\w)"


@dataclass(frozen=True)
class Text:
    """A quotation, which may hold variables, or one variable."""

    template: str


@dataclass(frozen=True)
class RowCount:
    table: TableName


@dataclass(frozen=True)
class Operation:
    apply: Callable[..., str]
    operands: tuple[Expression, ...] = ()


Expression = Text | RowCount | Operation


@dataclass(frozen=True)
class Comparison:
    left: Expression
    relation: str
    right: Expression
    holds: bool = True


def variable_name(written: str) -> str:
    return written.removeprefix("${").removesuffix("}")


def evaluate(expression: Expression, variables: Mapping[str, str], tables: Mapping[str, TextTable]) -> str:
    match expression:
        case RowCount(table):
            return values.numeral(Decimal(len(tables[table].rows)))
        case Operation(apply, operands):
            return apply(*(evaluate(operand, variables, tables) for operand in operands))
    # A variable by itself keeps what is known of its decimal mark or its date.
    whole = re.fullmatch(r"\$\{([^{}]*)\}", expression.template)
    text = variables[whole[1]] if whole and whole[1] in variables else fill(expression.template, variables)
    if len(text) > MOST_VALUE_CHARACTERS:
        raise BadValue(f"A value may have {MOST_VALUE_CHARACTERS:,} characters, and this one has {len(text):,}.")
    return text


def compare(
    comparison: Comparison, value_of: Callable[[Expression], str], redact: Callable[[str], str] = str
) -> tuple[bool, str]:
    """Whether it is true, and what was found."""
    left, right = value_of(comparison.left), value_of(comparison.right)
    related = COMPARISONS[comparison.relation](left, right)
    denial = "does not contain" if comparison.relation == "contains" else comparison.relation.replace("is", "is not", 1)
    found = f'"{redact(left)[:200]}" {comparison.relation if related else denial} "{redact(right)[:200]}"'
    return related == comparison.holds, found


def read_expression(piece: str, masked: Masked) -> Expression:
    """`piece` is a part of `masked.text`."""
    reader = _Reader(piece, masked)
    expression = reader.expression()
    reader.finish()
    return expression


def read_comparison(piece: str, masked: Masked) -> Comparison | None:
    """None unless it begins with a value and a relation."""
    denied = re.sub(r"\b(?:(is) not|does not|not (to)|(to) not) ", r"\1\2\3 ", piece, count=1, flags=re.IGNORECASE)
    reader = _Reader(" ".join(denied.split()), masked)
    try:
        left = reader.expression()
    except _NoValue:
        return None
    relation = next((name for words, name in _RELATIONS.items() if reader.take(f"(?:{words}){_END}")), None)
    if relation is None:
        return None
    right = Text("") if relation == "is" and reader.take(f"empty{_END}") else reader.expression()
    reader.finish()
    return Comparison(left, relation, right, denied == piece)


class _NoValue(UsageError):
    """Words stand where a value should."""


class _Reader:
    def __init__(self, piece: str, masked: Masked) -> None:
        self._rest, self._masked, self._parts = piece.strip(), masked, 0

    def take(self, pattern: str) -> re.Match[str] | None:
        if found := re.match(pattern, self._rest, re.IGNORECASE):
            self._rest = self._rest[found.end() :].lstrip()
            self._parts += 1
        if self._parts > 2 * _MOST_PARTS:
            raise UsageError(f"The expression has over {_MOST_PARTS} parts. Set a variable for some of it.")
        return found

    def finish(self) -> None:
        if self._rest:
            joined = re.match(f"(?:and|or){_END}", self._rest, re.IGNORECASE)
            fix = "Give each condition an `if` of its own." if joined else "Join values by + - * / or inside quotes."
            raise UsageError(f"`{self._masked.written(self._rest)}` is not understood. {fix}")

    def _expect(self, pattern: str, what: str) -> None:
        if not self.take(pattern):
            raise UsageError(f"{what} is missing {self._place()}.")

    def _place(self) -> str:
        return f"before `{self._masked.written(self._rest)}`" if self._rest else "at the end"

    def expression(self) -> Expression:
        value = self._sum()
        while True:
            places = r"(?: to (?:(\d\d?) (?:decimal places?|decimals?|places?)|a whole number))?"
            if found := self.take(rf"(?:, )?rounded(?: (up|down))?{places}{_END}"):
                way = (found[1] or "").lower()
                value = Operation(partial(values.rounded, places=int(found[2] or 0), way=way), (value,))
            elif found := self.take(rf"(?:, )?(?:formatted )?as ({QUOTED})"):
                values.require_format(pattern := self._masked.literal(found[1]))
                value = Operation(partial(values.formatted, pattern=pattern), (value,))
            else:
                return value

    def _sum(self) -> Expression:
        value = self._product()
        while found := self.take(rf"(?:\+|plus{_END})|([-−–]|minus{_END})"):
            sign, other = -1 if found[1] else 1, self._product()
            unit = self.take(rf"(day|week|month|year)s?{_END}")
            apply = partial(values.shifted, unit=unit[1].lower()) if unit else values.add
            value = Operation(partial(apply, sign=sign), (value, other))
        return value

    def _product(self) -> Expression:
        value = self._annotated()
        while found := self.take(r"[*×]|([/÷])"):
            value = Operation(partial(values.multiply, divide=bool(found[1])), (value, self._annotated()))
        return value

    def _annotated(self) -> Expression:
        value = self._value()
        if found := self.take(rf"with a decimal (?:point|(comma)){_END}"):
            return Operation(partial(values.marked, mark="," if found[1] else "."), (value,))
        if found := self.take(rf"read as ({QUOTED})"):
            pattern = self._masked.literal(found[1])
            return Operation(lambda text: Dated.of(read_date(text, pattern)), (value,))
        return value

    def _value(self) -> Expression:
        if self.take(r"\("):
            inner = self.expression()
            self._expect(r"\)", "A closing bracket")
            return inner
        if found := self.take(f"{QUOTED}|{VARIABLE}"):
            return Text(self._masked.literal(found[0]))
        if found := self.take(r"\d{4}-\d\d?-\d\d?(?!\d)|\d\d?([-/.])\d\d?\1\d{4}(?!\d)"):
            raise UsageError(f'Put the date in quotes: "{found[0]}".')
        if found := self.take(rf"-?[$€£¥]?(?:\d+(?:[.,]\d+)*|\.\d+)%?{_END}"):
            return Operation(partial(Numeral.of, found[0], _mark_of(found[0])))
        if self.take("[-−]"):
            return Operation(partial(values.multiply, "-1"), (self._value(),))
        if self.take(f"today{_END}"):
            return Operation(lambda: Dated.of(date.today()))
        if found := self.take(f"the number of rows (?:in|of) ({VARIABLE})"):
            return RowCount(TableName(variable_name(self._masked.written(found[1]))))
        if found := self.take(f"(?:the )?text (between|after|before){_END}"):
            return self._piece(found[1].lower())
        word = self._masked.written(self._rest)
        fix = f' Write "{word}" for text, or ${{{word}}} for a variable.' if re.fullmatch(r"[\w .]+", word) else ""
        raise _NoValue(f"A value is missing {self._place()}.{fix}")

    def _piece(self, where: str) -> Expression:
        markers = [self._value()]
        if where == "between":
            self._expect(f"and{_END}", "`and` with a second marker")
            markers.append(self._value())
        self._expect(f"(?:in|of){_END}", "`in` with the text to look in")
        if where == "between":
            return Operation(values.piece, (self._value(), *markers))
        if where == "after":
            return Operation(partial(values.piece, before=None), (self._value(), *markers))
        return Operation(lambda text, marker: values.piece(text, None, marker), (self._value(), *markers))


def _mark_of(written: str) -> str:
    """A flow's own 1.250 has a decimal point."""
    marks = [mark for mark in ".," if readings(Numeral.of(written, mark))]
    if not marks:
        raise UsageError(f"{written} is not a number. Put text in quotes.")
    if "," in written and len(found := readings(written)) > 1:
        raise UsageError(f"{written} is ambiguous. Write {found[0].value:f} or {found[1].value:f}.")
    return marks[0]
