"""Whether a stroke is made of unlike parts, and where they meet.

A simple sign keeps one set of hands and, unless it changes as the hand moves, one handshape, and
if it repeats it keeps its place. The tracker fakes a breach of each rule now and then, so a
compound needs several at one cut. Two hands that move unalike make one too, as does a path with
sharp corners that never comes back on itself.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from .movement_contact import leaves_head
from .movement_hand import NEW_HANDSHAPE, HandCourse, handshape_difference
from .movement_join import Join, best_join, part_of
from .movement_path import bulge, extent, likeness, pieces
from .movement_travel import RHYTHMIC
from .stroke_motion import Span, length, samples, smooth, within

_MOST_PARTS = 4
_SHORTEST = 0.35  # seconds on the move; no two parts are quicker
_GLIMPSE = 0.25  # a briefer part in which the hand is read anew is the tracker's doing
_POSE, _REAL_MOVE = 0.05, 0.35  # shoulder widths
_ENOUGH = 1.7  # signs of a compound: one that is plain, and most of another
_NEARLY = 1.35


class Cut(NamedTuple):
    parts: list[Span]  # in samples from the start of the stroke; none if it is all of a piece
    nearly: bool = False  # it has none, but much speaks for two


def compound_parts(lead: HandCourse, hands: list[HandCourse]) -> Cut:
    if not _may_have_parts(lead, hands):
        return Cut([])
    if traces_a_shape(lead, hands, traced := _between_corners(lead)):
        return Cut(traced)
    join = best_join(lead)
    evidence = _evidence(lead, hands, join) if join else 0.0
    # Corners would also make a part of the move between two signs, so a likely join goes first.
    if join and evidence > (1 if traced else _ENOUGH):
        return Cut(list(_spans(lead, join)))
    parts = forced_parts(lead) if any(_unlike(lead, other) for other in hands) else traced
    return Cut(parts, not parts and evidence > _NEARLY)


def _may_have_parts(lead: HandCourse, hands: list[HandCourse]) -> bool:
    if lead.seconds < _SHORTEST or lead.travel < 0.2 or _see_saw(hands):
        return False
    # A hand that changes its shape along a direct path slows for it, but makes no second part.
    gone, chord = length(np.diff(lead.path, axis=0)).sum(), length(lead.path[-1] - lead.path[0])
    slows = len(pieces(lead.speed, 0.02, dip=0.3 if gone < 1.3 * chord else 0.5)) > 1
    return slows or len({hand.rests for hand in hands}) > 1


def _evidence(lead: HandCourse, hands: list[HandCourse], join: Join) -> float:
    """How many signs there are that a join parts two signs."""
    parts = {hand: [part_of(hand, *span) for span in _spans(lead, join)] for hand in hands}
    first, second = parts[lead]
    if any(part.seconds < _GLIMPSE and part.flickers for part in (first, second)):
        return 0.0
    onward = part_of(lead, join.last, len(lead.path) - 1)
    # With no move after the cut, a new shape is made in place or is the tracker's second guess.
    reshaped = max(_new_handshape(*pair) for pair in parts.values()) * (onward.arm_travel > 0.12)
    both_move = min(first.seconds, second.seconds) > _GLIMPSE
    signs = (
        np.clip(join.gain, 0, 1),
        _weighed(reshaped) if both_move else np.clip(reshaped, 0, 1),
        _weighed(max((_joins(*parts[hand]) for hand in hands if hand is not lead), default=0)),
        _weighed(max(_leaves_cycle(first, second), _leaves_cycle(second, first))),
    )
    apart = np.clip(max(_beyond(first, second), _beyond(second, first)) - 0.2, 0, 0.5)
    return float(sum(signs) + apart - _flow(lead, join))


def _weighed(sign: float) -> float:
    """A sign counts for one, or nearly suffices if it is far stronger than the tracker fakes."""
    return float(np.interp(sign, (0, 1, 2.5), (0, 1, 1.6)))


def _flow(lead: HandCourse, join: Join) -> float:
    """From 0 if the hand stops at a join to 2 if it does not even slow."""
    speed = lead.speed + 0.02
    dips = (speed[at] / min(speed[: at + 1].max(), speed[at:].max()) for at in join[:2])
    return float(np.interp(min(dips), (0.15, 1), (0, 2)))


def traces_a_shape(lead: HandCourse, hands: list[HandCourse], parts: list[Span]) -> bool:
    """Whether the parts differ only in their direction, so that one cornered arrow shows them."""
    if not parts or parts != _between_corners(lead):
        return False
    others = ([part_of(hand, *part) for part in parts] for hand in hands if hand is not lead)
    if any(_joins(*pair) > 1 for other in others for pair in pairwise(other)):
        return False
    sides = [part_of(lead, *part) for part in parts]
    unusual = handshape_difference(lead.reach, np.median(lead.reach, axis=0))
    alike = np.percentile(unusual, 85) < NEW_HANDSHAPE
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
        return list(_spans(lead, join))
    # With no stop to cut at, a slow moment near halfway.
    gone = np.cumsum(lead.speed + 1e-3)
    off_centre = np.abs(gone / gone[-1] - 0.5)
    cost = lead.speed / (lead.speed.max() + 1e-3) + 2 * off_centre + 9 * (off_centre > 0.35)
    stop = int(cost.argmin())
    return [(0, stop), (stop, len(gone) - 1)]


def without_transition(parts: list[Span], hands: list[HandCourse]) -> list[Span]:
    """A part that only carries the hands into a new shape is the pose at its outer end: the hold
    in which the sign ends, or the touch on the head with which it begins."""
    if len(parts) != 2:
        return parts
    if parts[0][1] != parts[1][0]:
        opening = (part_of(hand, *parts[0]) for hand in hands)
        held = all(_held(hand) for hand in opening if not hand.rests)
        return [(0, 0) if held else parts[0], _settled(parts[1], hands)]
    first, last = parts[1]
    if (speed := _carrying(hands, parts[1])) is not None:
        arrives = first + int(np.flatnonzero(speed >= 0.2 * speed.max())[-1])
        if last - arrives >= samples(0.1):
            return [parts[0], (arrives, last)]
    if any(leaves_head(part_of(hand, *parts[0])) for hand in hands):
        return parts if _carrying(hands, parts[0]) is None else [(0, 0), parts[1]]
    return parts


def _settled(part: Span, hands: list[HandCourse]) -> Span:
    """A part begins once both hands have stopped slowing from the move that leads to it."""
    speed = np.max([hand.speed[within(part)] for hand in hands], axis=0)
    slowing = np.append(np.diff(smooth(speed, 0.04)) < 0, False) & (speed > 0.3)
    return part[0] + int(slowing.argmin()), part[1]


def _held(hand: HandCourse) -> bool:
    unchanged = hand.reshaping < 0.5 * NEW_HANDSHAPE and hand.twist < 30
    return unchanged and extent(hand.path) < _POSE and len(hand.turns) <= 1


def _carrying(hands: list[HandCourse], part: Span) -> np.ndarray | None:
    """The speed through a part, if it is one move that ends in another handshape."""
    courses = [part_of(hand, *part) for hand in hands]
    speed = np.max([hand.speed for hand in courses], axis=0)
    reshaped = max(hand.reshaping for hand in courses) > 0.8 * NEW_HANDSHAPE
    return speed if reshaped and len(pieces(speed, 0.12)) == 1 else None


def _spans(lead: HandCourse, join: Join) -> tuple[Span, Span]:
    return (0, join.last), (join.first, len(lead.path) - 1)


def _joins(*halves: HandCourse) -> float:
    low, high = sorted(np.median(half.motion.lift[within(half.span), half.side]) for half in halves)
    return (high - low) / 0.45 if low < 0.2 else 0.0


def _new_handshape(*halves: HandCourse) -> float:
    if min(half.seen for half in halves) < 0.5:
        return 0.0
    usual = [np.median(half.reach, axis=0) for half in halves]
    spread = max(
        np.median(handshape_difference(half.reach, own))
        for half, own in zip(halves, usual, strict=True)
    )
    return float(handshape_difference(*usual) - spread) / NEW_HANDSHAPE


def _leaves_cycle(cycle: HandCourse, other: HandCourse) -> float:
    """About 1 if the one part circles or repeats, and the other goes well outside that place."""
    swings = len(cycle.turns) + (cycle.roundness > 0.7)
    if swings < 3 or cycle.full_swings < 2 or cycle.speed.max() < 0.6:
        return 0.0
    if len(cycle.path) > samples(1) and cycle.rhythm < 0.5 * RHYTHMIC and cycle.roundness < 0.5:
        return 0.0  # the jitter of a long hold
    return _beyond(cycle, other) / max(0.3, 0.7 * cycle.travel) - 0.5


def _beyond(one: HandCourse, other: HandCourse) -> float:
    """How far the other part gets from the one's path."""
    return float(length(other.path[:, None] - one.path).min(axis=1).max())


