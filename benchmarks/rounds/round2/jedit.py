APT = ["jedit"]


def prepare(place):
    place.write("list.txt", "red apple\nRed pepper\nred onion\n")
    # Java takes no notice of HOME, so the flows name this folder.
    place.write("settings/properties", "firstTime=false\ntip.show=false\n")


def replace(place):
    # It keeps a capital when it ignores case.
    return place.read("list.txt").lower() == "green apple\ngreen pepper\ngreen onion\n"


def endings(place):
    return (place.work / "list.txt").read_bytes() == "red apple\r\nRed pepper\r\nred onion\r\n".encode("utf-16-le")
