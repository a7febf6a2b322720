import pytest
from PIL import Image

from gui_harness import Harness


@pytest.fixture
def image(tmp_path):
    Image.new("RGB", (200, 100), "white").save(tmp_path / "blank.png")
    return f"image:{tmp_path / 'blank.png'}"


def test_rows_run_once_each_and_tell_the_listener(image, tmp_path):
    (tmp_path / "a.flow").write_text('expect the file "${name}" to exist\n')
    (tmp_path / "rows.csv").write_text("name\nrows.csv\nlater.txt\n")
    files, events = (tmp_path / "a.flow", tmp_path / "rows.csv"), []
    with Harness(image, work_dir=tmp_path, timeout=0, on_event=events.append) as gui:
        first = gui.replay_rows(*files)
        (tmp_path / "later.txt").touch()
        second = gui.replay_rows(*files)
    assert (first.status, first.reason, first.counts) == ("failed", "rows", {"done": 1, "failed": 1})
    assert (second.success, [row["status"] for row in second.to_dict()["rows"]]) == (True, ["done", "done"])
    assert second.results == str(tmp_path / "rows.results.csv")
    assert [event.waiting for event in events if event.kind == "rows_started"] == [2, 1]
    assert [event.number for event in events if event.kind == "row_finished"] == [1, 2, 2]


def test_a_listener_that_raises_is_reported_once_and_the_run_gives_its_result(image, caplog):
    kinds = []

    def broken(event):
        kinds.append(event.kind)
        raise ValueError("my own bug")

    with Harness(image, on_event=broken) as gui:
        result = gui.run("wait 0 seconds")
    assert result.success
    assert (kinds.count("notice"), kinds[-1]) == (1, "run_finished")
    assert caplog.text.count("ValueError: my own bug") == 1
