"""What a model may do beside naming targets, and the flow that is left of it."""

from pathlib import Path

import pytest

from tests.support.computer_server import ComputerServer
from tests.support.planning import DONE, Scripted, click, plan
from tests.support.pretend import Pretend

TASK = "Get it all in order"


def run(desk, *replies, **options):
    model = Scripted(*replies)
    with desk.harness(model=model, **options) as gui:
        return gui.run(TASK, planner="model"), [prompt.details for prompt in model.prompts]


def saved(result):
    lines = Path(result.run_dir, "run.flow").read_text().splitlines()[1:]
    return [line for line in lines if line and not line.lstrip().startswith(("#", "expect no dialog"))]


def test_a_point_on_a_control_is_that_control_for_the_flow_and_the_guard():
    desk = Pretend("Next", "Delete all")
    result, _ = run(desk, plan(click("a thing", point=[100, 20], holding="shift"), last=True))
    assert saved(result) == ['click the "Next" button while holding shift']
    result, _ = run(desk, plan(click("a harmless thing", point=[100, 50])), DONE)
    assert (result.reason, desk.log) == ("denied", ["shift+Next"])


def test_a_point_in_an_enlarged_region_is_read_in_that_region():
    desk = Pretend("First", "Second")
    look = {"status": "look", "region": [50, 0, 150, 100]}
    _, shown = run(desk, look, plan(click("it", point=[200, 200]), last=True))
    assert "enlarged" in shown[1]
    assert desk.log == ["Second"]


def test_a_window_is_not_shown_before_it_has_drawn_itself():
    desk, empty_looks = Pretend("Start"), [[], []]
    drawn = desk.perceive
    desk.reactions["Start"] = lambda: setattr(
        desk, "perceive", lambda look: empty_looks.pop() if empty_looks else drawn(look)
    )
    _, shown = run(desk, plan(click('"Start"')), DONE, timeout=30)
    assert 'button "Start"' in shown[1].partition("SCREEN")[2]


def test_a_dialog_that_closed_after_its_step_is_told_of():
    desk = Pretend("Start")
    desk.dialogs.append("Busy")

    def answer(question):
        desk.dialogs.clear()
        return "Go on"

    _, shown = run(desk, plan({"do": "press", "keys": "f5"}), {"status": "ask", "question": "Now?"}, DONE, ask=answer)
    assert "SINCE" not in shown[1]
    assert 'SINCE THE LAST STEP\nthe dialog "Busy" closed' in shown[2]


def test_a_question_is_answered_or_ends_the_run():
    question = {"status": "ask", "question": "Which size?"}
    result, _ = run(Pretend(), question)
    assert (result.status, result.reason) == ("failed", "question")
    assert result.summary.startswith("Which size?")
    _, shown = run(Pretend(), question, DONE, ask=lambda _: "Large")
    assert '"Which size?" -> Large' in shown[1]


def test_a_task_that_is_partly_done_says_which_part():
    result, _ = run(Pretend(), {"status": "partial", "done": "the move", "not_done": "there is no trash"})
    assert (result.reason, result.summary) == ("partial", "Done: the move. Not done: there is no trash.")


def test_a_models_loop_runs_and_is_saved_as_a_loop():
    desk = Pretend("Ada", "Bo")
    desk.tables["people"] = [["Name"], ["Ada"], ["Bo"]]
    each = {"do": "for_each", "table": "people", "name": "row", "actions": [click('"${row.Name}"')]}
    twice = {"do": "repeat", "times": 2, "actions": [{"do": "press", "keys": "down"}]}
    result, _ = run(desk, plan({"do": "load", "name": "people"}, each, twice, last=True))
    assert desk.log == ["Ada", "Bo", "down", "down"], result.summary
    assert saved(result) == [
        "load people",
        "for each row in ${people}:",
        '  click "${row.Name}"',
        "repeat 2 times:",
        "  press down",
    ]


def test_the_part_of_a_path_that_was_found_is_kept():
    desk = Pretend("File")
    desk.reactions["File"] = lambda: desk.labels.append("Store")
    result, _ = run(desk, plan(click("File > Keep")), plan(click('"Store"'), last=True))
    assert saved(result) == ["click File", 'click "Store"']


def test_a_path_begins_at_the_menu_of_its_name_and_an_item_may_read_like_grammar():
    desk = Pretend("Slide", "Slide")
    desk.roles[1], desk.reactions["Slide"] = "menu", lambda: desk.labels.append("Move to End")
    result, _ = run(desk, plan(click("Slide > Move to End"), last=True))
    assert (desk.log, saved(result)) == (["Slide", "Move to End"], ['click Slide > "Move to End"'])


ACTIONS = {
    "anthropic": lambda y: [{"action": "left_click", "coordinate": [100, y]}],
    "openai": lambda y, **more: [{"type": "click", "button": "left", "x": 100, "y": y, **more}],
    "gemini": lambda y: [{"name": "click", "x": 250, "y": y * 1000 // 400}],
}


def by_tool(provider, desk, script, **options):
    with (
        ComputerServer(provider, script) as server,
        desk.harness(model=server.model, api_base=server.url, **options) as gui,
    ):
        return gui.run(TASK, planner="computer-use")


@pytest.mark.parametrize("provider", ACTIONS)
def test_a_providers_own_tool_passes_the_guard_and_leaves_a_flow_that_needs_no_model(provider):
    desk = Pretend("Next", "Delete all")
    result = by_tool(
        provider, desk, [ACTIONS[provider](20), ACTIONS[provider](50), "DONE: so."], approve=lambda _: True
    )
    assert saved(result) == ['click the "Next" button', 'irreversibly click the "Delete all" button']
    moved = Pretend("Delete all", "Other", "Next")
    with moved.harness(yes=True) as gui:
        assert gui.replay(Path(result.run_dir, "run.flow")).success
    assert moved.log == desk.log == ["Next", "Delete all"]


def test_a_providers_safety_question_goes_to_the_user():
    desk, asked = Pretend("Next"), []
    result = by_tool("openai", desk, [ACTIONS["openai"](20, warn="This may pay")], approve=asked.append)
    assert (result.reason, desk.log) == ("denied", [])
    assert "This may pay" in asked[0].why
