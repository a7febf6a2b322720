"""Placing a Wayland window by its size, and the stored consent."""

import shutil
import stat
from pathlib import Path

import numpy as np

from gui_harness.core.frame import Frame
from gui_harness.core.geometry import Box
from gui_harness.desktops.wayland import portal
from gui_harness.desktops.wayland.outlines import Outlines

SCREEN = Box(0, 0, 800, 600)


def outlines(*windows):
    frame = Frame(np.full((600, 800, 3), 90, np.uint8))
    for tone, box in enumerate(windows):
        frame.crop(box)[:] = 240 - 40 * tone
    return Outlines(frame, [SCREEN])


def test_a_window_is_found_by_its_size_among_others():
    wanted = Box(333, 217, 633, 417)
    assert outlines(Box(20, 20, 320, 150), Box(200, 160, 700, 500), wanted).find(300, 200) == wanted


def test_a_maximized_window_ends_at_the_monitors_rim():
    assert outlines(Box(0, 32, 800, 600)).find(800, 568) == Box(0, 32, 800, 600)


def test_twins_and_a_partly_covered_window_are_not_placed():
    assert outlines(Box(10, 10, 310, 210), Box(400, 300, 700, 500)).find(300, 200) is None
    assert outlines(Box(10, 10, 310, 210), Box(200, 100, 700, 500)).find(300, 200) is None


def test_the_consent_of_version_1_opens_and_is_stored_for_its_owner_alone():
    shutil.copy(Path(__file__).parents[1] / "samples/wayland-consent-v1.json", portal.token_file())
    assert portal._stored_token() == "0f0e0d0c-sample"
    portal._store_token("next")
    assert (portal._stored_token(), stat.S_IMODE(portal.token_file().stat().st_mode)) == ("next", 0o600)
