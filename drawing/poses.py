"""How two key frames differ, judged from their landmarks alone, so for ink and rasters alike."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from ..signing.hand.pair import unlike
from ..signing.keyframe import CANVAS, KeyFrame
from ..signing.landmarks import (
    ELBOW,
    EYE,
    FINGERTIPS,
    HAND_BONES,
    LEFT,
    MOUTH,
    NOSE,
    PALM,
    SHOULDER,
    SIDES,
    WRIST,
)
from ..signing.masks_shapes import has_hand
from ..signing.movement_contact import share_joined
from ..signing.movement_hand import HandCourse
from ..signing.movement_keys import hand_turn
from ..signing.sign import Sign
from ..signing.stroke_motion import motion_of

SHOULDERS = 340.0  # the usual shoulder width on the canvas, for which all pen sizes are given
# In the face mesh, the corners of the eyes with their brows, of the nose and of the lips.
_FEATURES = ((70, 105, 334, 300, 263, 374, 145, 33), (168, 129, 2, 358), (61, 0, 291, 17))
DIFFERENT = 0.42  # a change of look, in palms, that one pose alone cannot convey
_NODDING = 50  # degrees by which hands turn between two poses that are both needed
_ON_COURSE = 0.12  # shoulder widths
TOUCHING = 0.04  # and those between two outlines that touch


def pen_scale(sign: Sign) -> float:
    """Lines get thinner where a wide sign makes the signer small, or the fingers would clog."""
    return float(np.clip(shoulder_width(sign) / SHOULDERS, 0.7, 1.1))


def shoulder_width(sign: Sign) -> float:
    return sign.track.shoulder_width * CANVAS / sign.crop.side


def signing_sides(sign: Sign) -> tuple[int, ...]:
    return sign.stroke.sides


@dataclass(frozen=True, eq=False)
class Step:
    """A whole sign, or one part of a compound: its frames and the key frames that show it."""

    first: int
    last: int
    start: int  # indices into `Sign.keys`; equal when one pose shows the step
    end: int


def whole_step(sign: Sign) -> Step:
    """The sign as one step, even if it is a compound."""
    whole = Step(sign.stroke.start, sign.stroke.end, 0, len(sign.keys) - 1)
    return _in_the_clear(sign, _surest(sign, whole)) if len(sign.keys) == 2 else whole


def of_step(sign: Sign, step: Step) -> Sign:
    """For a step that is a compound's part, the sign with that part's hands and movement."""
    for stroke, movement, _ in sign.parts if len(sign.movement.parts) > 1 else ():
        if (stroke.start, stroke.end) == (step.first, step.last):
            return replace(sign, stroke=stroke, movement=movement)
    return sign


def hand_course(sign: Sign, step: Step, side: int) -> HandCourse:
    motion = motion_of(sign.track)
    return HandCourse(motion, (motion.sample(step.first), motion.sample(step.last)), side)


def _surest(sign: Sign, step: Step) -> Step:
    """Any moment shows two hands that flutter, rock, or alternate unchanged, so of their two poses
    the one that is more in doubt is left out. The doubt stays, since that pose may have had a
    handshape of its own. So is a pose in which only one of two fluttering hands has another shape.
    A start that only leads into the movement cannot stand for it.
    """
    movement, keys = sign.movement, (sign.keys[step.start], sign.keys[step.end])
    flutters = movement.kind == "local" and movement.local == "wiggle"
    rocks = movement.kind in ("repeat", "circle") and not movement.contacts
    if movement.alternating:
        rocks &= all(change_of_look(*keys, side) < DIFFERENT for side in SIDES)
    turns = (hand_turn(*keys, side) for side in movement.moving)
    rocks &= not all(turn and max(abs(turn.roll), turn.tip) > _NODDING for turn in turns)
    if not (flutters or rocks) or len(movement.moving) < 2:
        return step
    start, end = (float(len(key.doubts)) for key in keys)
    if flutters and len(movement.handshape_changes) == 1:
        start, end = map(_mismatch, keys)
    if end < start:
        return replace(step, start=step.end)
    return replace(step, end=step.start) if start < end and _start_recurs(sign) else step


def _in_the_clear(sign: Sign, step: Step) -> Step:
    """Any moment shows a circle. If it ends at the face or the other hand, which it only passes,
    it would seem to touch there, so the start is drawn, if that is clear and in no more doubt. A
    hand that the user corrected is never left out."""
    movement, start, end = sign.movement, sign.keys[step.start], sign.keys[step.end]
    if movement.kind != "circle" or movement.contacts or movement.handshape_changes:
        return step
    apart = not share_joined(*(hand_course(sign, step, side) for side in SIDES))
    first, last = (
        any(hand_area(key, side).intersects(face_area(key)) for side in movement.moving)
        or (apart and touches_hand(key, LEFT))
        for key in (start.filmed, end.filmed)
    )
    better = last and not first and len(start.doubts) <= len(end.doubts)
    as_read = all(side in end.solid for side in movement.moving)
    return replace(step, end=step.start) if better and as_read and _start_recurs(sign) else step


def _mismatch(key: KeyFrame) -> float:
    """How unlike the two hands' fingers are stretched, in palms."""
    if not all(has_hand(key, side) for side in SIDES):
        return np.inf
    hands = (key.filmed.drawn_hand(side) for side in SIDES)
    left, right = (np.linalg.norm(h[FINGERTIPS, :] - h[0], axis=1) / palm_size(h) for h in hands)
    return float(np.abs(left - right).mean())


def _start_recurs(sign: Sign) -> bool:
    """Whether both hands come by their start again, or were only on their way into the cycle.
    Hands that alternate may do so in turn."""
    places = sign.track.hands[sign.stroke.start : sign.stroke.end + 1, :, :, :2].mean(axis=2)
    gaps = np.linalg.norm(places[len(places) // 3 :] - places[0], axis=2)[:, sign.movement.moving]
    back = gaps < _ON_COURSE * sign.track.shoulder_width
    return bool(back.any(axis=0).all() if sign.movement.alternating else back.all(axis=1).any())


def steps(sign: Sign) -> tuple[Step, ...]:
    if len(sign.movement.parts) < 2:
        return (whole_step(sign),)
    frames = np.array([key.index for key in sign.keys])
    found = []
    for first, last in sign.movement.parts:
        start, end = (int(np.abs(frames - frame).argmin()) for frame in (first, last))
        begins_there = abs(frames[start] - first) <= max(2, 0.25 * (last - first))
        step = Step(first, last, start if begins_there else end, end)
        found.append(_surest(of_step(sign, step), step))
    return tuple(found)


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
