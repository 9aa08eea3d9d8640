"""Where in a key frame a hand touches the other hand or the head, and the star that says so."""

import numpy as np
import shapely
from scipy.spatial.distance import cdist
from shapely.affinity import translate
from shapely.geometry.base import BaseGeometry

from ...signing.hand.sight import flatness
from ...signing.keyframe import KeyFrame
from ...signing.landmarks import EAR, FINGERTIPS, PALM, RIGHT, SIDES
from ...signing.masks_shapes import has_hand
from ...signing.sign import Sign
from ..curves import circle, unit
from ..poses import (
    TOUCHING,
    face_area,
    face_centre,
    features_area,
    forearm_area,
    hand_area,
    hidden_share,
    palm_size,
    touches_hand,
)
from ..readability import keys_of
from ..steps import Step
from .arrows import HALO, SHAFT, STAR
from .mark import Mark
from .room import Room

_REACH, _ON_HEAD = 0.25, 0.18  # any farther from the touch, a star would name another place
_TOO_DEAR = 0.5
_IN_FRONT = 0.4  # the share of the face that a hand covers when it is held before it


def head_area(key: KeyFrame) -> BaseGeometry:
    """The face with the top of the forehead and the ears."""
    face, span = face_area(key), key.shoulder_width
    return shapely.union_all([face, translate(face, 0, -0.12 * span), _ears(key)])


def touch_point(key: KeyFrame, side: int) -> np.ndarray | None:
    """The likeliest point of contact; None if the picture shows none."""
    if not has_hand(key, side):
        return None
    own = hand_area(key, side)
    if touches_hand(key, side):
        return shapely.get_coordinates(_seam(key, side).centroid)[0]
    hand = key.drawn_hand(side)
    stretched = np.linalg.norm(hand[FINGERTIPS, :] - hand[0], axis=1) > 1.2 * palm_size(hand)
    tucked = stretched[1] and np.linalg.norm(hand[4] - hand[5]) < 0.7 * palm_size(hand)
    stretched[0] = True  # a thumb is never that long
    face, tips = face_area(key), hand[FINGERTIPS, :][stretched | (stretched.sum() == 1)]
    gaps = shapely.distance(head_area(key), shapely.points(tips))
    if flatness(hand) > 0.9 and gaps[:2].min() > 3 * TOUCHING * key.shoulder_width:
        return None  # an open hand touches with its thumb or its index; the others only overlap
    if tucked and gaps[1:].min() < TOUCHING * key.shoulder_width:
        tips, gaps = tips[1:], gaps[1:]  # the thumb only follows where the fingers touch
    if gaps.min() > TOUCHING * key.shoulder_width or hidden_share(face, own) > _IN_FRONT:
        return None
    tip = tips[(3 * gaps + np.linalg.norm(tips[:, :2] - face_centre(key), axis=1)).argmin()]
    return None if _before_face(key, side, tip) else tip[:2]


def _seam(key: KeyFrame, side: int) -> BaseGeometry:
    """The part of a hand that lies against the other."""
    other = hand_area(key, 1 - side).buffer(1.1 * TOUCHING * key.shoulder_width, quad_segs=3)
    return hand_area(key, side).intersection(other)


def _before_face(key: KeyFrame, side: int, tip: np.ndarray) -> bool:
    """Whether a fingertip only overlaps the face: it is nearer the viewer than its palm, which
    faces the viewer too. At the rim of the face it may still touch from the side."""
    hand = key.drawn_hand(side)
    faces_viewer = (
        unit(np.cross(*(hand[[5, 17]] - hand[0])))[2] * (1 if side == RIGHT else -1) < -0.5
    )
    nearer = tip[2] < hand[PALM, 2].mean() - 0.2 * palm_size(hand)
    within = face_area(key).buffer(-0.05 * key.shoulder_width, 2).contains(shapely.Point(tip[:2]))
    return bool(faces_viewer and nearer and within)


def marks_start(sign: Sign, step: Step, mark: Mark) -> bool:
    """Whether a touch belongs to the start pose, whose hand lies much nearer to it."""
    if mark.side is None:
        return False
    place = shapely.Point(mark.points[-1])
    start, end = (hand_area(key, mark.side).distance(place) for key in keys_of(sign, step))
    return bool(end - start > 2 * TOUCHING * sign.end.shoulder_width)


def star(room: Room, side: int, touch: np.ndarray) -> list[Mark]:
    """A star next to a touch; none if it would hide fingers, features or an ear. Hands that lie
    along each other leave no room at the middle of their seam, so it goes to either end."""
    tries = [_star_place(room, side, touch)]
    if tries[0][0] >= _TOO_DEAR and touches_hand(room.end, side):
        rim = shapely.get_coordinates(_seam(room.end, side))
        ends = np.unravel_index(cdist(rim, rim).argmax(), (len(rim),) * 2)
        tries = [_star_place(room, side, rim[end]) for end in ends]
    cost, place = min(tries, key=lambda one: one[0])
    return [room.take("contact", place[None], side)] if cost < _TOO_DEAR else []


def _star_place(room: Room, side: int, touch: np.ndarray) -> tuple[float, np.ndarray]:
    """The best place near a touch, after its cost."""
    end, hands = room.end, room.star_hands
    on_hand = touches_hand(end, side)
    rings = np.linspace(0.03, _REACH if on_hand else _ON_HEAD, 14) * room.span
    offsets = np.vstack([circle(np.zeros(2), radius, 24) for radius in rings])
    places, radius = shapely.points(touch + offsets), (STAR * SHAFT + HALO) * room.scale
    ears = _ears(end).difference(face_area(end))
    kept = shapely.union_all(
        [*hands, features_area(end), ears, *(() if room.apart else room.marks)]
    )
    if on_hand:  # on a wrist, it would name that
        kept = shapely.union_all([kept, *(forearm_area(end, one) for one in SIDES)])
    elif ears.distance(shapely.Point(touch)) < TOUCHING * room.span:
        kept = kept.union(face_area(end))  # or a touch on the ear would read as one on the cheek
    hides = np.clip(1 - shapely.distance(kept, places) / radius, 0, 1)
    # It belongs in the nook between the two that touch, not on the far side of either.
    touched = hands[1 - side] if on_hand else head_area(end)
    own = hands[side].union(forearm_area(end, side)) if on_hand else hands[side]
    astray = np.maximum(*(shapely.distance(area, places) for area in (own, touched)))
    cost = 1.5 * hides + np.linalg.norm(offsets, axis=1) / room.span + (astray > 2 * radius)
    if not on_hand:  # on the skin it names a place; beyond the head, less so
        cost += 0.5 * shapely.distance(face_area(end), places) / room.span
    return float(cost.min()), touch + offsets[cost.argmin()]


def _ears(key: KeyFrame) -> BaseGeometry:
    return shapely.multipoints(key.pose[EAR, :2]).buffer(0.06 * key.shoulder_width, quad_segs=3)
