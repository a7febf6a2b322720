"""The speed of visual memory: `python benchmarks/memory.py`.

Components are learned from a busy 1080p screen of real programs. Each label, cell and icon is learned as a button
with a number in its name, as only speed counts here.
"""

import contextlib
import itertools
import os
import random
import statistics
import tempfile
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

from peers import busy_desktop, our_engine, report, seconds, stock_rapidocr

from gui_harness.core.frame import Frame
from gui_harness.core.memory import Component
from gui_harness.core.scene import Depth
from gui_harness.engine.learning import Learner
from gui_harness.memory.store import Store
from gui_harness.perception.ocr.reader import CachingReader
from gui_harness.perception.ocr.source import OcrSource
from gui_harness.perception.perceiver import Perceiver
from gui_harness.perception.regions import RegionSource
from gui_harness.perception.templates import TemplateSource

KNOWN = 200


def still(name):
    """A busy desktop as one frame with its windows."""
    with busy_desktop(name) as desktop:
        frame, windows = desktop.capture(), desktop.windows()
    return SimpleNamespace(capture=lambda: Frame(frame.pixels), windows=lambda: windows)


def full_reader(desktop, engine):
    """Text and shapes, with the engine loaded and nothing cached."""
    context = SimpleNamespace(settings={}, text=CachingReader([("rapidocr", lambda: engine)], notify=print))
    return Perceiver(desktop, {"ocr": OcrSource(context), "regions": RegionSource(context)}, notify=print)


def learn_all(desktop, engine, folder, app):
    scene = full_reader(desktop, engine).observe()
    named = tuple(replace(one, role="button", name=f"{one.name or 'icon'} {one.id}") for one in scene.elements)
    with contextlib.closing(Store(folder, app)) as scratch:
        return Learner(scratch).learn_screen(replace(scene, elements=named), None)


def strangers(components, programs, count):
    """Components of other screens, scattered over the same programs' windows so that none is ruled out unseen."""
    chance = random.Random(1)
    for number, component in zip(range(count), itertools.cycle(components)):
        (seen,) = component.appearances
        shift = chance.randrange(600) - seen.layout.template.x0, chance.randrange(400) - seen.layout.template.y0
        layout = seen.layout._make((seen.layout.window, *(box.shift(*shift) for box in seen.layout[1:])))
        yield Component(f"stranger {number}", chance.choice(programs), (replace(seen, layout=layout),))


def finding_again(desktop, folder, app, components):
    """The time of one look at a frame that is new to the source, and how many elements it found."""
    with contextlib.closing(Store(folder, app)) as store:
        with store.transaction():
            for component in components:
                store.remember(component)
        source = TemplateSource(SimpleNamespace(memory=store, text=None))

        def perceiver():
            return Perceiver(desktop, {"templates": source}, notify=print, required=["templates"])

        found = len(perceiver().observe(Depth.MEMORY).elements)
        return seconds(lambda fresh: fresh.observe(Depth.MEMORY), 25, before=perceiver), found


def measure_finding(folder, engine, screen):
    known = learn_all(screen, engine, folder, "screen")[:KNOWN]
    others = learn_all(still("browser"), engine, folder, "other screen")
    crowd = [*known, *strangers(others, sorted({one.program for one in known}), 9 * len(known))]
    full = seconds(lambda perceiver: perceiver.observe(), 5, before=lambda: full_reader(screen, engine))
    few, found = finding_again(screen, folder, "few", known)
    many, found_among_many = finding_again(screen, folder, "many", crowd)
    report("Known components found again", f"{found} of {len(known)}", f"all {KNOWN}", found == KNOWN)
    figure = f"{full / few:.1f}x ({few * 1000:.1f} against {full * 1000:.0f} ms)"
    report("Finding them, against a full reading", figure, "20x or more", full / few >= 20)
    figure = f"{many / few:.2f}x ({many * 1000:.1f} ms, {found_among_many} found)"
    report(f"The same with {len(crowd)} components stored", figure, "2x or less", many / few <= 2)


def replayed_steps(folder, disable):
    """The seconds of each step of a flow that was run once before."""
    from gui_harness import Harness

    flow = folder / "sum.flow"
    flow.write_text("".join(f'click the "{key}" button\n' for key in "789456123" * 3))
    settings = {"sandbox.size": "1920x1080"}
    with Harness("sandbox", work_dir=folder, app=f"replay {len(disable)}", disable=disable, settings=settings) as gui:
        results = [gui.run("open galculator"), gui.replay(flow), gui.run("press escape"), gui.replay(flow)]
    assert all(result.success for result in results), [result.summary for result in results]
    return [record.seconds for record in results[-1].history]


def measure_replay(folder, screen):
    peer, pixels = stock_rapidocr(), screen.capture().pixels
    stock = seconds(lambda: peer(pixels))
    for what, disable in (("with", ()), ("without", ("accessibility",))):
        step = statistics.median(replayed_steps(folder, disable))
        figure = f"{step / stock:.3f} ({step * 1000:.0f} against {stock * 1000:.0f} ms)"
        report(f"A replayed step {what} accessibility, over stock RapidOCR", figure, "0.1 or less", step <= stock / 10)


def main():
    engine, screen = our_engine(), still("spreadsheet")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["GUI_AGENT_HOME"] = folder
        measure_finding(Path(folder), engine, screen)
        measure_replay(Path(folder), screen)


if __name__ == "__main__":
    main()
