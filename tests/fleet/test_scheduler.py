"""The scheduler over the real journal, with workers that are scripted."""

import random
import threading
from collections import Counter
from contextlib import contextmanager
from dataclasses import replace

import pytest

from gui_harness.core.errors import HarnessError, Stopped, UsageError
from gui_harness.core.model import Usage
from gui_harness.core.result import Result
from gui_harness.evaluation.backlog import Backlog
from gui_harness.fleet.ledgers import RowLedger
from gui_harness.fleet.scheduler import MOST_TRIES, Place, Policy, Scheduler, WorkerLost
from gui_harness.fleet.sharing import SharedMemory
from gui_harness.fleet.task_file import read_tasks
from gui_harness.fleet.work import Done, Ran
from gui_harness.fleet.worker import Answer
from gui_harness.flows.journal import Outcome, open_journal

SANDBOXES = [Place(f"Desktop {number}", "sandbox") for number in range(1, 5)]
VMS = [Place(f"Desktop {number}", f"vm:{number}", False) for number in (1, 2)]


def ended(status="done", reason=None, touched=True, **more):
    result = Result("", status, reason, "", 0.0, (), Usage(), "")
    return Answer(Done(Ran(Outcome(status=status, reason=reason, touched=touched), result), **more))


def die(*_):
    raise WorkerLost("Its worker died.")


class Hand:
    def __init__(self, bench):
        self.bench, self.desktop, self.killed = bench, None, threading.Event()

    def call(self, method, *arguments):
        if self.killed.is_set():
            die()
        if method == "assign":
            self.desktop = arguments[1]
        self.bench.calls.append((method, self.desktop, *arguments))
        usual = ended() if method == "do" else Answer()
        return self.bench.scripts.get(method, lambda *_: None)(self, *arguments) or usual

    def stop(self):
        pass

    def kill(self):
        self.killed.set()


class Bench:
    def __init__(self, journal):
        self.journal, self.calls, self.hands, self.notices, self.scripts = journal, [], [], [], {}

    def hire(self):
        self.hands.append(hand := Hand(self))
        return hand

    def run(self, places=SANDBOXES, *, retry=(), repeatable=False, keep_going=False, **scripts):
        self.scripts = scripts
        ledger = RowLedger(self.journal, lambda *_: None, alike=True, keep_going=keep_going)
        options = {
            "policy": Policy(repeatable, keep_going),
            "memory": SharedMemory(None),
            "notify": self.notices.append,
        }
        try:
            Scheduler(None, ledger, self.hire, **options).run(self.journal.waiting(retry), places)
        finally:
            assert all(hand.killed.is_set() for hand in self.hands)

    @property
    def begun(self):
        return Counter(call[2].number for call in self.calls if call[0] == "do")

    def rows(self, status):
        return [row.number for row in self.journal.table.rows if self.journal.outcome(row).status == status]


@contextmanager
def bench_of(folder, count):
    (folder / "tasks.txt").write_text("".join(f"task {number}\n" for number in range(count)))
    with open_journal(folder / "journal", read_tasks(folder / "tasks.txt"), "job") as journal:
        yield Bench(journal)


@pytest.fixture
def bench(tmp_path):
    with bench_of(tmp_path, 10) as bench:
        yield bench


@pytest.mark.parametrize("seed", range(5))
def test_whenever_workers_die_no_row_is_begun_twice_or_lost(tmp_path, seed):
    rng = random.Random(seed)
    fatal = set(rng.sample(range(1, 61, 4), 2))
    deaths = {method: iter([rng.random() < 0.5, False, False, True]) for method in ("assign", "prepare", "close")}
    scripts = {name: lambda *_, left=left: die() if next(left, False) else None for name, left in deaths.items()}
    with bench_of(tmp_path, 60) as bench:
        bench.run(do=lambda _, row: die() if row.number in fatal else None, **scripts)
        assert bench.begun == dict.fromkeys(range(1, 61), 1)
        assert (set(bench.rows("interrupted")), len(bench.rows("done"))) == (fatal, 58)
    with bench_of(tmp_path, 60) as resumed:
        assert resumed.journal.waiting() == []


def test_a_row_is_in_the_journal_before_its_worker_hears_of_it(bench):
    seen = []
    bench.run(do=lambda _, row: seen.append(bench.journal.outcome(row).reason))
    assert seen == ["unknown_outcome"] * 10


def test_a_dead_worker_is_replaced(bench):
    bench.run(SANDBOXES[:1], do=lambda _, row: die() if row.number == 3 else None)
    assert (len(bench.hands), bench.rows("interrupted"), len(bench.rows("done"))) == (2, [3], 9)
    assert bench.notices == ["Desktop 1 gets a new worker: Its worker died."]


def test_what_is_safe_to_repeat_is_repeated_but_not_for_ever(bench):
    def do(_, row):
        return die() if row.number == 7 or (row.number == 2 and bench.begun[2] == 1) else None

    bench.run(repeatable=True, do=do)
    assert (bench.begun[2], bench.begun[7], bench.rows("interrupted")) == (2, MOST_TRIES, [7])


