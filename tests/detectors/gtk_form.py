"""A GTK form that writes what it shows, and where, to the named file. Run it with the system's Python."""

import json
import sys
from pathlib import Path

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import GLib, Gtk  # noqa: E402

window = Gtk.Window(title="Shapes", border_width=16)
grid = Gtk.Grid(row_spacing=10, column_spacing=12)
window.add(grid)
shown = []


def add(role, widget, label=""):
    grid.attach(Gtk.Label(label=label, xalign=0), 0, len(shown), 1, 1)
    grid.attach(widget, 1, len(shown), 1, 1)
    shown.append((role, widget))
    return widget


def report():
    rows = []
    for role, widget in shown:
        (_, x, y), area, scale = window.get_window().get_origin(), widget.get_allocation(), widget.get_scale_factor()
        box = [scale * n for n in (x + area.x, y + area.y, x + area.x + area.width, y + area.y + area.height)]
        rows.append({"role": role, "box": box, "checked": role in ("checkbox", "radio") and widget.get_active()})
    Path(sys.argv[1]).write_text(json.dumps(rows))


add("field", Gtk.Entry(width_chars=30), "Name")
add("field", Gtk.Entry(text="ada@example.org"), "Email")
add("field", Gtk.Entry(), "Notes")
add("field", Gtk.Entry(text="secret", visibility=False), "Password")
add("field", Gtk.Entry(text="A long line of text that runs on past the end of its field"), "Long")
add("checkbox", Gtk.CheckButton(label="Remember me"))
add("checkbox", Gtk.CheckButton(label="Open on login", active=True))
first = add("radio", Gtk.RadioButton(label="One Of 100"))
add("radio", Gtk.RadioButton(label="Other", group=first))
add("control", Gtk.Button(label="Sign in"))
add("control", Gtk.Button(label="OK", halign=Gtk.Align.START))
combo = add("combobox", Gtk.ComboBoxText(), "Country")
combo.append_text("Norway")
combo.set_active(0)
add("icon", Gtk.Button(image=Gtk.Image(icon_name="edit-cut"), relief=Gtk.ReliefStyle.NONE, halign=Gtk.Align.START))
# A fading highlight would make the picture depend on when it is taken.
Gtk.Settings.get_default().set_property("gtk-enable-animations", False)
window.show_all()
window.connect("map-event", lambda *_: GLib.timeout_add(300, report) and False)
Gtk.main()
