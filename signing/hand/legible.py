"""Turning a hand a little, as an illustrator would, until the digits that make its shape show."""

from itertools import product
from math import hypot

import numpy as np
from scipy.spatial.transform import Rotation

from ..landmarks import FINGERTIPS, RIGHT
from .model import CHAINS
from .sight import (
    digit_shares,
    end_on,
    flatness,
    shown_bones,
    shown_shares,
    straightness,
    telling_digits,
    thumb_gaps,
)

# Lengths in palms.
_ANGLES = np.radians([a for a in product(range(-36, 37, 6), repeat=2) if hypot(*a) < 37])
_TURNS = Rotation.from_rotvec(np.c_[_ANGLES, np.zeros(len(_ANGLES))]).as_matrix()
_SIZES = np.linalg.norm(_ANGLES, axis=1)
_RELUCTANCE = 0.55 * _SIZES + 0.3 * _SIZES**2
_IN_PLACE = np.array([0.3, 0.6])  # a hand that is tipped down seems to droop
_ENOUGH = 0.6  # of a digit's length, past which showing more gains nothing
_STANDS_OUT = 0.5  # from a raised fingertip to the rest of the hand
_OPPOSED = 0.6  # from the palm's plane to the tip of a thumb that faces the fingers
_MOUTH = 0.5, 0.75  # from it to the fingertips of a C: the least that it has, and enough to show
_BESIDE = 1.2  # from the wrist to the elbow of a forearm that runs across the picture
# Sines of the angles by which a flat hand leaves the line of sight.
_SLANT, _ASIDE, _EDGEWISE = 0.1, 0.38, 0.6
_RISING, _RAISED = (0.3, 0.5), 0.17  # and by which its fingers rise: on its edge, and palm down


def legible(hand: np.ndarray, side: int, elbow: np.ndarray | None = None) -> np.ndarray:
    """Landmarks at their true depth, turned about the wrist by at most 36 degrees."""
    palm = float(np.linalg.norm(hand[9] - hand[0]))
    own = (hand - hand[0]) / palm
    telling = telling_digits(own)
    weights = np.r_[0.01, telling[1:] + 0.01] / (telling[1:].sum() + 0.05)
    turned = _pointing_as_before(own, own @ _TURNS.swapaxes(1, 2), weights)
    moves = np.tensordot((turned - own)[:, FINGERTIPS, :2], weights, (1, 0))
    arm = 0.0 if elbow is None else float(elbow[0] - hand[0, 0]) / palm
    gain = _readability(own, turned, telling) + flatness(own) * _slanted(own, turned, side, arm)
    best = np.argmax(gain - _RELUCTANCE - np.linalg.norm(_IN_PLACE * moves, axis=1))
    return hand[0] + palm * (turned[best] - 0.5 * np.r_[moves[best], 0])


def legibility(hand: np.ndarray, side: int) -> float:
    """The share of its digits that the hand shows, once it is turned."""
    turned = legible(hand, side)
    return float(shown_shares(turned[None] / np.linalg.norm(hand[9] - hand[0])).mean())


def normal(hands: np.ndarray) -> np.ndarray:
    """The direction that a flat right hand's palm faces, or a left hand's back."""
    hands = hands - hands[..., :1, :]
    across = (hands[..., 5:9, :] - hands[..., 17:, :]).mean(axis=-2)
    way = np.cross(across, hands[..., 8::4, :].mean(axis=-2))
    return way / (np.linalg.norm(way, axis=-1, keepdims=True) + 1e-9)


def _readability(hand: np.ndarray, turned: np.ndarray, telling: np.ndarray) -> np.ndarray:
    bones = shown_bones(turned)
    shown = telling * np.minimum(digit_shares(turned, bones) / _ENOUGH, 1)
    # A hook always hides part of itself.
    shown[:, 1:] *= np.interp(straightness(hand), (0.7, 0.95), (0.35, 1))
    # Four fingers side by side are one shape, which the nearest of them shows.
    separate = 1 - telling[1:].min() * _together(hand)
    score = shown[:, 1:].max(axis=1)
    score += 0.7 * separate * shown[:, 1:].sum(axis=1) / max(telling[1:].sum(), 1)
    score *= 1 - flatness(hand)  # see `_slanted`
    at_first = shown[_SIZES.argmin(), 0]  # the thumb of a flat hand is kept in view, but not sought
    if thumb_gaps(hand).min() < 0.3:  # without its thumb, a pinch is only a bent hand
        score += np.minimum(shown[:, 0], at_first)
    score += (0.5 - 0.25 * flatness(hand)) * np.minimum(
        shown[:, 0], max(at_first, 1 - flatness(hand))
    )
    # A fist from straight behind is a lump.
    knuckles = np.minimum(bones[:, 1:].max(axis=2) / 0.55, 1).max(axis=1)
    score += 0.9 * (1 - telling[1:].max()) * knuckles
    shut = CHAINS[1:][telling[1:] < 0.2].ravel()
    raised = np.linalg.norm(hand[8::4] - hand[5::4], axis=1) > 0.62
    if len(shut) >= 8 and raised.any():
        gaps = turned[:, 8::4][:, raised, None, :2] - turned[:, None, [*shut, 2, 3, 5], :2]
        score += 1.2 * np.minimum(np.linalg.norm(gaps, axis=-1).min(axis=2).mean(1), _STANDS_OUT)
    return score + _ring(hand, turned) + _mouth(hand, turned)


