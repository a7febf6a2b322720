"""The suites of whole tasks, on a few of their samples."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from gui_harness.evaluation.suite import Choices
from gui_harness.evaluation.tasks import desktop as suite_of_tasks
from gui_harness.evaluation.tasks.desktop import DesktopTasks
from gui_harness.evaluation.tasks.goals import GOALS
from gui_harness.evaluation.tasks.miniwob import MiniWob


@pytest.mark.heavy
@pytest.mark.parametrize("desktop", ["browser", "sandbox"])
def test_miniwob_is_won_from_the_pages_own_words(desktop):
    suite = MiniWob(Choices(episodes=1, seed=1))
    with suite.open({"desktop": desktop}) as play:
        records = [play(sample) for sample in suite.samples()]
    assert [record.outcome for record in records] == ["hit"] * 7, [record.detail for record in records]


@pytest.mark.heavy
def test_a_task_is_judged_by_its_files_and_not_by_the_agents_word():
    suite = DesktopTasks(Choices(tasks=("editor-replace-all", "files-rename")))
    replacing, renaming = suite.samples()
    with suite.open({}) as attempt:
        assert [attempt(task).outcome for task in (replacing, renaming)] == ["hit", "hit"]
        assert attempt(replace(renaming, instruction="click old.txt")).outcome == "wrong"


def test_each_task_with_steps_has_an_open_wording_too():
    steps, open_ended = (DesktopTasks(Choices(wording=wording)).samples() for wording in ("steps", "open"))
    worded = {task.id: task.instruction for task in open_ended}
    assert len(steps) >= 20
    assert all(task.instruction != worded[task.id] for task in steps)


@pytest.mark.parametrize("name", [name for name, goal in GOALS.items() if goal.judge])
def test_no_goal_is_met_before_it_is_begun(name, tmp_path):
    (task,) = DesktopTasks(Choices(wording="open", tasks=(name,))).samples()
    for file, data in suite_of_tasks._files(task).items():
        (tmp_path / file).write_bytes(data)
    assert suite_of_tasks._harm(task, tmp_path) is None
    assert suite_of_tasks._unmet(task.goal, tmp_path, SimpleNamespace(windows=list, read_clipboard=str))
