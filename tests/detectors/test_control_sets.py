import json

import pytest

from training.control_sets import LABELS, ROLES, export


def test_frames_are_exported_with_each_program_on_one_side(tmp_path):
    save = {"role": "button", "name": "Save", "box": [100, 50, 300, 100], "states": []}
    twin = {"role": "checkbox", "name": "On", "box": [0, 0, 10, 10], "states": ["checked"]}
    rows = [
        {"image": f"{name}-{number}.png", "size": [400, 200], "program": name, "look": "dark", "controls": controls}
        for name, controls in (("gtk3", []), ("swing", [save, twin, twin]), ("gtk3", [save]))
        for number in (0, 1)
    ]
    (tmp_path / LABELS).write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    export(tmp_path)

    data = json.loads((tmp_path / "data.yaml").read_text())
    assert (tmp_path / data["train"]).read_text().split() == ["./images/gtk3-0.png", "./images/gtk3-1.png"]
    assert (tmp_path / data["val"]).read_text().split() == ["./images/swing-0.png", "./images/swing-1.png"]
    role, *shares = (tmp_path / "labels/gtk3-0.txt").read_text().split()
    assert (data["names"], ROLES[int(role)]) == (ROLES, "button")
    assert list(map(float, shares)) == pytest.approx([0.5, 0.375, 0.5, 0.25])

    questions = list(map(json.loads, (tmp_path / "controls_dark/combined_data.jsonl").read_text().splitlines()))
    assert [(each["conversations"][0]["value"], each["bbox"]) for each in questions] == [
        ("the Save button", [250, 250, 750, 500])
    ] * 4
