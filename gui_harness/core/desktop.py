"""What a desktop can do. Every point and box is in frame pixels."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple, Protocol, cast, runtime_checkable

from gui_harness.core.control import Control
from gui_harness.core.element import Element, Window
from gui_harness.core.errors import ActionFailed, UsageError
from gui_harness.core.frame import Frame
from gui_harness.core.geometry import Box, Point
from gui_harness.core.keys import Chord

Button = Literal["left", "middle", "right"]
Capability = Literal["paths", "windows", "arranging", "clipboard", "programs", "files", "tree", "navigation"]
# The member that shows each capability, and what to say of a desktop without it.
_CAPABILITIES: dict[Capability, tuple[str, str]] = {
    "paths": ("drag_along", "cannot drag along a path or with keys held. Drag straight from one place to another"),
    "windows": ("windows", "does not list its windows. Check what the screen shows"),
    "arranging": ("command_window", "cannot arrange windows. Click them, or press the system's shortcuts"),
    "clipboard": ("read_clipboard", "does not share its clipboard. Type the text, or read it from the screen"),
    "programs": ("launch", "cannot start programs or commands. Open them beforehand, or click its own launcher"),
    "files": ("read_file", "does not share its files. Check what the screen shows"),
    "tree": ("accessibility_tree", "has no accessibility tree of its own. Name what its pixels show"),
    "navigation": ("go_to", "cannot go to an address. Type it into a browser's address bar"),
}


def lacking(capability: Capability) -> str:
    return f"This desktop {_CAPABILITIES[capability][1]}."


@dataclass(frozen=True)
class DesktopOptions:
    """What a desktop's factory is given. `argument` is what follows the colon in `x11::1` or `image:shot.png`."""

    argument: str
    work_dir: Path
    settings: Mapping[str, str] = field(default_factory=dict)
    # Environment variables that no started program may inherit, besides those that look like credentials.
    hidden_variables: frozenset[str] = frozenset()
    control: Control = field(default_factory=Control)
    # Gives the value of the secret with this name, such as a server's password.
    secret: Callable[[str], str | None] = field(default=lambda _name: None, repr=False)
    # Tells the user something.
    notify: Callable[[str], None] = field(default=lambda _message: None, repr=False)


class Program(NamedTuple):
    """Something that can be opened. `application` tells an installed desktop application from a bare command."""

    name: str
    command: tuple[str, ...]
    application: bool
    terminal: bool = False


class Launched(Protocol):
    def failure(self) -> str | None:
        """What went wrong, once the program has ended with an error."""


@runtime_checkable
class Watched(Protocol):
    """A `Launched` whose process is on this machine."""

    def is_running(self) -> bool: ...

    def end(self) -> bool:
        """End it by force, on a desktop that is ours alone. False on any other."""


class FileInfo(NamedTuple):
    # The seconds since it last changed, and for a folder the names in it.
    age: float
    names: Sequence[str] | None


@runtime_checkable
class MayDrawPointer(Protocol):
    @property
    def draws_pointer(self) -> bool:
        """Whether its frames have the pointer in them, which then hides the words that it is on."""


@runtime_checkable
class CountsActions(Protocol):
    """Each input uses up one of a benchmark's few steps, so the pointer is not sent ahead of a click."""

    counts_actions: bool


@runtime_checkable
class ListsFiles(Protocol):
    def file_info(self, path: str) -> FileInfo | None:
        """A file or a folder, named as for `read_file`. None when there is none."""


class ShellResult(NamedTuple):
    exit_code: int
    output: str


