import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from html.parser import HTMLParser
from pathlib import Path

import cv2
import numpy as np
import pytest

from gui_harness.core.errors import UsageError
from gui_harness.core.events import (
    ModelCalled,
    Notice,
    RunFinished,
    RunStarted,
    StepFinished,
    StepStarted,
    TargetLocated,
)
from gui_harness.core.frame import Frame
from gui_harness.core.geometry import Box
from gui_harness.core.model import Usage
from gui_harness.core.result import Result, StepRecord
from gui_harness.core.target import Location
from gui_harness.engine.trace import TraceWriter, folders, list_runs, read_run

SAMPLE = Path(__file__).parents[1] / "samples" / "trace-v1"
USAGE = Usage(1, 1200, 40, 0, 0.0042)
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX modes and limits")


def plain(shade):
    return Frame(np.full((90, 160, 3), shade, np.uint8))


def events(text="click Save", before=None, after=None):
    location = Location(40, 30, Box(20, 20, 60, 40), text, text)
    record = StepRecord(1, text, "done", text, location, text, 0.25, USAGE)
    return [
        RunStarted(text, "model", text, text, "run"),
        ModelCalled(text, text, 1.5, USAGE),
        StepStarted(1, text, text),
        TargetLocated(1, location, before or plain(10)),
        Notice(text),
        StepFinished(record, after or plain(200)),
        RunFinished(Result(text, "done", text, text, 2.0, (record,), USAGE, "run", {text: text})),
    ]


def write(runs_dir, happened):
    writer = TraceWriter(runs_dir)
    for event in happened:
        writer(event)
    return writer


def run_script(script, runs_dir):
    prelude = "import sys; from tests.trace.test_trace import *; runs = Path(sys.argv[1])\n"
    command = [sys.executable, "-c", prelude + script, str(runs_dir)]
    return subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True, check=False)


def test_a_run_is_read_back_with_its_pictures(tmp_path):
    writer = write(tmp_path, events())
    run = read_run(writer.run_dir)
    (step,) = run["steps"]
    assert (run["status"], run["usage"]["cost"], step["thought"]) == ("done", 0.0042, "click Save")
    assert [note["kind"] for note in step["notes"]] == ["model_called", "notice"]
    pictures = step["targets"][0]["screenshot"], step["after"]
    assert [cv2.imread(str(writer.run_dir / each["file"]))[0, 0, 0] for each in pictures] == [10, 200]
    assert list_runs(tmp_path) == [
        {key: run[key] for key in run.keys() - {"steps", "notes", "values", "tables", "unconfirmed"}}
    ]


