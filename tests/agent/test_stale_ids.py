"""An id is a model's word for a thing, and not for the place that it had when the model looked."""

import re

import numpy as np
import pytest

from gui_harness import Harness
from gui_harness.core.frame import Frame
from tests.support.model_server import ModelServer
from tests.support.planning import AGREED, DONE, plan
from tests.support.pretend import Pretend


def two_drags(request):
    def number(name):
        return int(re.search(rf'\[(\d+)\] \w+ "{name}"', request.text.partition("SCREEN (")[2])[1])

    return plan(*({"do": "drag", "id": number(name), "to_id": number("Archive")} for name in ("alpha", "beta")))


@pytest.fixture
def model():
    with ModelServer([two_drags, DONE, AGREED]) as server:
        yield {"model": "openai/test", "api_base": server.url}


class Files(Pretend):
    """What is dragged leaves the list, after the pointer has moved `delay` more times."""

    delay, moved = 0, None

    def drag_along(self, path, button="left", modifiers=()):
        self.moved, self.left = self.labels[(path[0].y - 10) // 30], self.delay + 1
        self.log.append(self.moved)
        self.hover(path[-1])

    def hover(self, point):
        if self.moved in self.labels:
            self.left -= 1
            self.labels = [label for label in self.labels if self.left or label != self.moved]

    def capture(self, region=None):
        return Frame(np.full((400, 400, 3), 40 * len(self.labels), np.uint8))


@pytest.mark.parametrize("delay", [0, 1])
def test_the_second_of_two_drags_takes_the_thing_that_was_meant(delay, model):
    desktop = Files("Archive", "alpha", "beta", "gamma")
    desktop.delay = delay
    with desktop.harness(**model) as gui:
        gui.run("File the first two away")
    assert desktop.log == ["alpha", "beta"]


@pytest.mark.heavy
def test_two_batched_drags_in_thunar(tmp_path, model):
    (tmp_path / "files/Archive").mkdir(parents=True)
    for name in ("alpha", "beta", "gamma", "omega"):
        (tmp_path / "files" / name).write_text(name)
    with Harness("sandbox", work_dir=tmp_path, timeout=60, **model) as gui:
        assert gui.run('open thunar "files"; expect "omega"').success
        gui.run("File the first two away")
        assert gui.run('expect the file "files/Archive/beta" to exist within 10 seconds').success
    assert sorted(file.name for file in (tmp_path / "files/Archive").iterdir()) == ["alpha", "beta"]
