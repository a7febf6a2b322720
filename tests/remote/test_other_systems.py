"""macOS and Windows, against stand-ins that follow their libraries' documentation. Neither system runs here."""

import ast
import ctypes
import json
import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import MagicMock, call

import numpy as np
import pytest

from gui_harness.core.control import Control
from gui_harness.core.desktop import DesktopOptions
from gui_harness.core.element import Window
from gui_harness.core.errors import ActionFailed, UsageError
from gui_harness.core.frame import Frame, encode_png
from gui_harness.core.geometry import Box, Point
from gui_harness.core.keys import parse_chord
from gui_harness.desktops import native, programs
from gui_harness.desktops.diagnosis import diagnose
from gui_harness.desktops.local import open_local
from gui_harness.desktops.lock import exclusive
from gui_harness.desktops.native import applications, beneath, darwin_windows, keys, mouse, processes, win32_windows
from gui_harness.desktops.portable import camera, keyboard, scanning
from gui_harness.desktops.relayed import windows_from
from gui_harness.desktops.shortcuts import on_macos
from gui_harness.desktops.space import Space
from gui_harness.desktops.trees.outline import Outline, role_number, state_bits
from gui_harness.desktops.trees.snapshot import Sight, Snapshots
from gui_harness.desktops.vm import screenshots, wire
from gui_harness.desktops.vm.fed import FedDesktop

NOISE = np.random.default_rng(0).integers(0, 255, (600, 800, 3), np.uint8)


@pytest.fixture
def become(monkeypatch):
    def becoming(system):
        libraries = MagicMock()
        monkeypatch.setattr(sys, "platform", system)
        monkeypatch.setattr(ctypes, "windll", libraries.windll, raising=False)
        monkeypatch.setattr(ctypes, "WINFUNCTYPE", ctypes.CFUNCTYPE, raising=False)
        for name in ("pyautogui", "pyperclip", "Quartz", "AppKit", "ApplicationServices"):
            monkeypatch.setitem(sys.modules, name, getattr(libraries, name))
        return libraries

    return becoming


@pytest.mark.parametrize(
    ("written", "pressed"),
    {
        "ctrl+shift+s": "shift+super+s",
        "ctrl+tab": "ctrl+tab",
        "ctrl+end": "super+down",
        "ctrl+backspace": "alt+backspace",
        "ctrl+cmd+f": "ctrl+super+f",
        "shift+insert": "super+v",
        "alt+f4": "alt+f4",
    }.items(),
)
def test_ctrl_is_cmd_on_macos(written, pressed):
    assert str(on_macos(parse_chord(written))) == pressed


def test_a_terminal_keeps_its_ctrl():
    assert str(on_macos(parse_chord("ctrl+c"), in_terminal=True)) == "ctrl+c"


def test_a_retina_screen_with_a_monitor_to_its_left(become, monkeypatch):
    darwin = SimpleNamespace(IMAGE_OPTIONS=0b10011, kCGWindowImageNominalResolution=0b10000)
    screens = MagicMock(monitors=[{"left": -100, "top": 0, "width": 400, "height": 300}])
    screens.__enter__.return_value, screens.grab.return_value = screens, np.zeros((600, 800, 4), np.uint8)
    become("darwin")
    monkeypatch.setitem(sys.modules, "mss.darwin", darwin)
    monkeypatch.setattr(camera.mss, "MSS", lambda: screens)
    _, space = camera.grab()
    assert darwin.IMAGE_OPTIONS == 0b11
    assert (space.to_input(Point(0, 0)), space.to_input(Point(799, 599))) == ((-100, 0), (299, 299))
    assert space.box_to_frame(Box(0, 10, 50, 20)) == Box(200, 20, 300, 40)


def test_a_tree_in_logical_points_is_fitted_to_its_window_at_150_percent():
    """The second window's numbers fit at no scale, so it is left to the pixels."""
    windows = [
        Window(n, "", "", box, box, pid=n) for n, box in ((1, Box(150, 150, 450, 450)), (2, Box(500, 0, 800, 300)))
    ]
    button = Outline(role_number("button"), state_bits(["enabled"]), "OK", (120, 120, 40, 20))
    tops = [
        Outline(0, 0, "", box, pid=n, children=[button]) for n, box in ((1, (95, 100, 210, 205)), (2, (0, 0, 90, 90)))
    ]
    screen = Box(0, 0, 800, 600)
    sight = Sight(Frame(NOISE), Space(screen, screen), tuple(windows))
    (element,) = Snapshots(lambda _: sight, lambda _: tops).elements()
    assert (element.name, element.box, element.window) == ("OK", Box(180, 180, 240, 210), 1)


