"""Model profiles: the built-in ones, then the user's own on top."""

from __future__ import annotations

import json
import re
import tomllib
from dataclasses import asdict, replace
from fnmatch import fnmatchcase
from importlib.resources import files
from pathlib import Path
from typing import Any, get_args

from gui_harness.core.errors import UsageError
from gui_harness.core.model import Convention, Profile
from gui_harness.core.paths import config_dir
from gui_harness.core.textfile import read_text

VERSION = 1
_LIMIT_BYTES = 1_000_000
_LEAST = {"max_side": 200, "max_pixels": 40_000, "max_bytes": 10_000, "max_short_side": 0, "max_tokens": 0}
_Tables = dict[str, dict[str, Any]]


def profiles_path() -> Path:
    return config_dir() / "models.toml"


def profile_for(name: str) -> Profile:
    built_in = files(__package__).joinpath("profiles.toml").read_text(encoding="utf-8")
    layers = [_parse(built_in)]
    path = profiles_path()
    if path.exists():
        try:
            layers.append(_parse(read_text(path, limit_bytes=_LIMIT_BYTES, what="the model profiles")))
        except (ValueError, RecursionError) as error:
            raise UsageError(f'Cannot use the model profiles "{path}": {error}.') from None
    profile = Profile()
    for tables in layers:
        for pattern, settings in tables.items():
            if _matches(name.lower(), pattern.lower()):
                profile = replace(profile, **settings)
    return profile if profile.sees_images else replace(profile, zoom=False)


def profile_lines(name: str, settings: dict[str, Any]) -> str:
    """One table of the profiles file."""
    lines = (f"{key} = {json.dumps(value)}" for key, value in settings.items())
    return "\n".join([f"[models.{json.dumps(name, ensure_ascii=False)}]", *lines])


def _matches(name: str, pattern: str) -> bool:
    """The providers in front of a name may be left out. A host writes `openai:gpt-4o`."""
    endings = (name[start.end() :] for start in re.finditer("^|[/:]", name))
    return any(ending == pattern or fnmatchcase(ending, pattern) for ending in endings)


def _parse(text: str) -> _Tables:
    try:
        document = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise ValueError(f"it is not valid TOML. {error}") from None
    version = document.pop("version", VERSION)
    if type(version) is not int or version < 1:
        raise ValueError(f"its version is {version!r}. Write version = {VERSION}")
    if version > VERSION:
        raise ValueError(f"it has version {version}, and this release reads version {VERSION}. Update gui-harness")
    tables: _Tables = document.pop("models", {})
    if document or not isinstance(tables, dict):
        stray = next(iter(document), "models")
        raise ValueError(f'"{stray}" is out of place. Put each setting under a heading such as [models."gpt-5*"]')
    for pattern, settings in tables.items():
        if not isinstance(settings, dict) or any(isinstance(value, dict) for value in settings.values()):
            raise ValueError(f'"{pattern}" is not a table of settings. Quote the name, as in [models."gpt-5.5"]')
        for key, value in settings.items():
            if problem := _problem(key, value):
                raise ValueError(f'under "{pattern}", {problem}')
    return tables


def _problem(key: str, value: object) -> str | None:
    known = asdict(Profile())
    if key not in known:
        return f'there is no setting "{key}". Choose from: {", ".join(known)}'
    if key == "coordinates":
        valid, wanted = value in get_args(Convention), f"one of {', '.join(get_args(Convention))}"
    elif key in _LEAST:
        valid, wanted = type(value) is int and value >= _LEAST[key], f"a whole number from {_LEAST[key]}, unquoted"
    else:
        valid, wanted = isinstance(value, bool), "true or false, unquoted"
    return None if valid else f"{key} is {value!r}. It must be {wanted}"
