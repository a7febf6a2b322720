"""The flows that are kept by name in the data folder."""

from __future__ import annotations

import hashlib
import re
import threading
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from gui_harness.core.errors import HarnessError, UsageError
from gui_harness.core.files import write_whole
from gui_harness.core.textfile import read_text
from gui_harness.flows.reading import MOST_BYTES
from gui_harness.language.checking import WORK_FOLDER, needed_variables
from gui_harness.language.steps import flatten
from gui_harness.session.session import Session
from gui_harness.web.messages import not_found

_SUFFIX = ".flow"
_MOST_NAME = 60
_PATH_LIKE = re.compile(r'[/\\:*?"<>|]|^[. ]|[. ]$|^(?:con|prn|aux|nul|com\d|lpt\d) *(?:\.|$)', re.IGNORECASE)


def _is_name(name: str) -> bool:
    """Whether it is a plain file name on every platform."""
    return 0 < len(name) <= _MOST_NAME and name.isprintable() and not _PATH_LIKE.search(name)


def require_name(name: str, what: str) -> str:
    if not _is_name(name):
        raise UsageError(
            f"{what} takes a name, such as Monthly report, and not a path: up to {_MOST_NAME} characters, "
            'none of / \\ : * ? " < > |, and no dot or space at either end.'
        )
    return name


def _revision_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


class FlowLibrary:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._lock = threading.Lock()

    def path(self, name: str) -> Path:
        return self._folder / f"{require_name(name, 'A flow')}{_SUFFIX}"

    def replayed_by(self, task: str) -> str | None:
        """The flow that a run's task is the replay of, if it is one of these."""
        return next((name for name in self.names() if task == f"replay {self.path(name)}"), None)

    def names(self) -> list[str]:
        files = self._folder.glob(f"*{_SUFFIX}")
        return sorted((file.stem for file in files if _is_name(file.stem) and file.is_file()), key=str.casefold)

    def find(self, name: str) -> Path:
        path = self.path(name)
        if not path.is_file():
            raise not_found(f'There is no flow "{name}".')
        return path

    def describe(self, name: str, session: Session) -> dict[str, Any]:
        """A flow that cannot be read has an `error`."""
        path = self.find(name)
        changed = datetime.fromtimestamp(path.stat().st_mtime, UTC).isoformat("T", "seconds")
        entry = {"name": name, "file": str(path), "changed": changed, "steps": 0, "variables": [], "error": None}
        try:
            steps = session.read_flow(path).steps
        except UsageError as error:
            return {**entry, "error": str(error)}
        variables = [each for each in needed_variables(steps) if each not in (WORK_FOLDER, *session.secret_names)]
        return {**entry, "steps": len(list(flatten(steps))), "variables": variables}

    def text(self, name: str) -> str:
        try:
            return read_text(self.find(name), limit_bytes=MOST_BYTES, what="the flow")
        except UsageError:
            return ""

    def revision(self, name: str) -> str | None:
        """Changes whenever the file does. None when there is none, or it cannot be read."""
        try:
            with self.path(name).open("rb") as file:
                return _revision_of(file.read(MOST_BYTES + 1))
        except OSError:
            return None

    def write(self, name: str, text: str, revision: str | None) -> str:
        """Replaces no flow but one at that `revision`. Gives the new one."""
        path, data = self.path(name), (text if text.endswith("\n") else f"{text}\n").encode(errors="replace")
        with self._lock:
            if path.exists() and (revision is None or revision != self.revision(name)):
                said = "already. Replace it, or choose another name" if revision is None else "that has changed since"
                raise HarnessError(f'There is a flow "{name}" {said}.', reason="exists")
            try:
                self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                write_whole(path, data, private=True)
            except OSError as error:
                raise HarnessError(f'Cannot write the flow "{path}": {error.strerror}.') from None
        return _revision_of(data)

    def remove(self, name: str) -> None:
        path = self.find(name)
        try:
            path.unlink()
        except OSError as error:
            raise HarnessError(f'Cannot delete the flow "{path}": {error.strerror}.') from None
