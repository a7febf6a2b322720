import functools
import os
import signal
import sys
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import settings

from gui_harness.perception.engines import rapid
from gui_harness.plugins import registry
from tests.support.quick import Quick

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")

_REAL_DESKTOP = ("DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "DBUS_SESSION_BUS_ADDRESS", "XDG_SESSION_TYPE")


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="skip each test that would start a program")


def pytest_configure(config):
    # A shell's background job ignores Ctrl-C, and so would the programs that the tests interrupt.
    if signal.getsignal(signal.SIGINT) == signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.default_int_handler)
    if config.getoption("quick"):
        config.pluginmanager.register(Quick())


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    """Files of few tests are those that drive whole programs. They go first, so that no worker is left with one."""
    if hasattr(config, "workerinput"):
        sizes = Counter(item.path for item in items)
        items.sort(key=lambda item: (sizes[item.path], item.path))


@pytest.fixture(scope="session")
def ocr_cache(request, tmp_path_factory):
    """The recogniser is prepared once for all workers, and loaded once in each."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if hasattr(request.config, "workerinput") else base).resolve() / "rapidocr"
    folder.mkdir(exist_ok=True)
    load, shared = rapid._open_session, functools.cache(rapid._open_session)

    def open_session(source, cache_dir):
        return shared(source, folder) if cache_dir.resolve() == folder else load(source, cache_dir)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(rapid, "_open_session", open_session)
        yield folder


@pytest.fixture(scope="session")
def new_home(tmp_path_factory, ocr_cache):
    def make():
        folder = tmp_path_factory.mktemp("home")
        (folder / "cache").mkdir()
        (folder / "cache" / "rapidocr").symlink_to(ocr_cache)
        return folder

    return make


@pytest.fixture(autouse=True, scope="session")
def _away_from_the_user(new_home):
    """Covers fixtures that outlive one test."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name in _REAL_DESKTOP or name.startswith("GUI_AGENT_") or name.endswith("_API_KEY"):
                patch.delenv(name)
        patch.setenv("GUI_AGENT_HOME", str(new_home()))
        yield


@pytest.fixture(autouse=True, scope="session")
def _packages_listed_once():
    """Each Harness would read every installed package's metadata. A test that installs one also adds to the path."""
    usual, find = list(sys.path), registry.entry_points
    cached = functools.cache(find)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(registry, "entry_points", lambda group: (cached if sys.path == usual else find)(group=group))
        yield


@pytest.fixture(autouse=True)
def home(_away_from_the_user, new_home, monkeypatch):
    folder = new_home()
    monkeypatch.setenv("GUI_AGENT_HOME", str(folder))
    return folder


@pytest.fixture(scope="session")
def outside_data():
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the outside test data is not beside this checkout")
    return folder
