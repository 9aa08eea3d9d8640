"""The handshape network as it is trained. `signing/hand/network.py` runs it without torch."""

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from ...signing.hand.network import CONTEXT, SAMPLED, SPLIT
from ...signing.hand.reading import INPUT
from ...signing.hand.trunk import DEPTH
from .features import Batch
from .precision import mixed
from .trunk import FROZEN, mediapipe_hand

_WIDTH = 384


class Network(nn.Module):
    def __init__(self, shapes: int) -> None:
        super().__init__()
        blocks, self.landmarks = mediapipe_hand.__wrapped__()
        self.last = blocks[FROZEN:].requires_grad_(False)
        self.landmarks.requires_grad_(False)
        for layer in self.tuned():
            layer.requires_grad_(True)
        self.norm = nn.BatchNorm1d(self.landmarks.in_features, 2.5e-3, affine=False)
        self.fine, self.coarse = nn.Linear(112, SAMPLED), nn.Linear(192, SAMPLED)
        inputs = self.landmarks.in_features + 21 * (2 * SAMPLED + 3) + CONTEXT
        self.first = nn.Linear(inputs, _WIDTH)
        self.hidden = nn.ModuleList(nn.Linear(_WIDTH, _WIDTH) for _ in range(4))
        self.out = nn.Linear(_WIDTH, SPLIT[-1] + shapes)
        self.out.weight.data *= 0.1

    def tuned(self) -> list[nn.Conv2d]:
        """Depthwise layers stay as they are: their gradients would take most of the time."""
        return [m for m in self.last.modules() if isinstance(m, nn.Conv2d) and m.groups == 1]

    def forward(self, batch: Batch) -> Batch:
        def thinned(x: torch.Tensor, share: float) -> torch.Tensor:
            return functional.dropout(x, share, self.training)

        with mixed():
            pooled = self.last(batch["coarse"].permute(0, 3, 1, 2)).float().mean((2, 3))
        rough = self.landmarks(pooled).view(-1, 21, 3) / INPUT
        rough = (rough - torch.tensor([0.5, 0.5, 0])) * torch.tensor([1, 1, DEPTH])
        normed = self.norm(pooled)
        with mixed():
            fine = self.fine(_sampled(batch["fine"], rough) / 2).relu().flatten(1)
            coarse = self.coarse(_sampled(batch["coarse"], rough) / 2).relu().flatten(1)
            seen = [thinned(normed, 0.15), thinned(fine, 0.25), thinned(coarse, 0.25)]
            x = self.first(torch.cat([*seen, 8 * rough.flatten(1), 2 * batch["context"]], 1))
            for one, other in zip(self.hidden[::2], self.hidden[1::2], strict=True):
                x = x + other(thinned(one(x.relu()).relu(), 0.1))
        moves, own, axes, errors, logits = self.out(x.float().relu()).tensor_split(SPLIT, 1)
        return {
            "rough": rough,
            "points": rough + 0.05 * moves.view(-1, 21, 3),
            "own": 0.5 * own.view(-1, 21, 3),
            "axes": axes.view(-1, 3, 3),
            "errors": errors - 2,
            "logits": logits,
        }

    def arrays(self) -> dict[str, np.ndarray]:
        """Weights in a byte each; of MediaPipe's layers, only how far they have moved."""
        layers = {"fine": self.fine, "coarse": self.coarse, "first": self.first, "out": self.out}
        layers |= {f"hidden{number}": layer for number, layer in enumerate(self.hidden)}
        pairs = {name: (layer.weight, layer.bias) for name, layer in layers.items()}
        untrained = Network(1).tuned()
        for number, (new, old) in enumerate(zip(self.tuned(), untrained, strict=True)):
            pairs[f"tuned{number}"] = (new.weight - old.weight).flatten(1), new.bias - old.bias
        arrays = {"mean": self.norm.running_mean}
        arrays["deviation"] = (self.norm.running_var + self.norm.eps).sqrt()
        for name, (weight, bias) in pairs.items():
            step = weight.abs().amax(dim=1, keepdim=True).clamp(min=1e-9) / 127
            arrays |= {name: (weight / step).round().char(), f"{name}_step": step}
            arrays[f"{name}_bias"] = bias
        return {name: values.detach().numpy() for name, values in arrays.items()}


def _sampled(features: torch.Tensor, points: torch.Tensor) -> torch.Tensor:
    """(B, 21, C): a (B, N, N, C) map at each landmark."""
    cells = features.shape[1]
    places = ((points[:, :, :2, None].detach() + 0.5) * cells - 0.5).clamp(0, cells - 1)
    x, y = (1 - (places - torch.arange(cells)).abs()).clamp(min=0).unbind(2)
    return (y[..., None] * x[:, :, None]).flatten(2) @ features.flatten(1, 2)
