"""The flags that several commands share, and the `Harness` that they describe."""

from __future__ import annotations

import functools
import inspect
import os
from collections.abc import Callable
from contextlib import AbstractContextManager, closing
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, get_type_hints

import typer

from gui_harness.cli.output import print_warning
from gui_harness.core.errors import UsageError
from gui_harness.core.events import Event, Notice

if TYPE_CHECKING:
    from gui_harness.harness import Harness


def option(panel: str | None, name: str, text: str, metavar: str | None = None) -> Any:
    return typer.Option(name, help=text, metavar=metavar, rich_help_panel=panel, show_default=False)


_desktop, _model, _safety = (functools.partial(option, panel) for panel in ("Desktop", "Model", "Safety"))
Json = Annotated[bool, typer.Option("--json", help="Print one JSON document, and nothing else, on standard output.")]
Command = Callable[..., Any]


@dataclass
class Common:
    desktop: Annotated[
        str | None,
        _desktop(
            "--desktop",
            "local (default), sandbox, x11:DISPLAY, browser, vnc:HOST:PORT, rdp:USER@HOST, vm:URL or image:FILE.",
            "SPEC",
        ),
    ] = None
    sandbox: Annotated[bool, _desktop("--sandbox", "Work on a private virtual desktop.")] = False
    vm: Annotated[str | None, _desktop("--vm", "Work in a VM that runs the OSWorld server.", "URL")] = None
    image: Annotated[str | None, _desktop("--image", "Look at a screenshot.", "FILE")] = None
    work_dir: Annotated[Path | None, _desktop("--work-dir", "Where programs start and files are.", "DIR")] = None
    app: Annotated[str | None, _desktop("--app", "The memory to use (default: desktop).", "NAME")] = None
    timeout: Annotated[float | None, _desktop("--timeout", "How long a step waits (default: 10).", "SECONDS")] = None
    disable: Annotated[list[str] | None, _desktop("--disable", "Leave a plugin out.", "PLUGIN")] = None
    assignments: Annotated[list[str] | None, _desktop("--set", "A plugin's setting.", "PLUGIN.KEY=VALUE")] = None
    model: Annotated[str | None, _model("--model", "A litellm model name. With none, no model is used.", "NAME")] = None
    provider: Annotated[str | None, _model("--provider", "Makes --model mean PROVIDER/MODEL.", "NAME")] = None
    grounding_model: Annotated[str | None, _model("--grounding-model", "Another model to find targets.", "NAME")] = None
    api_base: Annotated[str | None, _model("--api-base", "The model server's address.", "URL")] = None
    secret: Annotated[
        list[str] | None, _safety("--secret", "A hidden variable from the environment.", "NAME[@PROGRAM|@ORIGIN]")
    ] = None
    yes: Annotated[bool, _safety("--yes", "Allow irreversible actions without asking.")] = False
    strict: Annotated[bool, _safety("--strict", "Accept only a verified run, with every value read back.")] = False
    allow_general: Annotated[
        bool, _safety("--allow-general", "Allow shell commands and a model's use of terminals.")
    ] = False

    @property
    def model_name(self) -> str | None:
        if self.provider and not self.model:
            raise UsageError("--provider needs --model as well.")
        return f"{self.provider}/{self.model}" if self.provider else self.model

    def arguments(self) -> dict[str, Any]:
        """The keyword arguments of `Harness`, as plain data."""
        from gui_harness.session.settings import pairs

        return {
            "desktop": self._desktop_spec(),
            "model": self.model_name,
            "grounding_model": self.grounding_model,
            "api_base": self.api_base,
            "app": self.app,
            "work_dir": self.work_dir,
            "disable": [name.strip() for names in self.disable or () for name in names.split(",")],
            "settings": pairs(self.assignments or (), "--set"),
            "secrets": {key: _secret(key) for key in self.secret or ()},
            "timeout": self.timeout,
            "yes": self.yes or None,
            "strict": self.strict or None,
            "allow_general": self.allow_general or None,
        }

    def open(self, **more: Any) -> AbstractContextManager[Harness]:
        """The desktop starts at its first use, so that a faulty task is refused before that."""
        from gui_harness.harness import Harness

        return closing(Harness(**{**self.arguments(), "on_event": _print_notice, **more}))

    def _desktop_spec(self) -> str | None:
        short = {
            "sandbox": self.sandbox,
            f"vm:{self.vm}": self.vm is not None,
            f"image:{self.image}": self.image is not None,
        }
        given = [spec for spec, chosen in {**short, self.desktop or "": self.desktop}.items() if chosen]
        if len(given) > 1:
            raise UsageError("Give only one of --desktop, --sandbox, --vm and --image.")
        return next(iter(given), None)


def _secret(key: str) -> str:
    name = key.partition("@")[0]
    if "=" in name:
        raise UsageError("--secret takes the name of an environment variable, so that the value is in no command line.")
    if not os.environ.get(name):
        raise UsageError(f"--secret {name}: the environment variable {name} is not set. Export it first.")
    return os.environ[name]


def _print_notice(event: Event) -> None:
    if isinstance(event, Notice):
        print_warning(event.message)


def with_flags(leave_out: tuple[str, ...] = (), **groups: Any) -> Callable[[Command], Command]:
    """Give a command the fields of dataclasses as flags. Each group reaches it as the parameter of its name."""
    keyword = inspect.Parameter.KEYWORD_ONLY
    shared = {
        name: [
            inspect.Parameter(field, keyword, default=getattr(group, field), annotation=hint)
            for field, hint in get_type_hints(group, include_extras=True).items()
            if field not in leave_out
        ]
        for name, group in groups.items()
    }

    def decorate(command: Command) -> Command:
        own = inspect.signature(command, eval_str=True, locals={"Job": None}).parameters.values()
        flags = [each for each in own if each.name not in groups and each.kind != each.VAR_KEYWORD]
        flags += [each for group in shared.values() for each in group]

        @functools.wraps(command)
        def wrapper(**given: Any) -> Any:
            made = {name: groups[name](**{each.name: given.pop(each.name) for each in shared[name]}) for name in groups}
            return command(**made, **given)

        wrapper.__signature__ = inspect.Signature(flags)  # type: ignore[attr-defined]
        wrapper.__annotations__ = {each.name: each.annotation for each in flags}
        return wrapper

    return decorate


with_common = functools.partial(with_flags, common=Common)


# What a command that only looks has no use for.
ACTING_FLAGS = ("timeout", "yes", "allow_general")
