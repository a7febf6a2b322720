"""Starting, joining and ending a browser, and all the ways in which one fails."""

import asyncio
import contextlib
import os
import re
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from gui_harness.core.control import Control
from gui_harness.core.errors import ActionFailed, PluginUnavailable, Stopped, UsageError
from gui_harness.desktops.browser.chromium import find_chromium
from gui_harness.desktops.browser.navigation import Navigator
from tests.support.browser import free_port, open_browser
from tests.support.desktop import wait_until
from tests.support.processes import below

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")


def descendants(pid):
    return {process.pid for process in below(pid)}


def about(pid, what):
    try:
        return Path(f"/proc/{pid}/{what}").read_bytes()
    except OSError:
        return b""


def running(pids):
    return [pid for pid in pids if about(pid, "cmdline")]


@contextlib.contextmanager
def watched_browser(work_dir, **settings):
    """A browser, and a function that gives those of its processes whose command holds a word."""
    before = descendants(os.getpid())
    with open_browser(work_dir, **settings) as desktop:
        (driver,) = (pid for pid in descendants(os.getpid()) - before if b"run-driver" in about(pid, "cmdline"))
        yield desktop, lambda word=b"": [pid for pid in descendants(driver) if word in about(pid, "cmdline")]


def test_two_browsers_work_from_any_thread_and_inside_a_running_loop(desktop, tmp_path, user_of):
    def visit(desktop, word):
        user_of(desktop).show(word)
        return user_of(desktop).names()

    async def main():
        with open_browser(tmp_path) as second, ThreadPoolExecutor() as pool:
            return [*pool.map(visit, (desktop, second), "AB"), visit(second, "C")]

    assert asyncio.run(main()) == [["A"], ["B"], ["C"]]


def test_it_inherits_no_credentials_calls_no_one_and_leaves_nothing(tmp_path, monkeypatch, site):
    for name in ("SOME_API_KEY", "NAMED_BY_THE_USER"):
        monkeypatch.setenv(name, "hunter2")
    logged = f"--log-net-log={tmp_path}/net.json '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'"
    launcher = tmp_path / "launcher"
    launcher.write_text(f'#!/bin/sh\n(env; echo "$@") > {tmp_path}/given\nexec {find_chromium()} "$@" {logged}\n')
    launcher.chmod(0o700)
    with watched_browser(tmp_path, executable=launcher, hidden=["NAMED_BY_THE_USER"]) as (desktop, processes):
        desktop.go_to(site.add("<form><input name=email><input type=password><input name=city></form>"))
        desktop.settle(30)
        started = processes()
    given = (tmp_path / "given").read_text()
    assert "hunter2" not in given
    assert set(re.findall(r'"url":"(https?://[^/]*)', (tmp_path / "net.json").read_text())) == {site.url}
    assert "--remote-debugging-port" not in given
    assert not Path(given.partition("--user-data-dir=")[2].split()[0]).exists()
    wait_until(lambda: not running(started))
    desktop.close()
    with pytest.raises(ActionFailed, match="ended"):
        desktop.capture()


@pytest.mark.parametrize("kill", [os.kill, os.killpg])
def test_no_process_outlives_a_killed_owner(tmp_path, kill):
    script = "from tests.support.browser import open_browser\nwith open_browser('.'): print(flush=True); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    root = Path(__file__).parents[2]
    with subprocess.Popen([sys.executable, "-c", script], cwd=root, start_new_session=True, **pipes) as owner:
        owner.stdout.readline()
        started = descendants(owner.pid)
        kill(owner.pid, signal.SIGKILL)
    assert len(started) > 2
    wait_until(lambda: not running(started), 90)


def test_a_crashed_tab_a_closed_tab_and_a_killed_browser(tmp_path, user_of):
    with watched_browser(tmp_path) as (desktop, processes):
        user = user_of(desktop)
        user.show("One")
        for pid in processes(b"--type=renderer"):
            os.kill(pid, signal.SIGKILL)
        with pytest.raises(ActionFailed, match="tab has crashed"):
            wait_until(lambda: not desktop.capture())
        user.show("Two")
        assert (user.names(), len(desktop.windows())) == (["Two"], 1)

        desktop._connection.run(desktop._connection.front().page.close)
        with pytest.raises(ActionFailed, match="last tab was closed"):
            desktop.capture()
        user.show("Three")
        assert user.names() == ["Three"]

        os.kill(min(processes(b"--remote-debugging-pipe")), signal.SIGKILL)
        with pytest.raises(ActionFailed, match="browser has ended"):
            wait_until(lambda: not desktop.capture())
        with pytest.raises(ActionFailed, match="browser has ended"):
            desktop.windows()


