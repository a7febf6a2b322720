"""Rows while the tab, the browser, its driver, the display or the disk gives out."""

import contextlib
import errno
import os

import psutil
import pytest
from PIL import Image

from gui_harness import Harness
from tests.support.browser import Site
from tests.support.desktop import wait_until
from tests.support.processes import below, living

SECRET = "Zq7~kite*Vb9 x!"
FORM = "<form action=/sent><label>Name <input name=who></label><button>Send</button></form>"
FLOW = 'go to "${url}"\ntype "${name}" into the Name field\nclick Send\nexpect "Thanks"\n'


@pytest.fixture
def files(tmp_path):
    def write(flow, *names):
        (tmp_path / "a.flow").write_text(flow)
        (tmp_path / "rows.csv").write_text("\n".join(["name", *names]))
        return tmp_path / "a.flow", tmp_path / "rows.csv"

    return write


@pytest.fixture
def kill():
    """Ends those processes that this test has started whose command holds a word."""
    before = set(below())

    def kill(word):
        found = []
        for process in set(below()) - before:
            with contextlib.suppress(psutil.Error):
                if word in " ".join(process.cmdline()):
                    found.append(process)
        assert found
        # All at once, before anything has begun to recover.
        for process in found:
            with contextlib.suppress(psutil.Error):
                process.kill()
        wait_until(lambda: not living(found))

    return kill


def statuses(result):
    return [row["status"] for row in result.rows]


@pytest.mark.parametrize("last", ["--remote-debugging-pipe", "run-driver"], ids=["browser", "driver"])
def test_a_death_after_the_submit_interrupts_the_row(files, kill, last):
    victims = iter(["--type=renderer", None, last])

    def receive():
        if victim := next(victims):
            kill(victim)
        return "Thanks"

    with Site() as site, Harness("browser", timeout=60, settings={"browser.timeout": 90}) as gui:
        site.add(receive, "/sent")
        result = gui.replay_rows(*files(FLOW, "Ada", "Bo", "Cy", "Di"), variables={"url": site.add(FORM)})
    assert statuses(result) == ["interrupted", "verified", "interrupted", "pending"], result.summary
    assert "The browser has ended" in result.rows[2]["summary"]
    assert [path for path in site.requests if "who" in path] == [f"/sent?who={name}" for name in ("Ada", "Bo", "Cy")]


def test_a_display_that_dies_after_input_interrupts_the_row(files, kill):
    def hear(event):
        if event.kind == "step_finished" and event.record.number == 1:
            kill("Xvfb")

    with Harness("sandbox", settings={"sandbox.size": "640x480"}, on_event=hear) as gui:
        result = gui.replay_rows(*files('press enter\nexpect "${name}"', "Ada", "Bo"))
    assert statuses(result) == ["interrupted", "pending"], result.summary


def test_a_secret_in_the_address_of_an_untitled_page_is_kept_nowhere(files, home, tmp_path):
    flow = 'go to "${url}"\ntype "${PW}" into the Password field\nclick Send\nexpect "Thanks"\nfocus "${name}"'
    with Site() as site, Harness("browser", secrets={"PW": SECRET}, settings={"browser.timeout": 90}) as gui:
        site.add("Thanks", "/sent")
        url = site.add(FORM.replace("Name <input", "Password <input type=password"))
        result = gui.replay_rows(*files(flow, "sent"), variables={"url": url})
        (title,) = [window.title for window in gui.observe().windows]
    assert result.success, result.rows
    assert title.endswith("/sent?who=${PW}")
    kept = [path for folder in (home / "runs", tmp_path) for path in folder.rglob("*") if path.is_file()]
    assert not [path for path in kept if b"kite" in path.read_bytes()]


def test_on_a_full_disk_no_row_that_ran_is_called_pending(files, tmp_path, monkeypatch):
    Image.new("RGB", (20, 20)).save(tmp_path / "blank.png")
    job, results = files('expect no "${name}"', "Ada", "Bo", "Cy"), tmp_path / "rows.results.csv"

    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    def fill_the_disk(event):
        if event.kind == "step_started" and results.exists():
            patch.setattr(os, "fsync", full)

    with monkeypatch.context() as patch, Harness(f"image:{tmp_path / 'blank.png'}", on_event=fill_the_disk) as gui:
        result = gui.replay_rows(*job)
    assert statuses(result) == ["done", "interrupted", "pending"]
    assert ('the disk at "' in result.summary, "Close it" in result.summary, results.exists()) == (True, False, False)
    with Harness(f"image:{tmp_path / 'blank.png'}") as gui:
        assert statuses(gui.replay_rows(*job)) == ["done", "interrupted", "done"]
    assert "interrupted" in results.read_text()
