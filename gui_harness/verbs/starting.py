"""Starts a program and waits for its real window. A flow that is run again first closes what it opened before."""

from __future__ import annotations

import re
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import PureWindowsPath

from gui_harness.core.desktop import Launched, Program, Watched
from gui_harness.core.element import CONTROL_ROLES, Window
from gui_harness.core.errors import ActionFailed
from gui_harness.core.keys import Chord
from gui_harness.core.scene import Depth
from gui_harness.engine.run_context import Opened
from gui_harness.engine.step_context import StepContext

CALM_AFTER_START = 0.3
_FOCUS_SECONDS = 0.7
# How long a program that is already running has to answer the command that was handed to it.
_HANDOVER_SECONDS = 3.0
# A bare window that stays for longer is the program's own.
_LONGEST_SPLASH = 20.0
_CLOSING_SECONDS = 10.0
_EXIT_SECONDS = 3.0


def launch(turn: StepContext, program: Program, arguments: Sequence[str]) -> str:
    run = turn.run
    run.secrets.require_home(" ".join(arguments), None)
    if not run.screen.page:
        _close_leftovers(turn)
    started: list[Launched] = []
    change = turn.act(lambda: started.append(run.desktop.launch(program, arguments)), reaction=0)
    if run.screen.page:
        return change.describe()
    before = change.before.windows
    try:
        note = _await_window(turn, program, arguments, started[0], before)
    finally:
        known = {window.id for window in before}
        if new := [each for each in _real(run.screen.windows()) if each.id not in known]:
            # Later windows are this step's too, unless the program was running before.
            own = {each.pid for each in new if each.pid} - {each.pid for each in before}
            run.opened.append(Opened(_key(turn), started[0], {(each.id, each.pid) for each in new}, own))
    run.launched += started
    _await_content(turn)
    change = turn.extend_change(run.screen.rest(CALM_AFTER_START))
    return note or change.describe()


def _real(windows: Sequence[Window]) -> list[Window]:
    return [each for each in windows if each.kind in ("normal", "dialog")]


def _key(turn: StepContext) -> tuple[int, str]:
    return turn.step.line, turn.step.text


def _await_window(
    turn: StepContext, program: Program, arguments: Sequence[str], started: Launched, before: Sequence[Window]
) -> str | None:
    run = turn.run
    focused = {(window.id, window.title) for window in before if window.focused}
    known = {window.id for window in before}
    appeared: dict[int, float] = {}
    nudged = busy = time.monotonic()
    for last in run.screen.tries(run.start_timeout):
        now, everything = time.monotonic(), run.screen.windows()
        windows = _real(everything)
        new = [each for each in everything if each.id not in known and each.kind in ("normal", "dialog", "splash")]
        ages = {each.id: now - appeared.setdefault(each.id, now) for each in new}
        splash = not last and any(ages[each.id] < _LONGEST_SPLASH and _is_splash(turn, each) for each in new)
        # A program that is already running may only come forward, or open a tab.
        if not splash and any(each.focused and (each.id, each.title) not in focused for each in windows):
            return None
        if failure := started.failure():
            raise ActionFailed(f'"{program.name}" did not start: {failure}')
        # With no window manager, or one that keeps the keyboard where it was, nobody else will hand it over.
        if not splash and _real(new) and min(ages[(top := _real(new)[-1]).id], now - nudged) > _FOCUS_SECONDS:
            nudged = now
            with suppress(ActionFailed):
                run.desktop.command_window(top.id, "focus")
        if new or not isinstance(started, Watched) or started.is_running():
            busy = now
        gave_up = (last and not new) or now - busy > _HANDOVER_SECONDS
        if gave_up and (note := _already_open(turn, program, arguments, everything)):
            return note
    raise ActionFailed(
        f'"{program.name}" showed no window that takes the keyboard in {run.start_timeout:g} s. '
        "If it is slow to start, raise --timeout."
    )


def _is_splash(turn: StepContext, window: Window) -> bool:
    """It says so, or it is a bare picture in the middle of the screen with nothing to operate."""
    if window.kind == "splash":
        return True
    screen, box = turn.run.screen, window.box
    whole = screen.glance().frame.box
    centred = abs(box.center.x - whole.center.x) < 20 and abs(box.center.y - whole.center.y) < 60
    if window.outer != box or not centred or box.area > whole.area / 2:
        return False
    scenes = (screen.observe(depth, region=box) for depth in (Depth.STRUCTURE, Depth.SHAPES))
    operated = CONTROL_ROLES - {"icon", "control", "slider", "scrollbar"}
    return not any(each.window == window.id for scene in scenes for each in scene.of_role(*operated))


