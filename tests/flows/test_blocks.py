"""Branches, loops, failures and calls, on a pretend program."""

import json
import re
from pathlib import Path

import cv2
import pytest

from gui_harness.core.errors import ActionFailed, UsageError
from gui_harness.engine.run_context import RunContext
from gui_harness.engine.trace.reader import read_run
from gui_harness.language.parser import Parser
from gui_harness.verbs import BUILT_IN, Click
from tests.support.model_server import ModelServer
from tests.support.planning import AGREED, DONE
from tests.support.pretend import Pretend


@pytest.fixture(autouse=True)
def _no_pauses(monkeypatch):
    monkeypatch.setattr(RunContext, "calm", lambda *_: None)


@pytest.fixture
def program():
    return Pretend("Save", "Next", "Cancel")


@pytest.fixture
def run(program, tmp_path):
    def run(task, variables=None, **options):
        with program.harness(work_dir=tmp_path, **options) as gui:
            return gui.run(task, variables=variables)

    return run


@pytest.mark.parametrize(
    ("amount", "written"), [("$1,250.00", "large"), ("1.234,5", "large"), ("(12)", "refund"), ("7", "0.14")]
)
def test_one_branch_is_taken(run, program, amount, written):
    task = """
        if ${amount} is greater than 100:
            write "large"
        otherwise if ${amount} is less than 0:
            write "refund"

        # A comment may stand anywhere.
        otherwise:
            set fee to ${amount} * 0.02; write ${fee}
        write "end"
    """
    assert run(task, {"amount": amount}).success
    assert program.log == [written, "end"]


@pytest.mark.parametrize(
    ("condition", "holds"),
    [
        ('"Save"', True), ('"Saved" is shown', False), ('no "Saved"', True), ('"Save" is not visible', False),
        ("the Next button exists", True), ("the Back button does not exist", True), ("there is a dialog", False),
        ('the window "Pretend" is open', True), ('"Later" appears within 0.1 seconds', False),
        ("${word} is shown", True), ('${word} contains "av"', True), ("${word} is empty", False),
    ],
)  # fmt: skip
def test_a_condition(run, program, condition, holds):
    result = run(f'if {condition}:\n  write "yes"\notherwise:\n  write "no"', {"word": "Save"})
    assert program.log == ["yes" if holds else "no"], result.summary


def test_a_condition_that_cannot_be_judged_takes_no_branch(run, program):
    result = run('if the Status field is "Paid":\n  write "yes"\notherwise:\n  write "no"')
    assert (result.reason, program.log) == ("undecided", [])


def test_a_loop_over_a_table(run, program):
    program.tables["bills"] = [["No.", "Amount due"], ["${x}", "1,234"], ["b", "9.50"], ["b", "9.50"]]
    task = """load bills
        set sum to 0
        for each bill in ${bills}:
          set sum to ${sum} + ${bill.amount_due}
          repeat 2 times:
            write "${bill.No.}"
    """
    assert run(task).values == {"sum": "1253.00"}
    assert program.log == ["${x}", "${x}", "b", "b", "b", "b"]


def test_an_unknown_column_is_found_before_the_first_round(run, program):
    program.tables["bills"] = [["Total"], ["1"]]
    result = run('load bills\nfor each bill in ${bills}:\n  write "a"\n  write ${bill.Totl}')
    assert ('Did you mean "Total"?' in result.summary, program.log) == (True, [])


@pytest.mark.parametrize(("bound", "clicks", "success"), [(5, 3, True), (3, 3, True), (2, 2, False)])
def test_repeat_until_has_a_bound(run, program, bound, clicks, success):
    program.reactions["Next"] = lambda: len(program.log) == 3 and program.labels.append("Last page")
    result = run(f'repeat until "Last page" is shown, at most {bound} times:\n  click Next')
    assert (len(program.log), result.success) == (clicks, success)


def test_a_failure_is_caught_and_told(run, program):
    task = 'try:\n\tclick Save\n\texpect "Saved"\n\twrite "never"\nif that fails:\n\twrite "${error}"\nwrite "on"'
    assert run(task).success
    assert program.log == ["Save", '"Saved" is not on the screen.', "on"]


@pytest.mark.parametrize(
    ("step", "reason"),
    [
        ("irreversibly click Save", "denied"),
        ("click Cancel", "stopped"),
        ("click Next", "unknown_outcome"),
        ("wait 5 seconds", "budget"),
        ('reject the row because "no"', "rejected"),
    ],
)
def test_what_is_never_caught(program, step, reason):
    def lost():
        raise ActionFailed("The desktop is gone.", reason="unknown_outcome")

    with program.harness() as gui:
        program.reactions |= {"Cancel": gui.stop, "Next": lost}
        task = f'try:\n  {step}\n  wait 0.01 seconds\nif that fails:\n  write "caught"'
        assert gui.run(task, max_seconds=0.2 if reason == "budget" else None).reason == reason
    assert "caught" not in program.log


