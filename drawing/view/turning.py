"""A sign's key frames, with their landmarks turned about the spine."""

from dataclasses import replace

import numpy as np
from scipy.spatial.transform import Rotation

from ...signing.keyframe import CANVAS, KeyFrame, Turn
from ...signing.landmarks import EAR, ELBOW, SHOULDER, SIDES, WRIST
from ...signing.sign import Sign
from ..poses import has_hand
from .space import FACE, elbow_reach, is_raised, meeting, reaches, solid_hand

BODY_TURN = np.radians(40)
HEAD_TURN = 0.75  # as a share of the body's
_SHOULDERS = 0.8  # the same for the shoulders, which would otherwise look narrow


def turned(sign: Sign, way: int, rotations: np.ndarray) -> Sign:
    """Facing the picture's left (`way` -1) or right (1). Each hand goes where that takes it, and is
    turned there by its own of the (2, 3, 3) `rotations`."""
    poses = list(zip(sign.keys, reaches(sign), strict=True))
    keys = [_turned(key, reach, way, rotations, 0) for key, reach in poses]
    places = [x for key in keys for x in (*key.pose[SHOULDER + ELBOW, 0], *key.hands[..., 0].flat)]
    shift = float(CANVAS - np.nanmin(places) - np.nanmax(places)) / 2
    return replace(sign, keys=tuple(_turned(*pose, way, rotations, shift) for pose in poses))


def hand_rotation(yaw: float, above: float) -> np.ndarray:
    """Into a view from the side and from `above`, in radians. It is then partly levelled, since a
    hand that ran down the page would seem to droop."""
    level = -0.6 * np.arctan(np.sin(above) / np.tan(yaw))
    return Rotation.from_euler("yxz", (-yaw, above, level)).as_matrix()


def turned_hands(key: KeyFrame, reach: np.ndarray, way: int, rotations: np.ndarray) -> np.ndarray:
    """(..., 2, 21, 3), for (..., 2, 3, 3) rotations. Hands that meet turn as one."""
    hands = np.full(key.hands.shape, np.nan)
    for side in SIDES:
        if has_hand(key, side):
            hands[side] = solid_hand(key, side) - (0, 0, reach[side] * key.body_size)
    centres = hands.mean(axis=1, keepdims=True)
    if share := meeting(key):
        centres += share * (centres.mean(axis=0) - centres)
    places = _about_spine(key, centres, way * BODY_TURN)
    return (hands - centres) @ rotations.swapaxes(-1, -2) + places


def turned_course(sign: Sign, side: int, frames: np.ndarray, hands: np.ndarray) -> np.ndarray:
    """A hand's (T, N, 3) canvas points in those frames, in the sign's view: narrowed as the body
    is, and led through the places that the hand has in the key frames."""
    keys = [key for key in sign.keys if key.turn and has_hand(key, side)]
    if not keys:
        return hands
    narrow = np.array([np.cos(BODY_TURN), 1, 1])
    moves = np.array([key.hands[side] - narrow * key.filmed.hands[side] for key in keys])
    moves = (moves if hands.shape[1] > 1 else moves.mean(axis=1, keepdims=True)) * (1, 1, 0)
    shares = [np.interp(frames, [key.index for key in keys], one) for one in np.eye(len(keys))]
    return narrow * hands + np.einsum("kt,knc->tnc", shares, moves)


def _about_spine(key: KeyFrame, points: np.ndarray, angle: float) -> np.ndarray:
    spine = np.array([key.pose[SHOULDER, 0].mean(), 0, 0])
    return (points - spine) @ Rotation.from_euler("y", -angle).as_matrix().T + spine


def _turned(
    key: KeyFrame, reach: np.ndarray, way: int, rotations: np.ndarray, shift: float
) -> KeyFrame:
    unit, angle = key.body_size, way * BODY_TURN
    flat, hands = key.pose * (1, 1, 0), turned_hands(key, reach, way, rotations)
    flat[ELBOW, 2] = [-elbow_reach(one) * unit for one in reach]
    pose = _about_spine(key, flat, angle)
    pose[SHOULDER,] = _about_spine(key, flat[SHOULDER,], _SHOULDERS * angle)
    for side in SIDES:
        if is_raised(key, side):
            pose[WRIST[side] : WRIST[side] + 7 : 2] = hands[side, 0]
    head = np.r_[key.pose[: SHOULDER[0]] * (1, 1, 0), key.face - (0, 0, key.face[:, 2].min())]
    head[:, 2] -= FACE * unit
    head[EAR, 2] = 0
    head = _about_spine(key, head, HEAD_TURN * angle)
    pose[: SHOULDER[0]], face = np.split(head, [SHOULDER[0]])
    pose, hands, face = (points + np.array([shift, 0, 0]) for points in (pose, hands, face))
    restored = {side: hands[side] for side in key.solid}
    turn = Turn(key, angle, shift)
    return replace(key, pose=pose, hands=hands, face=face, restored=restored, turn=turn)
