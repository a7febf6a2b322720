"""Finds the plugins, and keeps one that is broken from harming the rest."""

from __future__ import annotations

import difflib
import pkgutil
import tomllib
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import Any, Literal, get_args

import pluggy

from gui_harness.core.errors import ActionFailed, HarnessError, PluginUnavailable, UsageError
from gui_harness.core.events import Event
from gui_harness.plugins import hookspecs

Kind = Literal["source", "ocr_engine", "grounder", "desktop", "action", "verb", "driver", "planner"]
KINDS: tuple[Kind, ...] = get_args(Kind)


def describe_fault(error: BaseException) -> str:
    return str(error) if isinstance(error, HarnessError) else f"{type(error).__name__}: {error}"


@contextmanager
def contained(what: str) -> Iterator[None]:
    """A fault in a plugin's code fails the step."""
    try:
        yield
    except HarnessError:
        raise
    except (Exception, SystemExit) as error:
        raise ActionFailed(f"{what} failed ({describe_fault(error)}).") from error


@dataclass(frozen=True)
class Registration:
    """One thing that a plugin registered."""

    kind: Kind
    name: str
    plugin: str
    factory: Callable[[Any], object] | str
    summary: str
    check: Callable[[], str | None] | None
    traits: frozenset[str] = frozenset()

    def problem(self) -> str | None:
        try:
            problem = self.check() if self.check else None
            return str(problem) if problem else None
        except (Exception, SystemExit) as error:  # noqa: BLE001 - a plugin's code
            return f"Its check failed ({describe_fault(error)})."

    def build(self, *argument: object) -> Any:
        """Call the factory, or with no argument only load it. Whatever goes wrong comes out as a `HarnessError`."""
        if problem := self.problem():
            raise PluginUnavailable(f'"{self.name}" cannot be used. {problem}')
        try:
            factory = pkgutil.resolve_name(self.factory) if isinstance(self.factory, str) else self.factory
            return factory(*argument) if argument else factory
        except HarnessError:
            raise
        except (Exception, SystemExit) as error:
            raise PluginUnavailable(
                f'"{self.name}" could not start ({describe_fault(error)}). '
                f"Reinstall its package, or leave it out with --disable {self.name}."
            ) from error


def _entry_points() -> list[EntryPoint]:
    found = {point.name: point for point in entry_points(group=hookspecs.GROUP)}
    # A clone that was never installed has no metadata, or that of another copy.
    project_file = Path(__file__).parents[2] / "pyproject.toml"
    if project_file.is_file():
        project = tomllib.loads(project_file.read_text(encoding="utf-8")).get("project", {})
        for name, value in project.get("entry-points", {}).get(hookspecs.GROUP, {}).items():
            found[name] = EntryPoint(name, value, hookspecs.GROUP)
    # Ours come first, so that no other plugin can take a built-in name.
    return sorted(found.values(), key=lambda point: (not point.value.startswith("gui_harness."), point.name))


class Registry:
    """The offers of all plugins. `failures` says, by plugin, why one could not be loaded."""

    def __init__(self, disable: Iterable[str] = ()) -> None:
        self.disabled = frozenset(disable)
        self.offers: list[Registration] = []
        self.failures: dict[str, str] = {}
        self._manager = pluggy.PluginManager(hookspecs.GROUP)
        self._manager.add_hookspecs(hookspecs)
        points = _entry_points()
        for point in points:
            if point.name not in self.disabled:
                self._load(point)
        self._names = {point.name for point in points} | {offer.name for offer in self.offers}
        for name in self.disabled:
            self.require_known(name, "--disable")

    def _load(self, point: EntryPoint) -> None:
        offers: list[Registration] = []
        try:
            plugin = point.load()
            needed = getattr(plugin, "API_VERSION", hookspecs.API_VERSION)
            if needed > hookspecs.API_VERSION:
                raise PluginUnavailable(f"it needs plugin API {needed}, and this release has {hookspecs.API_VERSION}")
            self._manager.register(plugin, point.name)
            self._manager.check_pending()
            for kind in KINDS:
                for hook in getattr(self._manager.hook, f"register_{kind}s").get_hookimpls():
                    if hook.plugin is plugin:
                        hook.function(partial(self._offer, offers, kind, point.name))
        except (Exception, SystemExit) as error:  # noqa: BLE001 - a plugin's code
            self._drop(point.name, f"could not be loaded ({describe_fault(error)})")
        else:
            self.offers += offers

    def _offer(
        self,
        offers: list[Registration],
        kind: Kind,
        plugin: str,
        name: str,
        factory: Callable[[Any], object] | str,
        *,
        summary: str = "",
        check: Callable[[], str | None] | None = None,
        traits: Collection[str] = (),
    ) -> None:
        if not isinstance(name, str) or not name.replace("-", "_").isidentifier():
            raise PluginUnavailable(f"{name!r} is not a name: use letters, digits, - and _")
        if any((offer.kind, offer.name) == (kind, name) for offer in (*self.offers, *offers)):
            raise PluginUnavailable(f'the name "{name}" is already taken')
        offers.append(Registration(kind, name, plugin, factory, str(summary), check, frozenset(traits)))

    def _drop(self, plugin: str, what: str) -> str:
        if self._manager.has_plugin(plugin):
            self._manager.unregister(name=plugin)
        self.failures[plugin] = f'The plugin "{plugin}" {what}. Update or uninstall it, or pass --disable {plugin}.'
        return self.failures[plugin]

    def require_known(self, name: str, where: str) -> None:
        if name not in self._names:
            raise UsageError(f'{where}: there is no plugin "{name}".{_suggest(name, self._names)}')

    def enabled(self, kind: Kind) -> list[Registration]:
        return [offer for offer in self.offers if offer.kind == kind and offer.name not in self.disabled]

    def named(self, kind: Kind, name: str) -> Registration:
        """The offer that the user asked for by name."""
        offers = {offer.name: offer for offer in self.enabled(kind)}
        if name in offers:
            return offers[name]
        what = kind.replace("ocr_", "OCR ")
        if name in self.disabled:
            raise UsageError(f'The {what} "{name}" is disabled. Leave it out of --disable.')
        broken = "".join(f" {failure}" for failure in self.failures.values())
        raise UsageError(f'There is no {what} "{name}". Choose from: {", ".join(offers)}.{broken}')

    def tell(self, event: Event) -> list[str]:
        """Pass an event to the listening plugins. One that fails stops listening, and is named in the result."""
        faults = []
        for hook in self._manager.hook.on_event.get_hookimpls():
            try:
                hook.function(*[event][: len(hook.argnames)])
            except (Exception, SystemExit) as error:  # noqa: BLE001 - a plugin's code
                faults.append(self._drop(hook.plugin_name, f"failed in on_event ({describe_fault(error)})"))
        return faults


def _suggest(name: str, names: Iterable[str]) -> str:
    close = difflib.get_close_matches(name, sorted(names), n=1)
    return f' Did you mean "{close[0]}"?' if close else " `gui-agent plugins` lists them."
