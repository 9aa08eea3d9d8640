"""Digits that point at the viewer or away, drawn longer than they look, or they would be toes."""

import numpy as np
import shapely

from ...signing.hand.fit import HandFit
from ...signing.hand.model import CHAINS
from ...signing.hand.sight import straightness, telling_digits, thumb_gaps
from ...signing.keyframe import KeyFrame
from ..curves import unit
from ..poses import face_area, hand_area
from .pieces import PINCH

_SEEN, _MOST = 0.68, 0.3  # the share of a straight digit's length to show, and the most to add
_LITTLE = 0.8  # of the ring finger's length in the picture
_LEVEL = 1, 0.55  # fingers that are lengthened up or down seem to tilt
_NEAR = 0.25  # palms from a fingertip to what it may touch
_DIGITS = np.r_[[(2, 2, 3, 4)], CHAINS[1:]]


def lengthened(fit: HandFit, key: KeyFrame, side: int) -> np.ndarray:
    """The joints. A fingertip stays on its thumb or on the face, and out of the other hand."""
    joints, own = fit.joints.copy(), fit.joints / fit.unit
    out = telling_digits(own) * np.interp(np.r_[1, straightness(own)], (0.8, 0.92), (0, 1))
    free = thumb_gaps(own) > PINCH
    out *= np.r_[free.all(), free]
    if out[1:].min() > 0.5:  # unless its palm is down, a whole hand would seem to stand or curl
        out *= np.interp(fit.rotation[1, 2], (0.3, 0.6), (0, 1))
    ways = unit(own[_DIGITS[:, 3]] - own[_DIGITS[:, 0]])
    alike = (ways @ ways.T > 0.7) * out
    alike[0, 1:] = alike[1:, 0] = 0
    shared = alike @ ways[:, :2] / (alike.sum(axis=1, keepdims=True) + 1e-9)
    short = np.clip(_SEEN - np.linalg.norm(shared, axis=1), 0, _MOST) * out
    if not short.any():
        return joints
    tips, other = shapely.points(joints[4::4, :2]), hand_area(key, 1 - side)
    on_face, by_hand = (
        alike @ shapely.dwithin(place, tips, _NEAR * fit.unit) > 0
        for place in (face_area(key), other)
    )
    short[on_face & (ways[:, 2] > 0)] = 0
    # One that points straight at the viewer leans as it would relax, and a thumb outward.
    lean = 0.1 * np.r_[[fit.rotation[:2, 0]], 4 * [fit.rotation[:2, 2]]]
    pushes = short[:, None] * unit((0.6 * shared + 0.4 * ways[:, :2] + lean) * _LEVEL)
    pushes *= np.sqrt(_LEVEL)
    to_wrist = unit((own[0] - own[[2, 9]].mean(axis=0))[:2])
    pushes[0] *= np.interp(unit(pushes[0]) @ to_wrist, (0.2, 0.6), (1, 0))
    if by_hand.any():
        toward = unit(other.centroid.coords[0] - joints[:, :2].mean(axis=0))
        pushes -= np.outer(by_hand * np.maximum(pushes @ toward, 0), toward)
    for digit, way, push in zip(_DIGITS, ways, pushes, strict=True):
        joints[digit, :2] += np.outer((joints[digit] - joints[digit[0]]) @ way, push)
    return joints


def thumb_swung_out(fit: HandFit) -> np.ndarray:
    """The joints of an open palm that faces the viewer. A thumb that points there too would be a
    knob on the wrist, so it swings out to its own side."""
    joints, own = fit.joints.copy(), fit.joints / fit.unit
    way = unit(own[4] - own[2])
    if telling_digits(own).min() > 0.5 and fit.rotation[2, 2] < -0.6:
        aside = unit((own[5] - own[17])[:2] + 0.65 * (own[9] - own[0])[:2])
        share = np.interp(-way[2], (0.8, 0.9), (0, 0.5))
        joints[2:5, :2] += share * np.outer((joints[2:5] - joints[1]) @ way, aside)
    return joints


def little_finger_matched(fit: HandFit) -> np.ndarray:
    """The joints. A little finger that stands out with its neighbour is not drawn as a stub."""
    joints, own = fit.joints.copy(), fit.joints / fit.unit
    ring, little = own[[16, 20]] - own[[13, 17]]
    together = telling_digits(own)[3:].min() > 0.5 and unit(ring) @ unit(little) > 0.7
    if together and thumb_gaps(own)[3] > PINCH:
        short = _LITTLE * np.linalg.norm(ring[:2]) - np.linalg.norm(little[:2])
        push = np.clip(short, 0, _MOST) * unit(little[:2] + 0.5 * ring[:2])
        joints[17:, :2] += np.outer((joints[17:] - joints[17]) @ little / (little @ little), push)
    return joints
