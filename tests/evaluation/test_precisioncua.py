import re
import shutil
from pathlib import Path

import pytest

from gui_harness.evaluation.job import Job
from gui_harness.evaluation.suite import Choices
from tests.support import small_sets
from tests.support.small_sets import logged, with_model

# From (99, 50) to (101, 70), about (100, 60).
CARET = [247.5, 250, 252.5, 350]
ON, OFF, FAR = "[100, 60]", "[104, 74]", "[200, 60]"
# The reply of each turn. The last is repeated, which confirms it unless the model was told that it missed.
REPLIES = {
    "at-once": [ON],
    "third-turn": [FAR, OFF, ON],
    "moves-away": [ON, OFF],
    "never-near": [OFF],
    "then-babbles": [FAR, "Hm."],
}


def replying(request):
    replies = next(replies for name, replies in REPLIES.items() if name in request.text)
    return replies[min(len(re.findall(r"Your reply \d", request.text)), len(replies) - 1)]


@pytest.fixture
def run(evaluate, server, tmp_path):
    server.script = replying
    rows = [{"instruction": name, "bbox": CARET} for name in REPLIES]
    small_sets.precisioncua(tmp_path / "data", rows[:3])
    small_sets.precisioncua(tmp_path / "data", [row | {"label_type": "x_word"} for row in rows[3:]], "cursor_light")

    def start(name, *flags):
        model = with_model(server, grounder=None)
        return evaluate("precisioncua", "--data", tmp_path / "data", "--out", tmp_path / name, *model, *flags)

    return start


def by_turn(tally, name="cumulative"):
    return [round(turn[name] * tally["samples"]) for turn in tally["turns"]]


def test_label_assisted_feedback_stops_at_the_first_hit_and_is_named(run, server, tmp_path):
    report = run("paper", "--label-feedback", "--json").document
    assert (report["protocol"], report["hit"], by_turn(report)) == ("label-assisted", 3, [2, 2, 3, 3, 3])
    calls = {line["instruction"]: line["usage"]["model_calls"] for line in logged(tmp_path / "paper")}
    assert calls == {"at-once": 1, "third-turn": 3, "moves-away": 1, "never-near": 5, "then-babbles": 4}
    assert (report["parse_failures"], report["unusable_replies"]) == (1, 3)
    # The one answer that misses is 3 right of and 4 below a corner, and 4 right of and 14 below the centre.
    assert report["measures"] == {
        "distance_to_box_px": {"samples": 4, "mean": 5 / 4, "median": 0},
        "distance_to_centre_px": {"samples": 4, "mean": 14.56 / 4, "median": 0},
    }
    for breakdown, first, second in (
        ("granularity", "character", "word"),
        ("editor", "vscode", "cursor"),
        ("theme", "dark", "light"),
    ):
        groups = report["breakdowns"][breakdown]["groups"]
        assert (by_turn(groups[first]), by_turn(groups[second])) == ([2, 2, 3, 3, 3], [0] * 5)
        assert groups[second]["parse_failures"] == 1
    for shown in (run("paper", "--label-feedback").out, (tmp_path / "paper" / "report.html").read_text()):
        assert "Label-assisted feedback" in shown
        assert "turn 5" in shown


def test_our_feedback_scores_the_last_word_and_stands_beside_the_papers(run, evaluate, tmp_path):
    report = run("ours", "--grounder", "crosshair", "--json").document
    assert (report["protocol"], report["hit"], report["wrong"], report["error"]) == ("self-checked", 2, 2, 1)
    assert (by_turn(report), by_turn(report, "standing")) == ([2, 2, 3, 3, 3], [2, 1, 2, 2, 2])
    run("paper", "--label-feedback")
    beside = evaluate("compare", tmp_path / "ours", tmp_path / "paper").out
    assert "first (self-checked)" in beside
    assert "second (label-assisted)" in beside


def test_label_feedback_needs_the_crosshair(run):
    ran = run("paper", "--label-feedback", "--grounder", "zoom")
    assert (ran.code, "crosshair" in ran.errors) == (2, True)


def flaws(folder, tops):
    """From the line named and the top of its label, on a screenshot of 1000 by 1000 with lines of 20."""
    rows = [
        {"instruction": f"Start of line {line}", "bbox": [0] * 4 if top is None else [50, top, 52, top + 20]}
        for line, top in tops
    ]
    small_sets.precisioncua(folder, rows, size=[1000, 1000])
    return [each.flaw for each in Job("precisioncua", Choices(data=folder)).all_samples()]


def test_labels_stuck_on_the_first_line_are_invalid_even_as_the_majority(tmp_path):
    sound = [(1, 100), (4, 160), (9, 260), (10, 280)]
    stuck = [(line, 100) for line in (2, 3, 4, 5, 6, 9, 9, 9, 12)]
    found = flaws(tmp_path, [*sound, *stuck, (7, None), (5, 900)])
    assert found == [""] * 4 + ["not on the line named"] * 9 + ["empty box", "not on the line named"]


def test_wrapped_lines_and_small_slips_are_not_invalid(tmp_path):
    assert set(flaws(tmp_path, [(1, 100), (2, 120), (2, 160), (3, 180), (4, 196), (6, 300), (6, 320)])) == {""}


def test_the_collectors_frozen_rows_are_read(tmp_path):
    folder = shutil.copytree(Path(__file__).parents[1] / "samples" / "collected-v1", tmp_path / "collected")
    small_sets.blank(folder / "images" / "00000.png")
    (sample,) = Job("precisioncua", Choices(data=folder)).all_samples()
    assert sample.label.bounds == pytest.approx((578, 168, 580, 188))
    assert (sample.groups["editor and theme"], sample.groups["granularity"]) == ("monaco, light", "character")


@pytest.mark.parametrize("line", ["{", "[]", '{"bbox": [1, 2]}'])
def test_a_faulty_line_is_named(evaluate, tmp_path, line):
    file = small_sets.precisioncua(tmp_path, [{"instruction": "x", "bbox": CARET}]) / "vscode_dark/combined_data.jsonl"
    file.write_text(f"{file.read_text()}\r\n{line}", encoding="utf-8-sig")
    ran = evaluate("precisioncua", "--data", tmp_path)
    assert (ran.code, "Line 3 of" in ran.errors) == (2, True)


@pytest.mark.heavy
def test_the_published_split_needs_no_other_flag(evaluate, outside_data):
    report = evaluate("precisioncua", "--data", outside_data / "precisioncua", "--json").document
    assert (report["samples"], report["invalid_labels"]["count"], report["usage"]["model_calls"]) == (1329, 24, 0)
    assert report["accuracy"] >= 0.9
    assert report["wrong"] <= 0.04 * report["samples"]
    assert report["answered_by"]["caret"] >= report["hit"]
