"""Whether a stroke is made of unlike parts, and where they meet.

A simple sign keeps one set of hands, one pattern of movement and, unless it changes as the hand
moves, one handshape; and if both hands move, they move alike. A stroke that breaks one of these
rules at a stop is a compound. So is a path with sharp corners that never comes back on itself,
and one that is much simpler when cut in two.
"""

from itertools import pairwise

import numpy as np

from .movement_contact import leaves_head
from .movement_hand import NEW_HANDSHAPE, HandCourse, handshape_difference
from .movement_join import Join, best_join, part_of
from .movement_path import bulge, extent, pieces
from .stroke_motion import Span, length, samples, within

_MOST_PARTS = 4
_MOST_STOPS = 12  # the slowest that are tried as the join
_SHORTEST = 0.6  # seconds on the move; no two parts are quicker
_REAL_MOVE = 0.35  # shoulder widths
_SIMPLER, _MUCH_SIMPLER = 0.25, 1.25  # the gain of a join that bears out a contrast, or needs none


def compound_parts(lead: HandCourse, hands: list[HandCourse]) -> list[Span]:
    """The parts, in samples from the start of the stroke; none if it is all of a piece."""
    if lead.seconds < _SHORTEST or lead.travel < 0.2:
        return []
    # A hand that changes its shape along a direct path slows for it, but makes no second part.
    gone, chord = length(np.diff(lead.path, axis=0)).sum(), length(lead.path[-1] - lead.path[0])
    direct = gone < 1.3 * chord
    moves = pieces(lead.speed, 0.07, dip=0.3 if direct else 0.5)
    stops = sorted((move[0] for move in moves[1:]), key=lambda stop: lead.speed[stop])
    others = [hand for hand in hands if hand is not lead]
    contrasts = {stop: _contrast(lead, others, stop) for stop in stops[:_MOST_STOPS]}
    if not contrasts:
        return []
    join = best_join(lead)
    gain = join.gain if join else 0.0
    contrast = min(max(contrasts.values()), 1)
    # A fainter contrast needs a clearer gain, and cannot part the even swings of one repetition.
    enough = contrast == 1 or (contrast > 0.5 and lead.full_swings < 3)
    if enough and gain * contrast > _SIMPLER:
        return forced_parts(lead)
    if join and gain > 2 * _SIMPLER and _cycle_and_more(lead, join):
        return forced_parts(lead)
    if any(_unlike(lead, other) for other in others):
        return forced_parts(lead)
    traced = _between_corners(lead)
    simpler = gain > _MUCH_SIMPLER and not direct
    return forced_parts(lead) if simpler and len(traced) < 3 else traced


def traces_a_shape(lead: HandCourse, hands: list[HandCourse], parts: list[Span]) -> bool:
    """Whether the parts differ only in their direction, so that one cornered arrow shows them."""
    others = [hand for hand in hands if hand is not lead]
    if parts != _between_corners(lead) or any(_contrast(lead, others, p[0]) > 1 for p in parts[1:]):
        return False
    sides = [part_of(lead, *part) for part in parts]
    shapes = np.array([np.median(side.reach, axis=0) for side in sides])
    alike = handshape_difference(shapes[:-1], shapes[1:]).max() < NEW_HANDSHAPE
    chords = (side.path[-1] - side.path[0] for side in sides)
    onward = all(a @ b > -0.7 * length(a) * length(b) for a, b in pairwise(chords))
    return bool(alike and onward and all(bulge(side.path) < 0.2 for side in sides))


def _between_corners(lead: HandCourse) -> list[Span]:
    if _retraces(lead) or lead.travel < _REAL_MOVE:
        return []
    moves = pieces(lead.speed, _REAL_MOVE, dip=0.35)
    corners = [after[0] for before, after in pairwise(moves) if _corner(lead.path, before, after)]
    return list(pairwise([0, *corners, moves[-1][1]])) if 0 < len(corners) < _MOST_PARTS else []


def forced_parts(lead: HandCourse) -> list[Span]:
    """The likeliest two parts of a stroke known to be a compound."""
    if join := best_join(lead):
        return [(0, join.last), (join.first, len(lead.path) - 1)]
    # With no stop to cut at, a slow moment near halfway.
    gone = np.cumsum(lead.speed + 1e-3)
    off_centre = np.abs(gone / gone[-1] - 0.5)
    cost = lead.speed / (lead.speed.max() + 1e-3) + 2 * off_centre + 9 * (off_centre > 0.35)
    stop = int(cost.argmin())
    return [(0, stop), (stop, len(gone) - 1)]


