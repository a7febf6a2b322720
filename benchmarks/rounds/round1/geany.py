APT = ["geany"]
NOTES = "The cat sat down.\nA catalogue lay by the cat.\nCat food is in the shed.\n"


def prepare(place):
    place.write("notes.txt", NOTES)


def replace(place):
    return place.read("notes.txt") == "The dog sat down.\nA catalogue lay by the dog.\nCat food is in the shed.\n"


def indentation(place):
    wanted = {"line_wrapping=true", "pref_editor_tab_width=2", "indent_type=0", "indent_mode=3"}
    return wanted <= set(place.read(place.home / ".config/geany/geany.conf").splitlines())
