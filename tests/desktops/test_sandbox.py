import asyncio
import os
import re
import signal
import socket
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from gui_harness.core.errors import ActionFailed, UsageError
from gui_harness.core.geometry import Point
from gui_harness.core.keys import parse_chord
from gui_harness.desktops.x11.connection import Address, Connection
from tests.support.desktop import open_sandbox, start, wait_until
from tests.support.probe_page import ProbePage

AGENT = """
import sys, time
from tests.support.desktop import open_sandbox, start
with open_sandbox(sys.argv[1]) as desktop:
    start(desktop, "mousepad")
    # One that slips away: a session of its own, no parent, and deaf to SIGTERM.
    desktop.run_shell("setsid sh -c 'trap \\"\\" TERM; sleep 600' >/dev/null 2>&1 &", 30)
    print(desktop.environment["XDG_RUNTIME_DIR"], flush=True)
    sys.stdin.read()
"""


def processes_of(folder):
    found = {}
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if os.fsencode(folder) in (process / "environ").read_bytes() + (process / "cmdline").read_bytes():
                found[int(process.name)] = (process / "comm").read_text().strip()
        except OSError:
            continue
    return found


@pytest.fixture(scope="module")
def work_dir(tmp_path_factory):
    return tmp_path_factory.mktemp("wörk dir")


@pytest.fixture(scope="module")
def desktop(work_dir):
    with open_sandbox(work_dir) as sandbox:
        yield sandbox


@pytest.mark.parametrize("ending", ["closed", "killed", "killed with its group"])
def test_nothing_is_left_behind(tmp_path, ending):
    command = [sys.executable, "-c", AGENT, tmp_path]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=Path(__file__).parents[2], start_new_session=True, **pipes) as agent:
        folder = Path(agent.stdout.readline().strip()).parent
        wait_until(lambda: {"Xvfb", "openbox", "mousepad", "sleep"} <= set(processes_of(folder).values()))
        if ending == "closed":
            assert agent.communicate()[0] == ""
            assert (processes_of(folder), folder.exists()) == ({}, False)
        else:
            (os.kill if ending == "killed" else os.killpg)(agent.pid, signal.SIGKILL)
    wait_until(lambda: not processes_of(folder) and not folder.exists())


def test_several_work_at_once_and_outlive_the_threads_that_opened_them(tmp_path):
    sizes = [(640 + 16 * number, 480) for number in range(3)]
    managers = [open_sandbox(tmp_path, size=f"{width}x{height}") for width, height in sizes]
    with ThreadPoolExecutor(3) as pool:
        desktops = list(pool.map(lambda manager: manager.__enter__(), managers))

    async def look():
        start(desktops[1], "xterm")
        return [(desktop.capture().box[2:], len(desktop.windows())) for desktop in desktops]

    try:
        assert asyncio.run(look()) == list(zip(sizes, [0, 1, 0], strict=True))
        assert not {"DISPLAY", "XAUTHORITY"} & os.environ.keys()
    finally:
        for manager in managers:
            manager.__exit__(None, None, None)


def test_the_display_needs_its_cookie_and_has_no_tcp_port(desktop, tmp_path, capfd):
    name = desktop.environment["DISPLAY"]
    (tmp_path / "empty").touch()
    with pytest.raises(UsageError, match="XAUTHORITY"):
        Connection(Address(name, str(tmp_path / "empty")))
    assert capfd.readouterr().out == ""
    server = next(pid for pid, comm in processes_of(desktop.environment["XAUTHORITY"]).items() if comm == "Xvfb")
    assert psutil.Process(server).net_connections("inet") == []


def test_programs_get_their_own_home_and_no_credentials(tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "leak")
    monkeypatch.setenv("WAYLAND_DISPLAY", "leak")
    monkeypatch.setenv("ORDINARY", "kept")
    with open_sandbox(tmp_path) as desktop:
        variables = desktop.run_shell("env; locale charmap; echo own > ~/mark", 30).output
        assert desktop.read_file("~/mark") == b"own\n"
    assert "leak" not in variables
    assert "ORDINARY=kept" in variables
    assert f"HOME={Path.home()}\n" not in variables
    assert variables.endswith("UTF-8\n")


def test_menus_and_dialogs_are_listed_with_their_owner(desktop):
    editor = start(desktop, "Mousepad")
    assert (editor.app, editor.kind) == ("Mousepad", "normal")
    assert editor.outer.encloses(editor.box)
    assert editor.outer.y0 < editor.box.y0
    desktop.press(parse_chord("alt+f"))
    menu = wait_until(lambda: next((w for w in desktop.windows() if w.kind == "popup"), None))
    assert (menu.owner, menu.pid) == (editor.id, editor.pid)
    desktop.press(parse_chord("escape"))
    desktop.press(parse_chord("ctrl+o"))
    dialog = wait_until(lambda: next((w for w in desktop.windows() if w.kind == "dialog" and w.focused), None))
    assert (dialog.owner, dialog.modal) == (editor.id, True)
    os.kill(editor.pid, signal.SIGTERM)
    wait_until(lambda: not desktop.windows())


