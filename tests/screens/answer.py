"""Answers the portal's dialog in a test's own compositor: presses each control that an argument names."""

import sys
import time

import pyatspi
from gi.repository import GLib


def press(name):
    for program in pyatspi.Registry.getDesktop(0):
        if program and "portal-gnome" in program.name:
            program.clearCache()
            for each in pyatspi.findAllDescendants(program, lambda each: each and name.lower() in each.name.lower()):
                if each.getRoleName() in ("check box", "push button", "button", "toggle button", "switch"):
                    if each.queryAction().nActions:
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
