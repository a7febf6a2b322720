"""The flows that are kept by name in the data folder."""

from __future__ import annotations

import re
from collections.abc import Collection
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from gui_harness.core.errors import HarnessError, UsageError
from gui_harness.core.files import write_whole
from gui_harness.core.textfile import read_text
from gui_harness.flows.reading import MOST_BYTES, read_flow
from gui_harness.language.checking import WORK_FOLDER, needed_variables
from gui_harness.language.parser import Parser
from gui_harness.web.messages import not_found

_SUFFIX = ".flow"
_MOST_NAME = 60
_PATH_LIKE = re.compile(r'[/\\:*?"<>|]|^[. ]|[. ]$|^(?:con|prn|aux|nul|com\d|lpt\d) *(?:\.|$)', re.IGNORECASE)


def _is_name(name: str) -> bool:
    """Whether it is a plain file name on every platform."""
    return 0 < len(name) <= _MOST_NAME and name.isprintable() and not _PATH_LIKE.search(name)


class FlowLibrary:
    """`secrets` are the variables that need not be asked for."""

    def __init__(self, folder: Path, parser: Parser, secrets: Collection[str]) -> None:
        self._folder = folder
        self._parser = parser
        self._secrets = secrets

    def names(self) -> list[str]:
        files = self._folder.glob(f"*{_SUFFIX}")
        return sorted((file.stem for file in files if _is_name(file.stem) and file.is_file()), key=str.casefold)

    def find(self, name: str) -> Path:
        path = self._path(name)
        if not path.is_file():
            raise not_found(f'There is no flow "{name}".')
        return path

    def describe(self, name: str) -> dict[str, Any]:
        """A flow that cannot be read has an `error`."""
        path = self.find(name)
        changed = datetime.fromtimestamp(path.stat().st_mtime, UTC).isoformat("T", "seconds")
        entry = {"name": name, "file": str(path), "changed": changed, "steps": 0, "variables": [], "error": None}
        try:
            steps = read_flow(path, self._parser).steps
        except UsageError as error:
            return {**entry, "error": str(error)}
        variables = [variable for variable in needed_variables(steps) if variable not in (*self._secrets, WORK_FOLDER)]
        return {**entry, "steps": len(steps), "variables": variables}

    def text(self, name: str) -> str:
        try:
            return read_text(self.find(name), limit_bytes=MOST_BYTES, what="the flow")
        except UsageError:
            return ""

    def keep(self, name: str, source: Path, *, replace: bool) -> None:
        path = self._path(name)
        if path.exists() and not replace:
            raise HarnessError(
                f'There is a flow "{name}" already. Replace it, or choose another name.', reason="exists"
            )
        try:
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_whole(path, source.read_bytes(), private=True)
        except OSError as error:
            raise HarnessError(f'Cannot write the flow "{path}": {error.strerror}.') from None

    def remove(self, name: str) -> None:
        path = self.find(name)
        try:
            path.unlink()
        except OSError as error:
            raise HarnessError(f'Cannot delete the flow "{path}": {error.strerror}.') from None

    def _path(self, name: str) -> Path:
        if not _is_name(name):
            raise UsageError(
                f"A flow takes a name, such as Monthly report, and not a path: up to {_MOST_NAME} characters, "
                'none of / \\ : * ? " < > |, and no dot or space at either end.'
            )
        return self._folder / f"{name}{_SUFFIX}"
