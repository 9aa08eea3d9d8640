"""Whether two strokes are the same sign, shown again: slower, or from the side."""

import numpy as np

from .stroke_motion import Motion, Sides, Span, length, within

_STEPS = 16
_SAME = 0.3  # about shoulder widths


def same_sign(motion: Motion, first: tuple[Span, Sides], second: tuple[Span, Sides]) -> bool:
    return difference(motion, first, second) < _SAME


def difference(motion: Motion, first: tuple[Span, Sides], second: tuple[Span, Sides]) -> float:
    """How unlike two strokes are in place and handshape, after warping time."""
    a, b = _steps(motion, *first), _steps(motion, *second)
    sides = sorted({*first[1], *second[1]})
    facing = sorted(np.median(motion.facing[within(span)]) for span, _ in (first, second))
    turned = facing[0] < 0.92 * facing[1]
    place = (motion.place[a, None] - motion.place[b])[:, :, sides]
    # From the side, only height can be compared with the front view.
    apart = np.abs(place[..., 1]) if turned else length(place * (0.7, 1))
    known = (motion.known[a, None] & motion.known[b])[:, :, sides]
    fingers = np.abs(motion.reach[a, None] - motion.reach[b])[:, :, sides]
    unlike = known * np.sort(fingers, axis=-1)[..., -2:].mean(axis=-1)
    cost = (apart + (0.4 if turned else 0.6) * unlike).mean(axis=-1)
    return 0.7 * _warped_mean(cost) + 0.3 * float(max(cost[0, 0], cost[-1, -1]))


def _steps(motion: Motion, span: Span, sides: Sides) -> np.ndarray:
    """Samples evenly spaced along the way, so that a long hold does not outweigh the movement."""
    gone = np.cumsum(motion.speed[within(span)][:, sides].max(axis=1) + 0.05)
    return span[0] + np.searchsorted(gone[:-1], np.linspace(0, gone[-1], _STEPS))


def _warped_mean(cost: np.ndarray) -> float:
    total = np.full((len(cost) + 1, len(cost) + 1), np.inf)
    total[0, 0] = 0
    for (i, j), here in np.ndenumerate(cost):
        total[i + 1, j + 1] = here + min(total[i, j] + here, total[i, j + 1], total[i + 1, j])
    return float(total[-1, -1]) / (2 * len(cost))
