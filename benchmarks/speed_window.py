"""A GTK form for `speed.py`. It prints where its controls are, and appends each saved record to a file."""

import json
import sys
from pathlib import Path

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import GLib, Gtk  # noqa: E402

folder, fields, boxes = Path(sys.argv[1]), sys.argv[2].split(","), sys.argv[3].split(",")
window, grid = Gtk.Window(title="Customer"), Gtk.Grid(row_spacing=4, column_spacing=12, margin=12)
controls = {name: Gtk.Entry() for name in fields} | {name: Gtk.CheckButton(label=name) for name in boxes}
for row, name in enumerate(fields):
    grid.attach(Gtk.Label(label=name, mnemonic_widget=controls[name], xalign=0), 0, row, 1, 1)
    grid.attach(controls[name], 1, row, 1, 1)
for row, name in enumerate(boxes):
    grid.attach(controls[name], 2, row, 1, 1)
status, buttons = Gtk.Label(), {name: Gtk.Button(label=name) for name in ("New", "Save")}
for column, widget in enumerate((*buttons.values(), status)):
    grid.attach(widget, column, len(fields), 1, 1)


def clear(_):
    status.set_text("")
    for name in fields:
        controls[name].set_text("")
    for name in boxes:
        controls[name].set_active(False)


def save(_):
    record = {name: controls[name].get_text() for name in fields} | {
        name: controls[name].get_active() for name in boxes
    }
    with (folder / "records").open("a") as file:
        print(json.dumps(record), file=file)
    status.set_text("Stored")


def tell_places():
    _, left, top = window.get_window().get_origin()
    places = {name: widget.get_allocation() for name, widget in (controls | buttons).items()}
    middles = {name: (left + box.x + box.width // 2, top + box.y + box.height // 2) for name, box in places.items()}
    (folder / "places").write_text(json.dumps(middles))


buttons["New"].connect("clicked", clear)
buttons["Save"].connect("clicked", save)
window.add(grid)
window.show_all()
GLib.timeout_add(800, tell_places)
Gtk.main()
