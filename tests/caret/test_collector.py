import json
import shutil
import subprocess
from random import Random

import cv2
import numpy as np
import pytest
import typer
from typer.testing import CliRunner

from gui_harness import Harness
from gui_harness.cli import collect as command
from gui_harness.core.errors import UsageError
from gui_harness.evaluation.collector import collect
from gui_harness.evaluation.collector.instructions import choose_target
from gui_harness.evaluation.collector.vscode import caret_agrees
from gui_harness.evaluation.sets.precisioncua import PrecisionCua
from gui_harness.evaluation.suite import Choices
from tests.support.typewriter import Typewriter, ground

SOURCE = """function total(items, rate) {
\tconst sum = items.reduce((sum, item) => sum + item.price, 0);
\treturn `${sum * rate}` + "</script>" + 'it\\'s';
}
// total of the totals
"""


def test_each_instruction_means_its_label_and_nothing_else():
    editor, lines, random = Typewriter(SOURCE), SOURCE.split("\n"), Random(0)
    targets = [(index, choose_target(random, index + 1, lines[index])) for index in [*range(len(lines))] * 100]
    assert {target.granularity for _, target in targets if target} == {"character", "word", "line"}
    for index, target in targets:
        if target:
            x, y = ground(target.instruction, editor).point
            assert y // 20 == index
            assert target.first <= x // 10 <= target.last, target.instruction


@pytest.fixture
def arguments(tmp_path):
    loader = tmp_path / "node_modules" / "monaco-editor" / "min" / "vs" / "loader.js"
    loader.parent.mkdir(parents=True)
    loader.touch()
    (tmp_path / "total.js").write_text(SOURCE)
    return {"monaco_dir": tmp_path, "sources": [tmp_path / "total.js"]}


def test_bad_input_is_refused_before_anything_is_written(tmp_path, arguments):
    (tmp_path / "blank.txt").write_text(" \n")
    for changed, message in [
        ({"count": 0}, "Ask for 1"),
        ({"editor": "vscode", "code_server": "no-such-server"}, "conda install"),
        ({"monaco_dir": None}, "--editor vscode"),
        ({"monaco_dir": tmp_path / "nowhere"}, "npm install"),
        ({"sources": [tmp_path / "absent.js"]}, "Cannot read"),
        ({"sources": [tmp_path / "blank.txt"]}, "no words"),
    ]:
        with pytest.raises(UsageError, match=message):
            collect(tmp_path / "out", **arguments | changed)
    assert not (tmp_path / "out").exists()
    with pytest.raises(UsageError, match="not empty"):
        collect(tmp_path, **arguments)
    with pytest.raises(UsageError, match="Name another folder"):
        collect(tmp_path / "total.js", **arguments)


def test_a_label_must_agree_with_the_pixels():
    stored = np.full((14, 80), 30, np.uint8)
    cv2.putText(stored, "total of it", (2, 11), cv2.FONT_HERSHEY_PLAIN, 0.9, 220)
    now, scrolled = stored.copy(), np.roll(stored, 7, axis=1)
    now[:, 38:40] = scrolled[:, 38:40] = 175
    assert caret_agrees(stored, now, slice(38, 40))
    assert not caret_agrees(stored, now, slice(45, 47))
    assert not caret_agrees(stored, scrolled, slice(38, 40))


@pytest.mark.heavy
@pytest.mark.skipif(not shutil.which("code-server"), reason="conda-forge has code-server")
def test_real_vscode_goes_on_after_a_torn_line(tmp_path):
    source, out = tmp_path / "src" / "total.js", tmp_path / "out"
    source.parent.mkdir()
    source.write_text(SOURCE, newline="\r\n")
    collect(out, sources=[source.parent], editor="vscode", count=1)
    with next(out.glob("*/*.jsonl")).open("a") as file:
        file.write('{"version": 1, "ima')
    assert collect(out, sources=[source.parent], editor="vscode", count=12).rows == 12
    samples = PrecisionCua(Choices(data=out)).samples()
    assert [(sample.groups["editor"], sample.flaw) for sample in samples] == [("vscode", "")] * 12
    sample = next(each for each in samples if each.groups["granularity"] == "character")
    with Harness(f"image:{sample.image}") as gui:
        assert sample.label.is_hit(gui.locate(sample.instruction).point)


@pytest.mark.heavy
@pytest.mark.skipif(not shutil.which("npm"), reason="Monaco is installed with npm")
def test_real_monaco(tmp_path):
    subprocess.run(["npm", "install", "--prefix", tmp_path, "monaco-editor"], check=True, capture_output=True)
    source, out = tmp_path / "total.js", tmp_path / "out"
    source.write_text(SOURCE, newline="\r\n")
    app = typer.Typer()
    app.command()(command.collect)
    result = CliRunner().invoke(app, [str(out), f"--monaco={tmp_path}", f"--source={source}", "--count=40", "--json"])
    assert json.loads(result.stdout)["rows"] == 40

    rows = [json.loads(row) for file in out.glob("*/*.jsonl") for row in file.read_text().splitlines()]
    assert {row["device_pixel_ratio"] for row in rows} == {1, 1.25, 1.5, 2}
    for row in rows:
        assert SOURCE.split("\n")[row["line"] - 1][row["column"] - 1 : row["column"]] == row["character"]
        assert [edge * row["device_pixel_ratio"] for edge in row["window_box"]] == row["screen_box"]
        assert list(cv2.imread(str(out / "images" / row["image"])).shape[1::-1]) == row["image_size"]
    samples = PrecisionCua(Choices(data=out)).samples()
    words = [sample for sample in samples if sample.groups["granularity"] == "word"]
    for sample in words[:3]:
        with Harness(f"image:{sample.image}") as gui:
            assert sample.label.is_hit(gui.locate(sample.instruction).point)
