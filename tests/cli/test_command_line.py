"""The command line as a user starts it."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np
import pytest

from tests.support.command import COMMAND, gui_agent

HEAVY = "{'numpy', 'cv2', 'onnxruntime', 'litellm'}"


@pytest.fixture
def picture(tmp_path):
    pixels = np.full((200, 500, 3), 255, np.uint8)
    for text, corner in (("Open", (30, 50)), ("Save", (200, 50)), ("Save", (200, 150))):
        cv2.putText(pixels, text, corner, cv2.FONT_HERSHEY_SIMPLEX, 0.6, (0, 0, 0), 1, cv2.LINE_AA)
    cv2.imwrite(str(tmp_path / "shot.png"), pixels)
    return tmp_path / "shot.png"


@pytest.mark.parametrize(
    "code",
    [
        "import gui_harness; gui_harness.HarnessError",
        "import gui_harness.plugins",
        "from gui_harness.cli.app import build_app; build_app()(['--help'], standalone_mode=False)",
        "from gui_harness.cli.app import build_app; build_app()(['run', '--help'], standalone_mode=False)",
    ],
)
def test_help_and_import_load_nothing_heavy(code):
    subprocess.run([sys.executable, "-c", f"{code}\nimport sys; assert not {HEAVY} & set(sys.modules)"], check=True)


def test_a_picture_is_read_with_no_display_and_an_empty_home(picture, tmp_path):
    (tmp_path / "empty").mkdir()
    bare = {"HOME": str(tmp_path / "empty"), "PATH": os.environ["PATH"]}
    seen = gui_agent("observe", "--image", picture, "--json", "--marks", tmp_path / "marks.png", env=bare)
    assert [element["name"] for element in json.loads(seen.stdout)["elements"]] == ["Open", "Save", "Save"]
    assert cv2.imread(str(tmp_path / "marks.png")).shape == (200, 500, 3)


def test_locate_gives_a_point_or_a_refusal(picture):
    spot = json.loads(gui_agent("--image", picture, "locate", "the second Save", "--json").stdout)
    assert (spot["grounder"], spot["x"] // 100, spot["y"] // 100) == ("element", 2, 1)
    tie = gui_agent("locate", "Save", "--image", picture, "--json")
    assert (tie.returncode, json.loads(tie.stdout)["reason"]) == (1, "ambiguous")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run", " "], "The task is empty"),
        (["--sandbox", 'type "oops'], "A quote is not closed"),
        (["--sandbox", "click OK; write a poem"], "--model"),
        (["--sandbox", "press ctrl+entr"], 'no key "entr"'),
        (["--sandbox", "open mousepda"], "Mousepad"),
        (["--sandbox", "click " + "a" * 100_001], "limit of 100,000"),
        (["--sandbox", "--work-dir", "/proc/none", "click OK"], "work folder"),
        (["click OK"], "--sandbox"),
        (["observe", "--image", "missing.png"], "missing.png"),
        (["observe", "--image", __file__], Path(__file__).name),
        (["obsrve"], "obsrve"),
        (["click OK", "--disable", "ocrr"], 'Did you mean "ocr"'),
        (["click OK", "--secret", "NOT_SET"], "NOT_SET is not set"),
        (["click OK", "--max-steps", "0"], "max_steps"),
        (["replay", "missing.flow"], "missing.flow"),
    ],
)
def test_bad_input_gets_one_clear_message(arguments, message):
    ran = gui_agent(*arguments)
    assert (ran.returncode, ran.stdout) == (2, "")
    assert message in ran.stderr
    assert "Traceback" not in ran.stderr


def test_plugins_and_doctor_say_what_works():
    rows = json.loads(gui_agent("plugins", "--json", "--disable", "regions").stdout)["plugins"]
    status = {row["name"]: row["status"] for row in rows}
    assert (status["ocr"], status["sandbox"], status["regions"]) == ("ready", "ready", "disabled")
    doctor = json.loads(gui_agent("doctor", "--json").stdout)
    assert doctor["ok"]
    assert {check["name"]: check["ok"] for check in doctor["checks"]}["local desktop"] is False


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_the_run_and_finishes_the_trace(tmp_path, number):
    arguments = [*COMMAND, "--sandbox", "--json", "wait 0 seconds; wait 999 seconds"]
    with subprocess.Popen(arguments, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as run:
        assert "wait 0 seconds" in run.stderr.readline()
        run.send_signal(number)
        result = json.loads(run.stdout.read())
    assert (run.returncode, result["status"]) == (130, "stopped")
    assert (Path(result["run_dir"]) / "report.html").exists()


_WATCHED = """
import sys
def watch(event, arguments):
    address = arguments[1] if event == "socket.connect" else arguments if event == "socket.getaddrinfo" else None
    if isinstance(address, tuple) and address[0] != "127.0.0.1":
        print("NETWORK", address, file=sys.stderr)
sys.addaudithook(watch)
from gui_harness.cli import main
main()
"""


def test_an_open_ended_task_connects_only_to_its_model(tmp_path):
    from tests.support.model_server import ModelServer
    from tests.support.planning import AGREED, DONE, plan

    typing = plan({"do": "open", "program": "Mousepad"}, {"do": "type", "text": "Dear Ada"})
    with ModelServer([typing, DONE, AGREED]) as server:
        model = ["--provider", "openai", "--model", "test", "--api-base", server.url]
        arguments = ["--sandbox", "--json", "Greet Ada in the editor", "--expect", '"Dear Ada"', *model]
        ran = subprocess.run([sys.executable, "-c", _WATCHED, *arguments], cwd=tmp_path, capture_output=True, text=True)
    assert (ran.returncode, json.loads(ran.stdout)["status"]) == (0, "verified")
    assert "NETWORK" not in ran.stderr