def test_a_second_tab_is_opened_when_the_one_for_a_crashed_tab_never_answers(tmp_path, user_of, monkeypatch):
    new_tab, calls = Navigator.new_tab, []

    async def failing_once(navigator):
        calls.append(navigator)
        if len(calls) == 1:
            raise TimeoutError
        await new_tab(navigator)

    with watched_browser(tmp_path) as (desktop, processes):
        user = user_of(desktop)
        user.show("One")
        for pid in (renderers := processes(b"--type=renderer")):
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        with pytest.raises(ActionFailed, match="tab has crashed"):
            wait_until(lambda: not desktop.capture())
        # Until the browser has reaped its spare process, the second tab could be given that too.
        wait_until(lambda: not any(about(pid, "stat") for pid in renderers))
        monkeypatch.setattr(Navigator, "new_tab", failing_once)
        user.show("Two")
        assert (user.names(), len(calls)) == (["Two"], 2)


@contextlib.contextmanager
def impatient(desktop):
    """Only the call that is meant to fail gets a short limit, as a busy machine could miss it anywhere."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(desktop._connection, "timeout", 1)
        yield


def test_a_page_stuck_in_a_loop_can_be_stopped_and_left(tmp_path, user_of):
    control = Control()
    with open_browser(tmp_path, control=control) as desktop:
        user = user_of(desktop)
        user.show("<title>Loop</title><button onclick='for (;;);'>Spin</button>")
        middle = user.find("Spin").box.center
        with impatient(desktop), pytest.raises(ActionFailed, match="did not answer in 1 s"):
            desktop.click(middle)
        user.await_title("Loop")
        control.stop()
        with pytest.raises(Stopped):
            desktop.page_elements()
        control.reset()
        user.show("Free")
        assert user.names() == ["Free"]


def test_a_page_that_cannot_be_reached(user, site):
    with pytest.raises(ActionFailed, match="ERR_CONNECTION_REFUSED") as refusal:
        user.desktop.go_to(f"http://me:hunter2@127.0.0.1:{free_port()}/?token=hunter2")
    assert "hunter2" not in str(refusal.value)
    with pytest.raises(ActionFailed, match="ERR_FILE_NOT_FOUND"):
        user.desktop.go_to("file:///no/such/page.html")
    user.show("Here")
    release = threading.Event()
    with impatient(user.desktop), pytest.raises(ActionFailed, match="no answer in 1 s"):
        user.desktop.go_to(site.add(lambda: release.wait() and ""))
    assert user.names() == ["Here"]
    release.set()


def test_a_joined_browser_is_left_running(tmp_path, site, user_of):
    flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-sync"
    command = [find_chromium(), *flags.split(), "--disable-component-update", *["--no-sandbox"] * (os.geteuid() == 0)]
    command += ["--remote-debugging-port=0", f"--user-data-dir={tmp_path}/profile", site.add("<input aria-label=A>")]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as chromium:
        try:
            announced = tmp_path / "profile/DevToolsActivePort"
            port = wait_until(lambda: announced.exists() and announced.read_text().split(), 90)[0]
            with open_browser(tmp_path, f"127.0.0.1:{port}") as desktop:
                user_of(desktop).click("A")
                desktop.type_text("kept")
                frame = desktop.capture()
                assert frame.pixels.shape[:2] == (frame.box.height, frame.box.width)
                desktop.go_to(site.add("x", headers={"Content-Disposition": "attachment; filename=got.txt"}))
                wait_until(lambda: desktop.read_file("got.txt") == b"x")
            with open_browser(tmp_path, port) as desktop:
                assert user_of(desktop).find("A").value == "kept"
        finally:
            chromium.terminate()


def test_what_is_not_a_browser_is_refused(tmp_path, site):
    threads = threading.active_count()
    with pytest.raises(UsageError, match="--remote-debugging-port"), open_browser(tmp_path, str(free_port())):
        pass
    with pytest.raises(UsageError, match="No browser answers"), open_browser(tmp_path, site.url):
        pass
    with pytest.raises(UsageError, match="did not start"), open_browser(tmp_path, executable="false"):
        pass
    with pytest.raises(PluginUnavailable, match="no such program"), open_browser(tmp_path, executable="/no/such"):
        pass
    wait_until(lambda: threading.active_count() <= threads)
