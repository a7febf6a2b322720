"""Switches, sliders and dates, from pixels alone."""

import calendar
import json
from pathlib import Path

import numpy as np
import pytest

from gui_harness import Harness
from gui_harness.controls import calendars, drawn_calendars
from gui_harness.core.element import Element, Word
from gui_harness.core.frame import Frame
from gui_harness.core.geometry import Box
from gui_harness.core.scene import Scene
from tests.support.desktop import wait_until

FORM = Path(__file__).with_name("forms") / "drawn.py"


@pytest.fixture(scope="module")
def form(tmp_path_factory):
    folder = tmp_path_factory.mktemp("drawn")
    with Harness("sandbox", work_dir=folder, disable=["accessibility", "templates"], timeout=30) as gui:
        assert gui.run(f'open "/usr/bin/python3" "{FORM}"; expect "Volume"').success
        yield gui, lambda name: json.loads(wait_until((folder / "state.json").read_text))[name]


@pytest.mark.parametrize(
    ("step", "name", "held"),
    [
        ("check Express", "express", True),
        ("uncheck Tracking", "tracking", False),
        ('type "70" into the Volume slider', "volume", 70),
        ('type "2031-02-03" into the Posted field', "posted", "03.02.2031"),
    ],
)
def test_a_value_is_set_and_read_back(form, step, name, held):
    gui, state = form
    result = gui.run(step)
    assert [each.effect for each in result.history] == ["confirmed"], result.summary
    wait_until(lambda: state(name) == held)


def test_a_slider_that_shows_no_number_is_left_as_it_is(form):
    gui, state = form
    assert "cannot be read" in gui.run('type "70" into the Balance slider').summary
    assert state("balance") == 20


def test_a_date_that_is_not_taken_in_fails(form):
    gui, state = form
    assert gui.run('type "2031-02-03" into the Locked field').reason == "no_effect"
    assert state("locked") == "21.06.2030"


def test_the_days_that_ocr_lost_are_placed_by_the_others():
    def words(text, x, y):
        box = Box.of_size(x - 4 * len(text), y - 6, 8 * len(text), 12)
        return Element("text", text, box, ("ocr",), words=(Word(text, box),))

    weeks = calendar.Calendar().monthdatescalendar(2031, 2)
    places = {day: (50 + 40 * x, 100 + 36 * y) for y, week in enumerate(weeks) for x, day in enumerate(week)}
    read = [words(str(day.day), *place) for day, place in places.items() if day.day not in (1, 3, 7, 11)]
    title, pixels = words("Febr uary 2031", 170, 40), np.full((400, 400, 3), 255, np.uint8)
    pixels[34:46, 46:54] = pixels[34:46, 286:294] = 0
    sheet = calendars.sheet_in(drawn_calendars.parts(Scene(Frame(pixels), (title, *read))))
    assert (sheet.month, len(sheet.arrows)) == (12 * 2031 + 1, 2)
    assert [each.box.center for each in sheet.days[:28]] == [place for day, place in places.items() if day.month == 2]
    assert drawn_calendars.parts(Scene(Frame(pixels), (title, *read[:9]))) == []
