"""Turning a hand a little, as an illustrator would, until the digits that make its shape show."""

from itertools import product
from math import hypot

import numpy as np
from scipy.spatial.distance import cdist
from scipy.spatial.transform import Rotation

from ..landmarks import FINGERTIPS
from .model import CHAINS, FROM_WRIST

# Lengths in palms.
_DIGIT, _PALM = 0.085, 0.15  # half their thickness
_SHUT, _OUT = 0.5, 0.7  # from a knuckle to its fingertip
_ANGLES = np.radians([a for a in product(range(-36, 37, 6), repeat=2) if hypot(*a) < 38])
_TURNS = Rotation.from_rotvec(np.c_[_ANGLES, np.zeros(len(_ANGLES))]).as_matrix()
_ENOUGH = 0.62  # of a digit's length, past which showing more gains nothing
_RELUCTANCE, _IN_PLACE = 0.55, 0.5
_FLAT = 0.84, 0.93  # a finger's reach from the wrist, as a share of its length
_LEAST_FACE = 0.47  # the share of a flat hand's breadth that should show
_STEPS = np.array([0.25, 0.75])[:, None]


def legible(hand: np.ndarray) -> np.ndarray:
    """Landmarks at their true depth, turned about the wrist by at most 38 degrees."""
    palm = float(np.linalg.norm(hand[9] - hand[0]))
    turned = (hand - hand[0]) / palm @ _TURNS.swapaxes(1, 2)
    telling = _telling((hand - hand[0]) / palm)
    if not telling.any():
        return hand
    shown = np.minimum(_shown(turned) / _ENOUGH, 1)
    fingers = telling[1:] * shown[:, 1:]
    score = fingers.max(axis=1) + 0.7 * fingers.sum(axis=1) / max(telling[1:].sum(), 1)
    score += _flatness(hand) * _breadth(turned)
    score += 0.6 * telling[0] * shown[:, 0]
    moves = (turned - (hand - hand[0]) / palm)[:, FINGERTIPS, :2]
    moves = np.tensordot(moves, telling / telling.sum(), (1, 0))
    cost = _RELUCTANCE * np.linalg.norm(_ANGLES, axis=1) + _IN_PLACE * np.linalg.norm(moves, axis=1)
    best = np.argmax(score - cost)
    return hand[0] + palm * (turned[best] - 0.5 * np.r_[moves[best], 0])


def side_by_side(hands: np.ndarray, turned: np.ndarray) -> np.ndarray:
    """Two `turned` hands (2, 21, 3), moved apart as far as turning pushed them together."""
    palm = np.linalg.norm(hands[:, 9] - hands[:, 0], axis=1).mean()
    if cdist(*turned[..., :2]).min() > 2 * _DIGIT * palm:
        return turned
    way = np.diff(hands.mean(axis=1), axis=0)[0] * (1, 1, 0)
    ways = np.array([way, -way]) / (np.linalg.norm(way) + 1e-9)
    before, after = (
        np.einsum("spc,sc->sp", one[:, 5:], ways).max(axis=1) for one in (hands, turned)
    )
    return turned - (np.maximum(after - before, 0)[:, None] * ways)[:, None]


def _flatness(hand: np.ndarray) -> float:
    """1 if four fingers lie in line with the palm, and 0 if a profile shows the shape better."""
    joints = hand[FROM_WRIST]
    length = np.linalg.norm(np.diff(joints, axis=1), axis=-1).sum(axis=1)
    return float(
        np.interp((np.linalg.norm(joints[:, -1] - hand[0], axis=1) / length).min(), _FLAT, (0, 1))
    )


def _breadth(hands: np.ndarray) -> np.ndarray:
    """How well each turn shows a flat hand's face. A level hand is best seen from above, so that
    palm up and palm down look different."""
    normals = np.cross(hands[:, 5] - hands[:, 17], hands[:, FINGERTIPS[1:]].mean(axis=1))
    normals /= np.linalg.norm(normals, axis=1, keepdims=True) + 1e-9
    up = normals[np.linalg.norm(_ANGLES, axis=1).argmin(), 1]
    facing = up**4 * np.sign(up) * normals[:, 2] + (1 - up**4) * np.abs(normals[:, 2])
    return (1.3 + 0.4 * up**4) * np.minimum(facing, _LEAST_FACE)


def _telling(hand: np.ndarray) -> np.ndarray:
    """For each digit, 1 if it makes the handshape and 0 if it is tucked away."""
    tips = hand[FINGERTIPS,]
    hollow = hand[[0, 5, 9, 13, 17]].mean(axis=0)
    out = np.interp(np.linalg.norm(tips - hollow, axis=1), (_SHUT, _OUT), (0, 1))
    tucked = np.r_[hand[CHAINS[1:, :3]][out[1:] < 0.5].reshape(-1, 3), hand[[5, 9]]]
    out[0] = np.interp(np.linalg.norm(tucked - tips[0], axis=1).min(), (0.3, 0.5), (0, 1))
    return out


def _shown(hands: np.ndarray) -> np.ndarray:
    """(N, 5): the share of each digit's length that is neither hidden nor foreshortened."""
    joints = hands[:, CHAINS]
    bones = np.diff(joints, axis=2)
    beads = (joints[:, :, :3, None] + _STEPS * bones[:, :, :, None]).reshape(len(hands), 30, 3)
    flesh = np.concatenate([hands[:, [5, 9, 13, 17]] * share for share in (0.3, 0.6, 0.9)], axis=1)
    gaps = beads[:, :, None] - np.concatenate([beads, flesh], axis=1)[:, None]
    radii = np.r_[np.full(30, _DIGIT), np.full(12, _PALM)]
    covers = np.clip(1.5 - np.linalg.norm(gaps[..., :2], axis=-1) / (radii + 0.02), 0, 1)
    covers *= gaps[..., 2] > radii
    own = np.arange(30)[:, None] // 6 == np.arange(42) // 6
    clear = 1 - (covers * ~own).max(axis=2).reshape(-1, 5, 3, 2).mean(axis=-1)
    counted = np.ones((5, 3))
    counted[0, 0] = 0  # the thumb's first bone lies in the palm
    seen = counted * clear * np.linalg.norm(bones[..., :2], axis=-1)
    return seen.sum(axis=2) / (counted * np.linalg.norm(bones, axis=-1)).sum(axis=2)
