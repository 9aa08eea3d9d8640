"""From the pixel borders of a rendered hand to few, long, smooth strokes."""

from collections import defaultdict
from itertools import combinations

import numpy as np
import shapely
from scipy.ndimage import gaussian_filter1d, maximum_filter1d

_SMOOTHING = 3.5  # pixels along the stroke
_BUMP = 2.0  # pixels; what stands out by more is a feature
_HEADING = 12  # pixels over which a stroke's direction at its end is taken


def chain_segments(segments: np.ndarray, shortest: float) -> list[tuple[np.ndarray, bool]]:
    """Join (N, 2, 2) unit segments into smooth strokes, each with whether it is closed.

    At a junction the two straightest pieces continue one another, as a pen would.
    """
    merged = shapely.line_merge(shapely.multilinestrings(segments))
    pieces = [shapely.get_coordinates(piece) for piece in shapely.get_parts(merged)]
    pieces = _without_spurs(pieces, shortest / 2)
    meeting = defaultdict(list)
    for number, piece in enumerate(pieces):
        for end in (0, -1):
            meeting[tuple(piece[end])].append((number, end))
    partner: dict[tuple[int, int], tuple[int, int]] = {}
    for ends in meeting.values():
        heading = {(n, end): _heading(pieces[n][:: 1 if end == 0 else -1]) for n, end in ends}
        for a, b in sorted(combinations(ends, 2), key=lambda p: heading[p[0]] @ heading[p[1]]):
            if a not in partner and b not in partner:
                partner[a], partner[b] = b, a

    strokes, done = [], set()
    loose = [end for ends in meeting.values() for end in ends if end not in partner]
    for first in (*loose, *partner):
        run: list[np.ndarray] = []
        here = first
        while here[0] not in done:
            done.add(here[0])
            run.append(pieces[here[0]][:: 1 if here[1] == 0 else -1][bool(run) :])
            here = partner.get((here[0], -1 - here[1]), here)
        if run and len(points := np.concatenate(run)) > shortest / 2:
            closed = first in partner
            if not closed or len(points) > 3 * shortest:
                strokes.append((smooth(points[closed:], closed), closed))
    return strokes


def smooth(points: np.ndarray, closed: bool, amount: float = _SMOOTHING) -> np.ndarray:
    """Gaussian smoothing that keeps an open stroke's ends where they are."""
    points = points.astype(float)
    if closed:
        return gaussian_filter1d(points, amount, axis=0, mode="wrap")
    pad = int(4 * amount) + 1
    padded = np.pad(points, ((pad, pad), (0, 0)), "reflect", reflect_type="odd")
    return gaussian_filter1d(padded, amount, axis=0)[pad:-pad]


def calmed(points: np.ndarray, closed: bool) -> np.ndarray:
    """Without the small bumps of one finger behind another, but with its tips and corners."""
    pull = smooth(points, closed, 3 * _SMOOTHING) - points
    size = maximum_filter1d(np.linalg.norm(pull, axis=1, keepdims=True), 21, axis=0)
    return smooth(points + pull / (1 + (size / _BUMP) ** 4), closed, 0.75 * _SMOOTHING)


def _without_spurs(pieces: list[np.ndarray], shortest: float) -> list[np.ndarray]:
    """Drop short dead ends and tiny loops, which are rasterisation noise."""
    count: dict[tuple[int, ...], int] = defaultdict(int)
    for piece in pieces:
        for end in (0, -1):
            count[tuple(piece[end])] += 1
    return [
        piece
        for piece in pieces
        if len(piece) > shortest
        or (
            min(count[tuple(piece[0])], count[tuple(piece[-1])]) > 1
            and (piece[0] != piece[-1]).any()
        )
    ]


def _heading(points: np.ndarray) -> np.ndarray:
    step = points[min(_HEADING, len(points) - 1)] - points[0]
    return step / (np.linalg.norm(step) + 1e-9)
