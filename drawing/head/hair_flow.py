"""Strands that fill a mass of hair evenly, and run as a few given ones do. In centimetres."""

from collections import deque
from collections.abc import Sequence

import cv2
import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from ..curves import length, perpendicular, resample, unit
from ..pen import eased

_CELL, _COARSE = 0.06, 5  # of the grid that holds the free room, and cells to one of the flow's
_STRIDE = 0.3
_REACH = 0.6, 2.5  # over which a guide sets the direction, and where no guide is near
_CLOSEST = 0.62  # the share of their spacing to which strands may converge
_SHARPEST = 0.93  # the cosine of the greatest turn in one stride


def flowing(
    shape: BaseGeometry, guides: Sequence[np.ndarray], drawn: Sequence[np.ndarray], apart: float
) -> list[np.ndarray]:
    """They keep clear of each other and of what is `drawn`, and are about as long as the guides."""
    guides = sorted((resample(guide, _STRIDE) for guide in guides), key=len, reverse=True)
    if shape.is_empty or len(guides[0]) < 3:
        return []
    room = _Room(shape, apart)
    rings = shapely.get_rings(shapely.get_parts(shape.buffer(-0.5, quad_segs=2)))
    rims = [resample(shapely.get_coordinates(ring), _STRIDE) for ring in rings]
    flow = _flow(room, [guide for guide in guides if len(guide) > 2], rims)
    for line in drawn:
        room.take(line, 0.7)
    longest = 1.3 * length(guides[0])
    strands: list[np.ndarray] = []
    waiting = [complex(*point) for curve in (*rims, *guides[::-1]) for point in curve[1::2]]
    seeds: deque[complex] = deque()
    while seeds or waiting:
        seed = seeds.popleft() if seeds else waiting.pop()
        if not room.holds(seed, room.spare):
            continue
        ahead = _traced(room, flow, seed, 1, 0.7 * longest)
        behind = _traced(room, flow, seed, -1, longest - _STRIDE * len(ahead))
        run = np.array([*behind[::-1], seed, *ahead])
        if len(run) * _STRIDE > min(0.3 * longest, 1.7):
            strand = eased(np.column_stack([run.real, run.imag]), 1.2)
            room.take(strand)
            strands.append(strand)
            aside = apart * perpendicular(unit(np.gradient(strand, axis=0)))
            seeds.extend((np.vstack([strand + aside, strand - aside])[1::2] @ (1, 1j)).tolist())
    return strands


class _Room:
    """Where a strand may run (`free`), and where there is enough space to begin one (`spare`)."""

    def __init__(self, shape: BaseGeometry, apart: float) -> None:
        low, high = np.reshape(shape.bounds, (2, 2))
        self.corner, self.apart = complex(*low) - (1 + 1j), apart
        self.free = np.zeros(((high - low + 2) / _CELL).astype(int)[::-1], np.uint8)
        rings = shapely.get_rings(shapely.get_parts(shape.buffer(-0.15, quad_segs=2)))
        cv2.fillPoly(self.free, [self.cells(shapely.get_coordinates(ring)) for ring in rings], 1)
        self.spare = self.free.copy()

    def cells(self, points: np.ndarray) -> np.ndarray:
        return ((points - (self.corner.real, self.corner.imag)) / _CELL).astype(np.int32)

    def cell(self, point: complex) -> tuple[int, int]:
        place = (point - self.corner) / _CELL
        return int(place.imag), int(place.real)

    def holds(self, point: complex, grid: np.ndarray) -> bool:
        row, column = self.cell(point)
        return 0 <= row < len(grid) and 0 <= column < grid.shape[1] and bool(grid[row, column])

    def take(self, line: np.ndarray, berth: float = 1.0) -> None:
        for grid, share in ((self.free, _CLOSEST), (self.spare, 0.78)):
            width = int(2 * berth * share * self.apart / _CELL)
            cv2.polylines(grid, [self.cells(line)], False, 0, width)


def _flow(room: _Room, guides: Sequence[np.ndarray], rims: Sequence[np.ndarray]) -> np.ndarray:
    """Directions as x + iy. Far from any guide, they follow the rims."""
    near, far = (_spread(room, guides, reach) for reach in _REACH)
    return np.exp(0.5j * np.angle(near + 0.03 * far + 0.02 * _spread(room, rims, _REACH[0])))


def _spread(room: _Room, curves: Sequence[np.ndarray], reach: float) -> np.ndarray:
    """Their directions at doubled angles, as a strand has no way round."""
    sums = np.zeros((*(np.array(room.free.shape) // _COARSE + 1), 2), np.float32)
    for curve in curves:
        doubled = (unit(np.gradient(curve, axis=0)) @ (1, 1j)) ** 2
        places = np.clip(room.cells(curve)[:, ::-1] // _COARSE, 0, np.array(sums.shape[:2]) - 1)
        np.add.at(sums, tuple(places.T), np.column_stack([doubled.real, doubled.imag]))
    return cv2.GaussianBlur(sums, (0, 0), reach / _CELL / _COARSE) @ np.array([1, 1j])


def _traced(room: _Room, flow: np.ndarray, point: complex, way: int, most: float) -> list[complex]:
    def along(place: complex) -> complex:
        row, column = room.cell(place)
        return complex(flow[row // _COARSE, column // _COARSE])

    heading, run = way * along(point), list[complex]()
    while len(run) * _STRIDE < most:
        onward = along(point + 0.5 * _STRIDE * heading)
        turn = (onward / heading).real
        heading = onward if turn > 0 else -onward
        point += _STRIDE * heading
        if abs(turn) < _SHARPEST or not room.holds(point, room.free):
            break
        run.append(point)
    return run
