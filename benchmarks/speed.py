"""A replay against a script that checks nothing: `python benchmarks/speed.py [PART]...`.

Both sides fill the same form, in turns, and a run counts only when the program itself has stored the right record.
"""

import argparse
import contextlib
import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl

import cv2
import psutil
from peers import busy_screens, report

from gui_harness import Harness
from gui_harness.desktops.browser.chromium import FLAGS, find_chromium
from tests.support.desktop import start, wait_until

ROOT = Path(__file__).parents[1]
RECORD = {
    "First name": "Margaret",
    "Last name": "Hamilton",
    "Email": "margaret@example.org",
    "Phone": "555 0142",
    "Company": "Higher Order Software",
    "Street": "12 Harbour Road",
    "City": "Cambridge",
    "Postcode": "02139",
    "Country": "United States",
    "Reference": "AP-1969",
}
TICKS = ("Newsletter", "Invoices", "Reminders", "Reports", "Offers", "Surveys", "Events")
TYPING = "".join(f'type "{value}" into the {name} field\n' for name, value in RECORD.items())
LAUNCH = {"executable_path": find_chromium(), "args": [*FLAGS, "--disable-gpu"]}
COMMAND = [sys.executable, "-c", "from gui_harness.cli import main; main()"]


class Site(BaseHTTPRequestHandler):
    def do_GET(self):
        rows = int(self.path.partition("?")[2] or 0)
        table = "".join(f"<tr><td>{n}<td>Item {n}<td>{n * 7 % 1000}.00" for n in range(rows))
        fields = "".join(f'<p><label>{name} <input name="{name}"></label>' for name in (() if rows else RECORD))
        self.send(f"<table>{table}</table><form method=post>{fields}<p><button>Save</button></form>")

    def do_POST(self):
        self.server.records.append(dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode())))
        self.server.posted_at = time.perf_counter()
        self.send("<p>Stored")

    def send(self, body):
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(f"<!doctype html><title>Customer</title>{body}".encode())

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def site():
    with ThreadingHTTPServer(("127.0.0.1", 0), Site) as server:
        server.records, server.url = [], f"http://127.0.0.1:{server.server_port}/"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def in_turns(first, second, times):
    """The median seconds of each, after one turn to warm up."""

    def timed(work):
        began = time.perf_counter()
        work()
        return time.perf_counter() - began

    turns = [(timed(first), timed(second)) for _ in range(times + 1)]
    return map(statistics.median, zip(*turns[1:], strict=True))


def ratio(what, ours, theirs, target, unit="s"):
    figure = f"{ours / theirs:.2f}× ({ours:.2f} and {theirs:.2f} {unit})"
    report(what, figure, f"at most {target}×", ours <= target * theirs)


def flow_of(folder, text):
    (folder / "task.flow").write_text(text)
    return folder / "task.flow"


def verified(result):
    assert result.status == "verified", result.summary


def web(folder):
    from playwright.sync_api import sync_playwright

    with site() as server, sync_playwright() as playwright, Harness("browser") as gui:
        page = playwright.chromium.launch(**LAUNCH).new_page(viewport={"width": 1280, "height": 800})
        flow = flow_of(folder, f'go to "{server.url}"\n{TYPING}click Save\nexpect "Stored"')

        def script():
            page.goto(server.url)
            for name, value in RECORD.items():
                page.get_by_label(name).click()
                page.keyboard.type(value)
            page.get_by_role("button", name="Save").click()
            page.get_by_text("Stored").wait_for()

        ours, theirs = in_turns(lambda: verified(gui.replay(flow)), script, 7)
        assert server.records == [RECORD] * 16
    ratio("A ten-field web form, against Playwright", ours, theirs, 1.2)


@contextlib.contextmanager
def gtk_form(folder):
    with Harness("sandbox", work_dir=folder) as gui:
        arguments = ROOT / "benchmarks/speed_window.py", folder, ",".join(RECORD), ",".join(TICKS)
        start(gui.session.desktop, "/usr/bin/python3", *arguments)
        wait_until((folder / "places").exists)
        ticking = "".join(f"check {name}\n" for name in TICKS)
        yield gui, flow_of(folder, f'click New\n{TYPING}{ticking}click Save\nexpect "Stored"')


def gtk(folder):
    wanted, records = json.dumps(RECORD | dict.fromkeys(TICKS, True)), folder / "records"

    def stored(work):
        records.write_text("")
        work()
        with contextlib.suppress(AssertionError):
            wait_until(records.read_text, 1)
        return records.read_text().strip() == wanted

    with gtk_form(folder) as (gui, flow):
        places, environment = json.loads((folder / "places").read_text()), dict(gui.session.desktop.environment)

        def script(pause):
            for name in ("New", *RECORD, *TICKS, "Save"):
                commands = [["mousemove", *map(str, places[name]), "click", "--delay", "0", "1"]]
                for command in commands + ([["type", RECORD[name]]] if name in RECORD else []):
                    subprocess.run(["xdotool", *command], env=os.environ | environment, check=True)
                    time.sleep(pause)

        def passing(work):
            assert stored(work)

        pause = next(s for s in (0, 0.01, 0.02, 0.05, 0.1) if all(stored(lambda s=s: script(s)) for _ in range(50)))
        ours, theirs = in_turns(
            lambda: passing(lambda: verified(gui.replay(flow))), lambda: passing(lambda: script(pause)), 7
        )
    ratio(f"20 steps in GTK, against xdotool with pauses of {pause} s", ours, theirs, 1)


