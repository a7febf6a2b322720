"""A GTK form of switches, sliders and dates, which keeps what they hold in state.json."""

import json
import re
from pathlib import Path

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import GLib, Gtk  # noqa: E402


def slider(*, numbered):
    scale = Gtk.Scale.new_with_range(Gtk.Orientation.HORIZONTAL, 0, 100, 1)
    scale.set_draw_value(numbered)
    scale.set_value(20)
    scale.set_size_request(300, -1)
    return scale


def date_field(pattern):
    """When it is left, it goes back to its old date unless the new one fits."""

    def left(entry, _):
        entry.set_text(entry.get_text() if re.fullmatch(pattern, entry.get_text()) else "21.06.2030")

    field = Gtk.Entry(text="21.06.2030")
    field.connect("focus-out-event", left)
    return field


rows = {
    "posted": date_field(r"\d\d\.\d\d\.\d{4}"),
    "locked": date_field(r"\d\d\.\d\d\.2030"),
    "express": Gtk.Switch(halign=Gtk.Align.START),
    "tracking": Gtk.Switch(halign=Gtk.Align.START, active=True),
    "volume": slider(numbered=True),
    "balance": slider(numbered=False),
}
grid = Gtk.Grid(row_spacing=16, column_spacing=16, margin=16)
for row, (name, widget) in enumerate(rows.items()):
    grid.attach(Gtk.Label(label=name.title(), xalign=0), 0, row, 1, 1)
    grid.attach(widget, 1, row, 1, 1)


def record():
    readers = {Gtk.Entry: Gtk.Entry.get_text, Gtk.Switch: Gtk.Switch.get_active, Gtk.Scale: Gtk.Scale.get_value}
    Path("state.new").write_text(json.dumps({name: readers[type(each)](each) for name, each in rows.items()}))
    return Path("state.new").replace("state.json")


record()
GLib.timeout_add(100, record)
Gtk.Window(title="Parcel", child=grid).show_all()
Gtk.main()
