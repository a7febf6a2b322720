"""`local` on a Wayland login: GNOME's compositor with no screen, through its real portal and consent dialog."""

import json
import re
import stat

import pytest

from gui_harness import Harness
from gui_harness.core.errors import UsageError
from gui_harness.core.geometry import Box, Point
from gui_harness.desktops.diagnosis import diagnose
from gui_harness.desktops.wayland.portal import token_file
from tests.support.desktop import wait_until
from tests.support.desktop_contract import FrameContract, InputContract, ProgramContract
from tests.support.gnome import gnome
from tests.support.probe_page import ProbePage
from tests.support.screens import FORM, NAME, SCREENS, doctor, fill_the_awkward_form

pytestmark = pytest.mark.heavy
AGREE = ("Allow remote interaction", "Share")


def visit(gui, login, file):
    login.start(*FORM, file)
    result = gui.replay(SCREENS / "visit.flow", variables={"name": NAME})
    assert result.status == "verified", result.summary
    assert json.loads(file.read_text()) == {"name": NAME, "country": "Japan", "parking": True}
    return gui.locate("the Save button")


def test_the_flow_passes_by_the_accessibility_tree(tmp_path):
    with gnome(tmp_path) as login, login.answering(*AGREE), Harness("local", timeout=60) as gui:
        assert "accessibility" in visit(gui, login, tmp_path / "visit.json").evidence
        assert gui.run('expect the window "Visitor"').success
        assert diagnose()[0].ok


def test_the_awkward_form_and_its_dialog_in_mid_text(tmp_path):
    with gnome(tmp_path) as login, login.answering(*AGREE), Harness("local", timeout=60) as gui:
        login.start(*FORM, tmp_path / "visit.json", "awkward")
        fill_the_awkward_form(gui, tmp_path / "visit.json")
        assert "another window took the keyboard" in gui.run('type "Oh! no way" into the Name field').summary


@pytest.mark.parametrize("logical", [True, False])
def test_the_flow_passes_on_a_scaled_monitor(tmp_path, logical):
    with gnome(tmp_path, ["1600x1200"], logical=logical) as login:
        login.arrange(("Meta-0", 0, 2))
        with login.answering(*AGREE), Harness("local", timeout=60) as gui:
            assert gui.observe().frame.box == Box(0, 0, 1600, 1200)
            assert "accessibility" in visit(gui, login, tmp_path / "visit.json").evidence


def test_the_flow_passes_on_the_second_of_two_monitors_of_different_scales(tmp_path):
    with gnome(tmp_path, ["1600x1200", "800x600"], logical=True) as login:
        login.arrange(("Meta-0", 800, 2), ("Meta-1", 0, 1))
        with login.answering("every monitor", *AGREE), Harness("local", timeout=60) as gui:
            assert gui.observe().frame.box == Box(0, 0, 3200, 1200)
            gui.session.desktop.hover(Point(2400, 600))
            assert visit(gui, login, tmp_path / "visit.json").x > 1600


def test_a_refused_consent_is_said(tmp_path):
    with gnome(tmp_path) as login, login.answering("Cancel"), pytest.raises(UsageError, match=r"refused.*--sandbox"):
        Harness("local").__enter__()


@pytest.mark.parametrize(("answers", "words"), [(AGREE, "1000x700"), (("Cancel",), "refused")])
def test_doctor_tries_the_portal(tmp_path, answers, words):
    with gnome(tmp_path) as login, login.answering(*answers):
        works, said = doctor("local")
    assert (works, words in said) == (answers == AGREE, True), said


def test_ending_the_sharing_stops_the_run(tmp_path):
    def withdraw(event):
        if event.kind == "step_started":
            # mutter alone has no top bar to click, so this is the signal that the portal would send.
            portal, closed = gui.session.desktop._portal, "org.freedesktop.portal.Session.Closed"
            login.run("gdbus", "emit", "--session", "-d", portal._bus.name, "-o", portal._session, "-s", closed)

    with gnome(tmp_path) as login, login.answering(*AGREE), Harness("local", on_event=withdraw) as gui:
        result = gui.run("wait 60 seconds")
    assert result.reason == "stopped"
    assert "sharing of the screen was ended" in result.summary


def test_consent_is_asked_for_once(tmp_path):
    with gnome(tmp_path) as login:
        if re.search("each time", diagnose()[0].detail):
            pytest.skip("this portal is older than 1.17, and cannot remember")
        with login.answering(*AGREE), Harness("local"):
            assert stat.S_IMODE(token_file().stat().st_mode) == 0o600
        for _ in range(2):
            with Harness("local") as gui:
                assert gui.run("press shift").success


class TestContract(FrameContract, InputContract, ProgramContract):
    @pytest.fixture(scope="class")
    def work_dir(self, tmp_path_factory):
        return tmp_path_factory.mktemp("work")

    @pytest.fixture(scope="class")
    def login(self, work_dir):
        with gnome(work_dir) as login:
            yield login

    @pytest.fixture(scope="class")
    def desktop(self, login, work_dir):
        with login.answering(*AGREE), Harness("local", work_dir=work_dir) as gui:
            yield gui.session.desktop

    @pytest.fixture(scope="class")
    def probe(self, login, desktop):
        with ProbePage(desktop) as page:
            login.start(*login.chromium(), "--ozone-platform=wayland", page.url)
            wait_until(lambda: page.find("pad"))
            yield page
