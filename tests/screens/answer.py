"""Answers the portal's dialog in a test's own compositor: presses each control that an argument names."""

import re
import sys
import time

import pyatspi
from gi.repository import GLib


def choose_every_monitor(program):
    """GNOME 43 lists them as rows that only the keyboard or pointer can choose, and later ones as buttons."""
    found = pyatspi.findAllDescendants(
        program, lambda each: each and each.getRoleName() in ("list item", "toggle button")
    )
    monitors = [each for each in found if "Meta" in each.name]
    rows = [each for each in monitors if each.getRoleName() == "list item"]
    for index, row in enumerate(rows):
        row.parent.querySelection().selectChild(index)
    for button in [] if rows else monitors:
        if not button.getState().contains(pyatspi.STATE_PRESSED):
            button.queryAction().doAction(0)
    return len(monitors) > 1


def press(name):
    for program in pyatspi.Registry.getDesktop(0):
        if program and "portal-gnome" in program.name:
            program.clearCache()
            if name == "every monitor":
                return choose_every_monitor(program)
            for each in pyatspi.findAllDescendants(program, lambda each: each and name.lower() in each.name.lower()):
                if re.search("box|button|switch", each.getRoleName()) and each.queryAction().nActions:
                    return each.queryAction().doAction(0)
    return False


for name in sys.argv[1:]:
    while True:
        time.sleep(0.3)
        try:
            if press(name):
                break
        except (GLib.Error, NotImplementedError):
            pass