def test_an_element_whose_tree_was_not_read_is_not_taken_for_gone():
    screen = Box(0, 0, 800, 600)
    sight = Sight(Frame(NOISE), Space(screen, screen), (Window(1, "", "", screen, screen, pid=1),))
    top = Outline(0, 0, "", screen, pid=1, children=[Outline(role_number("edit"), 0, "Sum", (9, 9, 80, 20))])
    tops = [top]
    snapshots = Snapshots(lambda _: sight, lambda _: tops)
    (field,) = snapshots.elements()
    top.children.clear()
    snapshots.expire()
    assert field.live.refresh() is None
    top.cut_short = True
    for _ in ("cut short", "no tree at all"):
        with pytest.raises(ActionFailed, match="nothing was confirmed"):
            field.live.refresh()
        tops.clear()


def test_without_the_vms_help_the_pointer_is_erased_and_what_changes_beside_it_is_not():
    def shot(x, *, typed=False):
        pixels = NOISE.copy()
        pixels[100:118, x : x + 8] = 0
        pixels[104:112, x + 12 : x + 20] //= 1 + typed
        return Frame(pixels), screenshots.pointer_box(Point(x, 100))

    eraser = screenshots.PointerEraser()
    first = eraser.erase(*shot(50))
    assert eraser.erase(*shot(300)) is first
    typed = eraser.erase(*shot(300, typed=True)).pixels
    assert set(np.nonzero(typed != NOISE)[1]) == set(range(312, 320))


@pytest.mark.parametrize(
    ("system", "tags"),
    [("windows", "dialog button edit checkbox"), ("macos", "AXWindow AXButton AXTextField AXCheckBox")],
)
def test_the_xml_of_other_systems(system, tags):
    window, button, field, box = tags.split()
    spaces = " ".join(
        f'xmlns:{name[0]}="https://accessibility.{system}.example.org/ns/{name}"' for name in ("state", "component")
    )
    size = 'c:size="(80, 20)"'
    xml = f"""<desktop {spaces}><{window} name="Pay" s:active="true" c:screencoord="(0, 0)" c:size="(400, 300)">
        <{button} name="OK" s:enabled="false" c:screencoord="(10, 10)" {size}/>
        <{button} name="Hidden" s:visible="false" c:screencoord="(100, 10)" {size}/>
        <{field} name="Sum" s:has_keyboard_focus="true" c:screencoord="(10, 40)" {size}>1 &lt; 2</{field}>
        <{box} name="Agree" s:checked="true" c:screencoord="(10.0, 70.0)" {size}/></{window}></desktop>"""
    desktop = FedDesktop(system, Control())
    desktop.feed(encode_png(NOISE), xml)
    assert [(e.role, e.name, e.box.y0, e.value, e.states) for e in desktop.accessibility_tree()] == [
        ("button", "OK", 10, None, {"disabled"}),
        ("field", "Sum", 40, "1 < 2", {"focused", "editable"}),
        ("checkbox", "Agree", 70, None, {"checked"}),
    ]


def test_a_double_click_on_macos_carries_its_count_and_modifiers(become):
    quartz = become("darwin").Quartz
    quartz.kCGEventFlagMaskShift = 1 << 17
    mouse.click(5, 6, "left", 2, ["shift"])
    assert [each.args[2] for each in quartz.CGEventSetIntegerValueField.mock_calls] == [1, 1, 2, 2]
    assert {each.args[1] for each in quartz.CGEventSetFlags.mock_calls} == {1 << 17}


def test_the_wheel_of_windows_turns_by_whole_notches_both_ways(become):
    libraries = become("win32")
    mouse.scroll(5, 6, 1, 2)
    assert libraries.pyautogui.scroll.mock_calls == [call(-240, 5, 6)]
    assert libraries.windll.user32.mouse_event.mock_calls == [call(0x1000, 0, 0, 120, 0)]


@pytest.mark.parametrize(("system", "modifier"), [("win32", "ctrl"), ("darwin", "command")])
def test_text_is_pasted_and_even_a_failure_puts_the_clipboard_and_keys_back(become, system, modifier):
    libraries = become(system)
    libraries.pyperclip.paste.return_value = "mine"
    libraries.pyautogui.press.side_effect = [None, None, OSError]
    with pytest.raises(OSError):
        keys.type_text("<é>\nmore")
    assert libraries.pyperclip.copy.mock_calls == [call("<é>"), call("more"), call("mine")]
    assert libraries.pyautogui.press.mock_calls == [call("v"), call("enter"), call("v")]
    assert libraries.pyautogui.keyUp.mock_calls == [call(modifier)] * 2