def test_a_vm_that_was_left_midway_takes_no_more(bench):
    with pytest.raises(HarnessError, match=r"No desktop is left.*half done"):
        bench.run(VMS[:1], do=lambda _, row: die() if row.number == 2 else None)
    assert (bench.rows("done"), bench.rows("interrupted"), len(bench.rows("pending"))) == ([1], [2], 8)


def test_keep_going_keeps_a_vm(bench):
    answers = {2: die, 4: lambda: ended("failed", doubt="A dialog is open.")}
    bench.run(VMS[:1], keep_going=True, do=lambda _, row: answers.get(row.number, ended)())
    assert (bench.rows("interrupted"), bench.rows("failed"), len(bench.rows("done"))) == ([2], [4], 8)


def test_a_sandbox_in_doubt_is_opened_afresh_and_a_vm_is_given_up(bench):
    def do(_, row):
        return ended("failed", doubt="A dialog is open.") if row.number in (1, 2) else None

    with pytest.raises(HarnessError, match="A dialog is open"):
        bench.run(VMS[:1], do=do)
    bench.calls.clear()
    bench.run(SANDBOXES[:1], do=do)
    assert [call[3] for call in bench.calls if call[0] == "prepare"][:3] == [False, True, False]


def test_the_rows_of_a_vm_that_cannot_be_reached_go_to_the_others(bench):
    def prepare(hand, *_):
        return Answer(error=HarnessError("No answer.")) if hand.desktop == "vm:1" else None

    bench.run(VMS, prepare=prepare)
    assert {call[1] for call in bench.calls if call[0] == "do"} == {"vm:2"}
    assert len(bench.rows("done")) == 10


def test_a_row_whose_desktop_was_lost_before_any_input_moves_on(bench):
    lost = ended("failed", "desktop_lost", False, doubt="It has closed.", lost=True)
    bench.run(SANDBOXES[:1], do=lambda _, row: lost if (row.number, bench.begun[4]) == (4, 1) else None)
    assert (bench.begun[4], len(bench.rows("done"))) == (2, 10)


@pytest.mark.parametrize(("repeatable", "begun", "unknown"), [(False, 1, [4]), (True, 2, [])])
def test_a_row_whose_desktop_was_lost_midway_is_repeated_only_if_safe(bench, repeatable, begun, unknown):
    lost = Answer(replace(ended("interrupted", "desktop_lost").done, doubt="It has closed.", lost=True, touched=True))
    bench.run(repeatable=repeatable, do=lambda _, row: lost if (row.number, bench.begun[4]) == (4, 1) else None)
    assert (bench.begun[4], bench.rows("interrupted")) == (begun, unknown)


def test_workers_that_never_start_end_the_fleet_with_nothing_begun(bench):
    with pytest.raises(HarnessError, match="No desktop is left"):
        bench.run(assign=die)
    assert (len(bench.hands), len(bench.rows("pending"))) == (4 * MOST_TRIES, 10)


def test_a_worker_that_is_still_starting_does_not_hold_up_the_end(bench):
    bench.run(VMS, assign=lambda hand, *_: hand.desktop == "vm:2" and hand.killed.wait() and die())
    assert (len(bench.rows("done")), bench.notices) == (10, [])


def test_a_refusal_leaves_its_row_pending(bench):
    with pytest.raises(UsageError, match="allow-general"):
        bench.run(do=lambda *_: Answer(error=UsageError("Pass --allow-general.")))
    assert len(bench.rows("pending")) == 10


@pytest.mark.parametrize(("reason", "tried"), [("not_found", 3), ("denied", 1)])
def test_rows_that_keep_failing_end_the_fleet(bench, reason, tried):
    with pytest.raises(HarnessError):
        bench.run(SANDBOXES[:1], do=lambda *_: ended("failed", reason))
    assert len(bench.rows("pending")) == 10 - tried


def test_a_retry_that_got_nowhere_leaves_the_row_unknown(bench):
    bench.run(do=lambda _, row: die() if row.number == 1 else None)
    bench.run(retry=[1], do=lambda *_: ended("failed", "not_found", False))
    assert bench.rows("interrupted") == [1]


def test_a_stop_that_came_before_the_row_leaves_it_pending(bench):
    with pytest.raises(Stopped):
        bench.run(do=lambda *_: Answer(error=Stopped("Stopped.", reason="unstarted")))
    assert len(bench.rows("pending")) == 10


def test_a_batch_stays_with_its_desktop_until_the_others_run_out():
    backlog = Backlog(["a1", "a2", "a3", "a4", "b1", "c1"], lambda item: item[0])
    taken = [backlog.take(after) for after in (None, None, "a1", "b1", "c1", "a2", "a3")]
    assert taken == ["a1", "b1", "a2", "c1", "a3", "a4", None]
