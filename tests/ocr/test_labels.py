import cv2
import numpy as np
import pytest
from PIL import Image

from gui_harness.core.frame import Frame
from gui_harness.core.geometry import Box
from gui_harness.perception.ocr.spacing import Glyph
from gui_harness.perception.ocr.strips import line_strip
from gui_harness.perception.ocr.words import spell
from tests.support.desktop import open_sandbox, start, wait_until
from tests.support.pictures import Picture, names

MENU = ["File", "Insert", "Page Layout", "Formulas", "Save As...", "Help"]


@pytest.mark.parametrize("tone", [0, 128, 255])
@pytest.mark.parametrize("size", [(1, 1), (3, 500), (400, 600)])
def test_a_blank_screen_has_no_text(reader, tone, size):
    assert reader.read(Frame(np.full((*size, 3), tone, np.uint8))) == []


@pytest.mark.parametrize("size", [12, 13, 14, 15])
def test_a_j_that_hangs_below_the_line_is_no_caret(reader, size):
    words = ["Japan", "June", "Jane"]
    read = names(reader.read(Picture(family="DejaVu Sans", size=size).row(8, 8, words, gap=40).frame))
    assert [name[:2] for name in read] == [word[:2] for word in words]


@pytest.mark.parametrize("family", ["Liberation Sans", "DejaVu Sans", "Liberation Serif:bold"])
@pytest.mark.parametrize(
    ("paper", "ink"), [("white", "black"), ("#1e1e1e", "#ccc"), ("#0a64d6", "white"), ("#eee", "#aaa")]
)
def test_neighbours_in_a_menu_bar_are_apart(reader, family, paper, ink):
    picture = Picture(paper=paper, ink=ink, family=family).row(8, 8, MENU, gap=13)
    assert names(reader.read(picture.frame)) == MENU


@pytest.mark.parametrize("size", [11, 26, 48, 110])
def test_small_and_large_text_is_found_where_it_is(reader, size):
    picture = Picture(700, 300, size=size)
    box = picture.text(20, 20, "Save As")
    (element,) = reader.read(picture.frame)
    assert (element.role, element.name) == ("text", "Save As")
    assert element.box.iou(box) > 0.8


def test_words_and_characters_are_boxed_in_frame_pixels(reader):
    picture, text = Picture(family="DejaVu Sans Mono", size=15), "total = price_of(item) * 12"
    picture.text(10, 10, text)
    (element,) = reader.read(Frame(picture.frame.pixels, origin=(300, 500)))
    assert [word.text for word in element.words] == text.split()
    cell = picture.font.getlength("m")
    middles = [310 + (index + 0.5) * cell for index, character in enumerate(text) if character != " "]
    boxes = [character.box for word in element.words for character in word.characters]
    assert all(
        abs(box.center.x - middle) < cell / 2 and box.y0 >= 510 for box, middle in zip(boxes, middles, strict=True)
    )


def test_a_wrapped_label_is_one_element(reader):
    picture = (
        Picture(size=12)
        .column(60, 50, ["Track", "Changes"], 15, "ma")
        .column(140, 50, ["Freeze all", "Panes"], 15, "ma")
    )
    assert names(reader.read(picture.frame)) == ["Track Changes", "Freeze all Panes"]


@pytest.mark.parametrize("rows", [["Save", "Save As", "Save All"], ["Alpha", "Gamma"], ["Skip", "File", "Quit"]])
@pytest.mark.parametrize("pitch", [16, 25])
def test_the_rows_of_a_list_are_never_joined(reader, rows, pitch):
    assert names(reader.read(Picture(family="DejaVu Sans").column(10, 10, rows, pitch).frame)) == rows


def test_text_in_cells_and_buttons(reader):
    picture = Picture()
    for row, texts in enumerate([("Apples", "12"), ("Plums", "7"), ("Figs", "305"), ("Limes", "40")]):
        for column, text in enumerate(texts):
            picture.draw.rectangle((10 + 52 * column, 10 + 20 * row, 62 + 52 * column, 30 + 20 * row), outline="#888")
            picture.text(14 + 52 * column, 13 + 20 * row, text)
    for left, text in ((10, "OK"), (62, "Skip")):
        picture.draw.rounded_rectangle((left, 120, left + 46, 144), 4, outline="black")
        picture.text(left + 23, 132, text, anchor="mm")
    assert names(reader.read(picture.frame)) == "Apples 12 Plums 7 Figs 305 Limes 40 OK Skip".split()


