"""Bouts: the stretches in which a hand is up from its rest."""

import numpy as np

from .landmarks import SIDES
from .stroke_motion import Motion, Sides, Span, length, runs, samples, within

_SIGNING_SPACE = 1.15  # shoulder widths below the neck
# Shoulder widths above the rest.
_LEAVES_REST = 0.25
_RAISED = 0.35


def find_bouts(motion: Motion) -> list[Span]:
    """The first and last sample of each bout that may hold a sign."""
    # The pose only guesses at a hand below the picture, so an unseen hand must be clearly up.
    in_space = motion.level < np.where(motion.known, _SIGNING_SPACE, 0.85)
    up = np.any((motion.lift > _LEAVES_REST) & in_space, axis=1)
    for first, last in runs(~up):
        if first > 0 and last < len(motion) - 1 and not _rests(motion, (first, last)):
            up[first : last + 1] = True
    for first, last in runs(~motion.present):
        if first == 0 or last == len(motion) - 1 or last - first > samples(1.0):
            up[first : last + 1] = False

    shortest = min(samples(0.2), len(motion) - 1)
    bouts = [(first, last) for first, last in runs(up) if last - first >= shortest]
    weights = np.array([_weight(motion, within(bout)) for bout in bouts])
    if not weights.any():
        return _fingers_only(motion)
    usual = np.percentile(weights, 90)
    return [bout for bout, weight in zip(bouts, weights, strict=True) if weight > 0.4 * usual]


def _rests(motion: Motion, dip: Span) -> bool:
    """Whether the hands stay down, or only pass low in the course of a sign."""
    seconds = (dip[1] - dip[0]) / samples(1)
    hanging = motion.level[within(dip)].min(axis=1).max() > _SIGNING_SPACE + 0.1
    still = (length(motion.velocity[within(dip)]).max(axis=1) < 0.5).sum() >= samples(0.15)
    gone = not motion.known[within(dip)].any(axis=1).all()
    return bool(seconds > 0.6 or still or ((hanging or gone) and seconds > 0.12))


def is_raised(motion: Motion, span: Span) -> bool:
    return bool(motion.lift[within(span)].max() > _RAISED)


def _weight(motion: Motion, span: slice) -> float:
    """How much a bout looks like signing, and not like fidgeting or walking to the camera."""
    height = float(np.percentile(motion.lift[span].max(axis=1), 80))
    if height < _RAISED:
        return 0.0
    unit = motion.unit[span]
    walks = length(np.ptp(motion.neck[span], axis=0)) / np.median(unit) + 2 * np.ptp(np.log(unit))
    seconds = (span.stop - span.start) / samples(1)
    seen = motion.known[span].any(axis=1).mean()
    steady = 0.25 if walks > 0.8 * max(1, seconds / 2) else 1
    return float(min(height, 1) * min(seconds / 0.5, 1) * min(0.25 + 2 * seen, 1) * steady)


def finger_travel(motion: Motion, span: slice) -> np.ndarray:
    """(2,) how far each hand's points stray about the palm."""
    travel = np.zeros(2)
    for side in SIDES:
        shape = motion.shape[span, side, :, :2][motion.known[span, side]]
        if len(shape):
            low, high = np.percentile(shape, (5, 95), axis=0)
            travel[side] = np.sort(length(high - low))[-4:].mean()
    return travel


def _fingers_only(motion: Motion) -> list[Span]:
    """A clip cut so close that the hand never travels: it signs if its fingers do."""
    first, last = max(runs(motion.present), key=lambda run: run[1] - run[0])
    span = slice(first, last + 1)
    in_space = np.median(motion.level[span], axis=0) < 0.9
    return [(first, last)] if (in_space & (finger_travel(motion, span) > 0.15)).any() else []


def active_sides(motion: Motion, stroke: Span) -> Sides:
    """The hands that take part in a stroke: a supporting hand does, a resting one does not."""
    span = within(stroke)
    level = np.percentile(motion.level[span], 25, axis=0)
    height = np.percentile(motion.lift[span], 75, axis=0)
    if height.max() < _RAISED:
        travel = finger_travel(motion, span) + length(np.ptp(motion.place[span], axis=0))
        return tuple(side for side in SIDES if travel[side] >= 0.6 * travel.max())
    lead = int(np.where(height >= _RAISED, level, np.inf).argmin())
    other = 1 - lead
    apart = np.percentile(length(motion.place[span, 0] - motion.place[span, 1]), 25)
    seen = motion.known[span, other].any()  # else its place is only the pose's guess
    raised = height[other] > _RAISED and level[other] < (1.05 if seen else 0.75)
    beside = seen and apart < 0.45 and (level[other] < 1.0 or height[other] > _LEAVES_REST)
    return SIDES if raised or beside else (lead,)
