"""A ring of thumb and index seen from the side, with the three free fingers fanned behind it."""

import numpy as np
from scipy.spatial.distance import cdist

from ..landmarks import RIGHT
from .model import CHAINS
from .sight import pinches, straightness, thumb_gaps

_SIDEWAYS = 0.55  # the share of the knuckles' row that lies in depth
_PALM_SHOWS = 0.3  # the share of the palm that faces the viewer, past which the fingers show anyway
# Lengths are in palms, and points in the picture are complex numbers.
_FREE, _CLEAR = 0.7, 0.3  # from a free fingertip to the thumb's, and to what it must not touch
# For the middle, ring and little finger: ahead of the index's knuckle, and back from the ring.
_KNUCKLES = np.array([0.08j, -0.04 + 0.19j, -0.14 + 0.29j])
_WAYS = np.exp(1j * np.radians([-16, -1, 16]))


def crested(hand: np.ndarray, shape: np.ndarray, side: int, near: np.ndarray) -> np.ndarray:
    """The landmarks of a hand that is known to have this `shape`. As they lie, its free fingers
    would hide the ring, or be stubs on one another. They stay if more of them would then lie on
    the (N, 2) points `near`, and so name a place that the sign does not have."""
    palm = np.linalg.norm(hand[9] - hand[0])
    own = hand / palm
    axis = own[9] - own[0]
    face = np.cross(own[5] - own[17], axis) * (1 if side == RIGHT else -1)
    face /= np.linalg.norm(face)
    if (
        not (pinches(shape) and pinches(own))
        or thumb_gaps(shape)[1:].min() < _FREE
        or straightness(shape)[1:].min() < 0.95
        or abs(np.cross(axis, face)[2]) < _SIDEWAYS
        or face[2] < -_PALM_SHOWS
    ):
        return hand
    flat = own[:, :2] @ (1, 1j)
    ahead = np.exp(1j * np.angle(flat[9] - flat[0]))
    bones = np.linalg.norm(np.diff(own[CHAINS[2:]], axis=1), axis=-1)
    reaches = np.c_[np.zeros(3), bones.cumsum(axis=1)] * max(np.linalg.norm(axis[:2]), 0.8)
    fingers = _KNUCKLES[:, None] + reaches * _WAYS[:, None]
    if ((flat[4] - flat[5]) / ahead).imag > 0:
        fingers = fingers.conj()
    fingers = flat[5] + ahead * fingers
    depths = np.broadcast_to(own[CHAINS[2:, :1], 2], fingers.shape)
    own[CHAINS[2:]] = np.stack([fingers.real, fingers.imag, depths], axis=-1)
    before, after = (
        (cdist(one[CHAINS[2:, 1:].ravel(), :2], near) < _CLEAR * palm).any(axis=1).sum()
        for one in (hand, own * palm)
    )
    return hand if after > before else own * palm
