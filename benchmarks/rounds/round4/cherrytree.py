from xml.etree import ElementTree

APT = ["cherrytree"]
NOTES = {"Recipes": "Things to cook.", "Travel": "Book the train.", "Scraps": "Nothing of use."}


def prepare(place):
    nodes = "".join(
        f'<node name="{name}" unique_id="{number}" prog_lang="custom-colors"><rich_text>{text}</rich_text></node>'
        for number, (name, text) in enumerate(NOTES.items(), 1)
    )
    place.write("notes.ctd", f'<?xml version="1.0" encoding="UTF-8"?><cherrytree>{nodes}</cherrytree>')


def saved(place):
    return ElementTree.fromstring(place.read("notes.ctd"))


def subnode(place):
    nodes = saved(place).findall("node[@name='Travel']/node[@name='Lisbon']")
    found = [(node.get("tags"), node.get("is_bold"), "".join(node.itertext()).strip()) for node in nodes]
    return found == [("summer", "1", "Ride the old tram")]


def tidy(place):
    found = [(node.get("name"), node.get("readonly")) for node in saved(place).iter("node")]
    return found == [("Cooking", "1"), ("Travel", "0")]
