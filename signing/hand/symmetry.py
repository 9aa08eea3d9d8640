"""Two hands that both move have one handshape (Battison's symmetry condition).

That makes each a check on the other which, unlike a second reading, does not repeat the hand
network's mistakes.
"""

import numpy as np

from ..landmarks import SIDES
from .fit import fit_hand, fit_shape
from .restore import finger_reach

_SIMILAR = 0.2  # palms of a fingertip's reach; nearer than this needs no closer look
_DIFFERENT = 0.125  # palms by which each hand's shape misses the other's landmarks


def unlike(hands: np.ndarray, shoulder_width: float) -> bool:
    """Whether (2, 21, 3) hands differ in shape, however each is turned."""
    if np.ptp(finger_reach(hands), axis=0).max() < _SIMILAR:
        return False
    fits = [fit_hand(hands[side], side, shoulder_width) for side in SIDES]
    misses = [fit_shape(hands[s], s, fits[1 - s].parameters, fits[1 - s].unit).miss for s in SIDES]
    return bool(np.mean(misses) > _DIFFERENT)
