"""Overlay: two illustrations become one, through a choice between their queries."""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from ..attention.injection import Injection
from ..attention.overlay import OverlaidQueries
from ..signing.errors import SignSketchError
from .backbone import Denoiser, Progress, no_progress
from .decoder import AUTO
from .inversion import Inversion, check_compatible
from .sampling import SWAP_GUIDANCE, sample


@dataclass(frozen=True)
class OverlaySettings:
    """The paper's values."""

    quantile: float = 0.1
    composed_steps: int = 50
    free_steps: int = 20
    swap_guidance: float = SWAP_GUIDANCE
    mask_coverage: float = 0.25
    contrast: float = 1.0
    layers: str = AUTO

    def window(self, steps: int) -> range:
        """The composed steps: they end where the free steps, the last of the run, begin."""
        if self.free_steps >= steps:
            raise SignSketchError(
                f"The inversions run {steps} steps, so {self.free_steps} free steps leave none "
                "to compose. Lower free_steps."
            )
        end = steps - self.free_steps
        return range(max(end - self.composed_steps, 0), end)


@dataclass(frozen=True, eq=False)
class Overlay:
    latent: Tensor
    dissimilarity: Tensor  # (pictures, height, width) on the latent's grid, from 0 to 1

    def without(self, skipped: Tensor, start: Inversion) -> "Overlay":
        """With the start illustration back in place for the `skipped` pictures of a batch."""
        if len(skipped) != len(self.latent):
            raise _count_error(len(skipped), len(self.latent))
        latent = torch.where(skipped[:, None, None, None], start.latent, self.latent)
        return Overlay(latent, self.dissimilarity * ~skipped[:, None, None])


def overlay(
    start: Inversion,
    end: Inversion,
    masks: tuple[Tensor | None, Tensor | None],
    style: Inversion | None,
    settings: OverlaySettings,
    progress: Progress = no_progress,
) -> Overlay:
    """`masks` hold each pose's hands and arms, at any size. A style lends keys and values."""
    check_compatible("start", start, {"end": end, "style": style})
    window = settings.window(len(start.schedule))
    layers = start.backbone.decoder.select(settings.layers)
    pictures, _, height, width = start.latent.shape
    start_mask, end_mask = (_one_for_each(mask, pictures) for mask in masks)
    mix = OverlaidQueries(
        (start_mask, end_mask), (height, width), settings.quantile, settings.mask_coverage
    )
    in_use = [start, end] if style is None else [start, end, style]

    def injection_at(denoise: Denoiser, step: int) -> Injection | None:
        if step not in window:
            return None
        first, second, *context = (each.features(denoise, step, layers, in_use) for each in in_use)
        keys = context[0] if context else None
        return Injection(layers, (first, second), mix, keys, settings.contrast)

    latent = sample(start, injection_at, settings.swap_guidance, progress=progress)
    return Overlay(latent, mix.dissimilarity)


def hands_overlap(start: Tensor | None, end: Tensor | None) -> Tensor:
    """For each picture, whether the masks share a pixel. They cover one crop, at any two sizes."""
    masks = [_as_batch(mask) for mask in (start, end)]
    size = [max(mask.shape[axis] for mask in masks) for axis in (1, 2)]
    first, second = (
        functional.adaptive_avg_pool2d(_one_for_each(mask, max(map(len, masks))), size) >= 0.5
        for mask in masks
    )
    return (first & second).flatten(1).any(1)


def _as_batch(mask: Tensor | None) -> Tensor:
    if mask is None or not mask.any():
        return torch.zeros(1, 1, 1)
    return mask.reshape(-1, *mask.shape[-2:]).to("cpu", torch.float32)


def _one_for_each(mask: Tensor | None, pictures: int) -> Tensor:
    batch = _as_batch(mask)
    if len(batch) not in (1, pictures):
        raise _count_error(len(batch), pictures)
    return batch.expand(pictures, -1, -1)


def _count_error(masks: int, pictures: int) -> SignSketchError:
    return SignSketchError(
        f"There are {masks} masks for {pictures} picture(s). Give one each, or one for all."
    )
