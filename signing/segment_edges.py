"""Where the stroke of a bout starts and ends, and which frames show those two poses best."""

import numpy as np
from scipy.ndimage import minimum_filter1d

from .movement_hand import PULSE, HandCourse
from .movement_path import extent, pieces
from .stroke_motion import RATE, Motion, Sides, Span, length, runs, samples, smooth, within
from .track import Track

_SAME_POSE = 0.04  # shoulder widths
_USUAL_RISE = 4.2  # the peak speed of a preparation, in its own heights a second
_FLOWING = 1.0  # shoulder widths a second: no pause between preparation and stroke
_CYCLING = 0.4  # any slower is the jitter of a hold
_LONGEST_WAY_IN, _SLOW_DROP = 0.35, 0.8  # seconds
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
    tempo = _tempo(rise, lift)
    speed, rise = speed / tempo, rise / tempo
    early = _edge_cost(speed, rise, lift, still=0.5, hurry=4.5 * tempo)
    late = _edge_cost(speed[::-1], -rise[::-1], lift[::-1], still=0.25, hurry=2.5 * tempo)[::-1]
    end = int((np.minimum.accumulate(early) + late).argmin())
    start = int(early[: end + 1].argmin())
    end += _low_hold(speed[end:], lift[end:].max(axis=1))
    if speed[start] > _FLOWING:
        way_in = max(_way_in(motion.place[span][start : end + 1, side]) for side in sides)
        if way_in > samples(_LONGEST_WAY_IN) or len(pieces(speed[start:][: way_in + 1], 0.05)) > 1:
            way_in = 0  # it is the first part of a compound
        start += way_in or _topping_out(speed[start : end + 1], rise[start : end + 1].max(axis=1))
    else:
        start += _creeping_in(
            speed[start : end + 1], motion.points[span][start : end + 1][:, sides]
        )
    return bout[0] + start, bout[0] + end


def _tempo(rise: np.ndarray, lift: np.ndarray) -> float:
    """How much quicker than usual this signer is, judged by how the hands rise or drop."""
    if lift[[0, -1]].max(axis=1).min() > 0.6:
        return 1.0  # the bout shows neither
    return float(np.clip(np.abs(rise).max() / max(lift.max(), 0.3) / _USUAL_RISE, 0.6, 1.5))


def _low_hold(speed: np.ndarray, lift: np.ndarray) -> int:
    """How many samples later a hand that comes down is held above its rest, if it is. A retraction
    does not stop on its way, so the drop to there was the stroke. Nor does it take long, so after
    a slow drop a brief slowing is enough."""
    slow = np.arange(len(speed)) > samples(_SLOW_DROP)
    for first, last in runs((speed < np.where(slow, 0.7, 0.3)) & (lift > 0.3))[::-1]:
        drops = lift[0] - lift[first] > 0.25 and speed[last:].max() > _FLOWING
        if drops and (slow[first] or last - first >= samples(0.18)):
            return (first + last) // 2
    return 0


def _way_in(path: np.ndarray) -> int:
    """How many samples a hand takes to reach the cycle that it then repeats, if there is one."""
    gone = np.cumsum(length(np.diff(path, axis=0, prepend=path[:1])))
    at = np.searchsorted(gone, np.linspace(0.4, 1, 40) * gone[-1])
    cycle, seconds = path[at], (at[-1] - at[0]) / RATE
    size = extent(cycle)
    if size < 0.1 or 0.6 * gone[-1] < max(2.5 * size, _CYCLING * seconds):
        return 0
    outside = length(path[:, None] - cycle).min(axis=1) / size
    return int((outside < 0.3).argmax()) if outside[0] > 0.7 else 0


def _creeping_in(speed: np.ndarray, points: np.ndarray) -> int:
    """How many samples a hand that has all but stopped takes to cover the last of the way to its
    start, as it does before it touches the face. The one brisk stroke leaves from there."""
    brisk = np.flatnonzero(speed > 0.3 * speed.max())
    if speed.max() < 1.5 * _FLOWING or not brisk[0] or np.diff(brisk).max(initial=1) > 1:
        return 0
    leaves = int(brisk[0])
    while leaves and speed[leaves - 1] < speed[leaves]:
        leaves -= 1
    before, after = length(points[[0, leaves]] - points[brisk[-1]]).mean(axis=(1, 2))
    way = points[: leaves + 1].mean(axis=2)
    detour = (length(np.diff(way, axis=0)).sum(axis=0) - length(way[-1] - way[0])).max()
    return leaves if after > before and detour < _SAME_POSE else 0  # or it taps first


def _topping_out(speed: np.ndarray, rise: np.ndarray) -> int:
    """How many samples a hand that flows into its stroke takes to stop rising, if it does so soon
    and without gathering speed. The top of the rise is where it brushes the start pose."""
    top = int((rise[: samples(0.16)] < 0.1).argmax())
    slight = speed[:top].sum() < 0.2 * speed.sum()  # or the rise is the stroke itself
    return top if slight and speed[: top + 1].max() < 1.1 * speed[0] else 0


