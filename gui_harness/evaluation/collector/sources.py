"""The files that the editor shows."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from gui_harness.core.errors import UsageError
from gui_harness.core.textfile import read_text

_MOST_BYTES = 2_000_000
_MOST_OF_A_FOLDER = 500


class Source(NamedTuple):
    """`name` is a relative path, which no other source has."""

    name: str
    text: str


def read_sources(paths: Sequence[Path]) -> list[Source]:
    """Of a folder, hidden files and those that are not text are left out."""
    sources: dict[str, str] = {}
    for path in paths:
        found = list(islice(_in_folder(path, path), _MOST_OF_A_FOLDER)) if path.is_dir() else [_read(path, path.name)]
        if not found:
            raise UsageError(f'"{path}" has no files of code or text. Name another.')
        for name, text in found:
            sources[f"{len(sources)}/{name}" if name in sources else name] = text
    return [Source(*each) for each in sources.items()]


def _in_folder(folder: Path, top: Path) -> Iterator[Source]:
    for path in sorted(folder.iterdir()):
        if path.name.startswith(".") or path.name == "node_modules" or path.is_symlink():
            continue
        if path.is_dir():
            yield from _in_folder(path, top)
        elif path.is_file():
            with suppress(UsageError):
                yield _read(path, path.relative_to(top).as_posix())


def _read(path: Path, name: str) -> Source:
    text = read_text(path, limit_bytes=_MOST_BYTES, what="the source file")
    if not re.search(r"\w", text):
        raise UsageError(f'"{path}" has no words to point at. Name a file of code or text.')
    return Source(name, text)
