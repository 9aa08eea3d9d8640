"""What the method needs from a diffusion model. nodes/host/model.py supplies it for ComfyUI."""

from collections.abc import Callable
from typing import Protocol, Self, TypeVar

from torch import Tensor

from ..attention.features import Capture
from ..attention.injection import Injection
from .decoder import Decoder

Result = TypeVar("Result")
# Called after each step with the steps done, the steps in all and the current estimate.
Progress = Callable[[int, int, Tensor], None]


class Denoiser(Protocol):
    def __call__(
        self,
        x: Tensor,
        sigma: float,
        guidance: float,
        attention: Capture | Injection | None = None,
    ) -> Tensor:
        """Estimate x0 from x = x0 + sigma * noise, under text guidance. Float32, on the CPU."""


class Backbone(Protocol):
    """A model together with its conditioning."""

    @property
    def decoder(self) -> Decoder: ...

    def sigmas(self, steps: int) -> list[float]:
        """Evenly spaced timesteps as noise levels, falling to 0. There may be more than asked."""

    def run(self, work: Callable[[Denoiser], Result], like: Tensor, sigmas: Tensor) -> Result:
        """Call `work` with the model loaded for latents such as `like`."""

    def difference(self, other: Self) -> str | None:
        """What sets the two apart, as a plural noun, or None if they are the same."""


def no_progress(done: int, total: int, estimate: Tensor) -> None:
    pass
