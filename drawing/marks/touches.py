"""Where in a key frame a hand touches the other hand or the head."""

import numpy as np
import shapely
from shapely.affinity import translate
from shapely.geometry.base import BaseGeometry

from ...signing.keyframe import KeyFrame
from ...signing.landmarks import EAR, FINGERTIPS
from ..poses import face_area, face_centre, hand_area, has_hand, hidden_share, palm_size

_NEAR = 0.04  # shoulder widths between two outlines that touch
_IN_FRONT = 0.4  # the share of the face that a hand covers when it is held before it


def touches_hand(key: KeyFrame, side: int) -> bool:
    gap = hand_area(key, side).distance(hand_area(key, 1 - side))  # NaN if either is missing
    return bool(gap < _NEAR * key.shoulder_width)


def head_area(key: KeyFrame) -> BaseGeometry:
    """The face with the top of the forehead and the ears."""
    face, span = face_area(key), key.shoulder_width
    ears = shapely.multipoints(key.pose[EAR, :2]).buffer(0.06 * span, quad_segs=3)
    return shapely.union_all([face, translate(face, 0, -0.12 * span), ears])


def touch_point(key: KeyFrame, side: int) -> np.ndarray | None:
    """The likeliest point of contact; None if the picture shows none."""
    if not has_hand(key, side):
        return None
    own = hand_area(key, side)
    if touches_hand(key, side):
        other = hand_area(key, 1 - side).buffer(1.1 * _NEAR * key.shoulder_width, quad_segs=3)
        return shapely.get_coordinates(own.intersection(other).centroid)[0]
    hand = key.hands[side]
    stretched = np.linalg.norm(hand[FINGERTIPS, :] - hand[0], axis=1) > 1.2 * palm_size(hand)
    stretched[0] = True  # a thumb is never that long
    face, tips = face_area(key), hand[FINGERTIPS, :2][stretched | (stretched.sum() == 1)]
    gaps = shapely.distance(head_area(key), shapely.points(tips))
    if gaps.min() > _NEAR * key.shoulder_width or hidden_share(face, own) > _IN_FRONT:
        return None
    return tips[(3 * gaps + np.linalg.norm(tips - face_centre(key), axis=1)).argmin()]
