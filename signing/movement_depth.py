"""Movement toward and away from the camera, which a picture shows only faintly.

A hand that comes nearer looks larger, but so does one that the tracker reads anew. An arm that
reaches out looks shorter, but so does one whose elbow was misplaced. The two err independently, so
depth is a weighted sum of them, in about shoulder widths.
"""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from scipy.signal import detrend

from .landmarks import HAND_WRIST, PALM
from .movement_hand import NEW_HANDSHAPE, HandCourse
from .movement_path import (
    change,
    lead_of,
    likeness,
    principal,
    quadrature,
    rhythm,
    swings,
    turning_points,
)
from .movement_travel import RHYTHMIC
from .stroke_motion import length, smooth, within

Depth = Literal["toward", "away"]
_BY_SIZE, _BY_ARM = 2.0, 0.8  # the weights of the log of the hand's size, and of the arm's reach
_NEARER = 0.28  # any less is within the error of both
_HINT = 0.7 * _NEARER
_SWELLS = 0.055  # the log of the growth that a held hand seldom shows
_THRUST = 0.2  # how far an elbow goes; one that only follows a twist goes less
_TIPPED = 0.22  # a palm that points nearly at the viewer
_CARRIED, _TWISTING = 45, 67  # degrees
_MISREAD = 0.002  # the log of how much a palm may seem to grow for each degree that it turns


def stroke_depth(hand: HandCourse) -> Depth | None:
    """Which way one stroke runs, if it runs in depth."""
    nearer = reached = float(change(_by_arm(hand), 0.1))
    # A movement across the picture disturbs both cues, the more the longer it is.
    share = 1.15
    if _size_tells(hand):
        doubt = _MISREAD * max(0, hand.twist - 20)
        grown = hand.approach - np.clip(hand.approach, -doubt, doubt)
        nearer += _BY_SIZE * grown
        share = 0.55 if grown * np.sign(nearer) > 0.02 else share
    least = _HINT if hand.garbled else _NEARER
    if abs(nearer) < max(least, share * hand.travel) or hand.seen < 0.5:
        return None
    if reached * np.sign(nearer) < -0.35 * _NEARER:
        return None  # the arm says otherwise
    return "toward" if nearer > 0 else "away"


def may_push(hands: Sequence[HandCourse]) -> bool:
    """Whether the hands hint at one way in depth, if only faintly: end-on ones by arm and size
    together, others by both measures of their size."""
    if not all(map(_size_tells, hands)):
        return False
    cues = np.array([(change(_by_arm(h), 0.1), h.approach, change(h.spread, 0.1)) for h in hands])
    reached, grown, spread = cues.mean(axis=0)
    if all(hand.end_on for hand in hands):
        return bool(reached * grown > 0 and abs(reached + _BY_SIZE * grown) > _HINT)
    return bool(reached * grown > 0 and grown * spread > _SWELLS**2)


def thrusts(hand: HandCourse) -> bool:
    """Whether the arm makes one stroke in depth, whatever the hand seems to do meanwhile.

    Under a hand that keeps its place in the picture, the elbow has no other cause to go far.
    A garbled hand has nothing to set against its arm.
    """
    elbow = _arm(hand)[0]
    shift = float(length(change(elbow, 0.1)))
    once = len(swings(principal(elbow), 0.5 * shift)) == 1
    plain = hand.garbled or shift > max(_THRUST, hand.travel)
    return once and plain and stroke_depth(hand) is not None


