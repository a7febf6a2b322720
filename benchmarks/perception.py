"""Times perception at 1080p on pixels alone, beside stock RapidOCR and Tesseract, and measures its memory.

python benchmarks/perception.py [--only speed|scale|memory|structure]
"""

import argparse
import itertools
import os
import random
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace

import cv2
import numpy as np
from peers import SCREENS, WORDS, busy_desktop, our_engine, report, seconds, settled, stock_rapidocr, tesseract

from gui_harness import AmbiguousTarget, Harness
from gui_harness.core.frame import Frame
from gui_harness.core.geometry import Box
from gui_harness.core.keys import parse_chord
from gui_harness.perception.ocr.reader import CachingReader
from gui_harness.perception.ocr.source import OcrSource
from gui_harness.perception.perceiver import Perceiver
from gui_harness.perception.regions import RegionSource

# A short label can hide in nearly every line, so it is the slowest to look for.
LABELS = {"desktop": ("Go", "Bookmarks"), "spreadsheet": ("Data", "Window"), "browser": ("Report", "Printer estimate")}


def perceiver_for(engine):
    """One that has seen nothing yet, with the sources that work on pixels."""
    context = SimpleNamespace(settings={}, text=CachingReader([("rapidocr", lambda: engine)], notify=print))
    sources = {"ocr": OcrSource(context), "regions": RegionSource(context)}
    return Perceiver(SimpleNamespace(windows=tuple), sources, notify=print, required=sources)


def capture_screens():
    """For each busy desktop, its frame and the frames after each of five typed words."""
    screens = {}
    for name in SCREENS:
        with busy_desktop(name) as desktop:
            if name == "browser":
                desktop.press(parse_chord("ctrl+f"))
            screens[name] = [settled(desktop)]
            for word in WORDS[:5]:
                desktop.type_text(word)
                screens[name].append(settled(desktop, 0.6))
                assert not np.array_equal(screens[name][-1].pixels, screens[name][-2].pixels), f"{name} did not change"
    return screens


