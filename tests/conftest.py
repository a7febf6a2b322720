import os
from pathlib import Path

import pytest
from hypothesis import settings

from tests.support.quick import Quick

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")

_REAL_DESKTOP = ("DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "DBUS_SESSION_BUS_ADDRESS", "XDG_SESSION_TYPE")


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="skip each test that would start a program")


def pytest_configure(config):
    if config.getoption("quick"):
        config.pluginmanager.register(Quick())


@pytest.fixture(autouse=True, scope="session")
def _away_from_the_user(tmp_path_factory):
    """Covers fixtures that outlive one test."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name in _REAL_DESKTOP or name.startswith("GUI_AGENT_") or name.endswith("_API_KEY"):
                patch.delenv(name)
        patch.setenv("GUI_AGENT_HOME", str(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture(autouse=True)
def home(_away_from_the_user, tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("home")
    # The recogniser is prepared once, and not for each test.
    prepared = tmp_path_factory.getbasetemp() / "rapidocr"
    prepared.mkdir(exist_ok=True)
    (folder / "cache").mkdir()
    (folder / "cache" / "rapidocr").symlink_to(prepared)
    monkeypatch.setenv("GUI_AGENT_HOME", str(folder))
    return folder


@pytest.fixture(scope="session")
def outside_data():
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the outside test data is not beside this checkout")
    return folder
