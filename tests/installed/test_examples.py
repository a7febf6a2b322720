"""The examples of the README, the tutorial and SKILL.md, as they are written, run by the installed package."""

import json
import re
import shlex

import cv2
import numpy as np
import yaml

from tests.installed.conftest import ROOT


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text(encoding="utf-8"), re.S | re.M)


def test_the_wheel_has_every_file_and_is_what_runs(installed, shell):
    def files(folder):
        found = (path for path in (folder / "gui_harness").rglob("*") if path.is_file())
        return {path.relative_to(folder) for path in found if "__pycache__" not in path.parts}

    assert files(installed) == files(ROOT)
    assert shell("python -c 'import gui_harness; print(gui_harness.__file__)'").startswith(str(installed))


def test_the_readme_does_the_main_job(shell, tmp_path):
    """Left out are the examples that need a hosted model, and the one that runs these tests."""
    scripts = [each for each in blocks("README.md", "sh") if not re.search("--model|scripts/test", each)]
    assert "verified" in "".join(shell(script.replace("scripts/run", "gui-agent")) for script in scripts)
    assert (tmp_path / "out" / "note.txt").read_text(encoding="utf-8") == "Grüße, 你好 🙂"


def test_the_readme_in_python(shell):
    (program,) = blocks("README.md", "python")
    assert shell(f"python -c {shlex.quote(program)}").startswith("verified Location(")


def test_the_tutorial_works_as_written(shell, tmp_path):
    """Its first block installs the package, as `installed` has."""
    task, flow, rows, again = map(shell, blocks("docs/tutorial.md", "sh"))
    assert "verified" in task
    assert flow.endswith("Dear Ada, greetings to London.")
    assert "2 verified" in rows
    assert "3 verified" in again
    for name, town in (("Grace", "New York"), ("Zoë", "Köln"), ("Linus", "Helsinki")):
        assert (tmp_path / "out" / f"{name}.txt").read_text(encoding="utf-8") == f"Dear {name}, greetings to {town}."


def test_the_skill_has_the_form_of_an_agent_skill():
    _, head, body = (ROOT / "SKILL.md").read_text(encoding="utf-8").split("---\n", 2)
    about = yaml.safe_load(head)
    assert about.keys() <= {"name", "description", "license", "compatibility", "metadata", "allowed-tools"}
    assert re.fullmatch(r"(?=.{1,64}$)[a-z0-9]+(-[a-z0-9]+)*", about["name"])
    assert 0 < len(about["description"]) <= 1024
    assert len(about["compatibility"]) <= 500
    assert body.count("\n") < 500
    assert all((ROOT / link).is_file() for link in re.findall(r"\]\((.+?)\)", body))


def test_the_skill_works_as_written(shell, tmp_path):
    pixels = np.full((100, 300, 3), 255, np.uint8)
    cv2.putText(pixels, "Save", (200, 50), cv2.FONT_HERSHEY_SIMPLEX, 0.6, (0, 0, 0), 1, cv2.LINE_AA)
    cv2.imwrite(str(tmp_path / "shot.png"), pixels)
    doctor, task, _, looks = map(shell, blocks("SKILL.md", "sh"))
    assert json.loads(doctor)["ok"]
    assert json.loads(task)["status"] == "verified"
    for name in ("Ada", "Grace", "Linus"):
        assert (tmp_path / "out" / f"{name}.txt").read_text() == f"Dear {name},"
    scene, end = json.JSONDecoder().raw_decode(looks)
    assert [element["name"] for element in scene["elements"]] == ["Save"]
    assert 200 < json.loads(looks[end:])["x"] < 250
