"""The `vnc` desktop, against TigerVNC."""

import contextlib
import json
import socket
import subprocess
import threading

import numpy as np
import pytest

from gui_harness import Harness
from gui_harness.core.desktop import DesktopOptions
from gui_harness.core.errors import ActionFailed, UsageError
from gui_harness.core.geometry import Point
from gui_harness.desktops.remote.vnc import VncDesktop
from tests.support.desktop import start, wait_until
from tests.support.desktop_contract import FrameContract, InputContract
from tests.support.fleet import FLEET
from tests.support.probe_page import ProbePage
from tests.support.screens import (
    NAME,
    PASSWORD,
    SCREENS,
    Link,
    doctor,
    fill_the_awkward_form,
    record_a_visit,
    tigervnc,
    visitor_form,
)
from tests.support.serving import serving

SECRETS = {"VNC_PASSWORD": PASSWORD}


def connect(port, folder, password=PASSWORD):
    options = DesktopOptions(f"127.0.0.1:{port}", folder, secret={"VNC_PASSWORD": password}.get)
    return contextlib.closing(VncDesktop(options))


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with tigervnc(tmp_path_factory.mktemp("vnc")) as sandbox:
        yield sandbox


@pytest.fixture
def link(server):
    with contextlib.closing(Link(server.port)) as link:
        yield link


def test_the_flow_passes_and_the_password_is_kept_nowhere(server, tmp_path, home):
    events = []
    with visitor_form(server, tmp_path / "visit.json"):
        record_a_visit(f"vnc:127.0.0.1:{server.port}", tmp_path / "visit.json", secrets=SECRETS, on_event=events.append)
    assert any("not encrypted" in getattr(event, "message", "") for event in events)
    assert not [file for file in home.rglob("*") if file.is_file() and PASSWORD.encode() in file.read_bytes()]


def test_a_slow_link_is_not_taken_for_a_still_screen(server, link, tmp_path):
    link.delay = 0.15
    with visitor_form(server, tmp_path / "visit.json") as window, connect(link.port, tmp_path) as desktop:
        before = desktop.capture().pixels
        server.place_window(window.id, window.outer.shift(40, 30))
        wait_until(lambda: not np.array_equal(server.capture().pixels, before))
        assert not np.array_equal(desktop.capture().pixels, before)
        desktop.hover(Point(2, 300))
        wait_until(lambda: np.array_equal(desktop.capture().pixels, server.capture().pixels))


def test_a_link_that_breaks_at_a_key_gives_an_unknown_outcome_and_the_next_run_connects_again(link, tmp_path):
    key_down = b"\x04\x01\x00\x00\x00\x00\xff\xbf"
    link.breaks_at = lambda data: key_down in data
    with Harness(f"vnc:127.0.0.1:{link.port}", secrets=SECRETS) as gui:
        assert gui.run("press f2; press f3").reason == "unknown_outcome"
        assert gui.run("wait 0.1 seconds").status == "done"
    assert link.sent.count(key_down) == 1
    assert b"\xff\xc0" not in link.sent


def test_a_link_that_broke_before_an_action_is_a_plain_failure(link, tmp_path):
    with connect(link.port, tmp_path) as desktop:
        link.cut()
        with pytest.raises(ActionFailed, match="was lost") as failure:
            desktop.click(Point(5, 5))
    assert failure.value.reason == "desktop_lost"


def test_doctor_tries_the_server_and_says_what_is_missing(server):
    spec = f"vnc:127.0.0.1:{server.port}"
    assert doctor(spec, "--secret", "VNC_PASSWORD", **SECRETS)[0]
    works, said = doctor(spec)
    assert (works, "VNC_PASSWORD" in said) == (False, True)


def test_a_resized_screen_is_followed(server, tmp_path):
    with connect(server.port, tmp_path) as desktop:
        desktop.hover(Point(5, 5))
        for size in ((800, 600), (1280, 800)):
            assert server.run_shell("xrandr -s {}x{}".format(*size), 30).exit_code == 0
            wait_until(lambda: desktop.capture().box[2:] == size)  # noqa: B023
        desktop.hover(Point(1270, 790))
        wait_until(lambda: np.array_equal(desktop.capture().pixels, server.capture().pixels))


