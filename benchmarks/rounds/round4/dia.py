from xml.etree import ElementTree

APT = ["dia", "libgail-common", "libatk-adaptor"]


def prepare(place):
    """Both tasks start from the empty diagram that Dia opens with."""


def saved(place, name):
    return ElementTree.fromstring(place.read(name) or "<none/>")


def box(place):
    shapes = saved(place, "plan.dia").findall("{*}layer[@name='Shapes']/{*}object")
    return [shape.get("type") for shape in shapes] == ["Standard - Box"]


def paper(place):
    page = saved(place, "poster.dia").iterfind(".//{*}composite[@type='paper']/{*}attribute")
    found = {each.get("name"): each[0].get("val") or each[0].text for each in page}
    return {"name": "#A3#", "is_portrait": "false", "scaling": "0.5"}.items() <= found.items()
