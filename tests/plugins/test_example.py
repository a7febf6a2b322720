"""The example package, installed with pip."""

import ast
import json
from pathlib import Path

import cv2
import pytest

from gui_harness import AmbiguousTarget, Harness, plugins
from gui_harness.plugins import Box
from gui_harness.testing import check_action, check_grounder, check_source
from tests.plugins.conftest import LINK
from tests.support.command import gui_agent

pytestmark = pytest.mark.usefixtures("example")


def test_it_is_listed():
    rows = json.loads(gui_agent("plugins", "--json").stdout)["plugins"]
    assert {(row["kind"], row["name"], row["status"]) for row in rows if row["plugin"] == "example"} == {
        ("source", "qr", "ready"),
        ("grounder", "colour", "ready"),
        ("action", "screenshot", "ready"),
        ("verb", "increase", "ready"),
    }


def test_its_three_parts_are_used(shot, tmp_path):
    with Harness(f"image:{shot}", settings={"screenshot.folder": tmp_path}) as gui:
        result = gui.run('read the QR code as link, read the green button as label, then screenshot "bill"')
        assert (result.status, result.values) == ("done", {"link": LINK, "label": "Next"}), result.summary
        assert result.history[1].location.grounder == "colour"
        with pytest.raises(AmbiguousTarget, match="2 are blue"):
            gui.locate("the blue button")
    assert (cv2.imread(str(tmp_path / "bill.png")) == cv2.imread(str(shot))).all()


def test_it_keeps_the_contracts(shot, tmp_path):
    assert [each.value for each in check_source("qr", shot)] == [LINK]
    assert Box(310, 230, 410, 266).contains(check_grounder("colour", shot, "the green button").point)
    (tmp_path / "kept.png").write_text("mine")
    options = {"desktop": f"image:{shot}", "settings": {"folder": tmp_path}}
    assert "new.png" in check_action("screenshot", "new", refuses=["", "../up", "kept"], **options)
    assert (tmp_path / "kept.png").read_text() == "mine"


def test_it_imports_only_the_plugin_api(example_site):
    trees = [ast.parse(path.read_text()) for path in Path(example_site, "gui_harness_example").glob("*.py")]
    imports = [node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Import | ast.ImportFrom)]
    ours = [node for node in imports if "gui_harness" in ast.unparse(node)]
    assert {node.module for node in ours} == {"gui_harness.plugins"}
    assert {alias.name for node in ours for alias in node.names} <= set(plugins.__all__)
