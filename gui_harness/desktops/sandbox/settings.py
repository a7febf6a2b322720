"""What can be set with `--set sandbox.KEY=VALUE`."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import NamedTuple

from gui_harness.core.errors import UsageError

_SIDES = range(200, 8193)


class Settings(NamedTuple):
    width: int
    height: int
    scale: int
    dark: bool
    cdp_port: int | None
    profile: str


def read_settings(given: Mapping[str, str]) -> Settings:
    values = {"size": "1280x800", "scale": "1", "theme": "light", "cdp_port": "", "profile": ""}
    for key, value in given.items():
        if key not in values:
            raise UsageError(f'The sandbox has no setting "{key}". It has: {", ".join(values)}.')
        values[key] = str(value).strip().lower()

    def require(key: str, valid: object, wanted: str) -> None:
        if not valid:
            raise UsageError(f'sandbox.{key} cannot be "{values[key]}". Use {wanted}.')

    size = re.fullmatch(r"([0-9]{1,5})\s*[x×]\s*([0-9]{1,5})", values["size"])
    width, height = map(int, size.groups()) if size else (0, 0)
    port = int(values["cdp_port"]) if re.fullmatch(r"[0-9]{1,5}", values["cdp_port"]) else None
    require("size", width in _SIDES and height in _SIDES, f"a size such as 1920x1080, from 200 to {_SIDES[-1]} a side")
    require("scale", values["scale"] in ("1", "2", "3"), "1, 2 or 3")
    require("theme", values["theme"] in ("light", "dark"), "light or dark")
    require("cdp_port", not values["cdp_port"] or port in range(1, 2**16), "a port number")
    return Settings(width, height, int(values["scale"]), values["theme"] == "dark", port, values["profile"])
