"""Where the stroke of a bout starts and ends, and which frames show those two poses best."""

import numpy as np

from .stroke_motion import RATE, Motion, Sides, Span, length, samples, smooth, within
from .track import Track

_SAME_POSE = 0.04  # shoulder widths
_LONGEST_HOLD = 5.0  # seconds searched for a better frame


def stroke_edges(motion: Motion, bout: Span, sides: Sides) -> Span:
    """The samples at which the preparation ends and the retraction begins.

    A retraction is a preparation played backwards, so one cost finds both. Signers mostly hold
    the end pose but only brush the start pose, so the end may wait longer for a real stop.
    """
    span = within(bout)
    speed = smooth(motion.speed[span][:, sides], 0.02).max(axis=1)
    rise = -motion.velocity[span][:, sides, 1]
    lift = motion.lift[span][:, sides]
    early = _edge_cost(speed, rise, lift, still=0.5, hurry=4.5)
    late = _edge_cost(speed[::-1], -rise[::-1], lift[::-1], still=0.25, hurry=2.5)[::-1]
    end = int((np.minimum.accumulate(early) + late).argmin())
    return bout[0] + int(early[: end + 1].argmin()), bout[0] + end


def _edge_cost(
    speed: np.ndarray, rise: np.ndarray, lift: np.ndarray, still: float, hurry: float
) -> np.ndarray:
    """A stroke starts at a slow moment, with the hands up, soon after they stop rising.

    Below the speed `still`, slower is hardly better. `hurry` is the cost of each second of
    signing that is left out: time with the hands up and not rising, the more if they move.
    """
    climbing = np.maximum(rise, 0).max(axis=1)
    top = lift.max(axis=0)
    low = (np.maximum(0, 1 - lift / np.clip(0.7 * top, 0.1, 0.7)) * (top > 0.35)).max(axis=1)
    moving = np.minimum(speed, 2) * (climbing < 0.3 * speed)
    signing = np.exp(-climbing / 1.5) * np.maximum(0, 1 - 2 * low) * (1 + moving / 2)
    return np.log(still + speed) + 3 * low + hurry * np.cumsum(signing) / RATE


def held(motion: Motion, sides: Sides, sample: int, limits: Span) -> Span:
    """The samples around `sample`, within `limits`, that show the same pose."""
    reach = samples(_LONGEST_HOLD)
    first, last = max(limits[0], sample - reach), min(limits[1], sample + reach)
    apart = length(motion.points[first : last + 1][:, sides] - motion.points[sample][sides,])
    moved = first + np.flatnonzero(np.sqrt((apart**2).mean(axis=-1)).max(axis=1) > _SAME_POSE)
    before, after = moved[moved < sample], moved[moved > sample]
    return int(before.max(initial=first - 1)) + 1, int(after.min(initial=last + 1)) - 1


def best_frame(track: Track, motion: Motion, sides: Sides, sample: int, limits: Span) -> int:
    """Of the frames that show the pose at `sample`, the sharpest in which the hands were seen."""
    first, last = held(motion, sides, sample, limits)
    frames = np.arange(motion.frame(first), motion.frame(last) + 1)
    at = [motion.sample(frame) for frame in frames]
    sharpness = np.nan_to_num(track.sharpness[frames][:, sides])
    sharpness = (sharpness / np.maximum(sharpness.max(axis=0), 1e-9)).mean(axis=1)
    seen = motion.trusted[frames][:, sides].mean(axis=1)
    in_view = np.isfinite(track.pose[frames, :, 0]).any(axis=1)
    speed = motion.speed[at][:, sides].max(axis=1)
    away = np.abs(track.times[frames] - motion.times[sample])
    return int(frames[(sharpness + seen + 2 * in_view - 0.15 * speed - 0.2 * away).argmax()])
