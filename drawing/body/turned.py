"""Trunk and arms as they were filmed, set on the joints of a turned key frame."""

from dataclasses import replace

import numpy as np

from ...signing.keyframe import KeyFrame, Turn
from ...signing.landmarks import ELBOW, SHOULDER, WRIST
from ...signing.masks_limbs import Limb
from .arms_rest import hangs
from .trunk import Half, Trunk

# In shoulder widths below the shoulders: how far the chest and the back stand from the spine.
_LEVELS = (0.0, 0.45, 0.9, 1.6)
_FRONT, _BACK = (0.16, 0.36, 0.33, 0.34), (0.2, 0.27, 0.2, 0.25)
_PAST = 0.11


def is_far(key: KeyFrame, limb: Limb) -> bool:
    """Whether the turn takes this arm's shoulder away from the viewer."""
    return key.turn is not None and key.turn.angle * limb.outward > 0


def turned_limb(key: KeyFrame, side: int, limb: Limb, trunk: Trunk, unit: float) -> Limb:
    """A far elbow stands out past the chest, or its forearm would seem to float."""
    joints = (
        limb.joints + (key.pose - key.filmed.pose)[[SHOULDER[side], ELBOW[side], WRIST[side]], :2]
    )
    if is_far(key, limb) and not hangs(key, side, limb, trunk):
        flank = trunk.halves[limb.outward].flank
        chest = np.interp(joints[1, 1], flank[:, 1], flank[:, 0])
        joints[1, 0] += limb.outward * max(_PAST * unit - limb.outward * (joints[1, 0] - chest), 0)
    return replace(limb, joints=joints)


def turned_trunk(turn: Turn, trunk: Trunk, unit: float) -> Trunk:
    """Across, the trunk is an ellipse. The neck is round, and only moves."""
    angle, shift = turn.angle, turn.shift
    spine, level = turn.filmed.pose[SHOULDER, :2].mean(axis=0)
    halves = {}
    for side, half in trunk.halves.items():
        x, y = half.flank.T
        below = (y - level) / unit
        middle = spine + below * trunk.down[0]
        deep = unit * np.interp(below, _LEVELS, _FRONT if side * angle > 0 else _BACK)
        wide = np.hypot((x - middle) * np.cos(angle), deep * np.sin(angle))
        flank = np.column_stack([middle + shift + side * wide, y])
        halves[side] = Half(half.neck + (shift, 0), half.shoulder + (shift, 0), flank)
    return replace(trunk, halves=halves)
