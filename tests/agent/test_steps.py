"""Explicit steps on a real program, judged by what the program saw."""

import threading

import pytest

from gui_harness import HarnessError
from gui_harness.core.events import StepStarted

EITHER_WAY = pytest.mark.parametrize("disable", [(), ("accessibility",)], ids=["structure", "pixels"])


@EITHER_WAY
def test_a_form_is_filled_in(desk, disable):
    result = desk.harness(disable=disable).run(
        'type "old" into Name; type "${who}" into the Name field and press enter; check Gift wrap; check Gift wrap; '
        "expect Gift wrap to be checked; "
        'select Blue from the Colour list; click Next; expect "Count 1"',
        variables={"who": 'Zoë "${x}"; click Save'},
    )
    assert result.status == "verified", result.summary
    assert desk.log == ['Name=Zoë "${x}"; click Save', "gift True", "Blue", "Next"]
    assert result.usage.model_calls == 0


@EITHER_WAY
def test_a_read_only_field_says_that_nothing_arrived(desk, disable):
    result = desk.harness(disable=disable).run('type "B" into the Serial field; click Save')
    assert (result.status, desk.log) == ("failed", [])
    assert "nothing arrived" in result.summary.lower()


def test_steps_that_cannot_be_done_right_are_refused(desk):
    gui = desk.harness(timeout=0.3)
    assert "takes one line" in gui.run("type ${text} into Name", variables={"text": "a\nb"}).summary
    assert 'holds "1234"' in gui.run('type "123456" into Code').summary
    assert gui.run("click Locked").reason == "disabled"
    assert gui.run("click Gamma").reason == "not_found"
    assert gui.run("click Count").reason == "no_effect"
    assert gui.run("click the button").reason == "ambiguous"
    assert desk.log == []


def test_a_task_that_does_not_parse_does_nothing(desk):
    gui = desk.harness()
    for task in ("click Alpha; sing a song", "click Alpha; open no-such-program", "click Alpha; type ${who}"):
        with pytest.raises(HarnessError) as caught:
            gui.run(task)
        assert caught.value.exit_code == 2
    assert desk.log == []


def test_only_a_check_that_became_true_verifies(desk):
    gui = desk.harness(timeout=1)
    assert gui.run('click Alpha; expect "Count 0"').status == "done"
    assert gui.run('click Next; expect "Count 1"; click Alpha').status == "done"
    assert gui.run("click Next", expect=['"Count 2"']).status == "verified"
    result = gui.run('click Save; expect "Saved"; expect the file "report.txt" to exist')
    assert (result.status, result.reason) == ("failed", "expectation")


def test_values_are_read_copied_and_pasted(desk):
    result = desk.harness().run(
        'read the Serial field as serial; type "${serial}!" into Name; select all; copy; paste into Password; '
        'press enter; expect the Name field to be "A-17!"'
    )
    # The field held that before Enter was pressed, so it proves the typing alone.
    assert (result.status, result.values, desk.log) == ("done", {"serial": "A-17"}, ["Password=A-17!"])


def test_an_unexpected_dialog_stops_the_run_and_is_shown(desk):
    gui = desk.harness(timeout=1)
    result = gui.run("if present, click OK; click Export; click Alpha")
    assert [record.outcome for record in result.history] == ["skipped", "done", "failed"]
    assert "Overwrite the old report?" in result.summary
    assert gui.run('type "a b"').reason == "blocked"
    assert desk.log == ["Export"]


def test_windows_are_arranged(desk):
    gui = desk.harness()
    assert gui.run("move the Desk window to 30, 40; resize the window to 600x500").success
    assert gui.observe().windows[-1].outer == (30, 40, 630, 540)
    assert (
        gui.run('minimize Desk; focus Desk; maximize; close the window; expect no window "Desk"').status == "verified"
    )


def test_a_marked_step_needs_approval(desk):
    result = desk.harness().run("irreversibly click Delete all")
    assert (result.reason, desk.log) == ("denied", [])
    assert "--yes" in result.summary
    assert desk.harness(yes=True).run("irreversibly click Delete all").success
    assert desk.log == ["Delete all"]


def test_a_dry_run_shows_the_action_and_does_nothing(desk):
    result = desk.harness().run("click Alpha; click Beta", dry_run=True)
    assert (result.success, result.reason, desk.log) == (False, "dry_run", [])
    assert result.history[0].location is not None


def test_stop_and_the_time_limit_end_a_wait_and_finish_the_trace(desk):
    def stop_soon(event):
        if isinstance(event, StepStarted) and "never" in event.step:
            threading.Timer(0.1, gui.stop).start()

    gui = desk.harness(on_event=stop_soon)
    result = gui.run('wait for "never" within 9999 seconds')
    assert result.status == "stopped"
    assert (desk.folder / result.run_dir / "report.html").exists()
    assert gui.run("wait 9999 seconds", max_seconds=0.2).reason == "budget"
    assert gui.run("click Alpha").success


def test_on_pixels_typed_text_is_read_back(desk):
    gui = desk.harness(disable=["accessibility"])
    result = gui.run('type "Ada King" into Name; type "48716" into Code; click Save')
    assert ([each.effect for each in result.history], desk.log) == (["confirmed", "contradicted"], [])


def test_text_is_not_typed_into_an_open_menu_of_commands(desk):
    result = desk.harness().run('right-click the Name field; type "hello"')
    assert (result.reason, "A menu is open" in result.summary) == ("blocked", True)
