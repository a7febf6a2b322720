"""Collected rows as training examples, with a part held out as a set for `gui-agent eval`."""

from __future__ import annotations

import json
import shutil
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from random import Random

from gui_harness.core.errors import UsageError
from gui_harness.core.frame import Frame
from gui_harness.core.geometry import Point
from gui_harness.core.model import Profile, Prompt
from gui_harness.core.quoting import escape
from gui_harness.core.scene import Scene
from gui_harness.core.target import Target
from gui_harness.desktops.image import read_image
from gui_harness.evaluation.locating import Question
from gui_harness.evaluation.sets.precisioncua import IMAGES, ROWS_FILE, SCALE, VERSION, PrecisionCua
from gui_harness.evaluation.suite import Choices
from gui_harness.grounding.point import pose

_HELD_OUT_SHARE = 0.1


def split(folders: Sequence[Path], seed: int) -> tuple[list[Question], list[Question]]:
    """For training, and held out. No source file or program is on both sides, nor any screenshot."""
    sides: tuple[list[Question], list[Question]] = ([], [])
    for folder in folders:
        questions = [each for each in PrecisionCua(Choices(data=folder)).samples() if not each.flaw]
        by_source = len({each.source for each in questions}) > 1
        groups = defaultdict(list)
        for each in questions:
            groups[each.source if by_source else str(each.image)].append(each)
        if len(groups) < 2:
            raise UsageError(f'"{folder}" has too few screenshots to hold any out. Collect more.')
        names, held = sorted(groups), 0
        Random(seed).shuffle(names)
        for name in names:
            holds = held < _HELD_OUT_SHARE * len(questions) and name != names[-1]
            held += len(groups[name]) if holds else 0
            sides[holds].extend(groups[name])
    return sides


def example(question: Question, profile: Profile) -> tuple[Prompt, str]:
    """What the grounder would send, and the right reply."""
    assert question.label and question.size
    frame = Frame(read_image(question.image))
    posed = pose(Target(escape(question.instruction)), Scene(frame, ()), profile)
    (x, y), (width, height) = question.label.centre, question.size
    point = Point(int(x * frame.box.width / width), int(y * frame.box.height / height))
    return posed.prompt, f'{{"point": {posed.coordinates.write_point(point)}}}'


def write_set(folder: Path, questions: Sequence[Question]) -> None:
    """In PrecisionCUA's format."""
    shutil.rmtree(folder, ignore_errors=True)
    (folder / IMAGES).mkdir(parents=True)
    images = {
        path: f"{number:05}{path.suffix}" for number, path in enumerate(dict.fromkeys(q.image for q in questions))
    }
    for path, name in images.items():
        shutil.copyfile(path, folder / IMAGES / name)
    for each in questions:
        assert each.label and each.size
        row = {
            "version": VERSION,
            "image": images[each.image],
            "image_size": each.size,
            "conversations": [{"from": "human", "value": each.instruction}],
            "bbox": [edge * SCALE / side for edge, side in zip(each.label.bounds, each.size * 2, strict=True)],
            "label_type": each.groups["granularity"],
            "file": each.source,
        }
        rows = folder / each.id.rpartition(":")[0] / ROWS_FILE
        rows.parent.mkdir(exist_ok=True)
        with rows.open("a", encoding="utf-8") as file:
            file.write(json.dumps(row) + "\n")
