"""The UNet generator: one pose encoder, and a decoder each for head, hands and torso."""

from itertools import pairwise
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from .config import ModelConfig


class Layers(NamedTuple):
    colours: Tensor  # (N, 3 parts, 3, H, W) in 0..1
    logits: Tensor  # (N, 4, H, W): background, head, hands, torso

    def parts(self) -> Tensor:
        """Each part's colours under its own mask."""
        return self.colours * masks(self.logits)[:, 1:, None]


def masks(logits: Tensor) -> Tensor:
    return logits.softmax(dim=1)


def compose(parts: Tensor, cover: Tensor, background: Tensor) -> Tensor:
    """Eq. 9, over a plain background: masked parts, (N, 4, H, W) masks and (N, 3) colours."""
    return parts.sum(dim=1) + cover[:, :1] * background[..., None, None]


def convolution(inputs: int, outputs: int, stride: int = 1) -> nn.Conv2d:
    layer = nn.Conv2d(inputs, outputs, 2 + stride, stride, 1)
    nn.init.kaiming_normal_(layer.weight, 0.2)
    nn.init.zeros_(layer.bias)
    return layer


def activation() -> nn.Module:
    return nn.LeakyReLU(0.2, inplace=True)


class Psi(nn.Module):
    """Eq. 8: join the skip, convolve, normalise, then scale and shift from z_a.

    Each pixel is normalised by itself, so a crop and a whole frame give the same result, and a
    hand's movement cannot make the face flicker.
    """

    def __init__(self, inputs: int, outputs: int, style: int) -> None:
        super().__init__()
        self.mix = convolution(inputs, outputs)
        self.style = nn.Linear(style, 2 * outputs)

    def forward(self, coarse: Tensor, skip: Tensor, style: Tensor) -> Tensor:
        x = self.mix(torch.cat([F.interpolate(coarse, scale_factor=2), skip], dim=1))
        x = F.layer_norm(x.permute(0, 2, 3, 1), x.shape[1:2])
        scale, shift = self.style(style)[:, None, None].to(x.dtype).chunk(2, dim=-1)
        return F.leaky_relu(torch.addcmul(shift, x, 1 + scale), 0.2).permute(0, 3, 1, 2)


class Decoder(nn.Module):
    def __init__(self, config: ModelConfig, widths: tuple[int, ...]) -> None:
        super().__init__()
        coarse, skips = (config.encoder[-1], *widths[:-1]), config.encoder[-2::-1]
        self.levels = nn.ModuleList(
            Psi(below + skip, width, config.width)
            for below, skip, width in zip(coarse, skips, widths, strict=True)
        )
        self.paint = nn.Conv2d(widths[-1], 4 * config.stride**2, 3, padding=1)
        self.tint = nn.Linear(config.width, 4)  # the part's own colour; the pixels add shading
        self.stride = config.stride
        with torch.no_grad():  # start near flat grey
            for weight in (*self.paint.parameters(), *self.tint.parameters()):
                weight *= 0.1

    def forward(self, features: list[Tensor], style: Tensor) -> Tensor:
        """(N, 4, H, W): logits of red, green, blue and the mask."""
        x = features[-1]
        for level, skip in zip(self.levels, features[-2::-1], strict=True):
            x = level(x, skip, style)
        x = F.pixel_shuffle(self.paint(x).contiguous(), self.stride)
        return x.float() + self.tint(style).float()[..., None, None]


class Generator(nn.Module):
    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        self.encoder = nn.ModuleList(
            nn.Sequential(
                convolution(inputs, outputs, 2 if level else config.stride),
                activation(),
                convolution(outputs, outputs),
                activation(),
            )
            for level, (inputs, outputs) in enumerate(pairwise((3, *config.encoder)))
        )
        widest = config.encoder[-1]
        self.bottleneck = nn.Sequential(convolution(widest, widest), activation())
        self.decoders = nn.ModuleList(Decoder(config, widths) for widths in config.decoders)

    def forward(self, skeleton: Tensor, style: Tensor) -> Layers:
        """From (N, 3, H, W) skeleton images in 0..1 and (N, width) z_a."""
        x, features = (skeleton * 2).contiguous(memory_format=torch.channels_last), []
        for level in self.encoder:
            features.append(x := level(x))
        features[-1] = x + self.bottleneck(x)
        outputs = [decoder(features, style).split(3, dim=1) for decoder in self.decoders]
        colours, logits = zip(*outputs, strict=True)
        return Layers(
            torch.stack(colours, dim=1).sigmoid(),
            3 * torch.cat([torch.zeros_like(logits[0]), *logits], dim=1),
        )
