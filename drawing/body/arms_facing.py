"""A forearm that points at the viewer: it is drawn long enough to read, and wide at the hand."""

import math
from dataclasses import replace

import numpy as np

from ...signing.keyframe import KeyFrame
from ...signing.landmarks import PALM
from ...signing.masks_limbs import Limb
from ...signing.masks_shapes import has_hand
from ..curves import circle
from ..curves import unit as direction
from ..poses import palm_size

SHORTEST = 0.42  # shoulder widths, for a forearm
_FOREARMS = SHORTEST, 0.33, 0.24  # shorter only to spare the wrist or the upper arm
_SHORTENED = 0.12  # the least that this must gain
_LARGE_PALM = 0.3
UPPER_ARM = 0.6, 0.92  # the lengths that look natural


def nearness(key: KeyFrame, side: int, unit: float) -> float:
    """How much a hand is enlarged by being close to the camera; at least 1."""
    if not has_hand(key, side):
        return 1.0
    return float(np.clip(palm_size(key.drawn_hand(side)) / (_LARGE_PALM * unit), 1, 1.7))


def under_hand(key: KeyFrame, side: int, limb: Limb, unit: float) -> Limb:
    """With its wrist at the place and of the size of the hand that is drawn."""
    if not has_hand(key, side):
        return limb
    joints = np.array([*limb.joints[:2], key.drawn_hand(side)[0, :2]])
    radii = limb.radii * nearness(key, side, unit) ** np.array([0, 0.3, 1])
    return replace(limb, joints=joints, radii=radii)


def lengthened(key: KeyFrame, side: int, limb: Limb, unit: float) -> Limb:
    """Only the elbow moves, which says nothing in a sign: a short way, and to behind the hand."""
    shoulder, elbow, wrist = limb.joints / unit
    if not has_hand(key, side) or np.linalg.norm(wrist - elbow) >= SHORTEST:
        return limb
    hand = key.drawn_hand(side)[:, :2] / unit
    palm = hand[list(PALM[1:])].mean(axis=0) - hand[0]
    tries = np.vstack([circle(wrist, radius, 72) for radius in _FOREARMS])
    upper = np.linalg.norm(tries - shoulder, axis=1)
    natural = np.clip(upper, min(UPPER_ARM[0], math.dist(elbow, shoulder)), UPPER_ARM[1])
    innermost = min(limb.outward * shoulder[0], limb.outward * elbow[0])
    inward = np.maximum(innermost - limb.outward * tries[:, 0], 0)
    cost = ((tries - elbow) ** 2).sum(axis=1) + 6 * (upper - natural) ** 2 + 3 * inward**2
    onward = direction(wrist - tries) @ palm
    cost += 1.5 * np.maximum(-onward, 0) - 0.25 * onward  # a hand cannot fold back on its arm
    lost = SHORTEST - np.linalg.norm(wrist - tries, axis=1)
    cost += 4 * lost**2 + _SHORTENED * (lost > 0.01)
    return replace(limb, joints=np.array([shoulder, tries[cost.argmin()], wrist]) * unit)
