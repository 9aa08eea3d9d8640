"""Small liberties that keep a handshape readable: a fist tight, a ring open, fingers parted."""

from itertools import pairwise

import numpy as np

from ...signing.hand.fit import HandFit
from ...signing.hand.flesh import RADII
from ...signing.hand.model import CHAINS, FLEX
from ...signing.hand.sight import pinches, shown_bones, straightness, thumb_gaps
from ..curves import perpendicular, unit
from .pieces import PINCH, SHUT

_STRAIGHT, _CURLED = 0.6, 1.35  # radians at a finger's middle joint
_SPREAD, _APART = 0.45, 0.18  # palm lengths between the outer fingertips, and between neighbours
_HOLE, _CLEAR = 0.23, 0.06  # from a ring's middle to its own bones, and to those of other fingers
_SHUT, _TOGETHER = 0.6, 0.235  # from a shut finger's knuckle to its tip; between two fingers
_ABREAST = 0.11  # between neighbours that are seen at a slant
_HOOK = 0.03, 0.09  # how far aside the last two joints of a claw lie
_PARTED = 0.235, 0.26  # between the fingers of a claw: the least that it has, and the least to show
_FORK = 0.4, 0.25  # between the tips of a V: the least that it has, and the least to show
_BUNCH = PINCH * np.array([1, 1, 1.5])  # from the thumb's tip to three fingertips that lie on it
_SLIT = 0.16  # a wider gap between two of them is meant
_NEIGHBOURS = (2, 1), (0, 1), (3, 2)  # each finger, and the one that it moves toward
_RAMP = np.array([0.15, 0.6, 0.85, 1])[:, None]


def snug(fit: HandFit) -> np.ndarray:
    """The joints, with no slit between the fingers of a fist, or between fingers held together."""
    joints = fit.joints.copy()
    shut = np.linalg.norm(joints[8::4] - joints[5::4], axis=1) < _SHUT * fit.unit
    shut &= fit.parameters[FLEX][3::3] > 0.7
    for outer, inner in _NEIGHBOURS:
        gaps = (fit.joints[CHAINS[1 + inner]] - fit.joints[CHAINS[1 + outer]]) @ fit.rotation[:, 0]
        bends = np.abs(np.subtract(*fit.parameters[FLEX].reshape(5, 3)[[1 + inner, 1 + outer]]))
        together = np.abs(gaps[2:]).max() < _TOGETHER * fit.unit and bends.max() < 0.5
        # Of straight fingers, only the index has its knuckle far enough off to leave a slit.
        if (together and outer == 0) or (shut[outer] and shut[inner]):
            joints[CHAINS[1 + outer]] += _closing(fit, joints, outer, inner)
    return joints


def bunched(fit: HandFit) -> np.ndarray:
    """The joints, with no slit between fingers whose tips all lie on the thumb's."""
    joints, own = fit.joints.copy(), fit.joints / fit.unit
    out = np.linalg.norm(own[8:20:4] - own[5:17:4], axis=1) > _SHUT
    if out.all() and (thumb_gaps(own)[:3] < _BUNCH).all():
        for outer, inner in _NEIGHBOURS:
            if np.abs(_closing(fit, fit.joints, outer, inner)).max() < _SLIT * fit.unit:
                joints[CHAINS[1 + outer]] += _closing(fit, joints, outer, inner)
    return joints


def _closing(fit: HandFit, joints: np.ndarray, outer: int, inner: int) -> np.ndarray:
    """The move that lays one finger against its neighbour."""
    gaps = (joints[CHAINS[1 + inner]] - joints[CHAINS[1 + outer]]) @ fit.rotation[:, 0]
    touching = (RADII[1 + inner] + RADII[1 + outer] + 0.008) * fit.unit
    excess = np.sign(gaps) * np.maximum(np.abs(gaps) - touching, 0) * (0.4, 1, 1, 0.8)
    return excess[:, None] * fit.rotation[:, 0]


def clawed(fit: HandFit) -> np.ndarray:
    """The joints of a claw seen from behind, with wider gaps and fingertips that hook to one side,
    or it would be a fist. Unlike a fist's, its fingers leave the hand straight."""
    knuckles, bends, _ = fit.parameters[FLEX].reshape(5, 3)[1:].T
    joints, fingers = fit.joints.copy(), fit.joints[CHAINS[1:]] / fit.unit
    bones = fingers[:, 1] - fingers[:, 0]
    across = perpendicular(unit(bones[:3, :2].sum(axis=0)))
    across *= np.sign((fingers[3, 0] - fingers[0, 0])[:2] @ across)
    gaps = np.diff(fingers[:, 1, :2] @ across)
    hooked = knuckles[:3].mean() < 0.4 and bends.min() > 0.8
    if fit.rotation[2, 2] < 0.7 or not hooked or gaps[:2].mean() < _PARTED[0]:
        return joints
    if knuckles[3] > _STRAIGHT:  # a little finger that folds away would be a stump
        fingers[3] = fingers[3, 0] + 0.7 * (fingers[1:3] - fingers[1:3, :1]).mean(axis=0)
    flat = fingers[..., :2]
    places = flat[:, 1] @ across
    wanted = np.r_[0, np.maximum(np.diff(places), _PARTED[1]).cumsum()]
    flat[:, 1:] += np.outer(wanted - places - (wanted - places).mean(), across)[:, None]
    ways = unit(flat[:, 1] - flat[:, 0])[:, None]
    beyond = flat[:, 2:] - flat[:, 1:2]
    aside = np.copysign(_HOOK, (beyond[:, 1] @ across).mean() + _HOOK[1])
    onward = np.maximum((beyond * ways).sum(axis=2, keepdims=True), 0.09)
    flat[:, 2:] = flat[:, 1:2] + onward * ways + np.outer(aside, across)
    joints[CHAINS[1:]] = fingers * fit.unit
    return joints


