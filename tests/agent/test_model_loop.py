"""The model-driven loop on a real desktop, through real litellm."""

import gc
import itertools

import pytest

from gui_harness.core.frame import Frame
from tests.support.desktop import wait_until
from tests.support.model_server import EMPTY, STALL, Failure
from tests.support.planning import AGREED, DONE, click, id_of, plan

TASK = "Do what the desk needs"


def test_a_batch_by_id_and_description_is_verified_by_a_proposed_check(desk):
    def first(request):
        name = {"do": "type", "text": "Ada ${x}", "id": id_of(request, "Name", "field")}
        return plan(name, {"do": "press", "keys": "Return"}, click("the Next button"), checks=[{"text": "Count 1"}])

    result = desk.harness([first, DONE, AGREED]).run(TASK)
    assert (result.status, desk.log) == ("verified", ["Name=Ada ${x}", "Next"])
    assert result.usage.model_calls == 3
    assert result.history[0].step == 'type "Ada $${x}" into the "Name" field'
    assert all(len(request.images) == 1 for request in desk.server.requests)


def test_a_models_word_gives_done_and_may_be_vetoed(desk):
    veto = {"complete": False, "reason": "The count is still 0."}
    result = desk.harness([DONE, veto, plan(click("Next"), checks=[{"window": "Desk"}]), DONE, AGREED]).run(TASK)
    assert (result.status, desk.log) == ("done", ["Next"])
    assert "The count is still 0." in desk.server.requests[2].text
    assert desk.harness([DONE, veto] * 3).run(TASK).reason == "vetoed"
    assert desk.harness([DONE, "Looks good!", "Yes.", "Fine."]).run(TASK).status == "failed"
    assert desk.harness([{"status": "infeasible", "summary": "No such thing."}]).run(TASK).status == "infeasible"


def test_saved_on_the_screen_is_not_a_file(desk):
    result = desk.harness([plan(click("Save")), DONE, DONE, DONE]).run(
        TASK, expect=['the file "report.txt" to exist within 0.1 seconds']
    )
    assert (result.status, result.reason) == ("failed", "expectation")


def test_buttons_that_swap_while_the_model_thinks_are_checked_again(desk):
    def slowly(request):
        (desk.folder / "swap").touch()
        wait_until(lambda: not (desk.folder / "swap").exists())
        return plan(click("Alpha", id=id_of(request, "Alpha")))

    assert desk.harness([slowly, DONE, AGREED]).run(TASK).success
    assert desk.log == ["Alpha"]


def test_a_button_that_the_batch_itself_enables_is_clicked(desk):
    def first(request):
        return plan({"do": "check", "target": 'the "Gift wrap" checkbox'}, click("it", id=id_of(request, "Locked")))

    assert desk.harness([first, DONE, AGREED]).run(TASK).success
    assert desk.log == ["gift True", "Locked"]


def test_a_batch_stops_at_a_dialog_that_was_not_announced(desk):
    script = [plan(click("Export"), click("Cancel")), plan(click("Cancel"))]
    script += [plan(click("Export", expect="old report"), click("Cancel")), DONE, AGREED]
    assert desk.harness(script).run(TASK).success
    assert desk.log == ["Export", "overwrite False"] * 2
    assert "The rest of your batch was not run" in desk.server.requests[1].text


@pytest.mark.parametrize("buttons", [["Alpha"], ["Alpha", "Beta"]])
def test_a_model_that_gets_nowhere_is_told_once_and_then_stopped(desk, buttons):
    turns = itertools.cycle(buttons)
    result = desk.harness(lambda _: plan(click(next(turns)))).run(TASK, max_steps=50)
    assert (result.status, result.reason) == ("failed", "no_progress")
    assert sum("making no progress" in request.text for request in desk.server.requests) == 1
    assert len(desk.log) <= 6


@pytest.mark.parametrize(
    ("answer", "calls"),
    [
        (Failure(401), 1),
        (Failure(429, retry_after=0), None),
        (Failure(500, retry_after=0), None),
        (EMPTY, 3),
        ("I would click Alpha, and then the task is done.", 3),
        (plan({"do": "click"}), 3),
        (plan(click("Alpha", id=9999)), 3),
    ],
)
def test_a_fault_of_the_provider_is_never_a_click_or_a_success(desk, answer, calls):
    result = desk.harness(lambda _: answer).run(TASK)
    assert (result.status, result.reason, result.steps_taken, desk.log) == ("failed", "model_error", 0, [])
    assert calls in (None, len(desk.server.requests))


def test_a_timeout_and_a_busy_provider_use_up_no_step(desk, monkeypatch):
    monkeypatch.setenv("GUI_AGENT_MODEL_TIMEOUT", "3")
    result = desk.harness([STALL, Failure(429, retry_after=0), plan(click("Next")), DONE, AGREED]).run(
        TASK, max_steps=1
    )
    assert (result.status, desk.log) == ("done", ["Next"])


def test_a_task_whose_first_step_cannot_start_goes_to_the_model(desk):
    assert desk.harness([plan(click("Next")), DONE, AGREED]).run("open the last invoice").success
    assert desk.log == ["Next"]


@pytest.mark.heavy
def test_a_long_run_does_not_grow(desk, monkeypatch):
    for wait in ("_CALM", "_CALM_AFTER_INPUT"):
        monkeypatch.setattr(f"gui_harness.planners.looking.{wait}", 0)
    frames = []

    def onward(_):
        if len(desk.server.requests) in (10, 100):
            gc.collect()
            frames.append(sum(type(each) is Frame for each in gc.get_objects()))
        return plan(click("Next"))

    result = desk.harness(onward, disable=["ocr", "regions"]).run(TASK, max_steps=100)
    assert (result.reason, len(desk.log)) == ("budget", 100)
    tenth, last = desk.server.requests[9], desk.server.requests[-1]
    assert len(last.images) == len(tenth.images)
    assert len(last.text) <= 1.2 * len(tenth.text)
    assert last.rules == tenth.rules
    assert frames[1] <= frames[0] + 5
