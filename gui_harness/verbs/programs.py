"""Verbs that start programs, go to addresses and run commands."""

from __future__ import annotations

import re
from dataclasses import dataclass

from gui_harness.core.desktop import lacking
from gui_harness.core.errors import ActionFailed, UsageError
from gui_harness.core.keys import Chord
from gui_harness.core.quoting import QUOTED, VARIABLE
from gui_harness.core.target import fill
from gui_harness.core.verb import Form, Parts, Verb
from gui_harness.engine import risk
from gui_harness.engine.guard import Denied
from gui_harness.engine.run_context import RunContext
from gui_harness.engine.step_context import StepContext
from gui_harness.language.checking import variables_in
from gui_harness.language.patterns import THE
from gui_harness.verbs.pointer import Click
from gui_harness.verbs.starting import CALM_AFTER_START, launch

_SHELL_SECONDS = 60.0
_BROWSERS = ("chromium", "google-chrome", "chrome", "firefox", "msedge", "safari")
_MOST_OUTPUT = 2000
_OPEN = "open|launch|start"
_ADDRESS = rf"(?:{VARIABLE}|[a-z][\w+.-]*://|about:|www\.|localhost\b)\S*"
_ARGUMENT = rf"(?:{QUOTED}|-\S+|\S*(?:[./\\]|{VARIABLE})\S*)"


@dataclass(frozen=True)
class Open(Verb):
    program: str
    arguments: tuple[str, ...] = ()

    forms = (Form("open", "open {program}[ with {file}]", "an application by name, with a file or web address"),)
    starts, needs = _OPEN, ("programs",)
    wordings = (
        r"open (?P<control>the .+ (?:menu|tab|drop-?down))",
        r"(?:switch|go) to (?P<control>the .+ tab)",
        rf"open (?:the file )?(?P<file>{_ARGUMENT}) (?:in|with) "
        rf"{THE}(?P<program>(?!{_ARGUMENT}$).+|{QUOTED})(?P<last>)",
        rf"(?:{_OPEN}) {THE}(?P<program>.+?)(?: (?:app|application|program))?"
        rf"(?: (?:with|at|on))?(?P<file>(?: {_ARGUMENT})*)",
    )

    @classmethod
    def read(cls, parts: Parts) -> Verb | None:
        if parts.raw("control"):
            return Click(parts.target("control"))
        program, arguments = parts.text("program"), tuple(map(parts.masked.literal, parts.raw("file").split()))
        # In `open "mousepad" with "a.txt"` the file comes last.
        if "last" in parts.groups and (not re.search(r"[./\\]|\$\{", arguments[0]) or "." in program):
            return None
        return cls(program, arguments)

    def require_ready(self, run: RunContext) -> None:
        if run.variables.keys() >= set(variables_in(self.program)):
            run.desktop.find_program(fill(self.program, run.variables))

    def perform(self, turn: StepContext) -> str:
        program = turn.run.desktop.find_program(turn.fill(self.program))
        arguments = [turn.fill(argument) for argument in self.arguments]
        if turn.step.by_model and not turn.run.guard.allow_general:
            if not program.application:
                raise Denied(f'"{program.name}" is a command, and a model may open installed applications only.')
            if any(program.terminal or _is_more_than_a_file(argument) for argument in arguments):
                raise Denied("A model may give a program a file or a web address, and no option or command.")
        return launch(turn, program, arguments)


@dataclass(frozen=True)
class GoTo(Verb):
    url: str

    forms = (Form("go_to", "go to {url}"),)
    leaves_page = True
    starts = "go to|navigate to|visit"
    wordings = (
        rf"(?:{starts}) (?:the (?:url|address|page) )?(?P<url>{QUOTED}|{_ADDRESS}|\S+\.\S+)",
        rf"(?:{_OPEN}) (?:the (?:url|address|page) )?(?P<url>{QUOTED}|{_ADDRESS})(?P<opened>)",
    )

    @classmethod
    def read(cls, parts: Parts) -> Verb | None:
        is_address = re.match(r"[a-z][\w+.-]*://|about:|www\.|localhost\b", parts.text("url"), re.IGNORECASE)
        return cls(parts.text("url")) if is_address or "opened" not in parts.groups else None

    def require_ready(self, run: RunContext) -> None:
        if run.desktop.live and not run.desktop.capabilities & {"navigation", "programs"}:
            raise UsageError(lacking("navigation"))

    def perform(self, turn: StepContext) -> str:
        run, url = turn.run, turn.fill(self.url).strip()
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
            return turn.act(lambda: run.desktop.press(Chord("enter")), quiet=CALM_AFTER_START, reaction=2).describe()
        for name in _BROWSERS:
            try:
                program = run.desktop.find_program(name)
            except UsageError:
                continue
            return launch(turn, program, [url])
        raise ActionFailed("No web browser is installed on this desktop. Install Chromium or Firefox.")


@dataclass(frozen=True)
class Shell(Verb):
    command: str

    forms = (Form("general", "run the command {command}", "in a shell, where the user has allowed that"),)
    starts, needs = "run the command", ("programs",)
    wordings = (rf"run the command (?P<command>{QUOTED})",)

    def require_ready(self, run: RunContext) -> None:
        if not run.guard.allow_general:
            raise UsageError("A step runs a shell command. To allow that, pass --allow-general. Nothing was done.")

    def perform(self, turn: StepContext) -> str:
        run = turn.run
        run.guard.require_general("Running a shell command")
        if re.search(r"(?<!\$)\$\{", self.command):
            raise ActionFailed("A variable cannot go into a shell command, which would read its value as code.")
        command = turn.fill(self.command)
        turn.approve(risk.of_command(command) if turn.step.by_model else None)
        turn.begin_input()
        result = run.desktop.run_shell(command, _SHELL_SECONDS)
        output = run.secrets.redact(result.output).strip()[-_MOST_OUTPUT:]
        if result.exit_code:
            raise ActionFailed(f"It ended with the code {result.exit_code}. {output}".strip())
        return f"its output: {output}" if output else "it gave no output"


def _is_more_than_a_file(argument: str) -> bool:
    return bool(re.match(r"\s*(?:[-+]|(?!https?:|file:|localhost:)[a-z][\w+.-]+:)", argument, re.IGNORECASE))
