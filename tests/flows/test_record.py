"""Real input on a sandbox's display is recorded by the command, and replayed."""

import contextlib
import json
import signal
import subprocess
import time

import pytest
from PIL import Image

from gui_harness import Harness
from gui_harness.core.geometry import Point
from gui_harness.core.keys import parse_chord
from tests.support.desktop import start, wait_until
from tests.support.flows import GUI_AGENT

pytest.importorskip("evdev", reason="the record extra is not installed")
PIN = "tr0ub4dor&3"


class Person:
    """Looks at the screen before each action, as the recorder must have."""

    def __init__(self, desktop):
        self.desktop = desktop

    def click(self, point, **how):
        time.sleep(0.3)
        self.desktop.hover(point)
        time.sleep(0.5)
        self.desktop.click(point, **how)

    def type(self, text):
        for character in text:
            time.sleep(0.04)
            self.desktop.type_text(character)
        time.sleep(0.4)

    def press(self, *chords):
        for chord in chords:
            time.sleep(0.1)
            self.desktop.press(parse_chord(chord))


@contextlib.contextmanager
def recording(form, path, *flags):
    command = [*GUI_AGENT, "record", path, *form.flags, *flags, "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            said = process.stderr.readline()
            assert said.startswith("Recording."), said + process.stderr.read()
            yield process
        finally:
            process.kill()


def finished(process, path):
    output, progress = process.communicate(timeout=120)
    assert process.returncode == 0, progress
    assert PIN not in output + progress
    steps = [line for line in path.read_text().splitlines()[1:] if line and not line.startswith("#")]
    return json.loads(output), steps


@pytest.mark.parametrize("disabled", [(), ("accessibility",)], ids=["structure", "pixels"])
def test_a_demonstration_replays_and_keeps_no_password(form, tmp_path, home, disabled):
    path, person = tmp_path / "shown.flow", Person(form.desktop)
    name, password = (each.box.center for each in form.elements(lambda each: each.role == "field"))
    with recording(form, path, *(f"--disable={name}" for name in disabled)) as process:
        person.click(name)
        person.type("Adx")
        person.press("backspace")
        person.type("a King")
        person.click(password)
        person.type(PIN)
        person.click(form.star)
        person.click(form.find("Order"))
        person.click(form.find("Options…"))
        person.click(form.find("Express"))
        wait_until(lambda: len(form.desktop.windows()) == 1)
        person.click(form.find("Add"))
        wanted = wait_until(lambda: form.orders)
        person.press("ctrl+alt+shift+escape")
        report, steps = finished(process, path)

    assert wanted == [f"Ada King|{PIN}|star|express"]
    assert any(step.startswith('type "Ada King"') for step in steps)
    assert 'expect the window "Options"' in steps
    stored = [path, *(file for file in home.rglob("*") if file.is_file())]
    assert not any(PIN.encode() in file.read_bytes() for file in stored)
    [secret] = report["secrets"]
    assert secret == ("SECRET" if disabled else "PASSWORD")
    form.reopen()
    with form.harness(app="another machine", secrets={secret: "other-pin"}, disable=disabled) as gui:
        result = gui.replay(path)
    assert result.success, result.summary
    assert form.orders == ["Ada King|other-pin|star|express"]


@pytest.mark.heavy
def test_an_opened_program_and_editing_are_recorded_until_ctrl_c(form, tmp_path):
    path, person = tmp_path / "edit.flow", Person(form.desktop)
    with recording(form, path) as process:
        window = start(form.desktop, "mousepad")
        form.elements(lambda each: each.role == "textarea" and "focused" in each.states)
        time.sleep(1)
        person.type("Dear Åsa, hello")
        person.press("enter")
        person.type("goodbye")
        time.sleep(1)
        [area] = form.elements(lambda each: each.role == "textarea" and "goodbye" in (each.value or ""))
        person.click(area.live.characters(12, 13)[0].box.center, count=2)
        person.type("welcome")
        person.click(window.box.center, button="right")
        wait_until(lambda: any(each.kind == "popup" for each in form.desktop.windows()))
        person.press("escape")
        time.sleep(0.5)
        form.desktop.scroll(window.box.center, 0, 3)
        person.press("ctrl+a", "ctrl+c")
        time.sleep(1)
        person.press("ctrl+c")
        process.send_signal(signal.SIGINT)
        _, steps = finished(process, path)

    assert steps == [
        'open "mousepad"',
        'type "Dear Åsa, hello"',
        "press enter",
        "expect no dialog",
        'type "goodbye"',
        'select the word "hello"',
        'type "welcome"',
        "right-click the text area",
        "press escape",
        "scroll down 3",
        "press ctrl+a",
        "press ctrl+c",
    ]
    with Harness("sandbox", work_dir=tmp_path) as gui:
        result = gui.replay(path)
        assert result.success, result.summary
        assert gui.run("read the clipboard as text").values == {"text": "Dear Åsa, welcome\ngoodbye"}


def test_typing_that_does_not_show_is_a_secret(form, tmp_path):
    path, person = tmp_path / "prompt.flow", Person(form.desktop)
    start(form.desktop, "xterm", "-fa", "Mono", "-e", "bash", "-c", 'read -p "Name: "; read -s -p "Password: "; cat')
    with recording(form, path) as process:
        for text in ("lovelace", "password"):
            person.type(text)
            person.press("enter")
            time.sleep(0.5)
        person.press("ctrl+alt+shift+escape")
        _, steps = finished(process, path)
    assert [step for step in steps if step.startswith("type")] == ['type "lovelace"', "type ${SECRET}"]


@pytest.mark.heavy
def test_a_drawn_line_replays_in_a_moved_window(form, tmp_path):
    path, picture, person = tmp_path / "line.flow", form.folder / "line.png", Person(form.desktop)
    Image.new("RGB", (300, 200), "white").save(picture)
    with form.harness(timeout=60) as gui:
        start(form.desktop, "drawing", picture)
        assert gui.run('expect "first time you use Drawing"; click No').success
        [canvas] = form.elements(lambda each: each.name == "(canvas)")
        corners = (40, 40), (200, 40), (200, 150)
        way = [Point(canvas.box.x0 + x, canvas.box.y0 + y) for x, y in corners]
        with recording(form, path) as process:
            form.desktop.hover(way[0])
            time.sleep(2)
            form.desktop.drag_along(way)
            time.sleep(1)
            person.press("ctrl+alt+shift+escape")
            _, steps = finished(process, path)
        assert [step.count("of the canvas") for step in steps if step.startswith("drag")] == [3]
        save = 'press ctrl+s; expect the file "line.png" to have changed'
        assert gui.run(f"{save}; close").success
        Image.new("RGB", (300, 200), "white").save(picture)
        assert gui.run('open drawing "line.png"; if present, click No; move to 5, 90').success
        assert gui.replay(path).success
        assert gui.run(save).success
    # The pencil smooths its line, so only the corners are where the pointer went.
    drawn = Image.open(picture).convert("L")
    assert [drawn.getpixel(point) < 255 for point in (*corners, (120, 95))] == [True, True, True, False]
