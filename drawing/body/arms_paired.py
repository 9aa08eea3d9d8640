"""Arms that mirror each other in the video are drawn alike, whatever liberty either needed."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...signing.masks_limbs import Limb

# In shoulder widths.
_ALIKE = 0.24  # between one arm's elbow or wrist and the mirror image of the other's
_UNEQUAL = 0.06  # the most by which liberties may add to that, at the elbows
_MIRROR = np.array([-1, 1])


def are_parted(filmed: Sequence[Limb], posed: Sequence[Limb], unit: float) -> bool:
    """Whether the liberties have made two mirrored arms unequal."""
    before, after = (_unlikeness(limbs) / unit for limbs in (filmed, posed))
    return bool(before.max() < _ALIKE and after[0] > before[0] + _UNEQUAL)


def _unlikeness(limbs: Sequence[Limb]) -> np.ndarray:
    """Of the elbows, and of the wrists."""
    one, other = (limb.joints[1:] - limb.joints[0] for limb in limbs)
    return np.linalg.norm(one - other * _MIRROR, axis=1)


def like(limb: Limb, model: Limb) -> Limb:
    """With its forearm at the mirrored slant of the model's. Only the elbow moves."""
    shoulder, _, wrist = limb.joints
    elbow = wrist + (model.joints[1] - model.joints[2]) * _MIRROR
    return replace(limb, joints=np.array([shoulder, elbow, wrist]))