def startup(folder):
    with site() as server:
        flow = flow_of(folder, f'go to "{server.url}"\nclick Save')
        script = (
            "from playwright.sync_api import sync_playwright\nwith sync_playwright() as playwright:\n"
            f" page = playwright.chromium.launch(**{LAUNCH}).new_page()\n page.goto({server.url!r})\n"
            " page.get_by_role('button', name='Save').click()"
        )

        def until_click(command):
            began = time.perf_counter()
            subprocess.run(command, check=True, capture_output=True, cwd=ROOT)
            assert server.posted_at > began
            return server.posted_at - began

        commands = [*COMMAND, "replay", flow, "--desktop", "browser"], [sys.executable, "-c", script]
        turns = [list(map(until_click, commands)) for _ in range(6)]
    ours, theirs = map(statistics.median, zip(*turns[1:], strict=True))
    ratio("From the start to the first click, against Playwright", ours, theirs, 1.3)


def locate(folder, release="5545322"):
    """The other side is an earlier release of this project, with the same libraries."""
    archive = subprocess.run(["git", "archive", release, "gui_harness"], cwd=ROOT, check=True, capture_output=True)
    subprocess.run(["tar", "x"], input=archive.stdout, cwd=folder, check=True)
    cv2.imwrite(folder / "screen.png", busy_screens(["desktop"])["desktop"].pixels)

    def processor_time(source):
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        command = [*COMMAND, "locate", "the Bookmarks menu", "--image", folder / "screen.png"]
        subprocess.run(command, cwd=source, check=True, capture_output=True)
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - sum(before[:2])

    turns = [(processor_time(ROOT), processor_time(folder)) for _ in range(6)]
    ours, theirs = map(statistics.median, zip(*turns[1:], strict=True))
    ratio(f"`locate --image` as a process, against {release}", ours, theirs, 0.5, "s of processor time")


def rows(folder, count=3000):
    """The size of a row's trace, and whether memory grows."""
    sizes, process = {}, psutil.Process()

    def note(event):
        if event.kind == "row_finished":
            sizes[event.number] = process.memory_info().rss / 2**20

    with site() as server, Harness("browser", on_event=note) as gui:
        flow = flow_of(
            folder, f'go to "{server.url}"\ntype "${{city}}" into the City field\nclick Save\nexpect "Stored"'
        )
        (folder / "rows.csv").write_text("city\n" + "".join(f"Town {n}\n" for n in range(count)))
        assert gui.replay_rows(flow, folder / "rows.csv").success and len(server.records) == count
    early, late = sizes[count // 10], sizes[count]
    ratio(f"Memory at row {count:,}, against row {count // 10}", late, early, 1.1, "MB")


def trace(folder):
    with gtk_form(folder) as (gui, _):
        flow = flow_of(folder, 'click New\ntype "${city}" into the City field\nclick Save\nexpect "Stored"')
        (folder / "rows.csv").write_text("city\n" + "".join(f"Town {n}\n" for n in range(20)))
        assert gui.replay_rows(flow, folder / "rows.csv").success
    runs = sorted(Path(os.environ["GUI_AGENT_HOME"], "runs").iterdir())
    sizes = [sum(file.stat().st_size for file in run.iterdir()) / 1000 for run in runs if run.is_dir()]
    ratio("A later row's trace, against the first row's", statistics.median(sizes), sizes[0], 0.2, "kB")


def scale(folder):
    with site() as server, Harness("browser") as gui:

        def below(count):
            verified(gui.run(f'go to "{server.url}?{count}"; click Save; expect "Stored"'))

        def checks(count):
            text = f'go to "{server.url}"\nclick Save\n' + "".join(f'expect no "Fault {n}"\n' for n in range(count - 1))
            assert gui.replay(flow_of(folder, f'{text}expect "Stored"')).success

        ours, tenth = in_turns(lambda: below(10_000), lambda: below(1000), 2)
        ratio("A click below 10,000 rows, against 1,000", ours, tenth, 10)
        ours, tenth = in_turns(lambda: checks(4998), lambda: checks(500), 1)
        ratio("4,998 closing checks, against 500", ours, tenth, 10)


def main():
    parts = {each.__name__: each for each in (web, gtk, startup, locate, trace, scale, rows)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(parts)}; all but rows by default")
    # Both sides keep their compiled modules, as an installed program does.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    for name in parser.parse_args().parts or list(parts)[:-1]:
        with tempfile.TemporaryDirectory() as folder:
            os.environ["GUI_AGENT_HOME"] = f"{folder}/.data"
            parts[name](Path(folder))


if __name__ == "__main__":
    main()
