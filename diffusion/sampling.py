"""The loop that both stages share: replay an inversion while its attention is edited."""

from collections.abc import Callable

import torch
from torch import Tensor

from ..attention.injection import Injection
from .backbone import Denoiser, Progress, no_progress
from .inversion import Inversion

SWAP_GUIDANCE = 3.5


def sample(
    source: Inversion,
    injection_at: Callable[[Denoiser, int], Injection | None],
    swap_guidance: float,
    after_step: Callable[[int, Tensor], Tensor] = lambda step, x: x,
    progress: Progress = no_progress,
) -> Tensor:
    """Start on the source's path and add its residuals. With no edit, the source comes back."""
    schedule, guidance = source.schedule, source.settings.sampling_guidance

    def work(denoise: Denoiser) -> Tensor:
        x = source.path[0]
        for step, strength in enumerate(swap_strengths(swap_guidance, len(schedule))):
            sigma = schedule.sigmas[step]
            injection = injection_at(denoise, step)
            denoised = denoise(x, sigma, guidance, injection)
            if injection is not None and strength != 1:
                plain = denoise(x, sigma, guidance)
                denoised = plain + strength * (denoised - plain)
            x = after_step(step, schedule.mean_step(step, x, denoised) + source.residuals[step])
            progress(step + 1, len(schedule), denoised)
        return x

    return source.backbone.run(work, source.latent, torch.tensor(schedule.sigmas))


def swap_strengths(swap_guidance: float, steps: int) -> list[float]:
    """Falling linearly to half, but not below 1, which is the injected prediction alone."""
    last = max(swap_guidance / 2, min(swap_guidance, 1.0))
    return torch.linspace(swap_guidance, last, steps).tolist()
