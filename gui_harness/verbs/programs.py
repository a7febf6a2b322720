"""Steps that start programs, go to addresses and arrange windows."""

from __future__ import annotations

import re
import time
from collections.abc import Callable, Sequence
from contextlib import suppress

from gui_harness.core.desktop import Program
from gui_harness.core.element import Window
from gui_harness.core.errors import ActionFailed, AmbiguousTarget, HarnessError, TargetNotFound, UsageError
from gui_harness.core.geometry import Box
from gui_harness.core.keys import Chord
from gui_harness.engine import risk
from gui_harness.engine.guard import Denied
from gui_harness.engine.step_context import Change, StepContext
from gui_harness.grounding.element.labels import is_part, likeness
from gui_harness.language.steps import Focus, GoTo, Manage, Open, Place, PluginAction, Shell
from gui_harness.plugins.registry import describe_fault

_START_SECONDS = 60.0
_FOCUS_SECONDS = 0.7
_SHELL_SECONDS = 60.0
_CALM_AFTER_START = 0.3
_BROWSERS = ("chromium", "google-chrome", "chrome", "firefox", "msedge", "safari")
_MOST_OUTPUT = 2000


def open_program(turn: StepContext, action: Open) -> str:
    program = turn.run.desktop.find_program(turn.fill(action.program))
    arguments = [turn.fill(argument) for argument in action.arguments]
    if turn.step.by_model and not turn.run.guard.allow_general:
        if not program.application:
            raise Denied(f'"{program.name}" is a command, and a model may open installed applications only.')
        if any(program.terminal or _is_more_than_a_file(argument) for argument in arguments):
            raise Denied("A model may give a program a file or a web address, and no option or command.")
    return _launch(turn, program, arguments)


def _is_more_than_a_file(argument: str) -> bool:
    return bool(re.match(r"\s*(?:[-+]|(?!https?:|file:|localhost:)[a-z][\w+.-]+:)", argument, re.IGNORECASE))


def _launch(turn: StepContext, program: Program, arguments: Sequence[str]) -> str:
    run = turn.run
    run.secrets.require_home(" ".join(arguments), None)
    started = []
    effect = turn.act(lambda: started.append(run.desktop.launch(program, arguments)), reaction=0)
    if run.screen.page:
        return effect.describe()
    before = {(window.id, window.title) for window in effect.before.windows if window.focused}
    known = {window.id for window in effect.before.windows}
    appeared: dict[int, float] = {}
    for _ in run.screen.tries(max(_START_SECONDS, run.timeout)):
        windows = [each for each in run.screen.windows() if each.kind in ("normal", "dialog")]
        # A program that is already running may only come forward, or open a tab.
        if any(each.focused and (each.id, each.title) not in before for each in windows):
            run.launched += started
            _await_content(turn)
            return turn.extend_effect(run.screen.rest(_CALM_AFTER_START)).describe()
        if failure := started[0].failure():
            raise ActionFailed(f'"{program.name}" did not start: {failure}')
        # With no window manager, or one that keeps the keyboard where it was, nobody else will hand it over.
        new = next((each for each in reversed(windows) if each.id not in known), None)
        if new and time.monotonic() - appeared.setdefault(new.id, time.monotonic()) > _FOCUS_SECONDS:
            appeared.clear()
            with suppress(ActionFailed):
                run.desktop.command_window(new.id, "focus")
    raise ActionFailed(f'"{program.name}" showed no window that takes the keyboard.')


def crashes(turn: StepContext) -> list[str]:
    """What became of the programs that this run opened, and that have ended with an error. Each is told once."""
    launched, told = turn.run.launched, []
    for program in list(launched):
        with suppress(HarnessError):
            if failure := program.failure():
                launched.remove(program)
                told.append(f"The program {failure}")
    return told


def _await_content(turn: StepContext) -> None:
    """A new window is blank until its program has drawn it."""
    for _ in turn.run.screen.tries(3.0):
        glance = turn.run.screen.glance()
        pixels = next((glance.frame.crop(each.box.grow(-4)) for each in glance.windows if each.focused), None)
        if pixels is not None and pixels.size and (pixels != pixels[0, 0]).any():
            return


def go_to(turn: StepContext, action: GoTo) -> str:
    run, url = turn.run, turn.fill(action.url).strip()
    if (_is_more_than_a_file(url) and not re.match(r"about:blank$|[\w.-]+:\d+(?:/|$)", url)) or re.search(
        r"[\n\r\t]", url
    ):
        raise ActionFailed(f'"{url}" is not a web address. Give one that starts with http://, https:// or file://.')
    run.secrets.require_home(url, None)
    if page := run.screen.page:
        return turn.act(lambda: page.go_to(url)).describe()
    window = next((each for each in run.screen.windows() if each.focused), None)
    if window and any(name in window.app.casefold() for name in _BROWSERS):
        turn.act(lambda: run.desktop.press(Chord("l", ("ctrl",))), reaction=0.1)
        turn.act(lambda: run.desktop.type_text(url))
        # The address bar may have completed it to a longer one.
        turn.act(lambda: run.desktop.press(Chord("delete")), reaction=0.05)
        return turn.act(lambda: run.desktop.press(Chord("enter")), quiet=_CALM_AFTER_START, reaction=2).describe()
    for name in _BROWSERS:
        try:
            program = run.desktop.find_program(name)
        except UsageError:
            continue
        return _launch(turn, program, [url])
    raise ActionFailed("No web browser is installed on this desktop. Install Chromium or Firefox.")