def test_the_windows_of_windows(become):
    """From the top: a menu, a modal dialog, a window on another virtual desktop, and the dialog's owner."""
    windll = become("win32").windll
    user32, classes = windll.user32, {1: "#32768", 2: "#32770", 3: "Away", 4: "Notepad"}

    def attribute(handle, which, into, _size):
        if which == 14:
            into._obj.value = handle.value == 3
        else:
            into._obj.left, into._obj.top, into._obj.right, into._obj.bottom = 10, 20, 110, 220
        return 0

    def rectangle(_handle, into):
        into._obj.left, into._obj.top, into._obj.right, into._obj.bottom = 3, 20, 117, 227

    windll.dwmapi.DwmGetWindowAttribute, user32.GetWindowRect = attribute, rectangle
    user32.GetForegroundWindow.return_value = 2
    user32.EnumWindows = lambda note, given: [note(number, given) for number in (1, 2, 3, 4)]
    user32.GetWindow = lambda handle, _owner: 4 * (handle.value == 2)
    user32.GetClassNameW = lambda handle, into, _size: setattr(into, "value", classes[handle.value])
    for function in (user32.GetWindowLongW, user32.IsWindowEnabled, user32.IsZoomed, user32.IsIconic):
        function.return_value = 0
    windll.kernel32.OpenProcess.return_value = 0
    listed = windows_from(json.loads(json.dumps(win32_windows.windows())))
    assert [(w.id, w.kind, w.focused, w.modal) for w in listed] == [
        (4, "normal", False, False),
        (2, "dialog", True, True),
        (1, "popup", False, False),
    ]
    win32_windows.place(4, [100, 100, 300, 300])
    assert user32.MoveWindow.call_args.args[1:] == (93, 100, 214, 207, True)
    windll.shcore.SetProcessDpiAwareness.assert_called_with(2)


def test_the_windows_of_macos(become):
    libraries = become("darwin")
    screen = SimpleNamespace(frame=lambda: ((0, 0), (800, 600)), visibleFrame=lambda: ((0, 70), (800, 505)))
    libraries.AppKit.NSScreen.screens.return_value = [screen]

    def info(number, layer, **more):
        named = {"Number": number, "Layer": layer, "OwnerPID": 9, "Name": "Note", **more}
        bounds = {"X": 0.0, "Y": 25.0, "Width": 800.0, "Height": 505.0}
        return {f"kCGWindow{name}": value for name, value in {**named, "Bounds": bounds}.items()}

    shown = [info(number, layer, IsOnscreen=True) for number, layer in ((1, 101), (2, 20), (3, 0))]
    libraries.Quartz.CGWindowListCopyWindowInfo.return_value = shown
    assert [(w.id, w.kind, w.focused, w.maximized) for w in windows_from(darwin_windows.windows())] == [
        (3, "normal", True, True),
        (1, "popup", False, True),
    ]
    api, objects = libraries.ApplicationServices, {"AXWindows": ["window"], "AXTitle": "Note", "AXCloseButton": "red"}
    api.AXUIElementCopyAttributeValue = lambda _element, name, _into: (0, objects.get(name))
    api.AXUIElementPerformAction.return_value = -25211
    with pytest.raises(SystemExit, match="doctor"):
        darwin_windows.command(3, "close")
    api.AXUIElementPerformAction.assert_called_once_with("red", "AXPress")


def test_a_missing_permission_of_macos_is_named_and_nothing_is_captured(become, tmp_path):
    become("darwin").Quartz.CGPreflightScreenCaptureAccess.return_value = False
    sys.modules["pyautogui"].__spec__ = MagicMock()
    with pytest.raises(UsageError, match="Privacy & Security > Screen Recording"):
        open_local(DesktopOptions("", tmp_path))
    assert [(each.name, each.ok) for each in diagnose()[1:]] == [("Screen Recording", False), ("Accessibility", True)]


def test_applications_are_found_by_their_bundles(become, tmp_path, monkeypatch):
    (tmp_path / "Applications" / "Utilities" / "Terminal.app").mkdir(parents=True)
    (tmp_path / "Applications" / "TextEdit.app").mkdir()
    monkeypatch.setenv("HOME", str(tmp_path))
    become("darwin")
    installed = programs.named_commands(applications.commands())
    editor, terminal = (programs.find_program(name, installed, "") for name in ("text editor", "terminal"))
    assert editor.command == ("/usr/bin/open", "-a", str(tmp_path / "Applications" / "TextEdit.app"))
    assert (editor.terminal, terminal.terminal) == (False, True)


def test_what_goes_to_a_vm_is_old_python_and_fits_the_command_line_of_windows():
    for file in Path(native.__file__).parent.glob("*.py"):
        ast.parse(file.read_text(), feature_version=(3, 8))
    for calls in (
        [(keys.type_text, ["🙂" * 1240])],
        [(win32_windows.windows, []), (beneath.pointer, [])],
        [(processes.shell, ['"' * 4000, "", 1])],
    ):
        assert len(subprocess.list2cmdline(wire.command_for(calls, "win32"))) < 32_767


