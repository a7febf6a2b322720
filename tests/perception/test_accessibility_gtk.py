import asyncio
import os
import signal
import time

import pytest

from gui_harness.core.geometry import Box
from gui_harness.core.keys import parse_chord
from gui_harness.perception.accessibility.bus import Connection
from tests.support.desktop import open_sandbox, start, wait_until
from tests.support.scenes import watching


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("work")


@pytest.fixture(scope="module")
def desktop(folder):
    with open_sandbox(folder) as desktop:
        yield desktop


@pytest.fixture
def gui(desktop):
    with watching(desktop) as watcher:
        yield watcher
    for pid in {window.pid for window in desktop.windows()} - {None}:
        os.kill(pid, signal.SIGKILL)
    wait_until(lambda: not desktop.windows())


def test_a_desktop_with_no_programs_has_no_elements(gui):
    assert gui.scene().elements == ()


def test_clicks_on_the_calculators_buttons_change_its_display(gui):
    window = start(gui.desktop, "galculator")
    for key in "6*7=":
        gui.click("button", key)
    display = gui.find("textarea", value="42")
    assert (display.window, display.sources) == (window.id, ("accessibility",))
    assert "readonly" in display.states
    assert "Square root" in gui.find("button", "sqrt").aliases


def test_menu_items_are_there_only_while_their_menu_is_open(gui):
    start(gui.desktop, "galculator")
    gui.find("menu", "View")
    assert not gui.all("menuitem")
    gui.click("menu", "View")
    item = gui.find("menuitem", "Basic Mode")
    assert "checked" in item.states
    assert ("menu", "View") in item.within
    assert gui.scene().window(item.window).kind == "popup"
    gui.desktop.press(parse_chord("escape"))
    wait_until(lambda: not gui.all("menuitem"))


def test_an_editor_tells_its_text_characters_and_selection(gui):
    start(gui.desktop, "mousepad")
    gui.find("textarea")
    gui.desktop.type_text("héllo 你好")
    editor = gui.find("textarea", value="héllo 你好")
    assert {"focused", "editable"} <= editor.states
    assert editor.live.selection() == (8, 8)
    characters = editor.live.characters(0, 99)
    assert "".join(character.text for character in characters) == "héllo 你好"
    gui.desktop.click(characters[2].box.center, count=2)
    wait_until(lambda: editor.live.selection() == (0, 5))
    gui.desktop.type_text("bye")
    wait_until(lambda: editor.live.refresh().value == "bye 你好")


def test_a_long_text_is_scanned_as_far_as_it_shows_and_refreshed_whole(gui, folder):
    text = "".join(f"line {number}\n" for number in range(5000))
    (folder / "long.txt").write_text(text)
    start(gui.desktop, "mousepad", "long.txt")
    gui.find("textarea")
    gui.desktop.press(parse_chord("ctrl+end"))
    (editor,) = wait_until(lambda: [e for e in gui.all("textarea") if "line 4998" in e.value])
    assert len(editor.value) < 2000
    assert editor.live.refresh().value == text


def test_a_field_is_named_by_its_label_and_is_gone_with_its_dialog(gui):
    start(gui.desktop, "mousepad")
    gui.find("textarea")
    gui.desktop.press(parse_chord("ctrl+shift+s"))
    field = gui.find("field", "Name:")
    assert gui.scene().window(field.window).title == "Save As"
    gui.click("button", "Cancel")
    wait_until(lambda: field.live.refresh() is None)


def test_a_window_hides_what_lies_under_it(gui):
    calculator = start(gui.desktop, "galculator")
    seven, equals = gui.find("button", "7"), gui.find("button", "=")
    editor = start(gui.desktop, "mousepad")
    gui.desktop.place_window(editor.id, Box.of_size(equals.box.center.x, 0, 400, 800))
    (half,) = wait_until(lambda: [e for e in gui.all("button", "=") if e.box.x1 == equals.box.center.x])
    assert half.box.x0 == equals.box.x0
    assert gui.find("button", "7").box == seven.box
    assert not any("focused" in element.states for element in gui.all(window=calculator.id))
    gui.desktop.command_window(editor.id, "maximize")
    wait_until(lambda: not gui.all(window=calculator.id))


def test_a_stopped_program_is_waited_for_once_and_read_again_later(gui):
    calculator = start(gui.desktop, "galculator")
    gui.desktop.place_window(calculator.id, Box.of_size(0, 0, 340, 400))
    editor = start(gui.desktop, "mousepad")
    gui.desktop.place_window(editor.id, Box.of_size(500, 0, 600, 400))
    button = gui.find("button", "7")
    os.kill(calculator.pid, signal.SIGSTOP)
    try:
        wait_until(lambda: not gui.all("button", "7"))
        started = time.monotonic()
        for _ in range(30):
            assert button.live.refresh() is None
        assert time.monotonic() - started < 15
        gui.desktop.type_text("still here")
        gui.find("textarea", value="still here")
    finally:
        os.kill(calculator.pid, signal.SIGCONT)
    gui.find("button", "7")


def test_a_still_window_is_hardly_asked_again(gui, monkeypatch):
    start(gui.desktop, "galculator")
    gui.find("button", "7")
    asked, ask = [], Connection._ask
    monkeypatch.setattr(Connection, "_ask", lambda *args: asked.extend(args[2]) or ask(*args))

    def is_cheap():
        asked.clear()
        return gui.all("button", "7") and len(asked) <= 1

    wait_until(is_cheap)


def test_it_reads_from_inside_a_running_event_loop(gui):
    start(gui.desktop, "galculator")

    async def look():
        return gui.find("button", "7")

    assert asyncio.run(look()).name == "7"


def test_a_long_file_list_gives_the_rows_in_view(gui, folder):
    (folder / "many").mkdir()
    for number in range(3000):
        (folder / "many" / f"file-{number:04}.txt").touch()
    start(gui.desktop, "thunar", "many")

    def has_loaded():
        # A busy Thunar selects whichever file came first, and then tells of that in place of the count.
        gui.desktop.press(parse_chord("escape"))
        return any("3000 files" in element.name for element in gui.all())

    def rows():
        return sorted(cell.name for cell in gui.all("cell") if cell.name.startswith("file-"))

    wait_until(has_loaded)
    gui.desktop.press(parse_chord("ctrl+2"))
    gui.find("header", "Name")
    # The list may be scrolled to that file.
    name = wait_until(lambda: rows()[3:])[0]
    gui.click("cell", name)
    wait_until(lambda: "selected" in gui.find("cell", name).states)
    assert 5 < len(rows()) < 40
    for key, shown, gone in (("home", "file-0003.txt", "file-2999.txt"), ("end", "file-2999.txt", "file-0003.txt")):
        gui.desktop.press(parse_chord(key))
        gui.find("cell", shown)
        assert gone not in rows()


def test_boxes_are_in_frame_pixels_at_twice_the_scale(tmp_path):
    with open_sandbox(tmp_path, scale=2, size="1600x1200") as desktop, watching(desktop) as gui:
        start(desktop, "galculator")
        for key in "8+1=":
            gui.click("button", key)
        gui.find("textarea", value="9")
        assert gui.find("button", "8").box.height > 50
        gui.click("menu", "View")
        gui.click("menuitem", "Scientific Mode")
        gui.find("button", "sin")
