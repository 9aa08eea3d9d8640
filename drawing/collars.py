"""Collar, neckline and placket behind hands: the strokes that still read as clothes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely
from scipy.sparse.csgraph import connected_components
from shapely.geometry.base import BaseGeometry

from .figure import Line, Part
from .hidden import outside_all, sampled, visible_runs
from .tidy import FINE

_PLAIN = 0.45  # a band, or one of two necklines, is only loose strokes if less of it shows
_STRETCH = 0.22  # but so much of a band in one piece still reads
# In pen widths.
_RUNG, _ADRIFT = (
    6.0,
    12.0,
)  # the least that reads if it joins the figure, and if it joins only limbs
_BESIDE = 3.0  # of which what is this near to one only doubles its outline
_PLACKET, _SHORT = 7.0, 5.0  # the least that reads as one, and the white between it and a hand


def simplified(
    body: Part, limbs: Sequence[BaseGeometry], others: Sequence[BaseGeometry], pen: float
) -> Part:
    """The body with what `limbs` leave of its seams. `others` also hide it, as the head does."""
    outlines = [line for line in body.lines if line.weight >= 1]
    seams = [replace(n, points=sampled(n), closed=False) for n in body.lines if n.weight < 1]
    seams = [seam for seam in seams if len(seam.points) > 1]
    shapes = np.array([shapely.LineString(seam.points) for seam in seams])
    if not shapely.dwithin(shapely.geometrycollections(limbs), shapes, _SHORT * pen).any():
        return body
    clear = [outside_all(seam.points, limbs) for seam in seams]
    bare = [outside_all(seam.points, others) for seam in seams]
    fine = np.array([seam.weight < FINE for seam in seams])
    starts = shapely.get_point(shapes, 0)
    plackets = fine & shapely.dwithin(shapely.multilinestrings(shapes[~fine]), starts, pen / 2)
    # A placket runs down to the next garment, but belongs to the collar that it starts on.
    garments = _groups(np.where(fine, starts, shapes), pen / 2)
    hulls = np.array([shapely.multilinestrings(shapes[g]).convex_hull for g in garments])
    trims = np.array([fine[garment].all() for garment in garments])
    shares = np.array([_share([clear[i][bare[i]] for i in garment]) for garment in garments])
    pieces = []
    for garment, hull, trim, share in zip(garments, hulls, trims, shares, strict=True):
        outdone = (shapely.intersects(hulls, hull) & ~trims & (shares > share)).any()
        in_bits = all(_longest(clear[i] & bare[i]) < _STRETCH * len(bare[i]) for i in garment)
        if share < _PLAIN and (in_bits if trim else outdone):
            continue
        for i in garment:
            points = seams[i].points
            shown = _short_of(points, limbs, pen) if plackets[i] else clear[i]
            pieces += [replace(seams[i], points=run) for run in visible_runs(points, shown, 0)]
    figure = [*others, *(shapely.LineString(line.points) for line in outlines)]
    return replace(body, lines=(*_readable(pieces, limbs, figure, pen), *outlines))


def _short_of(placket: np.ndarray, limbs: Sequence[BaseGeometry], pen: float) -> np.ndarray:
    """Its top, if enough of that is clear. One that ran into a hand would be a stick in it."""
    near = shapely.dwithin(
        shapely.geometrycollections(limbs), shapely.points(placket), _SHORT * pen
    )
    top = ~np.logical_or.accumulate(near)
    return top & (top.all() or top.sum() > _PLACKET * pen)


def _share(masks: Sequence[np.ndarray]) -> float:
    return sum(mask.sum() for mask in masks) / max(sum(map(len, masks)), 1)


def _longest(mask: np.ndarray) -> int:
    return int(np.diff(np.flatnonzero(np.r_[True, ~mask, True])).max()) - 1


def _readable(
    pieces: Sequence[Line],
    limbs: Sequence[BaseGeometry],
    figure: Sequence[BaseGeometry],
    pen: float,
) -> list[Line]:
    """Without the short strokes on a limb, which would close a box or be one more finger."""
    shapes = np.array([shapely.LineString(piece.points) for piece in pieces])
    kept = []
    for group in _groups(shapes, pen / 2):
        strokes = shapely.multilinestrings(shapes[group])
        if shapely.dwithin(figure, strokes, pen).any():
            reads = strokes.length > _RUNG * pen
        else:
            places = shapely.points(shapely.get_coordinates(strokes)[::4])
            apart = ~shapely.dwithin(shapely.geometrycollections(limbs), places, _BESIDE * pen)
            reads = strokes.length * apart.mean() > _ADRIFT * pen
        if reads or not shapely.dwithin(limbs, strokes, 1.5).any():
            kept += [pieces[i] for i in group]
    return kept


def _groups(shapes: np.ndarray, reach: float) -> list[np.ndarray]:
    """The indices of the shapes that hang together."""
    if not len(shapes):
        return []
    count, labels = connected_components(shapely.dwithin(shapes[:, None], shapes, reach))
    return [np.flatnonzero(labels == label) for label in range(count)]
