"""A small convolutional classifier: its shape, its training and its export."""

import io
import math
from collections import deque

import numpy as np
import onnx
import torch
from torch import nn

_BATCH = 128


def classifier(side, classes, widths, hidden):
    def block(before, after, kernel=3, stride=1):
        return nn.Conv2d(before, after, kernel, stride, 1, bias=False), nn.BatchNorm2d(after), nn.ReLU(inplace=True)

    first, second, third = widths
    return nn.Sequential(
        *block(3, first, 4, 2), *block(first, first), *block(first, second), nn.MaxPool2d(2),
        *block(second, third), *block(third, third), nn.MaxPool2d(2), nn.Flatten(),
        nn.Linear(third * (side // 8) ** 2, hidden, bias=False), nn.BatchNorm1d(hidden), nn.ReLU(), nn.Dropout(0.15),
        nn.Linear(hidden, classes),
    ).to(memory_format=torch.channels_last)  # fmt: skip


def fit(network, sample, steps, report):
    """`sample` gives one patch and its class. `report` is called ten times, with the network ready to answer."""
    optimiser = torch.optim.SGD(network.parameters(), 0.1, momentum=0.9, nesterov=True, weight_decay=5e-4)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, 0.16, total_steps=steps, pct_start=0.12, anneal_strategy="linear", cycle_momentum=False
    )
    # Drawing costs half as much as learning, so each patch is used twice, far apart.
    waiting = deque()
    for step in range(1, steps + 1):
        drawn = [sample() for _ in range(_BATCH // 2)]
        waiting.append(drawn)
        more = waiting.popleft() if len(waiting) > steps // 12 else [sample() for _ in drawn]
        patches, classes = zip(*drawn, *more, strict=True)
        batch = torch.from_numpy(np.stack(patches)).contiguous(memory_format=torch.channels_last)
        loss = nn.functional.cross_entropy(network.train()(batch), torch.tensor(classes), label_smoothing=0.02)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
        if step % math.ceil(steps / 10) == 0 or step == steps:
            print(f"step {step}: loss {loss.item():.2f}, {report(network.eval())}", flush=True)


def odds(network, patches):
    with torch.no_grad():
        return network(torch.from_numpy(patches)).softmax(1).numpy()


def export(network, side, classes, path):
    """The file names its own classes, and gives their probabilities."""
    data = io.BytesIO()
    whole, example = nn.Sequential(network, nn.Softmax(1)).eval(), (torch.zeros(1, 3, side, side),)
    names = {"input_names": ["patches"], "output_names": ["odds"]}
    axes = {"patches": {0: "count"}, "odds": {0: "count"}}
    torch.onnx.export(whole, example, data, dynamo=False, dynamic_axes=axes, **names)
    model = onnx.load_from_string(data.getvalue())
    onnx.helper.set_model_props(model, {"classes": " ".join(classes)})
    onnx.save(model, path)
