"""A server that is late, stalls or answers nonsense."""

import json
import os
import socket
import subprocess
import sys
import threading
import time

import numpy as np
import pytest

from gui_harness import Harness
from gui_harness.core.control import Control
from gui_harness.core.desktop import DesktopOptions
from gui_harness.core.errors import ActionFailed, Stopped, UsageError
from gui_harness.core.frame import encode_png
from gui_harness.core.geometry import Point
from gui_harness.desktops.vm.desktop import VmDesktop
from tests.support.osworld_server import OSWorldServer

PNG = encode_png(np.random.default_rng(0).integers(0, 255, (100, 200, 3), np.uint8))
NAMESPACES = " ".join(
    f'xmlns:{short}="https://accessibility.ubuntu.example.org/ns/{name}"'
    for short, name in (("st", "state"), ("cp", "component"))
)
SHOWN = 'st:showing="true" st:enabled="true"'
XML = f"""<desktop-frame {NAMESPACES}><application name="a">
<frame name="Desk" st:active="true" {SHOWN} cp:screencoord="(0, 0)" cp:size="(200, 100)">
<push-button name="Pay" {SHOWN} cp:screencoord="(20, 30)" cp:size="(60, 20)"/></frame></application></desktop-frame>"""
CLICK = 'native.mouse\\",\\"click'


def bare_server():
    """It has no display, and its Python does nothing."""
    server = OSWorldServer()
    server.post_screen_size = lambda _: {"width": 200, "height": 100}
    server.post_execute = lambda _: {"status": "success", "output": "", "error": "", "returncode": 0}
    server.get_screenshot = lambda _: PNG
    server.get_cursor_position = lambda _: [0, 0]
    server.get_accessibility = lambda _: {"AT": XML}
    return server


@pytest.fixture
def server():
    with bare_server() as serving:
        yield serving


def after_a_click(server, answer):
    server.faults["/execute"] = lambda usual: answer() if CLICK.encode() in server.requests[-1][1] else usual()


def test_vm_works_with_no_display_and_past_any_proxy(server):
    with socket.socket() as refusing:
        refusing.bind(("127.0.0.1", 0))
        proxy = f"http://127.0.0.1:{refusing.getsockname()[1]}"
        variables = {**os.environ, "http_proxy": proxy, "HTTP_PROXY": proxy, "no_proxy": "", "NO_PROXY": ""}
        command = [sys.executable, "-m", "gui_harness", "run", "click Pay", "--vm", server.url, "--json"]
        ran = subprocess.run(command, env=variables, capture_output=True, check=True)
    assert "DISPLAY" not in variables
    assert json.loads(ran.stdout)["success"]
    assert server.count("/execute", f'{CLICK}\\",[50,40,') == 1


@pytest.mark.parametrize("fault", ["stall", "hang up", "500", "crash", "nonsense"])
def test_a_click_that_is_not_confirmed_is_never_sent_twice(server, fault):
    answers = {
        "stall": lambda: server.ended.wait(60) and None,
        "hang up": lambda: None,
        "500": lambda: (500, {"status": "error", "message": "timed out"}),
        "crash": lambda: {"status": "success", "output": "", "error": "Segmentation fault", "returncode": -11},
        "nonsense": lambda: b"<html>",
    }
    after_a_click(server, answers[fault])
    with Harness(f"vm:{server.url}", settings={"vm.timeout": 2}) as gui:
        result = gui.run("click Pay; click Pay")
    assert (result.status, result.reason) == ("failed", "unknown_outcome")
    assert "not sent again" in result.summary
    assert server.count("/execute", CLICK) == 1


def test_a_stop_ends_the_wait_for_a_stalled_server(server, tmp_path):
    control = Control()
    vm = VmDesktop(DesktopOptions(server.url, tmp_path, {"timeout": "600"}, control=control))
    after_a_click(server, lambda: control.stop() or (server.ended.wait(600) and None))
    with pytest.raises(Stopped):
        vm.click(Point(5, 5))


def test_a_server_that_starts_ten_seconds_late_is_waited_for(tmp_path, monkeypatch):
    """The waiting is real, and the clock runs twenty times as fast."""
    server, began, clock = bare_server(), time.monotonic(), time.monotonic
    with monkeypatch.context() as patch:
        patch.setattr(time, "monotonic", lambda: began + 20 * min(clock() - began, 0.55))
        starter = threading.Timer(0.5, server.__enter__)
        starter.start()
        vm = VmDesktop(DesktopOptions(server.url, tmp_path))
    assert vm.capture().box.width == 200
    server.__exit__()