def locate_seconds(frame, label):
    """Through the public `locate`, with the engine loaded by a look at a picture that shares nothing with this one."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "screen.png")
        cv2.imwrite(str(path), frame.pixels)

        def opened():
            gui = Harness(f"image:{path}")
            bench = gui.session
            bench.text.read(Frame(np.full((40, 40, 3), 255, np.uint8)))
            _ = bench.screen, bench.cascade, bench.desktop.capture().pixels
            return gui

        def locate(gui):
            with gui:
                try:
                    gui.locate(label)
                except AmbiguousTarget:
                    return

        return seconds(locate, 3, opened)


def time_screen(name, frames, engine, stock):
    first = frames[0]
    times = {
        "stock": seconds(lambda: stock(first.pixels)),
        "tesseract": seconds(lambda: tesseract(first.pixels)),
        "full": seconds(lambda perceiver: perceiver.observe(frame=first), 3, lambda: perceiver_for(engine)),
        "label": statistics.mean(locate_seconds(first, label) for label in LABELS[name]),
    }
    perceiver, later = perceiver_for(engine), iter(frames[1:])
    perceiver.observe(frame=first)
    times["changed"] = seconds(lambda frame: perceiver.observe(frame=frame), len(frames) - 1, lambda: next(later))
    times["same"] = seconds(lambda frame: perceiver.observe(frame=frame), 9, lambda: Frame(frames[-1].pixels.copy()))
    print(f"{name:<12}" + "".join(f"{value * 1000:>11.1f}" for value in times.values()), flush=True)
    return times


def speed(screens, engine):
    stock = stock_rapidocr()
    print(f"{'ms':<12}" + "".join(f"{n:>11}" for n in ("stock", "Tesseract", "full", "one label", "changed", "same")))
    rows = [time_screen(name, frames, engine, stock) for name, frames in screens.items()]
    for what, ours, peer, target in (
        ("A full scene of a new screen", "full", "stock", 7),
        ("A full scene of a new screen", "full", "tesseract", 2),
        ("One label located on a new screen", "label", "tesseract", 3),
        ("After a small change", "changed", "stock", 70),
        ("After no change", "same", "stock", 80),
    ):
        ratios = [row[peer] / row[ours] for row in rows]
        figure = f"{min(ratios):.1f}× to {max(ratios):.1f}× {'stock RapidOCR' if peer == 'stock' else 'Tesseract'}"
        report(what, figure, f"{target}× on every screen", min(ratios) >= target)


def scale(frame, engine):
    def fresh(picture, region=None):
        return seconds(lambda one: one.observe(frame=picture, region=region), 3, lambda: perceiver_for(engine))

    whole = fresh(frame)
    for parts in (4, 2):
        width, height = frame.box.width // parts, frame.box.height // parts
        tiles = [Box.of_size(x * width, y * height, width, height) for x in range(parts) for y in range(parts)]
        mean = statistics.mean(fresh(frame, tile) for tile in tiles)
        figure = f"{mean * 1000:.0f} ms; whole is {whole / mean:.1f}× that"
        report(
            f"A region of 1/{parts**2} of the screen, mean",
            figure,
            f"no more than {parts**2}×",
            whole / mean <= parts**2,
        )
    with busy_desktop("desktop", size="3840x2160", scale=2) as desktop:
        large = desktop.capture()
    ratio = fresh(large) / whole
    report("4K against 1080p", f"{ratio:.1f}× the time", "no more than 4×", ratio <= 4)


def resident_megabytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


def memory_of(paths):
    """Runs in a process of its own. Every frame has text that was never seen, and every hundredth is another screen."""
    rng, pictures, sizes = random.Random(1), itertools.cycle(map(cv2.imread, paths)), []
    perceiver = perceiver_for(our_engine())
    for number in range(1000):
        if number % 100 == 0:
            picture = next(pictures)
        pixels, x, y = picture.copy(), rng.randrange(1600), rng.randrange(1000)
        pixels[y : y + 40, x : x + 300] = 255
        text = f"{rng.choice(WORDS)} {number} {rng.choice(WORDS)}"
        cv2.putText(pixels, text, (x + 12, y + 26), cv2.FONT_HERSHEY_SIMPLEX, 0.55, (0, 0, 0), 1, cv2.LINE_AA)
        perceiver.observe(frame=Frame(pixels))
        sizes.append(resident_megabytes())
    early, late = statistics.mean(sizes[300:400]), statistics.mean(sizes[900:])
    report("Memory, with no model", f"{max(sizes):.0f} MB at most", "under 400 MB", max(sizes) < 400)
    report(
        "Memory over 1,000 frames",
        f"{early:.0f} MB at 400, {late:.0f} MB at 1,000",
        "flat (within 5%)",
        late < 1.05 * early,
    )


def memory(screens):
    with tempfile.TemporaryDirectory() as folder:
        for name, frames in screens.items():
            cv2.imwrite(f"{folder}/{name}.png", frames[0].pixels)
        subprocess.run([sys.executable, __file__, "--memory-of", *Path(folder).iterdir()], check=True)


def structure():
    import accessibility
    import regions

    accessibility.main()
    regions.speed()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=("speed", "scale", "memory", "structure"))
    parser.add_argument("--memory-of", nargs="+", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.memory_of:
        memory_of(options.memory_of)
        return
    with tempfile.TemporaryDirectory() as home:
        # Nothing that was learned before may help.
        os.environ["GUI_AGENT_HOME"] = home
        engine, screens = our_engine(), capture_screens() if options.only != "structure" else {}
        parts = {
            "speed": lambda: speed(screens, engine),
            "scale": lambda: scale(screens["desktop"][0], engine),
            "memory": lambda: memory(screens),
            "structure": structure,
        }
        for name, part in parts.items():
            if options.only in (None, name):
                part()


if __name__ == "__main__":
    main()