class Desktop(Protocol):
    """Every desktop has `capture`, the pointer and the keys. For any other member that it leaves out, this one serves.

    An action that cannot be done raises `ActionFailed`. None waits for the screen to react.
    """

    # False for a picture, which never changes and takes no input.
    live: bool = True
    # Whether the terminal that started this process may be one of its windows.
    shows_own_terminal: bool = False

    @property
    def environment(self) -> Mapping[str, str]:
        """The variables that reach this desktop's display and buses. Empty when it has none on this machine."""
        return {}

    @property
    def capabilities(self) -> frozenset[Capability]:
        """Those for which it has a member of its own."""
        own = {name: getattr(self, member, None) for name, (member, _) in _CAPABILITIES.items()}
        defaults = (None, *vars(Desktop).values())
        return frozenset(name for name, each in own.items() if getattr(each, "__func__", each) not in defaults)

    def capture(self, region: Box | None = None) -> Frame: ...

    def hover(self, point: Point) -> None: ...

    def click(self, point: Point, button: Button = "left", count: int = 1, modifiers: Sequence[str] = ()) -> None: ...

    def scroll(self, point: Point, right: int, down: int) -> None:
        """Turn the wheel by notches. Negative ones go left and up."""

    def type_text(self, text: str) -> None: ...

    def press(self, chord: Chord) -> None: ...

    def drag(self, start: Point, end: Point) -> None:
        self.drag_along((start, end))

    def drag_along(self, path: Sequence[Point], button: Button = "left", modifiers: Sequence[str] = ()) -> None:
        """Press at the first point, pass through each, and let go at the last, with these keys held throughout."""
        raise ActionFailed(lacking("paths"))

    def windows(self) -> Sequence[Window]:
        """From the bottom of the stack to the top, open menus included."""
        return ()

    def place_window(self, window: int, outer: Box) -> None:
        raise ActionFailed(lacking("arranging"))

    def command_window(self, window: int, command: Literal["focus", "maximize", "minimize", "close"]) -> None:
        raise ActionFailed(lacking("arranging"))

    def read_clipboard(self) -> str:
        raise ActionFailed(lacking("clipboard"))

    def write_clipboard(self, text: str) -> None:
        raise ActionFailed(lacking("clipboard"))

    def find_program(self, name: str) -> Program:
        """Look up an application's name or a command. Raises `UsageError`, with near names, for an unknown one."""
        raise UsageError(lacking("programs"))

    def applications(self) -> Sequence[Program]:
        return ()

    def launch(self, program: Program, arguments: Sequence[str] = ()) -> Launched:
        """Start it in the work folder, with no shell."""
        raise ActionFailed(lacking("programs"))

    def run_shell(self, command: str, seconds: float) -> ShellResult:
        raise ActionFailed(lacking("programs"))

    def read_file(self, path: str) -> bytes | None:
        """A file of this desktop, relative to the work folder. None when there is none."""
        raise ActionFailed(lacking("files"))

    def claim(self, stop: Callable[[str], None]) -> AbstractContextManager[object]:
        """Hold the desktop for one run, or raise `UsageError` when another run has it.

        Meanwhile `stop` is called with the cause if a person asks for that at the desktop. On leaving, all keys
        and buttons are released.
        """
        return nullcontext()

    def close(self) -> None:
        return


class _Completed:
    """A desktop that is no subclass of `Desktop`. Its plugin's other parts may still test its class."""

    def __init__(self, part: object) -> None:
        object.__setattr__(self, "part", part)

    def __getattribute__(self, name: str) -> Any:
        part, default = object.__getattribute__(self, "part"), vars(Desktop).get(name)
        if hasattr(part, name) or default is None:
            return getattr(part, name)
        return default.__get__(self) if hasattr(default, "__get__") else default

    def __setattr__(self, name: str, value: object) -> None:
        setattr(object.__getattribute__(self, "part"), name, value)


def completed(part: object) -> Desktop:
    """What a desktop's factory made, with every member of `Desktop`."""
    return cast(Desktop, part if Desktop in type(part).__mro__ else _Completed(part))


@runtime_checkable
class HasTree(Protocol):
    """A desktop that reads its programs' accessibility trees itself, for the `accessibility` source."""

    def accessibility_tree(self) -> Sequence[Element]:
        """What is showing, each with the id of its window."""


@runtime_checkable
class Recovering(Protocol):
    def recover(self) -> None:
        """Put a blank page in the place of one that can no longer be looked at."""


@runtime_checkable
class Page(Protocol):
    """A desktop that is a web page. Its tabs and its dialogs are windows, and its frames are captured on demand."""

    def page_elements(self, *, whole: bool = False) -> Sequence[Element]:
        """What is in view and not covered. `whole` adds what scrolling would show, boxed where it now lies."""

    def reveal(self, element: Element) -> None:
        """Scroll one of `page_elements(whole=True)` into view."""

    def hides_content(self) -> bool:
        """Whether something in view, such as a canvas, can be read from its pixels only."""

    def revision(self) -> object:
        """A value that differs once the page has changed in any way that a person could see."""

    def settle(self, seconds: float) -> None:
        """Wait, no longer than this, until the page has loaded and is quiet."""

    def go_to(self, url: str) -> None: ...

    def web_origin(self) -> str:
        """The origin of the frame that has the keyboard."""


@runtime_checkable
class HoldsButton(Protocol):
    def pressing(self, point: Point, away: Point) -> AbstractContextManager[object]:
        """A left click, with a look between press and release. After an error it is released `away`, and is none."""


@runtime_checkable
class Pastes(Protocol):
    """A desktop whose clipboard lies across a link, where Ctrl+V may overtake it or bring in something else."""

    def paste_exactly(self, text: str) -> None:
        """Put the text in at the caret exactly, or fail. The clipboard keeps its own."""


class Request(NamedTuple):
    """`status` is 0 when no answer came."""

    method: str
    url: str
    status: int
    began: float


@runtime_checkable
class LogsRequests(Protocol):
    def requests(self) -> Sequence[Request]:
        """The latest that the pages made and that have ended, by the monotonic clock. Pictures and the like are not."""


@runtime_checkable
class MapsInput(Protocol):
    """A desktop whose system counts the pointer's place in other units, or from another corner, than its frames."""

    def pointer_in_frame(self, point: Point) -> Point: ...
