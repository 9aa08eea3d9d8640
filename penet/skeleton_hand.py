"""A hand in the skeleton image.

Red is relief, green tells the fingers apart, and blue marks the skin of the palm's side.
Nearer bones cover farther ones and are outlined against them.
"""

import cv2
import numpy as np

from ..signing.landmarks import HAND_BONES, PALM, RIGHT
from .pen import Pen

_BONES = np.array(HAND_BONES)
# In palm lengths, for the bones of each finger from the wrist outward.
_RADII = np.outer([1.17, 1.0, 1.0, 0.95, 0.86], [0.13, 0.108, 0.098, 0.088]).ravel()
_RADII[1] = 0.15  # the ball of the thumb
_LENGTHS = np.outer([0.9, 0.95, 1.0, 0.95, 0.78], [0, 0.42, 0.26, 0.22]).ravel()
_GREENS = (125, 95, 65, 35, 5)
_OUTLINE = (70, 0, 0)


def palm_length(hand: np.ndarray, unit: float) -> float:
    """From the picture alone: whichever way a palm turns, one of its spans keeps its length."""
    spans = np.linalg.norm(hand[[0, 0, 0, 5], :2] - hand[[9, 5, 17, 17], :2], axis=1)
    return float(np.clip((spans / (1, 0.98, 0.86, 0.62)).max(), 0.25 * unit, 0.45 * unit))


def draw_hand(pen: Pen, hand: np.ndarray, side: int, unit: float) -> None:
    flat, size = hand[:, :2], palm_length(hand, unit)
    index, little = flat[5] - flat[0], flat[17] - flat[0]
    area = (index[0] * little[1] - index[1] * little[0]) / (0.45 * size**2)
    facing = float(np.clip(-area if side == RIGHT else area, -1, 1))  # 1: the palm is seen
    depth = hand[:, 2] if hand[:, 2].any() else _guess_depth(flat, size, facing)
    vectors = flat[_BONES[:, 1]] - flat[_BONES[:, 0]]
    lengths = np.hypot(*vectors.T) + 1e-6
    directions = vectors / lengths[:, None]
    # A finger that is folded back shows the side that the palm does not.
    blues = 60 + 60 * facing * np.clip(2 * directions @ directions[8], -1, 1)

    layers = [(depth[_BONES[bone]].mean(), bone) for bone in range(len(_BONES)) if bone % 4]
    layers.append((depth[list(PALM)].mean() + 0.15 * size * facing, 0))
    for _, bone in sorted(layers, reverse=True):
        if not bone:
            _draw_palm(pen, flat, size, 60 + 60 * facing)
            continue
        ends, radius = flat[_BONES[bone]], _RADII[bone] * size
        green, blue, tip = _GREENS[bone // 4], blues[bone], bone % 4 == 3
        # The outline keeps off a joint where the finger runs straight on.
        straight = not tip and directions[bone] @ directions[bone + 1] > 0.5
        if bone != 1:
            trim = np.array([[1.0], [-1.0 if straight else 0.0]]) * min(radius, lengths[bone] / 2)
            pen.stroke(ends + trim * directions[bone], radius + 0.6, _OUTLINE)
        pen.stroke(ends, radius - 0.3, (175, green, blue))
        pen.stroke(ends, radius * 0.5, (215 + 20 * (bone % 4 - 1), green, blue))


def _draw_palm(pen: Pen, flat: np.ndarray, size: float, blue: float) -> None:
    heel = flat[0] + 0.3 * (flat[17] - flat[5])
    corners = np.vstack([flat[[*PALM, 1]], heel]).astype(np.float32)
    hull = cv2.convexHull(corners)[:, 0]
    pen.stroke(hull, 0.125 * size + 0.6, _OUTLINE, loop=True)
    pen.stroke(hull, 0.125 * size - 0.3, (165, 50, blue), loop=True)
    pen.stroke(hull, 0.05 * size, (195, 50, blue), loop=True)
    pen.fill(hull, (195, 50, blue))
    middle = hull.mean(axis=0)
    pen.fill(middle + 0.6 * (hull - middle), (215, 50, blue))


def _guess_depth(flat: np.ndarray, size: float, facing: float) -> np.ndarray:
    """Fingers bend to the palm's side, by as much as they are foreshortened."""
    depth = np.zeros(len(flat))
    for (parent, child), length in zip(HAND_BONES, _LENGTHS * size, strict=True):
        hidden = max(length**2 - np.sum((flat[child] - flat[parent]) ** 2), 0) ** 0.5
        depth[child] = depth[parent] - np.copysign(hidden + 0.2 * length, facing)
    return depth
