"""Writes a file whole or not at all."""

from __future__ import annotations

import errno
import os
import secrets
import shutil
import tempfile
from pathlib import Path

from gui_harness.core.errors import UsageError


def require_place(path: Path, what: str) -> None:
    """Refuse, before any work is done, a file that could not be written afterwards."""
    try:
        target = path.resolve()
        if target.exists() and not target.is_file():
            cause = "it is a folder" if target.is_dir() else "it is not an ordinary file"
        elif target.exists() and not os.access(target, os.W_OK):
            cause = "it is read-only"
        else:
            target.parent.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=target.parent).close()
            return
    except (OSError, ValueError, RuntimeError) as error:
        cause = getattr(error, "strerror", None) or str(error)
    raise UsageError(f'Cannot write {what} "{path}": {cause}. Choose another file. Nothing was done.')


def full_disk(error: OSError, path: Path) -> str | None:
    """The cause and the fix, when the disk is what failed."""
    if error.errno not in (errno.ENOSPC, errno.EDQUOT):
        return None
    disk = next(folder for folder in path.resolve().parents if os.path.ismount(folder))
    return f'the disk at "{disk}" is full. Free some space there'


def write_whole(path: Path, data: bytes, *, private: bool = False) -> None:
    """Raises `OSError`, and then the file is as it was."""
    target = path.resolve()
    partial = target.with_name(f".{secrets.token_hex(6)}.partial")
    try:
        partial.touch(mode=0o600 if private else 0o666, exist_ok=False)
        if target.exists():
            shutil.copymode(target, partial)
        with partial.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
