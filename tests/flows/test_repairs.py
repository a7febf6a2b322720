"""A replay whose program has changed: handing a stretch to a model, and writing repairs back."""

import pytest

from gui_harness.core.errors import UsageError
from tests.support.planning import Scripted, click, plan
from tests.support.pretend import Pretend

FLOW = 'version 1\r\n# Mine\r\nclick Start\r\nclick Export\r\nclick Go\r\nexpect "Ready"\r\n\r\nclick Finish\r\n'
NEW_WAY = plan(click('"More"'), click('"Share"'), last=True)


def changed_program():
    desk = Pretend("Start", "More", "Finish")
    desk.reactions = {"More": lambda: desk.labels.append("Share"), "Share": lambda: desk.labels.append("Ready")}
    return desk


def replay(desk, path, *replies, grounders=("point", "zoom", "crosshair"), **options):
    model, events = Scripted(*replies), []
    with desk.harness(model=model, disable=grounders, on_event=events.append) as gui:
        result = gui.replay(path, **options)
    return result, model, "\n".join(each.message for each in events if each.kind == "notice")


@pytest.fixture
def flow(tmp_path):
    (tmp_path / "a.flow").write_bytes(FLOW.encode())
    return tmp_path / "a.flow"


def test_a_changed_stretch_is_done_by_the_model_and_written_back(flow):
    desk = changed_program()
    result, model, told = replay(desk, flow, NEW_WAY, replan=True, update_flow=True)
    assert (result.success, desk.log) == (True, ["Start", "More", "Share", "Finish"]), result.summary
    assert "another way at line 4" in result.summary
    assert "Finish" not in model.prompts[0].task
    assert flow.read_bytes().decode() == FLOW.replace("Export", '"More"').replace("Go", '"Share"')
    assert flow.with_name("a.flow.old").read_bytes().decode() == FLOW
    assert '-click Go\n+click "More"' in told
    result, _, told = replay(changed_program(), flow, replan=True, update_flow=True)
    assert (result.success, result.usage.model_calls, told) == (True, 0, "The flow needed no update.")


@pytest.mark.parametrize(
    ("text", "replan"),
    [
        (FLOW, False),
        ("click Start\nclick Export\nclick Finish\n", True),
        ('click Start\nexpect "Paid"\nclick More\nexpect "Share"\n', True),
    ],
    ids=["not asked to", "no check ahead", "the work itself failed"],
)
def test_the_model_is_not_handed_the_flow(flow, text, replan):
    flow.write_text(text)
    desk = changed_program()
    result, model, _ = replay(desk, flow, replan=replan, update_flow=True)
    assert (result.success, model.prompts, desk.log) == (False, [], ["Start"])
    assert [each.name for each in flow.parent.glob("a.flow*")] == ["a.flow"]


def test_the_flow_goes_on_only_from_a_check_that_holds(flow):
    desk, claim = changed_program(), {"status": "infeasible", "summary": "There is no way."}
    result, _, _ = replay(desk, flow, plan(click('"More"')), claim, replan=True, update_flow=True)
    assert (result.success, desk.log) == (False, ["Start", "More"])
    assert flow.read_bytes().decode() == FLOW


def test_an_irreversible_step_is_not_handed_over_unapproved(flow):
    flow.write_text(FLOW.replace("click Go", "irreversibly click Go"))
    result, model, _ = replay(changed_program(), flow, replan=True)
    assert (result.reason, model.prompts) == ("denied", [])


def test_a_target_that_the_model_found_gets_its_new_name(flow):
    flow.write_text("click Start; click Extras\n")
    replay(changed_program(), flow, {"point": [100, 50]}, grounders=("zoom", "crosshair"), update_flow=True)
    assert flow.read_text() == 'click Start; click the "More" button\n'


def test_replanning_needs_a_model(flow):
    with Pretend().harness() as gui, pytest.raises(UsageError, match="--model"):
        gui.replay(flow, replan=True)


def test_the_dialog_that_ends_a_stretch_costs_no_further_plan(flow):
    flow.write_text('click Export\nexpect the window "Options"\n')
    desk = changed_program()
    desk.reactions["More"] = lambda: desk.dialogs.append("Options")
    result, model, _ = replay(desk, flow, plan(click('"More"'), last=True), replan=True)
    assert (result.success, [prompt.purpose for prompt in model.prompts]) == (True, ["plan", "verify"])
