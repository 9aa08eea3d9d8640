"""Find the signs in a track from its movement phases.

docs/segmentation.md gives the method. In short: bouts lie between rests; a bout's stroke lies
between its preparation and its retraction; a long stroke is a run of signs; and a stroke like
the one before it is a second showing.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from .errors import SignSketchError
from .landmarks import SIDE_NAMES, SIDES, hands_of
from .segment_bouts import active_sides, find_bouts, is_raised
from .segment_edges import held, key_frames, stroke_edges
from .segment_phases import label_phases
from .segment_runs import split_run
from .segment_showings import same_sign
from .stroke import Phase, Stroke
from .stroke_motion import Motion, Sides, Span, motion_of, runs, samples, within
from .track import Track

_LONG_LOSS, _PAUSE = 0.35, 0.2  # seconds
_HIGH = 0.6  # shoulder widths below the neck
_LONGEST_SIGN = 3.0  # seconds, of which pauses count less; a longer stroke may be several signs


class _Showing(NamedTuple):
    bout: Span
    edges: Span
    sides: Sides
    in_run: bool = False


def find_signs(track: Track) -> tuple[Stroke, ...]:
    """The distinct signs of a track, in order. Of a sign shown again, the first showing counts."""
    motion = motion_of(track)
    bouts = find_bouts(motion)
    if not bouts:
        raise SignSketchError(
            f"{track.name}: nobody signs; the hands never leave their rest. "
            "If there is a sign, set its start and end frames by hand."
        )
    middles = ((one[1] + other[0] + 1) // 2 for one, other in pairwise(bouts))
    strokes: list[Stroke] = []
    shown = None
    for bout, (first, after) in zip(bouts, pairwise([0, *middles, len(motion)]), strict=True):
        whole = _showing(motion, bout)
        if shown and same_sign(motion, (shown.edges, shown.sides), (whole.edges, whole.sides)):
            continue
        shown = whole
        signs = _signs_of(motion, whole)
        scopes = pairwise([first, *(sign.bout[0] for sign in signs[1:]), after])
        for sign, (begins, follows) in zip(signs, scopes, strict=True):
            strokes.append(_stroke(track, motion, sign, (begins, follows - 1)))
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
    return Stroke(start, end, hands_of(sides), (phase,), _losses(track, motion, start, end, sides))


def hand_speed(track: Track) -> np.ndarray:
    """(T, 2) each hand's speed in shoulder widths a second; 0 while nobody is in view."""
    motion = motion_of(track)
    speed = motion.speed * motion.present[:, None]
    return np.stack([np.interp(track.times, motion.times, speed[:, s]) for s in SIDES], axis=1)


def _signs_of(motion: Motion, whole: _Showing) -> list[_Showing]:
    bout = whole.bout
    speed = motion.speed[within(whole.edges)][:, whole.sides].max(axis=1)
    if np.where(speed > 0.5, 1, 0.4).sum() < samples(_LONGEST_SIGN):
        return [whole]
    opening, closing = (held(motion, whole.sides, edge, bout) for edge in whole.edges)
    stretches = split_run(motion, (opening[0], closing[1]))
    if len(stretches) == 1:
        return [whole]
    stretches[0], stretches[-1] = (bout[0], stretches[0][1]), (stretches[-1][0], bout[1])
    signs = [_showing(motion, stretch)._replace(in_run=True) for stretch in stretches]
    return [sign for sign in signs if is_raised(motion, sign.edges)] or [whole]


def _showing(motion: Motion, bout: Span) -> _Showing:
    sides = active_sides(motion, bout)
    sides = active_sides(motion, stroke_edges(motion, bout, sides))
    return _Showing(bout, stroke_edges(motion, bout, sides), sides)


def _stroke(track: Track, motion: Motion, sign: _Showing, scope: Span) -> Stroke:
    bout, edges, sides, in_run = sign
    start, end = key_frames(track, motion, sides, edges, bout)
    doubts = _losses(track, motion, start, end, sides) + _cuts(motion, edges, sides)
    if in_run:
        doubts += ("The signs run together, so this one's start and end frames are a guess.",)
    phases = label_phases(motion, edges, sides, bout, scope)
    return Stroke(start, end, hands_of(sides), phases, doubts)


def _losses(track: Track, motion: Motion, start: int, end: int, sides: Sides) -> tuple[str, ...]:
    """Doubts about long stretches of the stroke in which a hand, or the signer, was not tracked.
    A hand is not missed before it joins a compound, or after it has dropped out."""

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
    lost = ~track.hand_seen[start : end + 1]
    if len(sides) == 2:
        up = ~motion.resting[[motion.sample(frame) for frame in range(start, end + 1)]]
        lost &= np.logical_or.accumulate(up) & np.logical_or.accumulate(up[::-1])[::-1]
    losses = {side: longest(lost[:, side]) for side in sides}
    return tuple(f"The {SIDE_NAMES[side]} hand {loss}" for side, loss in losses.items() if loss)


def _cuts(motion: Motion, edges: Span, sides: Sides) -> tuple[str, ...]:
    """Doubts about a clip that is cut while the stroke is in full flight. After a mere pause, a
    hand that is still high at the cut may be making its stroke, and not going down to rest."""
    near, last = samples(0.08), len(motion) - 1
    brief = edges[1] - edges[0] < samples(_PAUSE) and last - edges[1] < samples(2 * _PAUSE)
    if brief and motion.level[last][sides,].min() < _HIGH:
        edges = edges[0], last
    cuts = {"starts": edges[0] <= near, "ends": edges[1] >= last - near}
    return tuple(
        f"The clip {verb} while the hands are moving, so part of the sign may be missing."
        for (verb, cut), edge in zip(cuts.items(), edges, strict=True)
        if cut and motion.speed[edge][sides,].max() > 1.2
    )
