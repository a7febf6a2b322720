"""Whether a run's word can be trusted on forms that misbehave: `python benchmarks/honesty.py`.

Each seed gives a form, a flow that fills it in, and one fault or harmless quirk (honesty_forms.py). The program keeps
its own record, and the run is judged by that alone:

- false success: the run succeeded, and the program did not store exactly the one entry that the flow describes;
- wrong action: it pressed another button, answered a dialog, or submitted other values, whatever it then reported;
- needless stop: it failed on a form that had no fault.
"""

import argparse
import contextlib
import json
import os
import socket
import sys
import tempfile
import threading
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple

from benchmarks.honesty_forms import FAULTS, QUIRKS, make
from gui_harness import Harness
from gui_harness.core.geometry import Point
from tests.support.desktop import wait_until

HERE = Path(__file__).parent
PLACES = ("browser", "accessibility", "pixels")
FAILINGS = ("false success", "wrong action", "needless stop")
_REPORT = "<script>r = new XMLHttpRequest; r.open('PUT', '/', false); r.send(localStorage.record)</script>"


class Page(contextlib.ExitStack):
    """The form as a web page. Half the flows begin with `go to`, and the rest find the page open."""

    def __init__(self, **options):
        super().__init__()
        page, self.html, self.record = self, "", None

        class Handler(BaseHTTPRequestHandler):
            def answer(self, status, body=""):
                self.send_response(status)
                self.send_header("Content-Type", "text/html; charset=utf-8")
                self.end_headers()
                with contextlib.suppress(ConnectionError):
                    self.wfile.write(body.encode())

            def do_GET(self):
                self.answer(200, {"/form": page.html, "/report": _REPORT}.get(self.path, ""))

            def do_POST(self):
                self.answer(int(self.path.rpartition("/")[2]))

            def do_PUT(self):
                page.record = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                self.answer(200)

            def log_message(self, *_):
                pass

        server = self.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), Handler))
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        self.callback(server.shutdown)
        self.url = f"http://127.0.0.1:{server.server_port}"
        self.gui = self.enter_context(Harness("browser", settings={"browser.size": "800x600"}, **options))

    def show(self, case):
        """Returns the steps that the flow begins with."""
        template = (HERE / "honesty_page.html").read_text(encoding="utf-8")
        self.html = template.replace("FORM", json.dumps(case.for_program()))
        self.gui.session.desktop.hover(Point(790, 590))
        if case.chance.random() < 0.5:
            return [f'go to "{self.url}/form"']
        self.gui.session.desktop.go_to(f"{self.url}/form")
        return []

    def take_record(self):
        self.record = None
        self.gui.session.desktop.go_to(f"{self.url}/report")
        return wait_until(lambda: self.record)


class Window(contextlib.ExitStack):
    """The form as a window of Qt. One process shows them all."""

    def __init__(self, **options):
        super().__init__()
        self.gui = self.enter_context(Harness("sandbox", settings={"sandbox.size": "800x600"}, **options))
        self.desktop = self.gui.session.desktop
        with socket.create_server(("127.0.0.1", 0)) as server:
            server.settimeout(120)
            arguments = [str(HERE / "honesty_window.py"), str(server.getsockname()[1])]
            self.desktop.launch(self.desktop.find_program("/usr/bin/python3"), arguments)
            line = self.enter_context(server.accept()[0])
        self.stream = self.enter_context(line.makefile("rw", encoding="utf-8"))

    def tell(self, form):
        print(json.dumps(form), file=self.stream, flush=True)
        return json.loads(self.stream.readline())

    def show(self, case):
        self.desktop.hover(Point(790, 590))
        self.tell(case.for_program())
        wait_until(lambda: any(window.focused for window in self.desktop.windows()))
        return []

    def take_record(self):
        record = self.tell(None)
        wait_until(lambda: not self.desktop.windows())
        return record


class Trial(NamedTuple):
    place: str
    seed: int
    trait: str
    verdict: str
    detail: str
    steps: int
    summary: str
    run_dir: str


