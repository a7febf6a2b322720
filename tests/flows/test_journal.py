"""No row is skipped or repeated, whatever happened to the files between two sittings."""

import csv
import shutil
from pathlib import Path

import pytest

from gui_harness.core.errors import UsageError
from gui_harness.flows.journal import Outcome, open_journal
from gui_harness.flows.results import Results, results_path
from gui_harness.flows.rows import read_rows

DONE = Outcome(status="done", touched=True)
ROWS = "id,name\n1,Ada\n2,Bo\n3,Ada\n4,Cy\n"
SAMPLE = Path(__file__).parents[1] / "samples" / "rows-v1.journal"


@pytest.fixture
def sitting(tmp_path):
    def sitting(text=ROWS, job="job", needed=("name",), **options):
        (tmp_path / "rows.csv").write_text(text, encoding="utf-8")
        return open_journal(tmp_path / "journal", read_rows(tmp_path / "rows.csv", needed), job, **options)

    return sitting


@pytest.fixture
def resumed(sitting):
    """Row 1 is done, and row 2 was cut short. Gives what a later sitting would run."""
    with sitting() as journal:
        first, second, *_ = journal.waiting()
        journal.finish(first, DONE)
        journal.begin(second)

    def resumed(*arguments, retry=(), **options):
        with sitting(*arguments, **options) as journal:
            return " ".join("".join(row.cells) for row in journal.waiting(retry))

    return resumed


@pytest.mark.parametrize(
    ("text", "waiting"),
    [
        (ROWS, "3Ada 4Cy"),
        ("id,name\n4,Cy\n3,Ada\n2,Bo\n1,Ada\n", "4Cy 3Ada"),
        ("NAME;Id\nAda;1\nBo;2\nAda;3\nCy;4\n", "Ada3 Cy4"),
        ("id,name\n3,Ada\n4,Cy\n", "3Ada 4Cy"),
        ("id,name\n0,Di\n1,Ada\n1,Ada\n2,Bo\n4,Cyd\n", "0Di 1Ada 4Cyd"),
        ("id,name,note\n1,Ada,x\n2,Bo,x\n3,Ada,\n", "3Ada"),
        ("id,name\none,Ada\n2,Bo\n3,Ada\n", "3Ada"),
    ],
    ids=["same", "sorted", "saved otherwise", "finished rows removed", "rows added", "column added", "note edited"],
)
def test_an_edited_file_goes_on_with_the_right_rows(resumed, text, waiting):
    assert resumed(text) == waiting


def test_a_row_that_leaves_and_comes_back_is_not_repeated(resumed):
    assert resumed("id,name\n4,Cy\n") == "4Cy"
    assert resumed() == "3Ada 4Cy"


@pytest.mark.parametrize(
    ("change", "waiting"),
    [({"job": "other"}, "3Ada 4Cy"), ({"text": ROWS.replace("1,Ada", "1,Adah")}, "1Adah 3Ada 4Cy")],
)
def test_a_change_that_may_mean_a_repeat_or_a_skip_needs_consent(resumed, change, waiting):
    with pytest.raises(UsageError, match="--resume"):
        resumed(**change)
    assert resumed(**change, accept_changes=True) == waiting


def test_any_row_but_a_verified_one_can_be_retried(resumed, sitting):
    assert resumed(retry=[2]) == "2Bo 3Ada 4Cy"
    assert resumed(retry=[1]) == "1Ada 3Ada 4Cy"
    with sitting() as journal:
        journal.finish(journal.table.rows[0], Outcome(status="verified", touched=True))
    for number in (1, 9):
        with pytest.raises(UsageError, match=f"--retry {number}"):
            resumed(retry=[number])


def test_a_line_torn_by_a_crash_never_took_effect(resumed, tmp_path):
    with (tmp_path / "journal").open("ab") as file:
        file.write(b'{"entry":1,"outcome":{"sta')
    assert resumed() == resumed() == "3Ada 4Cy"


@pytest.mark.parametrize(
    ("content", "message"), [(b"", "damaged"), (b"junk\n", "damaged"), (b'{"journal_version":3}\n', "Upgrade")]
)
def test_a_damaged_or_newer_journal_is_left_alone(resumed, tmp_path, content, message):
    (tmp_path / "journal").write_bytes(content)
    with pytest.raises(UsageError, match=message):
        resumed()
    assert (tmp_path / "journal").read_bytes() == content


def test_the_frozen_sample_is_read(sitting, tmp_path):
    shutil.copy(SAMPLE, tmp_path / "journal")
    with sitting() as journal:
        statuses = [journal.outcome(row).status for row in journal.table.rows]
    assert statuses == ["done", "interrupted", "pending", "pending"]


def test_two_commands_cannot_share_the_rows(sitting):
    with sitting(), pytest.raises(UsageError, match="Another command"), sitting():
        pass


def test_no_cell_of_the_results_is_a_formula(sitting, tmp_path):
    with sitting('=id,name,status\n@SUM(1),+1,-4.5\n" =1","a;=2",-A1\n') as journal:
        journal.finish(journal.table.rows[0], Outcome(status="done", values={"name": "=cmd|x"}))
        Results(tmp_path / "out.csv", journal, ["name"], str).write()
    header, first, second = csv.reader((tmp_path / "out.csv").read_text().splitlines())
    assert header[:6] == ["row", "'=id", "name", "status", "result_name", "result_status"]
    assert first[:6] == ["1", "'@SUM(1)", "'+1", "-4.5", "'=cmd|x", "done"]
    assert second[:6] == ["2", "' =1", "a;'=2", "'-A1", "", "pending"]


def test_results_never_replace_another_file(tmp_path):
    for name in ("rows.csv", "rows.results.csv"):
        (tmp_path / name).write_text("mine")
    for chosen in (None, tmp_path / "rows.csv"):
        with pytest.raises(UsageError, match="exists"):
            results_path(tmp_path / "rows.csv", chosen)