def _mouth(hand: np.ndarray, turned: np.ndarray) -> np.ndarray | float:
    """How far each turn keeps the fingers of a C off the thumb that faces them."""
    out_of_palm = np.cross(hand[5] - hand[17], hand[9])
    opposed = abs(hand[4] @ out_of_palm) > _OPPOSED * np.linalg.norm(out_of_palm)
    if not opposed or telling_digits(hand).min() < 0.5 or thumb_gaps(hand).min() < _MOUTH[0]:
        return 0.0
    if end_on(hand):  # parted from foreshortened fingers, the thumb would pass for a pointing one
        return 0.0
    gaps = np.linalg.norm(turned[:, 8::4, None, :2] - turned[:, None, 3:5, :2], axis=-1)
    return 4 * np.minimum(gaps.min(axis=(1, 2)), _MOUTH[1])


def _ring(hand: np.ndarray, turned: np.ndarray) -> np.ndarray | float:
    """How well each turn shows the hole between a thumb and the finger that it meets."""
    gaps = thumb_gaps(hand)
    if gaps.min() > 0.3:
        return 0.0
    loop = turned[:, [2, 3, 4, *CHAINS[1 + gaps.argmin(), ::-1]]]
    areas = np.cross(loop, np.roll(loop, 1, axis=1)).sum(axis=1) / 2
    size = np.linalg.norm(areas[0])
    return np.interp(size, (0.12, 0.2), (0, 1.1)) * np.minimum(np.abs(areas[:, 2]) / size, 0.7)


def _pointing_as_before(hand: np.ndarray, turned: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Each turned hand, spun in the picture so that it points the way that the hand did."""
    before, after = (one[..., FINGERTIPS, :2] @ (1, 1j) @ weights for one in (hand, turned))
    spin = np.clip(np.angle(before * after.conj()), -0.3, 0.3)
    spin *= np.interp(np.minimum(abs(before), abs(after)), (0.4, 0.9), (0, 1))
    return turned @ Rotation.from_rotvec(np.outer(spin, (0, 0, 1))).as_matrix().swapaxes(1, 2)


def _together(hand: np.ndarray) -> float:
    gaps = np.linalg.norm(np.diff(hand[8::4], axis=0), axis=1)
    return float(np.interp((gaps / (1, 1, 1.5)).max(), (0.28, 0.42), (1, 0)))


def _slanted(hand: np.ndarray, turned: np.ndarray, side: int, arm: float) -> np.ndarray:
    """How well each turn gives a flat hand a slight slant, so that its fingers part. More would
    change the way that it seems to face, and its shape can go in an inset.

    A hand that points at the viewer shows its nails, unless its palm is plainly in view or its
    raised fingers would have to dip for it. If it is level, its fingers also swing a little away
    from its thumb, but with its palm down never back over the forearm, whose elbow lies `arm` palms
    to the right. On its edge it swings further, or it would pass for a fist with the thumb up,
    unless its fingers rise enough to show their length.
    """
    (_, up, toward), facing = normal(hand), normal(turned)[:, 2]
    if not end_on(hand):
        if abs(up) > 0.9 and abs(toward) < 0.2:  # from above, palm up and palm down look different
            return 4 * np.minimum(np.sign(up) * facing, 1.7 * _SLANT)
        return 4 * np.minimum(np.sign(toward) * facing, _SLANT)
    back = 1 if side == RIGHT else -1
    ways = (turned[:, 8::4] - turned[:, 5::4]).mean(axis=1)
    own = ways[_SIZES.argmin()]
    rise = -own[1] / np.linalg.norm(own)
    palm_shows = back * toward < (0 if back * up > 0.5 and rise > _RAISED else -0.2)
    face = (-back if palm_shows else back) * facing
    if abs(up) < 0.5:
        return 5 * np.minimum(face, np.interp(rise, _RISING, (_EDGEWISE, _SLANT)))
    way = np.sign(hand[17, 0] - hand[5, 0])
    aside = way * ways[:, 0] / np.linalg.norm(ways, axis=1)
    if aside[_SIZES.argmin()] < -0.35:
        aside = -aside
    elif way * arm > _BESIDE and back * up > 0.5 and not palm_shows:
        return 4 * np.minimum(face, 3 * _SLANT) + 2.4 * np.minimum(-aside, _ASIDE)
    return 4 * np.minimum(face, 1.5 * _SLANT) + 2.4 * (abs(up) > 0.85) * np.minimum(aside, _ASIDE)
