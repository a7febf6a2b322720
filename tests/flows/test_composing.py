"""What is kept of a run, and how it is written."""

from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from gui_harness.core.element import Window
from gui_harness.core.errors import UsageError
from gui_harness.core.geometry import Box
from gui_harness.core.result import StepRecord
from gui_harness.core.target import fill
from gui_harness.engine.executor import Performed
from gui_harness.flows.generalising import spelled_out, will_hold_again, with_variables
from gui_harness.flows.pruning import ObservedStep, prune
from gui_harness.flows.reading import read_flow
from gui_harness.flows.writing import Entry, flow_text, literal
from gui_harness.language.parser import Parser
from gui_harness.memory.store import Store
from gui_harness.verbs import BUILT_IN

PARSER = Parser(BUILT_IN)
SAMPLE = Path(__file__).parents[1] / "samples" / "order-v1.flow"
BOX = Box(0, 0, 100, 100)
MAIN = Window(1, "Notes", "notes", BOX, BOX)
MENU = Window(2, "", "notes", BOX, BOX, "popup")
DIALOG = Window(3, "Options", "notes", BOX, BOX, "dialog", focused=True)
SCREENS = {"": (MAIN,), "menu": (MAIN, MENU), "dialog": (MAIN, DIALOG), "renamed": (replace(MAIN, title="Saved"),)}


def kept(run, by_model=True):
    """Each line is a step, then after `>` what is open, and after `!` how it went."""
    before, witnessed = SCREENS[""], []
    for number, line in enumerate(run.split(";"), 1):
        line, _, how = map(str.strip, line.partition("!"))
        text, _, screen = map(str.strip, line.partition(">"))
        step = replace(PARSER.parse_one(text), by_model=by_model)
        outcome = next((word for word in ("failed", "skipped") if word in how), "done")
        touched = step.acts and (outcome == "done" or "touched" in how)
        after, changed = SCREENS[screen], "unchanged" not in how
        windows = (before, after) if touched else ((), ())
        record = StepRecord(number, text, outcome)
        performed = Performed(step, record, None, touched, touched and changed, "guarded" in how, *windows)
        role = "text" if "label" in how else "button"
        witnessed.append(ObservedStep(performed, getattr(step.action, "target", ""), role, changed, "restored" in how))
        witnessed[-1] = replace(witnessed[-1], undid=how.count("back"))
        before = after
    return "; ".join(each.performed.step.text for each in prune(witnessed))


def test_a_program_that_was_only_slow_to_start_is_opened_once():
    assert kept("open paint ! failed touched; click New") == "open paint; click New"
    assert kept("open paint ! failed touched; open draw; click New") == "open draw; click New"


def test_a_replay_waits_for_the_document_that_loaded_while_the_model_was_thinking():
    empty, loaded = (replace(MAIN, title=title, focused=True) for title in ("Paint", "[scene] (RGB, 1 layer) – Paint"))
    entries = [Entry(PARSER.parse_one("open paint"), (), (empty,)), Entry(PARSER.parse_one("press tab"), (loaded,))]
    assert 'expect the window "scene" within 60 seconds' in flow_text("", entries, ["layer"], [])


@pytest.mark.parametrize(
    "dead_end",
    [
        "click Missing ! failed",
        "wait 2 seconds ! unchanged",
        "scroll down ! unchanged",
        "press ctrl+b; press delete; press ctrl+z ! back back",
        "click Heading ! unchanged label",
        "click File > menu; press escape",
        "click File > menu; click File",
        "press alt+f > menu; press down > menu; press escape",
        "click File > menu; click Missing > menu ! failed; press escape",
        "click File > menu; click Options… > dialog; press escape",
        'click Options > dialog; expect "Size" > dialog; check Bold > dialog; type "9" > dialog; click Cancel',
        'select "Red" from Colour > menu ! failed touched; press escape',
        "right-click Page > menu; press escape ! restored",
    ],
)
def test_a_dead_end_is_dropped(dead_end):
    assert kept(f'click New; {dead_end}; type "a"') == 'click New; type "a"'


@pytest.mark.parametrize(
    "run",
    [
        "press ctrl+c ! unchanged",
        "press home ! unchanged",
        "click Export ! unchanged",
        "click Save > dialog; press escape",
        "click File > menu; click Undo",
        "click File > menu; click Options… > dialog; check Bold > dialog; press escape",
        "click Options… > dialog; click Apply > dialog; click Cancel",
        "click Options… > dialog; press enter > dialog; click Cancel",
        "click Options… > dialog; click Cancel > renamed",
        "click Delete > dialog ! guarded; click Cancel",
        "right-click report > menu; press escape; press f2",
        "wait 2 seconds; press enter",
    ],
)
def test_a_step_whose_effect_may_last_stays(run):
    assert kept(run) == "; ".join(step.split(">")[0].split("!")[0].strip() for step in run.split(";"))


def test_a_list_that_a_failed_step_opened_is_still_opened():
    assert kept('select "Red" from Colour > menu ! failed touched; click Crimson') == "click Colour; click Crimson"


def test_a_persons_own_steps_stay():
    run = "click File > menu; press escape; if present, click OK ! skipped; wait 1 second"
    assert kept(run, by_model=False) == "click File; press escape; if present, click OK; wait 1 second"


