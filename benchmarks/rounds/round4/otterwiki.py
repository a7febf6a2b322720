APT = ["git"]
PIP = ["otterwiki==2.26.1"]
PAGES = {"Home": "Welcome to the club.", "Rules": "Wipe your boots."}


def git(place, *arguments):
    return place.call("git", "-C", "pages", "-c", "user.name=Kim", "-c", "user.email=kim@example.org", *arguments)


def prepare(place):
    for name, text in PAGES.items():
        place.write(f"pages/{name.lower()}.md", f"# {name}\n\n{text}\n")
    git(place, "init", "-b", "main")
    git(place, "add", ".")
    git(place, "commit", "-m", "Start the wiki")
    settings = {
        "REPOSITORY": str(place.work / "pages"),
        "SQLALCHEMY_DATABASE_URI": f"sqlite:///{place.work}/wiki.db",
        "SECRET_KEY": "practice-only-practice-only",
    }
    place.write("settings.cfg", "".join(f"{key} = {value!r}\n" for key, value in settings.items()))


def server(place):
    flask = [place.tools / "bin/flask", "--app", "otterwiki.server", "run", "--host", "127.0.0.1"]
    return ["env", f"OTTERWIKI_SETTINGS={place.work}/settings.cfg", *flask, "--port", str(place.port)]


def last_message(place):
    return git(place, "log", "-1", "--format=%s").strip()


def edit(place):
    lines = [line for line in place.read("pages/rules.md").splitlines() if line]
    return lines == ["# Rules", "Wipe your boots.", "Close the gate."] and last_message(place) == "Add a rule"


def rename(place):
    moved = "Wipe your boots." in place.read("pages/etiquette.md") and not place.read("pages/rules.md")
    return moved and last_message(place) == "A kinder name"