_IMPORT_ALL = """
import importlib, importlib.util, pathlib, sys
sys.modules.update(dict.fromkeys(["Xlib", "dbus_fast"]))
import gui_harness
LINUX = (".x11.", ".sandbox.", ".accessibility.", ".wayland.", ".remote.rdp")
root = pathlib.Path(gui_harness.__file__).parent
for file in root.rglob("*.py"):
    name = ".".join(file.relative_to(root.parent).with_suffix("").parts).removesuffix(".__init__")
    if not any(part in name for part in (*LINUX, "__main__", "_process", ".fleet")):
        importlib.import_module(name)
import gui_harness.perception.accessibility.source
"""


def test_all_but_the_parts_for_linux_import_without_its_libraries():
    subprocess.run([sys.executable, "-c", _IMPORT_ALL], check=True)


def test_a_screen_is_locked_by_a_file_on_other_systems(monkeypatch, tmp_path):
    pytest.importorskip("filelock")
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    for _ in range(2):
        with exclusive("this screen"), pytest.raises(UsageError, match="Another run"), exclusive("this screen"):
            pass


def windows_form(*fields):
    """As the server writes it: the tag is a window class, and the role is an attribute."""
    spaces = " ".join(
        f'xmlns:{name[0]}="https://accessibility.windows.example.org/ns/{name}"' for name in ("attributes", "component")
    )
    controls = "".join(
        f'<windowsforms10 a:friendly_class_name="Edit" name="{name}" c:screencoord="(10, {y})" c:size="(80, 20)">'
        f"{value}</windowsforms10>"
        for name, y, value in fields
    )
    window = f'<form xmlns:s="https://accessibility.windows.example.org/ns/state" s:active="true" name="Form" {spaces}'
    return f'<desktop>{window} c:screencoord="(0, 0)" c:size="(400, 300)">{controls}</form></desktop>'


def test_a_control_of_windows_is_known_again_when_the_server_lists_it_in_another_order():
    desktop = FedDesktop("win32", Control())
    desktop.feed(encode_png(NOISE), windows_form(("Name", 10, ""), ("City", 40, "Oslo")))
    name, _ = desktop.accessibility_tree()
    assert (name.role, name.name) == ("field", "Name")
    desktop.feed(encode_png(NOISE), windows_form(("City", 40, "Oslo"), ("Name", 10, "Ada")))
    assert name.live.refresh().value == "Ada"


def test_the_wheel_of_macos_turns_both_ways_across(become):
    quartz = become("darwin").Quartz
    for right in (1, -1):
        mouse.scroll(5, 6, right, 0)
    assert [each.args[2:] for each in quartz.CGEventCreateScrollWheelEvent.call_args_list] == [(2, 0, -3), (2, 0, 3)]


def test_a_click_on_windows_allows_for_swapped_buttons(become):
    pyautogui = become("win32").pyautogui
    for button in ("left", "right"):
        mouse.click(5, 6, button, 1, [])
    assert [each.kwargs["button"] for each in pyautogui.click.mock_calls] == ["primary", "secondary"]


def test_a_shortcut_on_a_macos_layout_without_latin_letters_goes_by_the_keys_place(become, monkeypatch):
    become("darwin")
    pynput = MagicMock()
    pynput.Key.__members__ = {"cmd": None}
    monkeypatch.setitem(sys.modules, "pynput.keyboard", pynput)
    monkeypatch.setattr(keyboard, "_controller", lambda: MagicMock(_mapping={"м": 9}))
    for key in "vsm":
        keyboard.press(key, ["super"])
    assert pynput.KeyCode.from_vk.mock_calls == [call(0x09), call(0x01), call(0x2E)]


@pytest.mark.parametrize(
    ("value", "style", "role"), [("", 0x20, "password_text"), ("●●", 0, "password_text"), ("a", 0, "text_field")]
)
def test_a_password_field_of_windows_is_told_without_a_flag(become, value, style, role):
    user32 = become("win32").windll.user32
    user32.WindowFromPoint.return_value, user32.GetWindowLongW.return_value = 7, style
    user32.GetClassNameW = lambda _handle, into, _size: setattr(into, "value", "Edit")
    field = MagicMock(role="text_field", raw={}, value=value, bounds=SimpleNamespace(x=1, y=2, width=30, height=10))
    assert scanning._describe(field, 0)["role"] == role


def test_output_that_is_redirected_in_a_windows_code_page_does_not_crash(tmp_path):
    (tmp_path / "保存.png").write_bytes(encode_png(NOISE))
    command = [sys.executable, "-m", "gui_harness", "--image", "保存.png", 'fail because "保存"']
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert b"Traceback" not in done.stderr
    assert rb"\u4fdd\u5b58" in done.stdout
