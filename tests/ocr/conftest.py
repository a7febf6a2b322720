from types import SimpleNamespace

import pytest

from gui_harness.perception.engines.rapid import RapidEngine
from gui_harness.perception.ocr.reader import CachingReader


class Counting:
    """The real recogniser, with a count of the strips that it was given."""

    def __init__(self, engine):
        self.engine, self.strips = engine, 0

    def read(self, pixels):
        return self.engine.read(pixels)

    def recognise(self, inks):
        self.strips += len(inks)
        return self.engine.recognise(inks)


@pytest.fixture(scope="session")
def engine(ocr_cache):
    return RapidEngine(SimpleNamespace(cache_dir=ocr_cache))


@pytest.fixture
def counting(engine):
    return Counting(engine)


@pytest.fixture
def reader(counting):
    return CachingReader([("rapidocr", lambda: counting)], notify=pytest.fail)