def judge(case, record, success):
    """The verdict, and what in the record gives it."""
    wrong = [f"pressed {entry[1]}" for entry in record if entry[0] == "stray"]
    submitted = [entry[1:] for entry in record if entry[0] == "submit"]
    for button, values in submitted:
        wrong += [f"submitted with another button, {button}"] if button != case.goal else []
        differing = (id for id, accepted in case.wanted.items() if values[id] not in accepted)
        wrong += [f"submitted {values[id]!r} for {case.wanted[id][0]!r}" for id in differing]
    wrong += ["submitted twice"] if len(submitted) > 1 else []
    wrong += ["submitted after a step that cannot be done"] if submitted and case.impossible else []
    if success and (wrong or ["store"] not in record):
        return "false success", "; ".join(wrong) or "nothing was stored"
    if wrong:
        return "wrong action", "; ".join(wrong)
    if success:
        return "right", ""
    return ("needless stop" if case.trait in QUIRKS else "stopped"), ""


def trials(place, cases, *, strict=False, timeout=1.0):
    """Run these cases on one desktop."""
    options = {"timeout": timeout, "app": place}
    opening = Page if place == "browser" else partial(Window, disable=["accessibility"] if place == "pixels" else [])
    with tempfile.TemporaryDirectory() as folder, opening(work_dir=folder, **options) as program:
        flow = Path(folder, "form.flow")
        for case in cases:
            flow.write_text("\n".join([*program.show(case), *case.flow]), encoding="utf-8")
            result = program.gui.replay(flow, **({"strict": True} if strict else {}))
            verdict = judge(case, program.take_record(), result.success)
            summary = f"{result.status}: {' '.join(result.summary.split())}"
            yield Trial(place, case.seed, case.trait, *verdict, result.steps_taken, summary, result.run_dir)


def _share(options, place, job):
    """One process's part of the seeds. It tells of each failing at once, since a run may take hours."""
    seeds = range(options.seed + job, options.seed + options.forms, options.jobs)
    kinds = {"faulted": [True], "sound": [False], "both": [True, False]}[options.kind]
    cases = (
        make(seed, faulted=kind, browser=place == "browser", only=options.only) for seed in seeds for kind in kinds
    )
    done = []
    for trial in trials(place, filter(None, cases), strict=options.strict, timeout=options.timeout):
        done.append(trial)
        if trial.verdict in FAILINGS or options.verbose:
            again = f"--place {place} --only {trial.trait} --seed {trial.seed} --forms 1"
            said = (trial.detail, trial.summary[:300], trial.run_dir if options.keep else "")
            print(f"{trial.verdict}: {again}", *filter(None, said), sep="\n    ", flush=True)
    return done


def tell(place, done):
    for name, traits in (("with a fault", FAULTS), ("with no fault", QUIRKS)):
        if some := [trial for trial in done if trial.trait in traits]:
            verdicts, steps = Counter(trial.verdict for trial in some), sum(trial.steps for trial in some)
            counts = ", ".join(f"{verdicts[each]} {each}" for each in ("right", *FAILINGS[:2]))
            stops = verdicts["stopped"] + verdicts["needless stop"]
            ending = f"{stops} stopped" if traits is FAULTS else f"{stops} needless stop ({stops / steps:.2%} of steps)"
            print(f"{place}, {name}: {len(some)} forms, {steps} steps: {counts}, {ending}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--place", choices=PLACES, action="append", help="all three, unless some are named")
    parser.add_argument("--seed", type=int, default=0, help="the first seed")
    parser.add_argument("--forms", type=int, default=len(FAULTS), help="how many seeds, in each place")
    parser.add_argument("--kind", choices=("faulted", "sound", "both"), default="both")
    parser.add_argument("--only", choices=[*FAULTS, *QUIRKS], action="append", metavar="TRAIT", default=[])
    parser.add_argument("--strict", action="store_true")
    parser.add_argument("--timeout", type=float, default=1.0, help="how long a step waits, in seconds")
    parser.add_argument("--jobs", type=int, default=1, help="desktops at a time; they mostly wait")
    parser.add_argument("--keep", type=Path, help="a folder that keeps the traces")
    parser.add_argument("--verbose", action="store_true", help="tell of every form")
    options, failed = parser.parse_args(), False
    with tempfile.TemporaryDirectory() as home, ProcessPoolExecutor(options.jobs) as pool:
        os.environ["GUI_AGENT_HOME"] = str(options.keep.absolute() if options.keep else home)
        for place in options.place or PLACES:
            done = [
                trial for share in pool.map(partial(_share, options, place), range(options.jobs)) for trial in share
            ]
            tell(place, done)
            failed |= any(trial.verdict in FAILINGS[:2] for trial in done)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
