"""Hidden-line removal."""

from collections.abc import Iterable

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from .curves import length, resample
from .figure import Line

_STEP = 1.0  # canvas pixels; a cut is exact to half of this


def sampled(line: Line) -> np.ndarray:
    points = np.asarray(line.points, float)[:, :2]
    points = points[np.isfinite(points).all(axis=1)]
    if len(points) < 2:
        return np.empty((0, 2))
    return resample(np.vstack([points, points[0]]) if line.closed else points, _STEP)


def outside(points: np.ndarray, cover: BaseGeometry) -> np.ndarray:
    shapely.prepare(cover)
    return ~shapely.contains_xy(cover, points[:, 0], points[:, 1])


def outside_all(points: np.ndarray, covers: Iterable[BaseGeometry]) -> np.ndarray:
    visible = np.ones(len(points), bool)
    for cover in covers:
        visible[visible] = outside(points[visible], cover)
    return visible


def uncovered(area: BaseGeometry, covers: Iterable[BaseGeometry]) -> BaseGeometry:
    for cover in covers:
        if shapely.intersects(cover, area):
            area = area.difference(cover)
    return area


def visible_runs(points: np.ndarray, visible: np.ndarray, shortest: float) -> list[np.ndarray]:
    """The visible stretches of a line. Crumbs that a cut leaves behind are dropped, and more
    readily if cut at both ends, since then they join nothing."""
    if visible.all():
        return [points] if len(points) and length(points) > 0.5 else []
    if np.allclose(points[0], points[-1]):  # a closed line's seam is no cut
        seam = -int(visible.argmin())
        points, visible = np.roll(points[:-1], seam, axis=0), np.roll(visible[:-1], seam)
    edges = np.flatnonzero(np.diff(visible, prepend=False, append=False)).reshape(-1, 2)
    return [
        points[first:last]
        for first, last in edges
        if last - first > 1
        and length(points[first:last]) >= shortest * (1.6 if first and last < len(points) else 1)
    ]


def links(
    points: np.ndarray, visible: np.ndarray, shortest: float, ends: BaseGeometry
) -> list[np.ndarray]:
    """The crumbs of a cut line that carry on from the `ends` of others. An outline that changes
    its weight is several lines, and would be left open without them."""
    crumbs = [] if visible.all() else visible_runs(points, visible, 0)
    return [
        run
        for run in crumbs
        if length(run) < shortest and ends.dwithin(shapely.multipoints(run[[0, -1]]), _STEP)
    ]
