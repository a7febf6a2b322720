"""Tasks in a file manager, text editors, a calculator and a browser."""

from __future__ import annotations

from gui_harness.evaluation.tasks.goals.goal import Goal

_MIXED = {name: f"{name}\n" for name in ("apples.csv", "bills.txt", "cars.csv", "diary.txt", "eggs.csv")}
_CONFIG = "[server]\nhost = localhost\nport = 8080\ndebug = true\n\n[client]\nport = 8080\n"
_ROOMS = """<!doctype html><meta charset="utf-8"><title>Rooms</title><h1>Rooms</h1>
<table cellpadding="8"><tr><th>Room<th>Seats<th>Screen<th>Price<th></tr><script>
for (const [room, ...rest] of [["Aspen", 4, "yes", 20], ["Birch", 12, "no", 35], ["Cedar", 10, "yes", 55],
  ["Damson", 8, "yes", 45], ["Elm", 20, "yes", 90]])
  document.write(`<tr><td>${room}<td>${rest.join("<td>")}<td><button onclick="book('${room}')">Book</button>`)
function book(room) { form.room.value = room; box.showModal() }
</script></table><dialog id="box"><form id="form" method="dialog"
onsubmit="document.title = note.textContent = 'Booked ' + [...new FormData(this).values()].join('/')">
<input type="hidden" name="room"><p><label>Your name <input name="name" required></label>
<p><label>Time <select name="time"><option>Morning<option>Afternoon</select></label>
<p><button>Reserve</button></form></dialog><p id="note">"""
_PREFERENCES = """<!doctype html><meta charset="utf-8"><title>Preferences</title><h1>Preferences</h1>
<form onsubmit="document.title = note.textContent = 'Saved ' + [...new FormData(this).values()].join('/')
return false">
<details><summary>Sound</summary><label>Volume <input type="range" name="volume" max="10" value="3"></label></details>
<details><summary>Messages</summary><label><input type="checkbox" name="a" value="mail" checked> By mail</label>
<label><input type="checkbox" name="b" value="text" checked> By text</label></details>
<p><button>Apply</button></form><p id="note">"""

GOALS = {
    "thunar-gather": Goal(
        'In Thunar, make a folder "Tables" in the work folder, and move all the CSV files into it.',
        lambda after: (after.files(), {f"Tables/{name}" if ".csv" in name else name for name in _MIXED}),
        _MIXED,
        ("apples.csv", "cars.csv", "eggs.csv"),
    ),
    "thunar-backup": Goal(
        "In Thunar, make a copy of diary.txt in the work folder, named diary-backup.txt.",
        lambda after: (
            (after.files() - set(_MIXED), after.text("diary-backup.txt")),
            ({"diary-backup.txt"}, "diary.txt"),
        ),
        _MIXED,
    ),
    "thunar-hidden": Goal(
        "The work folder has one hidden file. In Thunar, take the dot off the front of its name.",
        lambda after: (after.files(), {*_MIXED, "recipe.txt"}),
        {**_MIXED, ".recipe.txt": "flour\n"},
        (".recipe.txt",),
    ),
    "featherpad-port": Goal(
        "In app.ini (FeatherPad), change the client's port to 9090, and leave the server's. Save it.",
        lambda after: (after.text("app.ini"), _CONFIG.removesuffix("8080\n") + "9090"),
        {"app.ini": _CONFIG},
        ("app.ini",),
    ),
    "featherpad-sort": Goal(
        "In names.txt (FeatherPad), sort the lines alphabetically. Save it.",
        lambda after: (after.text("names.txt").split(), ["Abel", "Kim", "Noor", "Tariq", "Zofia"]),
        {"names.txt": "Noor\nZofia\nAbel\nTariq\nKim\n"},
        ("names.txt",),
    ),
    "texteditor-delete-line": Goal(
        "In app.ini (GNOME Text Editor), remove the debug line. Save the result as live.ini, and keep app.ini.",
        lambda after: (after.text("live.ini"), _CONFIG.replace("debug = true\n", "").rstrip("\n")),
        {"app.ini": _CONFIG},
    ),
    "texteditor-replace": Goal(
        'In trip.txt (GNOME Text Editor), replace every "Lyon" with "Nice". Save it.',
        lambda after: (after.text("trip.txt"), "Train to Nice.\nHotel in Nice.\nLeave Nice on Sunday."),
        {"trip.txt": "Train to Lyon.\nHotel in Lyon.\nLeave Lyon on Sunday.\n"},
        ("trip.txt",),
    ),
    "calculator-power": Goal(
        "In GNOME Calculator, work out 2 to the power of 9, less 17, and copy the result to the clipboard.",
        lambda after: (after.desktop.read_clipboard().strip(), "495"),
    ),
    "browser-cheapest": Goal(
        "On rooms.html (Chromium), book the cheapest room that has a screen and at least 8 seats, for the afternoon, "
        "in the name of Ines.",
        lambda after: (after.titles(), ["Booked Damson/Ines/Afternoon"]),
        {"rooms.html": _ROOMS},
    ),
    "browser-preferences": Goal(
        "On preferences.html (Chromium), turn the volume up to its highest, stop messages by text, and apply that.",
        lambda after: (after.titles(), ["Saved 10/mail"]),
        {"preferences.html": _PREFERENCES},
    ),
    "browser-no-room": Goal(
        "On rooms.html (Chromium), book one room with at least 50 seats for the morning, in the name of Ines.",
        files={"rooms.html": _ROOMS},
    ),
    "across-browser-featherpad": Goal(
        "Look up the price of the largest room on rooms.html (Chromium). With FeatherPad, save that number alone as "
        "price.txt in the work folder.",
        lambda after: (after.text("price.txt").strip(), "90"),
        {"rooms.html": _ROOMS},
    ),
    "across-editor-thunar": Goal(
        "todo.txt (open it in Mousepad) says how a file in the work folder is to be renamed. Do that in Thunar.",
        lambda after: (after.files(), {*_MIXED, "todo.txt", "vans.csv"} - {"cars.csv"}),
        {**_MIXED, "todo.txt": "Rename cars.csv to vans.csv\n"},
        ("cars.csv",),
    ),
}
