"""Starting and ending the server, and what it lets out."""

import json
import signal
import socket
import subprocess
import sys
from contextlib import closing
from functools import partial

import cv2
import numpy as np
import pytest

from gui_harness import Harness
from gui_harness.web.runner import Runner
from tests.support.browser import Site
from tests.support.command import gui_agent
from tests.support.desktop import wait_until
from tests.support.processes import below, living
from tests.support.serving import PATIENCE, serving

SECRET = "correct horse battery"


def test_a_taken_port_is_explained(picture):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        ended = gui_agent("serve", "--image", picture, "--port", port)
    assert (ended.returncode, ended.stdout) == (2, "")
    assert f"Port {port} is taken" in ended.stderr


def test_the_command_line_loads_no_server():
    script = "import sys, gui_harness.cli.app; sys.exit(bool({'fastapi', 'uvicorn', 'cv2'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_a_runs_own_fault_is_reported_and_the_next_run_starts(picture):
    def breaking(event):
        if event.kind == "step_started" and "0.02" in event.step:
            raise RuntimeError(f"broken by {SECRET}")

    warnings = []
    with closing(Runner(partial(Harness, f"image:{picture}", secrets={"PW": SECRET}), warnings.append)) as runner:
        runner.session.listeners.append(breaking)
        for task in ("wait 0.02 seconds", "wait 0.01 seconds"):
            assert runner.start(lambda gui, task=task: gui.run(task))
            wait_until(lambda: not runner.state()["run"], PATIENCE)
    (warning,) = (each for each in warnings if "Traceback" in each)
    assert "RuntimeError: broken by ${PW}" in warning


def test_a_browser_that_we_started_is_watched_and_taken_over(home):
    with Site() as site, serving(home, "--desktop", "browser", "--set", f"browser.timeout={PATIENCE}") as server:
        form = '<form action=/sent><input name=q style="width:400px;height:200px"></form>'
        site.pages["/"] = (form, {})
        blank = server.api.get("screen").headers["ETag"]
        assert server.run(f"go to {site.url}/")["status"] == "done"
        assert server.api.get("screen").headers["ETag"] != blank
        actions = [
            {"do": "type", "text": "lost"},
            {"do": "scroll", "x": 600, "y": 400, "down": 1},
            {"do": "drag", "x": 600, "y": 400, "to_x": 700, "to_y": 400},
            {"do": "click", "x": 100, "y": 100, "count": 2},
            {"do": "type", "text": "Ada"},
            {"do": "press", "keys": "enter"},
        ]
        server.api.post("input", json={"actions": actions}).raise_for_status()
        wait_until(lambda: "/sent?q=Ada" in site.requests, PATIENCE)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_the_run_and_closes_the_desktop_with_a_stream_open(home, number):
    with serving(home, "--sandbox", "--set", "sandbox.size=640x480") as server, server.events() as events:
        server.api.get(server.address)
        run_id = server.start("irreversibly press enter")
        server.question()
        started = below(server.process.pid)
        server.process.send_signal(number)
        endings = [event["result"]["status"] for event in events if event["kind"] == "run_finished"]
        assert (endings, server.process.wait(PATIENCE)) == (["stopped"], 0)
        assert "Traceback" not in server.log()
        assert server.token not in server.log() + server.process.stdout.read()
    assert started
    wait_until(lambda: not living(started))
    assert (home / "runs" / run_id / "report.html").is_file()
    assert not any(server.token.encode() in file.read_bytes() for file in (home / "runs").rglob("*.*"))


def test_a_secret_is_in_no_live_picture_and_no_event(home, open_form):
    flags = ("--sandbox", "--set", "sandbox.size=640x480", "--secret", "PW", "--timeout", PATIENCE)
    with serving(home, *flags, PW=SECRET) as server:
        open_form(server)
        pictures = {server.api.get("screen").content}
        run_id = server.start("type ${PW} into Name; irreversibly click Add")
        wait_until(lambda: pictures.add(server.api.get("screen").content) or server.get("state")["approval"], PATIENCE)
        pictures.add(server.api.get("screen").content)
        server.api.post(f"approvals/{server.question()['id']}", json={"approve": True})
        assert server.finished(run_id)["status"] == "done"
        assert (server.work / "orders.txt").read_text() == f"{SECRET}\n"
        # The form now shows it in another place, and no run is there to mask it.
        pictures.add(server.api.get("screen").content)
        with server.events() as events:
            for event in events:
                assert "horse" not in json.dumps(event)
                if event["kind"] == "state":
                    break
    assert len(pictures) >= 3
    sheet = np.vstack([cv2.imdecode(np.frombuffer(each, np.uint8), cv2.IMREAD_COLOR) for each in pictures])
    cv2.imwrite(str(home / "seen.png"), sheet)
    with Harness(f"image:{home / 'seen.png'}") as reader:
        words = " ".join(f"{each.name} {each.value}" for each in reader.observe().elements)
    assert "Password" in words
    assert not any(word in words for word in SECRET.split())
