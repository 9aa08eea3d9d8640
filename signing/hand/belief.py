"""Which handshape each frame of a stroke shows, judged from all of them.

A sign keeps its handshape or changes it once, and two hands that both move share one (Battison's
symmetry condition). So a frame that hides the fingers is settled by those that show them.
"""

from functools import cache

import numpy as np
from scipy.special import softmax

from ..landmarks import FINGERTIPS
from .network import plain_shapes

_DRIFT = 0.27  # palms by which a fingertip strays between two readings of one handshape
_CHANGE = 0.25  # the share of strokes in which the handshape changes
_MISREAD = 0.03  # of the readings, which say nothing of the hand
_APART = 0.1  # of the two-handed signs, whose moving hands differ after all


@cache
def unlikeness() -> np.ndarray:
    """For each pair of plain shapes, the distance in palms between their most different tips."""
    tips = plain_shapes()[:, FINGERTIPS]
    return np.linalg.norm(tips[:, None] - tips, axis=-1).max(axis=-1)


def evidence(odds: np.ndarray, weight: float) -> np.ndarray:
    """Readings of one clip share their mistakes, so each counts with a `weight` below 1."""
    return ((1 - _MISREAD) * softmax(odds) + _MISREAD / len(odds)) ** weight


def beliefs(evidences: np.ndarray) -> np.ndarray:
    """For (frames, shapes) evidence in time order, the probability of each shape in each frame."""
    count, shapes = evidences.shape
    change = _CHANGE / max(count - 1, 1)
    step = (1 - change) * _near() + change / shapes
    before, after = np.ones((2, count, shapes))
    for i in range(1, count):
        before[i] = _shares(before[i - 1] * evidences[i - 1]) @ step
        after[-i - 1] = step @ _shares(after[-i] * evidences[-i])
    return _shares(before * evidences * after)


def shared(own: np.ndarray, other: np.ndarray) -> np.ndarray:
    """A hand's belief, given that of the other hand, which moves too."""
    return _shares(own * ((1 - _APART) * other @ _near() + _APART / len(other)))


@cache
def _near() -> np.ndarray:
    """Symmetric, with rows that sum to 1, so that drifting favours no shape."""
    near = np.exp(-((unlikeness() / _DRIFT) ** 2) / 2)
    near /= 1.5 * np.maximum.outer(near.sum(axis=1), near.sum(axis=1))
    return near + np.diag(1 - near.sum(axis=1))


def _shares(values: np.ndarray) -> np.ndarray:
    return values / values.sum(axis=-1, keepdims=True)
