"""A GTK form that saves what it holds in the file that is its first argument.

With a second, it is awkward: it has notes of several lines, cuts a name short on leaving it, and objects to a "!".
"""

import json
import sys
from pathlib import Path

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gtk  # noqa: E402

window = Gtk.Window(title="Visitor", border_width=24)
window.connect("destroy", Gtk.main_quit)
grid = Gtk.Grid(row_spacing=18, column_spacing=18)
name, country = Gtk.Entry(text="Nobody", width_chars=36), Gtk.ComboBoxText()
for each in ("Austria", "Greece", "Japan", "Peru"):
    country.append_text(each)
country.set_active(0)
for row, (label, control) in enumerate({"Name": name, "Country": country}.items()):
    grid.attach(Gtk.Label(label=label, xalign=0, mnemonic_widget=control), 0, row, 1, 1)
    grid.attach(control, 1, row, 1, 1)
parking, save, status = Gtk.CheckButton(label="Needs parking"), Gtk.Button(label="Save"), Gtk.Label()
for row, control in enumerate((parking, save, status), 2):
    grid.attach(control, 1, row, 1, 1)


def saved(_button):
    held = {"name": name.get_text(), "country": country.get_active_text(), "parking": parking.get_active()}
    if awkward:
        held["notes"] = notes.get_buffer().props.text
    Path(sys.argv[1]).write_text(json.dumps(held))
    status.set_text("Visit recorded")


def object_to_marks(_entry):
    if name.get_text().endswith("!"):
        Gtk.MessageDialog(transient_for=window, modal=True, text="Calm down", buttons=Gtk.ButtonsType.OK).show()


if awkward := len(sys.argv) > 2:
    notes = Gtk.TextView(height_request=110, left_margin=6, top_margin=6)
    grid.insert_row(2)
    grid.attach(Gtk.Label(label="Notes", xalign=0, yalign=0, mnemonic_widget=notes), 0, 2, 1, 1)
    grid.attach(Gtk.Frame(child=notes), 1, 2, 1, 1)
    name.connect("focus-out-event", lambda *_: name.set_text(name.get_text()[:10]))
    name.connect("changed", object_to_marks)
save.connect("clicked", saved)
window.add(grid)
window.show_all()
Gtk.main()
