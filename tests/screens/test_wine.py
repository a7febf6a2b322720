"""The Windows code, run by Windows's own Python under Wine."""

import pytest

from tests.support.wine import ROOT, windows, windows_path

pytestmark = [pytest.mark.heavy, pytest.mark.timeout(1800)]
NOTEPAD = """open notepad
type "Grüße, Привет 你好"
click the File menu, then click "Save as..."
choose "Unicode (UTF-8)" from the Encoding list
type "${file}" into the "File name" field and press enter
expect the file "note.txt" to contain "Привет 你好"
"""


@pytest.fixture(scope="module")
def wine(tmp_path_factory):
    with windows(tmp_path_factory.mktemp("wine")) as wine:
        yield wine


def test_doctor_with_piped_output(wine):
    done = wine.python("-m", "gui_harness", "doctor")
    assert done.returncode == 0, done.stdout + done.stderr
    assert "local desktop: 1280x800" in done.stdout


def test_the_portable_desktop_keeps_its_contract(wine):
    contract = windows_path(ROOT / "tests/screens/windows_contract.py")
    done = wine.python("-m", "pytest", "-q", "--noconftest", "-p", "no:cacheprovider", "--tb=short", contract)
    assert done.returncode == 0, done.stdout + done.stderr


def test_a_notepad_flow_is_verified_with_piped_output(wine):
    (wine.folder / "note.flow").write_text(NOTEPAD, "utf-8")
    file = f"file={windows_path(wine.folder / 'note.txt')}"
    done = wine.python("-m", "gui_harness", "replay", "note.flow", "--var", file, "--timeout", "60")
    assert done.returncode == 0, done.stdout + done.stderr
    assert "verified" in done.stdout
    assert (wine.folder / "note.txt").read_text("utf-8-sig") == "Grüße, Привет 你好"
