"""A Tk form with no padding, in the theme that is named. It writes where its widgets are, and then what they hold."""

import json
import sys
import tkinter as tk
from pathlib import Path
from tkinter import ttk

theme, truth = sys.argv[1], Path(sys.argv[2])
root = tk.Tk()
root.title("Order")
kit = tk if theme == "tk" else ttk
if kit is ttk:
    ttk.Style().theme_use(theme)
starts = {"Customer": "", "Street": "Main Road", "Quantity": "1", "Colour": "Red", "Express": "0", "Gift": "1"}
values = {name: tk.StringVar(value=value) for name, value in (starts | {"Size": "Small"}).items()}
colours = ("Red", "Green", "Blue")
inputs = [
    ("Customer", "field", kit.Entry(textvariable=values["Customer"])),
    ("Street", "field", kit.Entry(textvariable=values["Street"])),
    ("Quantity", "field", kit.Spinbox(from_=1, to=9, textvariable=values["Quantity"])),
    ("Colour", "combobox", tk.OptionMenu(root, values["Colour"], *colours)),
    ("Notes", "textarea", tk.Text(width=20, height=5)),
]
for row, (label, _, widget) in enumerate(inputs):
    kit.Label(text=label).grid(row=row, column=0, sticky="nw")
    widget.grid(row=row, column=1, sticky="ew")
toggles = [
    ("checkbox", False, kit.Checkbutton(text="Express delivery", variable=values["Express"])),
    ("checkbox", True, kit.Checkbutton(text="Gift wrap", variable=values["Gift"])),
    ("radio", True, kit.Radiobutton(text="Small", value="Small", variable=values["Size"])),
    ("radio", False, kit.Radiobutton(text="Large", value="Large", variable=values["Size"])),
]
for _, _, widget in toggles:
    widget.grid(column=1, sticky="w", padx=4)
if theme == "tk":
    # With an empty variable it is undecided, and must not pass for checked.
    tk.Radiobutton(text="Other", value="other", variable=(undecided := tk.StringVar())).grid(column=1, sticky="w")


def submit():
    held = [value.get() for value in values.values()] + [inputs[-1][2].get("1.0", "end-1c")]
    Path("order.txt").write_text("|".join(held), encoding="utf-8")


def describe():
    rows = [(role, False, widget) for _, role, widget in inputs] + toggles
    places = [(w.winfo_rootx(), w.winfo_rooty(), w.winfo_width(), w.winfo_height()) for _, _, w in rows]
    truth.write_text(json.dumps([(*row[:2], place) for row, place in zip(rows, places, strict=True)]))


kit.Button(text="Submit", command=submit).grid(column=1)
root.after(200, describe)
root.mainloop()
