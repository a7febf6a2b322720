"""Reads a file with a task on each line, as a table of one column, so that the journal of rows serves for it."""

from __future__ import annotations

from pathlib import Path

from gui_harness.core.errors import UsageError
from gui_harness.core.table import MOST_ROWS
from gui_harness.flows.encodings import read_encoded
from gui_harness.flows.rows import MOST_BYTES, Row, Table

_NOT_TASKS = {
    ".flow": "It is a flow, whose lines belong together. Use `gui-agent fleet replay`",
    ".csv": "It is a table. Save the tasks as plain text, one on each line, or use `gui-agent fleet replay`",
}


def read_tasks(path: Path, encoding: str | None = None) -> Table:
    if cause := _NOT_TASKS.get(path.suffix.lower()):
        raise UsageError(f'Cannot read the tasks "{path}". {cause}.')
    text = read_encoded(path, encoding, limit_bytes=MOST_BYTES, what="the tasks").rstrip("\x1a")
    lines = ((line, task.lstrip("\ufeff").strip()) for line, task in enumerate(text.split("\n"), 1))
    tasks = [(line, task) for line, task in lines if task and not task.startswith("#")]
    if not tasks:
        raise UsageError(f'"{path}" has no tasks. Write one on each line, such as: open mousepad; type "hello"')
    if len(tasks) > MOST_ROWS:
        raise UsageError(f'"{path}" is over the limit of {MOST_ROWS:,} tasks. Split it.')
    rows = (Row(number, line, (task,), {"task": task}) for number, (line, task) in enumerate(tasks, 1))
    return Table(path, ",", ("task",), {"task": 0}, tuple(rows))
