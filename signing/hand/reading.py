"""Reading a hand's landmarks from a region of a frame, and telling whose hand it is."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from ..keyframe import Crop
from ..landmarkers import Landmarkers
from ..landmarks import ELBOW, INDEX, PALM, PINKY, RIGHT, WRIST
from ..signer import body_size

INPUT = 224  # the hand network's picture
# Lengths in shoulder widths.
_SMALLEST_REGION = 0.62  # room for a fist to open between two frames
_REACH = 0.35  # how far a hand may lie from where its arm ends


@dataclass(frozen=True, eq=False)
class Reading:
    points: np.ndarray  # (21, 3) in frame pixels
    rightness: float  # the network's belief that it sees a right hand

    def belief(self, side: int) -> float:
        return self.rightness if side == RIGHT else 1 - self.rightness

    def belongs_to(self, side: int, pose: np.ndarray) -> bool:
        """Whether this is a hand of sensible size at the end of this arm, not the other."""
        unit = float(body_size(pose))
        wrist, knuckles = self.points[0, :2], self.points[PALM[1:], :2].mean(axis=0)
        arms = (pose[INDEX, :2] + pose[PINKY, :2]) / 2
        apart = np.linalg.norm([pose[WRIST, :2] - wrist, arms - knuckles], axis=-1).mean(axis=0)
        apart /= unit
        # Where the hands meet, the arms say little and the look of the hand decides.
        nearer = apart[side] < apart[1 - side] + 0.15 * (2 * self.belief(side) - 1)
        size = np.ptp(self.points[:, :2], axis=0).max() / unit
        return bool(nearer and apart[side] < _REACH and 0.1 < size < 1.1)


@dataclass(frozen=True, eq=False)
class Region:
    """A square turned so that the hand in it points up, as the network expects."""

    centre: np.ndarray
    side: float
    angle: float  # of the hand's direction, clockwise from up

    @classmethod
    def of_hand(cls, points: np.ndarray, unit: float) -> "Region":
        heading = points[[5, 9, 9, 13], :2].mean(axis=0) - points[0, :2]
        angle = float(np.arctan2(heading[0], -heading[1]))
        upright = points[:, :2] @ _turn(angle)
        inner = upright[[0, 1, 2, 3, 5, 6, 9, 10, 13, 14, 17, 18]]
        low, high = inner.min(axis=0), inner.max(axis=0)
        middle = (low + high) / 2 - (0, 0.1 * (high - low)[1])
        side = max(2 * (high - low).max(), 2.2 * np.abs(upright - middle).max())
        return cls(middle @ _turn(angle).T, max(float(side), _SMALLEST_REGION * unit), angle)

    @classmethod
    def of_arm(cls, pose: np.ndarray, side: int) -> "Region":
        wrist, knuckles = pose[WRIST[side], :2], pose[[INDEX[side], PINKY[side]], :2].mean(axis=0)
        heading = knuckles - wrist + 0.05 * (wrist - pose[ELBOW[side], :2])
        angle = float(np.arctan2(heading[0], -heading[1]))
        return cls(knuckles, 0.85 * float(body_size(pose)), angle)

    def varied(self, zoom: float, degrees: float) -> "Region":
        return replace(self, side=self.side * zoom, angle=self.angle + np.radians(degrees))

    def axes(self, mirror: bool = False) -> np.ndarray:
        """(3, 3): the patch's directions in the frame, as columns."""
        axes = np.eye(3)
        axes[:2, :2] = _turn(self.angle) * (-1 if mirror else 1, 1)
        return axes

    def _mapping(self, mirror: bool) -> tuple[float, np.ndarray, np.ndarray]:
        step = self.side / INPUT
        axes = step * self.axes(mirror)[:2, :2]
        return step, axes, self.centre - axes @ (INPUT / 2, INPUT / 2)

    def patch(self, image: np.ndarray, mirror: bool = False) -> np.ndarray:
        step, axes, corner = self._mapping(mirror)
        source, origin, shrink = image, np.zeros(2), 1.0
        if step > 2:  # warpAffine does not average
            around = Crop.around(self.centre, 1.42 * self.side)
            source, origin = around.cut(image, 2 * INPUT), np.array([around.x, around.y])
            shrink = around.side / (2 * INPUT)
        matrix = np.c_[axes / shrink, (corner + axes @ (0.5, 0.5) - origin) / shrink - 0.5]
        flags = cv2.WARP_INVERSE_MAP | (cv2.INTER_CUBIC if step < 0.7 else cv2.INTER_LINEAR)
        return cv2.warpAffine(
            source, matrix, (INPUT, INPUT), flags=flags, borderMode=cv2.BORDER_REPLICATE
        )

    def read(self, tools: Landmarkers, image: np.ndarray, mirror: bool = False) -> Reading | None:
        """`mirror` shows the network the mirror image, for a second opinion."""
        step, axes, corner = self._mapping(mirror)
        for points, rightness in tools.aimed_hand.hands(self.patch(image, mirror)):
            placed = np.c_[corner + points[:, :2] @ axes.T, points[:, 2] * step]
            return Reading(placed, 1 - rightness if mirror else rightness)
        return None


def search(tools: Landmarkers, image: np.ndarray, pose: np.ndarray, side: int) -> list[Reading]:
    """The hands that the palm detector finds round the end of an arm."""
    centre = pose[[WRIST[side], INDEX[side], PINKY[side]], :2].mean(axis=0)
    crop, size = Crop.around(centre, float(body_size(pose))), 256
    return [
        Reading(points * (crop.side / size) + (crop.x, crop.y, 0), rightness)
        for points, rightness in tools.any_hands.hands(crop.cut(image, size))
    ]


def _turn(angle: float) -> np.ndarray:
    return np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