@pytest.mark.parametrize(
    ("written", "saved"),
    [
        ('type "Dear Ada," into "Ada"', 'type "Dear ${name}," into "${name}"'),
        ('type "Adam and ${name}"', 'type "Adam and ${name}"'),
        ('type "2"', 'type "${count}"'),
        ('type "Room 2"', 'type "Room 2"'),
        ('click the "Ada" button', 'click the "Ada" button'),
        ('type "Oslo"', 'type "Oslo"'),
        ('type "ADA" into the cell in the row of "ADA"', 'type "ADA" into the cell in the row of "${name}"'),
    ],
)
def test_a_value_that_was_written_out_becomes_its_variable(written, saved):
    assert with_variables(written, {"name": "Ada", "count": "2", "from": "Oslo", "to": "Oslo"}) == saved


def test_a_label_that_holds_a_value_in_other_letters_is_noticed():
    steps = PARSER.parse('type "pen" into the "Ink" field; read the cell in the row of "Pen, ${ink}" as price')
    assert spelled_out(steps, {"item": "pen", "other": "ink"}) == ["item"]


@pytest.mark.parametrize(
    ("text", "stable"),
    [("Saved ${name}", True), ("Form 27B", True), ("Total 84", False), ("Hello ADA", False), ("at 10:42", False)],
)
def test_a_check_that_depends_on_a_value_is_not_kept(text, stable):
    assert will_hold_again(PARSER.parse_check(f'"{text}"'), "Fill in form 27B", {"name": "Ada King"}) == stable


@pytest.mark.parametrize(
    ("title", "line"),
    [("Options", 'expect the window "Options"'), ("Edit Ada", "expect a dialog"), ("Order 17", "expect a dialog")],
)
def test_a_dialog_is_expected_by_a_title_that_will_not_change(title, line):
    entry = Entry(PARSER.parse_one("click Edit"), (MAIN,), (MAIN, replace(DIALOG, title=title)))
    assert flow_text("", [entry], ["Ada"], []).splitlines()[-1] == line


def test_no_dialog_is_expected_where_the_author_made_it_optional():
    opening = Entry(PARSER.parse_one("click Save"), (MAIN,), (MAIN, DIALOG))
    answer = Entry(PARSER.parse_one("if present, click Replace"), (MAIN, DIALOG), (MAIN,))
    assert "expect" not in flow_text("", [opening, answer], [], [])


AWKWARD = st.lists(
    st.sampled_from(['"', "“", "”", "'", "\n", "#", ";", "\\", "${", "}", "${a}", "$", " and click X", "#pictures: A"])
    | st.text(st.characters(exclude_categories=["Cs", "Cc"]), max_size=4),
    max_size=8,
).map("".join)
SENTENCES = st.sampled_from(
    ["type {}", "type {} into the {} field", "irreversibly click {}", "if present, check {}", "drag {} to {}"]
)


@given(st.text(), st.lists(st.tuples(SENTENCES, AWKWARD, AWKWARD), min_size=1, max_size=4))
def test_what_is_written_reads_back_as_the_same_steps(tmp_path_factory, task, parts):
    steps = [PARSER.parse_one(sentence.format(literal(one), literal(two))) for sentence, one, two in parts]
    path = tmp_path_factory.getbasetemp() / "written.flow"
    path.write_text(flow_text(task, [Entry(step, remark=task) for step in steps], [], []), encoding="utf-8")
    flow = read_flow(path, PARSER)
    assert [replace(step, line=1) for step in flow.steps] == steps
    assert flow.pictures == ()


@given(AWKWARD, AWKWARD, AWKWARD)
def test_naming_a_variable_never_changes_what_is_typed(before, value, after):
    text = before + value + after
    assume("$$" not in text)
    step = PARSER.parse_one(with_variables(f"type {literal(text)}", {"v": value}))
    assert fill(step.action.text, {"v": value}) == text


def test_pictures_survive_an_editor_and_reach_the_store(tmp_path):
    lines = [f"  {line} " for line in SAMPLE.read_text().splitlines()]
    (tmp_path / "a.flow").write_text("\r\n".join([*lines, "click Add"]), encoding="utf-16")
    store = Store(tmp_path, "new")
    read_flow(tmp_path / "a.flow", PARSER).pictures[0].load_into(store)
    assert [component.name for component in store.components()] == ["the star icon"]
    store.close()


@pytest.mark.parametrize("damage", [lambda text: text[:-200], lambda text: text[:-300] + "AAAA" + text[-296:]])
def test_damaged_pictures_are_reported_with_their_line(tmp_path, damage):
    (tmp_path / "a.flow").write_text(damage(SAMPLE.read_text()))
    with pytest.raises(UsageError, match="line 10: The pictures of its targets are damaged"):
        read_flow(tmp_path / "a.flow", PARSER)


@pytest.mark.parametrize(
    ("text", "message"),
    [("version 2\nclick OK", "Upgrade"), ("version 1\n# Task\n\nclick OK\nclikc OK", "line 5"), ("# none", "no steps")],
)
def test_a_faulty_flow_is_refused(tmp_path, text, message):
    (tmp_path / "a.flow").write_text(text)
    with pytest.raises(UsageError, match=message):
        read_flow(tmp_path / "a.flow", PARSER)
