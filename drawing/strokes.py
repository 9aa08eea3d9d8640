"""Polylines as pen strokes: Bezier outlines that thin out at their free ends."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely

from .curves import (
    bernstein,
    fit_beziers,
    joined,
    perpendicular,
    resample,
    segments,
    split_at_corners,
    unit,
)
from .scene import Shape

TOLERANCE = 0.5  # canvas pixels between a line and its Bezier path
_TIP = 0.3  # the width at a free end, as a share of the full width
_THIRDS = np.linspace(0, 1, 4)
_AT_THIRDS = bernstein(_THIRDS)
_FROM_THIRDS = np.linalg.inv(_AT_THIRDS)
_SLOPE_AT_THIRDS = np.column_stack([(1 - _THIRDS) ** 2, 2 * _THIRDS * (1 - _THIRDS), _THIRDS**2])


@dataclass(frozen=True, eq=False)
class PenLine:
    points: np.ndarray
    width: float
    colour: str
    dashed: bool = False


def pen_strokes(lines: Sequence[PenLine], taper: bool = True) -> list[Shape]:
    """One shape for each line. An end that meets another line keeps its full width."""
    if not lines:
        return []
    runs = [split_at_corners(resample(line.points, 1.25)) for line in lines]
    fitted = iter(fit_beziers([run for of_line in runs for run in of_line], TOLERANCE))
    shapes = []
    for line, of_line, free in zip(lines, runs, free_ends(lines), strict=True):
        paths = [next(fitted) for _ in of_line]
        if line.dashed or not taper:
            centre = joined(np.concatenate([segments(path) for path in paths]))
            shapes.append(Shape((centre,), None, line.colour, line.width, line.dashed))
        else:
            outlines = (
                _outline(path, line.width, free[0] and i == 0, free[1] and i == len(paths) - 1)
                for i, path in enumerate(paths)
            )
            shapes.append(Shape(tuple(outlines), line.colour))
    return shapes


def free_ends(lines: Sequence[PenLine]) -> np.ndarray:
    """(N, 2): whether each line's first and last point touch no other line."""
    if not lines:
        return np.zeros((0, 2), bool)
    ends = np.array([line.points[[0, -1]] for line in lines])
    tree = shapely.STRtree([shapely.linestrings(line.points) for line in lines])
    reach = np.repeat([0.8 * line.width for line in lines], 2)
    end, other = tree.query(shapely.points(ends.reshape(-1, 2)), "dwithin", distance=reach)
    free = np.ones(2 * len(lines), bool)
    free[end[end // 2 != other]] = False
    closed = np.linalg.norm(ends[:, 0] - ends[:, 1], axis=1) < 0.5
    return free.reshape(-1, 2) & ~closed[:, None]


def _outline(path: np.ndarray, width: float, thin_start: bool, thin_end: bool) -> np.ndarray:
    """Both edges are offset from one centre line, so the width never wobbles."""
    pieces = segments(path)
    points = _AT_THIRDS @ pieces
    tangents = unit(_SLOPE_AT_THIRDS @ np.diff(pieces, axis=1))
    steps = np.linalg.norm(np.diff(points, axis=1), axis=2)
    along = segments(np.append(0, np.cumsum(steps)))
    total = along[-1, -1]
    run_in = max(min(0.42 * total, 11 * width), 1e-6)
    rise = np.ones_like(along)
    if thin_start:
        rise = np.minimum(rise, along / run_in)
    if thin_end:
        rise = np.minimum(rise, (total - along) / run_in)
    radius = width / 2 * (_TIP + (1 - _TIP) * np.sin(rise * np.pi / 2))
    offset = perpendicular(tangents) * radius[..., None]
    left, right = (joined(_FROM_THIRDS @ (points + side * offset)) for side in (1, -1))
    ahead, behind = (4 / 3 * tangents[i, i] * radius[i, i] for i in (-1, 0))
    end_cap = [left[-1] + ahead, right[-1] + ahead]
    start_cap = [right[0] - behind, left[0] - behind, left[0]]
    return np.vstack([left, end_cap, right[::-1], start_cap])
