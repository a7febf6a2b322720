"""The steps in a real editor, judged by the file that it saves."""

from contextlib import contextmanager

import pytest

from gui_harness import Harness, TargetNotFound
from gui_harness.core.keys import parse_chord
from gui_harness.engine.screen import difference
from gui_harness.grounding.caret import CaretGrounder
from tests.support.desktop import wait_until

LONG = "Every long paragraph wraps at the edge of the window, " * 4 + "and here is its tail."
TEXT = f"Dear Ada,\n\n\ttotal = foo_bar(total, 12)\nthe cat sat on the mat\n{LONG}\nlast words\n"
CARETS = [
    ("on line 3, just before the second 'o' in 'foo_bar'", "fo", "o_bar"),
    ("at the end of line 1", "Ada,", "\n"),
    ("at the start of line 3", "\n", "\ttotal"),
    ("on line 2", "\n", "\n"),
    ('between "c" and "a" in "cat"', "the c", "at"),
    ("after the first word of the last line", "last", " words"),
    ("at the end of the text", "words\n", ""),
]
SELECTIONS = [
    ('the second "total" on line 3', "(total,", "(#,"),
    ('from "sat" to "mat"', "sat on the mat", "#"),
    ('the word "Ada"', "Ada", "#"),
    ("line 6", "last words", "#"),
]


@contextmanager
def opened_editor(folder, disable):
    note = folder / "note.txt"
    note.write_text(TEXT)
    with Harness("sandbox", work_dir=folder, disable=disable, timeout=30) as gui:
        opened = gui.run('open "note.txt" in mousepad; expect "Dear"')
        assert opened.success, opened.summary
        yield gui, note, "OCR" if disable else "character extents"


@pytest.fixture(scope="module", params=[(), ("accessibility",)], ids=["accessibility", "pixels"])
def editor(request, tmp_path_factory):
    with opened_editor(tmp_path_factory.mktemp("editor"), request.param) as opened:
        yield opened


def saved_after(editor, step):
    """What the file holds once "#" is typed there. The change is undone afterwards."""
    gui, note, evidence = editor
    result = gui.run(f'{step}; type "#"; press ctrl+s; expect the file "note.txt" to contain "#"')
    assert result.success, result.summary
    assert evidence in str(result.history[0])
    saved = note.read_text()
    restored = gui.run("press ctrl+z; press ctrl+s")
    assert restored.success, restored.summary
    wait_until(lambda: note.read_text() == TEXT)
    return saved


@pytest.mark.parametrize(("place", "left", "right"), CARETS)
def test_typing_lands_at_the_offset(editor, place, left, right):
    assert saved_after(editor, f"place the caret {place}") == TEXT.replace(left + right, f"{left}#{right}", 1)


@pytest.mark.parametrize(("stretch", "old", "new"), SELECTIONS)
def test_typing_replaces_the_selection(editor, stretch, old, new):
    assert saved_after(editor, f"select {stretch}") == TEXT.replace(old, new)


def test_a_cut_line_is_refused_until_it_is_wrapped(editor):
    gui = editor[0]
    for place in ("the end of line 5", "before the last word of line 5"):
        with pytest.raises(TargetNotFound, match=r"out of view|cut off"):
            gui.locate(place)
    # Undone at the end, as the other tests share the editor.
    toggles = ('click Document; click "Word Wrap"', 'click View; click "Line Numbers"')
    for toggle in toggles:
        assert gui.run(toggle).success
        assert saved_after(editor, 'place the caret before "tail" on line 5') == TEXT.replace("tail", "#tail")
    assert saved_after(editor, "place the caret at the start of line 6") == TEXT.replace("last", "#last")
    assert gui.run("; ".join(toggles)).success


def test_a_tie_changes_nothing(editor):
    gui, note, _ = editor
    result = gui.run('place the caret before "total"; type "#"; press ctrl+s')
    assert (result.status, result.reason) == ("failed", "ambiguous")
    assert note.read_text() == TEXT


def test_text_that_moved_while_it_was_read_is_read_again(tmp_path, monkeypatch):
    ground = CaretGrounder.ground

    def then_move(*arguments):
        monkeypatch.setattr(CaretGrounder, "ground", ground)
        location, before = ground(*arguments), desktop.capture()
        for keys in ("ctrl+home", "enter"):
            desktop.press(parse_chord(keys))
        wait_until(lambda: difference(before, desktop.capture(), location.box))
        return location

    monkeypatch.setattr(CaretGrounder, "ground", then_move)
    with opened_editor(tmp_path, ("accessibility",)) as (gui, note, _):
        desktop = gui.session.desktop
        result = gui.run('select the word "Ada"; type "#"; press ctrl+s; expect the file "note.txt" to contain "#"')
    assert result.success, result.summary
    assert note.read_text() == "\n" + TEXT.replace("Ada", "#")
