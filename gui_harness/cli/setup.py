"""The commands that say what works on this machine: `plugins` and `doctor`."""

from dataclasses import fields
from typing import TYPE_CHECKING, Any

from rich.table import Table

from gui_harness.cli.options import Common, Json, with_common
from gui_harness.cli.output import as_text, console, print_json
from gui_harness.core.errors import HarnessError

if TYPE_CHECKING:
    from gui_harness.desktops.diagnosis import Finding
    from gui_harness.plugins.registry import Registration
    from gui_harness.session.session import Session


def _all_but(*kept: str) -> tuple[str, ...]:
    return tuple(each.name for each in fields(Common) if each.name not in kept)


@with_common(leave_out=_all_but("disable", "assignments"))
def plugins(common: Common, as_json: Json = False) -> None:
    """List the plugins, and say why one cannot be used."""
    with common.open() as gui:
        registry = gui.session.registry
        rows = [_row(offer, gui.session) for offer in registry.offers]
    for name, failure in registry.failures.items():
        rows.append({"kind": "plugin", "name": name, "plugin": name, "status": "failed", "detail": failure})
    if as_json:
        print_json({"plugins": rows})
        return
    table = Table("Kind", "Name", "Status", "", box=None, pad_edge=False)
    colours = {"ready": "green", "disabled": "dim", "unavailable": "yellow", "failed": "red"}
    for row in sorted(rows, key=lambda row: row["kind"]):
        status = as_text(row["status"], colours[row["status"]])
        table.add_row(row["kind"].replace("_", " "), as_text(row["name"]), status, as_text(row["detail"]))
    for column in table.columns[:3]:
        column.no_wrap = True
    console().print(table, soft_wrap=False)


def _row(offer: "Registration", session: "Session") -> dict[str, Any]:
    problem = None if offer.kind == "source" and offer.name in session.settings.plugins else offer.problem()
    status = "disabled" if offer.name in session.registry.disabled else "unavailable" if problem else "ready"
    detail = problem if status == "unavailable" else offer.summary
    return {"kind": offer.kind, "name": offer.name, "plugin": offer.plugin, "status": status, "detail": detail}


@with_common(leave_out=_all_but("disable", "assignments", "model", "provider", "api_base"))
def doctor(common: Common, as_json: Json = False) -> int:
    """Say what works on this machine, and how to fix what does not. With --model, try that model too."""
    from gui_harness.desktops.diagnosis import Finding, diagnose

    with common.open() as gui:
        session = gui.session
        of_desktops = diagnose()
        essential = [_data_folder(), _reading(session), *([_model(session)] if common.model else [])]
        broken = [Finding(name, False, failure, "") for name, failure in session.registry.failures.items()]
    findings = [*of_desktops, *essential, *broken]
    has_desktop = any(each.ok for each in of_desktops if each.name in ("local desktop", "sandbox"))
    usable = has_desktop and all(each.ok for each in essential)
    if as_json:
        checks = [{"name": name, "ok": ok, "detail": detail, "mend": fix} for name, ok, detail, fix in findings]
        print_json({"ok": usable, "checks": checks})
    for finding in () if as_json else findings:
        mark = as_text("✓", "green") if finding.ok else as_text("✗", "red")
        console().print(mark, as_text(f"{finding.name}:", "bold"), as_text(f"{finding.detail} {finding.fix}".strip()))
    return 0 if usable else 1


def _data_folder() -> "Finding":
    from gui_harness.core.paths import data_dir, require_writable
    from gui_harness.desktops.diagnosis import Finding

    try:
        require_writable(data_dir(), "the data folder", "GUI_AGENT_HOME")
    except HarnessError as error:
        return Finding("data folder", False, str(error), "")
    return Finding("data folder", True, str(data_dir()), "")


def _reading(session: "Session") -> "Finding":
    import cv2
    import numpy as np

    from gui_harness.core.frame import Frame
    from gui_harness.desktops.diagnosis import Finding

    picture = np.full((60, 220, 3), 255, np.uint8)
    cv2.putText(picture, "Ready", (20, 38), cv2.FONT_HERSHEY_SIMPLEX, 0.7, (0, 0, 0), 1, cv2.LINE_AA)
    try:
        read = " ".join(element.name for element in session.text.read(Frame(picture)))
    except HarnessError as error:
        return Finding("OCR", False, str(error), "")
    if read.casefold() == "ready":
        return Finding("OCR", True, "A test picture was read right.", "")
    return Finding("OCR", False, f'"Ready" was read as "{read}".', "Try another engine: --set ocr.engine=NAME.")


def _model(session: "Session") -> "Finding":
    from gui_harness.desktops.diagnosis import Finding
    from gui_harness.models.calibration import calibrate

    model = session.named_model(session.settings.model)
    assert model is not None
    try:
        calibration = calibrate(model)
    except HarnessError as error:
        return Finding("model", False, str(error), "")
    return Finding("model", calibration.ok, calibration.describe(), "")
