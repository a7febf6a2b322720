APT = ["meld"]
OLD = "Shopping list\napples\nbread\nmilk\nrice\n"
NEW = "Shopping list\napples\nrye bread\nmilk\nrice\n"


def prepare(place):
    place.write("old.txt", OLD)
    place.write("new.txt", NEW)
    for name in ["laptop/notes.txt", "backup/notes.txt", "laptop/report.txt", "backup/stale.txt"]:
        place.write(name, "Some words\n")


def merge(place):
    return place.read("old.txt") == place.read("new.txt") == OLD


def folders(place):
    names = [sorted(path.name for path in (place.work / side).iterdir()) for side in ["laptop", "backup"]]
    return names == [["notes.txt", "report.txt"]] * 2
