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
from .fit import HandFit, fit_hand, fit_shape, flat_shape
from .model import CHAINS

# Shoulder widths from wrist to fingertip along the bones, in the picture. Side-on it is about 0.5.
END_ON, _CLEAR = 0.33, 0.4
_FEWEST = 2  # clear frames
_ALIKE = 0.45  # palms by which a fingertip's reach may differ within one handshape
_STEADY = 0.75  # the share of the clear frames that must show a handshape for it to be the sign's
# Palms by which a borrowed handshape may miss the key frame's landmarks: any, and a steady one.
_CLOSE, _NEAR = 0.11, 0.16
_LEAST_SLANT = np.radians(38)  # between outstretched fingers and the line of sight
_BONES = np.c_[np.zeros(4, int), CHAINS[1:]]


@dataclass(frozen=True, eq=False)
class Restored:
    landmarks: np.ndarray  # (21, 3) in frame pixels
    borne_out: bool  # the stroke keeps this handshape, and the key frame agrees with it closely


def seen_length(hands: np.ndarray) -> np.ndarray:
    """For (..., 21, 3), the fingers' mean length in the picture, counted from the wrist."""
    bones = np.diff(hands[..., _BONES, :2], axis=-2)
    return np.linalg.norm(bones, axis=-1).sum(axis=-1).mean(axis=-1)


def restore_hand(
    track: Track, frames: range, index: int, side: int, hand: np.ndarray
) -> Restored | None:
    """A better hand than the one measured in frame `index`, if the stroke's `frames` give one."""
    unit = track.shoulder_width
    if clearest := _clearest(track, frames, index, side):
        source, steady = clearest
        shape = fit_hand(track.hands[source, side], side, unit)
        fit = fit_shape(hand, side, shape.parameters, shape.unit)
        if fit.miss < (_NEAR if steady else _CLOSE):
            return Restored(_slanted(fit, hand[0]), steady and fit.miss < _CLOSE)
    if seen_length(hand) < END_ON * unit:  # a curled finger would show its length
        fit = fit_shape(hand, side, *flat_shape(unit))
        if fit.miss < _CLOSE:
            return Restored(_slanted(fit, hand[0]), False)
    return None


def _clearest(track: Track, frames: range, index: int, side: int) -> tuple[int, bool] | None:
    """Of the clear frames nearest to `index`, the one whose handshape is the most usual; and
    whether the stroke keeps that handshape."""
    lengths = seen_length(track.hands[frames, side]) / track.shoulder_width
    clear = track.hand_seen[frames, side] & (lengths > _CLEAR)
    found = np.array(frames)[clear]
    if len(found) < _FEWEST:
        return None
    hands = track.hands[found, side]
    palms = np.linalg.norm(hands[:, PALM[1:]] - hands[:, :1], axis=-1).mean(axis=1)
    reach = np.linalg.norm(hands[:, FINGERTIPS] - hands[:, :1], axis=-1) / palms[:, None]
    near = np.argsort(np.abs(found - index))[: np.clip(len(frames) // 2, _FEWEST, 60)]
    apart = np.abs(reach[near, None] - reach).max(axis=-1)
    best = np.argmin(apart[:, near].mean(axis=1) - 3 * lengths[clear][near])
    return int(found[near[best]]), bool(np.mean(apart[best] < _ALIKE) >= _STEADY)


def _slanted(fit: HandFit, wrist: np.ndarray) -> np.ndarray:
    """Turned about the wrist, toward palm or back, until the fingers show some of their length."""
    points = fit.landmarks - fit.landmarks[0]
    fingers = points[CHAINS[1:, 3]] - points[CHAINS[1:, 0]]
    heading = fingers[np.linalg.norm(fingers, axis=1).argmax()]
    heading = heading / np.linalg.norm(heading)
    across = points[5] - points[17]
    across -= (across @ heading) * heading
    angles = np.radians(np.arange(-75, 76, 3))
    turns = Rotation.from_rotvec(np.outer(angles, across / np.linalg.norm(across)))
    headings = turns.apply(heading)
    short = np.maximum(_LEAST_SLANT - np.arccos(np.abs(headings[:, 2])), 0)
    # In a near tie from above, as a level hand is usually drawn.
    best = np.argmin(5 * short + np.abs(angles) - 0.35 * headings[:, 1])
    return wrist + turns[int(best)].apply(points)
