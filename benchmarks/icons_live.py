"""Icon buttons of real programs, found on pixels alone with no model, and judged by the accessibility tree.

    python benchmarks/icons_live.py [PROGRAM...]

Each small, enabled button whose name in the tree is one of the icon model's words is asked for by that word: first with
`locate`, which sees a still picture, and then with a step, which may read tooltips. So are three that are absent.
"""

import os
import sys
import tempfile
from collections import Counter, defaultdict
from contextlib import closing
from types import SimpleNamespace

from gui_harness import Harness, HarnessError
from gui_harness.core.events import TargetLocated
from gui_harness.core.geometry import Point
from gui_harness.perception.accessibility.source import AccessibilitySource
from gui_harness.perception.icons.model import pictures_for
from gui_harness.perception.perceiver import Perceiver

PROGRAMS = "geany", "featherpad", "pcmanfm", "thunar"
ABSENT = "trash", "calendar", "lock"
MOST_BUTTONS = 10


def icon_buttons(desktop):
    with closing(AccessibilitySource(SimpleNamespace(desktop=desktop, settings={}))) as tree:
        scene = Perceiver(desktop, {"accessibility": tree}, notify=print).observe()
    boxes = defaultdict(list)
    for each in scene.of_role("button"):
        word = each.name.rstrip(".…").lower()
        if each.box.width <= 2 * each.box.height and "disabled" not in each.states and pictures_for(word):
            boxes[word].append(each.box)
    shown = " ".join(each.name.lower() for each in scene.elements)
    return dict(list(boxes.items())[:MOST_BUTTONS]) | {word: [] for word in ABSENT if word not in shown}


def measure(program, folder, tallies):
    events = []
    options = {"disable": ["accessibility", "templates"], "on_event": events.append, "timeout": 1}
    with Harness("sandbox", work_dir=folder, **options) as gui:
        if not (opened := gui.run(f"open {program}")).success:
            raise SystemExit(opened.summary)
        gui.session.screen.rest(3)
        for word, boxes in icon_buttons(gui.session.desktop).items():
            try:
                still = gui.locate(f"the {word} icon").point
            except HarnessError:
                still = None
            events.clear()
            result = gui.run(f"hover over the {word} icon")
            live = next((each.location.point for each in events if isinstance(each, TargetLocated)), None)
            gui.session.desktop.hover(Point(2, 2))
            gui.session.screen.rest(0.4)
            for way, point in {"still": still, "live": live}.items():
                verdict = "refused" if point is None else "right" if any(b.contains(point) for b in boxes) else "wrong"
                tallies[way].update([verdict, "asked", *["shown"] * bool(boxes)])
                if verdict == "wrong" or (boxes and verdict == "refused"):
                    print(f"{program}, {word}, {way}: {verdict}. {point or result.summary[:160]} {boxes}", flush=True)


def main():
    tallies = defaultdict(Counter)
    for program in sys.argv[1:] or PROGRAMS:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            os.environ["GUI_AGENT_HOME"] = f"{folder}/.home"
            measure(program, folder, tallies)
    for way, tally in tallies.items():
        print(f"{way}: {tally['right']} of {tally['shown']} located, {tally['wrong']} of {tally['asked']} wrong")


if __name__ == "__main__":
    main()