def _unlike(one: HandCourse, other: HandCourse) -> bool:
    """Whether both hands move, but only one of them ends up somewhere else."""
    if min(len(one.turns), len(other.turns)) >= 3:
        return False  # alternating hands may stop at any point of their cycle
    near, far = sorted(length(hand.path[-1] - hand.path[0]) for hand in (one, other))
    return bool(min(one.travel, other.travel) > 0.4 and far > 0.6 and near < 0.35 * far)


def _see_saw(hands: list[HandCourse]) -> bool:
    """Whether two hands go up and down by turns all through, each over its own way again."""
    if len(hands) < 2 or not all(len(hand.turns) >= 3 and _retraces(hand) for hand in hands):
        return False
    return likeness(*(hand.path[:, 1] for hand in hands)) < -0.7


def _retraces(lead: HandCourse) -> bool:
    """Whether the last third of the way runs where the hand has been before."""
    gone = np.cumsum(lead.speed)
    path = lead.path[np.searchsorted(gone, np.linspace(0, 0.999, 60) * gone[-1])]
    nearest = [length(path[: index - 10] - path[index]).min() for index in range(40, 60)]
    return bool(np.mean(nearest) < 0.22 * extent(lead.path))


def _corner(path: np.ndarray, before: Span, after: Span) -> bool:
    one, other = (path[last] - path[first] for first, last in (before, after))
    return bool(one @ other < 0.5 * length(one) * length(other))
