"""What our small convolutional classifiers share: their layers, their training and their export."""

import io
import math

import onnx
import torch
from torch import nn


def block(before, after, kernel=3, stride=1):
    return nn.Conv2d(before, after, kernel, stride, 1, bias=False), nn.BatchNorm2d(after), nn.ReLU(inplace=True)


def fit(network, loss_at, steps, report):
    """`loss_at` gives a step's loss on a new batch. `report` is called ten times, with the network ready to answer."""
    optimiser = torch.optim.SGD(network.parameters(), 0.1, momentum=0.9, nesterov=True, weight_decay=5e-4)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, 0.16, total_steps=steps, pct_start=0.12, anneal_strategy="linear", cycle_momentum=False
    )
    for step in range(1, steps + 1):
        network.train()
        loss = loss_at(step)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
        if step % math.ceil(steps / 10) == 0 or step == steps:
            print(f"step {step}: loss {loss.item():.2f}, {report(network.eval())}", flush=True)


def export(network, example, classes, path):
    """The network gives probabilities, and the file names their classes."""
    data = io.BytesIO()
    names = {"input_names": ["patches"], "output_names": ["odds"]}
    axes = {"patches": {0: "count"}, "odds": {0: "count"}}
    torch.onnx.export(network.eval(), (example,), data, dynamo=False, dynamic_axes=axes, **names)
    model = onnx.load_from_string(data.getvalue())
    onnx.helper.set_model_props(model, {"classes": " ".join(classes)})
    onnx.save(model, path)
