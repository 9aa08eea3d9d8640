"""Any picture as the VAE should see it: opaque RGB of a workable size, with dark lines."""

from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

from ..signing.errors import SignSketchError

STYLE_FOLDER = Path(__file__).with_name("styles")
LATENT_CELL = 8  # pixels; the stock encoder would crop the remainder and shift every mask


def shipped_styles() -> list[str]:
    return sorted(path.stem for path in STYLE_FOLDER.glob("*.png"))


def prepare_picture(
    image: Tensor, transparency: Tensor | None, size: int, line_art: bool
) -> Tensor:
    """(pictures, height, width, channels) to RGB on white paper, of about `size` squared pixels.

    `transparency` is 1 where the picture is clear, as ComfyUI's loader gives it. A size of 0
    keeps the picture's own. Light `line_art` on a dark or clear ground becomes dark on white.
    """
    colour, alpha = _split_alpha(image, transparency)
    if line_art:
        colour = torch.where(_has_light_lines(colour, alpha), 1 - colour, colour)
    flat = alpha * colour + (1 - alpha)
    height, width = flat.shape[2:]
    scale = size / (height * width) ** 0.5 if size else 1.0
    shape = [max(round(side * scale / LATENT_CELL), 1) * LATENT_CELL for side in (height, width)]
    resized = functional.interpolate(flat, shape, mode="bicubic", antialias=True)
    return resized.clamp(0, 1).movedim(1, 3)


def _split_alpha(image: Tensor, transparency: Tensor | None) -> tuple[Tensor, Tensor]:
    """Colour as (pictures, 3, height, width) and opacity as (pictures, 1, height, width)."""
    planes = (image[:, None] if image.ndim == 3 else image.movedim(3, 1)).to("cpu", torch.float32)
    if planes.shape[1] > 4:
        raise SignSketchError(f"The picture has {planes.shape[1]} channels; at most 4 are read.")
    if planes.shape[1] in (2, 4):
        colour, alpha = planes[:, :-1], planes[:, -1:]
    else:
        colour, alpha = planes, torch.ones_like(planes[:, :1])
    if transparency is not None and transparency.any():
        clear = transparency.reshape(-1, 1, *transparency.shape[-2:]).to(planes)
        clear = functional.interpolate(clear, planes.shape[2:], mode="bilinear", antialias=True)
        alpha = torch.minimum(alpha, 1 - clear)
    return colour.expand(-1, 3, -1, -1), alpha


def _has_light_lines(colour: Tensor, alpha: Tensor) -> Tensor:
    """(pictures, 1, 1, 1). Lines cover less than their ground does."""
    grey = colour.mean(1, keepdim=True)
    on_white = (alpha * grey + 1 - alpha).flatten(1)
    dark_ground = on_white.median(1).values < 0.5
    invisible_on_white = (on_white.amin(1) > 0.9) & (alpha.flatten(1).amin(1) < 0.5)
    return (dark_ground | invisible_on_white)[:, None, None, None]
