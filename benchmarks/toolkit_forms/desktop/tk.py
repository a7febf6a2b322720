"""The form in Tk, which has no date field, switch or editable table, and no accessibility tree."""

import tkinter as tk
from tkinter import messagebox, ttk

from record import COUNTRIES, FOODS, QUESTION, SIZES, TOPPINGS, keep

root, done = tk.Tk(), {}
root.title("Order")
tabs = ttk.Notebook(root)
first, second = ttk.Frame(tabs, padding=12), ttk.Frame(tabs, padding=12)
tabs.add(first, text="General")
tabs.add(second, text="Details")
name, quantity, country = ttk.Entry(first), ttk.Spinbox(first, from_=1, to=99), ttk.Combobox(first, values=COUNTRIES)
quantity.set(1)
toppings = tk.Listbox(first, selectmode="extended", height=4, exportselection=False)
toppings.insert(0, *TOPPINGS)
size, gift, sizes = tk.StringVar(value="Small"), tk.BooleanVar(), ttk.Frame(first)
for each in SIZES:
    ttk.Radiobutton(sizes, text=each, value=each, variable=size).pack(side="left", padx=4)
volume = tk.Scale(first, to=100, orient="horizontal", length=240)
volume.set(20)
rows = {"Name": name, "Quantity": quantity, "Country": country, "Toppings": toppings, "Size": sizes}
rows |= {"": ttk.Checkbutton(first, text="Gift wrap", variable=gift), "Volume": volume}
for row, (label, widget) in enumerate(rows.items()):
    ttk.Label(first, text=label).grid(row=row, column=0, sticky="w", padx=(0, 12))
    widget.grid(row=row, column=1, sticky="ew", pady=4)
tree = ttk.Treeview(second, show="tree", height=7)
for kind, members in FOODS.items():
    tree.insert("", "end", kind, text=kind)
    for member in members:
        tree.insert(kind, "end", member, text=member)
tree.pack(fill="both")
tabs.pack(fill="both", expand=True)
ttk.Button(root, text="Submit", command=lambda: done.update(sent=messagebox.askyesno("Confirm", QUESTION))).pack(pady=8)
bar = tk.Menu(root)
bar.add_cascade(label="Actions", menu=(menu := tk.Menu(bar, tearoff=False)))
for label in ("Duplicate", "Archive"):
    menu.add_command(label=label, command=lambda label=label: done.update(action=label))
root.config(menu=bar)


def record():
    keep(
        text=name.get(),
        number=quantity.get(),
        choice=country.get(),
        several=[TOPPINGS[index] for index in toppings.curselection()],
        radio=size.get(),
        checkbox=gift.get(),
        slider=volume.get(),
        tabs=tabs.tab("current", "text"),
        tree=next(iter(tree.selection()), None),
        menu=done.get("action"),
        confirmation=done.get("sent"),
    )
    root.after(100, record)


record()
root.mainloop()
