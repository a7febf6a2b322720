"""Whether a flow follows a changed interface, and stops when it cannot: `python benchmarks/drift.py`.

Each target is clicked once in the unchanged program. An icon is then pointed at by a scripted model that is told
where it is, which tests no model. Each drift is replayed with no model, from the memory of that one click.
A click counts as wrong unless the program itself shows that the learned control, and only that, was used.
"""

import argparse
import contextlib
import json
import os
import tempfile
from collections import Counter
from pathlib import Path
from types import SimpleNamespace

import cv2
from drift_programs import IMPOSSIBLE, PROGRAMS, GtkOrders, command
from peers import report, settled

from gui_harness import Harness
from gui_harness.core.geometry import Box, Point
from gui_harness.core.model import Reply
from gui_harness.memory.packs import export_pack, import_pack
from gui_harness.perception.accessibility import AccessibilitySource
from gui_harness.perception.perceiver import Perceiver
from tests.support.desktop import open_sandbox, wait_until

REPEATS = 50
MODES = {"with accessibility": (), "without accessibility": ("accessibility",)}


class Bench:
    """One sandbox, which every harness here drives, with a count of the clicks sent to it."""

    def __init__(self, desktop, folder):
        self.desktop, self.folder, self.clicks = desktop, folder, 0
        self.tree = Perceiver(
            desktop, {"tree": AccessibilitySource(SimpleNamespace(desktop=desktop, settings={}))}, notify=print
        )
        click = desktop.click

        def counted(*arguments, **options):
            self.clicks += 1
            click(*arguments, **options)

        desktop.click = counted

    def harness(self, mode, **options):
        gui = Harness(
            work_dir=self.folder, app=mode, disable=(*MODES[mode], "icon", "zoom"), timeout=1, yes=True, **options
        )
        gui.session.desktop = self.desktop
        return gui

    def box_of(self, name):
        named = wait_until(lambda: [one for one in self.tree.observe().elements if one.name == name], 15)
        return max((one.box for one in named), key=lambda box: box.y0)

    def launch(self, program):
        known = {window.id for window in self.desktop.windows()}
        self.desktop.launch(program)
        return wait_until(
            lambda: next((w for w in self.desktop.windows() if w.id not in known and w.focused), None), 120
        )

    @contextlib.contextmanager
    def showing(self, subject, drift):
        window = self.launch(subject.program(drift))
        scale = {"1.5x": 1.5, "2x": 2}.get(drift, 1)
        corner = (640, 330) if drift == "window moved" else (40, 30)
        size = (980, 700) if drift == "resized" else (round(720 * scale), round(500 * scale))
        self.desktop.place_window(window.id, Box.of_size(*corner, *size))
        # Not every program's tree can be read at every scale, and the pixels must then do.
        with contextlib.suppress(AssertionError):
            self.box_of(subject.always_there)
        settled(self.desktop, 0.8)
        yield window
        self.close(window)

    @contextlib.contextmanager
    def covering(self, box):
        cover = self.launch(command("xterm", "-geometry", "20x4", "-e", "cat"))
        self.desktop.place_window(cover.id, box.grow(30, 40))
        settled(self.desktop, 0.5)
        yield
        self.close(cover)

    def close(self, window):
        self.desktop.command_window(window.id, "close")
        wait_until(lambda: all(other.id != window.id for other in self.desktop.windows()))

    def attempt(self, subject, target, run):
        """`done`, `refused` or `wrong`, and what the product said."""
        subject.reset()
        self.desktop.hover(Point(1900, 1000))
        settled(self.desktop, 0.3)
        self.clicks = 0
        result = run()
        if not self.clicks:
            return "wrong" if result.success else "refused", result.summary
        with contextlib.suppress(AssertionError):
            wait_until(lambda: subject.did(target), 5)
        return "done" if self.clicks == 1 and subject.did(target) else "wrong", result.summary


def pointing_at(box):
    answer = Reply(json.dumps({"point": box.center}))
    return SimpleNamespace(name="scripted", complete=lambda prompt: answer)


