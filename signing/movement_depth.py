"""Movement toward and away from the camera, which a picture shows only faintly.

A hand that comes nearer looks larger, but so does one that the tracker reads anew. An arm that
reaches out looks shorter, but so does one whose elbow was misplaced. The two err independently, so
depth is a weighted sum of them, in about shoulder widths.
"""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from scipy.signal import detrend

from .movement_hand import NEW_HANDSHAPE, HandCourse
from .movement_path import principal, quadrature, turning_points
from .stroke_motion import length, samples, within

Depth = Literal["toward", "away"]
_BY_SIZE, _BY_ARM = 2.0, 0.8  # the weights of the log of the hand's size, and of the arm's reach
_NEARER = 0.28  # any less is within the error of both
_TIPPED = 0.22  # a palm that points nearly at the viewer
_TWISTING = 67  # degrees


def stroke_depth(hand: HandCourse) -> Depth | None:
    """Which way one stroke runs, if it runs in depth."""
    by_arm = _by_arm(hand)
    ends = max(1, min(samples(0.1), len(by_arm) // 3))
    nearer = reached = float(np.median(by_arm[-ends:]) - np.median(by_arm[:ends]))
    # A movement across the picture disturbs both cues, the more the longer it is.
    share = 1.15
    if _size_tells(hand):
        nearer, share = nearer + _BY_SIZE * hand.approach, 0.55
    if abs(nearer) < max(_NEARER, share * hand.travel) or hand.seen < 0.5:
        return None
    if reached * np.sign(nearer) < -0.35 * _NEARER:
        return None  # the arm says otherwise
    return "toward" if nearer > 0 else "away"


def repeat_depth(hand: HandCourse) -> Depth | None:
    """Which way the last of several swings runs, if they are longer in depth than they look."""
    if len(hand.turns) < 3:
        return None
    along = principal(hand.path)
    swing, size, arm, tipping = detrend(
        [along, _BY_SIZE * hand.sure_size, _by_arm(hand), hand.tipping]
    )
    way = _slope(tipping, swing, 0.55) if np.ptp(hand.tipping) > _TIPPED else 0.0
    if not way and _size_tells(hand) and (size @ swing) * (arm @ swing) > 0:
        way = all(_slope(cue, swing, 0.25, 0) for cue in (size, arm)) * _slope(
            size + arm, swing, 1.15
        )
    if not way or np.ptp(size + arm) < 0.4 * _NEARER:
        return None
    *_, before, last = turning_points(along, 0.2 * np.ptp(along))
    return "toward" if (along[last] - along[before]) * way > 0 else "away"


def swings_across(hand: HandCourse) -> bool:
    """Whether it goes to one side and well back again, and less far up or down."""
    across, down = np.ptp(hand.path, axis=0)
    return bool(across > max(down, 0.15) and (hand.swing_sizes > 0.5).sum() >= 2)


def winds_forward(hands: Sequence[HandCourse]) -> bool:
    """Whether hands that swing from side to side are nearer each time they come by a place.

    Like is compared with like, so what the swing itself does to the cues drops out.
    """
    if not all(map(swings_across, hands)) or min(hand.twist for hand in hands) > _TWISTING:
        return False
    gains = []
    for hand in hands:
        cues = np.array([_BY_SIZE * hand.sure_size, _by_arm(hand)])[:, [*hand.turns, -1]]
        gain = (cues[:, 2:] - cues[:, :-2]).mean(axis=1) * len(hand.turns) / 2
        gains.append(gain / max(0.8 * _NEARER, 0.7 * hand.travel))
    by_size, by_arm = np.mean(gains, axis=0)
    return bool(by_size + by_arm > 1 and by_size > 0.25)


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


def _slope(cue: np.ndarray, swing: np.ndarray, least: float, in_step: float = 0.8) -> float:
    """How much `cue` grows with `swing`; 0 if by less than `least`, or not in step with it."""
    slope = float(cue @ swing / max(1e-12, swing @ swing))
    return (
        slope
        if abs(slope) * length(swing) > max(least * length(swing), in_step * length(cue))
        else 0
    )


def _size_tells(hand: HandCourse) -> bool:
    return hand.twist <= _TWISTING and hand.reshaping <= NEW_HANDSHAPE


def _arm(hand: HandCourse) -> tuple[np.ndarray, np.ndarray]:
    """The elbow's path, and how long the forearm looks."""
    elbow, end = (at[within(hand.span), hand.side] for at in (hand.motion.elbow, hand.motion.arm))
    return elbow, length(end - elbow)


def _by_arm(hand: HandCourse) -> np.ndarray:
    """How far the arm reaches at the camera, and the hand tips toward it from the wrist."""
    return _BY_ARM * hand.motion.forward[within(hand.span), hand.side] + hand.tipping
