"""The form in GTK 3 or GTK 4, as the first argument says. GTK has no date field."""

import sys

import gi
from record import COUNTRIES, FOODS, LIMITS, QUESTION, SIZES, TOPPINGS, keep

FOUR = sys.argv[1] == "4"
gi.require_version("Gtk", f"{sys.argv[1]}.0")
from gi.repository import Gio, GLib, Gtk  # noqa: E402


def put(parent, *children):
    for child in children:
        (parent.add if not FOUR else parent.append if isinstance(parent, Gtk.Box) else parent.set_child)(child)
    return parent


def view(store, *titles, edited=None):
    tree = Gtk.TreeView(model=store, headers_visible=len(titles) > 1, hexpand=True)
    for number, title in enumerate(titles):
        cell = Gtk.CellRendererText(editable=bool(number))
        if number:
            cell.connect("edited", edited)
        tree.append_column(Gtk.TreeViewColumn(title, cell, text=number))
    return tree


def listed(rows):
    store = Gtk.ListStore(*[str] * len(rows[0]))
    for row in rows:
        store.append(row)
    return store


def chosen(tree):
    store, paths = tree.get_selection().get_selected_rows()
    return [store[path][0] for path in paths]


def page(rows):
    grid = Gtk.Grid(row_spacing=6, column_spacing=12, margin_start=12, margin_end=12, margin_top=12)
    for row, (text, widget) in enumerate(rows):
        grid.attach(Gtk.Label(label=text, xalign=0, mnemonic_widget=widget if text else None), 0, row, 1, 1)
        grid.attach(widget, 1, row, 1, 1)
    return grid


def build(app):
    window, done = Gtk.ApplicationWindow(application=app, title="Order", default_width=520, show_menubar=True), {}
    name, quantity = Gtk.Entry(hexpand=True), Gtk.SpinButton.new_with_range(1, 99, 1)
    if FOUR:
        country = Gtk.DropDown.new_from_strings(COUNTRIES)
        sizes = [Gtk.CheckButton(label=size) for size in SIZES]
        for size in sizes[1:]:
            size.set_group(sizes[0])
    else:
        country = Gtk.ComboBoxText.new_with_entry()
        for each in COUNTRIES:
            country.append_text(each)
        sizes = [Gtk.RadioButton(label=size) for size in SIZES]
        for size in sizes[1:]:
            size.join_group(sizes[0])
    toppings = view(listed([[each] for each in TOPPINGS]), "Topping")
    toppings.get_selection().set_mode(Gtk.SelectionMode.MULTIPLE)
    gift, express = Gtk.CheckButton(label="Gift wrap"), Gtk.Switch(halign=Gtk.Align.START)
    volume = Gtk.Scale.new_with_range(Gtk.Orientation.HORIZONTAL, 0, 100, 1)
    volume.set_value(20)
    volume.set_draw_value(True)
    foods, limits = Gtk.TreeStore(str), listed(LIMITS)
    for kind, members in FOODS.items():
        parent = foods.append(None, [kind])
        for member in members:
            foods.append(parent, [member])
    tree = view(foods, "Food")
    tree.set_size_request(-1, 150)
    table = view(limits, "Person", "Limit", edited=lambda _, path, text: limits[path].__setitem__(1, text))

    tabs, submit = Gtk.Notebook(vexpand=True), Gtk.Button(label="Submit", halign=Gtk.Align.END)
    first = [("Name", name), ("Quantity", quantity), ("Country", country), ("Toppings", toppings)]
    first += [("Size", put(Gtk.Box(spacing=8), *sizes)), ("", gift), ("Express", express), ("Volume", volume)]
    tabs.append_page(page(first), Gtk.Label(label="General"))
    tabs.append_page(page([("Food", tree), ("Limits", table)]), Gtk.Label(label="Details"))
    put(window, put(Gtk.Box(orientation=Gtk.Orientation.VERTICAL, spacing=6), tabs, submit))

    def answered(dialog, answer):
        done["sent"] = answer == Gtk.ResponseType.YES
        dialog.destroy()

    def ask(_):
        dialog = Gtk.MessageDialog(transient_for=window, modal=True, text=QUESTION, buttons=Gtk.ButtonsType.YES_NO)
        dialog.connect("response", answered)
        dialog.present()

    submit.connect("clicked", ask)
    bar, menu = Gio.Menu(), Gio.Menu()
    for label in ("Duplicate", "Archive"):
        action = Gio.SimpleAction(name=label)
        action.connect("activate", lambda action, _: done.update(action=action.get_name()))
        app.add_action(action)
        menu.append(label, f"app.{label}")
    bar.append_submenu("Actions", menu)
    app.set_menubar(bar)
    GLib.timeout_add(
        100,
        lambda: keep(
            text=name.get_text(),
            number=quantity.get_value(),
            choice=country.get_selected_item().get_string() if FOUR else country.get_active_text(),
            several=chosen(toppings),
            radio=next((size.get_label() for size in sizes if size.get_active()), None),
            checkbox=gift.get_active(),
            switch=express.get_active(),
            slider=volume.get_value(),
            tabs=["General", "Details"][tabs.get_current_page()],
            tree=next(iter(chosen(tree)), None),
            table=[row[1] for row in limits],
            menu=done.get("action"),
            confirmation=done.get("sent"),
        ),
    )
    (window.present if FOUR else window.show_all)()


application = Gtk.Application()
application.connect("activate", build)
application.run([])
