"""Two hands that mirror each other are drawn alike, which also evens out errors of reading."""

import numpy as np
from scipy.spatial.transform import Rotation

from ..landmarks import FINGERTIPS
from .sight import telling_digits

_FLIP = np.array([-1, 1, 1])
_TURN = np.radians(45)  # between two hands that still mirror each other
_UNLIKE = 0.6  # palms between their fingertips, once one is turned onto the other


def evened(hands: np.ndarray) -> np.ndarray:
    """Both hands (2, 21, 3), each in its own place. Hands that really differ stay as they are."""
    palms = np.linalg.norm(hands[:, 9] - hands[:, 0], axis=1)[:, None, None]
    left, right = (hands - hands[:, :1]) / palms * np.array([(1, 1, 1), _FLIP])[:, None]
    turn = Rotation.align_vectors(left, right)[0]
    gaps = np.linalg.norm(left - turn.apply(right), axis=1)[FINGERTIPS,]
    postures = np.abs(telling_digits(left) - telling_digits(right))[1:]
    if turn.magnitude() > _TURN or gaps.max() > _UNLIKE or postures.max() > 0.5:
        return hands
    mean = (turn**-0.5).apply((left + turn.apply(right)) / 2) * palms.mean()
    return np.array([_in_place_of(mean, hands[0]), _in_place_of(mean * _FLIP, hands[1])])


def _in_place_of(new: np.ndarray, old: np.ndarray) -> np.ndarray:
    """Spun and moved in the picture so that fingertips which touched still do."""
    before, after = ((one[8::4].mean(axis=0) - one[0])[:2] @ (1, 1j) for one in (old, new))
    seen = min(abs(before), abs(after)) / np.linalg.norm(new[9])
    spin = np.angle(before * after.conjugate()) * np.interp(seen, (0.5, 1), (0, 1))
    new = Rotation.from_euler("z", spin).apply(new)
    anchors = [0, 8, 8, 12, 12, 16]
    return new + (old - new)[anchors].mean(axis=0)
