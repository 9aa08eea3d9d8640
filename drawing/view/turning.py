"""A sign's key frames, with their landmarks turned about the spine."""

from dataclasses import replace

import numpy as np

from ...signing.keyframe import CANVAS, KeyFrame, Turn
from ...signing.landmarks import EAR, ELBOW, SHOULDER, SIDES, WRIST
from ...signing.sign import Sign
from .hands import is_raised
from .reach import FACE, elbow_reach, reaches
from .turned_hands import BODY_TURN, about_spine, turned_hands

HEAD_TURN = 0.75  # as a share of the body's
_SHOULDERS = 0.8  # the same for the shoulders, which would otherwise look narrow
_FOLLOWS = 0.12  # the share of its arm's reach by which a shoulder comes forward
_MARKS = 0.1  # shoulder widths of extra room before the hands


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


def _turned(
    key: KeyFrame, reach: np.ndarray, way: int, further: np.ndarray, shift: float
) -> KeyFrame:
    span, angle = key.body_size, way * BODY_TURN
    posed, hands = key.pose * (1, 1, 0), turned_hands(key, reach, way, further)
    posed[SHOULDER + ELBOW, 2] = -span * np.r_[_FOLLOWS * reach, elbow_reach(reach)]
    pose = about_spine(key, posed, angle)
    pose[SHOULDER,] = about_spine(key, posed[SHOULDER,], _SHOULDERS * angle)
    for side in SIDES:
        if is_raised(key, side):  # the wrist, and the pose's three points on the hand
            pose[WRIST[side] : WRIST[side] + 7 : 2] = hands[side, 0]
    head = np.r_[posed[: SHOULDER[0]], key.face - (0, 0, key.face[:, 2].min())]
    head[:, 2] -= FACE * span
    head[EAR, 2] = 0
    pose[: SHOULDER[0]], face = np.split(about_spine(key, head, HEAD_TURN * angle), [SHOULDER[0]])
    pose, hands, face = (points + np.array([shift, 0, 0]) for points in (pose, hands, face))
    restored = {side: hands[side] for side in key.solid}
    turn = Turn(key, angle, shift)
    return replace(key, pose=pose, hands=hands, face=face, restored=restored, turn=turn)
