from pathlib import Path

import cv2
import numpy as np
import pytest

from tests.support.model_server import ModelServer
from tests.support.page import watched_page
from tests.support.serving import PATIENCE, chromium, serving

FORM = Path(__file__).parents[1] / "support" / "order_form.py"


@pytest.fixture(scope="session")
def picture(tmp_path_factory):
    path = tmp_path_factory.mktemp("picture") / "screen.png"
    cv2.imwrite(str(path), np.full((120, 200, 3), 200, np.uint8))
    return path


@pytest.fixture(scope="session")
def still(new_home, picture):
    """A server on a picture, for what needs no desktop."""
    with serving(new_home(), "--image", picture) as server:
        yield server


@pytest.fixture(scope="module")
def model():
    with ModelServer() as server:
        yield server


@pytest.fixture(scope="session")
def open_form():
    def run(server):
        opened = server.run('open /usr/bin/python3 "${form}"; expect the Add button', variables={"form": str(FORM)})
        assert opened["status"] == "verified", opened["summary"]

    return run


@pytest.fixture(scope="module")
def _form_server(new_home, model, open_form):
    flags = ("--sandbox", "--set", "sandbox.size=800x600", "--model", "openai/test", "--api-base", model.url)
    with serving(new_home(), *flags, "--timeout", PATIENCE) as server:
        open_form(server)
        yield server


@pytest.fixture
def server(_form_server):
    """A server on a sandbox that shows the order form."""
    (_form_server.work / "orders.txt").write_text("")
    yield _form_server
    _form_server.come_to_rest()


@pytest.fixture
def orders(server):
    return lambda: (server.work / "orders.txt").read_text().splitlines()


@pytest.fixture(scope="module")
def browser():
    with chromium() as app:
        yield app


@pytest.fixture
def tab(browser):
    with watched_page(browser) as page:
        yield page


@pytest.fixture
def page(tab, server):
    tab.goto(server.address)
    tab.get_by_text("Ready", exact=True).wait_for()
    return tab
