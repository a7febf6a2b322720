import json

NPM = ["node-red@4.1.18"]
FLOWS = [
    {"id": "tab", "type": "tab", "label": "Boiler"},
    {"id": "tick", "type": "inject", "z": "tab", "name": "Heartbeat", "x": 150, "y": 100, "wires": [["log"]]}
    | {"props": [{"p": "payload"}], "payload": "", "payloadType": "date", "repeat": "", "crontab": "", "once": False},
    {"id": "log", "type": "debug", "z": "tab", "name": "Logger", "active": True, "x": 400, "y": 100, "wires": []},
]
SETTINGS = {
    "uiHost": "127.0.0.1",
    "flowFile": "flows.json",
    "telemetry": {"enabled": False},
    "externalModules": {"palette": {"allowInstall": False}},
    "editorTheme": {"tours": False},
}


def prepare(place):
    place.write("flows.json", json.dumps(FLOWS))
    place.write("settings.js", f"module.exports = {json.dumps(SETTINGS)}")


def server(place):
    return [place.tools / "node_modules/.bin/node-red", "-u", place.work, "-p", str(place.port)]


def nodes(place):
    return {node["id"]: node for node in json.loads(place.read("flows.json"))}


def interval(place):
    return {"name": "Pulse", "once": True, "repeat": "300"}.items() <= nodes(place)["tick"].items()


def describe(place):
    tab, kinds = nodes(place)["tab"], [node["type"] for node in nodes(place).values()]
    return (tab["label"], tab.get("info"), kinds.count("comment")) == ("Heating", "Runs at night", 1)
