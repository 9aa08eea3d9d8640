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
from .model import FROM_WRIST
from .turn import rolled, slanted

# Shoulder widths from wrist to fingertip along the bones, in the picture. Side-on it is about 0.5.
END_ON, _CLEAR = 0.33, 0.4
_FEWEST = 2  # clear frames
_ALIKE = 0.45  # palms by which a fingertip's reach may differ within one handshape
_STEADY = 0.75  # the share of the clear frames that must show a handshape for it to be the sign's
_CLOSE = 0.11  # palms by which a borrowed handshape may miss the key frame's landmarks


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
    end_on = bool(seen_length(hand) < END_ON * unit)
    if clearest := _clearest(track, frames, index, side):
        source, steady = clearest
        shape = fit_hand(track.hands[source, side], side, unit)
        fit = fit_shape(hand, side, shape.parameters, shape.unit)
        if fit.miss < _CLOSE:
            if not end_on:
                return Restored(rolled(fit).landmarks, steady)
            usual = (shape.joints[9] - shape.joints[0])[:2]
            size = min(shape.unit, PALM_LENGTH * unit)
            return Restored(_shown(slanted(fit, usual), hand[0], size), steady)
    if end_on:  # a curled finger would show its length
        parameters, size = flat_shape(unit)
        fit = fit_shape(hand, side, parameters, size)
        if fit.miss < _CLOSE:
            return Restored(_shown(slanted(fit), hand[0], size), False)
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


def _shown(fit: HandFit, wrist: np.ndarray, size: float) -> np.ndarray:
    # The tracker's flattened depth shrinks a hand that is fitted end-on.
    points = rolled(fit.turned(Rotation.identity(), size / fit.unit)).landmarks
    return wrist + points - points[0]
