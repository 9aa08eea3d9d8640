"""The neat handshapes: laying one over a hand, and telling two apart."""

import numpy as np
from scipy.spatial.transform import Rotation

from ..landmarks import FINGERTIPS, RIGHT

_SAME = 0.4  # palms between the fingertips of two shapes that one picture serves
_SPIN = 0.3  # radians at most, since fingers that are seen end-on point any way in the picture


def laid_over(shape: np.ndarray, hand: np.ndarray, side: int) -> np.ndarray:
    """One of the `neat_shapes`, at the place, size and turn of that side's hand."""
    own = hand - hand.mean(axis=0)
    shape = (shape - shape.mean(axis=0)) * (-1 if side == RIGHT else 1, 1, 1)
    shape = Rotation.align_vectors(own, shape)[0].apply(shape)
    return hand.mean(axis=0) + shape * np.linalg.norm(own) / np.linalg.norm(shape)


def neatened(shape: np.ndarray, hand: np.ndarray, side: int) -> np.ndarray:
    """The shape `laid_over` the hand, and spun in the picture to point as its fingers did."""
    neat = laid_over(shape, hand, side)
    before, after = ((one[8::4] - one[5::4])[:, :2].sum(axis=0) @ (1, 1j) for one in (hand, neat))
    spin = Rotation.from_euler("z", np.clip(np.angle(before * after.conjugate()), -_SPIN, _SPIN))
    return neat.mean(axis=0) + spin.apply(neat - neat.mean(axis=0))


def same_shape(one: np.ndarray, other: np.ndarray) -> bool:
    return shapes_apart(one, other) < _SAME


def shapes_apart(one: np.ndarray, other: np.ndarray) -> float:
    return float(np.linalg.norm((one - other)[FINGERTIPS,], axis=1).max())
