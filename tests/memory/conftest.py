import contextlib
from types import SimpleNamespace

import pytest

from gui_harness.memory.store import Store
from tests.support.drawn_screens import Mind


@pytest.fixture(scope="session")
def reader(ocr_cache):
    from gui_harness.perception.engines.rapid import RapidEngine
    from gui_harness.perception.ocr.reader import CachingReader

    context = SimpleNamespace(settings={}, cache_dir=ocr_cache)
    return CachingReader([("rapidocr", lambda: RapidEngine(context))], notify=pytest.fail)


@pytest.fixture
def store(home):
    with contextlib.closing(Store(home, "notes")) as store:
        yield store


@pytest.fixture
def mind(store, reader):
    return Mind(store, reader)
