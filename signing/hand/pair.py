"""Two hands as a pair: whether they differ or tangle, and keeping them touching where they did."""

import numpy as np
import shapely
from scipy.spatial.distance import cdist
from scipy.spatial.transform import Rotation

from ..landmarks import SIDES
from .division import Division
from .evidence import Evidence
from .flesh import distance, rim
from .model import CHAINS
from .sight import DIGIT, pinches, telling_digits

_ACROSS = 0.01  # shoulder widths between the bones of two fingers that lie across one another
_OVERLAP = 0.03  # square palms that are half believed
_RINGS = 0.6  # palms between the index tips of two pinches that meet
_NEAR = 0.35  # palms between two hands that may really touch


def unlike(hands: np.ndarray) -> bool:
    """Whether one of two hands has a finger out that the other has shut."""
    left, right = (telling_digits((h - h[0]) / np.linalg.norm(h[9] - h[0])) for h in hands)
    return bool(np.abs(left - right)[1:].max() > 0.5)


def meshed(hands: np.ndarray, shoulder_width: float) -> bool:
    """Whether fingers of the two hands lie across one another, where landmarks stick together."""
    if not np.isfinite(hands).all():
        return False
    left, right = (shapely.multilinestrings(hand[CHAINS[1:, 1:], :2]) for hand in hands)
    return bool(left.distance(right) < _ACROSS * shoulder_width)


def rings_meet(hands: np.ndarray) -> bool:
    """Whether both hands pinch in one place. They may touch there, or link."""
    own = hands / np.linalg.norm(hands[:, 9] - hands[:, 0], axis=1).mean()
    return all(map(pinches, own)) and bool(np.linalg.norm((own[0] - own[1])[8, :2]) < _RINGS)


def laid_on(model: np.ndarray, hand: np.ndarray) -> tuple[np.ndarray, float]:
    """The `model` moved, unturned, to where the hand is; and the angle between the two."""
    own, copy = (one - one.mean(axis=0) for one in (hand, model))
    return copy + hand.mean(axis=0), float(Rotation.align_vectors(own, copy)[0].magnitude())


def left_ahead(hands: np.ndarray, left: Division, right: Division) -> float:
    """1 if the left hand is the one that shows where the two overlap, and -1 if the right is. A
    small overlap says little."""
    palm = np.linalg.norm(hands[:, 9] - hands[:, 0], axis=1).mean()
    places, flat = left.places.reshape(-1, 2), hands[..., :2] / palm
    shared = places[np.maximum(*(distance(places / palm, one, one[0]) for one in flat)) < 0]
    least = _OVERLAP * len(places) * (palm / left.crop.side) ** 2
    return float((left.own(shared) - right.own(shared)).sum() / (len(shared) + least))


def gap_to_close(hands: np.ndarray, pixels: Evidence) -> np.ndarray:
    """The step that takes the left hand to the right one, if they are drawn a little apart where
    the picture has nothing but their colour between them."""
    palm = np.linalg.norm(hands[:, 9] - hands[:, 0], axis=1).mean()
    left, right = (rim(hand, hand[0]).points for hand in hands[..., :2] / palm)
    gaps = cdist(left, right)
    one, other = np.unravel_index(gaps.argmin(), gaps.shape)
    overlap = distance(left, hands[1, :, :2] / palm, hands[1, 0, :2] / palm).min() < 0.02
    between = np.linspace(left[one], right[other], 9) * palm
    if overlap or gaps.min() > _NEAR or not pixels.on_a_hand(between):
        return np.zeros(3)
    return np.r_[between[-1] - between[0], 0]


def as_close_as_before(
    hands: np.ndarray, turned: np.ndarray, free: tuple[int, ...] = SIDES
) -> np.ndarray:
    """The two `turned` hands, moved so that fingertips which met still do, and otherwise parted as
    far as turning pushed them together. Only the `free` sides were turned, and only they move."""
    palm = np.linalg.norm(turned[:, 9] - turned[:, 0], axis=1).mean()
    apart = cdist(*hands[:, 5:, :2]) / palm
    ends = np.array([2, 3, 6, 7, 10, 11, 14, 15])  # the outer two landmarks of each finger
    tips = apart[np.ix_(ends, ends)]
    if tips.min() < 3 * DIGIT and np.median(apart.diagonal()) > 5 * DIGIT:
        left, right = 5 + ends[list(np.unravel_index(tips.argmin(), tips.shape))]
        if rings_meet(hands):
            left = right = 8  # two rings meet where they pinch, whatever the free fingers overlap
        moves = (hands - turned)[(0, 1), (left, right)] * (1, 1, 0)
        return turned + (moves - (len(free) - 1) * moves.mean(axis=0))[:, None]
    if cdist(*turned[..., :2]).min() > 2 * DIGIT * palm:
        return turned
    way = np.diff(hands.mean(axis=1), axis=0)[0] * (1, 1, 0)
    ways = np.array([way, -way]) / (np.linalg.norm(way) + 1e-9)
    before, after = (
        np.einsum("spc,sc->sp", one[:, 5:], ways).max(axis=1) for one in (hands, turned)
    )
    return turned - (np.maximum(after - before, 0)[:, None] * ways)[:, None]
