APT = ["thonny"]


def prepare(place):
    place.write("prices.py", "total = 0\nfor price in [3, 4]:\n    total += price\nprint(total)\n")


def rename(place):
    return place.read("prices.py").strip() == "amount = 0\nfor price in [3, 4]:\n    amount += price\nprint(amount)"


def options(place):
    wanted = {"locals_highlighting = True", "show_line_numbers = False", "syntax_theme = Default Dark"}
    return wanted <= set(place.read(place.home / ".config/Thonny/configuration.ini").splitlines())
