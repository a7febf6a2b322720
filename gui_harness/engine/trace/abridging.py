"""Cuts a finished trace down to its words and its last picture, so that thousands of rows fit on a disk."""

from __future__ import annotations

import json
from pathlib import Path

import cv2
import numpy as np

from gui_harness.engine.trace import folders
from gui_harness.engine.trace.screenshots import Screenshots

_SCALE = 0.5


def abridge(run_dir: Path) -> None:
    trace, draft = run_dir / folders.TRACE, run_dir / f"{folders.TRACE}.part"
    lines = [(line, json.loads(line)) for line in trace.read_bytes().splitlines(keepends=True)]
    pictures = [entry for _, entry in lines if entry["kind"] == "screenshot"]
    if not pictures:
        return
    last = max(pictures, key=lambda entry: entry["event"])
    pixels = cv2.imdecode(np.fromfile(run_dir / last["file"], np.uint8), cv2.IMREAD_COLOR)
    assert pixels is not None
    name = Screenshots(run_dir).store(cv2.resize(pixels, None, fx=_SCALE, fy=_SCALE, interpolation=cv2.INTER_AREA))
    with folders.create_private(draft) as file:
        file.writelines(line for line, entry in lines if entry["kind"] != "screenshot")
        file.write(json.dumps(last | {"file": name}).encode() + b"\n")
    draft.replace(trace)
    for old in {entry["file"] for entry in pictures} - {name}:
        (run_dir / old).unlink()