def test_long_text_goes_through_the_clipboard_and_back(desktop, work_dir):
    text = "".join(f"{number} Привет 你好\n" for number in range(15000))
    file = work_dir / "long.txt"
    file.touch()
    editor = start(desktop, "mousepad", file)
    desktop.write_clipboard(text)
    desktop.press(parse_chord("ctrl+v"))
    wait_until(lambda: desktop.windows()[-1].title.startswith("*"))
    desktop.write_clipboard("")
    for chord in ("ctrl+s", "ctrl+a", "ctrl+c"):
        desktop.press(parse_chord(chord))
    wait_until(lambda: file.read_bytes() == text.encode() and desktop.read_clipboard() == text)
    desktop.command_window(editor.id, "close")
    wait_until(lambda: not desktop.windows())


def test_a_drag_moves_text_between_gtk_widgets(desktop, work_dir):
    script = Path(__file__).with_name("gtk_drop.py")
    window = start(desktop, "/usr/bin/python3", script)
    desktop.drag(Point(window.box.x0 + 40, window.box.center.y), Point(window.box.x1 - 40, window.box.center.y))
    wait_until(lambda: desktop.read_file("dropped.txt") == b"parcel")
    wait_until(lambda: not desktop.windows())


def test_calc_opens_with_nothing_in_the_way(desktop, work_dir):
    start(desktop, "calc")
    wait_until(lambda: [w.title.replace("—", "-") for w in desktop.windows()] == ["Untitled 1 - LibreOffice Calc"], 120)
    desktop.type_text("Ωmega ж\n")
    desktop.press(parse_chord("ctrl+s"))
    wait_until(lambda: any(w.kind == "dialog" and w.focused for w in desktop.windows()), 120)
    desktop.type_text("sheet\n")

    def saved():
        try:
            with zipfile.ZipFile(work_dir / "sheet.ods") as sheet:
                return "Ωmega ж" in sheet.read("content.xml").decode()
        except (OSError, zipfile.BadZipFile):
            return False

    wait_until(saved, 60)


def test_chromium_takes_a_click_on_the_second_monitor_at_twice_the_scale_and_calls_no_other_host(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with open_sandbox(tmp_path, size="2400x900", scale=2, cdp_port=port) as desktop, ProbePage(desktop) as page:
        monitors = "xrandr --setmonitor left 800/200x900/200+0+0 screen --setmonitor right 1600/400x900/200+800+0 none"
        assert desktop.run_shell(monitors, 30).exit_code == 0
        start(desktop, "chromium", "--window-position=500,0", f"--log-net-log={tmp_path}/net.json", page.url)
        target = page.find("bin")
        assert (target.width, target.x0 > 1400) == (280, True)
        desktop.click(target.center)
        page.expect("click bin")
        socket.create_connection(("127.0.0.1", port)).close()
        assert desktop.environment["GUI_AGENT_CDP_URL"].endswith(f":{port}")
        desktop.command_window(desktop.windows()[0].id, "close")
        wait_until(lambda: "chromium" not in processes_of(tmp_path).values())
    assert set(re.findall(r'"url":"https?://([^:/"]+)', (tmp_path / "net.json").read_text())) == {"127.0.0.1"}


def test_a_display_that_dies_gives_a_clear_error(tmp_path):
    with open_sandbox(tmp_path) as desktop, desktop.claim(print):
        desktop.type_text("ж")
        desktop.write_clipboard("text")
        authority = desktop.environment["XAUTHORITY"]
        os.kill(next(pid for pid, name in processes_of(authority).items() if name == "Xvfb"), signal.SIGTERM)
        wait_until(lambda: "Xvfb" not in processes_of(authority).values())
        actions = [desktop.capture, desktop.windows, desktop.read_clipboard, lambda: desktop.click(Point(1, 1))]
        for action in (*actions, lambda: desktop.type_text("a"), lambda: desktop.write_clipboard("a")):
            with pytest.raises(ActionFailed, match="has closed"):
                action()


@pytest.mark.parametrize(
    "setting",
    [
        {"size": "big"},
        {"size": "0x0"},
        {"size": "99999x800"},
        {"scale": "1.5"},
        {"theme": "x"},
        {"cdp_port": "0"},
        {"x": ""},
    ],
)
def test_a_wrong_setting_is_refused(tmp_path, setting):
    with pytest.raises(UsageError, match=next(iter(setting))), open_sandbox(tmp_path, **setting):
        pass


def test_missing_programs_are_named_with_the_command_that_installs_them(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(UsageError, match="apt-get install xvfb openbox dbus"), open_sandbox(tmp_path):
        pass


def test_a_server_that_cannot_start_is_quoted(tmp_path, monkeypatch):
    (tmp_path / "Xvfb").write_text("#!/bin/sh\necho no screens found >&2; exit 1\n")
    (tmp_path / "Xvfb").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    with pytest.raises(UsageError, match="no screens found"), open_sandbox(tmp_path):
        pass
