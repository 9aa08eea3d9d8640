"""Two hands that meet, drawn so that they touch and the fingertips of both show."""

from dataclasses import replace

import numpy as np
import shapely
from scipy.spatial.distance import cdist
from shapely.affinity import translate
from shapely.geometry.base import BaseGeometry

from ...signing.hand.sight import pinches
from ...signing.keyframe import KeyFrame
from ...signing.landmarks import LEFT, PALM, SIDES
from ..curves import unit
from ..poses import palm_size, touches_hand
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
    palm = float(np.mean([palm_size(hand) for hand in hands]))
    back = np.subtract(*hands[:, PALM, :2].mean(axis=1))
    if cdist(*hands[:, 8::4, :2]).min() > _MET * palm or np.linalg.norm(back) < palm:
        return key
    left, right = _flesh(key, palm)
    most = _OVERLAP[all(pinches(hand / palm) for hand in hands)]
    steps = np.outer(np.arange(0, most, _PRESSED), palm * unit(back))
    step = next((one for one in steps if not translate(left, *one).intersects(right)), steps[0])
    return replace(key, restored=_shifted(key, step).restored)


def in_touch(key: KeyFrame) -> KeyFrame:
    """Hands that touch, moved until their outlines do. The drawn hand is slimmer than many, and
    would leave a gap. Imported and corrected hands stay."""
    if key.turn or len(key.solid) < 2 or not touches_hand(key, LEFT):
        return key
    palm = float(np.mean([palm_size(key.drawn_hand(side)) for side in SIDES]))
    (step,) = np.diff(shapely.get_coordinates(shapely.shortest_line(*_flesh(key, palm))), axis=0)
    return _shifted(key, step) if step.any() else key


def _shifted(key: KeyFrame, step: np.ndarray) -> KeyFrame:
    """The left hand by half the step, and the right by the other half the opposite way."""
    moves = np.outer((0.5, -0.5), (*step, 0))
    restored = {side: hand + moves[side] for side, hand in key.restored.items()}
    return replace(key, hands=key.hands + moves[:, None], restored=restored)


def _flesh(key: KeyFrame, palm: float) -> list[BaseGeometry]:
    hands = (shapely.union_all(hand_pieces(key, side).shapes) for side in SIDES)
    return [hand.buffer(-_PRESSED * palm, quad_segs=2) for hand in hands]
