from xml.etree import ElementTree

APT = ["filezilla"]


def prepare(place):
    """The tasks change settings only, and connect to nothing."""
    # At a first start, a welcome dialog hides behind the main window and swallows its clicks.
    greeted = '<FileZilla3><Settings><Setting name="Greeting version">3.63.0</Setting></Settings></FileZilla3>'
    place.write(place.home / ".config/filezilla/filezilla.xml", greeted)


def saved(place, name):
    return ElementTree.fromstring(place.read(place.home / ".config/filezilla" / name) or "<none/>")


def site(place):
    wanted = {"Name": "Office", "Host": "localhost", "Port": "2222", "Protocol": "1", "Logontype": "2", "User": "kim"}
    return all(saved(place, "sitemanager.xml").findtext(f".//Server/{key}") == value for key, value in wanted.items())


def settings(place):
    wanted = {"Timeout": "45", "Number of Transfers": "4", "Enable speed limits": "1", "Speedlimit inbound": "500"}
    found = {each.get("name"): each.text for each in saved(place, "filezilla.xml").iter("Setting")}
    return wanted.items() <= found.items()
