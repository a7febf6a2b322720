"""Lays out a flow: its steps, with an expectation wherever a dialog came or went."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from gui_harness.core.element import Window
from gui_harness.core.quoting import Masked, escape, quote
from gui_harness.flows.reading import VERSION
from gui_harness.language.blocks import Do
from gui_harness.language.steps import Block, Step
from gui_harness.verbs import Click, Expect, Open, Paste, Press, Type
from gui_harness.verbs.facts import WindowOpen

_FIELD = re.compile(r"\b(?:field|text area|cell)\b")
_QUIET_LETTERS = "acxvzyl"
_LONGEST_TITLE = 60
_LONGEST_COMMENT = 2000
_LATE_SECONDS = 60


@dataclass(frozen=True)
class Entry:
    """A step to write, with the windows around it. A step that sent no input has none."""

    step: Step
    before: tuple[Window, ...] = ()
    after: tuple[Window, ...] = ()
    # Written above it, for whoever reads the flow.
    remark: str = ""


def literal(text: str) -> str:
    return quote(escape(text))


def flow_text(heading: str, entries: Sequence[Entry], changing: Collection[str], pictures: Sequence[str]) -> str:
    """`changing` are texts that may differ at a replay, so that nothing which holds one is expected."""
    lines = [f"version {VERSION}", *_comment(heading), "", *step_lines(entries, changing)]
    return "\n".join([*lines, "", *pictures] if pictures else lines) + "\n"


def outline_text(
    steps: Sequence[Step], guarded: Collection[tuple[int, str]], folder: Path, pictures: Sequence[str]
) -> str:
    """A task with blocks. `guarded` has the line and text of each step that the guard asked about."""

    def lines(steps: Sequence[Step], indent: str) -> Iterator[str]:
        for step in steps:
            if isinstance(step.action, Do):
                # The flow is saved in another folder.
                masked = Masked(step.text)
                yield f"{indent}do {quote(str(folder / step.action.path))}{masked.written(masked.text[4:])}"
                continue
            marked = (step.line, step.text) in guarded and not step.irreversible
            yield f"{indent}{'irreversibly ' if marked else ''}{step.text}"
            yield from (*lines(step.body, f"{indent}  "), *lines(step.otherwise, indent))

    return "\n".join([f"version {VERSION}", *lines(steps, ""), *pictures]) + "\n"


def _comment(text: str) -> list[str]:
    text = text if len(text) <= _LONGEST_COMMENT else f"{text[:_LONGEST_COMMENT]}…"
    printable = ("".join(each if each.isprintable() else " " for each in line) for line in text.splitlines())
    return [f"# {line}".rstrip() for line in printable]


def step_lines(entries: Sequence[Entry], changing: Collection[str]) -> Iterator[str]:
    expected: dict[int, str] = {}
    for index, entry in enumerate(entries):
        indent = "  " * len(entry.step.within)
        own = entry.step.text.removesuffix(":") + ":" if isinstance(entry.step.action, Block) else entry.step.text
        checks = _checks_after(entry, entries[index + 1 : index + 2], expected, changing) if entry.after else ()
        yield from (indent + line for line in (*_comment(entry.remark), own, *checks))


def _checks_after(
    entry: Entry, following: Sequence[Entry], expected: dict[int, str], changing: Collection[str]
) -> Iterator[str]:
    """`expected` has the titles of the dialogs that the flow has checked for, and that are still open."""
    # A slow dialog shows only by the time of the next step.
    now = following[0].before or entry.after if following else entry.after
    gone = [expected.pop(number) for number in list(expected) if all(each.id != number for each in now)]
    # Where the author has said that a dialog may or may not come, or has checked for it, that stands.
    if entry.step.optional or any(map(_speaks_of_dialogs, following)):
        return
    titles = [each.title.casefold() for each in now]
    closed = [title for title in gone if title and not any(title.casefold() in other for other in titles)]
    known = {each.id for each in entry.before}
    for dialog in (each for each in now if each.kind == "dialog" and each.focused and each.id not in known):
        expected[dialog.id] = dialog.title.strip() if is_stable(dialog.title, changing) else ""
        yield f"expect the window {literal(expected[dialog.id])}" if expected[dialog.id] else "expect a dialog"
    if following and (late := _late_title(entry, following[0], changing)):
        yield f"expect the window {literal(late)} within {_LATE_SECONDS} seconds"
    # Keys go to whatever has the keyboard, and a flow's end would leave a question unanswered.
    unwatched = not following or _is_blind(following[0].step)
    if unwatched and _may_raise_a_dialog(entry.step) and all(each.kind not in ("dialog", "popup") for each in now):
        yield "expect no dialog"
    else:
        yield from (f"expect no window {literal(title)}" for title in closed)


def _late_title(entry: Entry, following: Entry, changing: Collection[str]) -> str | None:
    """The words that a window gained while a model was thinking, as when a document has loaded. A replay is faster."""
    window = next((each for each in following.before if each.focused and each.kind == "normal"), None)
    if window is None or not following.step.acts or not isinstance(entry.step.action, Open):
        return None
    earlier = " ".join(each.title for each in entry.after)
    pieces = (piece.strip(" *•") for piece in re.split(r" [-–—] ", window.title))
    starts = (words[0].strip() for piece in pieces if (words := re.search(r"\w[\w. ]*", piece)))
    return next((words for words in starts if words not in earlier and not shares_a_word(words, changing)), None)


def _is_blind(step: Step) -> bool:
    return isinstance(step.action, Press) or (isinstance(step.action, Type | Paste) and not step.action.target)


def _may_raise_a_dialog(step: Step) -> bool:
    if isinstance(step.action, Press):
        key, held = step.action.chords[-1]
        return key in ("enter", "delete") or (len(key) == 1 and key not in _QUIET_LETTERS and bool(held))
    return isinstance(step.action, Click) and not _FIELD.search(step.action.target)


def _speaks_of_dialogs(entry: Entry) -> bool:
    action = entry.step.action
    return entry.step.optional or (isinstance(action, Expect) and isinstance(action.fact, WindowOpen))


def is_stable(title: str, changing: Collection[str]) -> bool:
    """Whether a title will be the same next time: it has no number, file name or typed text in it."""
    if not title.strip() or len(title) > _LONGEST_TITLE or not title.isprintable():
        return False
    return not re.search(r"\d|\w\.\w|[/\\\"“]|\$\{", title) and not shares_a_word(title, changing)


def shares_a_word(text: str, values: Collection[str]) -> bool:
    words = set(re.findall(r"\w+", text.casefold()))
    return any(words.intersection(re.findall(r"\w+", value.casefold())) for value in values)
