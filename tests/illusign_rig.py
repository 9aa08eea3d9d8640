"""The IlluSign nodes on a small model, with few steps, one call each."""

from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import torch

SAME = 1e-4  # relative error that counts as equal
CHANGED = 1e-3  # and as different
IDENTITY = {"gamma": 0.6, "delta": 0.4, "contrast": 1.0, "adain": False}


def error(found, expected):
    return ((found - expected).norm() / expected.norm()).item()


def picture(number, height=8, width=8):
    """A latent with the spread of a real one."""
    return 5 * torch.randn(
        1, 4, height, width, generator=torch.Generator().manual_seed(99 + number)
    )


def box(top, left, bottom, right, size=64):
    mask = torch.zeros(1, size, size)
    mask[:, top:bottom, left:right] = 1
    return mask


@dataclass(frozen=True)
class Rig:
    comfy: Any
    model: Any
    clip: Any
    vae: Any
    positive: Any
    negative: Any

    def but(self, **changes):
        return replace(self, **changes)

    def prompt(self, text):
        return self.comfy.run("CLIPTextEncode", clip=self.clip, text=text)[0]

    def invert(self, latent, **widgets):
        inputs = {"model": self.model, "positive": self.positive, "negative": self.negative}
        inputs |= {"latent": {"samples": latent}, "steps": 4, "skip": 2}
        return self.comfy.run("DDPMInvert", **inputs | widgets)[0]

    def inversions(self, count, **widgets):
        return [self.invert(picture(n), **{"seed": n} | widgets) for n in range(count)]

    def style(self, image, style, edges=None, **widgets):
        inputs = {"image": image, "style": style, "edges": edges}
        return self.comfy.run("StyleInjectKSampler", **inputs | widgets)[0]["samples"]

    def overlay(self, start, end, **widgets):
        inputs = {"start": start, "end": end, "free_steps": 0}
        latent, *rest = self.comfy.run("QueryOverlay", **inputs | widgets)
        return latent["samples"], *rest

    def restyled(self, **widgets):
        """Picture 0 in the style of picture 1, from scratch."""
        return self.style(*self.inversions(2, **widgets))

    @contextmanager
    def counting(self):
        """Yields a list that gets the number of batch rows of each UNet call."""
        rows = []
        unet = self.model.model.diffusion_model
        with unet.register_forward_pre_hook(lambda _, args: rows.append(len(args[0]))):
            yield rows
