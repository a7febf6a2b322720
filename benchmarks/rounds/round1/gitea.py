import getpass

import httpx

CONDA = ["gitea=1.25.5"]
LOGIN = ("kim", "practice-only-1")
SETTINGS = """RUN_USER = {user}
WORK_PATH = {place.work}
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {place.port}
ROOT_URL = {place.url}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
"""


def command(place, *arguments):
    return [place.tools / "bin/gitea", "--config", place.work / "app.ini", *arguments]


def prepare(place):
    place.write("app.ini", SETTINGS.format(place=place, user=getpass.getuser()))
    place.call(*command(place, "migrate"))
    user = ["--username", LOGIN[0], "--password", LOGIN[1], "--email", "kim@example.org"]
    place.call(*command(place, "admin", "user", "create", "--must-change-password=false", *user))


def server(place):
    return command(place, "web")


def api(place, path, **body):
    address = f"{place.url}/api/v1/{path}"
    return httpx.request("POST" if body else "GET", address, json=body or None, auth=LOGIN, timeout=90).json()


def fill(place):
    api(place, "user/repos", name="shop", issue_labels="Default")
    api(place, "repos/kim/shop/milestones", title="Spring release")


def issue(place):
    made = [
        (each["title"], each["body"], (each["milestone"] or {}).get("title"), [tag["name"] for tag in each["labels"]])
        for each in api(place, "repos/kim/shop/issues")
    ]
    return made == [("Add a gift note", "Buyers ask for it.", "Spring release", ["enhancement"])]


def repository(place):
    made = api(place, "repos/kim/recipes")
    if not made.get("private") or made["description"] != "Family dinners" or made["empty"]:
        return False
    git = ["git", "-C", "data/gitea-repositories/kim/recipes.git", "grep", "-h", "", "HEAD"]
    return "MIT License" in place.call(*git) and "__pycache__" in place.call(*git)
