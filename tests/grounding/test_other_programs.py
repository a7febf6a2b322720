"""A match in another program than the one at work."""

import pytest

from gui_harness.core.element import Element, Window
from gui_harness.core.geometry import Box
from tests.support.pretend import Pretend

UPPER, LOWER = Box(0, 0, 400, 35), Box(0, 35, 400, 400)


class TwoPrograms(Pretend):
    """The first label is the program's at work. The rest are another's, which may take the keyboard by itself."""

    takes_keyboard = False

    def perceive(self, look):
        first, *rest = super().perceive(look)
        return [first, *(Element(each.role, each.name, each.box, each.sources, window=2) for each in rest)]

    def windows(self):
        return [
            Window(1, "Orders", "orders", UPPER, UPPER, focused=not self.takes_keyboard, pid=1),
            Window(2, "Inbox", "mail", LOWER, LOWER, focused=self.takes_keyboard, pid=2),
        ]

    def write(self, text):
        self.takes_keyboard = True


@pytest.mark.parametrize(
    ("steps", "clicked"),
    [
        ("click Continue", []),
        ("click Sign in now", []),
        ("click Continue in the row of Continue", []),
        ('write "x"; click Continue', []),
        ('click Continue in "Inbox"', ["Continue"]),
        ("click Continue in mail", ["Continue"]),
    ],
)
def test_strict_clicks_there_only_when_the_step_names_it(steps, clicked):
    desktop = TwoPrograms("Start", "Continue", "Sign in now")
    with desktop.harness(strict=True) as gui:
        result = gui.run(f"click Start; {steps}")
    assert desktop.log == ["Start", *clicked]
    assert clicked or 'add: in "Inbox"' in result.summary
