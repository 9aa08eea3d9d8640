"""From the readings of a hand, and a belief about its handshape, to the hand that is drawn.

Where the network is unsure it reads a blend of handshapes, which is none. The blend is exchanged
for the one shape that is believed, and what is particular to this hand is kept.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.spatial.transform import Rotation
from scipy.special import log_softmax, softmax

from ..landmarks import FINGERTIPS, RIGHT
from .belief import unlikeness
from .network import Estimate, neat_shapes, plain_shapes

# Lengths in palms.
_SAME = 0.45  # between the fingertips of two variants of one handshape
_PARTICULAR = 0.6  # the share that is kept of a hand's departure from the plain shapes
_REACH = 0.3  # over which landmarks move together, so that a pinch stays shut
_STRAY = 0.4  # between two opinions of a landmark, where they no longer mean the same thing
_FREE = 0.2, 0.32  # between the tip of a thumb and the fingers, where it may touch and cannot
_SLACK = 0.25  # by which a plain shape's fingertip may miss the picture's at no cost


@dataclass(frozen=True, eq=False)
class Formed:
    landmarks: np.ndarray  # (21, 3) in frame pixels, at their true depth
    sureness: float  # the probability of its handshape
    miss: float  # palms between the fingertips drawn and read, at most
    apart: float  # the same between the two networks


class Sighting:
    """One hand in one frame, as both networks see it."""

    def __init__(
        self, readings: Sequence[Estimate], measured: np.ndarray, steady: bool, side: int
    ) -> None:
        """`measured` are MediaPipe's landmarks; `steady` says that its own readings agreed."""
        trust = softmax([-3 * np.log(one.errors).mean() for one in readings])
        self._flip = np.array([-1 if side == RIGHT else 1, 1, 1])
        self.points = np.tensordot(trust, [one.points for one in readings], 1)
        self.odds = log_softmax(trust @ [one.odds for one in readings])
        self._own = self._flip * np.tensordot(trust, [one.own for one in readings], 1)
        shares = trust @ [np.exp(one.odds) for one in readings]
        self._blend = self._flip * np.tensordot(shares, plain_shapes(), 1)
        self._axes = _placing(self._own, self.points, np.ones(21))[0]
        self.palm = float(np.linalg.norm(self._axes[0]))
        gap = measured[:, :2] - self.points[:, :2]
        self.apart = float(np.linalg.norm(gap[FINGERTIPS,], axis=1).max() / self.palm)
        self._agreed = _agreement(gap / self.palm) * (1 if steady else 0.4)
        self.points[:, :2] += 0.6 * self._agreed[:, None] * gap

    def allowed(self) -> np.ndarray:
        """For each plain shape, up to 1 if it has its fingertips where both networks see them."""
        off = ((self._flip * plain_shapes() - self._own) @ self._axes)[:, FINGERTIPS, :2]
        excess = np.maximum(np.linalg.norm(off, axis=-1) / self.palm - _SLACK, 0)
        return np.exp(-np.minimum((excess / 0.2) ** 2, 4) @ self._agreed[FINGERTIPS,] ** 2)

    def formed(self, belief: np.ndarray) -> Formed:
        variants = unlikeness() < _SAME
        best = int(np.argmax(belief + 0.5 * variants @ belief))
        shares = variants[best] * belief**2
        neat = self._flip * np.tensordot(shares / shares.sum(), neat_shapes(), 1)
        shape, kept = neat + _PARTICULAR * (self._own - self._blend), _agreement(neat - self._blend)
        axes, origin = _placing(shape, self.points, kept + 0.05)
        hand = shape @ axes + origin

        off = (self.points - hand)[:, :2]
        pull = np.maximum(kept, self._agreed**2) * _agreement(0.7 * off / self.palm)
        near = np.exp(-((np.linalg.norm(shape[:, None] - shape, axis=-1) / _REACH) ** 2))
        hand[:, :2] += near @ (pull[:, None] * off) / near.sum(axis=1, keepdims=True)
        # A thumb that both networks see apart from the fingers goes its own way.
        gap = np.linalg.norm(self.points[4, :2] - self.points[5:, :2], axis=1).min() / self.palm
        free = np.interp(gap, _FREE, (0, 1)) * self._agreed[4] ** 2
        hand[2:5, :2] += free * (self.points - hand)[2:5, :2]
        miss = np.linalg.norm((self.points - hand)[FINGERTIPS, :2], axis=1).max() / self.palm
        return Formed(hand, float(variants[best] @ belief), float(miss), self.apart)


def _agreement(gaps: np.ndarray) -> np.ndarray:
    return np.exp(-((np.linalg.norm(gaps, axis=-1) / _STRAY) ** 2))


def _placing(
    shape: np.ndarray, points: np.ndarray, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The axes and origin that turn, scale and move a shape onto the points."""
    centre, middle = (weights @ one / weights.sum() for one in (shape, points))
    shape, points = shape - centre, points - middle
    scale = np.sqrt((weights @ points**2).sum() / (weights @ shape**2).sum())
    axes = scale * Rotation.align_vectors(points, shape, weights)[0].as_matrix().T
    return axes, middle - centre @ axes
