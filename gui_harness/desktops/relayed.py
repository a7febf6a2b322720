"""What the desktops share whose input is given by `native` functions in another process."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal, ParamSpec

from gui_harness.core.control import Control
from gui_harness.core.desktop import Button, Desktop
from gui_harness.core.element import Element, Window
from gui_harness.core.errors import ActionFailed
from gui_harness.core.frame import Frame
from gui_harness.core.geometry import Box, Point
from gui_harness.core.keys import Chord
from gui_harness.desktops.native import clipboard, darwin_windows, keys, linux_windows, mouse, win32_windows, x11_keys
from gui_harness.desktops.programs import is_terminal
from gui_harness.desktops.shortcuts import on_macos
from gui_harness.desktops.space import ClickSpacer, Space, waypoints
from gui_harness.desktops.trees.outline import Outline
from gui_harness.desktops.trees.snapshot import Sight, Snapshots
from gui_harness.desktops.x11.keysyms import keysym_of

P = ParamSpec("P")

_CHARACTERS_AT_ONCE = 500


class RelayedDesktop(Desktop):
    """`system` is the `sys.platform` of the screen's machine."""

    def __init__(self, system: str, control: Control) -> None:
        self._system = system
        self._control = control
        self._manager: Any = {"win32": win32_windows, "darwin": darwin_windows}.get(system, linux_windows)
        self._latest: tuple[Frame, Space] | None = None
        self._spacer = ClickSpacer(control)
        # Where we last put the pointer, in input coordinates.
        self._pointed: tuple[Point, ...] = ()
        self._snapshots = Snapshots(self._sight, self._read_trees)

    @abstractmethod
    def _grab(self) -> tuple[Frame, Space]: ...

    @abstractmethod
    def _native_windows(self) -> Sequence[Window]:
        """In input coordinates."""

    @abstractmethod
    def _read_trees(self, windows: Sequence[Window]) -> Sequence[Outline]:
        """The top-level objects of the programs."""

    @abstractmethod
    def _send(self, function: Callable[..., object], arguments: Sequence[object]) -> None:
        """Run a native function once, for its effect."""

    def _do(self, function: Callable[P, object], *arguments: P.args, **_: P.kwargs) -> None:
        self._control.check()
        self._snapshots.expire()
        self._send(function, arguments)

    def capture(self, region: Box | None = None) -> Frame:
        return self._seen(anew=True)[0].part(region)

    def pointer_in_frame(self, point: Point) -> Point:
        return self._seen()[1].box_to_frame(Box.of_size(*point, 1, 1)).center

    def _seen(self, *, anew: bool = False) -> tuple[Frame, Space]:
        if anew or self._latest is None:
            self._latest = self._grab()
        return self._latest

    def _sight(self, anew: bool) -> Sight:
        return Sight(*self._seen(anew=anew), tuple(self._native_windows()))

    def windows(self) -> Sequence[Window]:
        return self._sight(False).framed_windows()

    def accessibility_tree(self) -> Sequence[Element]:
        return self._snapshots.elements()

    def _aim(self, point: Point) -> Point:
        target = self._seen()[1].to_input(point)
        self._pointed = (*self._pointed[-1:], target)
        return target

    def hover(self, point: Point) -> None:
        self._do(mouse.hover, *self._aim(point))

    def _held(self, modifiers: Sequence[str]) -> list[str]:
        swapped = self._system == "darwin" and "super" not in modifiers
        return ["super" if swapped and name == "ctrl" else name for name in modifiers]

    def click(self, point: Point, button: Button = "left", count: int = 1, modifiers: Sequence[str] = ()) -> None:
        self._spacer.keep_apart(point)
        self._do(mouse.click, *self._aim(point), button, count, self._held(modifiers))
        self._spacer.note(point)

    def drag_along(self, path: Sequence[Point], button: Button = "left", modifiers: Sequence[str] = ()) -> None:
        points = [self._aim(point) for point in waypoints(path)]
        self._pointed = tuple(points)
        self._spacer.keep_apart(path[0])
        self._spacer.note(path[0])
        self._do(mouse.drag, points, button, self._held(modifiers))

    def scroll(self, point: Point, right: int, down: int) -> None:
        self._do(mouse.scroll, *self._aim(point), right, down)

    def type_text(self, text: str) -> None:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
        # A text with a character that cannot be typed is refused whole.
        for character in set(text):
            keysym_of(character)
        for start in range(0, len(text), _CHARACTERS_AT_ONCE):
            self._type(text[start : start + _CHARACTERS_AT_ONCE])

    def _type(self, text: str) -> None:
        if self._system == "linux":
            self._do(x11_keys.type_keysyms, [keysym_of(character) for character in text])
        else:
            self._do(keys.type_text, text)

    def press(self, chord: Chord) -> None:
        for key in (chord.key, *chord.modifiers):
            keysym_of(key)
        if self._system == "darwin":
            in_terminal = any(each.focused and is_terminal(each.app) for each in self._native_windows())
            chord = on_macos(chord, in_terminal=in_terminal)
        self._press(chord)

    def _press(self, chord: Chord) -> None:
        if self._system == "linux":
            self._do(x11_keys.press_keysym, keysym_of(chord.key), [keysym_of(name) for name in chord.modifiers])
        else:
            self._do(keys.press, chord.key, list(chord.modifiers))

    def write_clipboard(self, text: str) -> None:
        self._do(clipboard.write, text)

    def _require_open(self, window: int) -> None:
        if all(each.id != window for each in self._native_windows()):
            raise ActionFailed("That window is no longer open.")

    def place_window(self, window: int, outer: Box) -> None:
        self._require_open(window)
        if not outer.area or max(map(abs, outer)) >= 2**15:
            raise ActionFailed(f"A window cannot be {outer.width}x{outer.height} at ({outer.x0}, {outer.y0}).")
        self._do(self._manager.place, window, list(self._seen()[1].box_to_input(outer)))

    def command_window(self, window: int, command: Literal["focus", "maximize", "minimize", "close"]) -> None:
        self._require_open(window)
        self._do(self._manager.command, window, command)


def windows_from(listed: Sequence[Mapping[str, Any]]) -> list[Window]:
    """From a native `windows()`, without the tiny or far-off ones that toolkits keep for themselves."""
    windows = (Window(**each) for each in listed)
    boxed = (replace(each, box=Box(*each.box), outer=Box(*each.outer)) for each in windows)
    return [
        each
        for each in boxed
        if min(each.box.width, each.box.height) > 2 and (each.title or each.box.x1 > 0 or each.box.width > 20)
    ]
