"""Whether two strokes are the same sign, shown again: slower, or from the side."""

import numpy as np

from .stroke_motion import Motion, Sides, Span, length, within

_STEPS = 16
_SAME = 0.3


def same_sign(motion: Motion, first: tuple[Span, Sides], second: tuple[Span, Sides]) -> bool:
    return difference(motion, first, second) < _SAME


def difference(motion: Motion, first: tuple[Span, Sides], second: tuple[Span, Sides]) -> float:
    """How unlike two strokes are in place and handshape, after warping time."""
    a, b = (np.linspace(*span, _STEPS).round().astype(int) for span, _ in (first, second))
    sides = sorted({*first[1], *second[1]})
    turned = min(np.median(motion.facing[within(span)]) for span, _ in (first, second)) < 0.9
    place = (motion.place[a, None] - motion.place[b])[:, :, sides]
    # From the side, only height can be compared with the front view.
    apart = np.abs(place[..., 1]) if turned else length(place * (0.7, 1))
    known = (motion.known[a, None] & motion.known[b])[:, :, sides]
    fingers = np.abs(motion.reach[a, None] - motion.reach[b])[:, :, sides]
    unlike = known * np.sort(fingers, axis=-1)[..., -2:].mean(axis=-1)
    return _warped_mean((apart + (0.3 if turned else 0.5) * unlike).mean(axis=-1))


def _warped_mean(cost: np.ndarray) -> float:
    total = np.full((len(cost) + 1, len(cost) + 1), np.inf)
    total[0, 0] = 0
    for (i, j), here in np.ndenumerate(cost):
        total[i + 1, j + 1] = here + min(total[i, j] + here, total[i, j + 1], total[i + 1, j])
    return float(total[-1, -1]) / (2 * len(cost))
