"""The `rdp` desktop, through FreeRDP's client against xrdp."""

import contextlib

import psutil
import pytest

from gui_harness import Harness
from gui_harness.core.desktop import DesktopOptions
from gui_harness.core.errors import UsageError
from gui_harness.desktops.remote.rdp import RdpDesktop
from tests.support.desktop import start
from tests.support.desktop_contract import FrameContract, InputContract
from tests.support.probe_page import ProbePage
from tests.support.screens import (
    PASSWORD,
    Link,
    doctor,
    fill_the_awkward_form,
    record_a_visit,
    tigervnc,
    visitor_form,
    xrdp,
)

pytestmark = pytest.mark.heavy
SECRETS = {"RDP_PASSWORD": PASSWORD}


@contextlib.contextmanager
def serving(folder, **how):
    with tigervnc(folder) as sandbox:
        sandbox.rdp_port, fingerprint = xrdp(sandbox, folder, **how)
        sandbox.arguments = {"secrets": SECRETS, "settings": {"rdp.certificate": fingerprint, "rdp.size": "1000x700"}}
        sandbox.spec = f"rdp:ada@127.0.0.1:{sandbox.rdp_port}"
        yield sandbox


@pytest.fixture
def server(tmp_path):
    with serving(tmp_path) as sandbox:
        yield sandbox


@pytest.mark.parametrize("delay", [0, 0.15])
def test_the_flow_passes(server, tmp_path, delay):
    with visitor_form(server, tmp_path / "visit.json"), contextlib.closing(Link(server.rdp_port, delay)) as link:
        record_a_visit(f"rdp:ada@127.0.0.1:{link.port}", tmp_path / "visit.json", **server.arguments)


def test_doctor_tries_the_server_and_says_what_is_missing(server):
    trusted = f"rdp.certificate={server.arguments['settings']['rdp.certificate']}"
    assert doctor(server.spec, "--secret", "RDP_PASSWORD", "--set", trusted, **SECRETS)[0]
    works, said = doctor(server.spec, "--secret", "RDP_PASSWORD", **SECRETS)
    assert (works, "rdp.certificate" in said) == (False, True)


def test_the_awkward_form(server, tmp_path):
    with visitor_form(server, tmp_path / "visit.json", "awkward"), Harness(server.spec, **server.arguments) as gui:
        # RDP's clipboard has Windows's line breaks, and it is up to the server to turn them back.
        fill_the_awkward_form(gui, tmp_path / "visit.json", ("\r\n", "\n"))


@pytest.mark.parametrize(("settings", "message"), [({}, "not trusted"), ({"certificate": "ab" * 32}, "not the one")])
def test_an_unknown_certificate_is_refused_with_the_way_to_trust_it(server, tmp_path, settings, message):
    fingerprint = server.arguments["settings"]["rdp.certificate"].replace(":", "").lower()
    with pytest.raises(UsageError, match=f"{message}.*--set rdp.certificate={fingerprint}"):
        RdpDesktop(DesktopOptions(server.spec.removeprefix("rdp:"), tmp_path, settings, secret=SECRETS.get))


def test_the_password_is_in_no_command_line_or_environment_and_nothing_is_left(server):
    before = set(psutil.Process().children(recursive=True))
    with Harness(server.spec, **server.arguments):
        started = set(psutil.Process().children(recursive=True)) - before
        (client,) = (each for each in started if "freerdp" in each.name())
        assert PASSWORD not in f"{client.cmdline()}{client.environ()}"
    assert not client.is_running()


def test_a_link_that_breaks_at_a_key_gives_an_unknown_outcome(server):
    link = Link(server.rdp_port)
    with contextlib.closing(link), Harness(f"rdp:ada@127.0.0.1:{link.port}", **server.arguments) as gui:
        assert gui.run("press f3; wait 1 second").status == "done"
        link.breaks_at = lambda data: True
        assert gui.run("press f2; wait 1 second").reason == "unknown_outcome"
        link.breaks_at = lambda data: False
        assert gui.run("press f3").status == "done"


def test_a_server_that_spoils_a_paste_fails_the_step(tmp_path):
    with (
        serving(tmp_path, unicode_clipboard=False) as server,
        visitor_form(server, tmp_path / "visit.json"),
        Harness(server.spec, **server.arguments) as gui,
    ):
        result = gui.run('type "Иванова" into the Name field')
    assert result.status == "failed"
    assert "past" in result.summary


class TestContract(FrameContract, InputContract):
    @pytest.fixture(scope="class")
    def served(self, tmp_path_factory):
        with serving(tmp_path_factory.mktemp("rdp")) as sandbox:
            yield sandbox

    @pytest.fixture(scope="class")
    def desktop(self, served):
        with Harness(served.spec, **served.arguments) as gui:
            yield gui.session.desktop

    @pytest.fixture(scope="class")
    def probe(self, served, desktop):
        with ProbePage(desktop) as page:
            start(served, "chromium", page.url)
            page.await_pointer()
            yield page
