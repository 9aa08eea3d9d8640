"""A hand as ink: the outline, overlaps and markings of the hand model, fitted to a key frame."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import reduce

import numpy as np
import shapely
from scipy.ndimage import binary_dilation, binary_opening
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from ...signing.hand.fit import fit_hand
from ...signing.keyframe import CANVAS, KeyFrame
from ...signing.landmarks import ELBOW, HAND_BONES, INDEX, PINKY, SIDE_NAMES, WRIST
from ...signing.masks_shapes import has_hand
from ..curves import length, resample
from ..figure import Line, Part, Region
from ..joints import bent
from ..pen import area, kept, rim, rounded, within
from ..scraps import merged
from .blade import bladed
from .lengthened import lengthened, little_finger_matched, thumb_swung_out
from .liberties import bunched, clawed, fanned, forked, opposed, ringed, snug
from .markings import clefts, markings
from .nails import nails
from .nested import nested
from .overlaps import overlaps
from .pieces import PALM, Pieces
from .rolls import clasped, index_apart, knuckled, rolled, thumb_across
from .staggered import staggered
from .strokes import RESOLUTION, calmed, smooth

# Distances on the hand, in palm lengths.
_SHORTEST = 0.1
_CROWDED = 0.05  # lines closer than this run together in print
_SLIT, _LONG_SLIT = 0.05, 0.33
_NARROW = 0.13
_PEN = 2.4  # its width, in points of a stroke
_OUTLINE, INNER = 0.8, 0.58  # weights


def draw_hand(key: KeyFrame, side: int) -> Part | None:
    """None for a hand that was not tracked. The outline is left open at the wrist."""
    if not has_hand(key, side):
        return None
    pieces = hand_pieces(key, side)
    fit = pieces.fit
    shape = _silhouette(pieces)
    inner = tuple(_inner(pieces, shape))
    shape = _calm(shape, inner, fit.unit)
    inner = tuple(_attached(line, shape, fit.unit) for line in inner)
    lines = (*_outline(pieces, shape), *inner)
    beside = shapely.multilinestrings([shapely.LineString(line.points) for line in lines])
    beside = beside.simplify(0.5).buffer(0.6 * _CROWDED * fit.unit, quad_segs=2)
    lines += tuple(
        line
        for line in markings(pieces)
        if within(shape, line.points).all()
        and within(beside, line.points).mean() < 0.4
        and length(line.points) > 0.06 * fit.unit
    )
    lines += (*nails(pieces, shape), *clefts(pieces, shape, inner))
    skin = Region(shape, "skin", _colour(key.filmed, side))
    return Part(f"{SIDE_NAMES[side]} hand", shape, lines, (skin,))


def hand_pieces(key: KeyFrame, side: int) -> Pieces:
    """The hand as it is drawn, with every liberty taken."""
    fit = fit_hand(key.drawn_hand(side), side, key.body_size, side in key.restored)
    # Other hands have no true depth, or are where the user put them. On a turned figure, it is
    # foreshortening that shows a hand to be level.
    if side in key.restored and not key.turn:
        fit = replace(fit, joints=lengthened(fit, key, side))
        fit = replace(fit, joints=little_finger_matched(fit))
        fit = replace(fit, joints=thumb_swung_out(fit))
        if side in key.shapes:  # else the thumb's place is a guess
            fit = replace(fit, joints=bunched(fit))
    rolls: tuple[int, ...] = ()
    if (joints := bladed(fit)) is None and (joints := nested(fit)) is None:
        for liberty in (fanned, forked, clawed, snug, knuckled, ringed, opposed):
            fit = replace(fit, joints=liberty(fit))
        joints, rolls = rolled(replace(fit, joints=staggered(fit)))
        for with_rolls in (thumb_across, clasped, index_apart):
            joints = with_rolls(replace(fit, joints=joints), rolls)
    return Pieces(replace(fit, joints=joints), fit.skin(key.pose[ELBOW[side], :2]), rolls)


def unknown_hand(key: KeyFrame, side: int, forearm: Part, waist: float) -> Part | None:
    """A plain, fingerless shape where an arm ends in a hand that could not be read.

    Inventing fingers would teach a handshape that nobody made.
    """
    wrist, unit = key.pose[WRIST[side], :2], key.body_size
    heading = key.pose[[INDEX[side], PINKY[side]], :2].mean(axis=0) - key.pose[ELBOW[side], :2]
    heading = np.nan_to_num(heading / (np.linalg.norm(heading) + 1e-9))
    palm = shapely.Point(wrist + 0.2 * unit * heading).buffer(0.105 * unit)
    if palm.bounds[3] > waist:
        return None  # it hangs out of the drawing
    shape = palm.union(shapely.Point(wrist).buffer(0.05 * unit)).convex_hull
    points = rim(shape, 1.5)
    lines = kept(points, (points - wrist) @ heading > 0, 3, 0.8, 0)
    colours = [region.colour for region in forearm.regions if region.material == "skin"]
    skin = Region(shape, "skin", colours[0] if colours else (255, 255, 255))
    return Part(f"{SIDE_NAMES[side]} hand", shape, tuple(lines), (skin,))


def _outline(pieces: Pieces, shape: shapely.Geometry) -> Iterator[Line]:
    """It is finer in the narrow gaps between fingers, which it would fill."""
    unit = pieces.fit.unit
    wrist = pieces.wrist.buffer(0.02 * unit)
    gaps = shape.simplify(0.2).buffer(_NARROW * unit / 2, 3).buffer(-(_NARROW / 2 + 0.02) * unit, 3)
    for ring in shapely.get_parts(shape.boundary):
        points = shapely.get_coordinates(ring.segmentize(unit / RESOLUTION))
        left_open = within(wrist, points) & ~pieces.inside(points, 0.03)[:, 1:PALM].any(axis=1)
        # It ends on a finger that lies over the wrist, and does not set out along that as a burr.
        shown = ~binary_dilation(binary_opening(left_open, np.ones(12)), iterations=4)
        for line in kept(points, shown, 0.12 * unit):
            fine = binary_opening(within(gaps, line.points), np.ones(14))
            yield from kept(line.points, binary_dilation(~fine), 0, _OUTLINE)
            yield from kept(line.points, fine, 0, INNER)


def _inner(pieces: Pieces, shape: shapely.Geometry) -> Iterator[Line]:
    """A line that would only thicken one already drawn runs into that, or is left out."""
    unit = pieces.fit.unit
    step, gap = unit / RESOLUTION, _CROWDED * unit
    inside = shape.buffer(-0.012 * unit, quad_segs=2)
    drawn = shapely.get_coordinates(shape.boundary.segmentize(2 * step)) / step
    for line in (run for s in overlaps(pieces) for run in kept(s, within(inside, s), 0.03 * unit)):
        points, tree = line.points / step, KDTree(drawn)
        clear = tree.query(points)[0] > gap / step
        if _closes_a_ring(line, shape, gap):
            runs = [points]
        elif (
            clear.sum() < 3
            or length(line.points) < (2.4 if clear.all() else 0.7) * _SHORTEST * unit
        ):
            continue
        else:
            runs = merged(points, tree, _PEN, 0.3)
        for run in runs:
            if len(runs) == 1 or (tree.query(run)[0] > gap / step).sum() > 5:
                drawn = np.r_[drawn, run]
                yield Line(run * step, INNER)


def _attached(line: Line, shape: shapely.Geometry, unit: float) -> Line:
    """An end just short of the outline is led to it, or the line would float below a web."""
    points = line.points
    for _ in range(2):
        link = shapely.shortest_line(shape.boundary, shapely.Point(points[-1]))
        if link.length < _CROWDED * unit:
            points = bent(points, np.array(link.coords[0]), 0.7)
        points = points[::-1]
    return replace(line, points=points)


def _closes_a_ring(line: Line, shape: shapely.Geometry, gap: float) -> bool:
    """Whether this short line parts two fingertips that touch round a hole."""
    if not 0.8 * gap < length(line.points) < 5 * gap:
        return False
    rings = shapely.get_parts(shape.boundary)
    away = shapely.distance(shapely.points(line.points[[0, -1]])[:, None], rings)
    return bool(away.min(axis=1).max() < gap and np.ptp(away.argmin(axis=1)))


def _silhouette(pieces: Pieces) -> shapely.Geometry:
    """A long slit between two fingers is closed, to be drawn as one line and not as two that clot.

    Its mouth stays a sharp notch, and the short end of a wedge open, or fingers would look webbed.
    """
    unit = pieces.fit.unit
    step, whole = unit / RESOLUTION, shapely.union_all(pieces.shapes)
    radius = _SLIT * unit / 2
    closed = whole.buffer(radius).buffer(-radius, join_style="mitre", mitre_limit=4)
    slits = shapely.get_parts(closed.difference(whole.buffer(step / 4)))
    long = slits[2 * shapely.minimum_bounding_radius(slits) > _LONG_SLIT * unit]
    whole = rounded(shapely.union_all([whole, *shapely.buffer(long, step / 2)]), 0.8 * step)
    # A narrower loop would print as a blot.
    return _enclosed(
        shapely.get_coordinates(ring)
        for ring in shapely.get_rings(shapely.get_parts(whole))
        if shapely.Polygon(ring).area > max(0.025 * unit * ring.length, 0.013 * unit**2)
    )


def _calm(shape: shapely.Geometry, inner: Sequence[Line], unit: float) -> shapely.Geometry:
    """Smoothed, except for the notch where a line parts two fingers."""
    step, rings = unit / RESOLUTION, []
    ends = np.reshape([line.points[[0, -1]] for line in inner], (-1, 2)) / step
    for ring in shapely.get_rings(shapely.get_parts(shape)):
        points = resample(shapely.get_coordinates(ring), step)[:-1] / step
        away = cdist(points, ends).min(axis=1, initial=np.inf)[:, None]
        notch = np.interp(away, (6, 20), (1, 0))
        rings.append(
            step * (notch * smooth(points, True, 0.8) + (1 - notch) * calmed(points, True))
        )
    return _enclosed(rings).simplify(0.05)


def _enclosed(rings: Iterable[np.ndarray]) -> shapely.Geometry:
    return reduce(shapely.symmetric_difference, map(area, rings), shapely.Polygon())


def _colour(key: KeyFrame, side: int) -> tuple[int, int, int]:
    bones = key.hands[side, HAND_BONES, :2].mean(axis=1)
    x, y = np.clip(bones, 0, CANVAS - 1).T.astype(int)
    red, green, blue = np.median(key.image[y, x], axis=0).astype(int).tolist()
    return red, green, blue
