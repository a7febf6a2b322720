"""A program with a splash screen, a lock on its file, and a question when it is closed with unsaved text."""

import fcntl
import sys
from pathlib import Path

import gi

gi.require_versions({"Gtk": "3.0", "Gdk": "3.0"})
from gi.repository import Gdk, GLib, Gtk  # noqa: E402

lock = Path("book.lock").open("w")  # noqa: SIM115
try:
    fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
except OSError:
    sys.exit("The book is in use.")


def save(entry):
    with Path("book.txt").open("a") as book:
        book.write(entry.get_text() + "\n")
    entry.set_text("")


def show():
    window, entry = Gtk.Window(title="Book"), Gtk.Entry()
    entry.connect("activate", save)
    window.add(entry)

    def ask(*_):
        if entry.get_text():
            dialog = Gtk.MessageDialog(transient_for=window, title="Unsaved", buttons=Gtk.ButtonsType.CANCEL)
            dialog.run()
            dialog.destroy()
        return bool(entry.get_text())

    window.connect("delete-event", ask)
    window.connect("destroy", Gtk.main_quit)
    splash.destroy()
    window.show_all()


splash = Gtk.Window(title="Starting", decorated=False, window_position=Gtk.WindowPosition.CENTER)
if "--typed" in sys.argv:
    splash.set_type_hint(Gdk.WindowTypeHint.SPLASHSCREEN)
splash.add(Gtk.Label(label="Loading the book", margin=60))
if "--quick" not in sys.argv:
    splash.show_all()
GLib.timeout_add(0 if "--quick" in sys.argv else 1500, show)
Gtk.main()
