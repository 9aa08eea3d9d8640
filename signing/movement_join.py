"""Where the two parts of a compound meet: the cut that leaves each of them simplest.

A simple part runs one way, or keeps retracing itself, and holds its handshape. The move that
carries the hand from the one part to the other would spoil either, so it may be left out.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from .movement_hand import NEW_HANDSHAPE, HandCourse, handshape_difference
from .movement_path import extent, pieces
from .stroke_motion import RATE, length, samples

_MOST_STOPS = 14  # the slowest that are tried
_LONGEST_TRANSITION = 0.6  # seconds
_SHORTEST_PART = 0.12
_HELD = 0.2  # of the peak speed
_OTHER_SHAPE = 0.7 * NEW_HANDSHAPE
# Costs, as shoulder widths of unexplained path.
_RESHAPING = 3.0  # for each second in a wholly different handshape
_CORNER = 0.5  # for each shoulder width gone after a stop
_NEW_SHAPE = -0.6  # for a transition that brings in a wholly different handshape


class Join(NamedTuple):
    last: int  # of the first part, in samples from the start of the stroke
    first: int  # of the second
    gain: float  # how much simpler the two parts are than the whole


def part_of(hand: HandCourse, first: int, last: int) -> HandCourse:
    return replace(hand, span=(hand.span[0] + first, hand.span[0] + last))


def best_join(hand: HandCourse) -> Join | None:
    end, margin = len(hand.path) - 1, samples(_SHORTEST_PART)
    stops = [move[0] for move in pieces(hand.speed, 0.02, dip=0.75)[1:]]
    stops = [stop for stop in stops if margin <= stop <= end - margin]
    stops = sorted(stops, key=lambda stop: hand.speed[stop])[:_MOST_STOPS]
    leaves, arrives = np.flatnonzero(hand.speed >= _HELD * hand.speed.max())[[0, -1]].tolist()
    cuts = [(last, first) for last in stops for first in stops if last <= first]
    # Either part may be a pose that is only held. It shows by the move to another handshape.
    held = [(leaves, stop) for stop in stops] + [(stop, arrives) for stop in stops]
    cuts += [(a, b) for a, b in held if b - a >= margin and _reshaped(hand, a, b) > _OTHER_SHAPE]
    before = {stop: _misfit(part_of(hand, 0, stop)) for stop in (leaves, *stops)}
    after = {stop: _misfit(part_of(hand, stop, end)) for stop in (*stops, arrives)}
    costs = {
        (last, first): before[last] + after[first] + _transition(hand, last, first)
        for last, first in cuts
        if _moving_time(hand.speed[last:first]) <= _LONGEST_TRANSITION
    }
    if not costs:
        return None
    last, first = min(costs, key=costs.__getitem__)
    return Join(last, first, _misfit(hand) - costs[last, first])


def _moving_time(speed: np.ndarray) -> float:
    return float((speed > 0.3).sum() / RATE)


def _transition(hand: HandCourse, last: int, first: int) -> float:
    """The cost of cutting here. A transition is one direct move to the new handshape."""
    cost = 0.1 * (hand.speed[last] + hand.speed[first])
    if last == first:
        return float(cost)
    way = hand.path[last : first + 1]
    gone, direct = length(np.diff(way, axis=0)).sum(), length(way[-1] - way[0])
    cost += 0.03 + 0.05 * direct + 2 * (gone - direct) + _further_moves(part_of(hand, last, first))
    return float(cost + _NEW_SHAPE * _reshaped(hand, last, first))


def _further_moves(part: HandCourse) -> float:
    """The length of all its moves between stops but the longest."""
    steps = length(np.diff(part.path, axis=0))
    return float(sum(sorted(steps[a:b].sum() for a, b in pieces(part.speed, 0.07))[:-1]))


def _reshaped(hand: HandCourse, last: int, first: int) -> float:
    reach = hand.motion.reach[hand.span[0] + np.array([last, first]), hand.side]
    return float(handshape_difference(*reach))


def _misfit(part: HandCourse) -> float:
    """How much of what the hand does is not explained by one stroke or by one cycle."""
    gone = np.cumsum(length(np.diff(part.path, axis=0, prepend=part.path[:1])))
    even = part.path[np.searchsorted(gone, np.linspace(0, 0.999, 48) * gone[-1])]
    total, size, chord = gone[-1], extent(part.path), length(even[-1] - even[0])

    one_way = max(0, total - 1.15 * chord) + _CORNER * _further_moves(part)
    # A point is retraced if the hand comes by it again after having been somewhere else.
    apart = length(even[:, None] - even)
    along = np.linspace(0, total, len(even))
    later = np.abs(along[:, None] - along) > 1.6 * apart + 0.3 * size
    again = np.where(later, apart, np.inf).min(axis=1) < 0.15 * size + 0.02
    lap = total * (1 - part.roundness) + 2 * chord
    unlike = handshape_difference(part.reach, np.median(part.reach, axis=0))
    reshaping = np.maximum(unlike - 0.1, 0).sum() / RATE
    return float(min(one_way, total * (1 - again.mean()), lap) + _RESHAPING * reshaping)
