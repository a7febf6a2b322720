"""Real programs behind the test server, and behind an imitation of OSWorld's runner."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from gui_harness import Harness
from gui_harness.core.errors import UsageError
from gui_harness.core.geometry import Point
from gui_harness.core.keys import parse_chord
from gui_harness.evaluation.osworld import OSWorldAgent
from tests.support.desktop import start, wait_until
from tests.support.desktop_contract import HARD_TEXT
from tests.support.model_server import ModelServer
from tests.support.osworld_server import OSWorldServer, run_episode
from tests.support.planning import AGREED, DONE, click, plan


@pytest.fixture
def editor(sandbox, work_dir, request):
    file = work_dir / f"{request.node.name}.txt"
    file.touch()
    window = start(sandbox, "mousepad", file)
    yield file
    sandbox.command_window(window.id, "close")
    wait_until(lambda: not sandbox.windows())


@pytest.mark.parametrize("zoom", [1, 2])
def test_the_pointer_is_no_change_and_lands_at_any_scale(sandbox, open_vm, zoom):
    sandbox.hover(Point(700, 500))
    with OSWorldServer(sandbox, zoom) as server:
        vm = open_vm(server)
        before = vm.capture()
        vm.hover(Point(100 * zoom, 200 * zoom))
        assert server.get_cursor_position() == [100, 200]
        first = vm.capture()
        vm.hover(Point(300 * zoom, 50 * zoom))
        assert before.box.width == 900 * zoom
        assert np.array_equal(first.pixels, vm.capture().pixels)
        assert np.array_equal(first.pixels, before.pixels)


@pytest.mark.heavy
def test_a_whole_task_with_the_screenshot_at_twice_the_screens_size(sandbox, work_dir):
    task = f'''open "Mousepad"; type "{HARD_TEXT}"; click File; click "Save As..."
        type "{work_dir}/note.txt" into the Name field; press enter
        expect the file "note.txt" to contain "{HARD_TEXT}"; close the window'''
    with (
        OSWorldServer(sandbox, 2) as server,
        Harness(f"vm:{server.url}", settings={"vm.folder": work_dir}, timeout=60) as gui,
    ):
        result = gui.run(task)
    assert result.success, result.summary
    assert result.history[1].evidence == "the text arrived"
    assert (work_dir / "note.txt").read_text() == HARD_TEXT


@pytest.mark.parametrize(("layout", "caps_lock"), [("de", True), ("ru", False)])
def test_typing_is_exact_on_other_layouts(sandbox, server, open_vm, editor, layout, caps_lock):

    vm, text = open_vm(server), HARD_TEXT + "".join(map(chr, range(0x4E00, 0x4E28)))
    try:
        for key in ["shift", *["capslock"] * caps_lock]:
            vm.press(parse_chord(key))
        server.run(["setxkbmap", layout]).check_returncode()
        keys = server.run(["xmodmap", "-pk"]).stdout
        vm.type_text(text)
        vm.press(parse_chord("ctrl+s"))
        wait_until(lambda: editor.read_text() == text)
        assert server.run(["xmodmap", "-pk"]).stdout.split() == keys.split()
        assert (b"Caps Lock:   on" in server.run(["xset", "q"]).stdout) == caps_lock
    finally:
        server.run(["setxkbmap", "us"])
        if caps_lock:
            vm.press(parse_chord("capslock"))


def test_a_long_clipboard_comes_back_whole(server, open_vm):
    vm, text = open_vm(server), "long ~/ é " * 30_000
    vm.write_clipboard(text)
    assert vm.read_clipboard() == text


def test_the_runner_takes_a_models_task_through_the_usual_loop(server, editor):
    script = [
        plan({"do": "type", "text": HARD_TEXT}),
        plan(click("the File menu")),
        plan(click('"Save"')),
        DONE,
        AGREED,
    ]
    with ModelServer(script) as model:
        agent = OSWorldAgent(model="openai/test", api_base=model.url)
        actions = run_episode(agent, server, "Write the hard text and save it")
    assert (agent.result.status, actions[-1]) == ("done", "DONE")
    assert [each.rpartition("# ")[2] for each in actions[:-1] if each != "WAIT"] == ["type_keysyms", "click", "click"]
    assert all("\n" not in each for each in actions)
    assert editor.read_text() == HARD_TEXT


def test_the_runner_is_told_to_wait_and_when_a_task_is_infeasible(server):
    with ModelServer([{"status": "infeasible", "summary": "There is no printer."}]) as model:
        agent = OSWorldAgent(model="openai/test", api_base=model.url, timeout=2.5)
        assert agent.predict("Print it", {"screenshot": None})[1] == ["WAIT"]
        assert agent.predict("Print it", {"screenshot": b"\x89PNG"})[1] == ["WAIT"]
        assert run_episode(agent, server, "Please get it printed", tree=False) == ["FAIL"]
        assert run_episode(agent, server, "wait 0.1 seconds; press f2", tree=False)[::2] == ["WAIT", "DONE"]
        assert run_episode(agent, server, 'expect "Never"', tree=False)[-1] == "DONE"
        assert agent.result.reason == "expectation"


def test_a_reset_ends_the_task_in_progress_and_a_wrong_set_up_is_raised(server):
    agent, obs = OSWorldAgent(), {"screenshot": server.get_screenshot()}
    assert agent.predict("press f2; press f3", obs)[0] == "press f2"
    agent.reset()
    assert agent.predict("press f2; press f3", obs)[0] == "press f2"
    with pytest.raises(UsageError, match="--model"):
        agent.predict("Do whatever is best", obs)


_ENVIRONMENT = """
import pathlib
class DesktopEnv:
    def __init__(self, **options): self.actions = []
    def reset(self, task_config): self.actions.clear()
    def _get_obs(self): return {"screenshot": pathlib.Path(__file__).with_name("shot.png").read_bytes()}
    def step(self, action, pause): return self.actions.append(action) or self._get_obs(), 0, action == "DONE", {}
    def evaluate(self): return len(self.actions) == 2
    def close(self): pass
"""


def test_the_benchmark_scores_each_task_once(server, tmp_path):
    files = {
        "desktop_env/desktop_env.py": _ENVIRONMENT,
        "evaluation_examples/test_small.json": '{"os": ["new", "old"]}',
        "evaluation_examples/examples/os/new.json": '{"id": "new", "instruction": "press f2"}',
        "out.jsonl": '{"id": "old", "score": 0.0}\n',
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    (tmp_path / "desktop_env/shot.png").write_bytes(server.get_screenshot())
    options = ["--osworld", tmp_path, "--model", "openai/unused", "--rest", "0", "--out", tmp_path / "out.jsonl"]
    script = Path(__file__).parents[2] / "benchmarks" / "osworld.py"
    assert subprocess.check_output([sys.executable, script, *options]) == b"50.0% of 2 tasks\n"
