"""Galleries in a GTK 3 theme, drawn off the screen: `gtk.py FOLDER NAME THEME COUNT`."""

import random
import sys

import gi
import plan

gi.require_version("Gtk", "3.0")
from gi.repository import Gtk  # noqa: E402

_FLAGS = {"hovered": Gtk.StateFlags.PRELIGHT, "focused": Gtk.StateFlags.FOCUSED}
_ICONS = "edit-copy list-add list-remove window-close go-next document-open edit-find window-maximize".split()


def rows_of(item, columns):
    store = Gtk.ListStore(*[str] * columns)
    for line in item.lines:
        store.append([line[:8]] * columns)
    view = Gtk.TreeView(model=store, headers_visible=columns > 1, enable_grid_lines=3 * (item.share > 0.5))
    for number in range(columns):
        view.append_column(Gtk.TreeViewColumn(item.label[:6], Gtk.CellRendererText(), text=number))
    view.get_selection().select_path(1)
    return Gtk.Frame(child=view)


def build(item, rng):
    match item.kind:
        case "checkbox" | "radio":
            widget = Gtk.CheckButton(label=item.label) if item.kind == "checkbox" else Gtk.RadioButton(label=item.label)
            if item.kind == "radio":
                widget.join_group(other := Gtk.RadioButton())
                widget.other = other
            widget.set_active("checked" in item.states)
            widget.set_inconsistent("mixed" in item.states)
        case "switch":
            widget = Gtk.Switch(active="checked" in item.states)
        case "slider":
            widget = Gtk.Scale.new_with_range(0, 0, 100, 1)
            widget.set_value(100 * item.share)
            widget.set_draw_value(rng.random() < 0.4)
        case "field":
            widget = Gtk.Entry(width_chars=2, **{rng.choice(("text", "text", "placeholder_text")): item.value})
            if rng.random() < 0.2:
                widget.set_icon_from_icon_name(rng.randint(0, 1), "edit-find-symbolic")
            widget.select_region(0, -1 if "focused" in item.states and rng.random() < 0.5 else 0)
        case "number":
            widget = Gtk.SpinButton.new_with_range(0, 1000, 1)
            widget.set_value(1000 * item.share**3)
        case "combobox":
            widget = Gtk.ComboBoxText.new_with_entry() if rng.random() < 0.3 else Gtk.ComboBoxText()
            widget.append_text(item.value[:24])
            widget.set_active(0)
        case "textarea":
            view = Gtk.TextView(left_margin=rng.randint(0, 6), height_request=rng.randint(66, 130))
            view.get_buffer().set_text("\n".join(item.lines[: rng.randint(0, 3)]))
            widget = Gtk.Frame(child=view)
        case "button":
            widget = Gtk.Button(label=item.label)
            widget.get_style_context().add_class(rng.choice(("suggested-action", "plain", "plain", "plain")))
        case "icon button":
            widget = Gtk.Button.new_from_icon_name(f"{rng.choice(_ICONS)}-symbolic", Gtk.IconSize.BUTTON)
        case "progress":
            widget = Gtk.ProgressBar(fraction=item.share)
            if rng.random() < 0.5:
                widget = Gtk.Scrollbar(adjustment=Gtk.Adjustment(value=70 * item.share, upper=100, page_size=30))
        case "tabs":
            widget = Gtk.Notebook(height_request=70)
            for name in item.lines[:3]:
                widget.append_page(Gtk.Box(), Gtk.Label(label=name[:7]))
        case "list" | "table":
            widget = rows_of(item, 1 + 2 * (item.kind == "table"))
        case "group":
            widget = Gtk.Frame(label=item.label, child=Gtk.Label(label=item.value[:24], margin=12))
        case "rule":
            widget = Gtk.Separator(width_request=280)
        case _:
            widget = Gtk.Label(label=item.label)
    if item.kind in ("slider", "field", "combobox", "textarea", "progress", "list"):
        widget.set_size_request(item.width + 30, -1)
    widget.set_sensitive("disabled" not in item.states)
    for state in set(item.states) & set(_FLAGS):
        widget.set_state_flags(_FLAGS[state], False)
    widget.set_valign(Gtk.Align.CENTER)
    return widget


def main(folder, name, theme, count):
    settings = Gtk.Settings.get_default()
    settings.props.gtk_enable_animations = False
    for number in range(int(count)):
        rng = random.Random(f"{theme} {number}")
        settings.props.gtk_font_name = f"{rng.choice(plan.FONTS)} {rng.randint(9, 12)}"
        window, columns, shown = Gtk.OffscreenWindow(), Gtk.Box(spacing=16, margin=12), []
        for _ in range(4):
            items, is_dense = plan.items(rng, 18)
            columns.add(column := Gtk.Box(orientation=1, spacing=rng.choice((0, 6) if is_dense else (2, 6, 12))))
            for item in items:
                column.add(row := Gtk.Box(spacing=rng.randint(4, 12)))
                if rng.random() < 0.4 and not is_dense:
                    row.add(Gtk.Label(label=plan.words(rng)[:9]))
                row.add(widget := build(item, rng))
                shown += [(item, widget)] * (item.kind in plan.ROLES)
        window.add(columns)
        window.set_focus_visible(True)
        window.show_all()
        while Gtk.events_pending():
            Gtk.main_iteration()
        surface, scale, controls = window.get_pixbuf(), window.get_scale_factor(), []
        for item, widget in shown:
            box = widget.get_allocation()
            end = widget.get_child().get_allocation().x if item.kind in ("checkbox", "radio") else box.x + box.width
            controls.append(plan.control(item, [scale * edge for edge in (box.x, box.y, end, box.y + box.height)]))
        surface.savev(
            f"{folder}/images/" + (image := f"gtk-{theme}-gallery-{number}.png".replace(":", "-")),
            "png",
            ["compression"],
            ["1"],
        )
        plan.record(folder, image, (surface.get_width(), surface.get_height()), name, controls)
        window.destroy()


main(*sys.argv[1:])
