import json

PIP = ["radicale==3.9.3"]
TRIPS = """BEGIN:VCALENDAR
VERSION:2.0
PRODID:rounds
BEGIN:VEVENT
UID:trip-1
DTSTAMP:20240101T000000Z
DTSTART:20240501T090000Z
SUMMARY:Lisbon
END:VEVENT
END:VCALENDAR
"""


def prepare(place):
    place.write("users", "kim:practice-only-1\n")
    place.write("trips.ics", TRIPS)


def server(place):
    login = ["--auth-type=htpasswd", "--auth-htpasswd-filename=users", "--auth-htpasswd-encryption=plain"]
    address = f"--server-hosts=127.0.0.1:{place.port}"
    return [place.tools / "bin/radicale", "--config=", address, "--storage-filesystem-folder=data", *login]


def create(place):
    wanted = {"tag": "VADDRESSBOOK", "D:displayname": "Friends", "CR:addressbook-description": "People we visit"}
    return wanted.items() <= json.loads(place.read("data/collection-root/kim/friends/.Radicale.props") or "{}").items()


def upload(place):
    return any("Lisbon" in path.read_text() for path in place.work.glob("data/collection-root/kim/trips/*.ics"))
