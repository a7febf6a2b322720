from xml.etree import ElementTree

APT = ["homebank"]
BOOK = """<?xml version="1.0"?>
<homebank v="1.4" d="050602">
<properties title="Household" curr="1"/>
<cur key="1" flags="0" iso="USD" name="US Dollar" symb="$" syprf="1" dchar="." gchar="," frac="2" rate="0" mdate="0"/>
<account key="1" pos="1" type="1" curr="1" name="Everyday" initial="900"/>
<account key="2" pos="2" type="1" curr="1" name="Holiday fund" initial="250"/>
<pay key="1" name="Corner Shop"/>
<pay key="2" name="Water Board"/>
<cat key="1" name="Groceries"/>
<cat key="2" name="Utilities"/>
<ope date="739000" amount="-31.5" account="1" payee="2" category="2" wording="April bill"/>
</homebank>
"""


def prepare(place):
    place.write("home.xhb", BOOK)


def entries(place, tag):
    return [entry.attrib for entry in ElementTree.parse(place.work / "home.xhb").iter(tag)]


def expense(place):
    wanted = {"date": "738959", "amount": "-42.75", "account": "2", "paymode": "6", "payee": "1", "wording": "Picnic"}
    return len(entries(place, "ope")) == 2 and any(wanted.items() <= entry.items() for entry in entries(place, "ope"))


def account(place):
    wanted = {"name": "Wallet", "type": "2", "initial": "60", "notes": "Kept in the drawer"}
    return any(wanted.items() <= entry.items() for entry in entries(place, "account"))