def _edge_cost(
    speed: np.ndarray, rise: np.ndarray, lift: np.ndarray, still: float, hurry: float
) -> np.ndarray:
    """A stroke starts at a slow moment, with the hands up, soon after they stop rising.

    Below the speed `still`, slower is hardly better. `hurry` is the cost of each second of
    signing that is left out: time with the hands up and not rising, the more if they move.
    """
    # Only a rise to a new height can be preparation; the upswing of a repeat is not.
    climbing = (np.maximum(rise, 0) * (lift > np.maximum.accumulate(lift) - 0.02)).max(axis=1)
    top = lift.max(axis=0)
    lows = np.maximum(0, 1 - lift / np.clip(0.7 * top, 0.1, 0.7)) * (top > 0.35)
    # A hand that is down counts while it is about to come up; it may also join in much later.
    soon = minimum_filter1d(lows, 2 * samples(0.14) + 1, axis=0, origin=-samples(0.14)) < 0.3
    low = np.maximum((lows * soon).max(axis=1), lows.min(axis=1))
    moving = np.minimum(speed, 2) * (climbing < 0.3 * speed)
    signing = np.exp(-climbing / 1.5) * np.maximum(0, 1 - 2 * low) * (1 + moving / 2)
    return np.log(still + speed) + 3 * low + hurry * np.cumsum(signing) / RATE


def held(
    motion: Motion, sides: Sides, sample: int, limits: Span, slack: float = _SAME_POSE
) -> Span:
    """The samples around `sample`, within `limits`, that show the same pose."""
    reach = samples(_LONGEST_HOLD)
    first, last = max(limits[0], sample - reach), min(limits[1], sample + reach)
    apart = length(motion.points[first : last + 1][:, sides] - motion.points[sample][sides,])
    moved = first + np.flatnonzero(np.sqrt((apart**2).mean(axis=-1)).max(axis=1) > slack)
    before, after = moved[moved < sample], moved[moved > sample]
    return int(before.max(initial=first - 1)) + 1, int(after.min(initial=last + 1)) - 1


def key_frames(track: Track, motion: Motion, sides: Sides, edges: Span, bout: Span) -> Span:
    """The frames that show the start and the end pose best.

    The start keeps close to its edge, lest it pass over a small first tap. The end keeps to the
    middle of its hold, since the fingers relax before the arm drops.
    """
    opening = held(motion, sides, edges[0], (bout[0], edges[1]), slack=0.025)
    closing = held(motion, sides, edges[1], (edges[0], bout[1]))
    for hand in (HandCourse(motion, edges, side) for side in sides):
        # Taps too small to leave the pose are no part of its hold.
        if hand.faint_beats and closing[0] < (tapped := edges[0] + hand.faint_beats[-1]):
            closing = min(tapped + samples(0.08), edges[1]), closing[1]
    start = _sharpest(track, motion, sides, opening, edges[0])
    end = max(start, _sharpest(track, motion, sides, closing, sum(closing) // 2))
    span = motion.sample(start), motion.sample(end)
    hands = (HandCourse(motion, span, side) for side in sides)
    later = min((_other_shape(hand) for hand in hands if hand.pulses), default=0)
    return motion.frame(span[0] + later) if later else start, end


def _other_shape(hand: HandCourse) -> int:
    """A hand that opens and closes repeatedly may start in the shape in which it ends. This is how
    many samples later it shows its other shape."""
    apart = np.abs(hand.opening - hand.opening[-1])
    unlike = apart > max(0.7 * apart.max(), 1.5 * PULSE)
    return 0 if unlike[0] else next((at for at in hand.pulses if unlike[at]), 0)


def _sharpest(track: Track, motion: Motion, sides: Sides, pose: Span, sample: int) -> int:
    """Of the frames that show a pose, a sharp one near `sample` in which the hands were seen."""
    first, last = pose
    frames = np.arange(motion.frame(first), motion.frame(last) + 1)
    at = [motion.sample(frame) for frame in frames.tolist()]
    sharpness = np.nan_to_num(track.sharpness[frames][:, sides])
    sharpness = (sharpness / np.maximum(sharpness.max(axis=0), 1e-9)).mean(axis=1)
    seen = motion.trusted[frames][:, sides].mean(axis=1)
    in_view = np.isfinite(track.pose[frames, :, 0]).any(axis=1)
    speed = motion.speed[at][:, sides].max(axis=1)
    away = np.abs(track.times[frames] - motion.times[sample])
    return int(frames[(sharpness + seen + 2 * in_view - 0.15 * speed - 0.2 * away).argmax()])
