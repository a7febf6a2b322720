import gzip
from xml.etree import ElementTree

APT = ["gnumeric"]
SPACE = "{http://www.gnumeric.org/v10.dtd}"


def prepare(place):
    place.write("costs.csv", "Item,Amount\nRent,900\nFood,310\nTravel,1250\nPhone,45\n")


def total(place):
    path = place.work / "total.gnumeric"
    if not path.exists():
        return False
    book = ElementTree.fromstring(gzip.decompress(path.read_bytes()))
    return [cell.text for cell in book.iter(f"{SPACE}Cell") if cell.get("Row") == "5"] == ["Total", "=sum(B2:B5)"]


def sort(place):
    return place.read("sorted.csv").split() == ["Item,Amount", "Phone,45", "Food,310", "Rent,900", "Travel,1250"]
