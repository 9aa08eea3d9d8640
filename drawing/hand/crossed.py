"""Digits of two hands that are tracked in one place, and are drawn so that both show."""

from dataclasses import replace

import numpy as np

from ...signing.hand.sight import telling_digits
from ...signing.keyframe import KeyFrame
from ...signing.landmarks import SIDES
from ...signing.masks_shapes import has_hand
from ..curves import perpendicular, unit
from ..poses import palm_size

# In palm lengths.
_APART = 0.26  # between the middles of two thumbs that both show whole
_LEVEL, _OUT = 0.4, 0.4  # the most from tip to tip along them; the least from tip to knuckles
_CROSSED, _CLEAR = 0.1, 0.27  # from a crossing to a fingertip: to be one, and to be seen as one
_RAMP = np.array([0.3, 0.8, 1])[:, None]


def with_thumbs_apart(key: KeyFrame) -> KeyFrame:
    """Two outstretched thumbs that lie on one another each move away from their own fingers."""
    if not all(has_hand(key, side) for side in SIDES):
        return key
    hands = np.array([key.drawn_hand(side) for side in SIDES], float)
    palm, flat = np.mean([palm_size(hand) for hand in hands]), hands[..., :2]
    ways = unit(flat[:, 4] - flat[:, 2])
    along = unit(ways.sum(axis=0))
    across = perpendicular(along)
    across *= np.sign((flat[1, 9] - flat[0, 9]) @ across)
    offset = (flat[0, 3:5] - flat[1, 3:5]).mean(axis=0) / palm
    out = np.linalg.norm(flat[:, 5:] - flat[:, 4:5], axis=2).min() > _OUT * palm
    parallel = ways[0] @ ways[1] > 0.7 and abs(offset @ along) < _LEVEL
    if not (out and parallel and -_APART / 2 < offset @ across < _APART):
        return key
    push = _RAMP * across * palm * (_APART - offset @ across) / 2
    flat[0, 2:5] += push
    flat[1, 2:5] -= push
    return replace(key, hands=hands, restored={side: hands[side] for side in key.restored})


def with_tips_clear(key: KeyFrame) -> KeyFrame:
    """Two lone index fingers that cross both reach well past the crossing, or they would seem to
    meet at their tips. One whose tip only rests on the other stays as it is."""
    if not all(has_hand(key, side) for side in SIDES):
        return key
    hands = np.array([key.drawn_hand(side) for side in SIDES], float)
    palm = np.mean([palm_size(hand) for hand in hands])
    out = np.array([telling_digits((hand - hand[0]) / palm)[1:] > 0.5 for hand in hands])
    ways = unit(hands[:, 8, :2] - hands[:, 5, :2])
    if (out != (1, 0, 0, 0)).any() or abs(ways[0] @ ways[1]) > 0.9:
        return key
    past = np.linalg.solve(ways.T * (1, -1), (hands[0, 8] - hands[1, 8])[:2]) / palm
    if past.min() < -0.05 or past.max() > 0.8:
        return key
    short = np.maximum(_CLEAR - past, 0) * (past >= _CROSSED)
    hands[:, 6:9, :2] += _RAMP * (ways * palm * short[:, None])[:, None]
    return replace(key, hands=hands, restored={side: hands[side] for side in key.restored})
