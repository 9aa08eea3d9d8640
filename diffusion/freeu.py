"""The FreeU variant of the public IlluSign code: it filters the backbone, not the skip tensor."""

import math
from dataclasses import dataclass
from itertools import product

import torch
from torch import Tensor

from .decoder import Decoder


@dataclass(frozen=True)
class FreeUSettings:
    """Factors for the backbone's channels (b) and its lowest frequencies (s)."""

    b1: float = 1.2
    s1: float = 0.9
    b2: float = 1.4
    s2: float = 0.2

    def factors(self, decoder: Decoder) -> dict[int, tuple[float, float]]:
        """By output block: (b2, s2) on entering the finest level, (b1, s1) on entering the rest."""
        *coarse, finest = (level.start for level in decoder.levels)
        return {**dict.fromkeys(coarse, (self.b1, self.s1)), finest: (self.b2, self.s2)}


def reweigh_backbone(backbone: Tensor, boost: float, low_scale: float) -> Tensor:
    """Scale the first half of the channels by `boost`, then the 2x2 lowest Fourier bins.

    Four bins are cheaper to project out than to transform, and that needs no FFT, which some
    devices lack. `backbone` is (rows, channels, height, width).
    """
    x = backbone.to(torch.float32, copy=True).flatten(2)
    x[:, : x.shape[1] // 2] *= boost
    waves = _lowest_waves(*backbone.shape[2:]).to(x.device)
    low = (x @ waves.T) @ waves / x.shape[2]
    return (x + (low_scale - 1) * low).reshape(backbone.shape).to(backbone.dtype)


def _lowest_waves(height: int, width: int) -> Tensor:
    """(waves, height * width): cosine and sine of each bin whose two frequencies are 0 or -1."""
    down, across = torch.arange(height)[:, None] / height, torch.arange(width) / width
    bins = product(range(min(height, 2)), range(min(width, 2)))
    phases = torch.stack([2 * math.pi * (u * down + v * across).flatten() for u, v in bins])
    return torch.cat([phases.cos(), phases.sin()])
