"""PrecisionCUA. `<editor>_<theme>/combined_data.jsonl` lies beside `images/`."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from pydantic import Field

from gui_harness.core.errors import UsageError
from gui_harness.evaluation.labels import Label
from gui_harness.evaluation.locating import Question
from gui_harness.evaluation.sets.rows import Four, ImageSize, PublishedSet, Row, question, read_rows
from gui_harness.evaluation.sets.sources import GitHub, image_folder

ROWS_FILE = "combined_data.jsonl"
IMAGES = "images"
# Boxes are x0 y0 x1 y1, in thousandths of the image's width and height.
SCALE = 1000
# Rows that the collector writes carry this. The published rows have no version.
VERSION = 1
_THIN_SLACK = 10
_LINE = re.compile(r"\bline (\d{1,7})\b", re.IGNORECASE)


class _Message(Row):
    value: str


class _Row(Row):
    version: int = VERSION
    image: str
    conversations: list[_Message] = Field(min_length=1)
    bbox: Four
    image_size: ImageSize
    label_type: str
    file: str = ""


class PrecisionCua(PublishedSet):
    precise = True
    patterns = (ROWS_FILE,)
    hub = GitHub("microsoft/precision-cua-bench")

    def read(self, file: Path) -> list[Question]:
        split = file.parent.resolve()
        images = image_folder(split if (split / IMAGES).is_dir() else split.parent, IMAGES)
        editor, _, theme = split.name.partition("_")

        def convert(row: _Row, number: int) -> Question:
            if row.version > VERSION:
                raise UsageError(f'"{file}" is of version {row.version}, newer than {VERSION}. Upgrade gui-harness.')
            kind = row.label_type.rpartition("_")[2]
            groups = {
                "granularity": kind if kind in ("word", "line", "control") else "character",
                "editor": editor,
                "theme": theme,
                "editor and theme": f"{editor}, {theme}",
            }
            label = Label.of_fractions(row.bbox, SCALE, row.image_size, _THIN_SLACK)
            name, image = f"{split.name}:{number}", (images, PureWindowsPath(row.image).name)
            asked = question(name, row.conversations[0].value, image, label, row.image_size, groups)
            return replace(asked, source=row.file)

        questions = read_rows(file, _Row, convert)
        astray = set(_off_their_lines(questions))
        return [replace(each, flaw="not on the line named") if each.id in astray else each for each in questions]


class _Place(NamedTuple):
    line: int
    top: int
    height: int

    def agrees_with(self, other: "_Place") -> bool:
        """Lines run down the screen a caret's height or more apart: more where they wrap. Half a line is forgiven."""
        upper, lower = sorted((self, other))
        return lower.top - upper.top >= (0.9 * (lower.line - upper.line) - 0.5) * min(upper.height, lower.height)


def _off_their_lines(questions: Sequence[Question]) -> Iterator[str]:
    """The labels that contradict the most lines of their screenshot that agree. No grounder's answer has a part."""
    by_image: dict[Path, dict[_Place, list[str]]] = defaultdict(lambda: defaultdict(list))
    for each in questions:
        lines = set(_LINE.findall(each.instruction))
        if each.label and not each.flaw and len(lines) == 1:
            _, top, _, bottom = each.label.bounds
            by_image[each.image][_Place(int(*lines), round(top), round(bottom - top))].append(each.id)
    for places in by_image.values():
        trusted = _longest_run(sorted(places))
        for place, names in places.items():
            yield from () if all(map(place.agrees_with, trusted)) else names


def _longest_run(places: Sequence[_Place]) -> list[_Place]:
    """One place for each line. Of equal runs the earliest wins, as a stuck label repeats an earlier one."""
    runs: list[list[_Place]] = []
    for place in places:
        before = (run for run in runs if run[-1].line < place.line and place.agrees_with(run[-1]))
        runs.append([*max(before, key=len, default=[]), place])
    return max(runs, key=len)
