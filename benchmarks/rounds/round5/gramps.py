import pickle

APT = ["gramps", "gir1.2-gexiv2-0.10", "gir1.2-osmgpsmap-1.0", "python3-icu"]
PEOPLE = [("Amara /Okafor/", "F"), ("Nils /Lindqvist/", "M"), ("Claire /Moreau/", "F")]


def prepare(place):
    people = "".join(f"0 @I{n}@ INDI\n1 NAME {name}\n1 SEX {sex}\n" for n, (name, sex) in enumerate(PEOPLE, 1))
    place.write("family.ged", f"0 HEAD\n1 GEDC\n2 VERS 5.5.1\n2 FORM LINEAGE-LINKED\n1 CHAR UTF-8\n{people}0 TRLR\n")


def rows(place, query):
    return [row for tree in place.home.glob(".gramps/grampsdb/*/sqlite.db") for row in place.sql(tree, query)]


def person(place):
    found = rows(place, "select given_name, surname, gender from person")
    return len(found) == len(PEOPLE) + 1 and ("Hana", "Tanaka", 0) in found


def birth(place):
    query = (
        "select event.blob_data from event join reference on ref_handle = event.handle"
        " join person on person.handle = obj_handle where surname = 'Moreau'"
    )
    events = [pickle.loads(blob) for (blob,) in rows(place, query)]
    found = [(kind[0], date and date[3][:3], description) for _, _, kind, date, description, *_ in events]
    return found == [(12, (14, 3, 1952), "Born at home")]  # Gramps numbers a birth 12
