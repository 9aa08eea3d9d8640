"""Making a hand readable where its key frame shows it badly, as an illustrator would.

Seen end-on, a flat hand and a fist have much the same landmarks. The handshape is therefore taken
from the frames of the stroke that show it well, and the hand is turned a little out of the line of
sight.
"""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.transform import Rotation

from ..landmarks import FINGERTIPS, PALM
from ..track import Track
from .fit import PALM_LENGTH, HandFit, fit_hand, fit_shape, flat_shape
from .model import CHAINS, FROM_WRIST

# Shoulder widths from wrist to fingertip along the bones, in the picture. Side-on it is about 0.5.
END_ON, _CLEAR = 0.33, 0.4
_FEWEST = 2  # clear frames
_ALIKE = 0.45  # palms by which a fingertip's reach may differ within one handshape
_STEADY = 0.75  # the share of the clear frames that must show a handshape for it to be the sign's
_CLOSE = 0.11  # palms by which a borrowed handshape may miss the key frame's landmarks
_LEAST_SLANT = np.radians(32)  # between outstretched fingers and the line of sight


@dataclass(frozen=True, eq=False)
class Restored:
    landmarks: np.ndarray  # (21, 3) in frame pixels
    borne_out: bool  # the stroke keeps this handshape


def seen_length(hands: np.ndarray) -> np.ndarray:
    """For (..., 21, 3), the fingers' mean length in the picture, counted from the wrist."""
    bones = np.diff(hands[..., FROM_WRIST, :2], axis=-2)
    return np.linalg.norm(bones, axis=-1).sum(axis=-1).mean(axis=-1)


def finger_reach(hands: np.ndarray) -> np.ndarray:
    """For (N, 21, 3), each fingertip's distance from the wrist, in palms."""
    away = np.linalg.norm(hands - hands[:, :1], axis=-1)
    return away[:, FINGERTIPS] / away[:, PALM[1:]].mean(axis=1, keepdims=True)


def restore_hand(
    track: Track, frames: range, index: int, side: int, hand: np.ndarray
) -> Restored | None:
    """A better hand than the one measured in frame `index`, if the stroke's `frames` give one."""
    unit = track.shoulder_width
    if clearest := _clearest(track, frames, index, side):
        source, steady = clearest
        shape = fit_hand(track.hands[source, side], side, unit)
        fit = fit_shape(hand, side, shape.parameters, shape.unit)
        if fit.miss < _CLOSE:
            size = min(shape.unit, PALM_LENGTH * unit)
            return Restored(_slanted(fit, hand[0], size), steady)
    if seen_length(hand) < END_ON * unit:  # a curled finger would show its length
        parameters, size = flat_shape(unit)
        fit = fit_shape(hand, side, parameters, size)
        if fit.miss < _CLOSE:
            return Restored(_slanted(fit, hand[0], size), False)
    return None


def _clearest(track: Track, frames: range, index: int, side: int) -> tuple[int, bool] | None:
    """Of the clear frames nearest to `index`, the one whose handshape is the most usual; and
    whether the stroke keeps that handshape."""
    lengths = seen_length(track.hands[frames, side]) / track.shoulder_width
    clear = track.hand_seen[frames, side] & (lengths > _CLEAR)
    found = np.array(frames)[clear]
    if len(found) < _FEWEST:
        return None
    reach = finger_reach(track.hands[found, side])
    near = np.argsort(np.abs(found - index))[: np.clip(len(frames) // 2, _FEWEST, 60)]
    apart = np.abs(reach[near, None] - reach).max(axis=-1)
    best = np.argmin(apart[:, near].mean(axis=1) - 3 * lengths[clear][near])
    return int(found[near[best]]), bool(np.mean(apart[best] < _ALIKE) >= _STEADY)


def _slanted(fit: HandFit, wrist: np.ndarray, size: float) -> np.ndarray:
    """Turned about the wrist, toward palm or back, until the fingers show some of their length."""
    # The tracker's flattened depth shrinks a hand that is fitted end-on.
    points = (fit.landmarks - fit.landmarks[0]) * (size / fit.unit)
    fingers = points[CHAINS[1:, 3]] - points[CHAINS[1:, 0]]
    longest = np.linalg.norm(fingers, axis=1).argmax()
    finger, whole = (v[longest] / np.linalg.norm(v[longest]) for v in (fingers, points[8::4]))
    across = points[5] - points[17]
    across -= (across @ finger) * finger
    angles = np.radians(np.arange(-75, 76, 3))
    turns = Rotation.from_rotvec(np.outer(angles, across / np.linalg.norm(across)))
    headings = np.array([turns.apply(finger), turns.apply(whole)])
    short = np.maximum(_LEAST_SLANT - np.arccos(np.abs(headings[..., 2]).clip(0, 1)), 0)
    # In a near tie from above, as a level hand is usually drawn.
    best = np.argmin(3 * short.sum(axis=0) + np.abs(angles) - 0.35 * headings[0, :, 1])
    return wrist + turns[int(best)].apply(points)