def test_underlines_go_and_underscores_stay(reader):
    picture = Picture(family="DejaVu Sans")
    link, mnemonic = picture.text(10, 10, "Terms of sale", "blue"), picture.text(10, 40, "View")
    picture.draw.line((link.x0, link.y1 + 1, link.x1, link.y1 + 1), "blue")
    picture.draw.line((10, mnemonic.y1 + 1, 18, mnemonic.y1 + 1), "black")
    picture.column(10, 70, ["account_94.txt", "a __main__ module"], 30)
    assert names(reader.read(picture.frame)) == ["Terms of sale", "View", "account_94.txt", "a __main__ module"]


def test_a_selection_and_a_caret_do_not_change_the_text(reader):
    picture = Picture(size=15)
    left = picture.text(10, 10, "Choose ").x1
    picture.draw.rectangle((left, 9, left + picture.font.getlength("these"), 27), "#0a64d6")
    picture.text(picture.text(left, 10, "these", "white").x1, 10, " words")
    end = picture.text(10, 60, "Dear Ada").x1
    picture.draw.line((end, 59, end, 77), "black")
    assert names(reader.read(picture.frame)) == ["Choose these words", "Dear Ada"]


def test_a_check_box_is_no_part_of_its_label(reader):
    picture = Picture()
    picture.draw.rectangle((10, 10, 24, 24), outline="black")
    picture.text(30, 10, "Remember me")
    assert names(reader.read(picture.frame)) == ["Remember me"]


def test_chinese_and_japanese(reader):
    texts = ["文件", "打开文件夹", "新しいウィンドウ"]
    assert names(reader.read(Picture(family="sans:lang=zh-cn", size=14).row(10, 10, texts, 24).frame)) == texts


def test_jpeg_noise_adds_nothing(reader):
    noisy = cv2.imencode(".jpg", Picture().row(8, 8, MENU, gap=16).frame.pixels, [cv2.IMWRITE_JPEG_QUALITY, 70])[1]
    assert names(reader.read(Frame(cv2.imdecode(noisy, cv2.IMREAD_COLOR)))) == MENU


def test_a_line_as_wide_as_the_screen(reader):
    text = " ".join(["The quick brown fox jumps over the lazy dog"] * 7)
    assert names(reader.read(Picture(1920, 40).row(4, 8, [text], 0).frame)) == [text]


def test_read_lines_answers_for_each_box(reader):
    frame = Picture().row(10, 10, ["Name", "Ada"], gap=60).frame
    boxes = [Box(0, 6, 300, 28), Box(0, 60, 300, 80), Box(900, 900, 950, 920)]
    assert names(reader.read_lines(frame, boxes)) == ["Name Ada", "", ""]


def test_every_key_of_a_real_keypad_and_a_real_terminal(reader, tmp_path):
    with open_sandbox(tmp_path) as desktop:
        keypad = start(desktop, "galculator")
        wait_until(lambda: set("0123456789+-*/=.") <= set(names(reader.read(desktop.capture(), keypad.box))))
        terminal = start(desktop, "xterm", "-hold", "-e", "printf", r"cat my_notes.txt\nerror: 12 files (not found)\n")
        lines = ["cat my_notes.txt", "error: 12 files (not found)"]
        wait_until(lambda: names(reader.read(desktop.capture(), terminal.box)) == lines)


def test_sub_pixel_antialiasing(reader):
    large = Picture(1440, 120, size=36).row(24, 24, MENU, gap=42).frame.pixels[:, :, 0]
    stripes = cv2.blur(cv2.resize(large, (1440, 40), interpolation=cv2.INTER_AREA), (3, 1))
    assert names(reader.read(Frame(stripes.reshape(40, 480, 3)))) == MENU


def test_white_text_on_a_textured_wallpaper(reader):
    picture = Picture(400, 300, family="DejaVu Sans", size=14)
    texture = cv2.resize(np.random.default_rng(2).integers(0, 150, (75, 100, 3), np.uint8), (400, 300))
    picture.image.paste(Image.fromarray(texture))
    picture.text(60, 120, "Recycle Bin", "white")
    assert "Recycle Bin" in names(reader.read(picture.frame))


def test_a_doubled_letter_that_was_read_once_is_restored():
    picture, text = Picture(family="DejaVu Sans Mono", size=15), "self.fit = nn.Linear(1)"
    box = picture.text(10, 10, text)
    _, strip = line_strip(picture.frame, box.grow(2))
    cell = picture.font.getlength("m")
    glyphs = [
        Glyph(
            character, (index + (text[index : index + 2] == "nn") / 2 + 0.4) * cell, 1.0, float(text[index - 1] == " ")
        )
        for index, character in enumerate(text)
        if character != " " and text[index - 1 : index + 1] != "nn"
    ]
    assert [line.text for line in spell(strip, glyphs)] == [text]
