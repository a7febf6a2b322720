import httpx

CONDA = ["mailpit=1.30.1"]
SUBJECTS = ["Invoice 204", "Team lunch", "Invoice 317", "Parking permit"]


def prepare(place):
    """The messages are added once the server listens. Mailpit keeps them, and passes none on."""


def server(place):
    quiet = ["--smtp=127.0.0.1:0", "--smtp-disable-rdns", "--disable-version-check", "--database=mail.db"]
    return [place.tools / "bin/mailpit", f"--listen=127.0.0.1:{place.port}", *quiet]


def fill(place):
    for subject in SUBJECTS:
        people = {"From": {"Email": "office@example.org"}, "To": [{"Email": "kim@example.org"}]}
        message = people | {"Subject": subject, "Text": "Please have a look.", "Tags": ["Office"]}
        httpx.post(f"{place.url}/api/v1/send", json=message, timeout=60).raise_for_status()


def messages(place):
    return {each["Subject"]: each for each in httpx.get(f"{place.url}/api/v1/messages", timeout=60).json()["messages"]}


def tag(place):
    lunch = messages(place)["Team lunch"]
    saved = any("Team lunch" in path.read_text() for path in place.work.glob("*.eml"))
    return saved and sorted(lunch["Tags"]) == ["Food", "Office"] and not lunch["Read"]


def delete(place):
    read = {subject: message["Read"] for subject, message in messages(place).items()}
    return read == {"Team lunch": False, "Parking permit": True}
