"""Reads a flow file."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path

from gui_harness.core.errors import UsageError
from gui_harness.core.textfile import read_text
from gui_harness.flows.pictures import Pictures, read_pictures
from gui_harness.language.parser import Parser
from gui_harness.language.steps import Step

VERSION = 1
MOST_BYTES = 4_000_000
_VERSION_LINE = re.compile(r"\A((?:[^\S\n]*(?:#.*)?\n)*+)[^\S\n]*(?:flow )?version:? *(\d{1,9})[^\S\n]*$", re.I | re.M)


@dataclass(frozen=True)
class Flow:
    path: Path
    steps: tuple[Step, ...]
    pictures: Pictures | None = None


def read_flow(path: Path, parser: Parser) -> Flow:
    text = read_text(path, limit_bytes=MOST_BYTES, what="the flow")
    if stated := _VERSION_LINE.match(text):
        if not 1 <= int(stated[2]) <= VERSION:
            raise UsageError(
                f'The flow "{path}" has version {stated[2]}, and this release reads version {VERSION}. '
                "Upgrade gui-harness."
            )
        text = stated[1] + text[stated.end() :]
    steps = parser.parse(text, where=str(path))
    if not steps:
        raise UsageError(f'The flow "{path}" has no steps. Write one on each line, such as: open mousepad')
    return Flow(path, tuple(steps), read_pictures(text, path))
