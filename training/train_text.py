"""Trains the recogniser of ASCII text from scratch, on one thread.

    python -m training.train_text FOLDER ICONS OUT.onnx [STEPS]

The fonts are unpacked in FOLDER. ICONS is where training.icon_sets has collected the icons. It needs torch and apt-get.
"""

import sys
from itertools import chain

import cv2
import numpy as np
import torch
from torch import nn

from gui_harness.perception.engines.ctc import decode
from gui_harness.perception.engines.latin import ALPHABET, HEIGHT, MARGIN, STEP, picture_of
from training import network
from training.text_drawing import Lines

SEED = 17
_BATCH, _SORTED_TOGETHER = 32, 24
_WIDE = 128


def _layer(before, after, kernel, stride=1, padding=1, dilation=1):
    convolution = nn.Conv2d(before, after, kernel, stride, padding, dilation, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(after), nn.ReLU(inplace=True))


class Network(nn.Module):
    """Four layers see the strokes, and three more the four characters or so on either side."""

    def __init__(self):
        super().__init__()
        self.strokes = nn.Sequential(
            _layer(1, 24, 4, STEP), _layer(24, 48, 3, (2, 1)), _layer(48, 64, 3, (2, 1)),
            _layer(64, _WIDE, 3, 1, (0, 1)),
        )  # fmt: skip
        self.neighbours = nn.ModuleList(_layer(_WIDE, _WIDE, (1, 3), 1, (0, gap), gap) for gap in (2, 4, 7))
        self.answer = nn.Conv2d(_WIDE, len(ALPHABET), 1)
        self.to(memory_format=torch.channels_last)

    def forward(self, pictures):
        seen = self.strokes((pictures[:, None].float() / 255).contiguous(memory_format=torch.channels_last))
        for layer in self.neighbours:
            seen = seen + layer(seen)
        return self.answer(seen)[:, :, 0].transpose(1, 2)


def batches(lines):
    """Pictures of about one width, their classes, and the class of each step if only middles count."""
    while True:
        drawn = (lines.line() for _ in range(_BATCH * _SORTED_TOGETHER))
        samples = sorted(((picture_of(each[0]), *each) for each in drawn if each), key=lambda each: each[0].shape[1])
        groups = [samples[start : start + _BATCH] for start in range(0, len(samples) - _BATCH // 2, _BATCH)]
        for group in lines.rng.sample(groups, len(groups)):
            # The library prepares its kernels for each new width.
            width = (group[-1][0].shape[1] + 2 * MARGIN + 7) // 8 * 8
            pictures, middles = (
                np.zeros((len(group), HEIGHT, width), np.uint8),
                np.zeros((len(group), width // STEP), int),
            )
            for row, (picture, ink, placed) in enumerate(group):
                pictures[row, :, MARGIN : MARGIN + picture.shape[1]] = picture
                for character, x in placed:
                    step = int((x * picture.shape[1] / ink.shape[1] + MARGIN) / STEP)
                    middles[row, min(max(0, step), width // STEP - 1)] = ALPHABET.index(character)
            classes = [[ALPHABET.index(character) for character, _ in placed] for *_, placed in group]
            yield torch.from_numpy(pictures), classes, torch.from_numpy(middles)


def main(folder, icons, out, steps=12_000):
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    torch.manual_seed(SEED)
    model, drawn = Network(), batches(Lines(folder, icons, SEED))
    tuning = [next(drawn) for _ in range(2 * _SORTED_TOGETHER)]

    def loss(step):
        pictures, classes, middles = next(drawn)
        scores, lengths = model(pictures).log_softmax(2), torch.tensor(list(map(len, classes)))
        # Known middles start it off, and keep its answers on their characters. CTC then frees it from the exact step.
        if step < int(steps) // 30:
            return 3 * nn.functional.nll_loss(scores.flatten(0, 1), middles.flatten())
        targets, widths = torch.tensor(list(chain(*classes))), torch.full_like(lengths, scores.shape[1])
        total = nn.functional.ctc_loss(scores.transpose(0, 1), targets, widths, lengths, 0, "sum", zero_infinity=True)
        return total / (_BATCH * 10)

    def report(model):
        network.export(nn.Sequential(model, nn.Softmax(2)), tuning[0][0][:1], (), out, width=True)
        with torch.no_grad():
            right = [
                [each.text for each in decode(odds, ALPHABET)] == [ALPHABET[n] for n in wanted if ALPHABET[n] != " "]
                for pictures, classes, _ in tuning
                for odds, wanted in zip(model(pictures).softmax(2).numpy(), classes, strict=True)
            ]
        return f"{np.mean(right):.1%} of lines"

    network.fit(model, loss, int(steps), report)


if __name__ == "__main__":
    main(*sys.argv[1:])
