"""How two key frames differ, judged from their landmarks alone, so for ink and rasters alike."""

from functools import lru_cache

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from ..signing.hand.pair import unlike
from ..signing.keyframe import CANVAS, KeyFrame
from ..signing.landmarks import (
    ELBOW,
    EYE,
    HAND_BONES,
    MOUTH,
    NOSE,
    PALM,
    SHOULDER,
    SIDES,
    WRIST,
)
from ..signing.masks_shapes import has_hand
from ..signing.sign import Sign

SHOULDERS = 340.0  # the usual shoulder width on the canvas, for which all pen sizes are given
# In the face mesh, the corners of the eyes with their brows, of the nose and of the lips.
_FEATURES = ((70, 105, 334, 300, 263, 374, 145, 33), (168, 129, 2, 358), (61, 0, 291, 17))
DIFFERENT = 0.42  # a change of look, in palms, that one pose alone cannot convey
TOUCHING = 0.04  # shoulder widths between two outlines that touch


def pen_scale(sign: Sign) -> float:
    """Lines get thinner where a wide sign makes the signer small, or the fingers would clog."""
    return float(np.clip(shoulder_width(sign) / SHOULDERS, 0.7, 1.1))


def shoulder_width(sign: Sign) -> float:
    return sign.track.shoulder_width * CANVAS / sign.crop.side


def signing_sides(sign: Sign) -> tuple[int, ...]:
    return sign.stroke.sides


def misread(sign: Sign, key: KeyFrame) -> bool:
    """Two moving hands nearly always share a shape, so if they differ, one is probably wrong."""
    both = len(sign.movement.moving) == len(key.solid) == 2
    return both and unlike(np.array([key.solid[side] for side in SIDES]))


def far_side(key: KeyFrame) -> int | None:
    """The side whose shoulder is turned away, if the signer was filmed half from the side."""
    across, _, back = np.subtract(*key.filmed.pose[SHOULDER,]) / key.body_size
    return SIDES[int(back < 0)] if abs(back) > 1 and abs(across) < 0.95 else None


def palm_size(hand: np.ndarray) -> float:
    """Wrist to knuckles, allowing for a palm that is foreshortened."""
    return float(max(np.linalg.norm(hand[9] - hand[0]), 1.45 * np.linalg.norm(hand[5] - hand[17])))


def hand_area(key: KeyFrame, side: int) -> BaseGeometry:
    """Roughly what the hand covers; empty if it was not found."""
    if not has_hand(key, side):
        return shapely.Polygon()
    return _area_of(tuple(map(tuple, key.drawn_hand(side).tolist())))


@lru_cache(maxsize=32)
def _area_of(joints: tuple[tuple[float, ...], ...]) -> BaseGeometry:
    hand = np.array(joints)
    points = hand[:, :2]
    palm = shapely.multipoints(points[[*PALM, 1, 2]]).convex_hull
    bones = shapely.multilinestrings(points[np.array(HAND_BONES)])
    radius = 0.13 * palm_size(hand)
    return palm.buffer(1.3 * radius, quad_segs=3).union(bones.buffer(radius, quad_segs=3))


def touches_hand(key: KeyFrame, side: int) -> bool:
    gap = hand_area(key, side).distance(hand_area(key, 1 - side))  # NaN if either is missing
    return bool(gap < TOUCHING * key.shoulder_width)


def forearm_area(key: KeyFrame, side: int) -> BaseGeometry:
    bone = shapely.LineString(key.pose[[ELBOW[side], WRIST[side]], :2])
    return bone.buffer(0.09 * key.shoulder_width, quad_segs=3)


def face_area(key: KeyFrame) -> BaseGeometry:
    if np.isfinite(key.face).all():
        return shapely.multipoints(key.face[:, :2]).convex_hull
    return shapely.Point(key.pose[NOSE, :2]).buffer(0.27 * key.shoulder_width)


def features_area(key: KeyFrame) -> BaseGeometry:
    """Brows, eyes, nose and mouth, which nothing may be drawn over."""
    if np.isfinite(key.face).all():
        corners = (shapely.multipoints(key.face[feature, :2]) for feature in _FEATURES)
        return shapely.union_all([points.convex_hull for points in corners])
    span, points = key.shoulder_width, key.pose[[NOSE, *EYE, *MOUTH], :2]
    brows = key.pose[EYE, :2] - (0, 0.06 * span)
    return shapely.multipoints(np.vstack([points, brows])).convex_hull.buffer(0.05 * span, 3)


def face_centre(key: KeyFrame) -> np.ndarray:
    return key.pose[[NOSE, *EYE, *MOUTH], :2].mean(axis=0)


def nearness_to_face(key: KeyFrame, side: int) -> float:
    """1 for a hand on the face, falling to 0 at a third of a shoulder width from it."""
    if not has_hand(key, side):
        return 0.0
    gap = face_area(key).distance(shapely.multipoints(key.hands[side, :, :2]))
    return float(np.clip(1.2 - gap / (0.28 * key.shoulder_width), 0, 1))


def body_shift(source: KeyFrame, target: KeyFrame, side: int) -> np.ndarray:
    """What keeps a hand of `source` at its place on the body when drawn on that of `target`."""
    shoulders = (target.pose[SHOULDER, :2] - source.pose[SHOULDER, :2]).mean(axis=0)
    head = face_centre(target) - face_centre(source)
    return shoulders + nearness_to_face(source, side) * (head - shoulders)


def travel(start: KeyFrame, end: KeyFrame, side: int) -> float:
    """How far the hand's joints are from where they were, in palms."""
    if not (has_hand(start, side) and has_hand(end, side)):
        return 0.0
    moves = end.hands[side, :, :2] - start.hands[side, :, :2]
    return float(np.linalg.norm(moves, axis=1).mean() / palm_size(end.hands[side]))


def change_of_look(start: KeyFrame, end: KeyFrame, side: int) -> float:
    """How unlike the hand is filmed, in shape or turn, wherever it lies; in palms."""
    if not (has_hand(start, side) and has_hand(end, side)):
        return 0.0
    start, end = start.filmed, end.filmed
    before, after = (key.drawn_hand(side)[:, :2] @ (1, 1j) for key in (start, end))
    before, after = before - before.mean(), after - after.mean()
    before = before / palm_size(start.drawn_hand(side))
    after = after / palm_size(end.drawn_hand(side))
    slight_turn = np.clip(np.angle(np.vdot(before, after)), -0.45, 0.45)
    return float(np.sort(np.abs(after - before * np.exp(1j * slight_turn)))[-6:].mean())


def hidden_share(area: BaseGeometry, cover: BaseGeometry) -> float:
    return area.intersection(cover).area / area.area if area.area else 0.0
