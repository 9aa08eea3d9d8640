"""Following one hand from frame to frame."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import cv2
import numpy as np

from ..keyframe import Crop
from ..landmarkers import Landmarkers
from ..landmarks import INDEX, PINKY, SHOULDER, WRIST
from ..signer import body_size
from .reading import Reading, Region, search

HANGING = 1.35  # this many shoulder widths below the shoulders, a hand is at rest
_UNCHANGED = 7  # grey levels, in a thumbnail of the hand
_RECHECK = 6  # frames between searches for a hand that looks like the other one, or is only guessed


@dataclass(frozen=True, eq=False)
class Sighting:
    reading: Reading
    sharpness: float
    thumbnail: np.ndarray
    arm_end: np.ndarray


class HandFollower:
    def __init__(self, tools: Landmarkers, side: int) -> None:
        self._tools, self._side = tools, side
        self._last: Sighting | None = None
        self._since_search = _RECHECK

    def step(self, image: np.ndarray, pose: np.ndarray) -> Sighting | None:
        """`pose` is (33, 4), with visibility last."""
        side, unit, last = self._side, float(body_size(pose)), self._last
        if last and last.reading.belongs_to(side, pose):
            change = np.abs(_thumbnail(image, last.reading.points) - last.thumbnail).max()
            if change < _UNCHANGED:
                return last
        self._last = None
        self._since_search += 1
        end = pose[[WRIST[side], INDEX[side], PINKY[side]], :2].mean(axis=0)
        outside = (end < -0.1 * unit).any() or (end - 0.1 * unit > image.shape[1::-1]).any()
        if outside or end[1] - pose[SHOULDER, 1].mean() > HANGING * unit:
            return None

        best = None
        for reading in self._readings(image, pose, last, end):
            if reading and reading.belongs_to(side, pose):
                best = best if best and best.belief(side) > reading.belief(side) else reading
                if best.belief(side) > 0.3 or self._since_search in range(1, _RECHECK):
                    break
        if best:
            sharpness = hand_sharpness(image, best.points, unit)
            self._last = Sighting(best, sharpness, _thumbnail(image, best.points), end)
        return self._last

    def _readings(
        self, image: np.ndarray, pose: np.ndarray, last: Sighting | None, end: np.ndarray
    ) -> Iterator[Reading | None]:
        """Cheapest first: where the hand was, where the arm points, then the palm detector."""
        tools, side, unit = self._tools, self._side, float(body_size(pose))
        if last:
            region = Region.of_hand(last.reading.points, unit)
            moved = replace(region, centre=region.centre + end - last.arm_end)
            yield moved.read(tools, image)
        elif pose[WRIST[side], 3] < 0.3 and self._since_search < _RECHECK:
            return
        self._since_search = 0
        if rough := Region.of_arm(pose, side).read(tools, image):
            yield Region.of_hand(rough.points, unit).read(tools, image)
        yield from sorted(search(tools, image, pose, side), key=lambda r: -r.belief(side))


def _middle(hand: np.ndarray) -> np.ndarray:
    return (hand[:, :2].min(axis=0) + hand[:, :2].max(axis=0)) / 2


def _thumbnail(image: np.ndarray, hand: np.ndarray) -> np.ndarray:
    side = 1.3 * float(np.ptp(hand[:, :2], axis=0).max()) + 2
    return Crop.around(_middle(hand), side).cut(image, 32).astype(np.int16)


def hand_sharpness(image: np.ndarray, hand: np.ndarray, unit: float) -> float:
    """The mean gradient on and just around the fingers, at one scale for every hand."""
    crop, size = Crop.around(_middle(hand), 0.8 * unit), 128
    grey = cv2.cvtColor(crop.cut(image, size), cv2.COLOR_RGB2GRAY).astype(np.float32)
    slope = np.hypot(cv2.Sobel(grey, -1, 1, 0), cv2.Sobel(grey, -1, 0, 1))
    hull = cv2.convexHull(((hand[:, :2] - (crop.x, crop.y)) * size / crop.side).astype(np.int32))
    area = cv2.fillConvexPoly(np.zeros((size, size), np.uint8), hull, 1)
    cv2.polylines(area, [hull], True, 1, 14)
    return float(np.sqrt(np.mean(slope[area > 0] ** 2)))