def without_transition(parts: list[Span], hands: list[HandCourse]) -> list[Span]:
    """A part that only carries the hands into a new shape is the pose at its outer end: the hold
    in which the sign ends, or the touch on the head with which it begins."""
    if len(parts) != 2 or parts[0][1] != parts[1][0]:
        return parts
    first, last = parts[1]
    if (speed := _carrying(hands, parts[1])) is not None:
        arrives = first + int(np.flatnonzero(speed >= 0.2 * speed.max())[-1])
        if last - arrives >= samples(0.1):
            return [parts[0], (arrives, last)]
    if any(leaves_head(part_of(hand, *parts[0])) for hand in hands):
        return parts if _carrying(hands, parts[0]) is None else [(0, 0), parts[1]]
    return parts


def _carrying(hands: list[HandCourse], part: Span) -> np.ndarray | None:
    """The speed through a part, if it is one move that ends in another handshape."""
    courses = [part_of(hand, *part) for hand in hands]
    speed = np.max([hand.speed for hand in courses], axis=0)
    reshaped = max(hand.reshaping for hand in courses) > 0.8 * NEW_HANDSHAPE
    return speed if reshaped and len(pieces(speed, 0.12)) == 1 else None


def _halves(hand: HandCourse, stop: int) -> tuple[HandCourse, HandCourse]:
    return part_of(hand, 0, stop), part_of(hand, stop, len(hand.path) - 1)


def _contrast(lead: HandCourse, others: list[HandCourse], stop: int) -> float:
    """Above 1 if what comes before `stop` and what comes after are not one simple sign."""
    halves = _halves(lead, stop)
    joining = (_joins(*_halves(other, stop)) for other in others)
    return max(_new_handshape(*halves), _new_pattern(*halves), *joining)


def _joins(*halves: HandCourse) -> float:
    low, high = sorted(np.median(half.motion.lift[within(half.span), half.side]) for half in halves)
    return (high - low) / 0.45 if low < 0.2 else 0.0


def _new_handshape(*halves: HandCourse) -> float:
    if min(len(half.reach) for half in halves) < samples(0.3):
        return 0.0
    if halves[1].arm_travel < 0.2:
        return 0.0  # a change in place, or the tracker's second guess at a held hand
    usual = [np.median(half.reach, axis=0) for half in halves]
    spread = max(
        np.median(handshape_difference(half.reach, own))
        for half, own in zip(halves, usual, strict=True)
    )
    return float(handshape_difference(*usual) - spread) / NEW_HANDSHAPE


def _new_pattern(*halves: HandCourse) -> float:
    """A repetition in one place, and a real movement that goes well beyond that place."""
    small, large = sorted(halves, key=lambda half: half.travel)
    if len(small.turns) < 3 or small.beats < 3 or small.speed.max() < 0.8:
        return 0.0
    beyond = length(large.path - small.path.mean(axis=0)).max()
    return float(beyond / max(0.5, 2 * extent(small.path)))


def _cycle_and_more(lead: HandCourse, join: Join) -> bool:
    """Whether one part circles or repeats, and the other is a real movement outside that place."""
    parts = part_of(lead, 0, join.last), part_of(lead, join.first, len(lead.path) - 1)
    for cycle, other in (parts, parts[::-1]):
        swings = len(cycle.turns) + (cycle.roundness > 0.7)
        beyond = length(other.path[:, None] - cycle.path).min(axis=1).max()
        real = swings >= 3 and cycle.travel > 0.1 and other.travel > 0.15
        if real and beyond > max(0.3, 0.6 * cycle.travel):
            return True
    return False


def _unlike(one: HandCourse, other: HandCourse) -> bool:
    """Whether both hands move, but only one of them ends up somewhere else."""
    if min(len(one.turns), len(other.turns)) >= 3:
        return False  # alternating hands may stop at any point of their cycle
    near, far = sorted(length(hand.path[-1] - hand.path[0]) for hand in (one, other))
    return bool(min(one.travel, other.travel) > 0.4 and far > 0.6 and near < 0.35 * far)


def _retraces(lead: HandCourse) -> bool:
    """Whether the last third of the way runs where the hand has been before."""
    gone = np.cumsum(lead.speed)
    path = lead.path[np.searchsorted(gone, np.linspace(0, 0.999, 60) * gone[-1])]
    nearest = [length(path[: index - 10] - path[index]).min() for index in range(40, 60)]
    return bool(np.mean(nearest) < 0.22 * extent(lead.path))


def _corner(path: np.ndarray, before: Span, after: Span) -> bool:
    one, other = (path[last] - path[first] for first, last in (before, after))
    return bool(one @ other < 0.5 * length(one) * length(other))
