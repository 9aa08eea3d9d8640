"""The hands of a turned figure, with the liberties that let them be read."""

import numpy as np
from scipy.spatial.transform import Rotation

from ...signing.hand.sight import flatness
from ...signing.keyframe import KeyFrame
from ...signing.landmarks import SHOULDER, SIDES
from ...signing.masks_shapes import has_hand
from ..curves import perpendicular, unit
from .hands import APART, facing, is_raised, meeting, palm_of, pointing, solid_hand

BODY_TURN = np.radians(40)
_ABOVE, _INTO_PALM = np.radians([24, 12])
_LEANS = 0, 0.15  # sines of a palm's lean, over which the view rises
_PERSPECTIVE = 0.2  # the farther of two hands is higher on the page, by this share of their gap
_PARTING, _LIFT, _TOUCHING, _WRIST = 0.4, 0.22, 0.04, 0.14  # shoulder widths


def turned_hands(key: KeyFrame, reach: np.ndarray, way: int, further: np.ndarray) -> np.ndarray:
    """(..., 2, 21, 3), for (..., 2) radians by which each hand turns `further` than the body. Hands
    that meet turn as one."""
    hands, above = np.full(key.hands.shape, np.nan), np.zeros(2)
    for side in SIDES:
        if has_hand(key, side):
            hands[side] = solid_hand(key, side) - (0, 0, reach[side] * key.body_size)
            above[side] = _elevation(hands[side], side, way)
    centres = hands.mean(axis=1, keepdims=True)
    if share := meeting(key):
        centres += share * (centres.mean(axis=0) - centres)
        above += share * (above.max() - above)
    seen = _from_above(_rotated(hands - centres, "y", -way * (BODY_TURN + further)), above)
    places = about_spine(key, centres, way * (BODY_TURN + 0.7 * further))
    if not all(is_raised(key, side) for side in SIDES):
        return seen + places
    places[..., 1] -= _PERSPECTIVE * way * (centres - centres.mean(axis=0))[..., 0]
    return _parted(key, seen + places)


def about_spine(key: KeyFrame, points: np.ndarray, angle: np.ndarray | float) -> np.ndarray:
    spine = np.array([key.pose[SHOULDER, 0].mean(), 0, 0])
    return _rotated(points - spine, "y", -np.asarray(angle)) + spine


def _elevation(hand: np.ndarray, side: int, way: int) -> float:
    """A level hand is seen from high enough to show its upper side, and higher still if that is a
    palm which leans away from the viewer, or a flat one behind its own thumb."""
    palm = facing(hand, side)
    up, away = -palm[1], _rotated(palm[None], "y", -way * BODY_TURN)[0, 2]
    hidden = (way * (hand[17, 0] - hand[5, 0]) > 0) * flatness(hand / palm_of(hand))
    most = _ABOVE + _INTO_PALM * (up > 0) * max(hidden, np.interp(away, _LEANS, (0, 1)))
    return float(np.interp(abs(up), (0.5, 0.85), (0, most)))


def _from_above(level: np.ndarray, angles: np.ndarray) -> np.ndarray:
    """Each is spun back to its slope, or it would run down the page and seem to droop. Of two that
    lie side by side, the far one is lifted a little more, to show past the near one."""
    tipped = _rotated(level, "x", angles)
    before, after = (pointing(one)[..., :2] @ (1, 1j) for one in (level, tipped))
    spin = np.nan_to_num(np.angle(before * after.conj()) * np.minimum(1.2 * abs(before), 0.85))
    first, middles = (one.mean(axis=-2, keepdims=True) for one in (level, tipped))
    return _rotated(tipped - middles, "z", spin) + middles + (middles - first) * (0, 0.25, 0)


def _parted(key: KeyFrame, hands: np.ndarray) -> np.ndarray:
    """Hands that are apart in the video are kept apart on the page, or they would seem to touch.
    One that meets the other from above is lifted until it no longer sinks into it."""
    way = unit(np.subtract(*key.hands[..., :2].mean(axis=1)))
    least, most = (
        np.interp(meeting(key), (0, 1), pair)
        for pair in ((APART, _TOUCHING), (_PARTING, _LIFT * way[1] ** 4))
    )
    wrists = hands[..., :1, :] - _WRIST * key.body_size * pointing(hands)[..., None, :]
    both = np.concatenate([hands, wrists], axis=-2)[..., :2] / key.body_size
    gaps = both[..., 0, :, None, :] - both[..., 1, None, :, :]
    needs = np.sqrt(np.maximum(least**2 - (gaps @ perpendicular(way)) ** 2, 0))
    short = np.where(needs > 0, needs - gaps @ way, 0).max(axis=(-1, -2))
    push = np.clip(short, 0, most) * key.body_size
    return hands + np.multiply.outer(push, np.outer((0.5, -0.5), (*way, 0)))[..., None, :]


def _rotated(points: np.ndarray, axis: str, angles: np.ndarray) -> np.ndarray:
    matrices = Rotation.from_euler(axis, np.reshape(angles, (-1, 1))).as_matrix()
    return points @ matrices.reshape(*np.shape(angles), 3, 3).swapaxes(-1, -2)
