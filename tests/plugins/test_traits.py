"""A part is treated by what it is, whatever it is called."""

import sys

import pytest

from gui_harness import Harness
from tests.support.model_server import ModelServer
from tests.support.plugins import plant

SOURCE = """
class Reader:
    depth = Depth.TEXT
    def __init__(self, context): pass
    def perceive(self, look):
        return [Element("text", "lnsert Row", Box(30, 100, 130, 120)), Element("text", "Paid", Box(30, 130, 90, 150))]

@hookimpl
def register_sources(register):
    register("reader", Reader)
"""
GROUNDER = """
class Oracle:
    depth = Depth.STRUCTURE
    looks = 0
    def __init__(self, context): self.model = context.model
    def ground(self, target, scene):
        Oracle.looks += 1
        if Oracle.looks > {blind} and self.model.ask(Prompt("Answer.", target.description), str) == "yes":
            return Location(5, 5, Box(0, 0, 9, 9), "oracle", "a model saw it")

@hookimpl
def register_grounders(register):
    register("oracle", Oracle, {more})
"""


@pytest.fixture
def install(tmp_path, monkeypatch):
    def install(source):
        monkeypatch.syspath_prepend(plant(tmp_path, third=f"from gui_harness.plugins import *\n{source}"))

    yield install
    sys.modules.pop("plugin_third", None)


def test_another_reader_of_pixels_is_treated_as_ocr_is(install, shot):
    install(SOURCE)
    with Harness(f"image:{shot}", disable=["ocr"]) as gui:
        assert gui.locate("Insert Row").point == (80, 110)
        assert gui.locate("the Paid button").point == (60, 140)
        assert "pixels do not show" in gui.run("expect Paid to be enabled").summary


def test_a_check_that_a_plugin_s_model_passed_verifies_nothing(install):
    install(GROUNDER.format(blind=1, more=""))
    with ModelServer(["yes"]) as server, Harness("browser", model="openai/test", api_base=server.url) as gui:
        result = gui.run("press tab; expect the Zyzzyva button")
    assert (result.status, result.usage.model_calls) == ("done", 1), result.summary


def test_a_grounder_that_declares_its_model_is_asked_by_no_check(install, shot):
    install(GROUNDER.format(blind=0, more='traits=["model"]'))
    with ModelServer(["yes"]) as server, Harness(f"image:{shot}", model="openai/test", api_base=server.url) as gui:
        result = gui.run("expect the Zyzzyva button")
        assert (result.status, result.usage.model_calls) == ("failed", 0)
        found = gui.locate("the Zyzzyva button")
    assert (found.grounder, found.by_model) == ("oracle", True)
