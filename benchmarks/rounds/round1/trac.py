PIP = ["Trac==1.6", "setuptools<80"]
TICKETS = ["Login page is slow", "Typo in the footer", "Export loses accents"]


def prepare(place):
    admin = [place.tools / "bin/trac-admin", "site"]
    place.call(*admin, "initenv", "Shop", "sqlite:db/trac.db")
    place.call(*admin, "permission", "add", "anonymous", "TRAC_ADMIN")
    for summary in TICKETS:
        rows(
            place,
            "insert into ticket (type, time, changetime, component, priority, owner, reporter, status, summary,"
            " description) values ('defect', 1700000000000000, 1700000000000000, 'component1', 'major', 'somebody',"
            f" 'kim', 'new', '{summary}', 'Seen on Monday.')",
        )


def server(place):
    return [place.tools / "bin/tracd", "-s", "-b", "127.0.0.1", "-p", str(place.port), "site"]


def rows(place, query):
    return place.sql("site/db/trac.db", query)


def resolve(place):
    ticket = rows(place, "select id, priority, resolution from ticket where status = 'closed'")
    comments = rows(place, "select newvalue from ticket_change where field = 'comment'")
    return ticket == [(2, "minor", "duplicate")] and comments == [("Same as the header typo.",)]


def milestones(place):
    days = dict(rows(place, "select name, strftime('%d', due / 1000000, 'unixepoch', 'localtime') from milestone"))
    return days.keys() == {"milestone1", "milestone2", "milestone4", "Launch"} and days["Launch"] == "15"
