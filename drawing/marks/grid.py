"""The canvas as a coarse grid, with each cell's distance from whatever a mark should avoid."""

from collections.abc import Sequence

import cv2
import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from ...signing.keyframe import CANVAS
from ..figure import Figure
from ..view.course import Course

CELL = 4  # canvas pixels
GRID = CANVAS // CELL


def cells(points: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """(offsets, points) indices into a clearance."""
    own, moves = (values.T.astype(np.float32, order="C") / CELL for values in (points, offsets))
    x, y = np.clip(own[:, None] + moves[..., None], 0, GRID - 1).astype(np.int32)
    return y * GRID + x


def clearance(areas: Sequence[BaseGeometry]) -> np.ndarray | None:
    """For each cell of the canvas, the distance to the nearest of the areas."""
    free = np.ones((GRID, GRID), np.uint8)
    _fill(free, areas, 0)
    return _distances(free)


def line_clearance(figure: Figure) -> np.ndarray | None:
    """The clearance of the lines that show in a figure."""
    free = np.ones((GRID, GRID), np.uint8)
    for part in figure.parts:
        _fill(free, [part.silhouette.buffer(-CELL, quad_segs=1)], 1)
        lines = [(n.points[:, :2] / CELL).astype(np.int32) for n in part.lines if n.detail < 2]
        cv2.polylines(free, lines, False, 0)
    return _distances(free)


def _fill(grid: np.ndarray, areas: Sequence[BaseGeometry], value: int) -> None:
    for polygon in shapely.get_parts(shapely.get_parts(areas)):
        if not polygon.is_empty:
            corners = np.asarray(polygon.exterior.coords) / CELL
            cv2.fillPoly(grid, [corners.astype(np.int32)], value)


def swept(hands: np.ndarray | None, turned: Course | None) -> np.ndarray | None:
    """The clearance of all that a hand passes over, from its (T, 21, 3) frames."""
    if hands is None:
        return None
    if turned:
        hands = turned.of(hands[..., :2], np.linspace(0, 1, len(hands)))
    free = np.ones((GRID, GRID), np.uint8)
    trails = (hands[..., :2] / CELL).swapaxes(0, 1).astype(np.int32, order="C")
    cv2.polylines(free, list(trails), False, 0, 3)
    return _distances(free)


def _distances(free: np.ndarray) -> np.ndarray | None:
    return None if free.all() else CELL * cv2.distanceTransform(free, cv2.DIST_L2, 3).ravel()
