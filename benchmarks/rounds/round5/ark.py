import zipfile

APT = ["ark", "p7zip-full", "unzip", "zip"]
FILES = {
    "budget.csv": "item,cost\ntrain,80\n",
    "draft.txt": "First thoughts.\n",
    "notes.txt": "Leave at nine.\n",
    "tickets/outward.txt": "Seat 14\n",
    "tickets/return.txt": "Seat 52\n",
}


def prepare(place):
    with zipfile.ZipFile(place.work / "trip.zip", "w") as archive:
        for name, text in FILES.items():
            archive.writestr(name, text)


def tidy(place):
    with zipfile.ZipFile(place.work / "trip.zip") as archive:
        found = {name: archive.read(name).decode() for name in archive.namelist() if not name.endswith("/")}
    return found == {name.replace("notes", "plan"): text for name, text in FILES.items() if name != "draft.txt"}


def extract(place):
    files = {path.relative_to(place.work).as_posix() for path in place.work.rglob("*") if path.is_file()}
    taken = {name for name in files if name.endswith((".txt", ".csv"))}
    return taken == {"journey/return.txt"} and place.read("journey/return.txt") == FILES["tickets/return.txt"]