def test_a_failure_names_its_line_and_round(run):
    result = run('set n to 0\nrepeat 5 times:\n  set n to ${n} + 1\n  if ${n} is 3:\n    fail because "at ${n}"')
    assert re.search(r"\(Line 5, round 3\).*\nat 3", result.summary)


def test_a_variable_that_a_branch_did_not_set_is_never_typed(run, program):
    result = run('if "Saved":\n  set x to 1\nwrite "${x}"')
    assert (result.reason, program.log) == ("value", [])


def test_flows_call_flows(program, tmp_path):
    (tmp_path / "lib").mkdir()
    (tmp_path / "main.flow").write_text('do "lib/a.flow" with who = "${who}!", type = 1 + 1\nwrite "${who} ${out}"')
    (tmp_path / "lib/a.flow").write_text('version 1\ndo "b.flow"\nset out to ${type} * 2')
    (tmp_path / "lib/b.flow").write_text('write "${who} in ${work folder}"')
    with program.harness(work_dir=tmp_path) as gui:
        assert gui.replay(tmp_path / "main.flow", variables={"who": "Ada"}).success
    assert program.log == [f"Ada! in {tmp_path}", "Ada 4"]


@pytest.mark.parametrize(
    ("text", "line", "said"),
    [
        ('if "a":\nclick Save', 1, "has no steps. Indent"),
        ('if "a"\n  click Save', 1, "on a line of its own"),
        ('if "a": click Save', 1, "on a line of its own"),
        ('if "a":\n    click Save\n  click Next', 3, "matches no line above"),
        ('if "a":\n  click Save\n    click Next', 3, "opens no block"),
        ('if "a":\n\tclick Save\n        click Next', 3, "tabs and spaces"),
        ("click Save\notherwise:\n  click Next", 2, "follows no `if"),
        ('if "a":\n  click Save\nelse:\n  click Next', 3, "Write `otherwise:`"),
        ('if "a":\n  click Save\notherwize:\n  click Next', 3, "Write `otherwise:`"),
        ("try:\n  click Save\nclick Next", 1, "needs `if that fails:`"),
        ('repeat until "a":\n  click Next', 1, "needs a bound"),
        ("repeat 1000000 times:\n  click Next", 1, "up to 100,000"),
        ("if ${v} is Paid:\n  click Next", 1, 'Write "Paid" for text'),
        ("if ${v} > 5:\n  click Next", 1, "Compare in words"),
        ('if "a" or "b":\n  click Next', 1, "an `if` of its own"),
        ("if the Total field is greater than 5:\n  click Next", 1, "Read the value first"),
        ('set total to 1\nif "a":\n  write ${totl}', 3, "Did you mean ${total}?"),
        ("for each r in ${v}:\n  click Next", 1, "${v} is not a table"),
        ("load t\nfor each row in ${t}:\n  write ${rwo.A}", 3, "Did you mean ${row.A}?"),
        ("load t\nfor each row in ${t}:\n  click Next\nwrite ${row.A}", 4, "only inside `for each row"),
        ('write "${error}"', 1, "only under `if that fails:`"),
        ('do "othr.flow"', 1, 'Did you mean "other.flow"?'),
        ('do "main.flow"', 1, "circle: main.flow → main.flow"),
        ('do "${v}.flow"', 1, "write its name out"),
        ('if "a":\n  before the first row:\n    click Next', 2, "cannot be inside another block"),
        ('if "a":\n  ask "Who?" as who', 2, "nobody is there to answer"),
        ('if "a":\n  run the command "ls"', 2, "cannot start programs"),
        ("".join(f'{" " * depth}if "a":\n' for depth in range(30)) + " " * 30 + "click Next", 21, "20 deep"),
    ],
)
def test_a_fault_is_found_with_its_line_before_anything_is_done(program, tmp_path, text, line, said):
    (tmp_path / "other.flow").write_text("click Save")
    (tmp_path / "main.flow").write_text(f'write "first"\n{text}')
    with program.harness() as gui, pytest.raises(UsageError, match=f"main.flow, line {line + 1}: .*{re.escape(said)}"):
        gui.replay(tmp_path / "main.flow", variables={"v": "1"})
    assert program.log == []


