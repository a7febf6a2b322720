"""Ten icon-only targets in real programs, located by a model on pixels alone and judged by the accessibility tree.

No answer is printed before the last target, so whoever answers for the model may watch the output.
"""

import argparse
import os
import statistics
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace

sys.path.insert(0, str(Path(__file__).parents[1]))

from gui_harness import Harness, HarnessError
from gui_harness.core.errors import UsageError
from gui_harness.core.frame import encode_png
from gui_harness.models.litellm_model import LiteLLMModel
from gui_harness.perception.accessibility.source import AccessibilitySource
from gui_harness.perception.perceiver import Perceiver
from tests.support.desktop import open_sandbox, start, wait_until

MOST_MEAN_CALLS = 3
# By command: each target's description, and the name of its button in the tree.
TARGETS = {
    ("thunar", "."): {
        "the icon that goes up to the enclosing folder": "Open Parent",
        "the magnifying glass": "Search for Files...",
        "the house that has no label beside it": "Home",
    },
    ("localc",): {
        "the icon that sends the sheet to a printer": "Print",
        "the funnel that turns on filtering": "AutoFilter",
        "the icon that makes a graph from the data": "Chart",
        "the icon that centres a cell's text horizontally": "Align Center",
        "the icon that shows one more digit after the decimal point": "Add Decimal Place",
        "the paint bucket that fills a cell with colour": "Background Color",
        "the compass": "Navigator",
    },
}


class NotingModel:
    """Notes the purpose of each call."""

    def __init__(self, model):
        self.name, self._model, self.purposes = model.name, model, []

    def complete(self, prompt):
        self.purposes.append(prompt.purpose)
        return self._model.complete(prompt)


def photograph(desktop, command, targets, picture):
    """Save a screenshot of a program, and return each target's box in it."""
    perceiver = Perceiver(
        desktop, {"accessibility": AccessibilitySource(SimpleNamespace(desktop=desktop, settings={}))}, notify=print
    )
    start(desktop, *command)

    def labelled_and_drawn():
        scene = perceiver.observe()
        boxes = {element.name: element.box for element in scene.of_role("button")}
        drawn = all(name in boxes and scene.frame.crop(boxes[name]).std() > 5 for name in targets.values())
        still = drawn and (desktop.capture().pixels == scene.frame.pixels).all()
        return still and (scene.frame, {description: boxes[name] for description, name in targets.items()})

    frame, boxes = wait_until(labelled_and_drawn, 120)
    picture.write_bytes(encode_png(frame.pixels))
    return boxes


def attempt(gui, model, description, box, grounder):
    """The outcome, the calls, and what decided."""
    model.purposes = []
    try:
        found = gui.locate(description, grounder=grounder)
    except UsageError:
        raise
    except HarnessError as refusal:
        return "refused", model.purposes, str(refusal)
    return "hit" if box.contains(found.point) else "WRONG", model.purposes, f"{found.evidence}; true box {list(box)}"


def measure(model, grounder, folder):
    screens = {}
    with open_sandbox(folder) as desktop:
        for command, targets in TARGETS.items():
            picture = folder / f"{command[0]}.png"
            screens[picture] = photograph(desktop, command, targets, picture)
    rows = {}
    for picture, boxes in screens.items():
        with Harness(f"image:{picture}", model=model, disable=["accessibility", "icon"]) as gui:
            for description, box in boxes.items():
                print(f"Asking for {description}", file=sys.stderr, flush=True)
                rows[description] = attempt(gui, model, description, box, grounder)
    return rows


def report(rows):
    for description, (outcome, purposes, evidence) in rows.items():
        print(f"{outcome:8}{len(purposes)} calls ({', '.join(purposes)})  {description}\n{'':8}{evidence}")
    outcomes = [outcome for outcome, _, _ in rows.values()]
    calls = statistics.mean(len(purposes) for _, purposes, _ in rows.values())
    print(f"\nHits: {outcomes.count('hit')} of {len(rows)}. Wrong: {outcomes.count('WRONG')}.")
    print(f"Calls a target: {calls:.1f} (target: {MOST_MEAN_CALLS} or fewer)")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", required=True)
    parser.add_argument("--api-base")
    parser.add_argument("--grounder", help="force one grounder, in place of the cascade")
    parser.add_argument("--timeout", type=float, default=1000, help="seconds to wait for one reply")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as home:
        # Nothing remembered may answer for the model.
        os.environ["GUI_AGENT_HOME"] = home
        try:
            model = NotingModel(LiteLLMModel(arguments.model, api_base=arguments.api_base, timeout=arguments.timeout))
            report(measure(model, arguments.grounder, Path(folder)))
        except HarnessError as error:
            sys.exit(str(error))


if __name__ == "__main__":
    main()
