"""The shape of each kind of mark."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from ..curves import circle, distances, length, perpendicular, points_at, spread, through, unit
from ..scene import Layer, Shape, outline
from ..style import PAPER, ArrowStyle
from .mark import RINGS, Mark

SHAFT = 12.0  # canvas pixels, for a signer of the usual size
HALO = 3.0
STAR = 1.45  # its radius, in shaft widths
_HEAD_LENGTH, _HEAD_WIDTH = 3.1, 3.1  # in shaft widths
_NOTHING = shapely.Polygon()


def marks_layer(
    marks: Iterable[Mark], arrow: ArrowStyle, scale: float, spared: BaseGeometry = _NOTHING
) -> Layer:
    """Each mark as one outline on its white halo. A star's halo leaves the `spared` line whole."""
    width = SHAFT * scale * arrow.width
    halos, bodies = [], []
    for mark in marks:
        area = mark_area(mark, width, arrow.look == "thin")
        if not (paths := outline(area, 0.25)):
            continue
        edge = 0.26 * width if arrow.look == "outline" else 0.0
        blank = outline(_blank(mark, area, spared, scale), 0.25)
        halos += [Shape(blank, PAPER, PAPER, 2 * HALO * scale + edge)] if blank else []
        bodies.append(
            Shape(paths, PAPER, arrow.colour, edge) if edge else Shape(paths, arrow.colour)
        )
    return Layer("Marks", (*halos, *bodies))


def marks_cover(
    marks: Iterable[Mark], arrow: ArrowStyle, scale: float, spared: BaseGeometry = _NOTHING
) -> BaseGeometry:
    """What the marks and their halos hide."""
    width, thin = SHAFT * scale * arrow.width, arrow.look == "thin"
    areas = [_blank(mark, mark_area(mark, width, thin), spared, scale) for mark in marks]
    return shapely.union_all(areas).buffer(HALO * scale, quad_segs=2)


def _blank(mark: Mark, area: BaseGeometry, spared: BaseGeometry, scale: float) -> BaseGeometry:
    """What the halo surrounds. Between a star's points, a line behind it would show as specks."""
    if mark.kind != "contact":
        return area
    disc = area | area.centroid.buffer(0.8 * shapely.minimum_bounding_radius(area))
    return disc - spared.buffer(2 * HALO * scale, quad_segs=2)


def second_head(mark: Mark, scale: float) -> Mark:
    """The mark that, lying on a straight tapered arrow, doubles its head."""
    tail, tip = np.array(mark.points)[[0, -1]]
    back = unit(tail - tip) * SHAFT * scale * _HEAD_LENGTH * (1.0 if mark.kind == "toward" else 0.7)
    return replace(mark, points=(tuple(tail), tuple(tip + back)))


def mark_curve(mark: Mark) -> np.ndarray:
    """The mark's centre line. A ring's begins and ends at its last point."""
    points = np.array(mark.points)
    points = points[np.append(True, np.diff(distances(points)) > 0.5)]
    if mark.kind == "contact" or len(points) == 1:
        return points[[-1, -1]]
    if mark.kind not in RINGS:
        return through(points)
    if len(points) == 2:  # a diameter, run clockwise
        centre = points.mean(axis=0)
        spoke = points[1] - centre
        return centre + circle(np.zeros(2), 1) @ np.array([spoke, perpendicular(spoke)])
    return through(np.roll(points, 1, axis=0), closed=True)


def mark_area(mark: Mark, width: float, thin: bool = False) -> BaseGeometry:
    curve = mark_curve(mark)
    total = length(curve)
    if mark.kind == "contact":
        return _star(curve[-1], STAR * width)
    if total < 1:
        return shapely.Polygon()
    slim = 0.45 if thin else 1.0
    if mark.kind == "wiggle":
        return _zigzag(curve, width, 0.55 * width * slim**0.5)
    if mark.kind == "bar":
        return shapely.LineString(curve).buffer(0.45 * width * slim, cap_style="flat")

    heads = 2 if mark.kind in ("double", "double_ring") else 1
    tail_head = mark.kind == "both_ways"
    # Widths at the tail and at the head, and the head's size. Nearer is wider.
    tail, neck, head = {
        "toward": (0.15, 2.0, 1.35),
        "away": (2.3, 0.4, 0.85),
        "both_ways": (0.9, 0.9, 0.92),
        "twist": (0.3, 1.0, 0.9),
        "ring": (0.5, 0.9, 1.05),
        "double_ring": (0.5, 0.9, 1.0),
    }.get(mark.kind, (0.8, 1.0, 1.0))
    size = width * head * (0.8 if thin else 1)
    size = min(size, total / (_HEAD_LENGTH * (heads + tail_head + 0.5)))
    reach = _HEAD_LENGTH * size * (0.9 if mark.kind == "toward" else 1)
    tips = [total - 0.8 * reach * index for index in range(heads)]
    pieces = [_head(curve, tip, tip - reach, size) for tip in tips]
    first = min(0.9 * width, 0.1 * total) if mark.kind in RINGS else 0.0
    if tail_head:
        pieces.append(_head(curve, 0, reach, size))
        first = 0.6 * reach
    shaft = spread(curve, 60, first / total, (total - 0.62 * reach) / total)
    widths = np.linspace(tail, neck, len(shaft)) * min(width, 1.25 * size) * slim
    widths[-1] = min(widths[-1], 0.9 * size)  # so that it ends inside the head
    return shapely.union_all([_ribbon(shaft, widths, total - 0.85 * reach - first), *pieces])


def _head(curve: np.ndarray, tip_at: float, base_at: float, size: float) -> BaseGeometry:
    tip, base = points_at(curve, np.array([tip_at, base_at]))
    wing = perpendicular(unit(tip - base)) * _HEAD_WIDTH * size / 2
    notch = base + 0.12 * (tip - base)
    return shapely.make_valid(shapely.Polygon([tip, base + wing, notch, base - wing]))


def _ribbon(curve: np.ndarray, widths: np.ndarray, narrow_from: float) -> BaseGeometry:
    widths = np.where(distances(curve) > narrow_from, np.minimum(widths, widths[-1]), widths)
    offset = perpendicular(unit(np.gradient(curve, axis=0))) * widths[:, None] / 2
    left, right = curve + offset, curve - offset
    whole = shapely.Polygon(np.vstack([left, right[::-1]]))
    if whole.is_valid:
        return whole
    quads = np.stack([left[:-1], left[1:], right[1:], right[:-1]], axis=1)
    return shapely.union_all(shapely.convex_hull(shapely.multipoints(quads)))


def _zigzag(curve: np.ndarray, height: float, width: float) -> BaseGeometry:
    teeth = max(round(length(curve) / (1.25 * height)), 4)
    points = spread(curve, teeth + 1)
    swing = 0.7 * height * (-1.0) ** np.arange(teeth + 1)
    points = points + perpendicular(unit(np.gradient(points, axis=0))) * swing[:, None]
    return shapely.LineString(points).buffer(width / 2, cap_style="flat", join_style="mitre")


def _star(centre: np.ndarray, radius: float) -> BaseGeometry:
    spokes = circle(np.zeros(2), radius, 12)[:-1, ::-1]
    spokes[1::2] *= 0.45
    return shapely.Polygon(centre + spokes)
