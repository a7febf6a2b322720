"""A display that was there before us: connecting, claiming, stopping, and what a killed agent leaves."""

import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

from gui_harness.core.control import Control
from gui_harness.core.desktop import DesktopOptions
from gui_harness.core.errors import Stopped, UsageError
from gui_harness.core.geometry import Box, Point
from gui_harness.desktops.diagnosis import diagnose
from gui_harness.desktops.stopping import BY_CORNER, BY_HOTKEY, HOTKEY, corners
from gui_harness.plugins.registry import Registry
from tests.support.desktop import open_sandbox, wait_until
from tests.support.x11 import attach, keyboard_state, tap_caps_lock

# It hangs in the middle of a ctrl+shift drag, with CapsLock set aside and a key on loan.
AGENT = """
import sys
from pathlib import Path
from gui_harness.core.control import Control
from gui_harness.core.desktop import DesktopOptions
from gui_harness.desktops.local import open_local

class Hanging(Control):
    def sleep(self, seconds):
        print("holding", flush=True)
        sys.stdin.read()

desktop = open_local(DesktopOptions("", Path(), control=Hanging()))
with desktop.claim(print):
    desktop.type_text("ж")
    with desktop._keyboard._ready(), desktop._keyboard.holding(["ctrl", "shift"]):
        desktop.drag((50, 50), (200, 200))
"""


@pytest.fixture(scope="module")
def sandbox(tmp_path_factory):
    with open_sandbox(tmp_path_factory.mktemp("work")) as desktop:
        yield desktop


@pytest.fixture
def desktop(sandbox, tmp_path):
    with attach(sandbox, tmp_path) as attached:
        attached.hover(Point(300, 300))
        yield attached


def build(name, argument=""):
    return Registry().named("desktop", name).build(DesktopOptions(argument, Path()))


def as_a_person(sandbox, command):
    assert sandbox.run_shell(f"xdotool {command}", 30).exit_code == 0


def test_no_display_points_to_the_sandbox():
    with pytest.raises(UsageError, match=r"DISPLAY is not set.*--sandbox"):
        build("local")


@pytest.mark.parametrize("variable", [("XDG_SESSION_TYPE", "wayland"), ("WAYLAND_DISPLAY", "wayland-0")])
def test_a_wayland_login_is_named(sandbox, monkeypatch, variable):
    monkeypatch.setenv("DISPLAY", sandbox.environment["DISPLAY"])
    monkeypatch.setenv(*variable)
    with pytest.raises(UsageError, match=r"Wayland.*--sandbox"):
        build("local")


@pytest.mark.parametrize("name", ["nonsense", "unix/:59876"])
def test_a_display_that_is_not_there_is_named(name):
    with pytest.raises(UsageError, match=name):
        build("x11", name)


def test_the_diagnosis_says_what_works_and_how_to_mend_the_rest():
    findings = {finding.name: finding for finding in diagnose()}
    assert [name for name, finding in findings.items() if not finding.ok] == ["local desktop"]
    assert "--sandbox" in findings["local desktop"].fix
    assert "1280x800" in findings["sandbox"].detail


def test_started_programs_inherit_no_secret(sandbox, tmp_path, monkeypatch):
    for name in ("ANTHROPIC_API_KEY", "PIN"):
        monkeypatch.setenv(name, "leak")
    with attach(sandbox, tmp_path, hidden_variables=frozenset({"PIN"})) as desktop:
        desktop.launch(desktop.find_program("sh"), ["-c", "env > part; mv part variables"])
        variables = wait_until(lambda: desktop.read_file("variables")).decode()
    assert "leak" not in variables
    assert f"DISPLAY={sandbox.environment['DISPLAY']}\n" in variables


@pytest.mark.parametrize(
    ("act", "cause"), [("key ctrl+alt+shift+Escape", BY_HOTKEY), ("mousemove 1279 799", BY_CORNER)]
)
def test_a_person_can_stop_the_run(sandbox, desktop, act, cause):
    causes = []
    with desktop.claim(causes.append):
        as_a_person(sandbox, act)
        assert wait_until(lambda: causes) == [cause]


def test_our_own_input_does_not_stop_the_run(sandbox, desktop):
    causes = []
    as_a_person(sandbox, "mousemove 0 799")
    with desktop.claim(causes.append):
        for corner in (Point(0, 0), Point(1279, 0), Point(1279, 799)):
            time.sleep(0.1)
            desktop.hover(corner)
            desktop.press(HOTKEY)
        time.sleep(0.2)
        assert causes == []
        as_a_person(sandbox, "key ctrl+alt+shift+Escape")
        assert wait_until(lambda: causes) == [BY_HOTKEY]


def test_where_two_monitors_meet_is_no_corner():
    zones = corners([Box(0, 0, 100, 80), Box(100, 0, 200, 50)])
    assert [zone.center for zone in zones] == [(0, 0), (0, 79), (99, 79), (199, 0), (199, 49)]


def test_leaving_a_claim_releases_keys_and_buttons(sandbox, desktop):
    before = keyboard_state(sandbox)
    with desktop.claim(print):
        as_a_person(sandbox, "keydown ctrl keydown a mousedown 1")
        assert keyboard_state(sandbox) != before
    assert keyboard_state(sandbox) == before


def test_a_stop_ends_a_drag_and_typing_with_nothing_held(sandbox):
    control, before = Control(), keyboard_state(sandbox)
    control.stop()
    with attach(sandbox, control=control) as desktop:
        for act in (lambda: desktop.drag(Point(50, 50), Point(90, 90)), lambda: desktop.type_text("Aж")):
            with pytest.raises(Stopped):
                act()
    assert keyboard_state(sandbox) == before


def test_a_killed_agent_leaves_no_key_down_and_frees_the_display(sandbox, desktop):
    tap_caps_lock(sandbox)
    before = keyboard_state(sandbox)
    variables = {**os.environ, **sandbox.environment, "DISPLAY": f"{sandbox.environment['DISPLAY']}.0"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(
        [sys.executable, "-c", AGENT], env=variables, cwd=Path(__file__).parents[2], **pipes
    ) as agent:
        assert agent.stdout.readline() == b"holding\n"
        assert all(now != then for now, then in zip(keyboard_state(sandbox), before, strict=True))
        with pytest.raises(UsageError, match="Another run"), desktop.claim(print):
            pass
        agent.kill()
    wait_until(lambda: keyboard_state(sandbox) == before)
    with desktop.claim(print):
        tap_caps_lock(sandbox)