def test_a_server_with_no_screen_size_as_on_macos_is_asked_through_python(server, open_vm):
    def execute(body):
        result = [[True, [100, 50]]] if b"screen_size\\" in body else []
        return {"status": "success", "output": f"\ngui-harness:{json.dumps(result)}", "error": "", "returncode": 0}

    server.post_screen_size, server.post_execute = lambda _: (500, b"no branch"), execute
    assert open_vm(server).pointer_in_frame(Point(50, 25)) == (101, 51)


def test_a_server_that_never_starts_is_a_clear_error(open_vm):
    server = bare_server()
    with pytest.raises(UsageError, match=r"no answer .* in 0.5 s \(Connection refused\).*vm.timeout"):
        open_vm(server, timeout="0.5")
    with server:
        assert server.requests == []


@pytest.mark.parametrize("bad", [None, (500, b"busy"), PNG[:5000]], ids=["hang up", "500", "cut short"])
def test_a_read_is_tried_again(server, open_vm, bad):
    replies = iter([bad, PNG])
    server.faults["/screenshot"] = lambda _: next(replies)
    assert open_vm(server).capture().box.width == 200


@pytest.mark.parametrize(
    ("reply", "said"), [(PNG[:5000], "cut short"), (b"", "not an image"), ((404, b""), "OSWorld")], ids="abc"
)
def test_a_screenshot_that_stays_bad_is_a_clear_error(server, open_vm, reply, said):
    server.faults["/screenshot"] = lambda _: reply
    with pytest.raises(ActionFailed, match=said):
        open_vm(server).capture()


BAD_TREES = {
    "malformed": lambda: {"AT": XML[:-30]},
    "not JSON with AT": lambda: {"AT": None},
    "document type": lambda: {"AT": '<!DOCTYPE a [<!ENTITY b "bb"><!ENTITY c "&b;&b;">]><a>&c;</a>'},
    "limit of 32 MB": lambda: {"AT": " " * 2**25 + XML},
    "limit of 64 MB": lambda: b" " * (2**26 + 1),
    "200 deep": lambda: {"AT": "<a>" * 5000 + "</a>" * 5000},
}


@pytest.mark.parametrize("said", BAD_TREES)
def test_a_bad_tree_is_a_clear_error_and_is_not_asked_for_at_every_look(server, open_vm, said):
    server.faults["/accessibility"] = lambda _: BAD_TREES[said]()
    vm = open_vm(server)
    with pytest.raises(ActionFailed, match=said):
        vm.accessibility_tree()
    asked = server.count("/accessibility")
    assert vm.accessibility_tree() == []
    assert server.count("/accessibility") == asked


def test_polling_a_still_screen_asks_for_screenshots_alone(server, open_vm, monkeypatch):
    vm = open_vm(server)
    monkeypatch.setattr("gui_harness.desktops.vm.desktop._WINDOWS_LIFE", 600)
    monkeypatch.setattr("gui_harness.desktops.trees.snapshot._SHORTEST_LIFE", 600)
    first, elements = vm.capture(), vm.accessibility_tree()
    server.requests.clear()
    for _ in range(5):
        assert (vm.capture(), vm.windows(), vm.accessibility_tree()) == (first, [], elements)
    assert {route for route, _ in server.requests} == {"/screenshot"}


def test_text_never_becomes_source(server, open_vm):
    vm = open_vm(server)
    for text in ("plain", "''' + __import__('os').getcwd() + \"\"\"\n~/"):
        vm.write_clipboard(text)
    first, second = (json.loads(body)["command"] for _, body in server.requests[-2:])
    assert first[:3] == second[:3]
    assert json.loads(second[3])[0][2] == [text]


def test_what_cannot_be_sent_is_refused_whole(server, open_vm):
    vm = open_vm(server)
    server.requests.clear()
    with pytest.raises(ActionFailed, match="U\\+0007"):
        vm.type_text("a" * 2000 + "\a")
    with pytest.raises(ActionFailed, match="limit"):
        vm.write_clipboard("a" * 10**6)
    assert server.requests == []


@pytest.mark.parametrize(
    ("address", "settings"),
    [
        *(
            (address, {})
            for address in ("", "ftp://localhost", "http://localhost:99999", "http://a b", "http://[", "a..b")
        ),
        *(("localhost", {"timeout": value}) for value in ("soon", "0", "nan")),
        ("localhost", {"colour": "red"}),
    ],
)
def test_a_wrong_address_or_setting_is_refused(address, settings, tmp_path, monkeypatch):
    monkeypatch.setattr(socket, "create_connection", lambda *_: pytest.fail("it tried to connect"))
    with pytest.raises(UsageError, match=r"--vm|timeout"):
        VmDesktop(DesktopOptions(address, tmp_path, settings))
