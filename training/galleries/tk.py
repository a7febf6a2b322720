"""Galleries in a ttk theme, or in Tk's own widgets for "tk": `tk.py FOLDER NAME THEME COUNT`."""

import random
import subprocess
import sys
import tkinter as tk
from tkinter import ttk

import plan


def build(kit, row, item, rng):
    letters = max(4, item.width // 9)
    match item.kind:
        case "checkbox" | "radio":
            value = "1" if "checked" in item.states else "" if "mixed" in item.states else "0"
            row.value = tk.StringVar(value=value)
            more = {"value": "1"} if item.kind == "radio" else {}
            widget = (kit.Radiobutton if more else kit.Checkbutton)(row, variable=row.value, **more)
        case "slider":
            widget = kit.Scale(row, to=100, orient="horizontal", length=item.width + 30)
            widget.set(100 * item.share)
        case "field" | "number" | "combobox":
            widget = {"field": kit.Entry, "number": kit.Spinbox, "combobox": ttk.Combobox}[item.kind](
                row, width=letters
            )
            widget.insert(0, str(round(99 * item.share)) if item.kind == "number" else item.value)
            if item.kind == "combobox" and rng.random() < 0.5:
                widget.state(["readonly"])
            if item.kind == "combobox" and rng.random() < 0.25:
                widget, row.value = widget.destroy(), tk.StringVar(value=item.label)
                widget = tk.OptionMenu(row, row.value, item.label)
        case "textarea":
            widget = tk.Text(row, width=letters + 8, height=rng.randint(4, 6))
            widget.insert("end", "\n".join(item.lines[: rng.randint(0, 3)]))
        case "button" | "icon button":
            widget = kit.Button(row, text=item.label if item.kind == "button" else rng.choice("+-7<"), width=0)
        case "progress":
            widget = ttk.Progressbar(row, value=100 * item.share, length=item.width)
        case "list":
            widget = tk.Listbox(row, height=len(item.lines), exportselection=False)
            widget.insert(0, *item.lines)
            widget.selection_set(1)
        case "tabs":
            widget = ttk.Notebook(row, height=30)
            for name in item.lines[:3]:
                widget.add(ttk.Frame(widget), text=name[:7])
        case "group":
            widget = kit.LabelFrame(row, text=item.label, width=200, height=60)
        case _:
            widget = kit.Label(row, text=item.label)
    if isinstance(widget, ttk.Widget):
        names = {"disabled": "disabled", "focused": "focus", "hovered": "active"}
        widget.state([names[state] for state in item.states if state in names])
    elif "disabled" in item.states and item.kind in plan.ROLES:
        widget.configure(state="disabled")
    elif "hovered" in item.states and item.kind in ("checkbox", "radio", "button"):
        widget.configure(state="active")
    return widget


def main(folder, name, theme, count):
    root, kit = tk.Tk(), tk if theme == "tk" else ttk
    if kit is ttk:
        if theme not in ttk.Style().theme_names():
            root.tk.call(
                "package", "require", f"ttk::theme::{theme.removesuffix('blue') if 'scid' in theme else theme}"
            )
        ttk.Style().theme_use(theme)
    for number in range(int(count)):
        rng, page, shown = random.Random(f"{theme} {number}"), kit.Frame(root), []
        page.pack(fill="both")
        for _ in range(4):
            items, is_dense = plan.items(rng, 22)
            column, gap = kit.Frame(page), 0 if is_dense else rng.choice((0, 2, 5))
            column.pack(side="left", anchor="n", padx=8, pady=8)
            for item in (each for each in items if each.kind != "switch"):
                # Only Tk's own widgets all have a look for "undecided". It is that of a greyed tick, and so no claim.
                undecided = kit is tk and item.kind in ("checkbox", "radio") and "disabled" in item.states
                item.states = ["mixed"] if undecided else [each for each in item.states if each != "mixed"]
                (row := kit.Frame(column)).pack(anchor="w", pady=gap)
                (widget := build(kit, row, item, rng)).pack(side="left")
                if item.kind in ("checkbox", "radio"):
                    kit.Label(row, text=item.label).place(in_=widget, relx=1, rely=0.5, anchor="w")
                    kit.Frame(row, width=140, height=1).pack(side="left", anchor="n")
                shown += [(item, widget)] * (item.kind in plan.ROLES and not undecided)
        root.update()
        root.update()
        size, image = (root.winfo_width(), root.winfo_height()), f"tk-{theme}-gallery-{number}.png"
        subprocess.run(
            ["import", "-silent", "-window", str(root.winfo_id()), "-quality", "10", f"PNG24:{folder}/images/{image}"],
            check=True,
        )
        corners = ((item, each, each.winfo_rootx(), each.winfo_rooty()) for item, each in shown)
        controls = [plan.control(item, (x, y, x + w.winfo_width(), y + w.winfo_height())) for item, w, x, y in corners]
        plan.record(folder, image, size, name, controls)
        page.destroy()


main(*sys.argv[1:])
