"""Find the signs in a track from its movement phases.

docs/segmentation.md gives the method. In short: bouts lie between rests; a bout's stroke lies
between its preparation and its retraction; a long stroke is a run of signs; and a stroke like
the one before it is a second showing.
"""

from itertools import pairwise

import numpy as np

from .errors import SignSketchError
from .landmarks import SIDE_NAMES, SIDES, Hands
from .segment_bouts import active_sides, find_bouts
from .segment_edges import best_frame, held, stroke_edges
from .segment_showings import same_sign
from .stroke import Phase, PhaseKind, Stroke
from .stroke_motion import Motion, Sides, Span, motion_of, runs, samples, within
from .track import Track

_LONG_LOSS = 0.35  # seconds
_SHORTEST_HOLD = 0.2


def find_signs(track: Track) -> tuple[Stroke, ...]:
    """The distinct signs of a track, in order. Of a sign shown again, the first showing counts."""
    motion = motion_of(track)
    bouts = find_bouts(motion)
    if not bouts:
        raise SignSketchError(
            f"{track.name}: nobody signs; the hands never leave their rest. "
            "If there is a sign, set its start and end frames by hand."
        )
    strokes, shown = [], None
    gaps = [0, *((a[1] + b[0]) // 2 for a, b in pairwise(bouts)), len(motion)]
    for bout, before, after in zip(bouts, gaps, gaps[1:], strict=False):
        sides = active_sides(motion, bout)
        sides = active_sides(motion, stroke_edges(motion, bout, sides))
        edges = stroke_edges(motion, bout, sides)
        if shown and same_sign(motion, shown, (edges, sides)):
            continue
        shown = edges, sides
        strokes.append(_stroke(track, motion, edges, sides, bout, (before, after - 1)))
    return tuple(strokes)


def manual_stroke(track: Track, start: int, end: int) -> Stroke:
    """The stroke between two frames that the user chose."""
    for name, frame in (("start", start), ("end", end)):
        if not 0 <= frame < len(track):
            raise SignSketchError(
                f"{track.name}: there is no {name} frame {frame}; "
                f"the frames run from 0 to {len(track) - 1}."
            )
    if start > end:
        raise SignSketchError(
            f"{track.name}: the start frame, {start}, lies after the end frame, {end}."
        )
    motion = motion_of(track)
    sides = active_sides(motion, (motion.sample(start), motion.sample(end)))
    phase = Phase("hold" if start == end else "stroke", start, end)
    return Stroke(start, end, _hands(sides), (phase,), _losses(track, start, end, sides))


def hand_speed(track: Track) -> np.ndarray:
    """(T, 2) each hand's speed in shoulder widths a second; 0 while nobody is in view."""
    motion = motion_of(track)
    speed = motion.speed * motion.present[:, None]
    return np.stack([np.interp(track.times, motion.times, speed[:, s]) for s in SIDES], axis=1)


def _hands(sides: Sides) -> Hands:
    return "both" if len(sides) == 2 else "right" if sides[0] else "left"


def _stroke(
    track: Track, motion: Motion, edges: Span, sides: Sides, bout: Span, scope: Span
) -> Stroke:
    start = best_frame(track, motion, sides, edges[0], (bout[0], edges[1]))
    end = max(start, best_frame(track, motion, sides, edges[1], (edges[0], bout[1])))
    doubts = _losses(track, start, end, sides) + _cuts(motion, edges, sides)
    return Stroke(start, end, _hands(sides), _phases(motion, edges, sides, bout, scope), doubts)


def _phases(
    motion: Motion, edges: Span, sides: Sides, bout: Span, scope: Span
) -> tuple[Phase, ...]:
    """The phases that fill `scope`, leaving out those that take no frame."""
    opening, closing = (held(motion, sides, edge, bout) for edge in edges)
    resting = motion.speed[within(scope)][:, sides].max(axis=1) < 0.6
    still = scope[0] + np.flatnonzero(resting)
    reach = samples(0.4)
    leaves = max(still[still < bout[0]].max(initial=scope[0] - 1) + 1, bout[0] - reach)
    returns = min(still[still > bout[1]].min(initial=scope[1] + 1), bout[1] + 1 + reach)
    starts: list[tuple[PhaseKind, int]] = [("rest", scope[0]), ("preparation", leaves)]
    if opening[1] >= closing[0]:
        starts.append(("hold", opening[0]))
    else:
        pause = samples(_SHORTEST_HOLD)
        starts.append(("hold", opening[0]))
        starts.append(("stroke", opening[1] if opening[1] - opening[0] >= pause else opening[0]))
        starts.append(("hold", closing[0] if closing[1] - closing[0] >= pause else closing[1] + 1))
    starts += [("retraction", closing[1] + 1), ("rest", returns), ("rest", scope[1] + 1)]
    count = len(motion.frame_times)
    firsts = np.maximum.accumulate(
        [count if at >= len(motion) else motion.frame(at) for _, at in starts]
    )
    return tuple(
        Phase(kind, int(first), int(after) - 1)
        for (kind, _), first, after in zip(starts, firsts, firsts[1:], strict=False)
        if after > first
    )


def _losses(track: Track, start: int, end: int, sides: Sides) -> tuple[str, ...]:
    """Doubts about long stretches of the stroke in which a hand, or the signer, was not tracked."""

    def longest(lost: np.ndarray) -> str | None:
        times = track.times[start : end + 1]
        spans = [(times[b] - times[a] + 1 / track.rate, a, b) for a, b in runs(lost)]
        seconds, first, last = max(spans, default=(0, 0, 0))
        if seconds < _LONG_LOSS:
            return None
        return (
            f"was lost for {seconds:.1f} s (frames {start + first} to {start + last}), "
            "so the movement may be wrong."
        )

    if loss := longest(np.isnan(track.pose[start : end + 1, :, 0]).all(axis=1)):
        return (f"The signer {loss}",)
    losses = {side: longest(~track.hand_seen[start : end + 1, side]) for side in sides}
    return tuple(f"The {SIDE_NAMES[side]} hand {loss}" for side, loss in losses.items() if loss)


def _cuts(motion: Motion, edges: Span, sides: Sides) -> tuple[str, ...]:
    """Doubts about a clip that is cut while the stroke is in full flight."""
    near = samples(0.08)
    cuts = {"starts": edges[0] <= near, "ends": edges[1] >= len(motion) - 1 - near}
    return tuple(
        f"The clip {verb} while the hands are moving, so part of the sign may be missing."
        for (verb, cut), edge in zip(cuts.items(), edges, strict=True)
        if cut and motion.speed[edge][sides,].max() > 1.2
    )
