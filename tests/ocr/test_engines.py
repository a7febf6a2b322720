import subprocess
import sys
from contextlib import closing
from types import SimpleNamespace

import pytest

from gui_harness import Harness
from gui_harness.core.errors import HarnessError, PluginUnavailable, Stopped
from gui_harness.core.geometry import Box
from gui_harness.core.text import TextLine
from gui_harness.perception import network
from gui_harness.perception.engines import rapid
from gui_harness.perception.engines.rapid import RapidEngine
from gui_harness.perception.ocr.reader import CachingReader
from gui_harness.session import doctor
from tests.support.pictures import Picture, names

MENU = ["Insert", "Draw", "Page Layout"]


class Joining:
    """A plain engine that, like stock detectors, gives each row as one line with no words."""

    def __init__(self, engine):
        self.engine, self.areas = engine, []

    def read(self, pixels):
        self.areas.append(pixels.shape[0] * pixels.shape[1])
        rows = {}
        for line in sorted(self.engine.read(pixels), key=lambda line: line.box.x0):
            rows.setdefault(next((y for y in rows if abs(y - line.box.y0) < 6), line.box.y0), []).append(line)
        return [
            TextLine(" ".join(x.text for x in row), Box.around(x.box for x in row).grow(2)) for row in rows.values()
        ]


def screen(total, top=10):
    return Picture(800, 400).row(10, top, MENU, 16).row(10, 300, [f"Total {total}"], 0).frame


def test_a_plain_engine_gets_splitting_caching_and_changed_regions(engine):
    plain = Joining(engine)
    reader = CachingReader([("plain", lambda: plain)], notify=pytest.fail)
    first = reader.read(screen(108))
    assert names(first) == [*MENU, "Total 108"]
    assert [character.text for character in first[1].words[0].characters] == list("Draw")
    assert names(reader.read(screen(108, top=90))) == [*MENU, "Total 108"]
    assert plain.areas == [800 * 400]
    assert names(reader.read(screen(103, top=90))) == [*MENU, "Total 103"]
    assert len(plain.areas) == 2 and plain.areas[1] < 100 * 50
    assert names(reader.read_lines(screen(103), [Box(0, 296, 200, 320), Box(0, 200, 200, 220)])) == ["Total 103", ""]


def test_what_a_plain_engine_sees_is_kept_even_where_we_find_no_ink():
    plain = SimpleNamespace(read=lambda pixels: [TextLine("Hello there", Box(20, 20, 120, 40), 0.9)])
    (element,) = CachingReader([("plain", lambda: plain)], notify=pytest.fail).read(Picture().frame)
    assert (element.name, element.box) == ("Hello there", Box(20, 20, 120, 40))


def failing(error):
    def fail(*_):
        raise error

    return fail


def answering(answer):
    return lambda: SimpleNamespace(read=lambda pixels: answer)


BROKEN = {
    "missing": failing(PluginUnavailable("Install it.")),
    "crashes": lambda: SimpleNamespace(read=failing(RuntimeError("boom"))),
    "exits": lambda: SimpleNamespace(read=failing(SystemExit(3))),
    "no method": object,
    "nothing": answering(None),
    "strings": answering(["Insert"]),
    "no text": answering([TextLine(7, Box(0, 0, 9, 9))]),
    "no box": answering([TextLine("Insert", (0, float("nan"), 9, 9))]),
    "outside": answering([TextLine("Insert", Box(5000, 0, 5050, 9))]),
}


@pytest.mark.parametrize("kind", BROKEN)
def test_an_engine_that_fails_is_named_once_and_the_next_takes_over(engine, kind):
    notices = []
    reader = CachingReader([("odd", BROKEN[kind]), ("rapidocr", lambda: engine)], notify=notices.append)
    for total in (1, 2):
        assert names(reader.read(screen(total))) == [*MENU, f"Total {total}"]
    assert len(notices) == 1 and '"odd"' in notices[0] and '"rapidocr" takes over' in notices[0]


@pytest.mark.parametrize("kind", BROKEN)
def test_the_failure_of_the_only_engine_is_an_error(kind):
    with pytest.raises(HarnessError, match=r'"odd" failed.*ocr\.engine'):
        CachingReader([("odd", BROKEN[kind])], notify=pytest.fail).read(screen(1))


def test_no_engine_is_an_error_and_a_stop_is_no_failure(engine):
    with pytest.raises(PluginUnavailable, match="No OCR engine"):
        CachingReader([], notify=pytest.fail).read(screen(1))
    with pytest.raises(Stopped):
        CachingReader([("a", failing(Stopped("stop"))), ("b", lambda: engine)], notify=pytest.fail).read(screen(1))


def test_a_damaged_or_unwritable_cache_does_no_harm(tmp_path):
    def read(folder):
        return [line.text for line in RapidEngine(SimpleNamespace(cache_dir=folder)).read(screen(5).pixels)]

    expected = read(tmp_path)
    (kept,) = tmp_path.iterdir()
    whole = kept.read_bytes()
    kept.write_bytes(whole[:5000])
    assert read(tmp_path) == read(kept / "below a file") == expected and "Total 5" in expected
    assert kept.read_bytes() == whole


def test_the_engine_prints_nothing_and_leaves_nothing_in_the_home_folder(tmp_path):
    program = (
        "import pathlib, sys, types; from gui_harness.perception.engines.rapid import RapidEngine;"
        "RapidEngine(types.SimpleNamespace(cache_dir=pathlib.Path(sys.argv[1]))); assert 'rapidocr' not in sys.modules"
    )
    (tmp_path / "home").mkdir()
    command, variables = [sys.executable, "-c", program, tmp_path / "cache"], {"HOME": str(tmp_path / "home")}
    done = subprocess.run(command, env=variables, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stdout, done.stderr, list((tmp_path / "home").iterdir())) == (0, "", "", [])


@pytest.mark.parametrize("starts", [True, False])
def test_a_gpu_that_starts_gets_the_whole_network_and_doctor_names_it(monkeypatch, tmp_path, starts):
    """The provider is a stand-in, and the network runs on the processor."""
    onnxruntime, cuda, sizes = network.runtime(), "CUDAExecutionProvider", []
    on_processor = onnxruntime.InferenceSession

    def open_session(data, options, providers):
        session = on_processor(data, options, providers=providers[-1:])
        if starts and providers[0][0] == cuda:
            sizes.append(len(data))
            session.get_providers = lambda: [cuda, providers[-1]]
        return session

    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: [cuda, "CPUExecutionProvider"])
    monkeypatch.setattr(onnxruntime, "InferenceSession", open_session)
    monkeypatch.setattr("gui_harness.core.paths.cache_dir", lambda: tmp_path)
    with closing(Harness()) as gui:
        finding = doctor._reading(gui.session)
    assert (finding.ok, cuda in finding.detail, rapid._model_file().stat().st_size in sizes) == (True, starts, starts)
