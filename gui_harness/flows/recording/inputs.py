"""What a person does with the keyboard and the pointer. Keys pass through a pipe and memory, and never a file."""

from __future__ import annotations

import importlib.util
import json
import os
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from gui_harness.core.desktop import Desktop, MapsInput
from gui_harness.core.errors import UsageError
from gui_harness.core.geometry import Point

_PROGRAM = "gui_harness.flows.recording.listener_process"


@dataclass(frozen=True)
class Input:
    """`name` is the button, the key's name, or for `text` the character."""

    kind: Literal["move", "press", "release", "scroll", "key", "text"]
    time: float
    name: str = field(default="", repr=False)
    modifiers: tuple[str, ...] = ()
    point: Point = field(default=Point(0, 0))
    # Right and down.
    notches: tuple[float, float] = (0, 0)
    # For a release: where the pointer went while the button was down.
    way: tuple[Point, ...] = ()


class Inputs:
    """Points are in the desktop's frame. Iterating ends once this is closed, or the display is gone."""

    def __init__(self, desktop: Desktop) -> None:
        if importlib.util.find_spec("pynput") is None:
            raise UsageError('Recording needs pynput. Install it with: pip install "gui-harness[record]"')
        if "WAYLAND_DISPLAY" in desktop.environment:
            raise UsageError("Wayland shows no program what you type and click. Record in an X11 login instead.")
        self._mapping = desktop if isinstance(desktop, MapsInput) else None
        pipe, packages = subprocess.PIPE, os.pathsep.join(map(os.path.abspath, sys.path))
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", _PROGRAM],
            stdin=pipe,
            stdout=pipe,
            stderr=pipe,
            env={**os.environ, **desktop.environment, "PYTHONPATH": packages},
            text=True,
            start_new_session=True,
        )
        assert self._process.stdout is not None
        self._lines = self._process.stdout
        if not any(json.loads(line)["kind"] == "ready" for line in self._lines):
            lines = self._process.communicate()[1].strip().splitlines() or ["it ended"]
            cause = next((line for line in reversed(lines) if "Error" in line), lines[-1])
            raise UsageError(f"The keyboard and the pointer cannot be watched: {cause}.")

    def __iter__(self) -> Iterator[Input]:
        for facts in map(json.loads, self._lines):
            point = Point(*map(round, facts.pop("point", (0, 0))))
            point = self._mapping.pointer_in_frame(point) if self._mapping else point
            yield Input(**{**facts, "modifiers": tuple(facts["modifiers"]), "point": point})

    def close(self) -> None:
        assert self._process.stdin is not None and self._process.stderr is not None
        self._process.stdin.close()
        self._process.stderr.close()
        self._process.wait()
