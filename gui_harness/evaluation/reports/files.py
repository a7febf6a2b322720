"""Writes `report.json`, and `report.html`, which needs no other file and runs no script."""

from __future__ import annotations

import base64
import json
from importlib.resources import files
from pathlib import Path

import jinja2

from gui_harness.core.errors import UsageError
from gui_harness.core.files import write_whole
from gui_harness.evaluation.log import Scores
from gui_harness.evaluation.reports import wording
from gui_harness.evaluation.reports.summary import OUTCOMES, PROTOCOLS, Document

_ORDER = ("wrong", "error", "refused")
_MOST_LISTED = 1000


def write_reports(scores: Scores, summary: Document) -> Path:
    """Returns the page."""
    page = scores.folder / "report.html"
    try:
        write_whole(scores.folder / "report.json", json.dumps(summary, indent=2).encode() + b"\n")
        write_whole(page, _page(scores, summary).encode(errors="replace"))
    except OSError as error:
        raise UsageError(f'Cannot write the report in "{scores.folder}": {error.strerror}. Copy the folder.') from None
    return page


def _page(scores: Scores, summary: Document) -> str:
    misses = [entry for entry in scores.entries.values() if entry.outcome != "hit"]
    misses.sort(key=lambda entry: (bool(entry.flaw), _ORDER.index(entry.outcome), entry.id))
    pictures = {
        entry.id: data for entry in misses if entry.picture and (data := _encoded(scores.folder / entry.picture))
    }
    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)
    environment.filters["percent"] = "{:.1%}".format
    return environment.from_string((files(__package__) / "report.html.jinja").read_text("utf-8")).render(
        report=summary,
        say=wording,
        outcomes=OUTCOMES,
        protocol=PROTOCOLS[summary["protocol"]],
        pictured=[(entry, pictures[entry.id]) for entry in misses if entry.id in pictures],
        listed=[entry for entry in misses if entry.id not in pictures][:_MOST_LISTED],
    )


def _encoded(picture: Path) -> str:
    """A log may travel without its pictures."""
    try:
        return base64.b64encode(picture.read_bytes()).decode()
    except OSError:
        return ""
