"""A flow over rows, with its once-only blocks, on a pretend program."""

import csv
import shutil
from pathlib import Path

import pytest

from gui_harness.cli.row_progress import RowProgress
from gui_harness.core.errors import UsageError
from gui_harness.engine.run_context import RunContext
from gui_harness.engine.trace import read_run
from gui_harness.flows.journal import job_of
from gui_harness.flows.recognising import digest
from gui_harness.language.parser import Parser
from gui_harness.verbs import BUILT_IN
from tests.support.pretend import Pretend

FLOW = """
after the last row:
  write "out ${token}"
before the first row:
  set token to "t-${user}"
  write "in"
after a failed row:
  write "tidy: ${error}"

if ${name} is "dup":
  reject the row because "${name} exists"
repeat 2 times:
  write "${token} ${name}"
  if ${name} is "bad":
    fail because "it is bad"
"""


class Killed(BaseException):
    pass


@pytest.fixture
def program(monkeypatch):
    monkeypatch.setattr(RunContext, "calm", lambda *_: None)
    return Pretend("OK")


@pytest.fixture
def batch(program, tmp_path):
    def batch(flow, names, on_event=None, **options):
        (tmp_path / "a.flow").write_text(flow)
        (tmp_path / "rows.csv").write_text("\n".join(["name", *names.split()]))
        program.log.clear()
        with program.harness(on_event=on_event) as gui:
            return gui.replay_rows(tmp_path / "a.flow", tmp_path / "rows.csv", variables={"user": "u"}, **options)

    return batch


def statuses(result):
    return " ".join(row["status"] for row in result.rows)


def test_the_once_only_blocks_and_rejected_rows(batch, program, capsys):
    result = batch(FLOW, "dup dup dup bad a", RowProgress())
    assert statuses(result) == "rejected rejected rejected failed done"
    assert program.log == ["in", "t-u bad", "tidy: it is bad", "t-u a", "t-u a", "out t-u"]
    with Path(result.results).open() as file:
        assert next(csv.DictReader(file))["reason"] == "dup exists"
    assert "row 1: rejected: dup exists (1 of 5" in capsys.readouterr().err

    assert (statuses(batch(FLOW, "dup dup dup bad a")), program.log) == (statuses(result), [])
    assert statuses(batch(FLOW, "dup dup mended bad a")) == "rejected rejected done failed done"


def test_a_kill_inside_a_loop_is_interrupted_and_the_opening_runs_again(batch, program, monkeypatch):
    def die_in_the_second_round(text):
        if text == "t-u b" and text in program.log:
            raise Killed
        program.log.append(text)

    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(program, "write", die_in_the_second_round)
        batch(FLOW, "a b c")
    assert statuses(batch(FLOW, "a b c")) == "done interrupted done"
    assert program.log == ["in", "t-u c", "t-u c", "out t-u"]


def test_no_row_is_begun_when_the_opening_fails(batch):
    result = batch('before the first row:\n  click "Log in"\nwrite ${name}', "a b")
    assert (statuses(result), "`before the first row` failed" in result.summary) == ("pending pending", True)


def test_a_closing_that_fails_fails_the_job(batch):
    result = batch('write ${name}\nafter the last row:\n  click "Log out"', "a")
    assert (statuses(result), result.success) == ("done", False)


def test_a_once_only_block_has_no_row(batch, program):
    with pytest.raises(UsageError, match=r"line 5: .*has no row to take it from"):
        batch('before the first row:\n  write "in"\nwrite ${name}\nafter the last row:\n  write ${name}', "a")
    assert program.log == []


@pytest.mark.parametrize(("name", "log"), [("a", ["t-u a"] * 2), ("dup", []), ("bad", ["t-u bad", "tidy: it is bad"])])
def test_run_once_it_is_a_batch_of_one_row(program, name, log):
    with program.harness() as gui:
        assert gui.run(FLOW, variables={"user": "u", "name": name}).success == (name == "a")
    assert program.log == ["in", *log, "out t-u"]


def test_a_change_in_a_called_flow_is_a_change_of_the_job(batch, tmp_path):
    (tmp_path / "b.flow").write_text("write ${name}")
    batch('do "b.flow"', "a")
    (tmp_path / "b.flow").write_text('write "${name}!"')
    with pytest.raises(UsageError, match="has changed"):
        batch('do "b.flow"', "a")


def test_a_flow_with_no_blocks_is_the_job_that_it_was_in_a_released_journal():
    steps = Parser(BUILT_IN).parse("click OK; press enter")
    assert job_of(steps, {"a": "1"}) == digest("(['click OK', 'press enter'], [('a', '1')])")


def test_a_stored_journal_of_version_2_resumes(batch, program, tmp_path):
    shutil.copy(Path(__file__).parents[1] / "samples" / "rows-v2.journal", tmp_path / "rows.results.csv.journal")
    assert statuses(batch(FLOW, "a dup b")) == "done rejected done"
    assert program.log == ["in", "t-u b", "t-u b", "out t-u"]


FAILS = 'if ${name} is "a":\n  fail because "no"\n'


@pytest.mark.parametrize(
    ("flow", "options", "rows_run"),
    [
        (f"write ${{name}}\nclick OK\n{FAILS}", {}, 4),
        (f"{FAILS}write ${{name}}\nclick OK", {}, 4),
        (f"write ${{name}}\n{FAILS}click OK", {}, 1),
        (f"write ${{name}}\n{FAILS}click OK", {"keep_going": True}, 4),
        (f"write ${{name}}\nclick OK\n{FAILS}", {"dialog": True}, 1),
        ('write ${name}\nclick OK\nexpect "Saved"', {}, 3),
        (f'go to "https://a.example"\nwrite ${{name}}\n{FAILS}click OK', {}, 4),
        (f"write ${{name}}\n{FAILS}click OK\nafter a failed row:\n  click OK", {}, 4),
        (f"write ${{name}}\n{FAILS}click OK\nafter a failed row:\n  click Cancel", {}, 1),
    ],
)
def test_after_a_failed_row_it_goes_on_only_from_a_known_desktop(batch, program, flow, options, rows_run):
    program.go_to = program.log.append
    if options.get("dialog"):
        program.reactions["OK"] = lambda: program.dialogs.append("Error")
    result = batch(f'{flow}\nafter the last row:\n  write "out"', "a b c d", keep_going="keep_going" in options)
    assert 4 - result.counts.get("pending", 0) == rows_run
    assert ("It went no further" in result.summary, "out" in program.log) == (rows_run < 4, rows_run == 4)
    # Only a row that sent nothing is run again unasked.
    assert ("Failed after input was sent: row 1" in result.summary) != flow.startswith("if")


def test_later_rows_that_are_verified_keep_only_their_last_picture(program, batch):
    program.reactions["OK"] = lambda: program.labels.append(f"Stored {len(program.labels)}")
    result = batch('write "a"\nclick OK\nexpect "Stored ${name}"', "1 2 9")
    assert statuses(result) == "verified verified failed"
    folders = [Path(row["run_dir"]) for row in result.rows]
    assert [len(list(folder.glob("*.jpg"))) for folder in folders] == [2, 1, 2]
    *earlier, last = read_run(folders[1])["steps"]
    assert ([step["after"] for step in earlier], last["outcome"]) == ([None, None], "done")
    assert (folders[1] / last["after"]["file"]).is_file()
    assert (folders[1] / "report.html").read_text().count("data:image/jpeg") == 1
