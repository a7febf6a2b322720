"""A desktop is a small base, and has what it has beyond that."""

import numpy as np
import pytest

from gui_harness import Harness
from gui_harness.core.desktop import Desktop, Page, completed
from gui_harness.core.errors import ActionFailed, UsageError
from gui_harness.core.frame import Frame
from gui_harness.core.geometry import Point


class Small:
    __slots__ = ()

    def capture(self, region=None):
        return Frame(np.zeros((60, 80, 3), np.uint8)).part(region)

    def hover(self, *_):
        return "done"

    click = drag = scroll = type_text = press = hover


class Released(Small):
    """Every member that a desktop had to have in version 0.1.0."""

    live, environment, extra = True, {"DISPLAY": ":9"}, "its own"
    windows = read_clipboard = write_clipboard = find_program = applications = launch = Small.hover
    place_window = command_window = read_file = run_shell = claim = close = Small.hover


def test_a_small_desktop_gives_empty_answers_and_says_what_it_lacks():
    desktop = completed(Small())
    assert (desktop.capabilities, desktop.windows(), desktop.applications(), desktop.environment) == (set(), (), (), {})
    assert desktop.live
    with desktop.claim(print), pytest.raises(ActionFailed, match="does not share its clipboard"):
        desktop.read_clipboard()
    with pytest.raises(UsageError, match="cannot start programs"):
        desktop.find_program("mousepad")


def test_a_released_desktop_is_still_itself():
    desktop = completed(Released())
    assert desktop.capabilities == {"windows", "arranging", "clipboard", "programs", "files"}
    assert (desktop.extra, desktop.environment, desktop.drag(0, 1)) == ("its own", {"DISPLAY": ":9"}, "done")
    assert isinstance(desktop, Released)
    assert not isinstance(desktop, Page)
    with pytest.raises(ActionFailed, match="cannot drag along a path"):
        desktop.drag_along([Point(0, 0), Point(5, 5)])


def test_a_subclass_that_follows_paths_can_drag():
    class Drawing(Desktop):
        def drag_along(self, path, button="left", modifiers=()):
            self.path = path

    desktop = completed(Drawing())
    desktop.drag(Point(1, 2), Point(3, 4))
    assert (desktop.capabilities, desktop.path) == ({"paths"}, ((1, 2), (3, 4)))


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ("open mousepad", "cannot start programs"),
        ('go to "http://127.0.0.1/"', "cannot go to an address"),
        ("copy", "does not share its clipboard"),
        ("read the clipboard as text", "does not share its clipboard"),
        ("maximize the window", "cannot arrange windows"),
        ('expect the window "Notes"', "does not list its windows"),
        ('expect the file "a.txt" to exist', "does not share its files"),
    ],
)
def test_a_step_that_needs_what_is_missing_is_refused_before_the_run_starts(step, message, monkeypatch):
    pressed = []
    monkeypatch.setattr(Small, "press", pressed.append)
    gui = Harness()
    gui.session.desktop = completed(Small())
    with gui, pytest.raises(UsageError, match=message):
        gui.run(f"press f2; {step}")
    assert pressed == []
