"""What the pixels say about a hand's landmarks.

The hand's colour is learned on the spot, so any skin tone, light or glove will do. Where other
skin lies behind the hand (face, neck, arm, the other hand), colour says nothing either way.
"""

from dataclasses import dataclass

import cv2
import numpy as np
from scipy.ndimage import gaussian_filter, map_coordinates

from ..keyframe import Crop
from ..landmarks import EAR, ELBOW, FINGERS, NOSE, PALM, SHOULDER, SIDES, WRIST
from ..signer import body_size
from .model import CHAINS

_SIZE = 160
_SPAN = 1.1  # shoulder widths
_PER_UNIT = _SIZE / _SPAN
FINGER = 0.06  # a finger's width in shoulder widths
_BINS = (12, 40, 40)  # lightness counts for little, since fingers shade one another


@dataclass(frozen=True, eq=False)
class Evidence:
    crop: Crop
    vote: np.ndarray  # (_SIZE, _SIZE): 1 surely this hand, -1 surely not, 0 no telling
    either: np.ndarray | None = None  # the same for either hand, and -1 on the head and neck

    def to_patch(self, points: np.ndarray) -> np.ndarray:
        return (points[..., :2] - (self.crop.x, self.crop.y)) * (_SIZE / self.crop.side)

    def from_patch(self, points: np.ndarray) -> np.ndarray:
        return points * (self.crop.side / _SIZE) + (self.crop.x, self.crop.y)

    def at(self, points: np.ndarray) -> np.ndarray:
        x, y = np.moveaxis(self.to_patch(points) - 0.5, -1, 0)
        return map_coordinates(self.vote, [y, x], order=1)

    def on_a_hand(self, points: np.ndarray) -> bool:
        return self.either is not None and Evidence(self.crop, self.either).at(points).min() > 0

    def support(self, hand: np.ndarray) -> float:
        """The mean vote under the outer halves of the fingers."""
        return float(self.at(hand[CHAINS[:, 2:]]).mean())


def gather(image: np.ndarray, pose: np.ndarray, hands: np.ndarray, side: int) -> Evidence:
    """Evidence round one of the two `hands`, which need be only roughly right."""
    crop = Crop.around(hands[side, :, :2].mean(axis=0), _SPAN * float(body_size(pose)))
    blank = Evidence(crop, np.zeros((_SIZE, _SIZE)))
    hand, body = blank.to_patch(hands[side]), blank.to_patch(pose)

    other_skin = np.zeros((_SIZE, _SIZE), np.uint8)
    head, neck = np.nanmean(body[[*EAR, NOSE]], axis=0), body[SHOULDER,].mean(axis=0)
    _line(other_skin, [head - 0.25 * (neck - head), head + 0.3 * (neck - head)], 0.52)
    _line(other_skin, [head, head + 1.1 * (neck - head)], 0.36)
    _line(other_skin, [head + 0.85 * (neck - head)] * 2, 0.56)  # what a neckline may leave bare
    on_head = other_skin > 0
    for arm in SIDES:
        known = np.isfinite(hands[arm]).all()
        wrist = blank.to_patch(hands[arm, 0]) if known else body[WRIST[arm]]
        _line(other_skin, [body[ELBOW[arm]], wrist], 0.24)
        if known and arm != side:
            other_skin |= _paint(blank.to_patch(hands[arm]), 1.8 * FINGER)

    lab = cv2.cvtColor(crop.cut(image, _SIZE), cv2.COLOR_RGB2LAB)
    scaled = (lab - np.array([0, 68, 68])) / (256, 120, 120)
    colours = np.ravel_multi_index(np.moveaxis(scaled * _BINS, -1, 0).astype(int), _BINS, "clip")

    def likelihood(where: np.ndarray) -> np.ndarray:
        counts = np.bincount(colours[where], minlength=np.prod(_BINS)).reshape(_BINS)
        return gaussian_filter(counts / max(where.sum(), 1), (1.0, 0.7, 0.7)).ravel()[colours]

    inside = likelihood(_paint(hand, 0.4 * FINGER) > 0)
    outside = likelihood((_paint(hand, 2.5 * FINGER) | other_skin) == 0)
    vote = (inside - 2 * outside) / (inside + 2 * outside + 1e-4)
    either = np.where(on_head, -1, vote)
    vote[other_skin > 0] = np.minimum(vote[other_skin > 0], 0)
    left, top, right, bottom = blank.to_patch(np.array([(0, 0), image.shape[1::-1]])).ravel()
    rows, columns = np.mgrid[:_SIZE, :_SIZE]
    vote *= (columns >= left) & (columns < right) & (rows >= top) & (rows < bottom)
    return Evidence(crop, vote, either)


def _line(mask: np.ndarray, points: list[np.ndarray] | np.ndarray, width: float) -> None:
    if np.isfinite(points).all():
        path = np.round((np.array(points) - 0.5) * 8).astype(np.int32)
        cv2.polylines(mask, [path], False, 1, max(round(width * _PER_UNIT), 1), shift=3)


def _paint(hand: np.ndarray, width: float) -> np.ndarray:
    mask = np.zeros((_SIZE, _SIZE), np.uint8)
    palm = cv2.convexHull(hand[[*PALM, 1, 2]].astype(np.float32))[:, 0]
    cv2.fillConvexPoly(mask, palm.astype(np.int32), 1)
    _line(mask, np.r_[palm, palm[:1]], 1.3 * width)
    for finger in FINGERS.values():
        _line(mask, hand[finger,], width)
    return mask
