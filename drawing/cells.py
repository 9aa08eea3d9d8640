"""Tiny closed boxes, which a bent arm makes with the flank, are opened.

Lines are sampled at each pixel.
"""

from collections.abc import Sequence

import cv2
import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from .curves import perpendicular, unit
from .overlay import Placed
from .tidy import Inked

_GRAIN = 0.5  # pen widths to a pixel of the picture in which boxes are found
_SHORT = 16.0  # pen widths; a longer line is worth its box
_TINY = 45.0  # pen widths squared


def unboxed(lines: Inked, stack: Sequence[Placed], outline: float, pen: float) -> Inked:
    """Without the stretches of flank that close such a box."""
    arms = [p.part.silhouette for p in stack if p.is_limb and not (p.is_hand or p.light)]
    hands = [p.part.silhouette for p in stack if p.is_hand and not p.light]
    suspects = [
        index
        for index, (placed, line) in enumerate(lines)
        if placed.part.name == "body" and line.width >= outline and len(line.points) < _SHORT * pen
        if _is_flank(line.points, arms, hands, pen)
    ]
    if not suspects:
        return lines
    probes = np.array([_beside(lines[index][1].points, pen) for index in suspects])
    corner, grain = probes.min(axis=(0, 1)) - _SHORT * pen, _GRAIN * pen
    size = (probes.max(axis=(0, 1)) + _SHORT * pen - corner) / grain
    paper = np.ones(size[::-1].astype(int), np.uint8)
    paths = [np.round((line.points[::2] - corner) / grain).astype(np.int32) for _, line in lines]
    cv2.polylines(paper, paths, False, 0, 2)
    _, cells, stats, _ = cv2.connectedComponentsWithStats(paper, connectivity=4)
    tiny = stats[:, cv2.CC_STAT_AREA] * _GRAIN**2 < _TINY
    columns, rows = np.round((probes - corner) / grain).astype(int).T
    boxed = {i for i, hit in zip(suspects, tiny[cells[rows, columns]].T, strict=True) if hit.any()}
    return [line for index, line in enumerate(lines) if index not in boxed]


def _is_flank(
    points: np.ndarray, arms: list[BaseGeometry], hands: list[BaseGeometry], pen: float
) -> bool:
    """Whether a line runs down from an arm to an arm or a hand. A shoulder runs across."""
    top, bottom = sorted(points[[0, -1]], key=lambda point: point[1])
    return bool(
        unit(bottom - top)[1] > 0.8
        and shapely.dwithin(arms, shapely.Point(top), pen).any()
        and shapely.dwithin(arms + hands, shapely.Point(bottom), pen).any()
    )


def _beside(points: np.ndarray, pen: float) -> np.ndarray:
    """(2, 2): a point on either side of a line, low down, where an armpit is widest."""
    across = perpendicular(unit(points[-1] - points[0]))
    return points[points[:, 1].argsort()[3 * len(points) // 4]] + np.outer(
        (-1.2 * pen, 1.2 * pen), across
    )
