"""Finding and running programs, which needs no display."""

import os
from contextlib import suppress
from types import SimpleNamespace

import psutil
import pytest

from gui_harness.core.desktop import DesktopOptions, Program
from gui_harness.core.errors import ActionFailed, UsageError
from gui_harness.desktops.environment import is_credential
from gui_harness.desktops.lock import exclusive
from gui_harness.desktops.machine import MAX_OUTPUT_BYTES, TIMED_OUT, Machine
from gui_harness.desktops.programs import desktop_entries, find_program
from tests.support.desktop import wait_until
from tests.support.processes import living

ENTRIES = {
    "org.example.notes": 'Name=Quick Notes\nName[de]=Notizen\nGenericName=Text Editor\nExec=cat "--two words" 5%% %U',
    "sheets": "Name=Office Sheets\nExec=echo --sheets %F\nCategories=Office;Spreadsheet;",
    "slides": "Name=Office Slides\nExec=echo --slides",
    "console": "Name=Console\nExec=true\nCategories=TerminalEmulator;",
    "hidden": "Name=Hidden\nExec=true\nNoDisplay=true",
    "removed": "Name=Removed\nExec=no-such-command",
    "broken": 'Name=Broken\nExec=true "',
}


@pytest.fixture
def find(tmp_path):
    (tmp_path / "applications").mkdir()
    for name, text in ENTRIES.items():
        (tmp_path / "applications" / f"{name}.desktop").write_text(f"[Desktop Entry]\n{text}\n")
    variables = {"XDG_DATA_DIRS": str(tmp_path), "HOME": str(tmp_path), "PATH": os.defpath, "LANG": "de_DE.UTF-8"}
    return lambda name: find_program(name, desktop_entries(variables), os.defpath)


@pytest.fixture
def machine(tmp_path):
    return Machine(DesktopOptions("", tmp_path), {"PATH": os.defpath})


@pytest.mark.parametrize("name", ["quick notes", "Notizen", "org.example.notes", "text editor", "notes"])
def test_an_application_is_found_by_any_of_its_names(find, name):
    assert find(name) == Program("Quick Notes", ("cat", "--two words", "5%"), application=True)


def test_kinds_commands_and_terminals_are_told_apart(find):
    assert find("spreadsheet").name == "Office Sheets"
    assert find("terminal").terminal
    assert not find("sleep").application


@pytest.mark.parametrize(
    ("name", "fix"),
    [
        ("quik notes", '"Quick Notes"'),
        ("office", '"Office Sheets" or "Office Slides"'),
        *((name, "Install it") for name in ("Hidden", "Removed", "Broken", "", "a\0b", "true; true")),
    ],
)
def test_an_unknown_name_gets_the_near_ones(find, name, fix):
    with pytest.raises(UsageError, match=fix):
        find(name)


@pytest.mark.parametrize(
    "name",
    "OPENAI_API_KEY AWS_SECRET_ACCESS_KEY AWS_ACCESS_KEY_ID HF_TOKEN PGPASSWORD MYSQL_PWD DB_PASS github_token "
    "GOOGLE_APPLICATION_CREDENTIALS ANTHROPIC_CUSTOM_HEADERS".split(),
)
def test_credentials_are_known_by_name(name):
    assert is_credential(name, "value")


def test_a_password_in_an_address_is_a_credential_and_ordinary_variables_are_not():
    assert is_credential("DATABASE_URL", "postgres://me:word@host/db")
    ordinary = "PATH PWD OLDPWD XAUTHORITY SSH_AUTH_SOCK GNOME_KEYRING_CONTROL XKB_DEFAULT_LAYOUT".split()
    assert not [name for name in ordinary if is_credential(name, "http://host:8080/a@b")]


def test_the_time_limit_ends_the_whole_group(machine, tmp_path):
    result = machine.run_shell("sleep 600 & echo $!; wait", 1)
    assert result.exit_code == TIMED_OUT
    with suppress(psutil.NoSuchProcess):
        child = psutil.Process(int(result.output.split()[0]))
        wait_until(lambda: not living([child]))


def test_long_output_keeps_its_start_and_end(machine):
    output = machine.run_shell("seq 500000", 60).output
    assert output.startswith("1\n2\n")
    assert output.endswith("\n500000\n")
    assert "bytes left out" in output
    assert len(output) < MAX_OUTPUT_BYTES + 100


def test_a_program_that_cannot_start_is_named(machine, tmp_path):
    with pytest.raises(ActionFailed, match="Could not start"):
        machine.launch(Program("folder", (str(tmp_path),), application=False))


@pytest.mark.parametrize("platform", ["linux", "darwin"])
def test_a_screen_is_held_by_one_run_at_a_time(tmp_path, monkeypatch, platform):
    monkeypatch.setattr("gui_harness.desktops.lock.sys", SimpleNamespace(platform=platform))
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    for _ in range(2):
        with exclusive(f"{tmp_path} one"), exclusive(f"{tmp_path} two"), pytest.raises(UsageError, match="Another run"):
            exclusive(f"{tmp_path} one")


def test_a_folder_or_a_pipe_is_no_file(machine, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    assert machine.read_file(".") is machine.read_file("pipe") is None
