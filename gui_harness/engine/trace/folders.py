"""Run folders: their names and files, which are in use, and when they go."""

from __future__ import annotations

import re
import secrets
import shutil
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path
from typing import BinaryIO

from filelock import BaseFileLock, FileLock, Timeout

VERSION = 1
TRACE = "trace.jsonl"
REPORT = "report.html"
SCREENSHOT = re.compile(r"[0-9a-f]{16}\.jpg")

KEPT_RUNS = 200
KEPT_AT_LEAST = timedelta(days=1)
KEPT_AT_MOST = timedelta(days=30)
# So that the first run after a long pause does not pay for all the earlier ones.
_PRUNED_AT_ONCE = 20

_LOCK = "live.lock"
_NAME = re.compile(r"\d{8}-\d{6}-\d{6}-[0-9a-f]{6}")


def _stamp(moment: datetime) -> str:
    return f"{moment:%Y%m%d-%H%M%S-%f}"


def new_name(now: datetime) -> str:
    return f"{_stamp(now)}-{secrets.token_hex(3)}"


def create_private(path: Path) -> BinaryIO:
    path.touch(mode=0o600)
    return path.open("wb")


def run_folders(runs_dir: Path) -> list[Path]:
    """The folders that are named as ours are, newest first."""
    try:
        return sorted((path for path in runs_dir.iterdir() if _NAME.fullmatch(path.name)), reverse=True)
    except (FileNotFoundError, NotADirectoryError):
        return []


def holds_trace(folder: Path) -> bool:
    return not folder.is_symlink() and (folder / TRACE).is_file()


def live_lock(run_dir: Path) -> BaseFileLock:
    """Held while a run writes. The system lets go of it when the process dies."""
    return FileLock(run_dir / _LOCK, timeout=0, mode=0o600, thread_local=False)


def is_live(run_dir: Path) -> bool:
    if not (run_dir / _LOCK).exists():
        return False
    try:
        with live_lock(run_dir):
            return False
    except Timeout:
        return True


def prune(runs_dir: Path, now: datetime) -> None:
    """Delete runs older than 30 days, and those older than a day that are not among the newest 200."""
    month_ago, day_ago = _stamp(now - KEPT_AT_MOST), _stamp(now - KEPT_AT_LEAST)
    removed = 0
    for rank, folder in reversed(list(enumerate(run_folders(runs_dir)))):
        if removed == _PRUNED_AT_ONCE or folder.name >= (month_ago if rank < KEPT_RUNS else day_ago):
            return
        # Another run may be pruning too, or the folder may be another user's.
        with suppress(OSError):
            if holds_trace(folder) and not is_live(folder):
                shutil.rmtree(folder)
                removed += 1
