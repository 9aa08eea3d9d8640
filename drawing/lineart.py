"""Line art from a picture, with the background removed and the fingers restored if it is posed."""

from dataclasses import replace
from pathlib import Path
from typing import Literal

import cv2
import numpy as np
import shapely

from ..signing import models
from ..signing.errors import SignSketchError
from ..signing.keyframe import CANVAS, KeyFrame
from ..signing.landmarks import SIDES, WRIST
from ..signing.masks import PartMasks, part_masks
from ..signing.masks_colour import grow, to_lab
from ..signing.masks_shapes import fill

LineartMethod = Literal["learned", "learned coarse", "filter"]
LINEART_METHODS: tuple[LineartMethod, ...] = ("learned", "learned coarse", "filter")
WEIGHTS = {"learned": "sk_model.pth", "learned coarse": "sk_model2.pth"}
_LARGEST = 1024  # the network needs about 1 GB at this size, so larger pictures are reduced
_STROKE = 2.8  # the width of a restored contour, in canvas pixels


def lineart_edges(
    image: np.ndarray,
    method: LineartMethod,
    *,
    folder: Path | None = None,
    download: bool = True,
    key: KeyFrame | None = None,
    masks: PartMasks | None = None,
    device: str = "cpu",
) -> np.ndarray:
    """(H, W, 3) uint8 RGB to (H, W) float32, in which 1 is paper and 0 is line.

    With `key`, the image must show that key frame's crop, at any size.
    """
    if method not in LINEART_METHODS:
        raise SignSketchError(
            f"Unknown line-art method {method!r}: choose one of {', '.join(LINEART_METHODS)}."
        )
    height, width = image.shape[:2]
    if key is not None and abs(height - width) > 0.02 * max(height, width):
        raise SignSketchError(
            f"The picture is {width}x{height}, but a sign's crop is square, so the pose would not "
            "fit it. Use the sign's own frames, or leave the sign out."
        )
    if method == "filter":
        lines = _filtered(image)
    else:
        path = (folder or models.folder()) / WEIGHTS[method]
        lines = _learned(image, path, download, device)
    if key is not None:
        lines = _with_fingers(_without_background(lines, key, masks or part_masks(key)), key)
    return np.clip(lines, 0, 1).astype(np.float32)


def _learned(image: np.ndarray, path: Path, download: bool, device: str) -> np.ndarray:
    from .lineart_network import load_network, run_network  # imports torch

    height, width = image.shape[:2]
    scale = min(1.0, _LARGEST / max(height, width))
    size = (max(round(width * scale), 1), max(round(height * scale), 1))
    small = cv2.resize(image, size, interpolation=cv2.INTER_AREA)
    lines = run_network(load_network(path, download), small, device)
    return cv2.resize(lines, (width, height), interpolation=cv2.INTER_CUBIC)


def _filtered(image: np.ndarray) -> np.ndarray:
    """A difference of Gaussians on lightness, and edges of hue, which lightness alone misses."""
    sigma = max(0.7, max(image.shape[:2]) / 560)
    lab = to_lab(cv2.bilateralFilter(image, 7, 20, 2 * sigma))
    near, far = (cv2.GaussianBlur(lab, (0, 0), sigma * factor) for factor in (1, 1.7))
    # Relative to the lightness around, so that dark skin and dark clothes keep their lines.
    valleys = (far[..., 0] - near[..., 0]) / (far[..., 0] + 25)
    slopes = np.dstack([cv2.Sobel(near, -1, dx, 1 - dx, scale=1 / 8)[..., 1:] for dx in (0, 1)])
    slope = np.linalg.norm(slopes, axis=2)
    crests = (slope - cv2.GaussianBlur(slope, (0, 0), 1.5 * sigma)) * sigma
    return 1 - np.clip(np.maximum((valleys - 0.006) / 0.016, (crests - 0.5) / 0.8), 0, 1)


def _resized(picture: np.ndarray, like: np.ndarray) -> np.ndarray:
    return cv2.resize(picture.astype(np.float32), like.shape[::-1], interpolation=cv2.INTER_AREA)


def _without_background(lines: np.ndarray, key: KeyFrame, masks: PartMasks) -> np.ndarray:
    left, top, right, bottom = key.bounds
    picture = np.array([(left, top), (right, top), (right, bottom), (left, bottom)])
    keep = grow(masks.person, 2 * _STROKE) & fill(masks.person.shape, picture)
    # Where the signer has the wall's colour, only the mask knows the outline.
    inside = masks.person | ~fill(masks.person.shape, picture)
    outline = masks.person & ~grow(inside, -0.8 * _STROKE) & ~masks.hands[0] & ~masks.hands[1]
    return 1 - np.maximum((1 - lines) * _resized(keep, lines), _resized(outline, lines))


def _with_fingers(lines: np.ndarray, key: KeyFrame) -> np.ndarray:
    """Within each hand, its drawn contours replace the picture's lines, which are often lost."""
    from .hand.contours import draw_hand

    paper, cleared = np.full((CANVAS, CANVAS), 255, np.uint8), np.zeros((CANVAS, CANVAS), bool)
    for side in sorted(SIDES, key=lambda side: -key.pose[WRIST[side], 2]):
        hand = draw_hand(replace(key, restored={}), side)  # just where the picture has it
        if hand is None:
            continue
        covered = np.zeros_like(cleared)
        for piece in shapely.get_parts(hand.silhouette):
            outer, *holes = (shapely.get_coordinates(ring) for ring in shapely.get_rings(piece))
            covered |= fill(paper.shape, outer) & ~fill(paper.shape, *holes)
        paper[covered] = 255
        cleared |= grow(covered, 1.5 * _STROKE)
        for line in hand.lines:
            if line.detail <= 1:
                points = np.round((line.points - 0.5) * 16).astype(np.int32)
                width = max(round(_STROKE * line.weight * 0.8), 1)
                cv2.polylines(paper, [points], line.closed, 0, width, cv2.LINE_AA, 4)
    return np.minimum(1 - (1 - lines) * _resized(~cleared, lines), _resized(paper / 255, lines))
