APT = ["pcmanfm"]


def prepare(place):
    for name in ["invoice.txt", "draft.txt", "backup.sh", "Archive/old.txt"]:
        place.write(f"files/{name}", f"{name}\n")


def move(place):
    names = {str(path.relative_to(place.work / "files")) for path in (place.work / "files").rglob("*.*")}
    return names == {"final.txt", "backup.sh", "Archive/old.txt", "Archive/invoice.txt"}


def permissions(place):
    return (place.work / "files/backup.sh").stat().st_mode & 0o777 == 0o700
