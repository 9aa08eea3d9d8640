"""The parts network as it is trained. `signing/hand/parts.py` runs it without torch."""

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from ...signing.hand.network import CONTEXT
from ...signing.hand.parts import PARTS
from ..handnet.features import Batch
from ..handnet.precision import FLOAT, mixed


class Layer(nn.Module):
    def __init__(self, inputs: int, outputs: int, size: int = 3) -> None:
        super().__init__()
        self.conv = nn.Conv2d(inputs, outputs, size, padding=size // 2, bias=False)
        self.norm = nn.BatchNorm2d(outputs)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return self.norm(self.conv(x)).relu_()


class Network(nn.Module):
    """It climbs from the trunk's coarsest map to its finest, taking each in on the way."""

    def __init__(self) -> None:
        super().__init__()
        self.in7, self.a7, self.up7 = (
            Layer(384 + CONTEXT, 128, 1),
            Layer(128, 128),
            Layer(128, 64, 1),
        )
        self.in14, self.up14 = Layer(64 + 112 + 21, 96, 1), Layer(96, 48, 1)
        self.a14, self.b14, self.c14 = Layer(96, 96), Layer(96, 96), Layer(96, 96)
        self.in28, self.a28, self.b28 = Layer(48 + 40, 64, 1), Layer(64, 64), Layer(64, 64)
        self.up28, self.in56, self.a56 = Layer(64, 40, 1), Layer(40 + 24, 32, 1), Layer(32, 32)
        self.joints, self.parts = nn.Conv2d(64, 21, 1), nn.Conv2d(32, PARTS, 1)
        self.to(memory_format=torch.channels_last)  # type: ignore[call-overload]

    def forward(self, batch: Batch) -> Batch:
        def joined(*maps: torch.Tensor) -> torch.Tensor:
            return torch.cat([one.to(FLOAT) for one in maps], 3).permute(0, 3, 1, 2)

        def doubled(x: torch.Tensor) -> torch.Tensor:
            return functional.interpolate(x, scale_factor=2, mode="bilinear").permute(0, 2, 3, 1)

        context = 2 * batch["context"][:, None, None].expand(-1, 7, 7, -1)
        with mixed():
            x = self.in7(joined(batch["coarse"], batch["late"], context))
            x = doubled(self.up7(x + self.a7(x)))
            x = self.in14(joined(x, batch["fine"], 8 * spots(batch["rough"], 14, 0.8)))
            x = x + self.a14(x)
            x = x + self.c14(self.b14(x))
            x = self.in28(joined(doubled(self.up14(x)), batch["finer"]))
            x = x + self.b28(self.a28(x))
            y = self.in56(joined(doubled(self.up28(x)), batch["finest"]))
            return {"joints": self.joints(x), "parts": self.parts(y + self.a56(y))}

    def arrays(self) -> dict[str, np.ndarray]:
        """Weights (outputs, height, width, inputs) in a byte each, with the norms folded in."""
        arrays: dict[str, torch.Tensor] = {}
        for name, layer in self.eval().named_children():
            conv = (
                nn.utils.fuse_conv_bn_eval(layer.conv, layer.norm)
                if isinstance(layer, Layer)
                else layer
            )
            weight = conv.weight.permute(0, 2, 3, 1)
            step = weight.abs().amax(dim=(1, 2, 3), keepdim=True).clamp(min=1e-9) / 127
            arrays |= {
                name: (weight / step).round().char(),
                f"{name}_step": step,
                f"{name}_bias": conv.bias,
            }
        return {name: values.detach().numpy() for name, values in arrays.items()}


def spots(points: torch.Tensor, cells: int, width: float) -> torch.Tensor:
    """(B, cells, cells, 21): a bump `width` cells wide at each point."""
    places = (points[..., None] + 0.5) * cells - 0.5
    x, y = torch.exp(-0.5 * ((places - torch.arange(cells)) / width) ** 2).permute(2, 0, 3, 1)
    return y[:, :, None] * x[:, None]
