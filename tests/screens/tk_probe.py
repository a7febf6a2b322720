"""A window with the title that is its argument. It notes its input in TITLE.log."""

import sys
import tkinter
from pathlib import Path

top = tkinter.Tk()
top.title(sys.argv[1])
text = tkinter.Text(width=40, height=16)
text.pack(fill="both", expand=True)
text.focus_set()


def on(pattern, line):
    def note(event):
        with Path(f"{sys.argv[1]}.log").open("a", encoding="utf-8") as log:
            print(line(event), file=log)

    text.bind(pattern, note)


on("<Double-1>", lambda _: "double")
on("<Shift-3>", lambda _: "shift+right")
on("<MouseWheel>", lambda event: f"wheel {event.delta}")
on("<B1-Motion>", lambda event: f"drag {event.x_root} {event.y_root}")
on("<ButtonRelease-1>", lambda event: f"release {event.x_root} {event.y_root}")
on("<Control-Y>", lambda _: repr(text.get("1.0", "end-1c")))
top.mainloop()
