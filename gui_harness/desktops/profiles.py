"""Named profiles: a sandbox's home folder or a browser's data, kept between runs and readable only by their owner."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from filelock import FileLock, Timeout

from gui_harness.core.errors import UsageError
from gui_harness.core.paths import data_dir

_VERSION = "1"


class Profile:
    """Held by one desktop at a time, until `close`. `folder` is the programs' own to fill."""

    def __init__(self, kind: str, name: str) -> None:
        if not re.fullmatch(r"\w[\w.-]{0,63}", name):
            raise UsageError(f'{kind}.profile cannot be "{name}". Use a name of letters, digits, "-" and "_".')
        top = data_dir() / "profiles"
        self.root = top / kind / name.lower()
        self.folder = self.root / "home"
        self._lock = FileLock(self.root / "lock", thread_local=False, blocking=False, mode=0o600)
        try:
            for folder in (top, top / kind, self.root, self.folder):
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                folder.chmod(0o700)
            self._require_known_version()
            self._lock.acquire()
        except Timeout:
            raise UsageError(
                f'Another run is using the {kind} profile "{name}". Wait for it to end, or name another profile.'
            ) from None
        except OSError as error:
            raise UsageError(f'Cannot use the profile in "{self.root}": {error.strerror}.') from None

    def _require_known_version(self) -> None:
        file = self.root / "version"
        if not file.exists():
            file.write_text(f"{_VERSION}\n")
        elif file.read_text(errors="replace").strip() != _VERSION:
            raise UsageError(f'The profile in "{self.root}" is from a newer gui-harness. Upgrade, or name another.')

    def save_cookies(self, cookies: Sequence[Mapping[str, Any]]) -> None:
        """A browser forgets the cookies with no date when it closes, and many logins are such."""
        with suppress(OSError):
            file = self.root / "cookies.json"
            file.touch(mode=0o600)
            file.write_text(json.dumps([each for each in cookies if each["expires"] < 0]), encoding="utf-8")

    def saved_cookies(self) -> list[Any]:
        try:
            return list(json.loads((self.root / "cookies.json").read_bytes()))
        except (OSError, ValueError):
            return []

    def close(self) -> None:
        self._lock.release()
