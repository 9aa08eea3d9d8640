"""The phases around a stroke: rest, preparation, hold, retraction."""

import numpy as np

from .segment_edges import held
from .stroke import Phase, PhaseKind
from .stroke_motion import Motion, Sides, Span, samples, within

_SHORTEST_HOLD = 0.2  # seconds
_RESTING = 0.6  # shoulder widths a second


def label_phases(
    motion: Motion, edges: Span, sides: Sides, bout: Span, scope: Span
) -> tuple[Phase, ...]:
    """The phases that fill `scope`, leaving out those that take no frame."""
    opening, closing = (held(motion, sides, edge, bout) for edge in edges)
    still = scope[0] + np.flatnonzero(motion.speed[within(scope)][:, sides].max(axis=1) < _RESTING)
    leaves = max(still[still < bout[0]].max(initial=scope[0] - 1) + 1, bout[0] - samples(0.4))
    returns = min(still[still > bout[1]].min(initial=scope[1] + 1), bout[1] + 1 + samples(0.4))

    starts: list[tuple[PhaseKind, int]] = [("rest", scope[0]), ("preparation", leaves)]
    starts.append(("hold", opening[0]))
    if opening[1] < closing[0]:
        pause = samples(_SHORTEST_HOLD)
        starts.append(("stroke", opening[1] if opening[1] - opening[0] >= pause else opening[0]))
        starts.append(("hold", closing[0] if closing[1] - closing[0] >= pause else closing[1] + 1))
    starts += [("retraction", closing[1] + 1), ("rest", returns), ("rest", scope[1] + 1)]

    count = len(motion.frame_times)
    firsts = [count if at >= len(motion) else motion.frame(at) for _, at in starts]
    return tuple(
        Phase(kind, first, after - 1)
        for (kind, _), first, after in zip(starts, firsts, firsts[1:], strict=False)
        if after > first
    )
