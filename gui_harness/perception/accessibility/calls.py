"""The AT-SPI calls that are used, as plain values that can be sent in batches."""

from __future__ import annotations

from collections.abc import Callable, Generator, Sequence
from typing import Any, NamedTuple, TypeVar

from gui_harness.desktops.trees.vocabulary import SHOWING

ROOT = "/org/a11y/atspi/accessible/root"
NULL = "/org/a11y/atspi/null"
_PROPERTIES = "org.freedesktop.DBus.Properties"
_SCREEN = 0
_MATCH_ALL = 1
_CANONICAL_ORDER = 1


class Call(NamedTuple):
    path: str
    interface: str
    member: str
    signature: str = ""
    body: tuple[Any, ...] = ()


T = TypeVar("T")
# A reading: it yields calls, is sent their replies (None for an error), and returns its result.
Steps = Generator[list[Call], list[Any], T]


class Unresponsive(Exception):
    """The program is busy, stopped or gone."""


def method(path: str, interface: str, member: str, *numbers: int) -> Call:
    return Call(path, f"org.a11y.atspi.{interface}", member, "i" * len(numbers), numbers)


def get(path: str, interface: str, name: str) -> Call:
    return Call(path, _PROPERTIES, "Get", "ss", (f"org.a11y.atspi.{interface}", name))


def accessible(path: str, member: str) -> Call:
    return Call(path, "org.a11y.atspi.Accessible", member)


def properties(path: str) -> Call:
    return Call(path, _PROPERTIES, "GetAll", "s", ("org.a11y.atspi.Accessible",))


def offset_at(path: str, x: int, y: int) -> Call:
    return Call(path, "org.a11y.atspi.Text", "GetOffsetAtPoint", "iiu", (x, y, _SCREEN))


def extents(path: str) -> Call:
    return Call(path, "org.a11y.atspi.Component", "GetExtents", "u", (_SCREEN,))


def at_point(path: str, x: int, y: int) -> Call:
    return Call(path, "org.a11y.atspi.Component", "GetAccessibleAtPoint", "iiu", (x, y, _SCREEN))


def character_extents(path: str, offset: int) -> Call:
    return Call(path, "org.a11y.atspi.Text", "GetCharacterExtents", "iu", (offset, _SCREEN))


def showing_children(path: str) -> Call:
    """One call instead of one for each child. It visits every child, so it is never sent to a huge table."""
    rule: Any = ([SHOWING, 0], _MATCH_ALL, {}, _MATCH_ALL, [], _MATCH_ALL, [], _MATCH_ALL, False)
    return Call(
        path, "org.a11y.atspi.Collection", "GetMatches", "(aiia{ss}iaiiasib)uib", (rule, _CANONICAL_ORDER, 0, False)
    )


def path_of(reference: Any) -> str | None:
    """The object that a reply names, if any."""
    return str(reference[1]) if reference and reference[1] != NULL else None


def together(tasks: Sequence[Steps[T]]) -> Steps[list[T]]:
    """Advance several readings in step, so that all their calls share one round trip."""
    if len(tasks) == 1:
        return [(yield from tasks[0])]
    results: list[Any] = [None] * len(tasks)
    ready: list[tuple[int, Any]] = [(index, None) for index in range(len(tasks))]
    while True:
        calls: list[Call] = []
        spans = []
        for index, replies in ready:
            try:
                asked = tasks[index].send(replies)
            except StopIteration as finished:
                results[index] = finished.value
            else:
                spans.append((index, len(calls), len(calls) + len(asked)))
                calls += asked
        if not spans:
            return results
        answers = yield calls
        ready = [(index, answers[start:end]) for index, start, end in spans]


def answered(steps: Steps[T], answer: Callable[[list[Call]], Steps[list[Any]]]) -> Steps[T]:
    """A reading, with each of its batches put to `answer` in place of the program."""
    try:
        asked = next(steps)
        while True:
            asked = steps.send((yield from answer(asked)))
    except StopIteration as finished:
        result: T = finished.value
        return result


def foreseen(likely: list[Call], steps: Steps[T]) -> Steps[T]:
    """Make the likely calls first, in one round trip, and answer the reading from their replies where possible."""
    known = {call[:3]: reply for call, reply in zip(likely, (yield likely), strict=True)}

    def answer(asked: list[Call]) -> Steps[list[Any]]:
        # A reply is looked up by object and method, so those methods must always have the same arguments.
        others = [call for call in asked if call[:3] not in known]
        answers = iter((yield others) if others else ())
        return [known[call[:3]] if call[:3] in known else next(answers) for call in asked]

    return (yield from answered(steps, answer))
