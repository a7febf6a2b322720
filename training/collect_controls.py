"""Walks programs and widget libraries, and writes their frames with each control's box, role and states.

    python -m training.collect_controls FOLDER [--looks LOOK,...] [PROGRAM...]

The labels are what each program's accessibility tree or DOM says. Tick boxes and switches are clicked in turn, so that
each is seen in both states, focused and under the pointer. A second run adds to the folder.
"""

import argparse
import contextlib
import json
import sys
import tempfile
from pathlib import Path

import cv2

from benchmarks import toolkits
from gui_harness import Harness, HarnessError
from gui_harness.core.element import CONTROL_ROLES, TICKED_ROLES, Depth
from gui_harness.core.geometry import Point
from training.control_sets import LABELS, VERSION, export

# The sandbox's settings. In the first look, a web page needs no sandbox.
LOOKS = {
    "light": {},
    "dark": {"sandbox.theme": "dark"},
    "large": {"sandbox.scale": 2, "sandbox.size": "2000x1600"},
}
# Tk has no tree to label it. Each of the others is given with a word that shows once it is up, and any steps after.
PROGRAMS = {name: (command, "Quantity") for name, command in toolkits.DESKTOP.items() if name != "tk"} | {
    "mousepad": (("mousepad", "--preferences"), "Show line numbers"),
    "galculator": (("galculator",), "sqrt"),
    "writer": (("lowriter",), "Styles"),
    "calc": (("localc",), "Sheet"),
    "thunar": (("thunar",), "Bookmarks"),
    "geany": (("geany",), "Symbols", "press ctrl+alt+p", 'expect "Startup"'),
    "filezilla": (("filezilla",), "Quickconnect", "if present, click OK", "click Edit > Settings", 'expect "Timeout"'),
    "keepassxc": (("keepassxc",), "Tools", "if present, click No", "click Tools > Settings", 'expect "Startup"'),
    "gimp": (("gimp", "--no-splash"), "Filters", "click Edit > Preferences", 'expect "Resource Consumption"'),
    "featherpad": (("featherpad",), "Options", "click Options > Preferences", 'expect "Shortcuts"'),
}
_MOST_CLICKS = 6
_SECONDS_AT_REST = 0.6


@contextlib.contextmanager
def opened(name, look):
    with contextlib.ExitStack() as stack:
        steps = []
        work = Path(stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
        if name in toolkits.WEB:
            url = f"{stack.enter_context(toolkits.served(toolkits.build(name), work / 'state.json'))}/{name}.html"
            command, word = ("chromium", "--start-maximized", f"--app={url}") if LOOKS[look] else None, "Quantity"
        else:
            command, word, *steps = PROGRAMS[name]
        desktop = "sandbox" if command else "browser"
        gui = stack.enter_context(Harness(desktop, work_dir=work, disable=["templates"], settings=LOOKS[look]))
        start = "open " + " ".join(f'"{part}"' for part in command) if command else f'go to "{url}"'
        result = gui.run("\n".join([start, f'expect "{word}" within 90 seconds', *steps]))
        if not result.success:
            raise HarnessError(result.summary)
        yield gui.session


def walk(session):
    """Scenes from structure alone, each with a frame that was at rest."""

    def at_rest():
        session.screen.rest(_SECONDS_AT_REST)
        return session.screen.observe(Depth.STRUCTURE)

    yield (first := at_rest())
    ticks = [each for each in first.elements if each.role in TICKED_ROLES and "disabled" not in each.states]
    for tick in ticks[-_MOST_CLICKS:]:
        session.desktop.click(tick.box.center)
        yield at_rest()
    if ticks:
        session.desktop.hover(Point(*first.windows[-1].box.grow(-2)[:2]))
        yield at_rest()


def record(folder, program, look, number, scene):
    image = f"{program}-{look}-{number}.png"
    cv2.imwrite(str(folder / "images" / image), scene.frame.pixels)
    controls = [
        {"role": each.role, "name": each.name, "box": list(each.box), "states": sorted(each.states)}
        for each in scene.elements
        if each.role in CONTROL_ROLES
    ]
    size = [scene.frame.box.width, scene.frame.box.height]
    row = {"version": VERSION, "image": image, "size": size, "program": program, "look": look, "controls": controls}
    with (folder / LABELS).open("a", encoding="utf-8") as labels:
        labels.write(f"{json.dumps(row)}\n")


def collect(folder, programs, looks):
    (folder / "images").mkdir(parents=True, exist_ok=True)
    for program in programs:
        for look in looks:
            try:
                with opened(program, look) as session:
                    for number, scene in enumerate(walk(session)):
                        record(folder, program, look, number, scene)
                print(f"{program}, {look}: {number + 1} frames", flush=True)
            except HarnessError as error:
                print(f"{program}, {look}: left out. {error}", file=sys.stderr, flush=True)
    export(folder)


def main():
    known = [*toolkits.WEB, *PROGRAMS]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("programs", nargs="*", metavar="PROGRAM", help=", ".join(known))
    parser.add_argument("--looks", type=lambda names: names.split(","), default=list(LOOKS), help=", ".join(LOOKS))
    options = parser.parse_intermixed_args()
    if unknown := (set(options.programs) - set(known)) | (set(options.looks) - set(LOOKS)):
        parser.error(f"there is no {', '.join(sorted(unknown))}")
    collect(options.folder.resolve(), options.programs or known, options.looks)


if __name__ == "__main__":
    main()
