"""The plugin in a user's own project, found through the installed wheel."""

from xml.etree import ElementTree

FILES = {
    "conftest.py": """import pytest

@pytest.fixture
def gui_variables(tmp_path):
    (tmp_path / "a.txt").write_text("Ada")
    return {"name": "Ada"}
""",
    "test_good.flow": 'expect the file "a.txt" to be "${name}"',
    "test_bad.flow": 'wait 0 seconds\nexpect the file "a.txt" to be "Bo" within 0 seconds',
    "test_faulty.flow": "wait 0 seconds\nclack Save",
    "helper.flow": "not collected",
    "test_code.py": """def test_fixture(gui):
    assert gui.run('expect the file "b.txt" to exist within 0 seconds').success
""",
}


def test_flows_are_tests_and_failures_name_the_step_and_the_report(shell, tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    assert "3 failed, 1 passed" in shell("python -m pytest --junitxml out.xml 2>&1 || true")
    failures = {
        case.get("name"): case.findtext("failure") for case in ElementTree.parse(tmp_path / "out.xml").iter("testcase")
    }
    assert failures["test_good"] is None
    assert "line 2" in failures["test_faulty"].lower()
    for name, step in (("test_bad", "Step 2 failed: expect the file"), ("test_fixture", "Step 1 failed")):
        assert step in failures[name]
        assert (tmp_path / failures[name].rpartition("Report: ")[2].strip()).is_file()
