"""Whether a stroke is made of unlike parts, and where they meet."""

from itertools import pairwise

import numpy as np

from .movement_hand import NEW_HANDSHAPE, HandCourse, handshape_difference
from .movement_path import extent, pieces
from .stroke_motion import Span, length, samples, within

_MOST_PARTS = 4
_SHORTEST = 0.75  # seconds on the move; no two parts are quicker


def compound_parts(lead: HandCourse, hands: list[HandCourse]) -> list[Span]:
    """The parts, in samples from the start of the stroke; none if the movement is all of a piece."""
    if lead.seconds < _SHORTEST:
        return []
    moves = pieces(lead.speed, 0.2)
    if len(moves) < 2:
        return []
    last = len(lead.speed) - 1
    stop = max((move[0] for move in moves[1:]), key=lambda at: _contrast(lead, hands, at))
    if _contrast(lead, hands, stop) > 1:
        return [(0, stop), (stop, last)]
    if _retraces(lead) or lead.travel < 0.4:
        return []
    moves = pieces(lead.speed, 0.35, dip=0.35)
    corners = [b[0] for a, b in pairwise(moves) if _corner(lead.path, a, b)]
    if not corners or len(corners) >= _MOST_PARTS:
        return []
    return list(pairwise([0, *corners, last]))


def forced_parts(lead: HandCourse) -> list[Span]:
    """The likeliest two parts of a stroke that the user calls a compound."""
    last = len(lead.speed) - 1
    gone = np.cumsum(lead.speed + 1e-3)
    off_centre = np.abs(gone / gone[-1] - 0.5)
    stop = int(
        (lead.speed / (lead.speed.max() + 1e-3) + 2 * off_centre + 9 * (off_centre > 0.35)).argmin()
    )
    return [(0, stop), (stop, last)]


def _contrast(lead: HandCourse, hands: list[HandCourse], stop: int) -> float:
    """Above 1 if the handshape, or the number of hands up, differs on the two sides of `stop`."""
    motion, first = lead.motion, lead.span[0]
    halves = within((first, first + stop)), within((first + stop, lead.span[1]))
    joins = 0.0
    for hand in hands:
        low, high = sorted(np.median(motion.lift[half, hand.side]) for half in halves)
        if low < 0.2 and hand is not lead:
            joins = (high - low) / 0.45
    shapes = [motion.reach[half, lead.side][motion.known[half, lead.side]] for half in halves]
    if min(map(len, shapes)) < samples(0.3):
        return joins
    usual = [np.median(shape, axis=0) for shape in shapes]
    spread = max(
        np.median(handshape_difference(shape, own))
        for shape, own in zip(shapes, usual, strict=True)
    )
    return max(joins, float(handshape_difference(*usual) - spread) / NEW_HANDSHAPE)


def _retraces(lead: HandCourse) -> bool:
    """Whether the last third of the way runs where the hand has been before."""
    gone = np.cumsum(lead.speed)
    marks = np.searchsorted(gone, np.linspace(0, 0.999, 60) * gone[-1])
    path = lead.path[marks]
    nearest = [length(path[: index - 10] - path[index]).min() for index in range(40, 60)]
    return bool(np.mean(nearest) < 0.22 * extent(lead.path))


def _corner(path: np.ndarray, before: Span, after: Span) -> bool:
    one, other = (path[last] - path[first] for first, last in (before, after))
    return bool(one @ other < 0.5 * length(one) * length(other))
