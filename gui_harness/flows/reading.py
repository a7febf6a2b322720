"""Reads a flow file, and the flows that it calls."""

from __future__ import annotations

import difflib
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from gui_harness.core.errors import UsageError
from gui_harness.core.textfile import read_text
from gui_harness.flows.pictures import Pictures, read_pictures
from gui_harness.language.blocks import Do, Once
from gui_harness.language.checking import variables_in
from gui_harness.language.outline import MOST_DEPTH
from gui_harness.language.parser import Parser
from gui_harness.language.steps import Step

VERSION = 1
MOST_BYTES = 4_000_000
MOST_CALLED_STEPS = 100_000
_VERSION_LINE = re.compile(r"\A((?:[^\S\n]*(?:#.*)?\n)*+)[^\S\n]*(?:flow )?version:? *(\d{1,9})[^\S\n]*$", re.I | re.M)


@dataclass(frozen=True)
class Flow:
    """`sources` has the text of each file that was read, by its path."""

    path: Path
    steps: tuple[Step, ...]
    pictures: tuple[Pictures, ...] = ()
    sources: Mapping[str, str] = field(default_factory=dict, repr=False)


def read_flow(path: Path, parser: Parser, sources: Mapping[str, str] | None = None) -> Flow:
    """With the `sources` of a flow that was read elsewhere, no file is opened."""
    reader = _Reader(parser, dict(sources or {}))
    return Flow(path, reader.link(reader.steps_of(path), [path]), tuple(reader.pictures), reader.sources)


def link_task(steps: Sequence[Step], folder: Path, parser: Parser) -> Flow:
    """A task as a flow that lies in `folder`."""
    reader, path = _Reader(parser, {}), folder / "the task"
    return Flow(path, reader.link(steps, [path]), tuple(reader.pictures), reader.sources)


@dataclass
class _Reader:
    parser: Parser
    sources: dict[str, str]
    pictures: list[Pictures] = field(default_factory=list)
    _parsed: dict[Path, list[Step]] = field(default_factory=dict)
    # For each call that was linked: its steps, and how many there are under it.
    _bodies: dict[object, tuple[tuple[Step, ...], int]] = field(default_factory=dict)
    _called_steps: int = 0

    def steps_of(self, path: Path) -> list[Step]:
        if path not in self._parsed:
            if str(path) not in self.sources:
                self.sources[str(path)] = read_text(path, limit_bytes=MOST_BYTES, what="the flow")
            text = _without_version(self.sources[str(path)], path)
            self._parsed[path] = self.parser.parse(text, where=str(path))
            self.pictures += filter(None, [read_pictures(text, path)])
        if not self._parsed[path]:
            raise UsageError(f'The flow "{path}" has no steps. Write one on each line, such as: open mousepad')
        return self._parsed[path]

    def link(self, steps: Sequence[Step], callers: Sequence[Path], depth: int = 0) -> tuple[Step, ...]:
        """Give each `do` its steps. The last of `callers` is the file that these are in."""
        return tuple(self._linked(step, callers, depth) for step in steps)

    def _linked(self, step: Step, callers: Sequence[Path], depth: int) -> Step:
        self._called_steps += len(callers) > 1
        if self._called_steps > MOST_CALLED_STEPS:
            raise UsageError(f"{step.place}The called flows have over {MOST_CALLED_STEPS:,} steps. Use a loop.")
        if depth > MOST_DEPTH:
            raise UsageError(f"{step.place}Blocks and calls may be nested {MOST_DEPTH} deep, and no more.")
        if isinstance(step.action, Once) and len(callers) > 1:
            raise UsageError(f"{step.place}`{step.text}` cannot be in a flow that is called. Move it to the caller.")
        if isinstance(step.action, Do):
            return replace(step, body=self._body_of(step, step.action.path, callers, depth + 1))
        if not step.body:
            return step
        return replace(
            step, body=self.link(step.body, callers, depth + 1), otherwise=self.link(step.otherwise, callers, depth)
        )

    def _body_of(self, step: Step, name: str, callers: Sequence[Path], depth: int) -> tuple[Step, ...]:
        key, before = (callers[-1], name, depth), self._called_steps
        if key not in self._bodies:
            path = self._called_by(step, name, callers)
            self._bodies[key] = self.link(self.steps_of(path), [*callers, path], depth), self._called_steps - before
        body, size = self._bodies[key]
        self._called_steps = before + size
        return body

    def _called_by(self, step: Step, name: str, callers: Sequence[Path]) -> Path:
        if variables_in(name):
            raise UsageError(f"{step.place}A flow is checked before it runs, so write its name out. Choose with `if`.")
        if not name.endswith(".flow") or "\0" in name:
            raise UsageError(f'{step.place}"{name[:200]}" is not a flow. Give a file whose name ends in .flow.')
        path = callers[-1].parent / name
        if os.path.realpath(path) in map(os.path.realpath, callers):
            circle = " → ".join(each.name for each in (*callers, path))
            raise UsageError(f"{step.place}The flows call each other in a circle: {circle}. Use a loop.")
        if str(path) not in self.sources and not os.path.exists(path):  # noqa: PTH110 - it raises for no name
            close = difflib.get_close_matches(path.name, [each.name for each in path.parent.glob("*.flow")], n=1)
            fix = f'Did you mean "{close[0]}"?' if close else f"It is looked for in {callers[-1].parent.absolute()}."
            raise UsageError(f'{step.place}There is no flow "{name}". {fix}')
        return path


def _without_version(text: str, path: Path) -> str:
    stated = _VERSION_LINE.match(text)
    if stated and not 1 <= int(stated[2]) <= VERSION:
        raise UsageError(
            f'The flow "{path}" has version {stated[2]}, and this release reads version {VERSION}. Upgrade gui-harness.'
        )
    return stated[1] + text[stated.end() :] if stated else text
