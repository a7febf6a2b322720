"""A plugin's verb, driver and planner, on a real page."""

import sys

import pytest

from gui_harness import Harness
from gui_harness.mcp.tools import Tools, list_tools
from tests.support.browser import Site
from tests.support.model_server import ModelServer
from tests.support.planning import AGREED, DONE, id_of, plan
from tests.support.plugins import plant

PAGE = """<label>Guests <input id=guests type=number value=1 style=width:200px></label>
    <div role=combobox aria-label=Stars title=0 style=width:100px onclick="title = Math.ceil(event.offsetX / 20) % 5">
    ☆</div>
    <button onclick="document.title = 'gone'">Delete all</button>"""
PLUGIN = """
from dataclasses import dataclass
from gui_harness.plugins import *

class Stars:
    def __init__(self, context): pass
    def recognises(self, element): return element.name == "Stars"
    def read(self, element): return element.live.refresh().aliases[-1]
    def set_value(self, step, location, value):
        step.act(lambda: step.desktop.click(Point(location.box.x0 + 20 * int(value) - 10, location.y)))

class Listed:
    def __init__(self, context): pass
    def next_step(self, task, history): return next(iter(task.split("|")[len(history):]), None)

@dataclass(frozen=True)
class Break(Verb):
    forms = (Form("shatter", "shatter"),)
    def perform(self, step): 1 / 0

@hookimpl
def register_drivers(register): register("stars", Stars)

@hookimpl
def register_planners(register): register("listed", Listed)

@hookimpl
def register_verbs(register):
    register("shatter", Break)
    register("nonsense", "os:sep")
"""


@pytest.fixture(scope="module")
def rig(example_site, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch, Site() as site, ModelServer([]) as server:
        patch.syspath_prepend(example_site)
        patch.syspath_prepend(plant(tmp_path_factory.mktemp("parts"), parts=PLUGIN))
        with Harness("browser", model="openai/test", api_base=server.url) as gui:
            yield gui, server, site.add(PAGE)
    del sys.modules["plugin_parts"]


@pytest.fixture
def gui(rig):
    assert rig[0].run(f'go to "{rig[2]}"').success
    return rig[0]


def guests(gui):
    return gui.run("read the Guests field as n").values["n"]


def test_a_model_uses_the_examples_verb_and_its_flow_replays(gui, rig, tmp_path):
    def first(request):
        assert '{"do": "increase", "target": "…", "steps": 3} steps a number field up' in request.text
        return plan({"do": "increase", "id": id_of(request, "Guests", "field"), "steps": 2})

    rig[1].script = [first, DONE, AGREED]
    result = gui.run("Two more are coming", save_flow=tmp_path / "more.flow")
    assert (result.history[0].effect, guests(gui)) == ("confirmed", "3")
    assert 'increase the "Guests" field by 2' in (tmp_path / "more.flow").read_text()
    assert (gui.replay(tmp_path / "more.flow").usage.model_calls, guests(gui)) == (0, "5")


def test_the_examples_verb_is_a_step_and_is_offered_through_mcp(gui):
    assert gui.run("increase Guests by ${n}, then increase Guests by 1", variables={"n": "2"}).success
    tools = Tools(gui)
    assert any("increase TARGET by STEPS" in each["description"] for each in list_tools(tools.verbs))
    assert not tools.call("act", {"step": "increase the Guests field by 1"}).failed
    assert guests(gui) == "5"


def test_a_verb_that_breaks_fails_its_step(gui):
    assert 'verb "shatter" failed (ZeroDivisionError' in gui.run("shatter").summary


def test_a_driver_sets_its_control_and_is_read_back(gui):
    result = gui.run('select 3 from Stars; read Stars as given; expect Stars to be "3"')
    assert (result.history[0].effect, result.values) == ("confirmed", {"given": "3"}), result.summary
    refused = gui.run("select 5 from Stars")
    assert (refused.history[0].effect, 'holds "0", and not "5"' in refused.summary) == ("contradicted", True)


def test_a_planners_steps_are_checked_guarded_and_limited(gui):
    assert gui.run('type "4" into Guests', planner="listed", expect=['Guests to be "4"']).status == "verified"
    assert gui.run("click Delete all", planner="listed").reason == "denied"
    assert gui.run("press tab|press tab", planner="listed", max_steps=1).reason == "budget"
