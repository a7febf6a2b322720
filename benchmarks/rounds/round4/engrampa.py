from zipfile import ZipFile

APT = ["engrampa", "zip", "unzip"]
FILES = {"budget.csv": "rent,900\n", "draft.txt": "Old.\n", "notes.txt": "Call Ada.\n", "sales.csv": "May,40\n"}


def prepare(place):
    (place.work / "unpacked").mkdir()
    with ZipFile(place.work / "papers.zip", "w") as archive:
        for name, text in FILES.items():
            archive.writestr(name, text)


def tidy(place):
    with ZipFile(place.work / "papers.zip") as archive:
        return sorted(archive.namelist()) == ["budget.csv", "sales.csv", "todo.txt"]


def extract(place):
    return {path.name for path in (place.work / "unpacked").iterdir()} == {"budget.csv", "sales.csv"}
