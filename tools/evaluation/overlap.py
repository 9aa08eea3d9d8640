"""Hand masks on a sign's canvas, true and drawn, and how far they agree."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import shapely

from ...drawing.figure import Figure
from ...signing.keyframe import CANVAS, Crop
from ...signing.landmarks import SIDE_NAMES, SIDES
from ..synth.clip import SyntheticClip
from ..synth.surface import HAND_LABELS

Overlap = tuple[int, float]  # a hand's side and its intersection over union
_TRUTH_HEIGHT = 960  # the truth is rendered this finely, however small the clip is


def iou(found: np.ndarray, true: np.ndarray) -> float:
    union = np.count_nonzero(found | true)
    return np.count_nonzero(found & true) / union if union else 1.0


def mean_iou(overlaps: Iterable[Overlap]) -> tuple[float, ...]:
    """For left hands, right hands and all hands; NaN where there are none."""
    pairs = list(overlaps)
    groups = ([value for side, value in pairs if side in sides] for sides in ((0,), (1,), SIDES))
    return tuple(float(np.mean(group)) if group else np.nan for group in groups)


def signing_sides(clip: SyntheticClip) -> list[int]:
    return [side for side in SIDES if clip.gesture.hands in (SIDE_NAMES[side], "both")]


def true_hands(clip: SyntheticClip, frame: int, crop: Crop) -> list[np.ndarray]:
    """What is visible of each hand, seen through the crop."""
    width, height = clip.scene.size
    scale = max(_TRUTH_HEIGHT / height, 1)
    scene = replace(clip.scene, size=(round(width * scale), round(height * scale)))
    parts = np.pad(clip.picture(frame, scene).parts, 1)  # a crop repeats the border
    finer = Crop(crop.x * scale + 1, crop.y * scale + 1, crop.side * scale)
    return [finer.cut((parts == label) * np.uint8(255)) > 127 for label in HAND_LABELS]


def drawn_hand(figure: Figure, side: int) -> np.ndarray:
    """The hand's silhouette, less whatever is drawn in front of it."""
    shown = shapely.Polygon()
    for part in figure.parts:
        if part.name == f"{SIDE_NAMES[side]} hand":
            shown = shown.union(part.silhouette)
        elif not shown.is_empty:
            shown = shown.difference(part.silhouette)
    mask = np.zeros((CANVAS, CANVAS), bool)
    if not shown.is_empty:
        left, top, right, bottom = np.clip(shown.bounds, 0, CANVAS - 1).astype(int)
        y, x = np.mgrid[top : bottom + 1, left : right + 1]
        mask[y, x] = shapely.contains_xy(shown, x + 0.5, y + 0.5)
    return mask
