"""Drawn editors, read with the real OCR."""

from types import SimpleNamespace

import numpy as np
import pytest

from gui_harness.core.errors import AmbiguousTarget, TargetNotFound
from gui_harness.core.frame import Frame
from gui_harness.core.scene import Scene
from gui_harness.core.target import Target
from gui_harness.grounding.caret import CaretGrounder
from gui_harness.perception.engines.rapid import RapidEngine
from gui_harness.perception.ocr.reader import CachingReader
from tests.support.text_pages import Look, draw

LINES = [
    "class Ledger:",
    "\tdef __init__(self, rows):",
    "\t\tself.total = foo_bar(rows, 12)",
    "",
    "Each long paragraph wraps at the edge of the window, " * 3 + "and here is its tail.",
    "The morning was still, and the little mill stood idle.",
    "",
]
# Each description, with the index of its line and the text up to the gap.
GAPS = [
    ("between 'd' and 'g' in 'Ledger' on line {0}", 0, "class Led"),
    ("after the first underscore on line {1}", 1, "\tdef _"),
    ("on line {2}, just before the second 'o' in 'foo_bar'", 2, "\t\tself.total = fo"),
    ("the start of line {2}", 2, ""),
    ("the end of line {2}", 2, LINES[2]),
    ("line {3}", 3, ""),
    ('before "tail"', 4, LINES[4][:-5]),
    ("between the two 'l's in 'mill' on line {5}", 5, "The morning was still, and the little mil"),
]
LOOKS = [
    Look(),
    Look(size=12, theme="slate", first=995, current=2, spacing=1.25),
    Look("Liberation Mono", 26, theme="olive", hinted=True, width=1400),
    Look(gutter=False, current=0),
    Look("DejaVu Sans", 15, theme="sepia", first=98),
    Look("Liberation Serif", 18, gutter=False, theme="slate", current=1),
]


class Counting:
    def __init__(self, reader):
        self.read, self._reader, self.lines = reader.read, reader, 0

    def read_lines(self, frame, lines):
        self.lines += len(lines)
        return self._reader.read_lines(frame, lines)


@pytest.fixture(scope="module")
def reader(ocr_cache):
    context = SimpleNamespace(settings={}, cache_dir=ocr_cache)
    return CachingReader([("rapidocr", lambda: RapidEngine(context))], notify=pytest.fail)


@pytest.fixture
def locate(reader):
    text = Counting(reader)
    grounder = CaretGrounder(SimpleNamespace(text=text, model=None))

    def run(description, pixels, origin=(0, 0)):
        return grounder.ground(Target(description), Scene(Frame(pixels, origin)))

    run.text = text
    return run


@pytest.mark.parametrize("look", LOOKS, ids=lambda look: f"{look.font} {look.size} {look.theme} {look.gutter}")
def test_gaps(locate, look):
    drawn = draw(LINES, look)
    for description, index, before in GAPS:
        description = description.format(*range(look.first, look.first + 9))
        if index > 4 and not look.gutter:
            with pytest.raises(TargetNotFound, match="line 5 fills the width"):
                locate(description, drawn.pixels)
            continue
        location = locate(description, drawn.pixels)
        assert drawn.offset_at(*location.point) == (look.first + index, len(before)), description


def test_a_range_over_a_wrap_in_a_frame_that_is_part_of_the_screen(locate):
    drawn = draw(LINES, Look())
    span = locate('from "Each" at the start of line 5 to "tail"', drawn.pixels, origin=(300, 200)).span
    assert [drawn.offset_at(x - 300, y - 200) for x, y in span] == [(5, 0), (5, len(LINES[4]) - 1)]


def test_only_what_is_needed_is_read_and_only_once(locate):
    pixels = draw([f"value_{number} = compute({number})" for number in range(25)], Look()).pixels
    locate("before 'compute' on line 12", pixels)
    assert locate.text.lines <= 5
    first = locate.text.lines
    locate("after 'value' on line 12", pixels.copy())
    assert locate.text.lines == first


def test_a_changed_screen_is_read_again(locate):
    locate('before "morning"', draw(LINES, Look()).pixels)
    with pytest.raises(TargetNotFound, match="morning"):
        locate('before "morning"', draw(LINES[:3], Look()).pixels)


def test_two_editors_side_by_side(locate):
    left, right = draw(LINES[:3], Look(width=450)), draw(["one", "two", "three"], Look(width=450, theme="slate"))
    pixels = np.hstack([left.pixels, right.pixels])
    assert left.offset_at(*locate('after "Ledger:"', pixels).point) == (1, 13)
    assert locate('before "two" on line 2', pixels).x > 450
    with pytest.raises(AmbiguousTarget):
        locate("the end of line 2", pixels)


def test_a_fold_skips_numbers(locate):
    upper, lower = draw(["a = 1", "b = 2", "c = 3"], Look(first=10)), draw(["x = 7", "y = 8", "z = 9"], Look(first=40))
    pixels = np.vstack([upper.pixels[:91], lower.pixels[31:]])
    location = locate("the end of line 41", pixels)
    assert lower.offset_at(location.x, location.y - 60) == (41, 5)
    with pytest.raises(TargetNotFound, match="not in view"):
        locate("the end of line 13", pixels)


def test_a_numbered_list_is_no_gutter(locate):
    drawn = draw(["5 apples", "6 pears", "7 plums", "8 figs"], Look(gutter=False))
    assert drawn.offset_at(*locate("the start of line 2", drawn.pixels).point) == (2, 0)


@pytest.mark.parametrize("gutter", [True, False])
def test_a_single_line(locate, gutter):
    drawn = draw(["  hello world"], Look(theme="olive", gutter=gutter))
    assert drawn.offset_at(*locate("before the second word of line 1", drawn.pixels).point) == (1, 8)


def test_what_is_out_of_view_is_refused(locate):
    pixels = draw([f"row = {number}" for number in range(60)], Look(first=40, height=551)).pixels
    for description in ("the start of the text", "the end of the text", "the last line", "line 39", "line 90"):
        with pytest.raises(TargetNotFound, match="view"):
            locate(description, pixels)


@pytest.mark.parametrize("size", [(1, 1), (3, 500), (400, 600)])
@pytest.mark.parametrize("noise", [0, 255])
def test_screens_with_no_text(locate, size, noise):
    pixels = np.random.default_rng(0).integers(0, noise + 1, (*size, 3), np.uint8)
    with pytest.raises(TargetNotFound):
        locate('before "hello" on line 2', pixels)


def test_a_bracket_alone_on_its_line(locate):
    drawn = draw(["if (ready) {", "    start([", "    ]", "}"], Look(theme="slate"))
    assert drawn.offset_at(*locate("after the closing square bracket on line 3", drawn.pixels).point) == (3, 5)
    assert drawn.offset_at(*locate('before "}" on line 4', drawn.pixels).point) == (4, 0)
