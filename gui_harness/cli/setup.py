"""The commands that say what works on this machine: `plugins` and `doctor`."""

from dataclasses import fields

from rich.table import Table

from gui_harness.cli.options import Common, Json, with_common
from gui_harness.cli.output import as_text, console, print_json


def _all_but(*kept: str) -> tuple[str, ...]:
    return tuple(each.name for each in fields(Common) if each.name not in kept)


@with_common(leave_out=_all_but("disable", "assignments"))
def plugins(common: Common, as_json: Json = False) -> None:
    """List the plugins, and say why one cannot be used."""
    from gui_harness.session.doctor import list_plugins

    with common.open() as gui:
        rows = list_plugins(gui.session)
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


@with_common(leave_out=_all_but("disable", "assignments", "model", "provider", "api_base", "desktop", "secret"))
def doctor(common: Common, as_json: Json = False) -> int:
    """Say what works on this machine, and how to fix what does not. With --model or --desktop, try that too."""
    from gui_harness.session.doctor import examine

    with common.open() as gui:
        usable, findings = examine(gui.session, try_model=bool(common.model), try_desktop=bool(common.desktop))
    if as_json:
        checks = [{"name": name, "ok": ok, "detail": detail, "mend": fix} for name, ok, detail, fix in findings]
        print_json({"ok": usable, "checks": checks})
    for finding in () if as_json else findings:
        mark = as_text("✓", "green") if finding.ok else as_text("✗", "red")
        console().print(mark, as_text(f"{finding.name}:", "bold"), as_text(f"{finding.detail} {finding.fix}".strip()))
    return 0 if usable else 1
