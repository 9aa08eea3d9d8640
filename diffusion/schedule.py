"""The noise levels that inversion and sampling share, and the DDPM step between them."""

from dataclasses import dataclass

from torch import Tensor

from ..signing.errors import SignSketchError
from .backbone import Backbone

STEPS = 100
SKIP = 30


@dataclass(frozen=True)
class Schedule:
    """Step i leads from sigmas[i] to sigmas[i + 1]; step 0 is the noisiest that is run."""

    steps: int
    skip: int
    sigmas: tuple[float, ...]

    @classmethod
    def of(cls, backbone: Backbone, steps: int, skip: int) -> "Schedule":
        if not 0 <= skip < steps:
            raise SignSketchError(f"Skipping {skip} of {steps} steps leaves none to run.")
        return cls(steps, skip, tuple(backbone.sigmas(steps)[-(steps - skip + 1) :]))

    def __len__(self) -> int:
        return len(self.sigmas) - 1

    def __str__(self) -> str:
        return f"{self.steps} steps, {self.skip} skipped, from sigma {self.sigmas[0]:.4g}"

    def mean_step(self, step: int, x: Tensor, denoised: Tensor) -> Tensor:
        """The mean of the DDPM posterior (eta 1) at the next level."""
        ratio = (self.sigmas[step + 1] / self.sigmas[step]) ** 2
        return ratio * x + (1 - ratio) * denoised
