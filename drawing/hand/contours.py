"""A hand as ink: the contours, nails and creases of the hand model, fitted to a key frame."""

from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np
import shapely
from scipy.ndimage import binary_erosion, binary_opening, find_objects, label

from ...signing.hand.fit import fit_hand
from ...signing.hand.model import Surface, hand_model
from ...signing.hand.view import RESOLUTION, View, view_hand
from ...signing.keyframe import CANVAS, KeyFrame
from ...signing.landmarks import ELBOW, INDEX, PINKY, SIDE_NAMES, WRIST
from ...signing.signer import body_size
from ..figure import Line, Part, Region
from ..pen import kept, rim, within
from .fan import fanned
from .strokes import calmed, chain_segments, smooth

# Distances on the hand, in palm lengths.
_CONTOUR_JUMP = 0.075  # two pixels this far apart on the hand have a line between them
_SHORTEST = 0.1
_CROWDED = 0.05  # lines closer than this run together in print
_SLIT, _LONG_SLIT = 0.055, 0.35
_OUTLINE, _INNER = 0.85, 0.6  # weights
# For each kind of curve on the skin: weight, detail, and how squarely it must face the viewer.
_SKIN_LINES = {
    "nail": (0.42, 0, 0.4),
    "palm": (0.42, 1, 0.45),
    "crease": (0.36, 1, 0.75),
    "knuckle": (0.36, 1, 0.6),
    "wrinkle": (0.3, 2, 0.6),
}


def draw_hand(key: KeyFrame, side: int) -> Part | None:
    """None for a hand that was not tracked. The outline is left open at the wrist."""
    if not np.isfinite(key.hands[side]).all():
        return None
    fit = fit_hand(key.drawn_hand(side), side, float(body_size(key.pose)), side in key.restored)
    fit = replace(fit, joints=fanned(fit))
    surface = fit.surface(key.pose[ELBOW[side], :2])
    view = view_hand(surface)
    shape = _silhouette(view)
    lines = tuple(_contours(view, shape, surface.unit))
    beside = shapely.multilinestrings([shapely.LineString(line.points) for line in lines])
    beside = beside.simplify(0.5).buffer(0.7 * _CROWDED * surface.unit, quad_segs=2)
    broadside = abs(fit.rotation[2, 2]) > 0.35  # edge-on, creases are mere scratches
    lines += tuple(
        line
        for line in _skin_lines(view, surface)
        if line.closed or (broadside and within(beside, line.points).mean() < 0.5)
    )
    skin = Region(shape, "skin", _colour(key, view))
    return Part(f"{SIDE_NAMES[side]} hand", shape, lines, (skin,))


def unknown_hand(key: KeyFrame, side: int, forearm: Part, waist: float) -> Part | None:
    """A plain, fingerless shape where an arm ends in a hand that could not be read.

    Inventing fingers would teach a handshape that nobody made.
    """
    wrist, unit = key.pose[WRIST[side], :2], float(body_size(key.pose))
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


def _contours(view: View, shape: shapely.Geometry, unit: float) -> Iterator[Line]:
    """The outline in one stroke, then lighter lines within it, longest first.

    Fingers seen edge-on lie in slivers behind one another; a line that would only thicken one
    already drawn is left out.
    """
    strokes = [
        view.to_picture(np.r_[points, points[:1]] if closed else calmed(points, False))
        for points, closed in chain_segments(view.edges(_CONTOUR_JUMP), _SHORTEST * RESOLUTION)
        if not closed or _encloses(points)
    ]
    edges = shapely.multilinestrings([shapely.LineString(s) for s in strokes]).simplify(0.01 * unit)
    near_edge, gap = edges.buffer(0.04 * unit, quad_segs=2), _CROWDED * unit
    for ring in shapely.get_parts(shape.boundary):
        points = shapely.get_coordinates(ring.segmentize(1 / view.scale))
        wrist = binary_opening(~within(near_edge, points), np.ones(12))
        yield from kept(points, ~wrist, 0, _OUTLINE)

    inside = shape.buffer(-0.012 * unit, quad_segs=2)
    inner = [run for s in strokes for run in kept(s, within(inside, s), 0.03 * unit)]
    taken = shape.boundary.buffer(gap, quad_segs=2)
    for line in sorted(inner, key=lambda line: -len(line.points)):
        crowded = within(taken, line.points)
        adrift = not crowded.any() and len(crowded) < 2 * _SHORTEST * RESOLUTION
        if _closes_a_ring(line, shape, gap):
            yield replace(line, weight=_INNER)
            taken = taken.union(shapely.LineString(line.points).buffer(gap, quad_segs=2))
            continue
        if adrift or (~crowded).sum() < 0.3 * _SHORTEST * RESOLUTION:
            continue
        crowded = binary_opening(crowded, np.ones(int(4 * _CROWDED * RESOLUTION)))
        crowded = binary_erosion(crowded, np.ones(int(2 * _CROWDED * RESOLUTION)), border_value=1)
        for run in kept(line.points, ~crowded, (0.14 if crowded.any() else 0) * unit, _INNER):
            taken = taken.union(shapely.LineString(run.points).buffer(gap, quad_segs=2))
            yield run


