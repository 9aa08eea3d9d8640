"""The class of one hand's movement. docs/segmentation.md gives the rules in words."""

import numpy as np

from .landmarks import PALM
from .movement_depth import (
    laps_in_depth,
    repeat_depth,
    roundness_in_depth,
    stirs,
    stroke_depth,
    thrusts,
)
from .movement_hand import NEW_HANDSHAPE, HandCourse
from .movement_path import bulge, extent, laps, principal, swings, turning
from .movement_travel import RHYTHMIC
from .stroke import MovementKind
from .stroke_motion import length, samples

# Shoulder widths.
IN_PLACE = 0.15  # a palm that travels less stays where it is
FLOURISH = 0.13  # fingertips that go farther about the wrist are doing something
TWIST = 45  # degrees


def fingers_alone(hand: HandCourse) -> bool:
    """Whether fingers go somewhere else while the palm keeps still, and so is read well."""
    return hand.travel < 0.5 * IN_PLACE and hand.fingering > 0.7 * FLOURISH


def classify(hand: HandCourse) -> MovementKind:
    if hand.travel < 2 * IN_PLACE and thrusts(hand):
        return "line"
    if _whirls(hand):
        return "circle"
    fingers = hand.flourish > FLOURISH and (hand.reshaping > NEW_HANDSHAPE or hand.flexes >= 2)
    fingers = fingers or hand.flutters or fingers_alone(hand)
    turns = hand.flourish > FLOURISH / 3 and twists(hand)
    # Fingers seen end-on seem to flex and turn, so a hand that nods at the viewer is told first.
    nods = hand.nod > np.clip(0.4 * hand.flourish, 0.15, 0.25)
    rolls = hand.end_on and hand.twist > 2 * TWIST  # which also takes the knuckles round the wrist
    if nods and hand.full_swings >= 3 and not (rolls or _circles(hand)):
        return "repeat"
    if (fingers or turns) and hand.travel < _play(hand):
        return "local"
    if hand.travel < IN_PLACE:
        return _classify_small(hand)
    if _goes_and_comes(hand) and not _turns_on_its_way(hand):
        if len(hand.turns) == 2 and _hops(hand):
            return "arc"
        return "circle" if _circles(hand) else "repeat"
    if _settles(hand):
        return "hold"
    return "arc" if bulge(hand.path) > 0.2 else "line"


def _play(hand: HandCourse) -> float:
    """How far a palm may go in place. One that turns about its edge is carried by half a hand."""
    most = 0.3 if hand.turned > TWIST and hand.reshaping < NEW_HANDSHAPE else 0.22
    return float(np.clip(0.45 * hand.flourish, IN_PLACE, most))


def _whirls(hand: HandCourse) -> bool:
    """Whether it goes round and round too steadily for jitter, however small its laps, and
    whether from the arm or from the wrist."""
    knuckles = hand.points[:, PALM[1:]].mean(axis=1)  # moving fingers bend the whole hand's path
    if len(hand.turns) < 3 or extent(knuckles) < 0.04:
        return False
    steady = min(hand.roundness, turning(knuckles)) > 0.75 and laps(hand.path) > 1.2
    return steady or (stirs(hand) and hand.twist < TWIST)


def twists(hand: HandCourse) -> bool:
    """A turn too slight to trust is borne out by being made again, in one place."""
    again = (hand.twistings >= 3 and hand.travel < 0.5 * IN_PLACE) or hand.shakes
    return hand.twist > TWIST or again


def _goes_and_comes(hand: HandCourse) -> bool:
    """Whether it comes back. One stroke with a wind-up before it or a rebound after does not."""
    returns = length(hand.path[-1] - hand.path[0]) < 0.5 * extent(hand.path)
    if returns:
        return len(hand.turns) >= 2
    if hand.full_swings < 2 and _arm_swings(hand, 0.2) < 2:
        return False  # the lesser swings are slips of the tracker
    return len(hand.turns) >= 4 or (len(hand.turns) == 3 and np.median(hand.swing_sizes) > 0.45)


def _arm_swings(hand: HandCourse, share: float) -> int:
    """How often its arm swings, by more than a `share` of its whole way."""
    arm = principal(hand.arm_path)
    return len(swings(arm, max(0.05, share * np.ptp(arm))))


def _hops(hand: HandCourse) -> bool:
    """Whether it rises and falls once on its way in depth, and so only seems to come back."""
    across, down = np.ptp(hand.path, axis=0)
    return bool(down > across and stroke_depth(hand))


