from xml.etree import ElementTree

APT = ["syncthing"]
OFFLINE = {
    "listenAddress": "tcp://127.0.0.1:0",
    "globalAnnounceEnabled": "false",
    "localAnnounceEnabled": "false",
    "relaysEnabled": "false",
    "natEnabled": "false",
    "stunKeepaliveStartS": "0",
    "crashReportingEnabled": "false",
    "urAccepted": "-1",
    "autoUpgradeIntervalH": "0",
    "startBrowser": "false",
}


def saved(place):
    return ElementTree.parse(place.work / "settings/config.xml")


def prepare(place):
    place.write("photos/list.txt", "Holiday\n")
    place.call("syncthing", "generate", "--home=settings", "--no-default-folder", "--skip-port-probing")
    config = saved(place)
    for name, value in OFFLINE.items():
        config.find(f"options/{name}").text = value
    config.find("gui/address").text = f"127.0.0.1:{place.port}"
    config.find("defaults/folder").set("path", str(place.work))
    config.write(place.work / "settings/config.xml")


def server(place):
    return ["syncthing", "serve", "--home=settings", "--no-browser", "--no-restart", "--no-upgrade"]


def folder(place):
    folders = saved(place).findall("folder[@label='Photos']")
    keeps_ten = "versioning[@type='simple']/param[@key='keep'][@val='10']"
    return [each.get("path") for each in folders if each.find(keeps_ten) is not None] == [str(place.work / "photos")]


def settings(place):
    config = saved(place)
    space = config.find("options/minHomeDiskFree")
    found = config.find("device").get("name"), space.text, space.get("unit"), config.findtext("options/maxSendKbps")
    return found == ("Study laptop", "5", "GB", "500")
