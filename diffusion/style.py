"""Style transfer: the picture's queries against the style's keys and values."""

import logging
from dataclasses import dataclass

import torch
from torch import Tensor

from ..attention.features import Features
from ..attention.injection import Injection, WeightedQueries
from .backbone import Denoiser, Progress, no_progress
from .decoder import AUTO
from .inversion import Inversion, check_compatible
from .sampling import SWAP_GUIDANCE, sample

STRUCTURE_STEPS = range(0, 40, 5)


@dataclass(frozen=True)
class StyleSettings:
    """The paper's values. Windows count the steps that are run, and exclude their end."""

    gamma: float = 1.0
    delta: float = 0.5
    contrast: float = 1.67
    swap_guidance: float = SWAP_GUIDANCE
    inject_start: int = 0
    inject_end: int = 70
    adain: bool = True
    adain_start: int = 25
    adain_end: int = 45
    layers: str = AUTO
    # The public code takes keys and values from the structure picture on STRUCTURE_STEPS.
    structure_steps: bool = False


def transfer_style(
    image: Inversion,
    style: Inversion,
    edges: Inversion | None,
    settings: StyleSettings,
    progress: Progress = no_progress,
) -> Tensor:
    """The output follows the structure picture: the edges, or without them the image."""
    if edges is None:
        structure, sources, weights = image, [image], [settings.gamma]
        check_compatible("image", image, {"style": style})
    else:
        structure, sources, weights = edges, [image, edges], [settings.gamma, settings.delta]
        check_compatible("edges", edges, {"image": image, "style": style})
    if any(s is not style and s.settings.seed == style.settings.seed for s in sources):
        logging.warning("The style shares its seed, and so its noise, with the image or the edges.")
    layers = structure.backbone.decoder.select(settings.layers)
    mix = WeightedQueries(tuple(weights))

    def injection_at(denoise: Denoiser, step: int) -> Injection | None:
        if not settings.inject_start <= step < settings.inject_end:
            return None
        context = structure if settings.structure_steps and step in STRUCTURE_STEPS else style
        # The style is read last, so that it is the last to be dropped: the next sign needs it.
        features: dict[Inversion, Features] = {
            each: each.features(denoise, step, layers, in_use=[*sources, style])
            for each in dict.fromkeys([*sources, context])
        }
        queries = tuple(features[source] for source in sources)
        return Injection(layers, queries, mix, features[context], settings.contrast)

    def after_step(step: int, x: Tensor) -> Tensor:
        if settings.adain and settings.adain_start <= step < settings.adain_end:
            return adain(x, style.path[step + 1])
        return x

    return sample(structure, injection_at, settings.swap_guidance, after_step, progress)


def adain(x: Tensor, style: Tensor) -> Tensor:
    """Give each channel of `x` the mean and standard deviation of the style's."""
    std, mean = torch.std_mean(x, dim=(2, 3), keepdim=True)
    style_std, style_mean = torch.std_mean(style, dim=(2, 3), keepdim=True)
    return (x - mean) * (style_std / std.clamp(min=1e-6)) + style_mean
