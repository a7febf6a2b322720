"""What a file system says of a path."""

from __future__ import annotations

import time
from pathlib import Path


def about(path: str) -> tuple[float, list[str] | None] | None:
    """The seconds since it changed, by this machine's own clock, and for a folder the names in it."""
    file = Path(path)
    try:
        status = file.stat()
    except (FileNotFoundError, NotADirectoryError):
        return None
    # A file that was moved here keeps its old date, and a copied one may be dated in the future.
    now = time.time()
    changed = max(status.st_ctime, status.st_mtime if status.st_mtime <= now else 0)
    return now - changed, sorted(each.name for each in file.iterdir()) if file.is_dir() else None
