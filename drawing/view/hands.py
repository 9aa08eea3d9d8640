"""A key frame's hands in three dimensions, as they were filmed."""

import numpy as np
from scipy.spatial.distance import cdist
from scipy.spatial.transform import Rotation

from ...signing.hand.fit import PALM_LENGTH
from ...signing.hand.legible import normal
from ...signing.hand.neat import laid_over
from ...signing.hand.sight import flatness, telling_digits
from ...signing.keyframe import KeyFrame
from ...signing.landmarks import ELBOW, RIGHT, SHOULDER, SIDES, WRIST
from ...signing.masks_shapes import has_hand
from ..curves import unit

# In shoulder widths.
_CLOSE, APART = 0.08, 0.13  # between the joints of two hands that meet, and of two that do not
_LARGEST = 1.15 * PALM_LENGTH  # a larger palm is only near the camera
_NEAT = 0.7  # how far a hand takes its named shape: what was fitted to one view distorts another


def solid_hand(key: KeyFrame, side: int) -> np.ndarray:
    """With its wrist at depth 0. If it is too large, it shrinks toward the other hand."""
    hand = key.solid.get(side, key.hands[side])
    if side in key.shapes and side in key.restored:
        hand = hand + _NEAT * (laid_over(key.shapes[side], hand, side) - hand)
    hand = _levelled(hand)
    hand = hand - (0, 0, hand[0, 2])
    size = min(_LARGEST * key.body_size / palm_of(hand), 1)
    centre = hand.mean(axis=0)
    if has_hand(key, 1 - side):
        nearest = hand[cdist(hand[:, :2], key.hands[1 - side, :, :2]).min(axis=1).argmin()]
        centre += meeting(key) * (nearest - centre)
    centre[2] = 0
    return centre + size * (hand - centre)


def is_lowered(key: KeyFrame, side: int) -> bool:
    """Whether the arm hangs, as it was filmed."""
    shoulder, elbow, wrist = key.filmed.pose[[SHOULDER[side], ELBOW[side], WRIST[side]], 1]
    return bool(wrist > max(shoulder + 1.2 * key.body_size, elbow + 0.3 * key.body_size))


def is_raised(key: KeyFrame, side: int) -> bool:
    return has_hand(key, side) and not is_lowered(key, side)


def meeting(key: KeyFrame) -> float:
    """1 if the two hands meet in the picture, and 0 if they are well apart."""
    if not all(is_raised(key, side) for side in SIDES):
        return 0.0
    gap = cdist(*key.hands[..., :2]).min() / key.body_size
    return float(np.interp(gap, (_CLOSE, APART), (1, 0)))


def palm_of(hand: np.ndarray) -> float:
    return float(np.linalg.norm(hand[9] - hand[0])) + 1e-9


def pointing(hands: np.ndarray) -> np.ndarray:
    """Unit vectors from the wrists along the palms and fingers of (..., 21, 3) hands."""
    return unit(hands[..., 5:, :].mean(axis=-2) - hands[..., 0, :])


def facing(hands: np.ndarray, side: int) -> np.ndarray:
    """Unit vectors out of their palms."""
    return normal(hands) * (1 if side == RIGHT else -1)


def _levelled(hand: np.ndarray) -> np.ndarray:
    """An open hand that is nearly level is made more so, to say plainly which side is up."""
    way, centre = normal(hand), hand.mean(axis=0)
    opened = telling_digits(hand / palm_of(hand))[1:].min()
    share = opened * np.interp(abs(way[1]), (0.6, 0.75), (0, 0.65))
    turn = Rotation.from_rotvec(share * np.cross(way, (0, np.sign(way[1]), 0)))
    lifted = np.zeros(len(hand))  # a flat hand's thumb lies beside the palm, not over it
    lifted[2:5] = share * flatness(hand / palm_of(hand)) * ((hand[2:5] - hand[5]) @ way)
    return centre + turn.apply(hand - np.outer(lifted, way) - centre)
