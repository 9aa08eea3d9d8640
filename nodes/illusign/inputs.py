"""The socket and the widgets that the samplers share."""

from comfy_api.latest import io

from ...diffusion.decoder import AUTO
from ...diffusion.sampling import SWAP_GUIDANCE

InversionSocket = io.Custom("DDPM_INVERSION")  # diffusion.inversion.Inversion
MAX_STEPS = 500  # beyond half of the 1,000 timesteps, the grid has no even spacing left


def number(
    name: str, default: float, span: tuple[float, float], tooltip: str, advanced: bool = False
) -> io.Input:
    low, high = span
    return io.Float.Input(
        name, default=default, min=low, max=high, step=0.01, tooltip=tooltip, advanced=advanced
    )


def step(name: str, default: int, tooltip: str, advanced: bool = False) -> io.Input:
    return io.Int.Input(
        name, default=default, min=0, max=MAX_STEPS, tooltip=tooltip, advanced=advanced
    )


def contrast(default: float, advanced: bool = False) -> io.Input:
    tooltip = "Sharpens the attention weights after the softmax. 1 leaves them alone and is faster."
    return number("contrast", default, (0.1, 5), tooltip, advanced)


def swap_guidance() -> io.Input:
    tooltip = (
        "How far to push from the plain prediction towards the edited one. It falls to half over "
        "the run. 1 takes the edited one alone, at half the work."
    )
    return number("swap_guidance", SWAP_GUIDANCE, (0, 20), tooltip)


def layers() -> io.Input:
    tooltip = (
        "The UNet's output blocks whose self-attention is edited, such as 9,10,11 or 6-11. "
        "auto takes the highest resolution that has self-attention."
    )
    return io.String.Input("layers", default=AUTO, tooltip=tooltip, advanced=True)