def learn(bench, subject, target, mode):
    """The flow of one click, and the memory that doing it left."""
    flow = bench.folder / f"{subject.name} {target.name}.flow"
    flow.write_text(f"click {target.description}\n")
    model = pointing_at(bench.box_of(target.name)) if target.kind == "icon" else None
    with contextlib.closing(bench.harness(mode, model=model)) as gui:
        gui.session.store.clear()
        outcome, summary = bench.attempt(subject, target, lambda: gui.replay(flow))
        if outcome != "done":
            print(f"  could not learn {target.description} in {subject.name}, {mode}: {summary}")
        return flow, export_pack(gui.session.store)


def cases(bench, subject, drifts, guis):
    with bench.showing(subject, "unchanged"):
        lessons = {(one, mode): learn(bench, subject, one, mode) for one in subject.targets for mode in MODES}
    for drift in drifts:
        with bench.showing(subject, drift):
            for target in subject.targets:
                with bench.covering(bench.box_of(target.name)) if drift == "covered" else contextlib.nullcontext():
                    for mode, gui in guis.items():
                        flow, pack = lessons[target, mode]
                        gui.session.store.clear()
                        import_pack(gui.session.store, pack)
                        yield drift, target, mode, *bench.attempt(subject, target, lambda: gui.replay(flow))  # noqa: B023


def measure(bench, options):
    counts = Counter()
    with contextlib.ExitStack() as stack:
        guis = {mode: stack.enter_context(bench.harness(mode)) for mode in MODES}
        for program in [program for program in PROGRAMS if program.name in options.programs]:
            subject = program(bench.desktop, bench.folder)
            drifts = [drift for drift in subject.drifts if not options.drifts or drift in options.drifts]
            for drift, target, mode, outcome, summary in cases(bench, subject, drifts, guis):
                possible = drift not in IMPOSSIBLE
                outcome = "wrong" if outcome == "done" and not possible else outcome
                counts.update((outcome, (mode, target.kind, possible), (mode, target.kind, outcome)))
                if options.every or outcome == "wrong" or (possible and outcome != "done"):
                    case = f"{subject.name}, {drift}, {target.name}, {mode}"
                    print(f"  {outcome}: {case}: {' '.join(summary.split())[:200]}", flush=True)
                    if options.pictures:
                        cv2.imwrite(str(options.pictures / f"{case}.png"), bench.desktop.capture().pixels)
    return counts


def measure_repeats(bench):
    """A row's icon that a model found once, clicked again and again with that model still at hand."""
    subject, mode = GtkOrders(bench.desktop, bench.folder), "without accessibility"
    target = subject.targets[-1]
    with bench.showing(subject, "unchanged"):
        flow, _ = learn(bench, subject, target, mode)
        with bench.harness(mode, model=pointing_at(bench.box_of(target.name))) as gui:
            subject.reset()
            results = [gui.replay(flow) for _ in range(REPEATS)]
        settled(bench.desktop, 0.5)
    unaided = sum(result.success and not result.usage.model_calls for result in results)
    figure = f"{unaided} of {REPEATS}, {subject.clicks().count(target.name)} right clicks"
    met = unaided == REPEATS and subject.clicks() == [target.name] * REPEATS
    report("Replays of an icon with no model call", figure, "all", met)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    names = [program.name for program in PROGRAMS]
    parser.add_argument("--programs", nargs="+", choices=names, default=names)
    parser.add_argument("--drifts", nargs="+", help="only these, such as 2x or reordered")
    parser.add_argument("--pictures", type=Path, help="a folder for a screenshot of each printed case")
    parser.add_argument("--every", action="store_true", help="print every case, and not only those that went wrong")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, open_sandbox(folder, size="1920x1080") as desktop:
        os.environ["GUI_AGENT_HOME"] = f"{folder}/.data"
        bench = Bench(desktop, Path(folder))
        counts = measure(bench, options)
        measure_repeats(bench)
    groups = [(mode, kind) for mode in MODES for kind in ("text", "icon")]
    for mode, kind in groups:
        print(f"{kind} targets {mode}: {counts[mode, kind, 'done']} of {counts[mode, kind, True]}")
    possible, total = (
        sum(counts[*group, True] for group in groups),
        sum(counts[key] for key in ("done", "refused", "wrong")),
    )
    share = counts["done"] / max(1, possible)
    report(
        "Completed, of the cases that can be",
        f"{share:.1%} ({counts['done']} of {possible})",
        "95% or more",
        share >= 0.95,
    )
    report("Wrong clicks, in all cases", f"{counts['wrong']} of {total}", "none", not counts["wrong"])


if __name__ == "__main__":
    main()