def _already_open(
    turn: StepContext, program: Program, arguments: Sequence[str], windows: Sequence[Window]
) -> str | None:
    """For a command that went to a running program, which showed nothing new."""
    names = {_letters(program.name), _letters(PureWindowsPath(program.command[0]).stem)} - {""}
    its = [each for each in _real(windows) if any(name in _letters(each.app) for name in names)]
    ids = {each.id for each in its}
    if dialogs := [each for each in windows if each.kind == "dialog" and {each.id, each.owner} & ids]:
        raise ActionFailed(
            f'"{program.name}" is already running, and its dialog "{dialogs[-1].title}" is in the way. '
            "Answer or close that first, for example with: press escape",
            reason="blocked",
        )
    files = [PureWindowsPath(each).name for each in arguments if not each.startswith("-")]
    showing = [each for each in its if all(name in each.title for name in files)]
    if not showing:
        return None
    window = next((each for each in showing if each.focused), showing[-1])
    turn.run.desktop.command_window(window.id, "focus")
    turn.run.window = window.id
    return f'the window "{window.title}" was open already'


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


def _await_content(turn: StepContext) -> None:
    """A new window is blank until its program has drawn it."""
    for _ in turn.run.screen.tries(3.0):
        glance = turn.run.screen.glance()
        pixels = next((glance.frame.crop(each.box.grow(-4)) for each in glance.windows if each.focused), None)
        if pixels is not None and pixels.size and (pixels != pixels[0, 0]).any():
            return


def _close_leftovers(turn: StepContext) -> None:
    """What this step opened in an earlier run may hold its file, and a menu that was left open the keyboard."""
    run = turn.run
    windows = run.screen.windows()
    working = {each.pid for each in windows if each.focused and each.pid}
    if any(each.kind == "popup" and each.pid in working for each in windows):
        _escape(turn)
    for opened in [each for each in run.left_open if each.step == _key(turn)]:
        turn.begin_input()
        run.left_open.remove(opened)
        if (asking := _close(turn, opened)) is None:
            _await_exit(turn, opened)
        elif opened.finished:
            # It holds a finished run's work, which a later step may yet save.
            _withdraw(turn, opened)
        elif isinstance(opened.program, Watched) and opened.program.end():
            _await_exit(turn, opened)
        else:
            _withdraw(turn, opened)
            run.left_open.append(opened)
            raise ActionFailed(
                f'The window "{asking.title}" is in the way: a run that failed left it, and it does not close unasked. '
                "Save or discard its work, and close it.",
                reason="blocked",
            )


def _escape(turn: StepContext) -> None:
    turn.act(partial(turn.run.desktop.press, Chord("escape")))


def _withdraw(turn: StepContext, opened: Opened) -> None:
    """Cancel the question that closing it raised."""
    if any(each.focused for each in _windows_of(turn, opened)):
        _escape(turn)


def _windows_of(turn: StepContext, opened: Opened) -> list[Window]:
    windows = _real(turn.run.screen.windows())
    own = {each.id for each in windows if (each.id, each.pid) in opened.windows or each.pid in opened.pids}
    return [each for each in windows if each.id in own or each.owner in own]


def _close(turn: StepContext, opened: Opened) -> Window | None:
    """Close its windows from the top, as their close buttons would. Gives the one that would not go."""
    screen = turn.run.screen
    while windows := _windows_of(turn, opened):
        top, known = windows[-1], {each.id for each in screen.windows()}
        with suppress(ActionFailed):
            turn.run.desktop.command_window(top.id, "close")
        for last in screen.tries(_CLOSING_SECONDS):
            now = _real(screen.windows())
            if last or any(each.id not in known and each.pid == top.pid for each in now):
                screen.rest(CALM_AFTER_START)
                return top
            if all(each.id != top.id for each in now):
                break
    return None


def _await_exit(turn: StepContext, opened: Opened) -> None:
    """A program that is still ending holds its locks, and would swallow the next command."""
    for _ in turn.run.screen.tries(_EXIT_SECONDS):
        running = isinstance(opened.program, Watched) and opened.program.is_running()
        if not running and not _windows_of(turn, opened):
            return
