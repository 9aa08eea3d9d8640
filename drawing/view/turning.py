"""A sign's key frames, with their landmarks turned about the spine."""

from dataclasses import replace

import numpy as np
from scipy.spatial.transform import Rotation

from ...signing.hand.sight import flatness
from ...signing.keyframe import CANVAS, KeyFrame, Turn
from ...signing.landmarks import EAR, ELBOW, SHOULDER, SIDES, WRIST
from ...signing.sign import Sign
from ..curves import perpendicular, unit
from ..poses import has_hand
from .clarity import upward
from .space import APART, FACE, elbow_reach, is_raised, meeting, pointing, reaches, solid_hand

BODY_TURN = np.radians(40)
HEAD_TURN = 0.75  # as a share of the body's
_SHOULDERS = 0.8  # the same for the shoulders, which would otherwise look narrow
_PERSPECTIVE = 0.2  # the farther of two hands is higher on the page, by this share of their gap
# In shoulder widths.
_PARTING, _LIFT, _TOUCHING = 0.4, 0.22, 0.04
_MARKS = 0.1  # the room before the hands is this much more than that behind the shoulders


def turned(sign: Sign, way: int, further: np.ndarray) -> Sign:
    """Facing the picture's left (`way` -1) or right (1). Each hand goes where that takes it, and
    turns `further` there; see `turned_hands`."""
    poses = list(zip(sign.keys, reaches(sign), strict=True))
    keys = [_turned(key, reach, way, further, 0) for key, reach in poses]
    body = np.array([key.pose[SHOULDER + ELBOW, 0] for key in keys])
    ahead = np.array([key.hands[..., 0] + way * _MARKS * key.body_size for key in keys])
    places = np.r_[body.ravel(), ahead.ravel()]
    shift = float(CANVAS - np.nanmin(places) - np.nanmax(places)) / 2
    return replace(sign, keys=tuple(_turned(*pose, way, further, shift) for pose in poses))


def turned_hands(key: KeyFrame, reach: np.ndarray, way: int, further: np.ndarray) -> np.ndarray:
    """(..., 2, 21, 3), for (..., 2) radians by which each hand turns `further` than the body. Hands
    that meet turn as one."""
    hands, above = np.full(key.hands.shape, np.nan), np.zeros(2)
    for side in SIDES:
        if has_hand(key, side):
            hands[side] = solid_hand(key, side) - (0, 0, reach[side] * key.body_size)
            above[side] = _from_above(hands[side], side)
    centres = hands.mean(axis=1, keepdims=True)
    if share := meeting(key):
        centres += share * (centres.mean(axis=0) - centres)
        above += share * (above.max() - above)
    level = _rotated(hands - centres, "y", -way * (BODY_TURN + further))
    tipped = _rotated(level, "x", above)
    # From above, a level hand runs down the page and seems to droop, so it is spun back.
    before, after = (pointing(one)[..., :2] @ (1, 1j) for one in (level, tipped))
    spin = np.nan_to_num(np.angle(before * after.conj()) * np.minimum(1.2 * abs(before), 0.85))
    middles = tipped.mean(axis=-2, keepdims=True)
    middles[..., 1] += 0.7 * (middles[..., 1] - level.mean(axis=-2, keepdims=True)[..., 1])
    spun = middles + _rotated(tipped - tipped.mean(axis=-2, keepdims=True), "z", spin)
    places = _about_spine(key, centres, way * (BODY_TURN + 0.7 * further))
    if all(is_raised(key, side) for side in SIDES):  # or the near hand would lie on the far arm
        places[..., 1] -= _PERSPECTIVE * way * (centres - centres.mean(axis=0))[..., 0]
    return _parted(key, spun + places)


def _from_above(hand: np.ndarray, side: int) -> float:
    """A level hand is seen from high enough to show its upper side: most of all a flat palm."""
    up = upward(hand, side)
    flat = flatness(hand / (np.linalg.norm(hand[9] - hand[0]) + 1e-9))
    return float(np.radians(np.interp(up, (-0.85, -0.5, 0.5, 0.85), (12, 0, 0, 16 + 8 * flat))))


def _parted(key: KeyFrame, hands: np.ndarray) -> np.ndarray:
    """Hands that are apart in the video are kept apart on the page, or they would seem to touch.
    One that meets the other from above is lifted until it no longer sinks into it."""
    if not all(is_raised(key, side) for side in SIDES):
        return hands
    way = unit(np.subtract(*key.hands[..., :2].mean(axis=1)))
    gaps = (hands[..., 0, :, None, :2] - hands[..., 1, None, :, :2]) / key.body_size
    needs = np.sqrt(
        np.maximum(
            np.interp(meeting(key), (0, 1), (APART, _TOUCHING)) ** 2
            - (gaps @ perpendicular(way)) ** 2,
            0,
        )
    )
    short = np.where(needs > 0, needs - gaps @ way, 0).max(axis=(-1, -2))
    most = np.interp(meeting(key), (0, 1), (_PARTING, _LIFT * way[1] ** 4))
    push = np.clip(short, 0, most) * key.body_size
    return hands + np.multiply.outer(push, np.outer((0.5, -0.5), (*way, 0)))[..., None, :]


def _rotated(points: np.ndarray, axis: str, angles: np.ndarray) -> np.ndarray:
    matrices = Rotation.from_euler(axis, np.reshape(angles, (-1, 1))).as_matrix()
    return points @ matrices.reshape(*np.shape(angles), 3, 3).swapaxes(-1, -2)


def _about_spine(key: KeyFrame, points: np.ndarray, angle: np.ndarray | float) -> np.ndarray:
    spine = np.array([key.pose[SHOULDER, 0].mean(), 0, 0])
    return _rotated(points - spine, "y", -np.asarray(angle)) + spine


def _turned(
    key: KeyFrame, reach: np.ndarray, way: int, further: np.ndarray, shift: float
) -> KeyFrame:
    span, angle = key.body_size, way * BODY_TURN
    flat, hands = key.pose * (1, 1, 0), turned_hands(key, reach, way, further)
    flat[ELBOW, 2] = [-elbow_reach(one) * span for one in reach]
    pose = _about_spine(key, flat, angle)
    pose[SHOULDER,] = _about_spine(key, flat[SHOULDER,], _SHOULDERS * angle)
    for side in SIDES:
        if is_raised(key, side):
            pose[WRIST[side] : WRIST[side] + 7 : 2] = hands[side, 0]
    head = np.r_[key.pose[: SHOULDER[0]] * (1, 1, 0), key.face - (0, 0, key.face[:, 2].min())]
    head[:, 2] -= FACE * span
    head[EAR, 2] = 0
    head = _about_spine(key, head, HEAD_TURN * angle)
    pose[: SHOULDER[0]], face = np.split(head, [SHOULDER[0]])
    pose, hands, face = (points + np.array([shift, 0, 0]) for points in (pose, hands, face))
    restored = {side: hands[side] for side in key.solid}
    turn = Turn(key, angle, shift)
    return replace(key, pose=pose, hands=hands, face=face, restored=restored, turn=turn)
