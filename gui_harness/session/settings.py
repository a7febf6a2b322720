"""Settings come from arguments, then from GUI_AGENT_* variables, then from one TOML file."""

from __future__ import annotations

import difflib
import os
import tomllib
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from gui_harness.core.errors import UsageError
from gui_harness.core.paths import config_dir
from gui_harness.core.textfile import read_text

VERSION = 1
_MOST_BYTES = 100_000
_Positive = Annotated[float, Field(gt=0, allow_inf_nan=False)]


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, protected_namespaces=())

    desktop: str = "local"
    work_dir: Path | None = None
    app: str = "desktop"
    model: str | None = None
    grounding_model: str | None = None
    api_base: str | None = None
    disable: tuple[str, ...] = ()
    max_steps: Annotated[int, Field(ge=1)] = 15
    max_seconds: _Positive | None = None
    max_cost: _Positive | None = None
    timeout: Annotated[float, Field(ge=0, allow_inf_nan=False)] = 10
    model_timeout: _Positive = 120
    yes: bool = False
    allow_general: bool = False
    strict: bool = False
    # Each plugin's own, by its name.
    plugins: dict[str, dict[str, str]] = {}

    def with_values(self, **given: Any) -> Settings:
        """None leaves a setting as it is."""
        return _laid_over(self, {name: value for name, value in given.items() if value is not None}, str)


def settings_file() -> Path:
    return config_dir() / "settings.toml"


def load_settings(**given: Any) -> Settings:
    stored = _laid_over(Settings(), _from_file(), lambda name: f'In "{settings_file()}", {name}')
    return _laid_over(stored, _from_environment(), lambda name: f"GUI_AGENT_{name.upper()}").with_values(**given)


def plugin_settings(dotted: Mapping[str, object]) -> dict[str, dict[str, str]]:
    """From `{"ocr.engine": "tesseract"}`."""
    found: dict[str, dict[str, str]] = {}
    for name, value in dotted.items():
        plugin, _, key = name.partition(".")
        if not plugin or not key:
            raise UsageError(f'"{name}" names no plugin\'s setting. Write PLUGIN.KEY, as in ocr.engine=tesseract.')
        found.setdefault(plugin, {})[key] = str(value).lower() if isinstance(value, bool) else str(value)
    return found


def pairs(items: Iterable[str], where: str) -> dict[str, str]:
    """From `NAME=VALUE` texts."""
    found = {}
    for item in items:
        name, equals, value = item.partition("=")
        if not equals or not name.strip():
            raise UsageError(f'{where} takes NAME=VALUE, and "{item[:60]}" is not that.')
        found[name.strip()] = value
    return found


def _from_environment() -> dict[str, Any]:
    names = (name for name in Settings.model_fields if name != "plugins")
    found: dict[str, Any] = {name: text for name in names if (text := os.environ.get(f"GUI_AGENT_{name.upper()}"))}
    if "disable" in found:
        found["disable"] = found["disable"].replace(",", " ").split()
    assignments = filter(str.strip, os.environ.get("GUI_AGENT_SET", "").split(";"))
    return {**found, "plugins": plugin_settings(pairs(assignments, "GUI_AGENT_SET"))}


def _from_file() -> dict[str, Any]:
    path = settings_file()
    if not path.exists():
        return {}
    try:
        stored = tomllib.loads(read_text(path, limit_bytes=_MOST_BYTES, what="the settings file"))
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f'The settings file "{path}" is not valid TOML: {error}. Fix that line.') from None
    if str(stored.pop("version", VERSION)) != str(VERSION):
        raise UsageError(f'The settings file "{path}" is not of version {VERSION}. Upgrade gui-harness.')
    tables = {name: stored.pop(name) for name, value in list(stored.items()) if isinstance(value, dict)}
    dotted = {f"{plugin}.{key}": value for plugin, table in tables.items() for key, value in table.items()}
    return {**{name.replace("-", "_"): value for name, value in stored.items()}, "plugins": plugin_settings(dotted)}


def _laid_over(base: Settings, layer: dict[str, Any], spelled: Callable[[str], str]) -> Settings:
    """`spelled` gives a setting's name as an error should."""
    added = layer.get("plugins", {})
    plugins = {name: {**base.plugins.get(name, {}), **added.get(name, {})} for name in {*base.plugins, *added}}
    if isinstance(layer.get("disable"), str):
        layer = {**layer, "disable": [layer["disable"]]}
    try:
        return Settings.model_validate({**base.model_dump(exclude_unset=True), **layer, "plugins": plugins})
    except ValidationError as error:
        fault = error.errors()[0]
        name = str(fault["loc"][0])
        where = spelled(name)
        if fault["type"] == "extra_forbidden":
            close = difflib.get_close_matches(name, Settings.model_fields, n=1)
            raise UsageError(f"{where} is no setting." + (f' Did you mean "{close[0]}"?' if close else "")) from None
        raise UsageError(f"{where} cannot be {fault['input']!r:.60}. {fault['msg']}.") from None
