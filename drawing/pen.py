"""Between curves and areas: the few operations that body, arms and head are all drawn with."""

from collections.abc import Iterable

import numpy as np
import shapely
from scipy.ndimage import gaussian_filter1d, label
from shapely.geometry.base import BaseGeometry

from .curves import resample
from .figure import Line
from .hidden import visible_runs


def area(points: np.ndarray) -> BaseGeometry:
    """What a closed curve encloses, even if it crosses itself."""
    pieces = shapely.get_parts(shapely.make_valid(shapely.Polygon(points)))
    return shapely.union_all([piece.buffer(0) for piece in pieces])


def wrapped(*points: np.ndarray) -> BaseGeometry:
    return shapely.multipoints(np.vstack(points)).convex_hull


def rounded(shape: BaseGeometry, inner: float, outer: float = 0.0) -> BaseGeometry:
    """The shape with its hollow corners, and its jutting ones, rounded to those radii."""
    return shape.buffer(inner).buffer(-inner - outer).buffer(outer)


def rim(shape: BaseGeometry, step: float) -> np.ndarray:
    """The outline of the shape's largest piece; the last point repeats the first."""
    largest = max(shapely.get_parts(shape), key=lambda piece: piece.area)
    return resample(shapely.get_coordinates(largest.exterior), step)


def within(shape: BaseGeometry, points: np.ndarray) -> np.ndarray:
    shapely.prepare(shape)
    return shapely.contains_xy(shape, points[..., 0], points[..., 1])


def eased(points: np.ndarray, sigma: float) -> np.ndarray:
    """An open curve smoothed over `sigma` samples, with its ends kept in place."""
    reach = min(int(4 * sigma) + 1, len(points) - 1)
    padded = np.pad(points, ((reach, reach), (0, 0)), "reflect", reflect_type="odd")
    return gaussian_filter1d(padded, sigma, axis=0)[reach : reach + len(points)]


def kept(
    points: np.ndarray, keep: np.ndarray, shortest: float, weight: float = 1.0, detail: int = 0
) -> list[Line]:
    """The stretches of a curve where `keep` holds, without crumbs."""
    return [Line(run, weight, detail=detail) for run in visible_runs(points, keep, shortest)]


def without(lines: Iterable[Line], shape: BaseGeometry) -> tuple[Line, ...]:
    """What lies outside a shape."""
    left = []
    for line in lines:
        inside = within(shape, line.points)
        left += kept(line.points, ~inside, 8, line.weight, line.detail) if inside.any() else [line]
    return tuple(left)


def apart(points: np.ndarray, shape: BaseGeometry, gap: float) -> np.ndarray:
    """False on stretches that barely peep out from behind a shape, and would double its outline."""
    far = ~within(shape.buffer(gap, quad_segs=2), points)
    runs, count = label(~within(shape, points))
    shares = np.bincount(runs, far, count + 1) / np.maximum(np.bincount(runs), 1)
    return (shares > 0.12)[runs] | (runs == 0)


def ellipse(
    centre: np.ndarray, first: np.ndarray, second: np.ndarray, start: float = 0, end: float = 360
) -> np.ndarray:
    """An arc between two angles in degrees, turning from the first half-axis to the second."""
    angles = np.radians(np.linspace(start, end, int(abs(end - start) / 7.5) + 2))[:, None]
    return centre + np.cos(angles) * first + np.sin(angles) * second


def bowed(start: np.ndarray, pull: np.ndarray, end: np.ndarray, count: int = 24) -> np.ndarray:
    """The parabola from `start` to `end` whose tangents meet at `pull`."""
    t = np.linspace(0, 1, count)[:, None]
    return (1 - t) ** 2 * start + 2 * t * (1 - t) * pull + t**2 * end
