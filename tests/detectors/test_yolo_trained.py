"""Trains a small detector on what the collector exports, and compares us with ultralytics."""

import json
import os
import subprocess
import sys
from contextlib import closing
from importlib.util import find_spec
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from gui_harness.core.errors import PluginUnavailable
from gui_harness.perception.accessibility import AccessibilitySource
from gui_harness.perception.yolo import YoloSource
from gui_harness.perception.yolo.detection import CONFIDENCE, OVERLAP, detect
from gui_harness.perception.yolo.export import offline_environment
from gui_harness.perception.yolo.networks import load_network, on_torch
from gui_harness.plugins import Box, Frame, Look, Point, Scene
from tests.support.desktop import open_sandbox, start, wait_until
from training.collect_controls import collect, record

pytestmark = [
    pytest.mark.heavy,
    pytest.mark.timeout(1800),
    pytest.mark.skipif(not find_spec("ultralytics"), reason="needs the yolo extra"),
]

PLACES = [(0, 0), (300, 40), (120, 90), (220, 10), (40, 60), (260, 100), (170, 30), (80, 20), (150, 70)]
TRAIN = f"""
import json
from ultralytics import YOLO
from ultralytics.data import utils
utils.check_font = lambda *_: None  # it would download a font for its plots
YOLO("yolo11n.yaml").train(
    data="data.yaml", imgsz=224, epochs=140, batch=4, nbs=4, optimizer="AdamW", lr0=0.004, warmup_epochs=0, mosaic=0,
    scale=0.1, fliplr=0, workers=0, device="cpu", amp=False, plots=False, val=False, project=".", save_dir="trained",
)
(found,) = YOLO("trained/weights/last.pt").predict(
    "unseen.png", conf={CONFIDENCE}, iou={OVERLAP}, agnostic_nms=True, device="cpu"
)
json.dump(found.boxes.data.tolist(), open("theirs.json", "w"))
"""


def labelled_screens(folder):
    with (
        open_sandbox(folder, size="700x500") as desktop,
        closing(AccessibilitySource(SimpleNamespace(desktop=desktop, settings={}))) as tree,
    ):
        desktop.hover(Point(690, 490))  # away from any tooltip
        window = start(desktop, "galculator")
        for x, y in PLACES:
            desktop.place_window(window.id, Box.of_size(x, y, window.outer.width, window.outer.height))

            def labelled(corner=(x, y)):
                frame, windows = desktop.capture(), tuple(desktop.windows())
                elements = tree.perceive(Look(frame, frame.box, (frame.box,), windows))
                buttons = [element.box for element in elements if element.role == "button"]
                still = (desktop.capture().pixels == frame.pixels).all()
                return still and windows[-1].outer[:2] == corner and len(buttons) > 20 and Scene(frame, tuple(elements))

            yield wait_until(labelled)


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("yolo")
    *lessons, last = labelled_screens(folder)
    unseen, truth = last.frame, [each.box for each in last.of_role("button")]
    (folder / "images").mkdir()
    for number, scene in enumerate(lessons):
        record(folder, "galculator", "light", number, scene)
    # This one is for validation, and the collector then exports all.
    collect(folder, ["thunar"], ["light"])
    cv2.imwrite(str(folder / "unseen.png"), unseen.pixels)
    subprocess.run([sys.executable, "-c", TRAIN], cwd=folder, env=os.environ | offline_environment(folder), check=True)
    theirs = json.loads((folder / "theirs.json").read_text())
    weights = folder / "trained" / "weights" / "last.pt"
    return SimpleNamespace(weights=weights, cache=folder / "cache", frame=unseen, truth=truth, theirs=theirs)


def perceive(weights, cache_dir, frame):
    source = YoloSource(SimpleNamespace(settings={"weights": str(weights)}, cache_dir=cache_dir))
    return source.perceive(Look(frame, frame.box, (frame.box,)))


def assert_same(ours, theirs):
    assert len(ours) == len(theirs)
    for *edges, confidence, _ in theirs:
        twin = max(ours, key=lambda found: found.box.iou(Box(*map(round, edges))))
        assert twin.box == pytest.approx(edges, abs=0.6)
        assert twin.confidence == pytest.approx(confidence, abs=0.005)


def test_our_boxes_are_those_of_ultralytics_and_it_is_needed_once(trained, monkeypatch):
    ours = perceive(trained.weights, trained.cache, trained.frame)
    assert_same(ours, trained.theirs)
    hits = sum(any(found.box.iou(box) > 0.5 for found in ours) for box in trained.truth)
    print(f"{len(ours)} boxes as ultralytics gives them; {hits} of {len(trained.truth)} buttons found")
    assert hits >= 0.8 * len(trained.truth)
    monkeypatch.setitem(sys.modules, "ultralytics", None)
    monkeypatch.setitem(sys.modules, "torch", None)
    assert perceive(trained.weights, trained.cache, trained.frame) == ours


def test_the_torch_path_agrees_and_leaves_the_process_as_it_was(trained):
    def state():
        return cv2.imread, cv2.imwrite, cv2.getNumThreads(), dict(os.environ)

    network = load_network(trained.weights, trained.cache)
    before = state()
    network = on_torch(network, trained.weights, trained.cache, "cpu")
    assert state() == before
    assert_same(detect(network, trained.frame.pixels), trained.theirs)
    from ultralytics.utils import AUTOINSTALL
    from ultralytics.utils.events import events

    assert not AUTOINSTALL
    assert not events.enabled


def test_damaged_weights_are_refused(tmp_path):
    (tmp_path / "torn.pt").write_bytes(b"not a model")
    with pytest.raises(PluginUnavailable, match="Could not convert"):
        perceive(tmp_path / "torn.pt", tmp_path, Frame(np.zeros((8, 8, 3), np.uint8)))