def _closes_a_ring(line: Line, shape: shapely.Geometry, gap: float) -> bool:
    """Whether this short line parts two fingertips that touch round a hole."""
    if shapely.LineString(line.points).length > 5 * gap:
        return False
    rings = shapely.get_parts(shape.boundary)
    away = shapely.distance(shapely.points(line.points[[0, -1]])[:, None], rings)
    return bool(away.min(axis=1).max() < gap and np.ptp(away.argmin(axis=1)))


def _silhouette(view: View) -> shapely.Geometry:
    """A long slit between two fingers is closed, to be drawn as one line and not as two that clot.

    The short end of a wedge stays open, or spread fingers would look webbed.
    """
    pad = int(_SLIT * RESOLUTION) | 1
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (pad, pad))
    filled = np.pad(view.on_hand.astype(np.uint8), pad)
    _, slits, boxes, _ = cv2.connectedComponentsWithStats(
        cv2.morphologyEx(filled, cv2.MORPH_BLACKHAT, disc)
    )
    long = np.hypot(boxes[:, 2], boxes[:, 3]) > _LONG_SLIT * RESOLUTION
    filled[long[slits] & (slits > 0)] = 1
    filled = cv2.morphologyEx(filled, cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
    shape = shapely.Polygon()
    for ring in cv2.findContours(filled, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]:
        if _encloses(ring[:, 0]):
            outline = view.to_picture(calmed(ring[:, 0] + 0.5 - pad, closed=True))
            shape = shape.symmetric_difference(shapely.Polygon(outline).buffer(0))
    return shape.simplify(0.05).buffer(1 / view.scale, quad_segs=2)


def _encloses(ring: np.ndarray) -> bool:
    """Whether a loop of view pixels is wide enough to print as a loop, and not as a blot."""
    return cv2.contourArea(ring.astype(np.float32)) > max(0.028 * len(ring), 1.6) * RESOLUTION


def _skin_lines(view: View, surface: Surface) -> Iterator[Line]:
    """Nails and creases, which tell the back of a hand from its palm."""
    model = hand_model()
    corners = surface.vertices[model.curve_corners]  # (curves, points, 3, 3)
    curves = np.einsum("cpk,cpkd->cpd", model.curve_shares, corners)
    places = np.einsum("cpk,cpkd->cpd", model.curve_shares, model.rest[model.curve_corners])
    normals = np.cross(corners[:, :, 1] - corners[:, :, 0], corners[:, :, 2] - corners[:, :, 0])
    normals = (normals / (np.linalg.norm(normals, axis=-1, keepdims=True) + 1e-12)).sum(axis=1)
    facing = normals[:, 2] / np.linalg.norm(normals, axis=1) * (1 if surface.mirrored else -1)
    for kind, curve, place, square in zip(model.curve_kinds, curves, places, facing, strict=True):
        weight, detail, least = _SKIN_LINES[kind]
        if square < least:
            continue
        x, y = np.clip(
            view.from_picture(curve), 0, np.subtract(view.depth.shape[::-1], 1)
        ).T.astype(int)
        shown = np.linalg.norm(view.place[y, x] - place, axis=1) < 0.04
        for (run,) in find_objects(label(shown)[0]):
            if run.stop - run.start >= 0.4 * len(curve):
                closed = kind == "nail" and bool(shown.all())
                points = curve[:-1, :2] if closed else curve[run, :2]
                yield Line(smooth(points, closed, 1.0), weight, closed, detail)


def _colour(key: KeyFrame, view: View) -> tuple[int, int, int]:
    rows, columns = np.nonzero(view.on_hand)
    x, y = np.clip(view.to_picture(np.c_[columns, rows][::7]), 0, CANVAS - 1).T.astype(int)
    red, green, blue = np.median(key.image[y, x], axis=0).astype(int).tolist()
    return red, green, blue
