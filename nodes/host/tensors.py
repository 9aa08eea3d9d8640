"""IMAGE and MASK tensors as the uint8 and boolean arrays that the pack works on, and back."""

from collections.abc import Sequence

import cv2
import numpy as np
import torch

from ...signing.errors import SignSketchError

EMPTY_MASK_SHAPE = (64, 64)  # what Load Image gives for a picture with no alpha channel


def to_rgb(image: torch.Tensor) -> np.ndarray:
    """One (H, W) or (H, W, C) picture as uint8 RGB, with any transparency shown over white."""
    pixels = image.detach().float().clamp(0, 1)
    if pixels.ndim == 2:
        pixels = pixels[..., None]
    if pixels.shape[-1] in (2, 4):
        alpha = pixels[..., -1:]
        pixels = pixels[..., :-1] * alpha + (1 - alpha)
    return (pixels * 255).round().byte().expand(-1, -1, 3).contiguous().cpu().numpy()


def one_picture(images: torch.Tensor, name: str) -> np.ndarray:
    """The only picture of a batch on the input `name`, as uint8 RGB."""
    if len(images) != 1:
        raise SignSketchError(
            f"The input '{name}' takes one picture, not a batch of {len(images)}."
        )
    return to_rgb(images[0])


def to_image(pictures: Sequence[np.ndarray]) -> torch.Tensor:
    """Equally sized uint8 pictures, grey, RGB or RGBA, as an IMAGE batch."""
    batch = torch.from_numpy(np.stack(pictures)).float().div_(255)
    return batch[..., None].repeat(1, 1, 1, 3) if batch.ndim == 3 else batch


def to_mask(masks: Sequence[np.ndarray]) -> torch.Tensor:
    """Equally sized arrays, boolean or in 0..1, as a MASK batch."""
    return torch.from_numpy(np.stack(masks).astype(np.float32))


def from_mask(mask: torch.Tensor | None, size: tuple[int, int]) -> np.ndarray | None:
    """A MASK as (B, height, width) floats for a (width, height) size; None for "no mask"."""
    if mask is None or (tuple(mask.shape[-2:]) == EMPTY_MASK_SHAPE and not mask.any()):
        return None
    planes = mask.detach().float().cpu().reshape(-1, *mask.shape[-2:]).numpy()
    return np.stack([cv2.resize(plane, size) for plane in planes])
