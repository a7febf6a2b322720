"""A real worker on a picture, called as the cluster calls it."""

import threading
from concurrent.futures import Future, ThreadPoolExecutor

import pytest
from PIL import Image

from gui_harness.desktops.image import ImageDesktop
from gui_harness.fleet.scheduler import WorkerLost, unless_hung
from gui_harness.fleet.work import Tasks
from gui_harness.fleet.worker import Worker
from gui_harness.flows.rows import Row


@pytest.fixture
def worker(tmp_path):
    Image.new("RGB", (20, 20)).save(tmp_path / "blank.png")
    worker = Worker()
    worker.assign(Tasks(arguments={}), f"image:{tmp_path / 'blank.png'}", "")
    assert worker.prepare([], False).error is None
    yield worker
    worker.close()


def test_a_run_that_is_stuck_in_its_desktop_is_given_up(worker, monkeypatch):
    thawed = threading.Event()
    monkeypatch.setattr(ImageDesktop, "windows", lambda _: thawed.wait(60) and [])
    with ThreadPoolExecutor() as pool:
        call = pool.submit(worker.do, Row(1, 1, ('expect no "Saved"',), {}))
        with pytest.raises(WorkerLost, match="hung"):
            unless_hung(call, lambda: pool.submit(worker.silence), limit=0.2)
        thawed.set()


def test_a_worker_that_does_not_answer_is_given_up():
    with pytest.raises(WorkerLost, match="hung"):
        unless_hung(Future(), Future, limit=0.05)


def test_a_long_wait_is_no_hang(worker):
    with ThreadPoolExecutor() as pool:
        call = pool.submit(worker.do, Row(1, 1, ("wait 600 seconds",), {}))
        silences = []
        while not silences or silences[-1] == max(silences) or max(silences) < 0.8:
            silences.append(worker.silence())
            assert not call.done()
            threading.Event().wait(0.05)
        worker.stop()
        assert unless_hung(call, lambda: pool.submit(worker.silence)).done.value.result.status == "stopped"
