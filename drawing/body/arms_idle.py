"""A hand that only rests at the waist is let hang, or it would seem to be part of the sign."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.spatial.distance import cdist

from ...signing.keyframe import KeyFrame
from ...signing.landmarks import ELBOW, INDEX, PINKY, SHOULDER, SIDES, WRIST
from ...signing.masks_shapes import body_axes, body_unit, has_hand

# In shoulder widths.
_LOW, _GONE = 0.95, 1.6  # below the shoulders: a hand at the waist, and one out of the drawing
_APART = 0.7  # from the signing hand; a nearer one may be its support


def idle_sides(keys: Sequence[KeyFrame], signing: Sequence[int]) -> list[int]:
    """Those that do not sign, and are low and far from the other hand in every key frame.

    A hand that the user has placed is not among the restored ones, and stays where it was put.
    """
    idle = []
    for side in (side for side in SIDES if side not in signing):
        seen = [key for key in keys if has_hand(key, side)]
        if seen and _LOW < min(_level(key, side) for key in seen) < _GONE:
            idle += [side] * all(side in key.restored and _is_apart(key, side) for key in seen)
    return idle


def lowered(key: KeyFrame, sides: Sequence[int]) -> KeyFrame:
    """With those arms hanging straight down, out of the drawing."""
    if not sides:
        return key
    pose, hands, down = key.pose.copy(), key.hands.copy(), body_axes(key)[2]
    for side in sides:
        joints = [joint[side] for joint in (ELBOW, WRIST, INDEX, PINKY)]
        pose[joints, :2] = pose[SHOULDER[side], :2] + np.outer((0.85, 1.8, 2.1, 2.1), down)
        hands[side] = np.nan
    restored = {side: hand for side, hand in key.restored.items() if side not in sides}
    return replace(key, pose=pose, hands=hands, restored=restored)


def _level(key: KeyFrame, side: int) -> float:
    return float(key.hands[side, :, 1].mean() - body_axes(key)[0][1]) / body_unit(key)


def _is_apart(key: KeyFrame, side: int) -> bool:
    """From the other hand, which must not be at this elbow either."""
    arm = key.pose[[ELBOW[side]], :2]
    other = key.hands[1 - side, :, :2]
    to_hand, to_arm = (cdist(own, other).min() for own in (key.hands[side, :, :2], arm))
    return bool(min(to_hand, 2 * to_arm) > _APART * body_unit(key))