def windows_named(name: str, windows: Sequence[Window]) -> list[Window]:
    """By whole title, else by program, else by part of the title."""
    tests: list[Callable[[Window], object]] = [
        lambda each: likeness(name, each.title, read_from_pixels=False) is not None,
        lambda each: name.casefold() in (each.app.casefold(), each.app.casefold().rpartition(".")[2]),
        lambda each: name == "dialog" and each.kind == "dialog",
        lambda each: re.search(rf"(?<!\w){re.escape(name)}(?!\w)", each.title, re.I) or is_part(name, each.app),
    ]
    real = [each for each in windows if each.kind in ("normal", "dialog")]
    return next((found for test in tests if (found := [each for each in real if test(each)])), [])


def one_window(name: str, windows: Sequence[Window]) -> Window:
    found = windows_named(name, windows)
    if len(found) == 1:
        return found[0]
    if found:
        raise AmbiguousTarget(f"{len(found)} windows match: {titles(found)}. Give more of the title.")
    raise TargetNotFound(f'There is no window "{name}". Open windows: {titles(windows)}.')


def titles(windows: Sequence[Window]) -> str:
    return ", ".join(f'"{each.title}"' for each in windows if each.kind in ("normal", "dialog")) or "none"


def _window(turn: StepContext, description: str) -> Window:
    name, screen = turn.shown(description), turn.run.screen
    if name:
        for _ in screen.tries(turn.seconds):
            if windows_named(name, screen.windows()):
                break
        return one_window(name, screen.windows())
    by_claim = sorted(screen.windows(), key=lambda each: (each.id == turn.run.window, each.focused))
    if not by_claim or not (by_claim[-1].focused or by_claim[-1].id == turn.run.window):
        raise TargetNotFound("No window has the keyboard. Name one by its title.")
    return by_claim[-1]


def focus(turn: StepContext, action: Focus) -> str:
    run, name = turn.run, re.sub(r'^(?:the )?"?|"$', "", action.target)
    if windows_named(turn.shown(name), run.screen.windows()):
        return manage(turn, Manage("focus", name))
    found = turn.find(action.target, "type")
    location = turn.commit(found, activates=False)
    effect = turn.act(lambda: run.desktop.click(location.point), reaction=0.1)
    now = location.element.live.refresh() if location.element and location.element.live else None
    return f"{location.element} has the keyboard" if now and "focused" in now.states else effect.describe(location)


def manage(turn: StepContext, action: Manage) -> str:
    run, window = turn.run, _window(turn, action.window)
    effect = turn.act(lambda: run.desktop.command_window(window.id, action.command), reaction=0.1)

    def obeyed(now: Window | None) -> bool:
        if action.command == "close":
            # A program may ask first, in a dialog.
            return now is None or len(run.screen.windows()) > len(effect.before.windows)
        states = now and {"focus": now.focused, "maximize": now.maximized, "minimize": now.minimized}
        return bool(states and states[action.command])

    if action.command == "focus":
        run.window = window.id
        if window.id == run.screen.own_terminal and not turn.step.by_model:
            run.screen.own_terminal = None
    return _once(turn, window, obeyed, action.command).describe()


def place(turn: StepContext, action: Place) -> str:
    window = _window(turn, action.window)
    outer = window.outer
    wanted = Box.of_size(*(action.corner or outer[:2]), *(action.size or (outer.width, outer.height)))
    turn.act(lambda: turn.run.desktop.place_window(window.id, wanted), reaction=0.1)
    # A program may round its size, or have a smallest one.
    effect = _once(turn, window, lambda now: bool(now and (now.outer != outer or outer == wanted)), "change")
    now = next((each.outer for each in effect.after.windows if each.id == window.id), wanted)
    return f"it is at ({now.x0}, {now.y0}), and {now.width}×{now.height}"


def _once(turn: StepContext, window: Window, obeyed: Callable[[Window | None], bool], verb: str) -> Change:
    screen = turn.run.screen
    for _ in screen.tries(turn.run.timeout):
        if obeyed(next((each for each in screen.windows() if each.id == window.id), None)):
            return turn.extend_effect(screen.rest(0.05))
    raise ActionFailed(f'The window "{window.title}" did not {verb}.', reason="no_effect")


def shell(turn: StepContext, action: Shell) -> str:
    run = turn.run
    run.guard.require_general("Running a shell command")
    if re.search(r"(?<!\$)\$\{", action.command):
        raise ActionFailed("A variable cannot go into a shell command, which would read its value as code.")
    command = turn.fill(action.command)
    turn.approve(risk.of_command(command) if turn.step.by_model else None)
    turn.begin_input()
    result = run.desktop.run_shell(command, _SHELL_SECONDS)
    output = run.secrets.redact(result.output).strip()[-_MOST_OUTPUT:]
    if result.exit_code:
        raise ActionFailed(f"It ended with the code {result.exit_code}. {output}".strip())
    return f"its output: {output}" if output else "it gave no output"


def plugin_action(turn: StepContext, action: PluginAction) -> str:
    run, text = turn.run, turn.fill(action.text)
    plugin = run.plugin_actions[action.name]()
    run.secrets.require_home(text, None)
    risky = turn.step.by_model and getattr(plugin, "irreversible", False)
    turn.approve(f'"{action.name}" is irreversible' if risky else None)
    said: list[object] = []

    def perform() -> None:
        try:
            said.append(plugin.perform(text))
        except HarnessError:
            raise
        except (Exception, SystemExit) as error:
            raise ActionFailed(f'The plugin\'s action "{action.name}" failed ({describe_fault(error)}).') from error

    effect = turn.act(perform, reaction=0.05)
    return said[0] if isinstance(said[0], str) and said[0] else effect.describe()
