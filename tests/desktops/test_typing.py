"""Typing arrives exactly, whatever the layout, and leaves the layout as it was."""

import contextlib
import os
import signal
import threading

import pytest

from gui_harness.core.errors import ActionFailed
from gui_harness.core.keys import parse_chord
from gui_harness.desktops.x11 import keyboard
from gui_harness.desktops.x11.receipt import await_idle
from tests.support.desktop import open_sandbox, start, wait_until
from tests.support.desktop_contract import HARD_TEXT
from tests.support.probe_page import ProbePage
from tests.support.x11 import keyboard_state, set_layout, tap_caps_lock

LAYOUTS = {
    "de": ("de", None),
    "fr": ("fr", None),
    "ru": ("ru", None),
    "ru before us": ("ru,us", None),
    "CapsLock": ("us", "capslock"),
    "second of two": ("us,ru -option grp:caps_toggle", "capslock"),
}
MANY_SCRIPTS = "".join(chr(code) for first in (0x3B1, 0x410, 0x430, 0x4E00, 0xE0) for code in range(first, first + 23))


class Editor:
    def __init__(self, desktop, work_dir):
        self.desktop, self.file = desktop, work_dir / "editor.txt"
        self.file.touch()
        self.window = start(desktop, "mousepad", self.file)

    def begin(self):
        self.desktop.press(parse_chord("ctrl+a"))

    def finish(self):
        self.desktop.press(parse_chord("ctrl+s"))

    def text(self):
        return self.file.read_text()


class Terminal:
    def __init__(self, desktop, work_dir):
        self.desktop, self.file = desktop, work_dir / "terminal.txt"
        self.window = start(desktop, "xterm", "-e", "sh", "-c", "stty -icanon; cat >> terminal.txt")
        wait_until(self.file.exists)

    def begin(self):
        self.file.write_text("")

    def finish(self):
        pass

    def text(self):
        return self.file.read_text(errors="replace")


class Browser:
    def __init__(self, desktop, page):
        self.desktop, self.page = desktop, page
        self.window = start(desktop, "chromium", page.url)
        desktop.click(page.find("text").center)
        page.expect("click text")

    begin = Editor.begin
    finish = Terminal.finish

    def text(self):
        return self.page.text


@pytest.fixture(scope="module", params=["mousepad", "xterm", "chromium"])
def program(request, tmp_path_factory):
    work_dir = tmp_path_factory.mktemp("work")
    with open_sandbox(work_dir) as desktop, ProbePage(desktop) as page:
        if request.param == "chromium":
            yield Browser(desktop, page)
        else:
            yield {"mousepad": Editor, "xterm": Terminal}[request.param](desktop, work_dir)


def assert_arrives(program, text):
    before = keyboard_state(program.desktop)
    with program.desktop.claim(print):
        program.begin()
        program.desktop.type_text(text)
        program.finish()
    with contextlib.suppress(AssertionError):
        wait_until(lambda: program.text() == text)
    assert program.text() == text
    assert keyboard_state(program.desktop) == before


@pytest.mark.parametrize("name", LAYOUTS)
def test_text_arrives_exactly_and_the_layout_is_as_before(program, name):
    layout, toggle = LAYOUTS[name]
    set_layout(program.desktop, layout)
    unlocked = keyboard_state(program.desktop)
    if toggle:
        tap_caps_lock(program.desktop)
        assert keyboard_state(program.desktop) != unlocked
    try:
        assert_arrives(program, f"{name} {HARD_TEXT} ^`~ß")
    finally:
        if toggle:
            tap_caps_lock(program.desktop)
        set_layout(program.desktop, "us")


def test_more_characters_than_there_are_spare_keys(program):
    assert_arrives(program, MANY_SCRIPTS)


def test_a_program_that_is_busy_for_a_while_loses_nothing(program):
    # The editor may still be finishing the last test's save.
    await_idle([program.window.pid], 10, lambda: None)
    os.kill(program.window.pid, signal.SIGSTOP)
    threading.Timer(0.5, os.kill, (program.window.pid, signal.SIGCONT)).start()
    assert_arrives(program, MANY_SCRIPTS[::-1])


def test_a_thousand_characters_need_no_pause_each(program, monkeypatch):
    waits, wait = [], keyboard.await_receipt
    monkeypatch.setattr(keyboard, "await_receipt", lambda *arguments: waits.append(1) or wait(*arguments))
    # A space or a line break does wait, since it could answer a dialog.
    assert_arrives(program, "The-quick-fox,-Nº-7.;" * 48)
    assert len(waits) < 10


def test_text_with_a_control_character_is_refused_whole(program):
    with pytest.raises(ActionFailed, match=r"U\+001B"):
        program.desktop.type_text("abc\x1b")
