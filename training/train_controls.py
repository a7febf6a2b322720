"""Trains the control model from scratch.

    python -m training.train_controls FOLDER OUT.onnx [STEPS] [THREADS]

FOLDER is where training.draw_galleries and training.collect_controls have put their frames. It needs torch.
"""

import random
import sys
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import nn

from gui_harness.core.geometry import Box
from gui_harness.perception.regions.candidates import candidates
from gui_harness.perception.regions.outlines import Picture, cut, trace
from gui_harness.perception.regions.patches import HEIGHT, WIDTH, patch
from training import network
from training.control_labels import CLASSES, NONE, controls_of, label_of
from training.control_sets import frames, split_of

SEED = 17
_BATCH = 128
# Real programs' frames are few, and hold what galleries lack: title bars, menus and toolbars.
_REAL_TURNS = 2
_MOST_NONE = 110
_AT_EDGE = 0.12


class Network(nn.Module):
    """It sees no hue, since any control may have any. A root lifts faint borders, and keeps the sign of a bevel."""

    def __init__(self):
        super().__init__()
        block = network.block
        self.layers = nn.Sequential(
            *block(5, 16, 4, 2), *block(16, 32, 3, 2), *block(32, 32), *block(32, 48, 3, 2), *block(48, 48),
            *block(48, 64, 3, 2), nn.Flatten(), nn.Linear(64 * (HEIGHT // 16) * (WIDTH // 16), 128, bias=False),
            nn.BatchNorm1d(128), nn.ReLU(), nn.Dropout(0.1), nn.Linear(128, len(CLASSES) + 1),
        ).to(memory_format=torch.channels_last)  # fmt: skip

    def forward(self, patches):
        blue, green, red, place = (patches.permute(3, 0, 1, 2).contiguous().float() / 255).unbind(0)
        grey = 0.2 * blue + 0.5 * green + 0.3 * red
        colour = torch.max(torch.max(blue, green), red) - torch.min(torch.min(blue, green), red)
        steps = (
            nn.functional.pad(grey[:, 1:] - grey[:, :-1], (0, 0, 1, 0)),
            nn.functional.pad(grey[..., 1:] - grey[..., :-1], (1, 0)),
        )
        planes = grey - 0.5, colour, place, *(2 * step * (step.abs() + 0.004).rsqrt() for step in steps)
        return self.layers(torch.stack(planes, 1).contiguous(memory_format=torch.channels_last))


class Odds(nn.Module):
    def forward(self, scores):
        return torch.cat([scores[:, :-1].softmax(1), scores[:, -1:].sigmoid()], 1)


def at_an_edge(pixels, box, rng):
    """The box and its surroundings, with the end of its window just beyond some of its sides."""
    around = box.grow(150, 30).clip(Box(0, 0, *pixels.shape[1::-1]))
    pixels, box = cut(pixels, around).copy(), box.shift(-around.x0, -around.y0)
    gap = rng.choice((0, 0, 1, 2, 5))
    right, left, above = pixels[:, box.x1 + gap :], pixels[:, : max(0, box.x0 - gap)], pixels[: max(0, box.y0 - gap)]
    for beyond in rng.sample((right, right, left, above, pixels[box.y1 + gap :]), rng.randint(1, 2)):
        beyond[:] = rng.choice(((0, 0, 0), [rng.randrange(256)] * 3, [rng.randrange(256) for _ in range(3)]))
    return pixels, box


def examples(folder, split, rng):
    patches, answers = [], []
    for row in (row for row in frames(folder) if split_of(row["program"]) == split):
        pixels, controls = cv2.imread(folder / "images" / row["image"]), list(controls_of(row))
        if split == "train" and rng.random() < 0.05:
            pixels = cv2.imdecode(cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, 92])[1], cv2.IMREAD_COLOR)
        picture = Picture(pixels)
        labelled = [(box, label) for box in candidates(picture, trace(picture)) if (label := label_of(box, controls))]
        nones = [each for each in labelled if each[1][0] == NONE]
        kept = [each for each in labelled if each[1][0] != NONE] + rng.sample(nones, min(len(nones), _MOST_NONE))
        for box, (label, disabled) in kept * (1 if row["look"] == "gallery" else _REAL_TURNS):
            patches.append(
                patch(*at_an_edge(pixels, box, rng))
                if split == "train" and rng.random() < _AT_EDGE
                else patch(pixels, box)
            )
            answers.append((CLASSES.index(label), disabled))
    return torch.from_numpy(np.stack(patches)), torch.tensor(answers)


def varied(patches, rng):
    """Other hues, other tones, and a box that is a pixel off."""
    shown, half = patches.numpy(), len(patches) // 2
    colours = shown[:half, ..., rng.sample(range(3), 3)]
    tones = np.linspace(0, 1, 256) ** rng.uniform(0.7, 1.4) * rng.uniform(200, 255) + rng.uniform(-8, 25)
    colours = cv2.LUT(np.ascontiguousarray(colours).reshape(half, -1), tones.clip(0, 255).astype(np.uint8))
    shown[:half, ..., :3] = np.roll(
        colours.reshape(half, HEIGHT, WIDTH, 3), (rng.randint(-1, 1), rng.randint(-1, 1)), (1, 2)
    )
    return patches


def main(folder, out, steps=10_000, threads=1):
    torch.set_num_threads(int(threads))
    cv2.setNumThreads(1)
    torch.manual_seed(SEED)
    rng, model = random.Random(SEED), Network()
    (patches, answers), (tuning, truth) = (examples(Path(folder), split, rng) for split in ("train", "tune"))
    print(dict(zip(CLASSES, answers[:, 0].bincount().tolist(), strict=True)), flush=True)

    def loss(step):
        chosen = torch.randint(len(patches), (_BATCH,))
        scores, (classes, disabled) = model(varied(patches[chosen], rng)), answers[chosen].T
        greyed = nn.functional.binary_cross_entropy_with_logits(scores[:, -1], disabled.float(), (classes > 0).float())
        return nn.functional.cross_entropy(scores[:, :-1], classes, label_smoothing=0.01) + 0.5 * greyed

    def report(model):
        network.export(nn.Sequential(model, Odds()), tuning[:1], [*CLASSES, "disabled"], out)
        with torch.no_grad():
            right = torch.cat([model(each)[:, :-1].argmax(1) for each in tuning.split(_BATCH)]) == truth[:, 0]
        controls, rest = (right[(truth[:, 0] > 0) == kind].float().mean() for kind in (True, False))
        return f"controls {controls:.1%}, the rest {rest:.1%}"

    network.fit(model, loss, int(steps), report)


if __name__ == "__main__":
    main(*sys.argv[1:])
