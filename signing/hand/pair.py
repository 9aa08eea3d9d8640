"""Two hands drawn as a pair: alike if they mirror each other, and touching where they touched."""

import numpy as np
from scipy.spatial.distance import cdist
from scipy.spatial.transform import Rotation

from ..landmarks import FINGERTIPS
from .sight import DIGIT, telling_digits

_FLIP = np.array([-1, 1, 1])
_TURN = np.radians(50)  # between two hands that still mirror each other
_UNLIKE = 0.6  # palms between their fingertips, once one is turned onto the other


def unlike(hands: np.ndarray) -> bool:
    """Whether one of two hands has a finger out that the other has shut."""
    left, right = (telling_digits((h - h[0]) / np.linalg.norm(h[9] - h[0])) for h in hands)
    return bool(np.abs(left - right)[1:].max() > 0.5)


def evened(hands: np.ndarray, sureness: np.ndarray) -> np.ndarray:
    """Both hands (2, 21, 3), each in its own place and more like the surer one.

    Hands that really differ stay as they are.
    """
    palms = np.linalg.norm(hands[:, 9] - hands[:, 0], axis=1)[:, None, None]
    left, right = (hands - hands[:, :1]) / palms * np.array([(1, 1, 1), _FLIP])[:, None]
    turn = Rotation.align_vectors(left, right)[0]
    gaps = np.linalg.norm(left - turn.apply(right), axis=1)[FINGERTIPS,]
    if turn.magnitude() > _TURN or gaps.max() > _UNLIKE or unlike(hands):
        return hands
    share = float((sureness[1] ** 2 + 0.02) / ((sureness**2).sum() + 0.04))
    mean = (turn**-share).apply(left + share * (turn.apply(right) - left)) * palms.mean()
    return np.array([_in_place_of(mean, hands[0]), _in_place_of(mean * _FLIP, hands[1])])


def as_close_as_before(hands: np.ndarray, turned: np.ndarray) -> np.ndarray:
    """The two `turned` hands, moved so that fingertips which met still do, and otherwise parted as
    far as turning pushed them together."""
    palm = np.linalg.norm(turned[:, 9] - turned[:, 0], axis=1).mean()
    apart = cdist(*hands[:, 5:, :2]) / palm
    ends = np.array([2, 3, 6, 7, 10, 11, 14, 15])  # the outer two landmarks of each finger
    tips = apart[np.ix_(ends, ends)]
    if tips.min() < 3 * DIGIT and np.median(apart.diagonal()) > 5 * DIGIT:
        left, right = 5 + ends[list(np.unravel_index(tips.argmin(), tips.shape))]
        moves = (hands - turned)[(0, 1), (left, right)] * (1, 1, 0)
        return turned + (moves - moves.mean(axis=0))[:, None]
    if cdist(*turned[..., :2]).min() > 2 * DIGIT * palm:
        return turned
    way = np.diff(hands.mean(axis=1), axis=0)[0] * (1, 1, 0)
    ways = np.array([way, -way]) / (np.linalg.norm(way) + 1e-9)
    before, after = (
        np.einsum("spc,sc->sp", one[:, 5:], ways).max(axis=1) for one in (hands, turned)
    )
    return turned - (np.maximum(after - before, 0)[:, None] * ways)[:, None]


def _in_place_of(new: np.ndarray, old: np.ndarray) -> np.ndarray:
    """Spun and moved in the picture so that fingertips which touched still do."""
    before, after = ((one[8::4].mean(axis=0) - one[0])[:2] @ (1, 1j) for one in (old, new))
    seen = min(abs(before), abs(after)) / np.linalg.norm(new[9])
    spin = np.angle(before * after.conjugate()) * np.interp(seen, (0.5, 1), (0, 1))
    new = Rotation.from_euler("z", spin).apply(new)
    anchors = [0, 8, 8, 12, 12, 16]
    return new + (old - new)[anchors].mean(axis=0)
