"""Filled shapes at sub-pixel positions, drawn large and then averaged down."""

import cv2
import numpy as np

_OVERSAMPLE, _BITS = 2, 4
Colour = tuple[float, float, float]


def _ink(colour: Colour) -> list[float]:
    return [float(level) for level in colour]


class Pen:
    def __init__(self, size: int) -> None:
        self._size = size
        self._canvas = np.zeros((size * _OVERSAMPLE, size * _OVERSAMPLE, 3), np.uint8)

    @staticmethod
    def _fixed(points: np.ndarray) -> np.ndarray:
        # Far-off points are pulled in, since OpenCV's fixed-point numbers would overflow.
        return np.rint((points[..., :2].clip(-2e3, 2e3) * _OVERSAMPLE - 0.5) * 2**_BITS).astype(
            np.int32
        )

    def stroke(self, points: np.ndarray, radius: float, colour: Colour, loop: bool = False) -> None:
        """A line through (N, 2) points, with round ends."""
        width = max(1, round(2 * radius * _OVERSAMPLE))
        cv2.polylines(
            self._canvas, [self._fixed(points)], loop, _ink(colour), width, cv2.LINE_8, _BITS
        )

    def fill(self, points: np.ndarray, colour: Colour) -> None:
        cv2.fillPoly(self._canvas, [self._fixed(points)], _ink(colour), cv2.LINE_8, _BITS)

    def add(self, stamp: np.ndarray, matrix: np.ndarray) -> None:
        """Add an image to the canvas, placed by a 2x3 matrix."""
        size = self._canvas.shape[:2]
        placed = cv2.warpAffine(stamp, matrix * _OVERSAMPLE, size, flags=cv2.INTER_NEAREST)
        cv2.add(self._canvas, placed, dst=self._canvas)

    def picture(self) -> np.ndarray:
        return cv2.resize(self._canvas, (self._size, self._size), interpolation=cv2.INTER_AREA)
