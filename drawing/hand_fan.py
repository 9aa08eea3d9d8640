"""Keeping every finger of a spread hand in view."""

from itertools import pairwise

import numpy as np

from ..signing.hand.model import CHAINS
from .curves import perpendicular, unit

# In palm lengths.
_RAISED, _SPREAD, _APART = 0.35, 0.55, 0.17
_RAMP = np.array([0, 0.45, 0.78, 1])[:, None]


def fanned(joints: np.ndarray, palm: float) -> np.ndarray:
    """Part two fingers of an open hand that lie behind one another, lest it seem to lack one."""
    joints, fingers = joints.copy(), CHAINS[1:]
    ways = joints[fingers[:, 3], :2] - joints[fingers[:, 0], :2]
    across = perpendicular(unit(ways.sum(axis=0)))
    places = joints[fingers[:, 3], :2] @ across
    bones = np.linalg.norm(np.diff(joints[fingers, :2], axis=1), axis=2).sum(axis=1)
    raised = (ways @ unit(ways.sum(axis=0)) > np.maximum(_RAISED * palm, 0.75 * bones)).all()
    if not raised or np.ptp(places) < _SPREAD * palm:
        return joints
    for _ in range(2):
        for one, other in pairwise(fingers[np.argsort(places)]):
            gap = (joints[other[3], :2] - joints[one[3], :2]) @ across
            push = _RAMP * across * max(_APART * palm - gap, 0) / 2
            joints[one, :2] -= push
            joints[other, :2] += push
    return joints
