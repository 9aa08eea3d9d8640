"""Two hands whose fingertips meet, drawn so that the tips of both show."""

from dataclasses import replace

import numpy as np
import shapely
from scipy.spatial.distance import cdist
from shapely.affinity import translate

from ...signing.hand.sight import pinches
from ...signing.keyframe import KeyFrame
from ...signing.landmarks import PALM, SIDES
from ..curves import unit
from ..poses import palm_size
from .contours import hand_pieces
from .crossed import with_tips_clear

# In palm lengths.
_MET = 0.15  # between two fingertips that are tracked in one place
_PRESSED = 0.02  # by which each gives way to the other
_OVERLAP = 0.36, 0.7  # the most that is undone: of any two hands, and of two rings


def tip_to_tip(key: KeyFrame) -> KeyFrame:
    """Both hands drawn back until they only touch. Flesh reaches past its landmark, so one would
    hide the other's tips. Fingers that overlap by more than a fingertip really cross, and stay, as
    do hands that are drawn as measured, imported or corrected."""
    if key.turn or len(key.restored) < 2:
        return key
    crossed = with_tips_clear(key)
    hands = np.array([crossed.drawn_hand(side) for side in SIDES])
    palm = np.mean([palm_size(hand) for hand in hands])
    back = np.subtract(*hands[:, PALM, :2].mean(axis=1))
    if cdist(*hands[:, 8::4, :2]).min() > _MET * palm or np.linalg.norm(back) < palm:
        return key
    left, right = (
        shapely.union_all(hand_pieces(key, side).shapes).buffer(-_PRESSED * palm, quad_segs=2)
        for side in SIDES
    )
    most = _OVERLAP[all(pinches(hand / palm) for hand in hands)]
    steps = np.outer(np.arange(0, most, _PRESSED), palm * unit(back))
    step = next((one for one in steps if not translate(left, *one).intersects(right)), steps[0])
    moves = np.outer((0.5, -0.5), (*step, 0))
    return replace(key, restored={side: key.restored[side] + moves[side] for side in SIDES})
