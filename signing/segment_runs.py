"""Continuous signing: cutting a run of signs that has no rest between them."""

from itertools import pairwise

import numpy as np

from .landmarks import HAND_WRIST
from .stroke_motion import RATE, Motion, Span, runs, samples, within

_SHORTEST, _LONGEST = 0.4, 8.0  # seconds a sign may take, with half the way to its neighbours
_OVERLONG = 4.0
_NEW_SIGN = 0.08  # the cost of a cut, against seconds times squared difference


def split_run(motion: Motion, run: Span) -> list[Span]:
    """One stretch for each sign of a run, together filling it."""
    return [part for stretch in _alike(motion, run) for part in _at_pauses(motion, stretch)]


def _at_pauses(motion: Motion, stretch: Span) -> list[Span]:
    """An overlong stretch is cut after each hold, as between the letters of slow spelling."""
    first, last = stretch
    if last - first < samples(_OVERLONG):
        return [stretch]
    pauses = runs(motion.speed[within(stretch)].max(axis=1) < 0.35)
    ends = [first + end for start, end in pauses if end - start >= samples(0.35)]
    cuts = [first, *(end for end in ends if end < last - samples(2 * _SHORTEST)), last + 1]
    return [(start, after - 1) for start, after in pairwise(cuts)]


def _alike(motion: Motion, run: Span) -> list[Span]:
    """The stretches of a run within each of which handshape, bearing and place stay alike.

    These mostly last through one sign and change between two. The cuts are the least-squares
    optimum, with a price on each.
    """
    span = within(run)
    up = np.clip(motion.lift[span] / 0.5, 0, 1)[..., None]
    bearing = motion.shape[span, :, 9, :2] - motion.shape[span, :, HAND_WRIST, :2]
    parts = 0.45 * up * motion.reach[span], up * bearing, 0.6 * motion.place[span]
    features = np.concatenate(parts, axis=-1).reshape(len(up), -1)
    sums = np.cumsum(np.pad(features, ((1, 0), (0, 0))), axis=0)
    squares = np.cumsum(np.pad((features**2).sum(axis=1), (1, 0)))

    count = len(features)
    cost, came_from = np.full(count + 1, np.inf), np.zeros(count + 1, int)
    cost[0] = 0
    for after in range(samples(_SHORTEST), count + 1):
        first = np.arange(max(0, after - samples(_LONGEST)), after - samples(_SHORTEST) + 1)
        explained = ((sums[after] - sums[first]) ** 2).sum(axis=1) / (after - first)
        total = cost[first] + (squares[after] - squares[first] - explained) / RATE + _NEW_SIGN
        cost[after], came_from[after] = total.min(), first[total.argmin()]
    cuts = [count]
    while cuts[-1]:
        cuts.append(int(came_from[cuts[-1]]))
    return [(run[0] + first, run[0] + after - 1) for first, after in pairwise(reversed(cuts))]
