"""A task, and what its judge may look at."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from gui_harness.core.desktop import Desktop


@dataclass(frozen=True)
class Aftermath:
    folder: Path
    desktop: Desktop

    def text(self, name: str) -> str:
        return (self.folder / name).read_text(encoding="utf-8-sig").rstrip("\n")

    def files(self) -> set[str]:
        found = (path.relative_to(self.folder).as_posix() for path in self.folder.rglob("*") if path.is_file())
        return {name for name in found if not name.startswith(".~lock")}

    def titles(self) -> list[str]:
        """A browser adds its own name to a page's title."""
        return [window.title.partition(" - ")[0] for window in self.desktop.windows()]


@dataclass(frozen=True)
class Goal:
    """A judge gives what it found and what it wanted. A task with no judge is infeasible.

    Each of `files` must stay as it was, unless it is among `changes`.
    """

    instruction: str
    judge: Callable[[Aftermath], tuple[object, object]] | None = None
    files: Mapping[str, str | Callable[[], bytes]] = field(default_factory=dict)
    changes: tuple[str, ...] = ()
