"""Keeping every finger of an open hand in view."""

from itertools import pairwise

import numpy as np

from ...signing.hand.fit import HandFit
from ...signing.hand.model import CHAINS, FLEX
from ..curves import perpendicular, unit

_CURLED = 1.35  # radians at a finger's middle joint
_SPREAD, _APART = 0.45, 0.18  # palm lengths between the outer fingertips, and between neighbours
_RAMP = np.array([0.15, 0.6, 0.85, 1])[:, None]


def fanned(fit: HandFit) -> np.ndarray:
    """The joints, with fingers parted where one would hide another."""
    joints, fingers = fit.joints.copy(), CHAINS[1:]
    ways = joints[fingers[:, 3], :2] - joints[fingers[:, 0], :2]
    across = perpendicular(unit(ways.sum(axis=0)))
    across *= np.sign((joints[20] - joints[8])[:2] @ across)  # from the index to the little finger
    places = joints[fingers[:, 3], :2] @ across
    curled = fit.parameters[FLEX].reshape(5, 3)[1:, 1].max() > _CURLED
    edge_on = np.ptp(places) < _SPREAD * fit.unit and abs(fit.rotation[2, 2]) < 0.6
    crossed = np.diff(places).min() < -0.03 * fit.unit  # which way to part them is unclear
    if curled or edge_on or crossed:
        return joints
    for _ in range(4):
        for one, other in pairwise(fingers):
            gap = (joints[other[3], :2] - joints[one[3], :2]) @ across
            push = _RAMP * across * max(_APART * fit.unit - gap, 0) / 2
            joints[one, :2] -= push
            joints[other, :2] += push
    return joints
