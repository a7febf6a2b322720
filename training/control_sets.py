"""The collected frames: their split, and their export for ultralytics and for `gui-agent train`."""

import json
import shutil
from collections import Counter

from gui_harness.core.element import CONTROL_ROLES
from gui_harness.grounding.element.roles import WORD_FOR_ROLE

VERSION = 1
LABELS = "controls.jsonl"
# A program is on one side, whole, since its frames are nearly alike.
_TUNE = "element-plus fomantic jquery-ui mantine primereact quasar shoelace vuetify gtk4 qt-quick swing thunar uikit"
_TUNE += " spectre gtk-numix tk-radiance geany filezilla keepassxc gimp"
_TEST = "patternfly govuk topcoat cirrus gtk-ukui gtk-darkcold qt-motif tk-scid tk-elegance featherpad"
ROLES = sorted(CONTROL_ROLES)


def split_of(program):
    return "tune" if program in _TUNE.split() else "test" if program in _TEST.split() else "train"


def frames(folder):
    """A frame that was collected again counts once."""
    lines = (folder / LABELS).read_text(encoding="utf-8").splitlines() if (folder / LABELS).exists() else []
    return list({row["image"]: row for row in map(json.loads, lines)}.values())


def export(folder):
    rows = frames(folder)
    _as_yolo(folder, rows)
    for look in {row["look"] for row in rows}:
        (folder / f"controls_{look}").mkdir(exist_ok=True)
        questions = (f"{json.dumps(each)}\n" for row in rows if row["look"] == look for each in _questions(row))
        (folder / f"controls_{look}/combined_data.jsonl").write_text("".join(questions), encoding="utf-8")


def _as_yolo(folder, rows):
    shutil.rmtree(folder / "labels", ignore_errors=True)
    (folder / "labels").mkdir()
    for row in rows:
        (width, height), lines = row["size"], []
        for control in (each for each in row["controls"] if each["role"] in ROLES):
            x0, y0, x1, y1 = control["box"]
            shares = (x0 + x1) / 2 / width, (y0 + y1) / 2 / height, (x1 - x0) / width, (y1 - y0) / height
            lines.append(f"{ROLES.index(control['role'])} {' '.join(f'{share:.6f}' for share in shares)}\n")
        (folder / "labels" / row["image"]).with_suffix(".txt").write_text("".join(lines))
    for split, held_out in (("train", False), ("val", True)):
        images = (f"./images/{row['image']}\n" for row in rows if (split_of(row["program"]) != "train") == held_out)
        (folder / f"{split}.txt").write_text("".join(images))
    # JSON is YAML too.
    data = {"path": str(folder), "train": "train.txt", "val": "val.txt", "names": ROLES}
    (folder / "data.yaml").write_text(json.dumps(data, indent=1))


def _questions(row):
    """Each control that its name and role tell from the rest, in PrecisionCUA's format."""
    counts = Counter((control["role"], control["name"]) for control in row["controls"])
    for control in row["controls"]:
        role, name = control["role"], control["name"]
        if name and counts[role, name] == 1:
            description = f"the {name} {WORD_FOR_ROLE.get(role, role)}".strip()
            yield {
                "version": VERSION,
                "image": row["image"],
                "image_size": row["size"],
                "conversations": [{"from": "human", "value": description}],
                "bbox": [
                    round(1000 * edge / side, 1) for edge, side in zip(control["box"], row["size"] * 2, strict=True)
                ],
                "label_type": "control",
                "file": row["program"],
            }
