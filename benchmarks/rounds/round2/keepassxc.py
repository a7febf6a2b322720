from datetime import UTC, datetime
from xml.etree import ElementTree

APT = ["keepassxc"]
PASSWORD = "practice-only-1\n"


def cli(place, *arguments):
    return place.call("keepassxc-cli", *arguments, input=PASSWORD * 2)


def prepare(place):
    cli(place, "db-create", "-p", "-t", "100", "vault.kdbx")
    cli(place, "mkdir", "vault.kdbx", "Work")
    cli(place, "add", "-u", "kim", "vault.kdbx", "Library")
    cli(place, "add", "-u", "kim.lee", "vault.kdbx", "Payroll")


def vault(place):
    return ElementTree.fromstring(cli(place, "export", "vault.kdbx"))


def entry(place):
    wanted = {"Title": "Gym", "UserName": "kim77", "Password": "practice-only-2", "Notes": "Locker 12", "URL": ""}
    for each in vault(place).findall(".//Group/Entry"):
        if {field.findtext("Key"): field.findtext("Value") for field in each.findall("String")} == wanted:
            left = datetime.fromisoformat(each.findtext("Times/ExpiryTime")) - datetime.now(UTC)
            return each.findtext("Times/Expires") == "True" and 175 < left.days < 190
    return False


def group(place):
    work = vault(place).find(".//Group[Name='Work']")
    moved = work.find("Entry/String[Value='Payroll']") is not None
    return moved and work.findtext("Group[Name='Travel']/EnableSearching") == "false"
