"""Region proposals: their time with marks beside a capture's, and their roles on seeded forms labelled by their DOM."""

import argparse
import random
import shutil
import statistics
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from unittest.mock import patch

import cv2
import mss
import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1]))

from gui_harness.core.frame import View
from gui_harness.perception.marks import draw_marks
from gui_harness.perception.regions import RegionSource
from gui_harness.plugins import Box, Element, Frame, Look
from tests.support.desktop import open_sandbox, start

WORDS = "Name|Email address|Remember me|On|Order 808|Other|OK|Go|Sign in|Quantity|Oslo, Norway|good|10|Delivery".split(
    "|"
)
FONTS = ("Liberation Sans", "DejaVu Sans", "Liberation Serif", "DejaVu Sans Mono")
# Scheme, page, input, border, text, accent.
THEMES = (
    ("light", "#fff", "#fff", "#ced4da", "#212529", "#0d6efd"),
    ("light", "#f0f0f0", "#fff", "#7a7a7a", "#000", "#0067c0"),
    ("light", "#fdf6e3", "#f3ecd6", "#c9c0a5", "#44565c", "#1a7f37"),
    ("dark", "#1e1e1e", "#313131", "#5a5a5a", "#ddd", "#0078d4"),
    ("dark", "#22272e", "#161b22", "#4a535e", "#e6edf3", "#8957e5"),
)
TICK = "%3csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 20 20'%3e%3cpath d='M5 10l4 4l6-8' fill='none' "
TICK += "stroke='white' stroke-width='2.5'/%3e%3c/svg%3e"
READ = """() => [...document.querySelectorAll('input,button,select')].map(e => {
  const b = e.getBoundingClientRect(); return [e.type, !!e.checked, b.left, b.top, b.right, b.bottom]})"""
ROLES = {"text": "field", "password": "field", "checkbox": "checkbox", "radio": "radio", "select-one": "combobox"}


def form(rng):
    """A third of the forms have the browser's own controls, and the rest are styled."""
    scheme, page, paper, line, ink, accent = rng.choice(THEMES)
    side, rounding = rng.choice((14, 16, 18, 20)), rng.choice((0, 3, 6, 8, 30))
    style = f""":root{{color-scheme:{scheme}}} body{{background:{page};color:{ink};columns:3;
        font:{rng.randint(12, 17)}px '{rng.choice(FONTS)}'}}
        p{{display:flex;align-items:center;gap:{rng.randint(4, 10)}px}}"""
    if rng.random() < 2 / 3:
        style += f"""input,select,button{{font:inherit;color:inherit;background:{paper};border:1px solid {line};
            border-radius:{rounding}px;padding:{rng.randint(3, 9)}px {max(rng.randint(5, 12), rounding // 2)}px}}
            .main{{background:{accent};color:#fff;border:0}}
            [type=text],[type=password]{{width:{rng.randint(90, 200)}px}}
            [type=checkbox],[type=radio]{{appearance:none;padding:0;width:{side}px;height:{side}px;
            border-radius:{min(rounding, 4)}px}} [type=radio]{{border-radius:50%}}
            input:checked{{border-color:{accent};background:{accent} url("data:image/svg+xml,{TICK}")}}
            [type=radio]:checked{{background:radial-gradient(#fff 28%,{accent} 33%)}}"""
    rows = []
    for _ in range(4):
        label, text, checked = rng.choice(WORDS), rng.choice(WORDS), rng.choice(("", "checked"))
        content = rng.choice(("", f"value='{text}'", f"placeholder='{text}'"))
        rows += [
            f"{label} <input type={rng.choice(('text', 'text', 'password'))} {content}>",
            f"<input type=checkbox {checked}> {text}",
            f"<input type=radio {checked}> {label}",
            f"<button>{text}</button> <button class=main>{label}</button>",
            f"<select><option>{text}<option>{label}</select>",
            f"<b style='font-size:{rng.randint(12, 30)}px'>{label} {text}</b>",
        ]
    rng.shuffle(rows)
    return f"<!doctype html><style>{style}</style><p>" + "<p>".join(rows)