def test_identical_frames_are_stored_and_embedded_once(tmp_path):
    steps = [StepFinished(StepRecord(n, "press a", "done"), plain(n // 2 % 2 * 99)) for n in range(20)]
    writer = write(tmp_path, steps)
    writer.close()
    assert all(step["after"] for step in read_run(writer.run_dir)["steps"])
    assert len(list(writer.run_dir.glob("*.jpg"))) == 2
    assert (writer.run_dir / "report.html").read_text().count("data:image/jpeg") == 2


def test_a_frame_is_never_captured_for_the_trace(tmp_path):
    lazy = Frame.on_demand(Box(0, 0, 160, 90), lambda: plain(0).pixels)
    writer = write(tmp_path, events(before=lazy, after=lazy))
    assert not lazy.captured
    assert read_run(writer.run_dir)["steps"][0]["after"] is None
    assert (writer.run_dir / "report.html").is_file()


def test_text_stays_text_in_the_report(tmp_path):
    text = '"><script>alert(1)</script><img src=x onerror=1> {{ 7 * 7 }} 你好\u2028\udc80'
    writer = write(tmp_path, events(text))
    tags, data, parser = [], [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.handle_data = data.append
    parser.feed((writer.run_dir / "report.html").read_text(encoding="utf-8"))
    assert not {"script", "img", "link"} & {tag for tag, _ in tags}
    assert all(found.get("href", "#").startswith(("#", "data:")) for _, found in tags)
    assert ("circle", {"class": "point", "cx": "40", "cy": "30", "r": "0.32"}) in tags
    assert text[:-1] + "?" in data
    assert read_run(writer.run_dir)["task"] == text


def test_closing_without_a_result_finishes_the_files(tmp_path):
    writer = write(tmp_path, events()[:4])
    assert list_runs(tmp_path)[0]["status"] == "running"
    writer.close()
    writer.close()
    writer(Notice("too late"))
    run = read_run(writer.run_dir)
    assert (run["status"], run["steps"][0]["outcome"], run["notes"]) == ("interrupted", "unfinished", [])
    assert "interrupted" in (writer.run_dir / "report.html").read_text()


def test_a_crashed_run_is_readable(tmp_path):
    run_script("writer = write(runs, events()[:3]); os._exit(9)", tmp_path)
    (run_dir,) = tmp_path.iterdir()
    with (run_dir / "trace.jsonl").open("ab") as file:
        file.write('{"kind": "notice", "message": "你'.encode()[:-1])
    run = read_run(run_dir)
    assert (run["status"], run["steps"][0]["step"]) == ("interrupted", "click Save")


@posix_only
def test_a_disk_that_fills_up_is_reported_once_and_writing_resumes(tmp_path):
    script = """
import resource
told = []
writer = TraceWriter(runs, notify=told.append)
unlimited = resource.getrlimit(resource.RLIMIT_FSIZE)
resource.setrlimit(resource.RLIMIT_FSIZE, (300, unlimited[1]))
for event in events()[:-1]:
    writer(event)
resource.setrlimit(resource.RLIMIT_FSIZE, unlimited)
writer(events()[-1])
print(json.dumps(told))
"""
    (message,) = json.loads(run_script(script, tmp_path).stdout)
    assert "Free some disk space" in message
    assert read_run(next(tmp_path.iterdir()))["status"] == "done"


def test_a_run_goes_on_when_its_folder_cannot_be_made(tmp_path):
    (tmp_path / "runs").write_text("a file")
    told = []
    writer = TraceWriter(tmp_path / "runs", notify=lambda message: (told.append(message), writer(Notice(message))))
    for event in events():
        writer(event)
    assert len(told) == 1
    assert list_runs(tmp_path / "runs") == []


@posix_only
def test_a_run_is_private(tmp_path):
    run_dir = write(tmp_path, events()).run_dir
    assert not any(path.stat().st_mode & 0o077 for path in (run_dir, *run_dir.iterdir()))


def test_folders_are_unique_and_list_newest_first(tmp_path):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: TraceWriter(tmp_path / "runs").close(), range(12)))
    last = write(tmp_path / "runs", events())
    runs = list_runs(tmp_path / "runs")
    assert (len(runs), runs[0]["id"]) == (13, last.run_dir.name)


def old_run(runs_dir, **age):
    folder = runs_dir / folders.new_name(datetime.now(UTC) - timedelta(**age))
    folder.mkdir()
    shutil.copy(SAMPLE / "trace.jsonl", folder)
    return folder


@posix_only
def test_pruning_takes_only_our_own_old_and_finished_runs(tmp_path):
    runs_dir = tmp_path / "runs"
    runs_dir.mkdir()
    expired, recent, live, foreign = (old_run(runs_dir, days=days) for days in (31, 29, 40, 50))
    (foreign / "trace.jsonl").rename(foreign / "notes.txt")
    renamed = old_run(runs_dir, days=60).rename(runs_dir / "1-keep-this")
    elsewhere = old_run(tmp_path, days=70)
    (runs_dir / elsewhere.name).symlink_to(elsewhere)
    with folders.live_lock(live):
        TraceWriter(runs_dir).close()
    assert not expired.exists()
    assert all(any(folder.iterdir()) for folder in (recent, live, foreign, renamed, elsewhere))


def test_past_their_first_day_only_the_newest_runs_are_kept(tmp_path):
    yesterday = [old_run(tmp_path, hours=hours) for hours in (25, 26, 27)]
    for minutes in range(folders.KEPT_RUNS - 2):
        old_run(tmp_path, minutes=minutes)
    TraceWriter(tmp_path).close()
    assert [folder.exists() for folder in yesterday] == [True, False, False]
    for _ in range(3):
        TraceWriter(tmp_path).close()
    assert len(list_runs(tmp_path)) == folders.KEPT_RUNS + 2


def test_the_frozen_sample_is_still_read():
    run = read_run(SAMPLE)
    (step,) = run["steps"]
    assert (run["status"], run["values"], step["targets"][0]["x"]) == ("done", {"click Save": "click Save"}, 40)
    assert (SAMPLE / step["after"]["file"]).is_file()


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ('{"kind": "trace", "version": 2}\n', "version 2.*Update"),
        ("", "not a trace"),
        ("[1]\n", "not a trace"),
        ('{"kind": "trace", "version": 1, "started": ""}\n{"kind": "run_finished"}\n', "damaged"),
    ],
)
def test_a_trace_that_cannot_be_read_is_refused_and_still_listed(tmp_path, content, complaint):
    folder = old_run(tmp_path, days=0)
    (folder / "trace.jsonl").write_text(content)
    with pytest.raises(UsageError, match=complaint):
        read_run(folder)
    assert [run["status"] for run in list_runs(tmp_path)] == ["unreadable"]
