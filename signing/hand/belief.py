"""Which handshape each frame of a stroke shows, judged from all of them.

A sign keeps its handshape or changes it once, by opening or closing its chosen fingers as one
(Mandel's constraint), and two hands that both move share it (Battison's symmetry condition). So a
frame that hides the fingers is settled by those that show them.
"""

from functools import cache

import numpy as np
from scipy.special import expit, logit, softmax

from ..landmarks import FINGERTIPS
from .network import plain_shapes, usual_shares
from .sight import flatness, telling_digits

_DRIFT = 0.27  # palms by which a fingertip strays between two readings of one handshape
CHANGE = 0.33  # the share of strokes in which the handshape changes
_IRREGULAR = 0.04  # the odds of a change that does not move one group of fingers
_MISREAD = 0.03  # of the readings, which say nothing of the hand
_THUMB = 0.2  # of the readings, which have the fingers right and the thumb wrong
_COMMON = 0.5  # the network saw rare shapes more often than signers make them
_FLAT, _MARKED = 2.5, 0.2  # the odds of a flat supporting hand, and of one that is not simple
ALIKE = 0.9  # the share of signs with two moving hands in which these have one shape


@cache
def unlikeness() -> np.ndarray:
    """For each pair of plain shapes, the distance in palms between their most different tips."""
    tips = plain_shapes()[:, FINGERTIPS]
    return np.linalg.norm(tips[:, None] - tips, axis=-1).max(axis=-1)


def evidence(odds: np.ndarray, weight: float, allowed: np.ndarray | None = None) -> np.ndarray:
    """Readings of one clip share their mistakes, so each counts with a `weight` below 1.

    `allowed` is how well each shape suits what else is known of this frame.
    """
    shares = softmax(odds + _COMMON * np.log(usual_shares()))
    shares = (1 - _THUMB) * shares + _THUMB * shares @ _other_thumbs()
    read = (((1 - _MISREAD) * shares + _MISREAD / len(odds)) @ _near()) ** weight
    return read if allowed is None else read * (allowed @ _near())


def beliefs(evidences: np.ndarray) -> np.ndarray:
    """For (frames, shapes) evidence in time order, the probability of each shape in each frame."""
    return _explained(evidences)[0]


def shared(evidences: np.ndarray, alike: float = ALIKE) -> np.ndarray:
    """The `beliefs` of two hands, from (2, frames, shapes), and the chance that they are alike."""
    (left, for_left), (right, for_right) = map(_explained, evidences)
    both, for_both = _explained(evidences.prod(axis=0))
    same = expit(logit(alike) + for_both - for_left - for_right)
    return same * both + (1 - same) * np.array([left, right])


def supporting(own: np.ndarray) -> np.ndarray:
    """The belief of a still hand that the other acts on. Nearly always it has one of the simplest
    shapes, in which the three outer fingers go together (Battison's dominance condition)."""
    outer = np.array([telling_digits(shape)[2:] for shape in plain_shapes()])
    flat = np.array([flatness(shape) > 0.9 for shape in plain_shapes()])
    return _shares(own * np.select([flat, np.ptp(outer, axis=1) < 0.5], [_FLAT, 1], _MARKED))


def _explained(evidences: np.ndarray) -> tuple[np.ndarray, float]:
    """The beliefs, and the logarithm of how likely such evidence is from one hand."""
    count, shapes = evidences.shape
    change = CHANGE / max(count - 1, 1)
    step = (1 - change) * np.eye(shapes) + change * _changes()
    before, after = np.full((2, count, shapes), 1 / shapes)
    for i in range(1, count):
        before[i] = _shares(before[i - 1] * evidences[i - 1]) @ step
        after[-i - 1] = step @ _shares(after[-i] * evidences[-i])
    so_far = before * evidences
    return _shares(so_far * after), float(np.log(so_far.sum(axis=1)).sum())


@cache
def _other_thumbs() -> np.ndarray:
    """For each plain shape, equal shares of those with the same fingers."""
    tips = plain_shapes()[:, 8::4]
    return _shares(np.linalg.norm(tips[:, None] - tips, axis=-1).max(axis=-1) < 0.05)


@cache
def _changes() -> np.ndarray:
    """The chance that one shape changes into another."""
    reach = (plain_shapes()[:, 8::4] - plain_shapes()[:, 5::4])[..., 1:]  # whatever their spread
    moves = np.linalg.norm(reach[:, None] - reach, axis=-1) > _DRIFT
    from_index = np.linalg.norm(reach - reach[:, :1], axis=-1)
    # The fingers of a relaxed hand differ by degrees, but a hooked index stands out from them all.
    alone = from_index[:, 1:].min(axis=1, keepdims=True) > 0.9 * _DRIFT
    with_index = from_index < np.where(alone, 0.9, 1.5) * _DRIFT
    group = with_index[:, None] & with_index
    middle = group[..., 3:] & (np.arange(4) == 1)  # it acts alone only among like fingers
    regular = (moves == group).all(axis=-1) | (moves <= middle).all(axis=-1)
    return _balanced(np.where(regular, 1, _IRREGULAR) / len(reach))


@cache
def _near() -> np.ndarray:
    """The chance that one shape is read as another."""
    near = np.exp(-((unlikeness() / _DRIFT) ** 2) / 2)
    return _balanced(near / (1.5 * np.maximum.outer(near.sum(axis=1), near.sum(axis=1))))


def _balanced(chances: np.ndarray) -> np.ndarray:
    """Symmetric `chances` with rows that sum to 1, so that they favour no shape."""
    return chances + np.diag(1 - chances.sum(axis=1))


def _shares(values: np.ndarray) -> np.ndarray:
    return values / values.sum(axis=-1, keepdims=True)
