"""Whether a task done once by a model replays every time without one: `python benchmarks/replay.py`.

A scripted model, reached through litellm, adds a starred order to a GTK form that is seen as pixels alone. The star has
no words. The script is told where it is, which tests no model. Each replay has an empty memory, another name to type
and the window in another place, and counts only when the form itself has written exactly that order.
"""

import argparse
import os
import random
import statistics
import tempfile
from pathlib import Path

from peers import WORDS, report, settled

from gui_harness.core.geometry import Box
from tests.support.flows import TASK, order_form, starred_order
from tests.support.model_server import ModelServer

PIXELS_ONLY = ("accessibility", "icon", "zoom")


def replay(form, flow, number, server):
    """The model is named, so that a call to it would be counted."""
    rng, outer, before = random.Random(number), form.window.outer, form.orders
    form.desktop.place_window(
        form.window.id, Box.of_size(rng.randrange(500), rng.randrange(300), outer.width, outer.height)
    )
    settled(form.desktop, 0.2)
    name = f"{rng.choice(WORDS).title()} {number}"
    with form.harness(app=f"replay {number}", disable=PIXELS_ONLY, model="openai/test", api_base=server.url) as gui:
        result = gui.replay(flow, variables={"name": name})
    if not (right := result.success and form.orders == [*before, f"{name}|star"]):
        print(f"  replay {number}: {result.summary}", flush=True)
        form.reopen()
    return right, result.total_time


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--times", type=int, default=50)
    times = parser.parse_args().times
    with tempfile.TemporaryDirectory() as folder, order_form(folder) as form:
        os.environ["GUI_AGENT_HOME"] = f"{folder}/.data"
        flow = Path(folder, "order.flow")
        with ModelServer(starred_order(form.reopen())) as server:
            with form.harness(model="openai/test", api_base=server.url, disable=PIXELS_ONLY) as gui:
                first = gui.run(TASK, variables={"name": "Ada"}, save_flow=flow)
            print(f"The model's run: {first.status}, {first.usage.model_calls} model calls")
            server.requests.clear()
            right, seconds = zip(*(replay(form, flow, number, server) for number in range(times)), strict=True)
    report("Replays that wrote the right order", f"{sum(right)} of {times}", "all", all(right))
    report("Model calls in all replays", str(len(server.requests)), "none", not server.requests)
    print(f"Median time of a replay: {statistics.median(seconds):.2f} s")


if __name__ == "__main__":
    main()