def _turns_on_its_way(hand: HandCourse) -> bool:
    """Whether one stroke only seems to come back, because the hand turns over or closes in it.

    A cycle brings the hand back to its shape and bearing, or else comes round more than once.
    """
    changed = hand.reshaping > NEW_HANDSHAPE or hand.turned > 2 * TWIST
    if not changed or hand.full_swings >= 3:
        return False
    arm_swings = _arm_swings(hand, 0.5)
    return arm_swings < 2 or (arm_swings == 2 and hand.roundness > 0.5 and laps(hand.path) < 1.1)


def _classify_small(hand: HandCourse) -> MovementKind:
    """So small a path is much like a held hand's sway. Bursts of speed show that it is meant."""
    count, peak = len(hand.turns), hand.speed.max()
    # The points of an end-on hand jump about, so its arm must swing too.
    believed = not hand.end_on or len(swings(principal(hand.arm_path), 0.025)) >= 2
    above_jitter = believed and (peak > 0.45 or hand.travel > 0.03)
    taps = above_jitter and hand.beats >= 2 and (count >= 2 or hand.ripples >= 4)
    if count >= (3 if taps else 4) and _circles(hand):
        return "circle"
    if taps and (count < 5 or hand.rhythm > 0.5 * RHYTHMIC):  # many swings out of time are jitter
        flaps = hand.flexes >= 2 and hand.flourish > max(0.7 * FLOURISH, 2 * hand.travel)
        return "local" if flaps else "repeat"
    if repeat_depth(hand) or (believed and hand.faint_beats):
        return "repeat"
    if stroke_depth(hand):
        return "line"
    if _settles(hand):
        return "hold"
    if hand.flourish > 2 * FLOURISH:
        return "local"
    return "line" if hand.beats and hand.travel > 0.08 and peak > 0.75 else "hold"


def _settles(hand: HandCourse) -> bool:
    """Whether all that is left is the tail of the preparation, dying away into a hold."""
    first = hand.span[0]
    before = hand.motion.speed[max(0, first - samples(0.2)) : first + 1, hand.side]
    paused = before.min() < 0.5 * hand.speed[0]  # so the start frame is only a little late
    return hand.travel < 0.25 and hand.speed[0] >= 0.9 * hand.speed.max() and not paused


def _circles(hand: HandCourse) -> bool:
    if hand.travel < 0.08:
        return False
    if hand.pulses and hand.arm_roundness < 0.6:  # fingers that open and close bend the path too
        return False
    if hand.travel > 1.5 * IN_PLACE and laps_in_depth(hand):
        return True
    # Depth is faint, so it counts only in large swings, or in several that the arm clearly makes.
    large = hand.travel > 2 * IN_PLACE and hand.arm_travel > 1.5 * IN_PLACE
    carried = hand.stiff or hand.flourish < hand.arm_travel
    even = carried and hand.full_swings >= 3 and hand.rhythm > RHYTHMIC
    if large and _one_lap(hand):
        return hand.roundness + roundness_in_depth(hand) > 0.2
    if (large or even) and (hand.swing_sizes > 0.4).sum() >= 3:
        return hand.roundness + 1.3 * roundness_in_depth(hand) > 0.52
    if hand.travel < IN_PLACE:
        return hand.roundness > 0.6  # jitter turns this way and that
    if large and carried and _closed(hand) and roundness_in_depth(hand) > 0.4:
        return True
    return hand.roundness + 0.1 * roundness_in_depth(hand) > 0.52 and laps(hand.path) > 0.7


def may_be_a_lap(hand: HandCourse) -> bool:
    """Whether it makes one wide, level sweep and comes back. A repeat seldom does, and a level
    circle looks just so."""
    across, down = np.ptp(hand.path, axis=0)
    return bool(len(hand.turns) <= 3 and _closed(hand) and across > max(down, 5 * IN_PLACE))


def _one_lap(hand: HandCourse) -> bool:
    """Whether it goes out to one side, over to the other and back to the middle, where it began.
    A hand that only swings starts and stops at a side."""
    sizes = hand.swing_sizes
    halves = len(sizes) == 3 and 0.25 < sizes[::2].min() <= sizes[::2].max() < 0.75
    return bool(halves and _closed(hand))


def _closed(hand: HandCourse) -> bool:
    return bool(length(hand.path[-1] - hand.path[0]) < 0.25 * extent(hand.path))
