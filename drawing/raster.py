"""Raster pictures of a sign's crop: placing them on the canvas, and marking them."""

from collections.abc import Iterable

import numpy as np
from PIL import Image, ImageDraw

from ..signing.keyframe import CANVAS
from ..signing.sign import Sign
from .marks.arrows import marks_layer
from .marks.mark import Mark
from .poses import pen_scale
from .scene import Layer, Picture, Scene
from .style import ArrowStyle
from .svg import to_pixels

_INSET_PIXELS = 640


def _opened(pixels: np.ndarray) -> Image.Image:
    """Grey, RGB or RGBA pixels as an RGB or RGBA image."""
    image = Image.fromarray(pixels[..., 0] if pixels.shape[2:] == (1,) else pixels)
    return image.convert("RGBA" if image.has_transparency_data else "RGB")


def picture_layer(pixels: np.ndarray) -> Layer:
    return Layer("Picture", (Picture(np.asarray(_opened(pixels)), (0, 0, CANVAS, CANVAS)),))


def round_cutout(pixels: np.ndarray, centre: np.ndarray, radius: float) -> Picture:
    """The part of a picture inside a circle on the canvas."""
    image = _opened(pixels).convert("RGBA")
    box = np.concatenate([centre - radius, centre + radius])
    size = (_INSET_PIXELS, _INSET_PIXELS)
    in_pixels = box * np.tile(image.size, 2) / CANVAS
    part = image.transform(size, Image.Transform.EXTENT, tuple(in_pixels), Image.Resampling.BICUBIC)
    disc, cutout = Image.new("L", size), Image.new("RGBA", size)
    ImageDraw.Draw(disc).ellipse((0, 0, *size), fill=255)
    cutout.paste(part, mask=disc)
    return Picture(np.asarray(cutout), tuple(box))


def mark_image(
    image: np.ndarray, sign: Sign, marks: Iterable[Mark], arrow: ArrowStyle | None = None
) -> np.ndarray:
    """A copy of a picture of the sign's crop, at its own size, with the marks drawn on it."""
    base = _opened(image)
    layer = marks_layer(marks, arrow or ArrowStyle(), pen_scale(sign))
    drawn = Image.fromarray(to_pixels(Scene(CANVAS, CANVAS, (layer,)), base.size, transparent=True))
    return np.array(Image.alpha_composite(base.convert("RGBA"), drawn).convert(base.mode))
