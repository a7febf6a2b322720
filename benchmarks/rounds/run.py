"""Runs rounds of everyday tasks in real programs, and judges each by its files or its server.

    python benchmarks/rounds/run.py round1 --install    # installs its programs
    python benchmarks/rounds/run.py round1              # all its tasks
    python benchmarks/rounds/run.py round1 geany trac-ticket
    python benchmarks/rounds/run.py round1 --untouched  # shows that every judge fails when nothing was done

A task is a flow, PROGRAM-TASK.flow. Beside it, PROGRAM.py has:

    APT, PIP, NPM, CONDA   the packages that the program needs
    prepare(place)         writes the starting files
    server(place)          for a web program, the command that serves it
    fill(place)            if need be, adds the starting data once the server listens
    TASK(place)            the judge, which is true if the work was done
"""

import argparse
import json
import os
import runpy
import shutil
import socket
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_cache_path


@dataclass
class Place:
    work: Path
    tools: Path
    port: int

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    @property
    def home(self):
        """The desktop program's home folder."""
        return self.work.parent / "home/profiles/sandbox/task/home"

    def read(self, name):
        path = self.work / name
        return path.read_text() if path.exists() else ""

    def write(self, name, text):
        path = self.work / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)

    def sql(self, name, query):
        with closing(sqlite3.connect(self.work / name)) as database, database:
            return database.execute(query).fetchall()

    def call(self, *command, **options):
        return subprocess.run(command, cwd=self.work, check=True, capture_output=True, text=True, **options).stdout


def install(program, tools):
    commands = {
        "APT": [["apt-get", "install", "-y", "--no-install-recommends"]],
        "PIP": [[sys.executable, "-m", "venv", tools], [tools / "bin/pip", "install", "-q"]],
        "NPM": [["npm", "install", "--no-audit", "--prefix", tools]],
        "CONDA": [["micromamba", "create", "-qy", "-c", "conda-forge", "-p", tools]],
    }
    for kind, (*before, command) in commands.items():
        if kind in program:
            for each in [*before, command + program[kind]]:
                subprocess.run(each, check=True)


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def started(program, folder, tools):
    """A new work folder with the program's files, and its server if it has one."""
    shutil.rmtree(folder, ignore_errors=True)
    with socket.create_server(("127.0.0.1", 0)) as free:
        place = Place(folder / "work", tools, free.getsockname()[1])
    place.work.mkdir(parents=True)
    program["prepare"](place)
    if "server" not in program:
        yield place
        return
    with (folder / "server.log").open("w") as log:
        server = subprocess.Popen(program["server"](place), cwd=place.work, stdout=log, stderr=log)
    try:
        deadline = time.monotonic() + 180
        while not is_listening(place.port):
            if server.poll() is not None or time.monotonic() > deadline:
                sys.exit(f"The server did not start: see {log.name}")
            time.sleep(0.2)
        if "fill" in program:
            program["fill"](place)
        yield place
    finally:
        server.terminate()
        server.wait()


def replay(flow, place, desktop, timeout):
    folder = place.work.parent
    command = [Path(sys.executable).with_name("gui-agent"), "replay", flow, "--json", "--desktop", desktop]
    command += ["--work-dir", place.work, "--timeout", timeout, "--var", f"url={place.url}"]
    command += ["--var", f"folder={place.work}", "--set", "sandbox.profile=task"]
    with (folder / "steps.log").open("w") as log:
        home = {"GUI_AGENT_HOME": str(folder / "home")}
        output = subprocess.run(command, env=os.environ | home, stdout=subprocess.PIPE, stderr=log).stdout
    return json.loads(output)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("round")
    parser.add_argument("only", nargs="*", help="programs or tasks")
    parser.add_argument("--install", action="store_true")
    parser.add_argument("--untouched", action="store_true")
    parser.add_argument("--tools", type=Path, default=user_cache_path("gui-harness-rounds"))
    parser.add_argument("--out", type=Path, help="where each task's files, log and trace are kept")
    parser.add_argument("--timeout", default="30", help="seconds that a step may wait")
    args = parser.parse_intermixed_args()

    folder = Path(__file__).resolve().with_name(args.round)
    tasks = [(flow, *flow.stem.split("-")) for flow in sorted(folder.glob("*.flow"))]
    tasks = [task for task in tasks if not args.only or {task[0].stem, task[1]} & set(args.only)]
    if not tasks:
        parser.error("there is no such round or task")
    programs = {name: runpy.run_path(str(folder / f"{name}.py")) for _, name, _ in tasks}
    if args.install:
        for name, program in programs.items():
            install(program, args.tools / name)
        return 0

    out = (args.out or Path(tempfile.mkdtemp(prefix="rounds-"))).resolve()
    counts = Counter()
    for flow, name, judge in tasks:
        program, detail = programs[name], ""
        with started(program, out / flow.stem, args.tools.resolve() / name) as place:
            if args.untouched:
                outcome = "lax judge" if program[judge](place) else "passed"
            else:
                result = replay(flow, place, "browser" if "server" in program else "sandbox", args.timeout)
                done = program[judge](place)
                outcome = ("passed" if done else "false success") if result["success"] else "stopped"
                if not result["success"]:
                    detail = ("(the work was done) " if done else "") + (result.get("summary") or result["error"])
        counts[outcome] += 1
        print(f"{outcome:14}{flow.stem:26}{detail}", flush=True)
    print(", ".join(f"{count} {outcome}" for outcome, count in counts.items()), f"of {len(tasks)}. Traces: {out}")
    return int(counts["passed"] < len(tasks))


if __name__ == "__main__":
    sys.exit(main())
