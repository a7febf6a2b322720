APT = ["gedit"]
MINUTES = "Minutes\nThe cat club met on Monday.\nEach cat gets a category.\nThe Cat Cafe sends its catalogue.\n"


def prepare(place):
    place.write("minutes.txt", MINUTES)
    place.write("guests.txt", "Okafor\nLindqvist\nMoreau\n")


def replace(place):
    return place.read("minutes.txt") == MINUTES.replace(" cat ", " dog ")


def windows(place):
    copy = place.work / "guests-windows.txt"
    return copy.exists() and copy.read_bytes() == b"Okafor\r\nLindqvist\r\nMoreau\r\nTanaka\r\n"
