"""Where the user's data and settings live."""

import os
import tempfile
from pathlib import Path

import platformdirs

from gui_harness.core.errors import UsageError

_NAME = "gui-harness"


def require_writable(folder: Path, what: str, setting: str) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        cause = "it is a file" if folder.is_file() else error.strerror
        raise UsageError(f'Cannot write in {what} "{folder}": {cause}. Choose another with {setting}.') from None


def _home() -> Path | None:
    chosen = os.environ.get("GUI_AGENT_HOME")
    return Path(chosen).expanduser().absolute() if chosen else None


def data_dir() -> Path:
    return _home() or platformdirs.user_data_path(_NAME, appauthor=False)


def config_dir() -> Path:
    return _home() or platformdirs.user_config_path(_NAME, appauthor=False)


def cache_dir() -> Path:
    home = _home()
    return home / "cache" if home else platformdirs.user_cache_path(_NAME, appauthor=False)
