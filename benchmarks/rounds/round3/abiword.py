from xml.etree import ElementTree

APT = ["abiword"]
LINES = ["Garden club news", "The next meeting is on Tuesday in the library.", "Please reply before Tuesday."]


def prepare(place):
    body = "".join(f'<p style="Normal">{line}</p>' for line in LINES)
    root = '<abiword xmlns="http://www.abisource.com/awml.dtd" fileformat="1.1">'
    place.write("news.abw", f'<?xml version="1.0" encoding="UTF-8"?>\n{root}<section>{body}</section></abiword>\n')


def saved(place, tag):
    return ElementTree.fromstring(place.read("news.abw")).findall(f".//{{*}}{tag}")


def words(element):
    return "".join(element.itertext()).strip()


def layout(place):
    headings = [words(each) for each in saved(place, "p") if each.get("style") == "Heading 1"]
    return headings == LINES[:1] and [each.get("orientation") for each in saved(place, "pagesize")] == ["landscape"]


def table(place):
    cells = saved(place, "cell")
    return [words(cell) for cell in cells] == ["Name", "Plot"] + [""] * 10 and "right-attach:3" in cells[-1].get(
        "props"
    )
