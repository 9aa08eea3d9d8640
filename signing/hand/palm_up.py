"""A flat hand with its palm up. The camera sees only its edge, which looks the same as with the
palm down, so it is drawn from above, as illustrators do."""

from collections.abc import Iterable, Mapping

import numpy as np
from scipy.spatial.distance import cdist
from scipy.spatial.transform import Rotation

from ..landmarks import LEFT, RIGHT, SIDES
from .form import Formed
from .legible import normal
from .neat import laid_over
from .sight import flatness

_LEVEL, _QUITE_LEVEL = 0.75, 0.92  # cosines of the palm's tilt
_ABOVE, _FORWARD = np.radians([32, 35])  # whence it is seen, and how far it may point at the viewer
_ACROSS, _STEEPEST = np.radians([52, 25])  # the most that it really points there, and upward
_THUMB = np.array([(-0.42, 0.62, 0.09), (-0.54, 0.9, 0.07), (-0.59, 1.08, 0.06)])  # lying flat
_LIKELY = np.r_[12, np.tile((2, 1, 1, 1), 5)]  # seen end-on, a touch is most likely on the palm
_SURELY = 2.0  # twice what the parts network can say of the order
_ALONE = 0.8  # palms
_APART = 0.2, 0.4  # palms between the bones of two hands that touch, and of two that do not


def palm_is_up(hand: Formed, side: int) -> bool:
    """Not for a hand that points at the viewer: drawn across the body, it would point wrongly."""
    level = -_palm(hand.landmarks, side)[1] > _LEVEL
    return bool(flatness(hand.shape) > 0.9 and level and _forward(hand.landmarks) < _ACROSS)


def palm_beneath(keys: Iterable[Mapping[int, Formed]]) -> int | None:
    """The side whose palm the other hand comes down on in some key frame, even if both move."""
    for pair in (key for key in keys if len(key) == 2):
        for side in SIDES:
            hand, other = pair[side].landmarks, pair[1 - side].landmarks
            meet = _gaps(hand, other).min() < _APART[1] and other[:, 1].mean() < hand[:, 1].mean()
            if meet and palm_is_up(pair[side], side) and _palm(other, 1 - side)[1] > -0.5:
                return side
    return None


def _is_alone(hands: np.ndarray, side: int) -> bool:
    """Whether the other hand is missing, or too far off to be met."""
    return not _gaps(hands[side], hands[1 - side]).min() < _ALONE


def is_held_out(hands: np.ndarray, side: int) -> bool:
    """Whether a palm that supports nothing is so level that its edge alone would show."""
    return _is_alone(hands, side) and bool(-_palm(hands[side], side)[1] > _QUITE_LEVEL)


def from_above(hands: np.ndarray, shape: np.ndarray, side: int) -> np.ndarray:
    """The hand of that side, turned about where the other meets it."""
    hand, other = hands[side], hands[1 - side]
    neat = laid_over(_with_flat_thumb(shape), hand, side)
    x, y, z = fingers = neat[9:].mean(axis=0) - neat[0]
    forward = min(_forward(neat), _FORWARD)
    way = np.array([np.copysign(np.cos(forward), x), 0, -np.sin(forward)])
    level = Rotation.align_vectors([(0, -1, 0), way], [_palm(neat, side), fingers], (np.inf, 1))
    tipped = Rotation.from_euler("x", _ABOVE)
    # On the page it keeps its true slope, though fingers that come toward the viewer would droop.
    slope = np.arctan(np.divide(*tipped.apply(way)[1::-1]))
    rise = np.sign(way[0]) * np.clip(np.arctan2(y, np.hypot(x, z)), -_STEEPEST, 0.1)
    turned = (Rotation.from_euler("z", rise - slope) * tipped * level[0]).apply(neat)

    if _is_alone(hands, side):
        return turned + np.average(hand - turned, axis=0, weights=_LIKELY)
    gaps = _gaps(hand, other).min(axis=1)
    turned += np.average(hand - turned, axis=0, weights=np.exp(-gaps) * _LIKELY)
    # It is broader now, but must not reach a hand that it was clear of.
    edge = np.min if other[:, 1].mean() < hand[:, 1].mean() else np.max
    turned[:, 1] += np.interp(gaps.min(), _APART, (0, 1)) * (edge(hand[1:, 1]) - edge(turned[:, 1]))
    return turned


def left_ahead_from_above(hands: np.ndarray, side: int) -> float:
    """The upper hand is in front, unless the other meets this one with its wrist, and its arm would
    hide the palm. Then this is 0."""
    gaps = _gaps(hands[side], hands[1 - side]).min(axis=0)
    if gaps[0] < min(_APART[1], gaps[8::4].min()):
        return 0.0
    return _SURELY * float(np.sign(hands[RIGHT, :, 1].mean() - hands[LEFT, :, 1].mean()))


def _forward(hand: np.ndarray) -> float:
    x, _, z = hand[9:].mean(axis=0) - hand[0]
    return float(np.arctan2(-z, abs(x)))


def _gaps(hand: np.ndarray, other: np.ndarray) -> np.ndarray:
    return cdist(hand[:, :2], other[:, :2]) / np.linalg.norm(hand[9] - hand[0])


def _palm(hand: np.ndarray, side: int) -> np.ndarray:
    return normal(hand) * (1 if side == RIGHT else -1)


def _with_flat_thumb(shape: np.ndarray) -> np.ndarray:
    """A thumb that stands up from the palm would be drawn across it, and one that is spread wide
    would seem to hang."""
    flat, spread = shape.copy(), shape[4, 0] < _THUMB[-1, 0]
    flat[2:5] = _THUMB + 0.4 * spread * (shape[2:5] - _THUMB) * (1, 1, 0)
    return flat
