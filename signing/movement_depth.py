"""Movement toward and away from the camera, which a picture shows only faintly.

A hand that comes nearer looks larger, but so does one that the tracker reads anew. So a slight
growth counts only if the arm reaches out as well.
"""

from typing import Literal

import numpy as np
from scipy.signal import detrend

from .landmarks import LEFT
from .movement_hand import NEW_HANDSHAPE, HandCourse
from .movement_path import principal, quadrature, swings, turning_points
from .stroke_motion import length, smooth, within

Depth = Literal["toward", "away"]
_NEARER = 0.14  # the log of the growth of a hand that comes toward the viewer
_TWISTING = 67  # degrees


def stroke_depth(hand: HandCourse) -> Depth | None:
    """Which way one stroke runs, if it runs in depth."""
    if not _size_tells(hand):
        return None
    reach, growth = _reaching(hand), abs(hand.approach)
    # A movement across the picture changes the arm's look as well, by up to its own length.
    reached = (reach[-1] - reach[0]) * np.sign(hand.approach) - 0.7 * hand.travel
    if growth + np.clip(0.8 * reached, 0, 1.5 * growth) < _NEARER * max(1, hand.travel / 0.4):
        return None
    return "toward" if hand.approach > 0 else "away"


def repeat_depth(hand: HandCourse) -> Depth | None:
    """Which way the last of several swings runs, if they are much longer than they look."""
    reach = _reaching(hand)
    if not _size_tells(hand) or min(len(hand.turns), len(swings(reach, 0.05))) < 3:
        return None
    along = principal(hand.path)
    size_slope, arm_slope = (cue @ along / (along @ along) for cue in (hand.size, reach))
    if size_slope * arm_slope < 0 or abs(size_slope) < 0.6 or abs(arm_slope) < 1:
        return None
    *_, before, last = turning_points(along, 0.2 * np.ptp(along))
    return "toward" if (along[last] - along[before]) * size_slope > 0 else "away"


def roundness_in_depth(hand: HandCourse) -> float:
    """Signs of a circle seen edge-on, on about the scale of `HandCourse.roundness`.

    A hand that swings passes each place with the arm held the same way. One that circles
    comes back nearer than it went: it looks larger, and the elbow and forearm lie otherwise.
    """
    along, (elbow, forearm) = principal(hand.path), _arm(hand)
    arm = sum(np.prod(quadrature(along, cue)) for cue in (*elbow.T, forearm))
    # The tracker's idea of the hand's size also changes as it twists, and less as it flexes.
    steadiness, share = quadrature(along, hand.size)
    rigid = hand.twist < 20 and hand.flourish < 0.3 * hand.travel
    trust = 2.5 if rigid else hand.twist < 35
    return float(3.5 * arm + trust * steadiness * min(0.3, 2 * share))


def near_heading(hand: HandCourse) -> np.ndarray | None:
    """Which way in the picture a circling hand goes while it is nearest, if its size tells."""
    if quadrature(principal(hand.path), hand.size)[0] < 0.35:
        return None
    heading = detrend(hand.size) @ np.gradient(hand.path, axis=0)
    return heading / max(1e-12, length(heading))


def _size_tells(hand: HandCourse) -> bool:
    return hand.twist <= _TWISTING and hand.reshaping <= NEW_HANDSHAPE


def _arm(hand: HandCourse) -> tuple[np.ndarray, np.ndarray]:
    """The elbow's path, and how long the forearm looks."""
    elbow, end = (at[within(hand.span), hand.side] for at in (hand.motion.elbow, hand.motion.arm))
    return elbow, length(end - elbow)


def _reaching(hand: HandCourse) -> np.ndarray:
    """Grows as the arm reaches at the camera: the elbow comes in, and the forearm looks shorter."""
    elbow, forearm = _arm(hand)
    return smooth(elbow[:, 0] * (-1 if hand.side == LEFT else 1) - forearm, 0.02)
