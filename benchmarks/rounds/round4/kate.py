APT = ["kate"]


def prepare(place):
    place.write("minutes.txt", "Mark will mark the pitch.\nAsk Mark about the market.\nThanks to Mark.\n")


def replace(place):
    wanted = "Priya will mark the pitch.\nAsk Priya about the market.\nThanks to Priya.\n"
    return place.read("minutes.txt") == wanted


def settings(place):
    saved = place.read(place.home / ".config/katerc").splitlines()
    return {"Show Spaces=2", "Backup Local=true", "Backup Suffix=.bak"} <= set(saved)