@pytest.mark.parametrize(("password", "message"), [(None, "--secret VNC_PASSWORD"), ("wrong", "not accepted")])
def test_a_missing_or_wrong_password_is_named(server, tmp_path, password, message):
    with pytest.raises(UsageError, match=message):
        connect(server.port, tmp_path, password)


@pytest.mark.parametrize("argument", ["", "127.0.0.1:port", "127.0.0.1:99999", "me:hunter2@127.0.0.1", "127.0.0.1/x"])
def test_a_bad_address_is_refused_and_not_repeated(tmp_path, argument):
    with pytest.raises(UsageError, match="address") as refusal:
        VncDesktop(DesktopOptions(argument, tmp_path))
    assert "hunter2" not in str(refusal.value)


def test_another_kind_of_server_is_refused(tmp_path):
    def greet():
        with listener.accept()[0] as caller:
            caller.sendall(b"SSH-2.0-test\r\n")
            caller.recv(1)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=greet, daemon=True).start()
        with pytest.raises(UsageError, match="Check that a VNC server listens"):
            connect(listener.getsockname()[1], tmp_path)


@pytest.mark.heavy
class TestContract(FrameContract, InputContract):
    @pytest.fixture(scope="class")
    def server(self, tmp_path_factory):
        with tigervnc(tmp_path_factory.mktemp("vnc")) as sandbox:
            yield sandbox

    @pytest.fixture(scope="class")
    def desktop(self, server, tmp_path_factory):
        with connect(server.port, tmp_path_factory.mktemp("work")) as desktop:
            yield desktop

    @pytest.fixture(scope="class")
    def probe(self, server, desktop):
        with ProbePage(desktop) as page:
            start(server, "chromium", page.url)
            page.await_pointer()
            yield page


@pytest.mark.heavy
def test_the_flow_passes_over_a_slow_link(server, link, tmp_path):
    link.delay = 0.15
    with visitor_form(server, tmp_path / "visit.json"):
        record_a_visit(f"vnc:127.0.0.1:{link.port}", tmp_path / "visit.json", secrets=SECRETS)


@pytest.mark.heavy
def test_the_flow_passes_on_x11_too(server, tmp_path):
    display, authority = server.environment["DISPLAY"], server.environment["XAUTHORITY"]
    with visitor_form(server, tmp_path / "visit.json"):
        record_a_visit(f"x11:{display}", tmp_path / "visit.json", settings={"x11.authority": authority})


@pytest.mark.heavy
def test_the_awkward_form(server, tmp_path):
    file = tmp_path / "visit.json"
    with visitor_form(server, file, "awkward"), Harness(f"vnc:127.0.0.1:{server.port}", secrets=SECRETS) as gui:
        fill_the_awkward_form(gui, file)


@pytest.mark.heavy
def test_the_web_page_shows_the_screen(server, tmp_path, home, monkeypatch):
    monkeypatch.setenv("VNC_PASSWORD", PASSWORD)
    with serving(home, "--desktop", f"vnc:127.0.0.1:{server.port}", "--secret", "VNC_PASSWORD") as web:
        blank = web.api.get("screen").headers["ETag"]
        with visitor_form(server, tmp_path / "visit.json"):
            wait_until(lambda: web.api.get("screen").headers["ETag"] != blank)
            assert web.run('click the Save button; expect "Visit recorded"')["status"] == "verified"


@pytest.mark.heavy
def test_a_fleet_replays_a_row(server, tmp_path, monkeypatch):
    monkeypatch.setenv("VNC_PASSWORD", PASSWORD)
    (tmp_path / "rows.csv").write_text(f"name\n{NAME}\n")
    where = "--desktop", f"vnc:127.0.0.1:{server.port}", "--secret", "VNC_PASSWORD", "--timeout", "60"
    with visitor_form(server, tmp_path / "visit.json"):
        command = [*FLEET, "replay", SCREENS / "visit.flow", "--each", "rows.csv", *where]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    assert json.loads((tmp_path / "visit.json").read_text())["name"] == NAME
