"""An arm that hangs out of the drawing says nothing, so it is posed to read clearly."""

from dataclasses import replace

import numpy as np

from ...signing.keyframe import KeyFrame
from ...signing.masks_limbs import Limb
from ...signing.masks_shapes import has_hand
from ..poses import far_side
from .trunk import Trunk

# In shoulder widths.
_BARE, _SLEEVED = 0.115, 0.135  # the least radius at the elbow
_CLEAR = 0.06, 0.14  # between flank and arm, at the elbow and at the waist
_NIPPED = 0.04  # of which the waist gives up this much
_FURTHEST = 0.26  # that the elbow may stand out from under the shoulder


def hangs(key: KeyFrame, side: int, limb: Limb, trunk: Trunk) -> bool:
    """Whether the whole hand is below the drawing's lower edge; or, of one that was not read,
    the palm."""
    if has_hand(key, side):
        return bool(key.hands[side, :, 1].min() >= trunk.bottom)
    _, elbow, wrist = limb.joints
    return bool(wrist[1] + max(0.3 * (wrist - elbow)[1], 0) >= trunk.bottom)


def is_behind(key: KeyFrame, side: int, limb: Limb, trunk: Trunk) -> bool:
    """Whether this is the far arm of a signer who is turned, and hangs behind the body."""
    far = is_far(key, limb) if key.turn else far_side(key) == side
    return far and hangs(key, side, limb, trunk)


def is_far(key: KeyFrame, limb: Limb) -> bool:
    """Whether the view's turn takes this arm's shoulder away from the viewer."""
    return key.turn is not None and key.turn.angle * limb.outward > 0


def is_resting(limb: Limb, trunk: Trunk, unit: float) -> bool:
    """Whether a hanging arm is at the side of a signer who faces us."""
    out = limb.outward * (limb.joints[0, 0] - trunk.nape[0])
    return bool(
        out > 0.2 * unit and np.abs(limb.joints[:, 0] - limb.joints[0, 0]).max() < 0.55 * unit
    )


def nipped(trunk: Trunk, side: int, unit: float) -> Trunk:
    """The trunk with one flank drawn in at the waist, to make room for the arm."""
    half = trunk.halves[side]
    depth = np.clip((half.flank[:, 1] - half.flank[0, 1]) / unit - 0.1, 0, 1)
    flank = half.flank - np.outer(np.sin(depth * np.pi / 2), (side * _NIPPED * unit, 0))
    return replace(trunk, halves=trunk.halves | {side: replace(half, flank=flank)})


def at_rest(limb: Limb, trunk: Trunk, unit: float) -> Limb:
    """Almost straight, and clear of the flank: a narrow gap would look like a doubled line."""
    shoulder, out, flank = limb.joints[0], limb.outward, trunk.halves[limb.outward].flank
    radius = max(float(limb.radii[1]), (_SLEEVED if limb.sleeve > 1 else _BARE) * unit)
    levels = shoulder[1] + np.array([0.8, 1.3]) * unit
    beside = out * (np.interp(levels, flank[:, 1], flank[:, 0]) - shoulder[0])
    upper, lower = beside + (radius, 0.75 * radius) + np.array(_CLEAR) * unit
    upper = np.clip(max(upper, lower / 1.35), 0.05 * unit, _FURTHEST * unit)
    lower = np.clip(lower, 1.2 * upper, 1.45 * upper)
    joints = np.array(
        [
            shoulder,
            (shoulder[0] + out * upper, levels[0]),
            (shoulder[0] + out * (1.7 * lower - 0.7 * upper), levels[1] + 0.35 * unit),
        ]
    )
    return replace(limb, joints=joints, radii=np.array([limb.radii[0], radius, 0.07 * unit]))
