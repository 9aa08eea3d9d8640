"""A handshape as a chart shows it, and whether a hand in a drawing needs that help."""

import numpy as np
from scipy.spatial.transform import Rotation

from ..landmarks import FINGERTIPS, RIGHT
from .neat import laid_over
from .network import neat_shapes
from .sight import pinches, shown_shares, straightness, telling_digits, thumb_gaps

# Lengths in palms.
_PINCH = 0.4  # from the thumb's tip to a finger that it works with
_OPEN = 0.54  # and to every finger of a C
_FREE = 0.8  # and to the middle finger of an F
_HOOKED, _CURVED = 0.75, 0.97  # from a finger's knuckle to its tip, as a share of its length
_PLAIN = 0.66, 0.9  # the share of its clearest view that a straight shape needs, and a curled one
_THREE_QUARTER, _PROFILE = -44, 100  # degrees from the palm's view, toward the thumb's side
_FANNED = 24  # degrees across four fingers that are spread
_FURTHER = -22  # than three-quarters, for a C in an inset


def charted(shape: np.ndarray, side: int) -> np.ndarray:
    """One of the `neat_shapes`, upright in the picture's axes and turned to its clearest view."""
    telling = telling_digits(shape)
    forward = (shape[FINGERTIPS, 2] - (0.25, 0, 0, 0, 0)) * telling
    turn = _THREE_QUARTER * np.interp(forward.max(), (0.15, 0.5), (0, 1))
    if telling[1:].min() > 0.5 and straightness(shape).max() < _HOOKED:
        turn /= 7  # or each hook would hide the next
    closed = thumb_gaps(shape)[1] < 0.3 and thumb_gaps(shape)[2] < 0.5
    if shape[16, 2] > 0.45 and (closed or straightness(shape).min() > 0.97):
        turn = _PROFILE  # a wall of fingers would hide the thumb, or the hole that they make
    right = Rotation.from_euler("y", turn, degrees=True).apply(-shape)
    return right * (1 if side == RIGHT else -1, 1, 1)


def side_on(chart: np.ndarray, side: int) -> np.ndarray:
    """A `charted` hand as an inset has it: a C is turned on until its fingers are arcs. How much
    of a shape shows is still judged against the chart, in which they hide one another less."""
    straight = straightness(chart)
    if straight.min() < _HOOKED or straight.max() > _CURVED or thumb_gaps(chart).min() < _OPEN:
        return chart
    return Rotation.from_euler("y", _FURTHER if side == RIGHT else -_FURTHER, True).apply(chart)


def as_drawn(hand: np.ndarray, shape: np.ndarray, side: int) -> np.ndarray:
    """The shape that was named or, if that has straight fingers where the picture shows curved
    ones, the nearest shape that has curved ones. Likewise for curved fingers that fan out."""
    curved = [one for one in neat_shapes() if straightness(one).max() < _CURVED]
    if _is_a_c(shape) and _fan(shape) < _FANNED < _fan(hand):
        curved = [one for one in curved if _is_a_c(one) and _fan(one) > _FANNED]
    elif straightness(shape).min() < _CURVED or np.sort(straightness(hand))[1] > _CURVED:
        return shape
    return min(curved, key=lambda one: float(np.linalg.norm(laid_over(one, hand, side) - hand)))


def is_yet_to_close(hand: np.ndarray, shape: np.ndarray) -> bool:
    """Whether a hand that is named a pinch plainly has its thumb and index apart in the picture."""
    seen = (hand - hand[0]) * (1, 1, 0) / np.linalg.norm(hand[9] - hand[0])
    return pinches(shape) and not pinches(seen)


def _is_a_c(shape: np.ndarray) -> bool:
    """Whether four curved or hooked fingers stand out, clear of the thumb."""
    out = telling_digits(shape)[1:].min() > 0.5 and thumb_gaps(shape).min() > _PINCH
    return bool(out and straightness(shape).max() < _CURVED)


def _fan(hand: np.ndarray) -> float:
    """The degrees between neighbouring fingers, summed."""
    ways = hand[8::4] - hand[5::4]
    ways /= np.linalg.norm(ways, axis=1, keepdims=True)
    return float(np.degrees(np.arccos((ways[1:] * ways[:-1]).sum(axis=1).clip(-1, 1))).sum())


def obscure(hand: np.ndarray, shape: np.ndarray, side: int) -> bool:
    """Whether the digits that make this shape hide, or point at the viewer, as the `hand` is
    turned. A fist has none."""
    return _share_shown(hand, shape, side) < _PLAIN[_is_curled(shape)]


def unreadable(hand: np.ndarray, shape: np.ndarray, side: int) -> bool:
    """Whether so little of a curled shape shows that its lines may pass for another's."""
    little = _is_curled(shape) and _share_shown(hand, shape, side) < _PLAIN[0]
    return little or _ring_lost(hand, shape)


def _ring_lost(hand: np.ndarray, shape: np.ndarray) -> bool:
    """Whether the free fingers of an F lie along its index in the picture."""
    if not pinches(shape) or thumb_gaps(shape)[1] < _FREE or telling_digits(shape)[1:].min() < 0.5:
        return False
    gap = np.linalg.norm((hand[12] - hand[8])[:2])
    return bool(gap < _PINCH * np.linalg.norm(hand[9] - hand[0]))


def _is_curled(shape: np.ndarray) -> bool:
    bent = straightness(shape)[0] < 0.93 or thumb_gaps(shape)[0] < _PINCH
    return bool(bent and telling_digits(shape)[1] > 0.5)


def _share_shown(hand: np.ndarray, shape: np.ndarray, side: int) -> float:
    return float(_shown(hand, shape, side) / _shown(charted(shape, side), shape, side))


def _shown(hand: np.ndarray, shape: np.ndarray, side: int) -> float:
    posed = laid_over(shape, hand, side)
    posed = (
        (posed - posed[0])
        * np.linalg.norm(shape[9] - shape[0])
        / np.linalg.norm(posed[9] - posed[0])
    )
    shares, telling = shown_shares(posed[None])[0], telling_digits(shape)
    if telling[1:].max() < 0.75:
        return 1.0
    fingers = float(telling[1:] @ shares[1:] / telling[1:].sum())
    opposed = thumb_gaps(shape)[telling[1:] > 0.3].min() < _PINCH
    return min(fingers, shares[0]) if opposed else fingers
