"""Folders of illustrations, read as they look on white paper."""

import re
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageOps

from ...signing.errors import SignSketchError

_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp")
_COLOURED = 60  # the spread between a pixel's channels, out of 255, above which it is an arrow


def list_pictures(folder: Path) -> list[Path]:
    found = sorted(
        path
        for path in folder.iterdir()
        if path.suffix.lower() in _SUFFIXES and not path.name.startswith(".")
    )
    if not found:
        raise SignSketchError(f"{folder} holds no pictures ({', '.join(_SUFFIXES)}).")
    return found


def split_name(path: Path) -> tuple[str, str | None]:
    """The sign's name and, for NAME_start or NAME_end, the pose. ComfyUI's counter is dropped."""
    match = re.fullmatch(r"(.+?)(?:[_-](start|end))?(?:_\d{5}_)?", path.stem)
    assert match
    return match[1], match[2]


def read_picture(path: Path) -> np.ndarray:
    try:
        with Image.open(path) as file:
            image = ImageOps.exif_transpose(file)
    except OSError as error:
        raise SignSketchError(f"{path} cannot be read as a picture: {error}") from error
    if image.mode.startswith("I"):  # 16-bit grey, which Pillow would clip to white
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    paper = Image.new("RGBA", image.size, "white")
    return np.array(Image.alpha_composite(paper, image.convert("RGBA")).convert("RGB"))


def without_arrows(image: np.ndarray) -> np.ndarray:
    """Everything strongly coloured, and its soft edge, takes the paper's colour."""
    coloured = (np.ptp(image, axis=2) > _COLOURED).astype(np.uint8)
    reach = 2 * max(round(max(image.shape) / 500), 1) + 1
    arrows = cv2.dilate(coloured, np.ones((reach, reach), np.uint8)) > 0
    paper = np.median(image[::4, ::4], axis=(0, 1)).astype(np.uint8)
    return np.where(arrows[..., None], paper, image)