def test_flows_that_multiply_their_calls_are_refused(run, tmp_path):
    for depth in range(12):
        (tmp_path / f"{depth}.flow").write_text(f'do "{depth + 1}.flow"\n' * 9 if depth < 11 else "click Save")
    with pytest.raises(UsageError, match="over 100,000 steps"):
        run('do "0.flow"')


def test_what_parsed_before_there_were_blocks_means_the_same():
    steps = Parser(BUILT_IN).parse("click Name:\n      if present, click Save:\n\tclick Ready and set sail")
    assert [step.action for step in steps] == [Click("Name:"), Click("Save:"), Click("Ready and set sail")]


def test_setting_what_is_never_used_is_left_to_a_model(run):
    with ModelServer([DONE, AGREED]) as server:
        assert run("set volume to 50", model="openai/test", api_base=server.url).usage.model_calls


def test_a_task_with_blocks_is_saved_with_every_branch(program, tmp_path):
    (tmp_path / "a.flow").write_text('write "called ${x}"')
    task = 'if ${v} is 1:\n  write "one"\notherwise if ${v} is 2:\n  do "a.flow" with x = 2\notherwise:\n  write "many"'
    with program.harness(work_dir=tmp_path) as gui:
        saved = Path(gui.run(task, variables={"v": "1"}).run_dir, "run.flow")
        assert all(gui.replay(saved, variables={"v": v}).success for v in "23")
    assert program.log == ["one", "called 2", "many"]


def test_no_piece_of_a_secret_becomes_a_value(run):
    result = run('set whole to "<${PIN}>"; set piece to the text after "-" in ${whole}', secrets={"PIN": "ab-cdefg"})
    assert (result.values, "only be used whole" in result.summary) == ({"whole": "<${PIN}>"}, True)


def test_ask(run, program):
    task = 'ask "Code for ${who}?" as code; write ${code}'
    assert run(task, {"who": "Ada"}, ask=str.upper).success
    assert run(task, {"who": "Ada", "code": "given"}).success
    assert run(task, {"who": "Ada"}, ask=lambda _: None).reason == "denied"
    assert program.log == ["CODE FOR ADA?", "given"]


def test_a_screenshot(run, tmp_path):
    assert run('take a screenshot as "shots/${n}.png"', {"n": "1"}).success
    assert cv2.imread(str(tmp_path / "shots/1.png")).shape == (400, 400, 3)
    with pytest.raises(UsageError, match=r"End it in \.png"):
        run('take a screenshot as "notes.txt"')


def test_a_path_of_clicks_and_the_label_that_reads_the_same(run, program):
    program.reactions["Save"] = lambda: program.labels.append("As PDF")
    assert run('click Save > "As PDF"; click Next while holding ctrl+shift').success
    program.labels += ["Save > Next", "Next while holding alt"]
    assert run("click Save > Next; click Next while holding alt").success
    assert program.log == ["Save", "As PDF", "ctrl+shift+Next", "Save > Next", "Next while holding alt"]


def test_drags(run, program):
    save, then, cancel = (105, 20), (105, 50), (105, 80)
    assert run("drag Save by ${x}, -5; drag Save through Cancel to Next while holding shift", {"x": "30"}).success
    program.labels.append("Save through Cancel")
    assert run("drag Save through Cancel to Next").success
    assert "off the screen" in run("drag Save by 0, -100").summary
    assert program.log == [(save, (135, 15)), ("shift", save, cancel, then), ((105, 110), then)]


def test_the_trace_nests_and_stays_small_through_ten_thousand_rounds(run):
    result = run('set n to 0\nrepeat 10000 times:\n  set n to ${n} + 1\nif ${n} is 10000:\n  write "end"')
    folder, steps = Path(result.run_dir), read_run(Path(result.run_dir))["steps"]
    assert (result.values, result.steps_taken) == ({"n": "10000"}, 10_004)
    assert sum(path.stat().st_size for path in folder.iterdir()) < 1_500_000
    assert steps[-3]["within"] == [{"block": "repeat 10000 times:", "line": 2, "round": 10_000}]
    report = (folder / "report.html").read_text()
    assert (report.count("<details"), "left out" in report) == (report.count("</details>"), True)
    assert json.loads((folder / "trace.jsonl").read_text().splitlines()[-1])


def test_a_long_loop_keeps_the_pictures_of_its_start_and_of_a_failure(run):
    task = 'set n to 0\nrepeat 400 times:\n  set n to ${n} + 1\n  write "x"\n  expect ${n} is less than 300'
    steps = read_run(Path(run(task).run_dir))["steps"]
    pictured = [step["within"][0]["round"] for step in steps if step["after"]]
    assert (pictured[0], pictured[-1], len(pictured) < 25, steps[-1]["outcome"]) == (1, 300, True, "failed")