def ringed(fit: HandFit) -> np.ndarray:
    """The joints, with the thumb and the one finger that it meets bowed until
    their hole shows."""
    joints = fit.joints.copy()
    gaps = thumb_gaps(joints) / fit.unit
    finger = CHAINS[1 + gaps.argmin()]
    tips, roots = joints[[4, finger[3]]].mean(axis=0), joints[[2, finger[0]]].mean(axis=0)
    across = joints[finger[1]] - joints[3]
    facing = abs(unit(np.cross(tips - roots, across))[2])
    lengths = np.linalg.norm(joints[8::4] - joints[5::4], axis=1) / fit.unit
    alone = np.sort(gaps)[1] > gaps.min() + 0.25 and np.median(lengths) > _SHUT
    lone_index = gaps.argmin() == 0 and lengths[1:].max() < min(_SHUT, lengths[0] - 0.08)
    closed = pinches(joints / fit.unit)  # a thumb that only lies near a hooked index makes no ring
    alone |= lone_index and closed and facing > 0.6 and straightness(joints)[0] < 0.93
    if gaps.min() > PINCH or not alone or facing < 0.4:
        return joints
    middle, way = (0.55 * tips + 0.45 * roots)[:2], perpendicular(unit((tips - roots)[:2]))
    way *= np.sign(across[:2] @ way)
    for joint, share in zip((finger[1], finger[2], 3, 2), (1.15, 0.95, -0.95, -1), strict=True):
        out = np.sign(share) * way
        short = abs(share) * _HOLE * fit.unit - (joints[joint, :2] - middle) @ out
        joints[joint, :2] += out * np.clip(short, 0, 0.15 * fit.unit)
    # Shut fingers before the hole draw back from it.
    before = CHAINS[1:][(lengths < _SHUT) & (joints[6::4, 2] < joints[finger[1], 2])]
    if lone_index and len(before):
        away = unit(roots[:2] - tips[:2])
        short = _CLEAR * fit.unit - ((joints[before[:, 1:], :2] - middle) @ away).min()
        joints[before, :2] += _RAMP * away * np.clip(short, 0, 0.17 * fit.unit)
    return joints


def opposed(fit: HandFit) -> np.ndarray:
    """The joints of a pinch seen from the palm, with a thumb that its fingers would hide bowed
    out from under them."""
    joints, own = fit.joints.copy(), fit.joints / fit.unit
    pinch = pinches(own) and np.linalg.norm(own[8] - own[5]) > SHUT
    if pinch and fit.rotation[2, 2] < -0.25 and shown_bones(own[None])[0, 0, 2] < 0.5:
        out = perpendicular(unit((own[4] - own[1])[:2]))
        out *= np.sign(out @ (own[2] - own[17])[:2])
        joints[2:5, :2] += np.outer((0.06, 0.11, 0.09), out) * fit.unit
    return joints


def forked(fit: HandFit) -> np.ndarray:
    """The joints of a V, which keeps its gap when it is seen from the side."""
    joints = fit.joints.copy()
    out = np.linalg.norm(joints[8::4] - joints[5::4], axis=1) > _SHUT * fit.unit
    apart = abs((joints[12] - joints[8]) @ fit.rotation[:, 0]) > _FORK[0] * fit.unit
    if apart and out.tolist() == [True, True, False, False]:
        across = perpendicular(unit((joints[[8, 12]] - joints[[5, 9]]).sum(axis=0)[:2]))
        gap = (joints[12] - joints[8])[:2] @ across
        push = across * np.copysign(max(_FORK[1] * fit.unit - abs(gap), 0), gap) / 2
        joints[CHAINS[1], :2] -= np.outer((0, 0.55, 0.85, 1), push)
        joints[CHAINS[2], :2] += np.outer((0, 0.55, 0.85, 1), push)
    return joints


def fanned(fit: HandFit) -> np.ndarray:
    """The joints of an open hand, with fingers parted where one would hide another."""
    joints, fingers = fit.joints.copy(), CHAINS[1:]
    ways = joints[fingers[:, 3], :2] - joints[fingers[:, 0], :2]
    across = perpendicular(unit(ways.sum(axis=0)))
    places = joints[fingers[:, 3], :2] @ across
    bends, facing = fit.parameters[FLEX][4::3], abs(fit.rotation[2, 2])
    broad = np.ptp(places) > _SPREAD * fit.unit or facing > 0.6
    slanted = facing > 0.3 and bends.max() < _STRAIGHT  # then the knuckles give the order
    first, last = (5, 17) if slanted else (8, 20)
    way = np.sign((joints[last] - joints[first])[:2] @ across)
    # Index and middle finger can really cross; otherwise, which way to part them is unclear.
    crossed = (way * np.diff(places))[: 1 if slanted else 3].min() < -0.03 * fit.unit
    hooked = fit.parameters[FLEX][3::3].max() < _STRAIGHT and np.ptp(bends) < _STRAIGHT
    if (bends.max() > _CURLED and not hooked) or crossed or not (broad or slanted):
        return joints
    across, apart = way * across, (_APART if broad else _ABREAST) * fit.unit
    for _ in range(4):
        for one, other in pairwise(fingers):
            gap = (joints[other[3], :2] - joints[one[3], :2]) @ across
            push = _RAMP * across * max(apart - gap, 0) / 2
            joints[one, :2] -= push
            joints[other, :2] += push
    return joints
