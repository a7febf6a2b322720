import csv

PIP = ["datasette==0.65.7"]
TREES = [
    ("Oak", "Riverside", 21),
    ("Birch", "Hillcrest", 12),
    ("Maple", "Riverside", 9),
    ("Willow", "Riverside", 15),
    ("Beech", "Old Town", 27),
    ("Rowan", "Hillcrest", 7),
]


def prepare(place):
    place.sql("city.db", "create table trees (id integer primary key, species text, park text, height integer)")
    place.sql("city.db", f"insert into trees (species, park, height) values {', '.join(map(str, TREES))}")


def server(place):
    return [place.tools / "bin/datasette", "city.db", "--host=127.0.0.1", f"--port={place.port}"]


def species(place):
    return [row["species"] for row in csv.DictReader(place.read("trees.csv").splitlines())]


def export(place):
    return species(place) == ["Oak", "Willow"]


def facet(place):
    return species(place) == ["Rowan", "Birch"]
