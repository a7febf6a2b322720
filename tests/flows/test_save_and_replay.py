"""A task is done once on a real form, and repeated from the flow that it left."""

import re
from pathlib import Path

import pytest

from gui_harness import Harness
from gui_harness.core.errors import UsageError
from tests.support.flows import STAR, TASK, scripted, starred_order
from tests.support.model_server import ModelServer

PIXELS_ONLY = ("accessibility", "icon", "zoom")
SAMPLE = Path(__file__).parents[1] / "samples" / "order-v1.flow"


def steps_of(path):
    return [line for line in path.read_text().splitlines()[1:] if line and not line.startswith("#")]


def by_model(form, script, path, *, variables=None, task=TASK, **options):
    with ModelServer(script) as server, form.harness(model="openai/test", api_base=server.url, **options) as gui:
        result = gui.run(task, variables=variables, save_flow=path, max_steps=30)
    assert result.success, result.summary
    return result


def test_an_icon_found_by_a_model_replays_on_another_machine_and_is_repaired(form, tmp_path, home, monkeypatch):
    path = tmp_path / "order.flow"
    result = by_model(form, starred_order(form), path, variables={"name": "Ada"}, disable=PIXELS_ONLY)
    assert Path(result.run_dir, "run.flow").read_text() == path.read_text()
    assert path.read_text().startswith(f"version 1\n# Task: {TASK}\n")
    assert steps_of(path) == steps_of(SAMPLE)

    elsewhere = tmp_path / "elsewhere"
    elsewhere.mkdir()
    (elsewhere / "cache").symlink_to(home / "cache")
    monkeypatch.setenv("GUI_AGENT_HOME", str(elsewhere))
    form.reopen()
    with form.harness(disable=PIXELS_ONLY, timeout=3) as gui:
        replayed = gui.replay(path, variables={"name": "Grace"})
        assert (replayed.status, replayed.usage.model_calls) == ("verified", 0), replayed.summary
        assert not Path(replayed.run_dir, "run.flow").exists()
        (form.folder / "restyle").touch()
        assert gui.replay(path, variables={"name": "Lost"}).reason == "not_found"

    with (
        ModelServer(scripted([], star=form.star)) as server,
        form.harness(model="openai/test", api_base=server.url, disable=PIXELS_ONLY) as gui,
    ):
        repaired = gui.replay(path, variables={"name": "Edsger"})
        assert repaired.success, repaired.summary
        assert repaired.history[1].repair == f"a model found {STAR}"
        assert gui.replay(path, variables={"name": "Barbara"}).usage.model_calls == 0
    assert form.orders == ["Grace|star", "Edsger|star", "Barbara|star"]


def test_an_icon_that_a_model_picked_by_its_number_replays(form, tmp_path):
    def click_star(request):
        return [{"do": "click", "id": int(re.search(r"\[(\d+)\] button \[", request.text)[1]), "target": STAR}]

    by_model(form, scripted([click_star]), tmp_path / "star.flow", task="Star the order")
    with form.reopen().harness(app="another machine") as gui:
        assert gui.replay(tmp_path / "star.flow", expect=['"Marked with star"']).status == "verified"


