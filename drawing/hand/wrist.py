"""Joining a hand to its forearm, so that one outline runs through the wrist."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely
from scipy.ndimage import binary_closing, binary_dilation, gaussian_filter1d
from scipy.spatial.distance import cdist

from ...signing.keyframe import KeyFrame
from ...signing.landmarks import ELBOW, WRIST
from ...signing.masks_shapes import has_hand
from ..body.arms_facing import nearness
from ..curves import length
from ..figure import Line, Part, Region
from ..pen import area, kept, rim, within, without

# In shoulder widths.
_ZONE = 0.21  # round the wrist, where the joint outline replaces the two separate ones
_JOINT = 0.09  # round the wrist, where the shapes are bridged
_OPENING = 0.04  # half the gap in the outline of a hand that lies before its wrist
_SMOOTHING = 0.06
_DIGIT = 0.042  # a little over half a thumb's width
_SEAM = 0.81  # the weight of the joint's outline, which is inked as the hand's
_STEP = 1.5  # pixels between outline points


def reaches_wrist(forearm: Part, key: KeyFrame, side: int) -> bool:
    """False for an arm that hangs out of the drawing, whose hand would float."""
    near = shapely.Point(_wrist(key, side)).buffer(0.02 * key.body_size)
    return bool(forearm.silhouette.intersects(near))


def wrist_zone(key: KeyFrame, side: int) -> shapely.Polygon:
    return shapely.Point(_wrist(key, side)).buffer(_ZONE * _size(key, side))


def _size(key: KeyFrame, side: int) -> float:
    return key.body_size * nearness(key, side, key.body_size)


def _wrist(key: KeyFrame, side: int) -> np.ndarray:
    wrist = key.drawn_hand(side)[0, :2]
    return wrist if np.isfinite(wrist).all() else key.pose[WRIST[side], :2]


def _digits(key: KeyFrame, side: int) -> shapely.Geometry:
    """Roughly, the thumb and fingers past their roots."""
    if not has_hand(key, side):
        return shapely.Polygon()
    hand = key.drawn_hand(side)
    joints = hand[1:, :2].reshape(5, 4, 2).copy()
    joints[0, 1] = joints[0, 1:3].mean(axis=0)
    return shapely.multilinestrings(joints[:, 1:]).buffer(_DIGIT * _size(key, side), quad_segs=2)


def _without_scraps(outline: Sequence[Line], others: Sequence[Line], least: float) -> list[Line]:
    """Less the short pieces that carry on no other line."""
    ends = np.reshape([line.points[[0, -1]] for line in (*outline, *others)], (-1, 2))
    return [
        line
        for line in outline
        if length(line.points) > least or (cdist(line.points[[0, -1]], ends) < 4 * _STEP).sum() > 2
    ]


def weld(forearm: Part, hand: Part, key: KeyFrame, side: int) -> tuple[Part, Part]:
    """Both parts again, with the lines of the joint given to the hand."""
    unit, wrist = _size(key, side), _wrist(key, side)
    bare, sleeve = (
        shapely.union_all([region.shape for region in forearm.regions if region.material == kind])
        for kind in ("skin", "cloth")
    )
    zone, joint = wrist_zone(key, side), shapely.Point(wrist).buffer(_JOINT * unit)
    if not joint.intersects(bare):
        return forearm, hand

    # The forearm ends in a round cap, which would stick out beside a hand seen edge-on.
    ahead = wrist - key.pose[ELBOW[side], :2]
    if (reach := float(np.linalg.norm(ahead))) > 0.3 * unit:
        line = shapely.LineString([wrist - 0.03 * unit * ahead / reach, wrist + ahead])
        bare = bare.difference(line.buffer(_JOINT * unit, cap_style="flat"))
    heel = hand.silhouette.intersection(shapely.Point(wrist).buffer(0.06 * unit))
    bridge = shapely.union_all([heel, bare.intersection(joint)]).convex_hull
    bridge, digits = bridge.difference(sleeve.buffer(-2)), _digits(key, side)
    both = shapely.union_all([bare, bridge, hand.silhouette])

    points = rim(both, _STEP)[:-1]
    from_wrist = np.linalg.norm(points - wrist, axis=1) / (_ZONE * unit)
    # Fingers that pass the wrist keep their shape, and the arm stays in its cuff.
    free = within(bridge.union(bare).buffer(0.05 * unit), points) & (from_wrist < 0.7)
    on_digit = within(digits, points)
    free &= ~within(sleeve.buffer(0.015 * unit), points) & ~on_digit
    sigma = _SMOOTHING * unit / _STEP
    share = gaussian_filter1d(free.astype(float), sigma / 2.5, mode="wrap")[:, None]
    share *= np.clip(4 * (1 - from_wrist), 0, 1)[:, None]  # so that it meets the lines beyond
    share *= 1 - gaussian_filter1d(on_digit.astype(float), 3, mode="wrap")[:, None]
    unmoved = points.copy()
    points += share * (gaussian_filter1d(points, sigma, axis=0, mode="wrap") - points)

    # The hand keeps its own line wherever the joint would only trace it.
    outlines = [line for line in hand.lines if line.weight >= 0.8]
    own = shapely.multilinestrings([shapely.LineString(line.points) for line in outlines])
    drawn = shapely.multilinestrings([shapely.LineString(line.points) for line in hand.lines])
    shapely.prepare(drawn)
    new = from_wrist < 1
    new[new] = ~shapely.dwithin(drawn, shapely.points(points[new]), 0.3)
    new = (from_wrist < 1) & binary_dilation(new, iterations=4)
    new |= binary_closing(new, np.ones(12))  # so short a piece of its own would be lost
    shown = binary_dilation(new, iterations=2)
    shown &= ~within(sleeve.difference(hand.silhouette).buffer(-0.5), points)
    seams = kept(np.r_[points, points[:1]], np.r_[shown, shown[0]], 3, _SEAM)
    holes = area(rim(both, _STEP)).difference(both).buffer(-0.5).buffer(0.5)
    patch = area(points).intersection(zone).difference(holes).difference(sleeve)
    shape = hand.silhouette.difference(zone.difference(patch).difference(sleeve))
    redrawn = shapely.multipoints(unmoved[new]).buffer(_STEP, quad_segs=2)
    buried = bridge.buffer(0.02 * unit).intersection(both.buffer(-1)).difference(digits)
    replaced = buried.union(redrawn).difference(holes.buffer(2))
    inner = [line for line in hand.lines if line.weight < 0.8]
    # A hand that points at the viewer hides its wrist, and would seem cut off from the arm.
    axis = shapely.LineString([wrist, wrist - ahead]).intersection(bare).difference(sleeve)
    clear = axis.difference(digits.buffer(_OPENING * unit))  # a thumb keeps its root
    if reach and own.difference(replaced).intersects(clear):
        replaced |= axis.buffer(_OPENING * unit).intersection(both.buffer(-3)).difference(digits)
    outer = _without_scraps(without(outlines, replaced), [*seams, *inner], 2 * _OPENING * unit)
    skin_only = zone.difference(sleeve.buffer(1))
    regions = tuple(
        replace(region, shape=region.shape.difference(zone.buffer(-1)).union(patch))
        if region.material == "skin"
        else region
        for region in forearm.regions
    )
    return (
        replace(
            forearm,
            silhouette=shapely.union_all([region.shape for region in regions]),
            lines=without(forearm.lines, skin_only),
            regions=regions,
        ),
        replace(
            hand,
            silhouette=shape,
            lines=(*outer, *seams, *inner),
            regions=(Region(shape, "skin", hand.regions[0].colour),),
        ),
    )
