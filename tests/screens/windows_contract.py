"""The portable desktop's contract, as pytest runs it in Windows's own Python. test_wine.py starts it."""

import contextlib
import sys
import uuid
from pathlib import Path

import pytest

from gui_harness.core.desktop import DesktopOptions
from gui_harness.core.errors import UsageError
from gui_harness.core.keys import parse_chord
from gui_harness.desktops.local import open_local
from gui_harness.testing import check_desktop
from tests.support.desktop import start, wait_until
from tests.support.desktop_contract import FrameContract, WindowContract

PROBE = Path(__file__).with_name("tk_probe.py")


@pytest.fixture(scope="module")
def work_dir(tmp_path_factory):
    return tmp_path_factory.mktemp("work")


@pytest.fixture(scope="module")
def desktop(work_dir):
    with contextlib.closing(open_local(DesktopOptions("", work_dir))) as desktop:
        yield desktop


class TestPortable(FrameContract, WindowContract):
    @pytest.fixture
    def windows(self, desktop):
        opened = [start(desktop, sys.executable, PROBE, title) for title in ("lower", "upper")]
        yield opened
        for window in opened:
            if self.now(desktop, window):
                desktop.command_window(window.id, "close")
        wait_until(lambda: not any(self.now(desktop, window) for window in opened))


def test_the_plugin_contract():
    check_desktop("portable")


def test_programs_and_files(desktop, work_dir):
    name = f"{uuid.uuid4().hex} & é.txt"
    desktop.launch(desktop.find_program(sys.executable), ["-c", "import sys; open(sys.argv[1], 'w').write('x')", name])
    wait_until(lambda: desktop.read_file(name) == b"x")
    failing = desktop.launch(desktop.find_program(sys.executable), ["-c", "raise SystemExit('no luck')"])
    assert "no luck" in wait_until(failing.failure)


def test_a_second_run_is_refused(desktop):
    with desktop.claim(print), pytest.raises(UsageError, match="Another run"), desktop.claim(print):
        pass


def test_input_reaches_a_windows_program(desktop, work_dir):
    log = work_dir / "input.log"
    window = start(desktop, sys.executable, PROBE, "input")
    box = window.box.grow(-60)

    def heard(*events):
        wait_until(lambda: log.exists() and all(each in log.read_text("utf-8").splitlines() for each in events))

    desktop.click(box.center, count=2)
    heard("double")
    desktop.click(box.center, "right", modifiers=["shift"])
    heard("shift+right")
    desktop.scroll(box.center, 0, 2)
    heard("wheel -240")
    desktop.drag_along([box[:2], (box.x1, box.y0), box[2:]])
    heard(f"drag {box.x1} {box.y0}", f"release {box.x1} {box.y1}")
    desktop.drag_along([box[:2], (box.x0, box.y1)])
    heard(f"release {box.x0} {box.y1}")
    assert log.read_text("utf-8").count("double") == 1
    desktop.write_clipboard("mine")
    desktop.type_text("abc\nПривет 你好 <&>")
    desktop.press(parse_chord("ctrl+shift+y"))
    heard(repr("abc\nПривет 你好 <&>"))
    assert desktop.read_clipboard() == "mine"
    desktop.command_window(window.id, "close")
