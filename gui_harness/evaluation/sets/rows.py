"""Turns the rows of a set's annotation files into questions, and says which row is at fault."""

from __future__ import annotations

import json
import os
from abc import abstractmethod
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path, PureWindowsPath
from typing import Annotated, Any, ClassVar, TypeVar

from pydantic import BaseModel, ConfigDict, Field, FiniteFloat, ValidationError

from gui_harness.core.errors import UsageError
from gui_harness.core.textfile import read_text
from gui_harness.evaluation.labels import Label, Size
from gui_harness.evaluation.locating import GroundingSet, Question
from gui_harness.evaluation.sets.sources import GitHub, HuggingFace, find_files

_LIMIT_BYTES = 1 << 30
_Side = Annotated[FiniteFloat, Field(ge=1)]
ImageSize = tuple[_Side, _Side]
Four = tuple[FiniteFloat, FiniteFloat, FiniteFloat, FiniteFloat]


class Row(BaseModel):
    """A set's own fields. Those that only a breakdown needs may be absent."""

    model_config = ConfigDict(coerce_numbers_to_str=True)


R = TypeVar("R", bound=Row)


class PublishedSet(GroundingSet):
    # How its annotation files are named, from the top of the set.
    patterns: ClassVar[tuple[str, ...]]
    hub: ClassVar[HuggingFace | GitHub]

    @abstractmethod
    def read(self, file: Path) -> list[Question]: ...

    def samples(self) -> list[Question]:
        files = find_files(self.choices.data or self.hub.fetch(), *self.patterns)
        questions = [each for file in files for each in self.read(file)]
        if questions and not any(os.access(each.image, os.R_OK) for each in questions):
            raise UsageError(f'None of the screenshots is there, such as "{questions[0].image}". Fetch them too.')
        return questions


def read_rows(file: Path, shape: type[R], convert: Callable[[R, int], Question]) -> list[Question]:
    """From a JSON list, or JSON Lines. `convert` is given each row with its number, counted from 1."""
    unit = "Line" if file.suffix == ".jsonl" else "Row"
    questions = []
    for number, fields in _numbered(file):
        try:
            questions.append(convert(shape.model_validate(json.loads(fields) if unit == "Line" else fields), number))
        except (ValueError, RecursionError) as error:
            raise UsageError(f'{unit} {number} of "{file}" is faulty: {_cause(error)}. Fix or remove it.') from None
    return questions


def _numbered(file: Path) -> Iterable[tuple[int, Any]]:
    text = read_text(file, limit_bytes=_LIMIT_BYTES, what="the annotations")
    if text.startswith("version https://git-lfs"):
        raise UsageError(f'"{file}" is only a Git LFS pointer. Run `git lfs pull` in that folder.')
    if file.suffix == ".jsonl":
        return [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    try:
        rows = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise UsageError(f'"{file}" is not valid JSON: {error}. Fetch it again.') from None
    if not isinstance(rows, list):
        raise UsageError(f'"{file}" does not hold a list of rows. Check that --data names this set.')
    return enumerate(rows, 1)


def _cause(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"it is not one JSON object ({error.msg})"
    if not isinstance(error, ValidationError):
        return str(error)
    first = error.errors()[0]
    return f"{'.'.join(map(str, first['loc'])) or 'the row'}: {first['msg']}"


def question(
    name: str,
    instruction: str,
    image: tuple[Path, str],
    label: Label | None,
    size: Size | None,
    groups: Mapping[str, str | tuple[str, ...] | None],
) -> Question:
    """`image` is the set's folder of screenshots, and the path within it that the row gives."""
    folder, relative = image
    # This kind of path knows both separators, and drives. Links are followed, since a hub's cache is made of them.
    path = PureWindowsPath(relative)
    if path.anchor or ".." in path.parts or "\0" in relative or not path.parts:
        raise ValueError(f"the image {relative!r:.80} does not lie inside the set's folder")
    return Question(
        id=name,
        # JSON can hold half of a surrogate pair, which no provider takes.
        instruction=instruction.encode(errors="replace").decode().strip(),
        groups={breakdown: value or "unknown" for breakdown, value in groups.items()},
        batch=path.as_posix(),
        flaw=label.flaw(size) if label else "",
        image=folder.joinpath(*path.parts),
        label=label,
        size=size,
    )
