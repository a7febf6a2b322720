"""Our own parts keep the contracts that authors are offered, and the checks notice a part that does not."""

import json
import re
import subprocess
import sys

import pytest

from gui_harness import testing
from gui_harness.plugins import Box
from gui_harness.plugins.registry import Registry
from tests.support.plugins import plant

NEXT = Box(310, 230, 410, 266)
FAULTY = """
from gui_harness.plugins import *

class Part:
    def __init__(self, context): pass

class Relative(Part):
    def perceive(self, look):
        return [Element("icon", "", Box(300, 200, 320, 220).shift(-look.region.x0, -look.region.y0))]

class Forgetful(Part):
    def perceive(self, look):
        return [Element("icon", "", box) for box in look.changed]

class Stale(Part):
    seen = False
    def perceive(self, look):
        self.seen = self.seen or look.frame.pixels.min() == 0
        return [Element("icon", "", Box(0, 0, 9, 9))] if self.seen else []

class Guessing(Part):
    depth = Depth.STRUCTURE
    def ground(self, target, scene):
        return Location(5, 5, Box(0, 0, 9, 9), "guessing", "a guess")

class Mute(Part):
    def perform(self, text): pass

@hookimpl
def register_sources(register):
    for part in (Relative, Forgetful, Stale):
        register(part.__name__.lower(), part, summary="Faulty.")

@hookimpl
def register_grounders(register):
    register("guessing", Guessing, summary="Faulty.")

@hookimpl
def register_actions(register):
    register("mute", Mute, summary="Faulty.")
    register("click", Mute, summary="Faulty.")

@hookimpl
def register_desktops(register):
    register("bare", Part, summary="Faulty.")
    Part.close = lambda self: None
"""


class Pointer:
    """Points at the Next button when that is asked for, and otherwise finds nothing."""

    name = "scripted"

    def complete(self, prompt):
        wanted = "onward" in prompt.task + prompt.details
        if prompt.purpose == "crosshair":
            return str(list(NEXT.center)) if wanted else "NOT HERE"
        listed = re.search(r'(\d+).*"Next"', prompt.details)
        answer = {"element": int(listed[1])} if wanted and listed else {"answer": "not_here"}
        return json.dumps(answer | {"correct": True})


def ready(kind):
    ours = (offer for offer in Registry().enabled(kind) if offer.plugin.startswith("builtin-"))
    return [offer.name for offer in ours if not offer.problem()]


@pytest.mark.parametrize("name", ready("source"))
def test_our_sources(name, shot):
    seen = testing.check_source(name, shot)
    assert bool(seen) == (name in ("ocr", "regions")) or name == "yolo"


@pytest.mark.parametrize(
    ("name", "target", "place"),
    [
        ("element", "Next", NEXT),
        ("caret", 'the word "settle"', Box(80, 40, 180, 70)),
        *((name, "the way onward", NEXT) for name in ("point", "zoom", "crosshair")),
    ],
)
def test_our_grounders(name, target, place, shot):
    model = Pointer() if "onward" in target else None
    assert place.contains(testing.check_grounder(name, shot, target, model=model).point)


@pytest.mark.parametrize("name", [name for name in ready("ocr_engine") if name in ("rapidocr", "tesseract")])
def test_our_ocr_engines(name):
    testing.check_ocr_engine(name)


@pytest.mark.parametrize("spec", ["image:{}", "sandbox", "browser"])
def test_our_desktops(spec, shot):
    testing.check_desktop(spec.format(shot))


def test_each_breach_is_noticed(shot, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(plant(tmp_path, breaching=FAULTY))
    for check, rule in [
        (lambda: testing.check_source("relative", shot), "pixels of the whole frame"),
        (lambda: testing.check_source("forgetful", shot), "nothing has changed"),
        (lambda: testing.check_source("stale", shot), "no longer on the screen"),
        (lambda: testing.check_grounder("guessing", shot, "anything"), "never guesses"),
        (lambda: testing.check_action("mute", "text"), "says what happened"),
        (lambda: testing.check_action("mute", "text", refuses=["bad"]), "must raise ActionFailed"),
        (lambda: testing.check_action("click", "text"), "never reached"),
        (lambda: testing.check_desktop("bare"), "lacks capture, hover, click"),
    ]:
        with pytest.raises(AssertionError, match=rule):
            check()


def test_importing_the_checks_loads_nothing_heavy():
    code = "import sys, gui_harness.testing; assert not {'numpy', 'cv2', 'pytest'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
