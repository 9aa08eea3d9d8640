"""Small liberties that keep a handshape readable: fingers parted, and a ring left open."""

from itertools import pairwise

import numpy as np
import shapely

from ...signing.hand.fit import HandFit
from ...signing.hand.model import CHAINS, FLEX
from ..curves import perpendicular, unit

_CURLED = 1.35  # radians at a finger's middle joint
_SPREAD, _APART = 0.45, 0.18  # palm lengths between the outer fingertips, and between neighbours
_TOUCH, _HOLE = 0.36, 0.23  # from a thumb's tip to a finger's; from the ring's middle to its bones
_RAMP = np.array([0.15, 0.6, 0.85, 1])[:, None]


def ringed(fit: HandFit) -> np.ndarray:
    """The joints, with a thumb and the one finger that it meets bowed until their hole shows."""
    joints = fit.joints.copy()
    gaps = np.linalg.norm(joints[8::4] - joints[4], axis=1) / fit.unit
    finger = CHAINS[1 + gaps.argmin()]
    alone = np.sort(gaps)[1] > gaps.min() + 0.2
    loop = shapely.Polygon(joints[[2, 3, 4, *finger[::-1]], :2])
    if gaps.min() > _TOUCH or not alone or not loop.is_valid or loop.area < 0.06 * fit.unit**2:
        return joints
    tips, roots = joints[[4, finger[3]], :2].mean(axis=0), joints[[2, finger[0]], :2].mean(axis=0)
    middle, way = 0.55 * tips + 0.45 * roots, perpendicular(unit(tips - roots))
    way *= np.sign((joints[finger[0], :2] - roots) @ way)
    for joint, side, share in (
        (finger[1], 1, 1.15),
        (finger[2], 1, 0.95),
        (3, -1, 0.95),
        (2, -1, 1),
    ):
        short = share * _HOLE * fit.unit - side * (joints[joint, :2] - middle) @ way
        joints[joint, :2] += side * way * np.clip(short, 0, 0.13 * fit.unit)
    return joints


def fanned(fit: HandFit) -> np.ndarray:
    """The joints, with fingers parted where one would hide another."""
    joints, fingers = fit.joints.copy(), CHAINS[1:]
    ways = joints[fingers[:, 3], :2] - joints[fingers[:, 0], :2]
    across = perpendicular(unit(ways.sum(axis=0)))
    across *= np.sign((joints[20] - joints[8])[:2] @ across)  # from the index to the little finger
    places = joints[fingers[:, 3], :2] @ across
    curled = fit.parameters[FLEX].reshape(5, 3)[1:, 1].max() > _CURLED
    edge_on = np.ptp(places) < _SPREAD * fit.unit and abs(fit.rotation[2, 2]) < 0.6
    crossed = np.diff(places).min() < -0.03 * fit.unit  # which way to part them is unclear
    if curled or edge_on or crossed:
        return joints
    for _ in range(4):
        for one, other in pairwise(fingers):
            gap = (joints[other[3], :2] - joints[one[3], :2]) @ across
            push = _RAMP * across * max(_APART * fit.unit - gap, 0) / 2
            joints[one, :2] -= push
            joints[other, :2] += push
    return joints