def repeat_depth(hand: HandCourse) -> Depth | None:
    """Which way the last of several swings runs, if they are longer in depth than they look."""
    if way_of_pumping := _pumps(hand) or _arm_pumps(hand):
        return way_of_pumping
    if len(hand.turns) < 3:
        return None
    along = principal(hand.path)
    swing, size, arm, tipping = detrend(
        [along, _BY_SIZE * hand.growth, _by_arm(hand), hand.tipping]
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


def _pumps(hand: HandCourse) -> Depth | None:
    """The last way of a stiff hand that grows and shrinks in time, more than its path explains."""
    if not hand.stiff or len(hand.path) < 3:
        return None
    size, spread = (detrend(smooth(cue, 0.03)) for cue in (hand.size, hand.spread))
    swell = (size + spread) / 2
    turns = turning_points(swell, max(0.018, 0.4 * np.ptp(swell), 0.25 * hand.travel))
    if len(turns) < 4 or likeness(size, spread) < 0.6 or rhythm(swell) < 0.5 * RHYTHMIC:
        return None
    return "toward" if swell[turns[-1]] > swell[turns[-2]] else "away"


def _arm_pumps(hand: HandCourse) -> Depth | None:
    """The last way of an arm that reaches out and back, farther than its hand seems to go."""
    arm = _by_arm(hand)
    turns = turning_points(arm, max(_HINT, hand.travel))
    if len(turns) < 4 or likeness(arm, hand.spread) < 0.5:
        return None
    return "toward" if arm[turns[-1]] > arm[turns[-2]] else "away"


def reaches_along(hand: HandCourse, lead: HandCourse) -> bool:
    """Whether its arm reaches out when the other does, and about as far."""
    own, other = _by_arm(hand), _by_arm(lead)
    return bool(np.ptp(own) > max(_HINT, 0.6 * np.ptp(other)) and likeness(own, other) > 0.8)


def swings_across(hand: HandCourse) -> bool:
    """Whether it goes to one side and well back again, and less far up or down."""
    across, down = np.ptp(hand.path, axis=0)
    return bool(across > max(down, 0.15) and (hand.swing_sizes > 0.5).sum() >= 2)


def winds_forward(hands: Sequence[HandCourse]) -> bool:
    """Whether hands that swing from side to side are nearer each time they come by a place.

    The cues are regressed on time and place, so what the swing itself does to them drops out.
    """
    if not all(map(swings_across, hands)):
        return False
    gains = []
    for hand in hands:
        cues = np.column_stack([_BY_SIZE * hand.sure_size, _by_arm(hand)])
        causes = np.c_[np.linspace(0, 1, len(cues)), np.vander(principal(hand.path), 3)]
        gain = np.linalg.lstsq(causes, cues, rcond=None)[0][0]
        gains.append(gain / max(0.8 * _NEARER, 0.7 * hand.travel))
    by_size, by_arm = np.mean(gains, axis=0)
    if len(hands) == 2 and not any(map(_size_tells, hands)):
        return bool(by_arm > 0.35)  # two arms bear each other out
    steady = min(hand.twist for hand in hands) <= _TWISTING
    return bool(steady and by_size + by_arm > 1 and by_size > 0.25)


def roundness_in_depth(hand: HandCourse) -> float:
    """Signs of a circle seen edge-on, on about the scale of `HandCourse.roundness`.

    A hand that swings passes each place with the arm held the same way. One that circles
    comes back nearer than it went: it looks larger, and the elbow and forearm lie otherwise.
    """
    along, (elbow, forearm) = principal(hand.path), _arm(hand)
    # The pose lags behind the hand, which is out of step too; it does not lag behind itself.
    arm = min(
        sum(np.prod(quadrature(progress, cue)) for cue in (*elbow.T, forearm))
        for progress in (along, principal(hand.arm_path))
    )
    if hand.stiff:
        # A hand that tilts as it swings changes its spread alone, and a misread palm its size.
        steadiness, share = quadrature(along, (hand.size + hand.spread) / 2)
        share = min(share, *(2 * quadrature(along, cue)[1] for cue in (hand.size, hand.spread)))
        return float(3.5 * arm + steadiness * np.interp(share, (0.03, 0.07), (0, 0.8)))
    # The tracker's idea of the hand's size also changes as it twists or swings from the wrist.
    steadiness, share = quadrature(along, hand.size)
    trusted = hand.twist < 35 and hand.flourish < hand.travel
    return float(3.5 * arm + trusted * steadiness * min(0.3, 2 * share))


def laps_in_depth(hand: HandCourse) -> bool:
    """Whether its size and its arm agree that it comes back nearer, or farther, than it went."""
    if hand.twist > _CARRIED or hand.flourish > hand.travel:
        return False
    along, arm = principal(hand.path), principal(hand.arm_path)
    forward = hand.motion.forward[within(hand.span), hand.side]
    nearness = _BY_SIZE * hand.growth + _BY_ARM * forward
    if len(hand.turns) < 3 and abs(change(nearness)) > 0.5 * np.ptp(nearness):
        return False  # half a lap is an arc
    steadiness, (by_size, by_arm) = np.transpose(
        [lead_of(along, hand.growth), lead_of(np.copysign(1, arm @ along) * arm, forward)]
    )
    deep = abs(_BY_SIZE * by_size + _BY_ARM * by_arm) > 0.22
    return bool(deep and by_size * by_arm > 0 and steadiness.mean() > 0.5)


def stirs(hand: HandCourse) -> bool:
    """Whether it circles from the wrist, seen edge-on: it leans out one way and back the other."""
    if len(hand.turns) < 4 or hand.nod < 0.1 or hand.end_on:
        return False
    steadiness, share = quadrature(principal(hand.path), _lean(hand))
    return steadiness > 0.55 and share > 0.1


def near_heading(hand: HandCourse) -> np.ndarray | None:
    """Which way in the picture a circling hand goes while it is nearest, if anything tells."""
    # Where the picture shows which way the hand turns, it takes more to say otherwise.
    shows = hand.roundness > 0.5
    nearness = _lean(hand) if not shows and stirs(hand) else hand.growth
    if lead_of(principal(hand.path), nearness)[0] < (0.55 if shows else 0.25):
        return None
    heading = detrend(nearness) @ np.gradient(hand.path, axis=0)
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
    misread = hand.end_on and not hand.keeps_look
    return hand.twist <= _TWISTING and hand.reshaping <= NEW_HANDSHAPE and not misread


def _lean(hand: HandCourse) -> np.ndarray:
    """How far the fingers are before the wrist, by the tracker's own depth."""
    depth = hand.motion.shape[within(hand.span), hand.side, :, 2]
    return depth[:, HAND_WRIST] - depth[:, PALM[1] :].mean(axis=1)


def _arm(hand: HandCourse) -> tuple[np.ndarray, np.ndarray]:
    """The elbow's path, and how long the forearm looks."""
    elbow, end = (at[within(hand.span), hand.side] for at in (hand.motion.elbow, hand.motion.arm))
    return elbow, length(end - elbow)


def _by_arm(hand: HandCourse) -> np.ndarray:
    """How far the arm reaches at the camera, and the hand tips toward it from the wrist."""
    return _BY_ARM * hand.motion.forward[within(hand.span), hand.side] + hand.tipping
