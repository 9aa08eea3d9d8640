"""Which handshape each frame of a stroke shows, judged from all of them.

A sign keeps its handshape or changes it once, and two hands that both move share one (Battison's
symmetry condition). So a frame that hides the fingers is settled by those that show them.
"""

from functools import cache

import numpy as np
from scipy.special import softmax

from ..landmarks import FINGERTIPS
from .network import plain_shapes
from .sight import telling_digits

_DRIFT = 0.27  # palms by which a fingertip strays between two readings of one handshape
_CHANGE = 0.33  # the share of strokes in which the handshape changes
_MISREAD = 0.03  # of the readings, which say nothing of the hand
_THUMB = 0.2  # of the readings, which have the fingers right and the thumb wrong
_MARKED = 0.2  # the odds of any other shape on a supporting hand
_APART = 0.1  # of the two-handed signs, whose moving hands differ after all


@cache
def unlikeness() -> np.ndarray:
    """For each pair of plain shapes, the distance in palms between their most different tips."""
    tips = plain_shapes()[:, FINGERTIPS]
    return np.linalg.norm(tips[:, None] - tips, axis=-1).max(axis=-1)


def evidence(odds: np.ndarray, weight: float) -> np.ndarray:
    """Readings of one clip share their mistakes, so each counts with a `weight` below 1."""
    shares = (1 - _THUMB) * softmax(odds) + _THUMB * softmax(odds) @ _other_thumbs()
    return ((1 - _MISREAD) * shares + _MISREAD / len(odds)) ** weight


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


def supporting(own: np.ndarray) -> np.ndarray:
    """The belief of a still hand that the other acts on. Nearly always it has one of the simplest
    shapes, in which the three outer fingers go together (Battison's dominance condition)."""
    outer = np.array([telling_digits(shape)[2:] for shape in plain_shapes()])
    return _shares(own * np.where(np.ptp(outer, axis=1) < 0.5, 1, _MARKED))


@cache
def _other_thumbs() -> np.ndarray:
    """For each plain shape, equal shares of those with the same fingers."""
    tips = plain_shapes()[:, 8::4]
    return _shares(np.linalg.norm(tips[:, None] - tips, axis=-1).max(axis=-1) < 0.05)


@cache
def _near() -> np.ndarray:
    """Symmetric, with rows that sum to 1, so that drifting favours no shape."""
    near = np.exp(-((unlikeness() / _DRIFT) ** 2) / 2)
    near /= 1.5 * np.maximum.outer(near.sum(axis=1), near.sum(axis=1))
    return near + np.diag(1 - near.sum(axis=1))


def _shares(values: np.ndarray) -> np.ndarray:
    return values / values.sum(axis=-1, keepdims=True)
