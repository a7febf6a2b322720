"""Finding a program by what people call it."""

from __future__ import annotations

import configparser
import contextlib
import difflib
import re
import shlex
import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from gui_harness.core.desktop import Program
from gui_harness.core.errors import UsageError

_TERMINALS = re.compile(
    r".*(term|terminal|terminal-emulator|terminator|rxvt|konsole)|alacritty|kitty|foot|tilix|kgx|ptyxis|ghostty|st"
    r"|iterm2|warp|guake|yakuake|cmd|powershell|pwsh|wt"
)


class Application(NamedTuple):
    """An installed program. `names` are its own, and `kinds` say what it is, such as "Text Editor"."""

    program: Program
    names: tuple[str, ...]
    kinds: tuple[str, ...] = ()


def is_terminal(name: str) -> bool:
    """Whether a command, or the `app` of a window, is a well-known terminal emulator."""
    return bool(_TERMINALS.fullmatch(name.casefold().removesuffix(".exe")))


def _plain(name: str) -> str:
    return " ".join(re.split(r"[\s_-]+", name.casefold().strip()))


def find_program(name: str, installed: Sequence[Application], search_path: str | None) -> Program:
    """A program of this machine."""
    return choose_program(name, installed, partial(_command_path, search_path))


def _command_path(search_path: str | None, name: str) -> str | None:
    command = shutil.which(name, path=search_path)
    return command and str(Path(command).absolute())


def choose_program(name: str, installed: Sequence[Application], which: Callable[[str], str | None]) -> Program:
    """Try an application's name, then a command, then a kind of application, then a word of a name."""
    wanted = _plain(name)
    named = [app.program for app in installed if wanted in map(_plain, app.names)]
    if named:
        return min(named, key=lambda program: _plain(program.name) != wanted)
    of_kind = [app.program for app in installed if wanted in map(_plain, app.kinds)]
    worded = [app.program for app in installed if wanted and f" {wanted} " in f" {_plain(app.program.name)} "]
    if not of_kind and "\0" not in name and (command := which(name)):
        return Program(name, (command,), application=False, terminal=is_terminal(PureWindowsPath(command).name))
    if of_kind:
        return min(of_kind, key=lambda program: len(program.name))
    if len(worded) == 1:
        return worded[0]
    known = {_plain(other): app.program.name for app in installed for other in (*app.kinds, *app.names)}
    close = [program.name for program in worded] or [known[n] for n in difflib.get_close_matches(wanted, known)]
    near = " or ".join(f'"{other}"' for other in dict.fromkeys(close))
    fix = f"Did you mean {near}?" if near else "Install it, or give the path of its command."
    raise UsageError(f'There is no program "{name}". {fix}')


def desktop_entries(variables: Mapping[str, str]) -> list[Application]:
    """The applications in the freedesktop.org menus. The user's own entries hide the system's."""
    own = variables.get("XDG_DATA_HOME") or f"{variables.get('HOME', '')}/.local/share"
    shared = variables.get("XDG_DATA_DIRS") or "/usr/local/share:/usr/share"
    files: dict[str, Path] = {}
    for folder in (own, *shared.split(":")):
        for file in sorted(Path(folder, "applications").rglob("*.desktop")):
            files.setdefault(file.name, file)
    return [app for file in files.values() for app in _read_entry(file, variables)]


def _read_entry(file: Path, variables: Mapping[str, str]) -> Iterator[Application]:
    with contextlib.suppress(OSError):
        text = file.read_text(encoding="utf-8", errors="replace")
        yield from parse_entry(
            file.stem, text, variables.get("LANG", ""), partial(_command_path, variables.get("PATH"))
        )


def parse_entry(stem: str, text: str, locale: str, exists: Callable[[str], object]) -> Iterator[Application]:
    """The application of a menu entry, unless it is hidden or its command is missing."""
    language = locale.partition(".")[0]
    tags = ("", f"[{language}]", f"[{language.partition('_')[0]}]")
    parser = configparser.ConfigParser(interpolation=None, strict=False, delimiters=("=",))
    try:
        # Nearly all lines are translations, and dropping them first makes the parsing ten times as fast.
        lines = text.splitlines()
        parser.read_file(line for line in lines if "]=" not in line or tags[1] in line or tags[2] in line)
        entry = parser["Desktop Entry"]
        words = shlex.split(entry["Exec"].replace("\\\\", "\\"))
        command = tuple(word.replace("%%", "%") for word in words if not re.search(r"(?<!%)%[a-zA-Z]|^@@", word))
        name, executable = entry["Name"], Path(command[0]).name
    except (configparser.Error, LookupError, ValueError):
        return
    # An entry marked Terminal has no window of its own.
    if any(entry.get(flag) == "true" for flag in ("Hidden", "NoDisplay", "Terminal")):
        return
    if not all(exists(w) for w in (command[0], entry.get("TryExec", command[0]))):
        return
    categories = entry.get("Categories", "").split(";")
    names = [entry.get(f"Name{tag}") for tag in tags] + [stem, executable if len(command) == 1 else None]
    kinds = [entry.get(f"GenericName{tag}") for tag in tags] + [_KINDS.get(category) for category in categories]
    program = Program(name, command, True, "TerminalEmulator" in categories or is_terminal(executable))
    yield Application(program, tuple(filter(None, names)), tuple(filter(None, kinds)))


_KINDS = {
    "Calculator": "calculator",
    "FileManager": "file manager",
    "Spreadsheet": "spreadsheet",
    "TerminalEmulator": "terminal",
    "TextEditor": "editor",
    "WebBrowser": "browser",
    "WordProcessor": "word processor",
}


def named_commands(commands: Mapping[str, Sequence[str]]) -> list[Application]:
    """The applications of Windows or macOS, which are known by their names alone."""
    return [
        Application(
            Program(name, tuple(command), True, is_terminal(name) or bool(_SHELLS.search(name))),
            (name, *([PureWindowsPath(command[0]).stem] if len(command) == 1 else [])),
            _KINDS_BY_NAME.get(name, ()),
        )
        for name, command in commands.items()
    ]


_SHELLS = re.compile(r"powershell|prompt|bash|\bcmd\b|\bwsl\b|python|^run$", re.IGNORECASE)
_KINDS_BY_NAME = {
    **dict.fromkeys(("Notepad", "TextEdit"), ("editor", "text editor")),
    **dict.fromkeys(("File Explorer", "Finder"), ("file manager",)),
    **dict.fromkeys(("Microsoft Edge", "Safari"), ("browser", "web browser")),
    **dict.fromkeys(("Excel", "Microsoft Excel", "Numbers"), ("spreadsheet",)),
    "Windows PowerShell": ("terminal",),
}
