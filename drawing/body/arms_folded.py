"""A tightly folded arm is opened, or its forearm would hide the upper arm and seem to float."""

import math
from dataclasses import replace
from itertools import product

import numpy as np
import shapely

from ...signing.keyframe import KeyFrame
from ...signing.masks_limbs import Limb
from ...signing.masks_shapes import has_hand
from ..curves import perpendicular
from ..curves import unit as direction
from .arms_facing import SHORTEST, UPPER_ARM

# In shoulder widths.
_OPEN = 0.27  # from the shoulder to the forearm's axis, at which the upper arm shows well
_INNER = 0.05  # a shoulder less far inside that axis still shows best on the outer side
_SPLAY = 0.075
_MOVES = np.array(list(product(np.linspace(-0.18, 0.18, 19), repeat=2)))
_MOVES = _MOVES[np.hypot(*_MOVES.T) < 0.185]


def opened(key: KeyFrame, side: int, limb: Limb, unit: float) -> Limb:
    """With the elbow swung a little aside, unless the other hand is at it or at the forearm."""
    shoulder, elbow, wrist = limb.joints / unit
    if not _is_folded(limb) or is_touched(key, side, limb, unit):
        return limb
    tries = elbow + _MOVES
    hidden = np.maximum(_OPEN - np.abs(_aside(shoulder, tries, wrist)), 0)
    cost = (_MOVES**2).sum(axis=1) + 3.5 * hidden**2
    for joint, (least, most) in ((shoulder, UPPER_ARM), (wrist, (SHORTEST, 0.85))):
        lengths, own = np.linalg.norm(tries - joint, axis=1), math.dist(elbow, joint)
        cost += 20 * (lengths - np.clip(lengths, min(least, own), max(most, own))) ** 2
    innermost = min(limb.outward * shoulder[0] + 0.08, limb.outward * elbow[0])
    cost += 6 * np.maximum(innermost - limb.outward * tries[:, 0], 0) ** 2
    return replace(limb, joints=np.array([shoulder, tries[cost.argmin()], wrist]) * unit)


def splay(limb: Limb, unit: float) -> np.ndarray:
    """How far the upper arm's lower half is set beside a forearm that would still hide it."""
    if not _is_folded(limb):
        return np.zeros(2)
    aside = limb.outward * _aside(*limb.joints / unit)
    amount = np.interp(abs(aside), (0.45 * _OPEN, 1.1 * _OPEN), (_SPLAY, 0))
    return (amount + 0.7 * max(-aside, 0) if aside > -_INNER else -amount) * unit * limb.normal(0)


def _aside(shoulder: np.ndarray, elbow: np.ndarray, wrist: np.ndarray) -> np.ndarray:
    """How far the shoulder is from the forearm's axis: to the right, if the forearm points up."""
    return perpendicular(direction(wrist - elbow)) @ (shoulder - wrist)


def _is_folded(limb: Limb) -> bool:
    shoulder, elbow, wrist = limb.joints
    return bool(direction(shoulder - elbow) @ direction(wrist - elbow) > 0.6)


def is_touched(key: KeyFrame, side: int, limb: Limb, unit: float) -> bool:
    if not has_hand(key, 1 - side):
        return False
    near_elbow = shapely.LineString(limb.at(np.array([0.7, 1, 1.6])))
    return near_elbow.distance(shapely.MultiPoint(key.drawn_hand(1 - side)[:, :2])) < 0.16 * unit
