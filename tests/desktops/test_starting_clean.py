"""`open` with a splash screen, and with what earlier runs left behind. Profiles, which keep what should stay."""

import shutil
import stat
from pathlib import Path

import pytest

from gui_harness import Harness, HarnessError
from gui_harness.desktops.profiles import Profile
from tests.support.browser import Site

OPEN = f'open /usr/bin/python3 "{Path(__file__).with_name("starting_program.py")}"'


@pytest.fixture
def gui(tmp_path):
    with Harness("sandbox", work_dir=tmp_path) as gui:
        yield gui


@pytest.mark.parametrize("flag", ["--typed", "--bare"])
def test_open_waits_past_a_splash_screen(gui, tmp_path, flag):
    result = gui.run(f"{OPEN} {flag}")
    assert 'the window "Book" opened' in result.history[0].evidence, result.summary


def test_each_run_of_a_flow_starts_clean(gui, tmp_path):
    """The second run fails with its text unsaved, so the program has to be ended."""
    flow = tmp_path / "a.flow"
    flow.write_text(f'{OPEN} --quick\ntype "${{name}}"\nexpect the file ${{needs}} to exist within 0 s\npress enter')
    runs = [("Ada", "a.flow"), ("Bo", "absent"), ("Cy", "a.flow")]
    results = [gui.replay(flow, variables={"name": name, "needs": needs}) for name, needs in runs]
    assert [each.reason for each in results] == [None, "expectation", None], results[-1].summary
    assert (tmp_path / "book.txt").read_text() == "Ada\nCy\n"


def test_unsaved_work_of_a_run_that_succeeded_is_not_thrown_away(gui, tmp_path):
    flow = tmp_path / "a.flow"
    flow.write_text(f'{OPEN} --quick\ntype "Ada"')
    assert gui.replay(flow).success
    assert "The book is in use" in gui.replay(flow).summary
    assert gui.run('press enter; expect the file "book.txt" to be "Ada"').status == "verified"


def test_open_names_the_dialog_that_is_in_the_way(gui):
    assert gui.run('open mousepad; press ctrl+shift+s; expect the window "Save As"').success
    result = gui.run("open mousepad")
    assert (result.reason, 'its dialog "Save As" is in the way' in result.summary) == ("blocked", True)


def test_open_obeys_a_timeout(tmp_path, monkeypatch):
    monkeypatch.setattr("gui_harness.session.run._LEAST_START", 0)
    with Harness("sandbox", work_dir=tmp_path, timeout=1) as gui:
        assert "no window that takes the keyboard in 1 s" in gui.run('open sleep "100"').summary


def test_a_sandbox_profile_keeps_its_home_folder(tmp_path, home):
    options = {"work_dir": tmp_path, "settings": {"sandbox.profile": "work"}, "allow_general": True}
    keyfile = "~/.config/glib-2.0/settings/keyfile"
    with Harness("sandbox", **options) as gui:
        assert gui.run(f'run the command "echo [mine] >> {keyfile}"').success
        with pytest.raises(HarnessError, match='Another run is using the sandbox profile "work"'):
            Harness("sandbox", **options).__enter__()
    with Harness("sandbox", **options) as gui:
        assert gui.run(f'expect the file "{keyfile}" to contain "[mine]"').success
    assert stat.S_IMODE((home / "profiles/sandbox/work").stat().st_mode) == 0o700


def test_a_browser_profile_keeps_its_login():
    with Site() as site:
        login = site.add("<script>document.cookie = 'user=ada'; localStorage.theme = 'dark'</script>")
        page = site.add("<body><script>document.write(`Hello ${document.cookie} ${localStorage.theme}`)</script>")
        for task in (f'go to "{login}"', f'go to "{page}"; expect "Hello user=ada dark"'):
            with Harness("browser", settings={"browser.profile": "work"}) as gui:
                assert gui.run(task).success


def test_a_stored_profile_opens_and_a_bad_one_is_refused(home):
    shutil.copytree(Path(__file__).parents[1] / "samples/profile-v1", home / "profiles/browser/work")
    profile = Profile("browser", "Work")
    assert [cookie["name"] for cookie in profile.saved_cookies()] == ["user"]
    profile.close()
    (profile.root / "version").write_text("2")
    for name, message in {"work": "from a newer", "../work": "Use a name of letters"}.items():
        with pytest.raises(HarnessError, match=message):
            Profile("browser", name)
