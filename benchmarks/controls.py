"""Controls from pixels alone, on frames that say where theirs are: `python benchmarks/controls.py FOLDER [SPLIT]`.

FOLDER is the one of training/README.md, and SPLIT is `test` unless given. A control is located when a shape of its
kind lies on it. A tick box, switch or slider that is not there, and a state that is not so, are wrong.
"""

import sys
from collections import Counter, defaultdict
from pathlib import Path

import cv2

sys.path.insert(0, str(Path(__file__).parents[1]))

from gui_harness.core.element import TICKED_ROLES
from gui_harness.perception.regions import RegionSource
from gui_harness.plugins import Frame, Look
from training.control_labels import controls_of, is_of
from training.control_sets import frames, split_of

# One step works on either of a pair, and a list that is typed in looks like both.
KINDS = {"control": "button", "combobox": "field", "radio": "checkbox", "switch": "checkbox"}


def kind(role):
    return KINDS.get(role, role)


def lies_on(shape, control):
    if kind(shape.role) != kind(control.role):
        return False
    nested = control.box.contains(shape.box.center) or shape.box.contains(control.box.center)
    return is_of(shape.box, control) if control.exact else nested


def outcomes(shapes, controls):
    """Each is a control's role, what came of it, and the box to look at."""
    # A tree also calls bare words, icons and the parts of a list buttons.
    for control in (each for each in controls if each.exact or each.role != "button"):
        there = [each for each in shapes if lies_on(each, control)]
        yield control.role, "located" if there else "missed", control.box
        if there and control.role in TICKED_ROLES:
            right = all(each.states == {control.state} - {""} for each in there)
            yield control.role, "state right" if right else "state wrong", control.box
    for shape in (each for each in shapes if each.role in TICKED_ROLES | {"slider"}):
        if not any(kind(each.role) == kind(shape.role) and each.box.overlaps(shape.box) for each in controls):
            yield shape.role, "false", shape.box


def scored(folder, split):
    source = RegionSource(None)
    for row in (row for row in frames(folder) if split_of(row["program"]) == split):
        frame = Frame(cv2.imread(folder / "images" / row["image"]))
        shapes = source.perceive(Look(frame, frame.box, (frame.box,)))
        yield from ((row, *each) for each in outcomes(shapes, list(controls_of(row))))


def main(folder, split="test"):
    tallies = defaultdict(Counter)
    for row, role, outcome, _ in scored(Path(folder), split):
        for group in ((0, role), (1, row["program"]), (2, "All")):
            tallies[group][outcome] += 1
    for (_, name), tally in sorted(tallies.items()):
        controls, ticks = tally["located"] + tally["missed"], tally["state right"] + tally["state wrong"]
        print(
            f"{name:13} located {tally['located'] / max(1, controls):6.1%} of {controls:4}; "
            f"states right {tally['state right']:4} of {ticks:4}; false {tally['false']:2}"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
