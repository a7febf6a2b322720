"""Throughput on 1, 2, 4 and 8 sandboxes, with a model server of fixed latency: `python benchmarks/fleet.py`.

Each row has the model find one target, and adds an order to a GTK form, through `gui-agent fleet replay`. The model is
a script, so this measures the fleet and no model. A row counts when the form itself has written its order. The rate is
taken while every desktop is at work, and the time until then is given apart.
"""

import argparse
import os
import subprocess
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import psutil
from peers import report

from tests.support.fleet import FLEET, OPEN_FORM, orders
from tests.support.flows import order_form
from tests.support.model_server import ModelServer
from tests.support.processes import below, living

FLOW = """
read the third caption as caption
type "${name}" into the Name field
click Add
expect the text "Added ${name}"
"""
# Processors this busy have nothing left for another desktop.
FULL = 0.85


class Figures(NamedTuple):
    start_seconds: float
    rows_a_minute: float
    busy_cores: float
    megabytes: float
    repeated: int


def busy_seconds():
    times = psutil.cpu_times()
    return sum(times) - times.idle - getattr(times, "iowait", 0)


def measure(desktops, options, folder, point):
    (folder / "a.flow").write_text(FLOW)
    (folder / "rows.csv").write_text("name\n" + "".join(f"n{number}\n" for number in range(2000)))
    began = time.monotonic()

    def answer(_):
        # A desktop's first question tells that it is ready. Until all are, none gets an answer.
        while len(server.requests) < desktops and driver.poll() is None:
            time.sleep(0.02)
        return {"point": point}

    with ModelServer(answer, latency=options.latency) as server, (folder / "output").open("w") as output:
        command = [*FLEET, "replay", "a.flow", "--each", "rows.csv", "--desktops", str(desktops), "--setup", OPEN_FORM]
        command += ["--model", "openai/test", "--api-base", server.url, "--timeout", "120"]
        command += ["--set", "sandbox.size=1024x700", "--disable", "zoom"]
        environment = {**os.environ, "GUI_AGENT_HOME": str(folder.parent / "home")}
        with subprocess.Popen(command, cwd=folder, env=environment, stdout=output, stderr=output) as driver:

            def at_order(count):
                while (made := len(orders(folder))) < count:
                    if driver.poll() is not None:
                        raise SystemExit(f"The fleet ended early:\n{(folder / 'output').read_text()}")
                    time.sleep(0.02)
                return made, time.monotonic(), busy_seconds()

            try:
                first = at_order(desktops)
                last = at_order(first[0] + options.rounds * desktops)
                memory = sum(process.memory_full_info().pss for process in living(below(driver.pid)))
            finally:
                driver.terminate()
    if len(server.requests) < last[0]:
        raise SystemExit("Some rows did not ask the model, so its latency is not in the figures.")
    rows, seconds, busy = (end - start for start, end in zip(first, last, strict=True))
    repeated = sum(count > 1 for count in Counter(orders(folder)).values())
    return Figures(first[1] - began, 60 * rows / seconds, busy / seconds, memory / 2**20, repeated)


def say_where_the_cores_run_out(found, cores):
    count, alone = next(iter(found.items()))
    most = max(found.values(), key=lambda figures: figures.rows_a_minute)
    cost = 60 * most.busy_cores / most.rows_a_minute
    limit = 60 * cores / cost
    full = next((desktops for desktops, figures in found.items() if figures.busy_cores >= FULL * cores), None)
    print(
        f"A row takes {cost:.2f} s of processor time, so {cores} cores allow about {limit:.0f} rows a minute, "
        f"which is the work of {limit * count / alone.rows_a_minute:.1f} desktops at this latency."
    )
    print(f"The cores were full at {full} desktops." if full else f"The cores were not full at {max(found)} desktops.")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--desktops", type=int, nargs="+", default=[1, 2, 4, 8])
    parser.add_argument("--latency", type=float, default=1.0, help="seconds for each answer of the model")
    parser.add_argument("--rounds", type=int, default=4, help="rows that are timed for each desktop")
    options = parser.parse_args()
    cores, found = psutil.cpu_count(), {}
    print(f"{cores} cores, {psutil.cpu_percent(1):.0f}% busy before the start. The model takes {options.latency:g} s.")
    print("desktops  rows/min  speed-up  busy cores  start (s)  memory (MB)")
    with tempfile.TemporaryDirectory() as temporary:
        with order_form(temporary) as form:
            point = form.reopen().find("Count")
        for desktops in sorted(set(options.desktops)):
            (folder := Path(temporary, str(desktops))).mkdir()
            now = found[desktops] = measure(desktops, options, folder, point)
            gain = now.rows_a_minute / found[min(found)].rows_a_minute
            print(
                f"{desktops:8}  {now.rows_a_minute:8.1f}  {gain:8.2f}  {now.busy_cores:10.2f}  "
                f"{now.start_seconds:9.1f}  {now.megabytes:11.0f}",
                flush=True,
            )
    say_where_the_cores_run_out(found, cores)
    repeated = sum(figures.repeated for figures in found.values())
    report("Orders that the form got twice", str(repeated), "0", not repeated)


if __name__ == "__main__":
    main()
