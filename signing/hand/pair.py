"""Checks on two hands together, which do not repeat the hand network's mistakes about each."""

import numpy as np
import shapely

from ..landmarks import SIDES
from .fit import fit_hand, fit_shape
from .model import CHAINS
from .restore import finger_reach

_SIMILAR = 0.2  # palms of a fingertip's reach; nearer than this needs no closer look
_DIFFERENT = 0.125  # palms by which each hand's shape misses the other's landmarks
_ACROSS = 0.01  # shoulder widths between the bones of two fingers that lie across one another


def unlike(hands: np.ndarray, shoulder_width: float) -> bool:
    """Whether (2, 21, 3) hands differ in shape, however each is turned.

    Two hands that both move have one handshape (Battison's symmetry condition).
    """
    if np.ptp(finger_reach(hands), axis=0).max() < _SIMILAR:
        return False
    fits = [fit_hand(hands[side], side, shoulder_width) for side in SIDES]
    misses = [fit_shape(hands[s], s, fits[1 - s].parameters, fits[1 - s].unit).miss for s in SIDES]
    return bool(np.mean(misses) > _DIFFERENT)


def meshed(hands: np.ndarray, shoulder_width: float) -> bool:
    """Whether fingers of the two hands lie across one another, where landmarks stick together."""
    if not np.isfinite(hands).all():
        return False
    left, right = (shapely.multilinestrings(hand[CHAINS[1:, 1:], :2]) for hand in hands)
    return bool(left.distance(right) < _ACROSS * shoulder_width)
