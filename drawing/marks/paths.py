"""A hand's landmarks through a step, on the canvas."""

from collections.abc import Iterable

import numpy as np
from scipy.ndimage import gaussian_filter1d

from ...signing.landmarks import FINGERS, FINGERTIPS, INDEX, PALM
from ...signing.movement_keys import twist_of
from ...signing.movement_path import likeness
from ...signing.sign import Sign
from ..curves import length
from ..steps import Step, hand_course

_POINTS = {
    **{f"{name} tip": joints[-1:] for name, joints in FINGERS.items()},
    "fingertips": FINGERTIPS[1:],
    "knuckles": PALM[1:],
    "palm": PALM,
    "wrist": (0,),
}
LANDMARKS = ("auto", *_POINTS)
WHOLE_HAND = "hand"  # the mean of all its points
_SMOOTHING = 0.025  # seconds


def hand_frames(sign: Sign, step: Step, side: int) -> np.ndarray | None:
    """(T, 21, 3), bridged where the hand was lost; None if it was seen in under two frames."""
    return _bridged(sign, sign.track.hands[step.first : step.last + 1, side])


def twisting_frames(sign: Sign, step: Step, side: int) -> np.ndarray | None:
    """`hand_frames`, unless the tracker saw only a part of the one twist that the poses show."""
    start, course = sign.keys[step.start].filmed, hand_course(sign, step, side)
    turn = twist_of(start, sign.keys[step.end], side)
    if turn and course.twistings < 3 and course.turned < 0.75 * abs(turn.roll):
        return turn.frames(start.solid[side])
    return hand_frames(sign, step, side)


def hand_path(sign: Sign, step: Step, side: int, landmark: str) -> np.ndarray | None:
    """(T, 2). Where the hand was mostly lost, the body tracker's coarser point stands in."""
    frames = slice(step.first, step.last + 1)
    hands = hand_frames(sign, step, side)
    if hands is None or np.isfinite(sign.track.hands[frames, side, 0, 0]).mean() < 0.5:
        coarse = _bridged(sign, sign.track.pose[frames, INDEX[side]])
        return None if coarse is None else coarse[:, :2]
    return hands[:, _POINTS.get(landmark, slice(None)), :2].mean(axis=1)


def leading_landmark(sign: Sign, step: Step, sides: Iterable[int]) -> str:
    """The point that shows the movement best, the same on both hands.

    That is the index tip, unless the finger is curled, or its own bending or the tracker's slips
    would be taken for a path.
    """
    if any(side in sign.movement.handshape_changes for side in sides):
        return "palm"
    found = (hand_frames(sign, step, side) for side in sides)
    return "index tip" if all(_tip_leads(h) for h in found if h is not None) else WHOLE_HAND


def _tip_leads(hands: np.ndarray) -> bool:
    index = hands[:, FINGERS["index"]]
    bones = np.linalg.norm(np.diff(index, axis=1), axis=2).sum(axis=1)
    straightness = np.linalg.norm(index[:, -1] - index[:, 0], axis=1) / np.maximum(bones, 1e-6)
    tip, whole = index[:, -1, :2], hands[..., :2].mean(axis=1)
    return bool(
        np.percentile(straightness, 15) > 0.8
        and _detour(tip) < 1.25 * _detour(whole)
        and likeness(tip, whole) > 0.93
    )


def _detour(path: np.ndarray) -> float:
    """The path's length over its extent; a fingertip that the tracker keeps losing has more."""
    return length(path) / max(float(np.linalg.norm(np.ptp(path, axis=0))), 1e-6)


def _bridged(sign: Sign, points: np.ndarray) -> np.ndarray | None:
    flat = points.reshape(len(points), -1)
    seen = np.flatnonzero(np.isfinite(flat).all(axis=1))
    if len(seen) < 2:
        return None
    filled = np.column_stack([np.interp(np.arange(len(flat)), seen, c) for c in flat[seen].T])
    smooth = gaussian_filter1d(filled, _SMOOTHING * sign.track.rate, axis=0, mode="nearest")
    return sign.crop.to_canvas(smooth.reshape(points.shape))