def labelled_forms(seeds):
    """Each form's frame, with the role, state and box of each of its controls."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        size = {"width": 1300, "height": 600}
        pages = {scale: browser.new_page(viewport=size, device_scale_factor=scale) for scale in (1, 1.25, 1.5, 2)}
        for seed in seeds:
            rng = random.Random(seed)
            scale = rng.choice((1, 1, 1.25, 1.5, 2))
            pages[scale].set_content(form(rng))
            pixels = cv2.imdecode(np.frombuffer(pages[scale].screenshot(), np.uint8), cv2.IMREAD_COLOR)
            controls = [
                (ROLES.get(kind, "control"), checked, Box(*(round(edge * scale) for edge in edges)))
                for kind, checked, *edges in pages[scale].evaluate(READ)
            ]
            yield Frame(pixels), controls
        browser.close()


SOURCE, BLANK = RegionSource(None), Frame(np.zeros((1, 1, 3), np.uint8))


def propose(frame):
    """With the model loaded, and nothing kept from the last frame."""
    return [SOURCE.perceive(Look(each, each.box, (each.box,))) for each in (BLANK, frame)][-1]


def accuracy(seeds):
    totals, right, false, wrong_state = Counter(), Counter(), Counter(), 0
    for frame, controls in labelled_forms(seeds):
        shapes = propose(frame)
        for role, checked, box in controls:
            totals[role] += 1
            if shape := next((shape for shape in shapes if shape.role == role and shape.box.iou(box) > 0.5), None):
                shapes.remove(shape)
                right[role] += 1
                wrong_state += checked != ("checked" in shape.states)
        false.update(shape.role for shape in shapes)
    for role, total in sorted(totals.items()):
        print(f"{role:9} found {right[role]} of {total} ({right[role] / total:.1%}); {false[role]} false")
    print(f"wrong checked states: {wrong_state} (target: 0)")


def proposals_with_marks(frame):
    numbered = [Element(shape.role, "", shape.box, id=number) for number, shape in enumerate(propose(frame), 1)]
    draw_marks(View(frame.pixels, frame.box), numbered)
    return numbered


def milliseconds(work):
    began = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - began)


def speed():
    with tempfile.TemporaryDirectory() as folder, open_sandbox(folder, size="1920x1080") as desktop:
        for program, *arguments in (("thunar", "/usr/share"), ("galculator",), ("localc",)):
            start(desktop, program, *arguments)
            time.sleep(3)
            report_speed(program, desktop)


def capture_once():
    with mss.MSS() as camera:
        return cv2.cvtColor(np.asarray(camera.grab(camera.monitors[0])), cv2.COLOR_BGRA2BGR)


def report_speed(program, desktop):
    """An open mss only asks the server to fill shared memory. A new one must first connect and set that up."""
    frame = desktop.capture()
    with patch.dict("os.environ", desktop.environment), mss.MSS() as camera:
        works = (lambda: proposals_with_marks(frame), lambda: camera.grab(camera.monitors[0]), capture_once)
        # Taking turns gives all the same load.
        rounds = [[milliseconds(work) for work in works] for _ in range(30)]
    ours, kept_open, once = map(statistics.median, zip(*rounds, strict=True))
    print(
        f"{program:11} {len(propose(frame)):3} proposals with marks in {ours:4.1f} ms: "
        f"{ours / kept_open:.1f}x a grab by an open mss ({kept_open:.1f} ms), "
        f"{ours / once:.1f}x a capture by a new one ({once:.1f} ms) (target: 4x a grab)"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--forms", type=int, default=60)
    parser.add_argument("--seed", type=int, default=1000, help="the tests use seeds below 100")
    options = parser.parse_args()
    speed()
    accuracy(range(options.seed, options.seed + options.forms))
