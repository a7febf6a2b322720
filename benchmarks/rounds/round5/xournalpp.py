import gzip
from xml.etree import ElementTree

APT = ["xournalpp", "poppler-utils"]
MEETING = """<?xml version="1.0" standalone="no"?>
<xournal creator="Xournal++ 1.1.3" fileversion="4">
<page width="595.28" height="841.89">
<background type="solid" color="#ffffffff" style="plain"/>
<layer><text font="Sans" size="16" x="60" y="50" color="#000000ff">Agenda</text></layer>
</page>
</xournal>
"""


def prepare(place):
    (place.work / "meeting.xopp").write_bytes(gzip.compress(MEETING.encode()))


def export(place):
    if not (place.work / "handout.pdf").exists():
        return False
    return place.call("pdftotext", "handout.pdf", "-").split() == ["Agenda", "Book", "the", "hall"]


def paper(place):
    pages = ElementTree.fromstring(gzip.decompress((place.work / "meeting.xopp").read_bytes())).findall("page")
    found = [(round(float(page.get("width"))), page.find("background").get("style")) for page in pages]
    return found == [(595, "plain"), (420, "graph")]