def test_dead_ends_and_secrets_are_left_out(form, tmp_path):
    def click(target):
        return [{"do": "click", "target": target}]

    def read_count(request):
        return [{"do": "read", "id": int(re.search(r'\[(\d+)\] text "1"', request.text)[1]), "name": "count"}]

    batches = [
        click('"Order"'), [{"do": "press", "keys": "escape"}],
        click('"Order"'), click('"Options…"'), click('"Cancel"'),
        click('"No such button"'), [{"do": "wait", "seconds": 0}],
        click('"Delete all"'),
        click('"Order"'), click('"Options…"'), click('"Express"'),
        [{"do": "type", "text": "Ada", "target": "the Name field"}],
        [{"do": "type", "text": "${PIN}", "target": "the Password field"}],
        click('"Add"'), read_count,
    ]  # fmt: skip
    path, options = tmp_path / "order.flow", {"secrets": {"PIN": "s3cr3t-pin"}, "yes": True}
    script = scripted(batches, checks=[{"text": "Added Ada"}])
    task = "Order with s3cr3t-pin\nfor ${name}"
    by_model(
        form, script, path, variables={"name": "Ada"}, task=task, disable=["point", "zoom", "crosshair"], **options
    )
    assert steps_of(path) == [
        'irreversibly click "Delete all"',
        'click "Order"',
        'click "Options…"',
        'expect the window "Options"',
        'click "Express"',
        'expect no window "Options"',
        'type "${name}" into the Name field',
        'type "${PIN}" into the Password field',
        'click "Add"',
        'read the text right of "Count" as "count"',
        'expect "Added ${name}"',
    ]
    assert "s3cr3t" not in path.read_text()
    assert "#pictures" not in path.read_text()
    with form.harness(secrets=options["secrets"]) as gui:
        assert gui.replay(path, variables={"name": "Grace"}).reason == "denied"
    with form.harness(**options) as gui:
        assert gui.replay(path, variables={"name": "Grace"}).values == {"count": "2"}
    assert form.orders == ["Ada|s3cr3t-pin|express", "Grace|s3cr3t-pin|express"]


def test_the_frozen_sample_replays(form):
    with form.harness(disable=PIXELS_ONLY) as gui:
        assert gui.replay(SAMPLE, variables={"name": "Ada"}).status == "verified"


def test_a_failed_run_leaves_the_file_alone(form, tmp_path):
    path = tmp_path / "kept.flow"
    path.write_text("click Add\n")
    with form.harness(timeout=0) as gui:
        failed = gui.run("click Missing", save_flow=path)
        acted = gui.act("click Add")
    assert (failed.success, acted.success) == (False, True)
    assert path.read_text() == "click Add\n"
    assert not any(Path(result.run_dir, "run.flow").exists() for result in (failed, acted))


@pytest.mark.parametrize("place", [".", "file/a.flow", "/dev/null"])
def test_the_place_is_checked_before_the_desktop_starts(tmp_path, place):
    (tmp_path / "file").touch()
    with pytest.raises(UsageError, match="Cannot write the flow"):
        Harness("x11::987").run("press enter", save_flow=tmp_path / place)


class TestADialogThatComesOrNot:
    @staticmethod
    def replay(form, text, *, asks):
        if asks:
            (form.folder / "ask").touch()
        (form.folder / "a.flow").write_text(f'type "Ada" into the Name field\nclick Add\n{text}')
        with form.harness(timeout=2) as gui:
            return gui.replay(form.folder / "a.flow")

    @pytest.mark.parametrize(("asks", "outcome"), [(True, "done"), (False, "skipped")])
    def test_an_optional_step_follows_it(self, form, asks, outcome):
        result = self.replay(form, 'if present, click Proceed\nexpect "Added Ada"', asks=asks)
        assert (result.status, result.history[2].outcome, form.orders) == ("verified", outcome, ["Ada"])

    def test_one_that_was_there_and_is_absent_stops_the_flow(self, form):
        (form.folder / "ask").touch()
        with form.harness(timeout=2) as gui:
            saved = Path(gui.run('type "Ada" into the Name field; click Add; click Proceed').run_dir, "run.flow")
            (form.folder / "ask").unlink()
            result = gui.replay(saved)
        assert (result.reason, result.history[-1].step) == ("expectation", 'expect the window "Confirm order"')

    def test_no_key_of_a_saved_flow_goes_to_a_new_one(self, form):
        with form.harness(timeout=2) as gui:
            saved = Path(gui.run("click Add; press enter").run_dir, "run.flow")
            (form.folder / "ask").touch()
            result = gui.replay(saved)
        assert [record.step for record in result.history] == ["click Add", "expect no dialog"]
        assert "Confirm order" in result.summary

    @pytest.mark.parametrize("following", ['expect "Added Ada"', "click Add", 'type "Grace"'])
    def test_a_new_one_stops_the_flow_and_is_shown(self, form, following):
        result = self.replay(form, following, asks=True)
        assert not result.success
        assert "Confirm order" in result.summary
        assert form.orders == []
