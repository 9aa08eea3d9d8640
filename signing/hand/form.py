"""From the readings of a hand, and a belief about its handshape, to the hand that is drawn.

Where the network is unsure it reads a blend of handshapes, which is none. The blend is exchanged
for the one shape that is believed, and what is particular to this hand is kept.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.spatial.transform import Rotation
from scipy.special import log_softmax, softmax

from ..landmarks import FINGERTIPS, PALM, RIGHT
from .belief import unlikeness
from .bend import bend_hand
from .evidence import Evidence
from .model import CHAINS
from .network import Estimate, neat_shapes, plain_shapes
from .sight import shown_shares, standing_out, telling_digits, thumb_in_line

# Lengths in palms.
_SAME = 0.45  # between the fingertips of two variants of one handshape
_PARTICULAR = 0.4  # the share that is kept of a hand's departure from the plain shapes
_UNNAMED = 0.45, 0.8  # such a departure, where it is a shape of its own and is kept whole
_STRAY = 0.4  # between two opinions of a landmark, where they no longer mean the same thing
_APART = 0.25, 0.5  # between the two networks' fingertips, over which the second loses its say
_SEEN = 0.25, 0.6  # the share of a digit that shows, from which it is taken as it is
_CLEAR = 0.08, 0.3  # beside the palm, where a digit's outline says where it is
_IN_THE_PLANE = np.array([(1, 1, 1), (1, 1, 0.7), (1, 1.03, 0.5), (1, 1.05, 0.4)])  # of the palm
_FLAT = 0  # the plain shape with straight fingers and the thumb beside them
_SLACK = 0.24  # by which a plain shape's fingertip may miss the picture's at no cost


@dataclass(frozen=True, eq=False)
class Formed:
    landmarks: np.ndarray  # (21, 3) in frame pixels, at their true depth
    sureness: float  # the probability of its handshape
    miss: float  # palms between the fingertips drawn and read, at most
    apart: float  # the same between the two networks


class Sighting:
    """One hand in one frame, as both networks see it."""

    def __init__(
        self,
        readings: Sequence[Estimate],
        measured: np.ndarray,
        steady: bool,
        side: int,
        pixels: Evidence | None = None,
    ) -> None:
        """`measured` are MediaPipe's landmarks; `steady` says that its own readings agreed."""
        trust = softmax([-3 * np.log(one.errors).mean() for one in readings])
        self._side = side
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
        agreed = _agreement(gap / self.palm)
        self._trust = 0.75 + 0.25 * agreed if steady else 0.5 * agreed
        if pixels:  # where the two disagree, the digit that lies on the hand's colour is right
            votes = [pixels.at(one[CHAINS[:, 2:]]).mean(axis=1) for one in (measured, self.points)]
            better = np.r_[0, np.repeat(votes[0] - votes[1], 4)]
            self._trust += better.clip(-1, 1) * np.where(better > 0, 1 - self._trust, self._trust)
        self.weight = float(np.interp(self.apart, _APART, (0.75, 0.35)))  # of its `odds`
        self._moved = self._trust[:, None] * gap * 0.9
        self.points[:, :2] += self._moved
        self._clear = np.interp(standing_out(self.points / self.palm), _CLEAR, (0.2, 1))

    def allowed(self) -> np.ndarray:
        """For each plain shape, up to 1 if it has its fingertips where both networks see them."""
        off = ((self._flip * plain_shapes() - self._own) @ self._axes)[..., :2] - self._moved
        off = off[:, FINGERTIPS]
        excess = np.maximum(np.linalg.norm(off, axis=-1) / self.palm - _SLACK, 0)
        weights = self._trust[FINGERTIPS,] ** 2 * np.maximum(self._clear, 0.3) * (0.25, 1, 1, 1, 1)
        return np.exp(-np.minimum((excess / 0.19) ** 2, 4) @ weights)

    def formed(self, belief: np.ndarray) -> Formed:
        variants = unlikeness() < _SAME
        best = int(np.argmax(belief + 0.5 * variants @ belief))
        shares = variants[best] * belief**2
        neat = self._flip * np.tensordot(shares / shares.sum(), neat_shapes(), 1)
        read = (self.points - self.points[0]) / self.palm
        seen = np.interp(shown_shares(read[None])[0], _SEEN, (0.15, 1))
        seen *= self._clear
        particular = self._own - self._blend
        unnamed = np.interp(np.linalg.norm(particular[FINGERTIPS,], axis=1), _UNNAMED, (0, 1))
        seen[1:] *= 0.25 + 0.75 * np.maximum(telling_digits(neat), unnamed)[1:]
        share = seen * (_PARTICULAR + (1 - _PARTICULAR) * unnamed)
        seen, share = (np.r_[1, np.repeat(values, 4)] for values in (seen, share))
        shape = neat + share[:, None] * particular
        beside = self._flip * neat_shapes()[_FLAT, 1:5] * _IN_THE_PLANE
        if shape[4, 0] / shape[5, 0] > 0.8:  # an unseen thumb is not drawn sticking out
            shape[1:5] += thumb_in_line(read) * (beside - shape[1:5])
        kept = _agreement(neat - self._blend)
        axes, origin = _placing(shape, self.points, kept + 0.05)
        hand = shape @ axes + origin

        off = np.linalg.norm((self.points - hand)[:, :2], axis=1) / self.palm
        off[1:] = np.repeat(off[CHAINS].max(axis=1), 4)
        weights = np.maximum(0.5 * kept, self._trust) * seen / (1 + (off / _STRAY) ** 4)
        weights[1:5] = np.maximum(weights[1:5], 0.8 * self._trust[1:5] * seen[1:5])
        weights[PALM,] = 0.7
        hand = bend_hand(hand, self.points, weights, self._side)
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
