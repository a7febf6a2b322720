"""What our small convolutional classifiers share: their layers, their training and their export."""

import io
import math

import onnx
import torch
from torch import nn


def block(before, after, kernel=3, stride=1):
    return nn.Conv2d(before, after, kernel, stride, 1, bias=False), nn.BatchNorm2d(after), nn.ReLU(inplace=True)


class Muon(torch.optim.Optimizer):
    """Momentum, with each layer's step made orthogonal. Torch's own takes no convolutions, and needs bfloat16."""

    def __init__(self, weights, lr, decay):
        super().__init__(weights, {"lr": lr, "decay": decay})

    @torch.no_grad()
    def step(self):
        (group,) = self.param_groups
        for weights in group["params"]:
            momentum = self.state[weights].setdefault("momentum", torch.zeros_like(weights)).lerp_(weights.grad, 0.05)
            step = weights.grad.lerp(momentum, 0.95).flatten(1)
            step = step / (step.norm() + 1e-7)
            # Newton-Schulz, with the coefficients of Keller Jordan's description.
            for _ in range(4):
                square = step @ step.T
                step = 3.4445 * step + (2.0315 * square @ square - 4.775 * square) @ step
            weights.mul_(1 - group["lr"] * group["decay"]).sub_(step.view(weights.shape), alpha=group["lr"])


def fit(network, loss_at, steps, report):
    """`loss_at` gives a step's loss on a new batch. `report` is called ten times, with the network ready to answer."""
    first, *inner, last = (each for each in network.parameters() if each.ndim > 1)
    rest = first, last, *(each for each in network.parameters() if each.ndim == 1)
    optimisers = Muon(inner, 0.01, 0.02), torch.optim.AdamW(rest, 0.004, weight_decay=0.01)
    schedules = [
        torch.optim.lr_scheduler.LambdaLR(each, lambda step: min((step + 1) / 50, 1 - step / steps))
        for each in optimisers
    ]
    for step in range(1, steps + 1):
        network.train().zero_grad()
        loss = loss_at(step)
        loss.backward()
        for each in (*optimisers, *schedules):
            each.step()
        if step % math.ceil(steps / 10) == 0 or step == steps:
            print(f"step {step}: loss {loss.item():.2f}, {report(network.eval())}", flush=True)


def export(network, example, classes, path, *, width=False):
    """The network gives probabilities, and the file names their classes. `width` lets a picture's vary."""
    data = io.BytesIO()
    names = {"input_names": ["patches"], "output_names": ["odds"]}
    axes = {"patches": {0: "count"}, "odds": {0: "count"}}
    axes = {"patches": {2: "width"}, "odds": {1: "steps"}} if width else axes
    torch.onnx.export(network.eval(), (example,), data, dynamo=False, dynamic_axes=axes, **names)
    model = onnx.load_from_string(data.getvalue())
    onnx.helper.set_model_props(model, {"classes": " ".join(classes)})
    onnx.save(model, path)
