"""Reads run folders, finished or not, as JSON data."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

from gui_harness.core.errors import UsageError
from gui_harness.engine.trace import folders

Entry = dict[str, Any]


def list_runs(runs_dir: Path, *, limit: int | None = None, before: str | None = None) -> list[Entry]:
    """What `read_run` gives, without its steps and what they gave, newest first. `before` is the id of a run."""
    older = (folder for folder in folders.run_folders(runs_dir) if before is None or folder.name < before)
    return [_listed(folder) for folder in islice(filter(folders.holds_trace, older), limit)]


def read_run(run_dir: Path) -> Entry:
    """A run with its steps. Without a result, its `status` is `running` or `interrupted`."""
    live = _is_live(run_dir)
    entries = _load(run_dir)
    try:
        return _blank(run_dir) | _summary(entries, live) | _details(entries)
    except (KeyError, TypeError, AttributeError) as error:
        raise UsageError(f"{run_dir / folders.TRACE} is damaged ({error!r}). Delete the run's folder.") from error


def _listed(run_dir: Path) -> Entry:
    try:
        live = _is_live(run_dir)
        return _blank(run_dir) | _summary(_load(run_dir, containing=b'"run_'), live)
    except (UsageError, KeyError, TypeError, AttributeError) as error:
        return _blank(run_dir) | {"status": "unreadable", "summary": str(error)}


def _is_live(run_dir: Path) -> bool:
    with suppress(OSError):
        return folders.is_live(run_dir)
    return False


def _blank(run_dir: Path) -> Entry:
    unknown = dict.fromkeys(("started", "planner", "desktop", "model", "reason", "steps_taken", "total_time", "usage"))
    return {"id": run_dir.name, "run_dir": str(run_dir), "task": "", "status": "", "summary": "", **unknown}


def _parsed(lines: Iterable[bytes]) -> Iterator[Entry]:
    for line in lines:
        # A crash or a full disk may have torn a line.
        with suppress(ValueError):
            entry = json.loads(line)
            if isinstance(entry, dict) and "kind" in entry:
                yield entry


def _load(run_dir: Path, containing: bytes = b"") -> list[Entry]:
    """The header, then the entries whose lines contain these bytes."""
    path = run_dir / folders.TRACE
    try:
        with path.open("rb") as file:
            header = next(_parsed([file.readline()]), {})
            _require_version(path, header.get("version"))
            return [header, *_parsed(line for line in file if containing in line)]
    except OSError as error:
        raise UsageError(f"Cannot read {path} ({error.strerror}). Name the folder of a run.") from error


def _require_version(path: Path, version: object) -> None:
    if not isinstance(version, int):
        raise UsageError(f"{path} is not a trace: its first line gives no version. Name the folder of a run.")
    if version > folders.VERSION:
        raise UsageError(
            f"{path} has trace version {version}, and this release reads up to {folders.VERSION}. Update gui-harness."
        )


def _summary(entries: list[Entry], live: bool) -> Entry:
    run = {"started": entries[0]["started"], "status": "running" if live else "interrupted"}
    for entry in entries:
        if entry["kind"] == "run_started":
            run |= {key: entry[key] for key in ("task", "planner", "desktop", "model")}
        elif entry["kind"] == "run_finished":
            keys = ("task", "status", "reason", "summary", "steps_taken", "total_time", "usage")
            run |= {key: entry["result"][key] for key in keys}
    return run


def _details(entries: list[Entry]) -> Entry:
    """The steps in order. Notices and model calls go to the step that they fell in or led to."""
    pictures = {
        entry["event"]: {"file": entry["file"], "box": entry["box"]}
        for entry in entries
        if entry["kind"] == "screenshot" and folders.SCREENSHOT.fullmatch(entry["file"])
    }
    steps: list[Entry] = []
    notes: list[Entry] = []
    result: Entry = {}
    for entry in entries:
        if entry["kind"] in ("notice", "model_called"):
            unfinished = steps and steps[-1]["outcome"] == "unfinished"
            (steps[-1]["notes"] if unfinished else notes).append(entry)
        elif entry["kind"] == "run_finished":
            result = entry["result"]
        elif news := _step_news(entry, pictures.get(entry.get("event"))):
            if not steps or steps[-1]["number"] != news["number"] or steps[-1]["outcome"] != "unfinished":
                steps.append(_blank_step(notes))
                notes = []
            _update_step(steps[-1], news)
    unconfirmed = [step["number"] for step in steps if step.get("effect") == "unconfirmed"]
    read = {key: result.get(key, {}) for key in ("values", "tables")}
    return {"steps": steps, "notes": notes, **read, "unconfirmed": unconfirmed}


def _blank_step(notes: list[Entry]) -> Entry:
    texts = dict.fromkeys(("step", "thought", "evidence", "repair"), "")
    unknown = dict.fromkeys(("number", "location", "seconds", "usage", "after"))
    return {**unknown, **texts, "outcome": "unfinished", "targets": [], "within": [], "notes": notes}


def _step_news(entry: Entry, picture: Entry | None) -> Entry:
    match entry["kind"]:
        case "step_started":
            return {key: entry[key] for key in ("number", "step", "thought", "within") if key in entry}
        case "target_located":
            return {"number": entry["number"], "target": {**entry["location"], "screenshot": picture}}
        case "step_finished":
            return {**entry["record"], "after": picture}
    return {}


def _update_step(step: Entry, news: Entry) -> None:
    if target := news.pop("target", None):
        step["targets"].append(target)
    step |= news
