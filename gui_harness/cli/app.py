"""Gathers the commands, and turns an error into a message and an exit code."""

from __future__ import annotations

import atexit
import gc
import io
import os
import signal
import sys
from collections.abc import Iterable
from contextlib import nullcontext
from importlib import import_module, metadata
from typing import Annotated

import typer

from gui_harness.cli.output import only_the_document, print_error, print_json
from gui_harness.core.errors import HarnessError, Stopped, UsageError

# Each command or group, and its module. Declaring them all takes a tenth of a second, so only one is, when it is named.
_COMMANDS = {
    "run": "tasks", "replay": "tasks", "record": "record", "locate": "looking", "observe": "looking",
    "memory": "memory", "eval": "evaluate", "fleet": "fleet", "train": "train", "plugins": "setup", "doctor": "setup",
    "serve": "serve", "mcp": "serve",
}  # fmt: skip


def build_app(names: Iterable[str] = _COMMANDS) -> typer.Typer:
    app = typer.Typer(
        name="gui-agent",
        help="Operate a desktop, a VM or a browser from a task in plain language.\n\n"
        "`run` may be left out when the task has more than one word.",
        callback=_top,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for name in names:
        module = import_module(f"{__package__}.{_COMMANDS[name]}")
        if hasattr(module, "app"):
            app.add_typer(module.app, name=name)
        else:
            app.command()(getattr(module, name))
    return app


def _show_version(asked: bool) -> None:
    if asked:
        print(metadata.version("gui-harness"))
        raise typer.Exit


def _top(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    pass


def _with_command(arguments: list[str]) -> list[str]:
    """Put the command first, or `run` before a task of several words. A mistyped command never becomes a task."""
    if arguments and arguments[0] in _COMMANDS:
        return arguments
    commands = getattr(typer.main.get_command(build_app(["run"])), "commands", {})
    takes_value = {
        name for option in commands["run"].params if not getattr(option, "is_flag", True) for name in option.opts
    }
    for index, argument in enumerate(arguments):
        if argument.startswith("-") and " " not in argument.partition("=")[0]:
            continue
        if index and arguments[index - 1] in takes_value:
            continue
        if argument in _COMMANDS:
            return [argument, *arguments[:index], *arguments[index + 1 :]]
        return ["run", *arguments] if len(argument.split()) != 1 else [argument]
    return arguments


def main() -> None:
    # Importing makes many objects and little garbage, and the end of the process frees them all.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    arguments = _with_command(sys.argv[1:])
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Redirected output on Windows is in a code page that lacks most characters.
        sys.stdout.reconfigure(errors="backslashreplace")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    app = build_app([name for name in arguments[:1] if name in _COMMANDS] or _COMMANDS)
    try:
        with only_the_document() if "--json" in arguments else nullcontext():
            code = app(arguments, prog_name="gui-agent", standalone_mode=False)
    except (KeyboardInterrupt, typer.Abort):
        code = _report(Stopped("Stopped by the user."), arguments)
    except HarnessError as error:
        code = _report(error, arguments)
    except typer.TyperException as error:
        code = _report_usage(error, arguments)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        code = 1
    sys.exit(code if isinstance(code, int) else 0)


def _report_usage(error: Exception, arguments: list[str]) -> int:
    message = getattr(error, "format_message", error.__str__)()
    if not arguments:
        print(message)
        return 2
    return _report(UsageError(f"{message} See `gui-agent --help`."), arguments)


def _report(error: HarnessError, arguments: list[str]) -> int:
    print_error(str(error))
    if "--json" in arguments:
        status = "stopped" if isinstance(error, Stopped) else "failed"
        print_json({"status": status, "success": False, "reason": error.reason, "error": str(error)})
    return error.exit_code
