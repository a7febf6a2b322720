"""Trains the icon model from scratch, on one thread.

    python -m training.train_icons FOLDER OUT.onnx [STEPS]

FOLDER is where training.icon_sets has collected the icons. It needs torch.
"""

import random
import sys
from collections import defaultdict, deque

import cv2
import numpy as np
import torch
from torch import nn

from gui_harness.perception.icons.patches import SIDE, patch
from training import network
from training.icon_drawing import as_sign, is_flat, is_open, letters, on_screen
from training.icon_sets import NONE, Labeller, load

SEED = 17
_BATCH = 128
LETTERS = "letters"
# The shares of what is drawn. Coloured icons are few, and far harder.
_NONE, _LETTERS, _COLOURED = 0.16, 0.06, 0.35
_SIGNS = {*"arrow-left arrow-right arrow-up arrow-down undo redo refresh plus minus cross tick play pause".split()}
_SIGNS |= {*"question skip-next skip-previous fast-forward rewind download upload bold italic underline".split()}
_MIRRORED = {"undo": "redo", "skip-next": "skip-previous", "fast-forward": "rewind", "align-left": "align-right"}
_MIRRORED |= {"arrow-left": "arrow-right", "chevron-left": "chevron-right"}
_MIRRORED |= {other: one for one, other in _MIRRORED.items()}
_NEVER_MIRRORED = {LETTERS, "tick", "play", "reply", "indent", "outdent", "bold", "italic", "question", "sigma"}
_NEVER_MIRRORED |= {"log-out", "numbers", "bullets", "external", "terminal", "refresh", "history", "strikethrough"}


def classifier(classes):
    block = network.block
    return nn.Sequential(
        *block(3, 40, 4, 2), *block(40, 40), *block(40, 64), nn.MaxPool2d(2), *block(64, 96), *block(96, 96),
        nn.MaxPool2d(2), nn.Flatten(), nn.Linear(96 * (SIDE // 8) ** 2, 320, bias=False), nn.BatchNorm1d(320),
        nn.ReLU(), nn.Dropout(0.15), nn.Linear(320, classes),
    ).to(memory_format=torch.channels_last)  # fmt: skip


def sampler(icons, classes, rng):
    pools = defaultdict(list)
    for _, _, label, picture in icons:
        pools[label, is_flat(picture)].append(picture)
    pools[LETTERS, True] = list(letters(rng, 5000))
    pictures = classes[2:]
    # The pictures that most sets have are the everyday ones, and get more turns.
    turns = np.cumsum([len(pools[each, True]) ** 0.5 for each in pictures]).tolist()

    def sample():
        kind = rng.random()
        label = NONE if kind < _NONE else LETTERS if kind < _NONE + _LETTERS else None
        label = label or rng.choices(pictures, cum_weights=turns)[0]
        flat = rng.random() > _COLOURED * min(1, len(pools[label, False]) / 8)
        picture = rng.choice(pools[label, flat])
        if flat and label in _SIGNS and rng.random() < 0.25 and is_open(picture):
            picture, flat = as_sign(picture, rng), False
        pixels = on_screen(picture, flat, rng)
        if label not in _NEVER_MIRRORED and rng.random() < 0.25:
            pixels, label = cv2.flip(pixels, 1), _MIRRORED.get(label, label)
        return patch(pixels), classes.index(label)

    return sample


def main(folder, out, steps=9000):
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    torch.manual_seed(SEED)
    rng, classes = random.Random(SEED), [NONE, LETTERS, *Labeller().pictures]
    tuning = [each for each in load(folder, "tune") if each[2] != NONE]
    patches = np.stack([patch(on_screen(picture, is_flat(picture), rng)) for *_, picture in tuning])
    truth = np.array([classes.index(label) for _, _, label, _ in tuning])
    sources = np.array([source for source, *_ in tuning])

    model, sample, waiting = classifier(len(classes)), sampler(load(folder, "train"), classes, rng), deque()

    def loss(step):
        # Drawing costs half as much as learning, so each patch is used twice, far apart.
        waiting.append(drawn := [sample() for _ in range(_BATCH // 2)])
        more = waiting.popleft() if len(waiting) > int(steps) // 12 else [sample() for _ in drawn]
        shown, answers = zip(*drawn, *more, strict=True)
        batch = torch.from_numpy(np.stack(shown)).contiguous(memory_format=torch.channels_last)
        return nn.functional.cross_entropy(model(batch), torch.tensor(answers), label_smoothing=0.02)

    def report(model):
        network.export(nn.Sequential(model, nn.Softmax(1)), torch.from_numpy(patches[:1]), classes, out)
        with torch.no_grad():
            right = model(torch.from_numpy(patches)).argmax(1).numpy() == truth
        return ", ".join(f"{source} {right[sources == source].mean():.0%}" for source in np.unique(sources))

    network.fit(model, loss, int(steps), report)


if __name__ == "__main__":
    main(*sys.argv[1:])
