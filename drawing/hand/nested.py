"""Four curved fingers seen from the little finger's side, drawn as arcs one within the next."""

import numpy as np

from ...signing.hand.fit import HandFit
from ...signing.hand.model import CHAINS
from ...signing.hand.sight import straightness, thumb_gaps
from ..curves import distances, perpendicular, points_at, unit
from .pieces import PINCH

_SIDEWAYS = 0.72  # the share of the knuckles' row that lies in depth
_LEANING = 0.5  # and of the palm's length; with more, the arcs would turn it round
_CURVED = 0.62, 0.975  # the straightness of index and middle finger
_ALIKE = 0.8  # the cosine between the ways of two fingers
# In palms: from one finger to the next, at each joint.
_TOGETHER, _APART = np.array([(0.065, 0.115, 0.115, 0.115), (0.075, 0.15, 0.195, 0.235)])
_SPREAD = 0.26, 0.3  # between neighbouring fingertips, over which they part
_RANKS = 1.25, 0.25, -0.75, -1.65  # steps outward from the fingers' mean course


def nested(fit: HandFit) -> np.ndarray | None:
    """The joints, or None for any other hand. Each on its own course, the fingers would cross, and
    the little one would be a stub. Spread fingers keep gaps between their tips."""
    own = fit.joints / fit.unit
    fingers = own[CHAINS[1:]]
    ways = unit(fingers[:, 3] - fingers[:, 0])
    if (
        fit.rotation[2, 0] < _SIDEWAYS
        or abs(fit.rotation[2, 1]) > _LEANING
        or not _CURVED[0] < straightness(own)[:2].mean() < _CURVED[1]
        or (ways[1:] * ways[:-1]).sum(axis=1).min() < _ALIKE
        or thumb_gaps(own).min() < PINCH
    ):
        return None
    guide = fingers[:3, :, :2].mean(axis=0)
    guide[0] = fingers[:, 0, :2].mean(axis=0)
    bones = unit(np.diff(guide, axis=0))
    outward = perpendicular(unit(np.r_[bones[:1], bones] + np.r_[bones, bones[-1:]]))
    outward *= -np.sign(outward[0] @ fit.rotation[:2, 2])
    gaps = np.linalg.norm(np.diff(fingers[:3, 3], axis=0), axis=1)
    steps = _TOGETHER + np.interp(gaps.mean(), _SPREAD, (0, 1)) * (_APART - _TOGETHER)
    lengths = np.linalg.norm(np.diff(fingers, axis=1), axis=-1).sum(axis=1)
    joints = fit.joints.copy()
    for chain, rank, share in zip(CHAINS[1:], _RANKS, lengths / lengths[:3].mean(), strict=True):
        arc = guide + rank * steps[:, None] * outward
        joints[chain, :2] = fit.unit * points_at(arc, distances(arc) * np.minimum(share, 1))
    return joints
