"""From the readings of a hand, and a belief about its handshape, to the hand that is drawn.

Where the network is unsure it reads a blend of handshapes, which is none. The blend is exchanged
for the one shape that is believed, and what is particular to this hand is kept.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from scipy.spatial.transform import Rotation
from scipy.special import log_softmax, softmax

from ..landmarks import FINGERTIPS, RIGHT
from .belief import unlikeness
from .bend import bend_hand
from .division import Division
from .evidence import Evidence
from .model import CHAINS
from .network import Estimate, neat_shapes, plain_shapes
from .sight import flatness, pinches, plainness, telling_digits, thumb_gaps, thumb_in_line

# Lengths in palms.
_SAME = 0.45  # between the fingertips of two variants of one handshape
_OTHER, _CHANCE = 0.55, 0.1  # the same for a rival handshape, and its least probability
_PARTICULAR = 0.4  # the share that is kept of a hand's departure from the plain shapes
_UNNAMED = 0.45, 0.8  # such a departure, where it is a shape of its own and is kept whole
_STRAY = 0.4  # between two opinions of a landmark, where they no longer mean the same thing
_APART = 0.25, 0.5  # between its fingertips and MediaPipe's, over which the network loses its say
_KNOWN = 0.13, 0.4  # the parts network's expected error, over which it loses its say
_MET = 0.2, 0.4  # between MediaPipe's tips of thumb and index, over which they part
_PINCHED = 3.0  # where they meet, the log odds against a shape whose index stands free
_IN_THE_PLANE = np.array([(1, 1, 1), (1, 1, 0.7), (1, 1.03, 0.5), (1, 1.05, 0.4)])  # of the palm
_FLAT = 0  # the plain shape with straight fingers and the thumb beside them
_SLACK = np.array([1, 0.13, 0.19, 0.24])  # by which a digit's joints may miss at no cost
_TELLING = np.outer((0.25, 1, 1, 1, 1), (0, 0.5, 0, 1))  # how much each joint says of the shape


@dataclass(frozen=True, eq=False)
class Formed:
    landmarks: np.ndarray  # (21, 3) in frame pixels, at their true depth
    shape: np.ndarray  # (21, 3) its handshape, like one of the `neat_shapes`
    sureness: float  # the probability of its handshape
    own: float  # the same by this frame alone
    miss: float  # palms between the fingertips drawn and read, at most
    apart: float  # the same between MediaPipe and the handshape network
    vague: float = 0.0  # palms by which the parts network expects to miss its fingertips
    division: Division | None = None
    rival: "Formed | None" = None
    borrowed: bool = False  # from another frame, since this one misleads
    second: bool = False  # another handshape is likelier


class Sighting:
    """One hand in one frame, as the networks see it."""

    def __init__(
        self,
        readings: Sequence[Estimate],
        measured: np.ndarray,
        steady: bool,
        side: int,
        pixels: Evidence | None = None,
        division: Division | None = None,
    ) -> None:
        """`measured` are MediaPipe's landmarks; `steady` says that its own readings agreed."""
        trust = softmax([-3 * np.log(one.errors).mean() for one in readings])
        self._side, self._steady, self._division = side, steady, division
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
        tips = thumb_gaps(measured)[0] / self.palm
        self._pinched = steady * float(np.interp(tips, _MET, (_PINCHED, 0)))
        self._agreed = agreed = _agreement(gap / self.palm)
        self._trust = 0.75 + 0.25 * agreed if steady else 0.5 * agreed
        if pixels:  # where the two disagree, the digit that lies on the hand's colour is right
            votes = [pixels.at(one[CHAINS[:, 2:]]).mean(axis=1) for one in (measured, self.points)]
            better = np.r_[0, np.repeat(votes[0] - votes[1], 4)]
            self._trust += better.clip(-1, 1) * np.where(better > 0, 1 - self._trust, self._trust)
        fingers_apart = np.linalg.norm(gap[8::4], axis=1).max() / self.palm
        self.weight = float(np.interp(fingers_apart, _APART, (0.9, 0.35)))  # of its `odds`
        self._moved = self._trust[:, None] * gap * 0.9
        self.vague = self._sharpen(division, measured) if division else 0.0
        self.points[:, :2] += self._moved
        self._plain = plainness((self.points - self.points[0]) / self.palm)

    def _sharpen(self, division: Division, measured: np.ndarray) -> float:
        """The parts network moves each joint a little, and far only if the other two are at odds
        over it. Returns the error that it expects of the fingertips."""
        both = self.points[:, :2] + self._moved
        found, errors = division.landmarks(np.array([both, both, measured[:, :2]]), self.palm)
        near = _agreement(2 * (found - both) / self.palm)
        known = np.interp(errors, _KNOWN, (1, 0)) * np.maximum(near, 1 - self._trust)
        kept = np.maximum(near, 1 - known)
        self._moved += (known * (1 - 0.45 * kept))[:, None] * (found - both)
        self._trust = np.maximum(known, self._trust * kept)
        self._agreed = np.maximum(known**2, self._agreed * kept)
        return float(errors[FINGERTIPS,].mean())

    def allowed(self) -> np.ndarray:
        """For each plain shape, up to 1 if it has its joints where the networks see them."""
        off = ((self._flip * plain_shapes() - self._own) @ self._axes)[..., :2] - self._moved
        excess = np.maximum(np.linalg.norm(off[:, CHAINS], axis=-1) / self.palm / _SLACK - 1, 0)
        weights = self._trust[CHAINS] ** 2 * np.maximum(self._plain, 0.3) * _TELLING
        misses = (np.minimum(1.6 * excess**2, 4) * weights).sum(axis=(1, 2))
        # The handshape network overlooks a thumb that lies along the index and meets its tip.
        return np.exp(-misses - self._pinched * _index_free())

    def formed(self, belief: np.ndarray) -> Formed:
        """In the likeliest handshape, with a rival in the next if that has a chance."""
        variants = _variants()
        score = belief + 0.5 * variants @ belief
        best = int(score.argmax())
        second = int(np.where(unlikeness()[best] > _OTHER, score, 0).argmax())
        rival = self._as(second, belief) if variants[second] @ belief > _CHANCE else None
        return replace(self._as(best, belief), rival=rival and replace(rival, second=True))

    def _as(self, best: int, belief: np.ndarray) -> Formed:
        variants = _variants()
        shares = variants[best] * belief**2
        neat = self._flip * np.tensordot(shares / shares.sum(), neat_shapes(), 1)
        named = neat_shapes()[shares.argmax()].copy()
        shape, plain, hidden = self._particular(neat)
        if hidden > 0.5:  # nor does a flat hand's edge show whether its fingers are spread
            unseen = 21 if flatness(named) > 0.9 else 5
            named[:unseen] = neat_shapes()[_FLAT, :unseen]
        kept = _agreement(neat - self._blend)
        axes, origin = _placing(shape, self.points, kept + 0.05)
        hand = shape @ axes + origin

        # A finger that lies far from the believed shape was misread, unless it is plain to see.
        off = np.linalg.norm((self.points - hand)[CHAINS, :2], axis=-1).max(axis=1) / self.palm
        trust = self._trust if self._steady else self._trust * kept**2  # a blend is no evidence
        weights = np.maximum(0.5 * kept**2, trust)[CHAINS] * plain
        stray = _STRAY * (1 + weights[:, 2:].mean(axis=1) * self._agreed[FINGERTIPS,])
        weights /= 1 + (off / stray)[:, None] ** 4
        weights[:, 0] = 0.7
        hand = bend_hand(hand, self.points, np.r_[0.7, weights.ravel()], self._side)
        hand[2:5, :2] += hidden * (self.points - hand)[2:5, :2]  # flatter than the model can lay it
        miss = np.linalg.norm((self.points - hand)[FINGERTIPS, :2], axis=1).max() / self.palm
        own = float(variants[best] @ np.exp(self.odds))
        sureness = float(variants[best] @ belief)
        return Formed(
            hand, named, sureness, own, float(miss), self.apart, self.vague, self._division
        )

    def _particular(self, neat: np.ndarray) -> tuple[np.ndarray, np.ndarray, float]:
        """The neat shape with what is this hand's own, how far to follow each joint, and how far
        an unseen thumb was laid beside the fingers."""
        departure = self._own - self._blend
        unnamed = np.interp(np.linalg.norm(departure[FINGERTIPS,], axis=1), _UNNAMED, (0, 1))
        plain = self._plain.copy()
        plain[1:] *= 0.25 + 0.75 * np.maximum(telling_digits(neat), unnamed)[1:, None]
        share = plain[:, 1:].mean(axis=1) * (_PARTICULAR + (1 - _PARTICULAR) * unnamed)
        shape = neat + np.r_[1, np.repeat(share, 4)][:, None] * departure
        free, hidden = thumb_gaps(neat).min() > _STRAY, 0.0
        if free and shape[4, 0] / shape[5, 0] > 0.8:  # an unseen thumb is not drawn sticking out
            bent = np.interp(neat[8, 2], (0.3, 0.6), (0, 1))
            beside = self._flip * neat_shapes()[_FLAT, 1:5] * _IN_THE_PLANE ** (1 - bent)
            hidden = thumb_in_line((self.points - self.points[0]) / self.palm)
            shape[1:5] += hidden * (beside - shape[1:5])
            plain[0] *= 1 - hidden
            plain[1:] *= 1 - 0.7 * hidden  # fingers in line are told apart only by guessing
        return shape, plain, hidden


@cache
def _variants() -> np.ndarray:
    """Which plain shapes are one handshape. A pinch is its own, however near another it lies."""
    pinched = np.array([pinches(shape) for shape in plain_shapes()])
    return (unlikeness() < _SAME) & (pinched[:, None] == pinched)


@cache
def _index_free() -> np.ndarray:
    """Which plain shapes have the index neither shut nor by the thumb."""
    out = np.array([telling_digits(shape)[1] > 0.5 for shape in plain_shapes()])
    return out & np.array([thumb_gaps(shape)[0] > _MET[1] for shape in plain_shapes()])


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
