"""Icons located by name on still pictures, and labels read beside icons, with icon sets that were never trained on.

    python benchmarks/icons.py FOLDER [--split tune] [--screens N]

FOLDER is where `python -m training.icon_sets` has collected the icons. Each screen has 24 icons of one set in toolbars,
6 of them with no name that we know. Each of the 18 others is asked for, and as many that are absent.
"""

import argparse
import os
import random
import sys
import tempfile
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

import cv2
import numpy as np
from PIL import Image

from gui_harness import Harness, HarnessError
from gui_harness.core.geometry import Box
from gui_harness.core.target import Target
from gui_harness.grounding.element.labels import likeness
from gui_harness.grounding.icon import IconGrounder, sought
from gui_harness.perception.icons.model import pictures_for, words_for_pictures
from tests.support.pictures import Picture
from training.icon_drawing import is_flat
from training.icon_sets import NONE, load

EVERYDAY = """floppy printer folder-open file-new copy paste scissors undo redo refresh trash cross plus minus magnifier
    zoom-in zoom-out gear house bars dots arrow-left arrow-right arrow-up arrow-down pencil eraser download share link
    paperclip envelope bell person lock star calendar info question funnel picture play pause bold italic underline
    align-left align-center align-right fullscreen""".split()
LABELS = "OK,Open,Cancel,Save,Apply,Help,Close,Delete,Yes,No,Print,Add".split(",")
THEMES = ("#f6f5f4", "#2e3436"), ("white", "#444"), ("#dcdad5", "black"), ("#2b2b2b", "#ddd")


def paste(picture, icon, x, y, size):
    """Returns the box that it takes."""
    layer = Image.fromarray(cv2.cvtColor(icon, cv2.COLOR_BGRA2RGBA))
    layer = layer.resize((size, size), Image.Resampling.BOX) if max(layer.size) == 48 else layer
    corner = x - layer.width // 2, y - layer.height // 2
    picture.image.paste(picture.ink if is_flat(icon) else layer, corner, layer)
    return Box.of_size(*corner, *layer.size)


def screen(icons, rng):
    """A picture, the boxes of its pictures, and those of its labels."""
    is_coloured = np.mean([not is_flat(each) for some in icons.values() for each in some]) > 0.3
    family = rng.choice(("DejaVu Sans", "Liberation Sans", "Cantarell", "Open Sans"))
    picture = Picture(620, 260, *rng.choice(THEMES[: 3 if is_coloured else 4]), family, rng.choice((12, 13, 14)))
    known = rng.sample([each for each in EVERYDAY if each in icons], 18)
    size, framed, boxes = rng.choice((16, 20, 24, 32)), rng.random() < 0.3, {}
    for index, name in enumerate(rng.sample(known + [NONE] * 6, 24)):
        x, y = 30 + index % 12 * 44, 30 + index // 12 * 46
        if framed:
            picture.draw.rounded_rectangle((x - 20, y - 20, x + 20, y + 20), 4, outline="#aaa")
        boxes[name] = paste(picture, rng.choice(icons[name]), x, y, size).grow(4)
    buttons, labels = Picture(620, 200, picture.image.getpixel((0, 0)), picture.ink, family, picture.font.size), {}
    for index, label in enumerate(LABELS):
        x, y = 30 + index % 4 * 150, 30 + index // 4 * 60
        small = [each for name in known for each in icons[name] if max(each.shape[:2]) in (16, 48)]
        box = paste(buttons, rng.choice(small), x, y, 16)
        labels[label] = buttons.text(box.x1 + rng.randint(2, 5), y, label, anchor="lm")
    return picture, {name: box for name, box in boxes.items() if name != NONE}, buttons, labels


def judge(gui, boxes, icons, rng, tally):
    # The icons of a screen are found once, and not for each word.
    grounder = IconGrounder(gui.session.context(""))
    first = grounder.search(Target("the save icon"))
    words = {name: words_for_pictures()[name][0] for name in EVERYDAY}
    shown = {name: [boxes[each] for each in pictures_for(word) if each in boxes] for name, word in words.items()}
    absent = rng.sample([name for name in EVERYDAY if not shown[name]], len(boxes))
    for name in [*boxes, *absent]:
        target = Target(f"the {words[name]} icon")
        try:
            found = replace(first, target=target, query=sought(target)).by_look()
        except HarnessError:
            found = None
        tally["asked"] += 1
        tally["shown"] += name in boxes
        if found:
            right = any(box.contains(found.point) for box in shown[name])
            tally["right" if right else "wrong"] += 1
            if not right:
                print(f"  wrong: {words[name]}, {'shown' if name in boxes else 'absent'}", file=sys.stderr)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder")
    parser.add_argument("--split", default="test")
    parser.add_argument("--screens", type=int, default=2, help="for each set")
    options = parser.parse_args()
    sets, total = defaultdict(lambda: defaultdict(list)), Counter()
    for source, _, label, icon in load(options.folder, options.split):
        sets[source][label].append(icon)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["GUI_AGENT_HOME"] = folder
        for source, icons in sets.items():
            rng, tally = random.Random(source), Counter()
            for _ in range(options.screens):
                picture, boxes, buttons, labels = screen(icons, rng)
                picture.image.save(f"{folder}/screen.png")
                with Harness(f"image:{folder}/screen.png") as gui:
                    judge(gui, boxes, icons, rng, tally)
                    read = gui.session.text.read(buttons.frame)
                tally["labels"] += len(labels)
                tally["read"] += sum(
                    any(is_label(each.name, label) and each.box.overlaps(box) for each in read)
                    for label, box in labels.items()
                )
            total += tally
            report(source, tally)
    report("all", total)


def is_label(name, label):
    """A sign that stands apart before it, as in "← Back", does not keep a step from finding it."""
    return likeness(label, name, read_from_pixels=False) is not None


def report(name, tally):
    print(
        f"{name}: {tally['right']} of {tally['shown']} located ({tally['right'] / tally['shown']:.0%}), "
        f"{tally['wrong']} of {tally['asked']} wrong; {tally['read']} of {tally['labels']} labels read beside an icon",
        flush=True,
    )


if __name__ == "__main__":
    main()
