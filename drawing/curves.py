"""Plane curves: polylines, splines through points, and Bezier paths fitted to polylines.

A Bezier path of n cubic segments is a (3n + 1, 2) array: node, handle, handle, node, ...
"""

from collections.abc import Sequence

import numpy as np
from scipy.interpolate import make_lsq_spline

_CORNER = np.cos(np.radians(62))  # a sharper turn within four samples is kept as a corner


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)


def perpendicular(vectors: np.ndarray) -> np.ndarray:
    """A quarter turn, clockwise on the page."""
    return vectors[..., ::-1] * (-1, 1)


def distances(points: np.ndarray) -> np.ndarray:
    """How far along the polyline each of its points lies."""
    return np.concatenate([[0], np.cumsum(np.hypot(*(points[1:] - points[:-1]).T))])


def length(points: np.ndarray) -> float:
    return float(distances(points)[-1])


def points_at(points: np.ndarray, along: np.ndarray) -> np.ndarray:
    known = distances(points)
    return np.column_stack([np.interp(along, known, axis) for axis in points.T])


def resample(points: np.ndarray, step: float) -> np.ndarray:
    total = length(points)
    return points_at(points, np.linspace(0, total, max(int(total / step), 3) + 1))


def spread(points: np.ndarray, count: int, first: float = 0, last: float = 1) -> np.ndarray:
    """`count` evenly spaced points between two fractions of the polyline's length."""
    return points_at(points, np.linspace(first, last, count) * length(points))


def circle(centre: np.ndarray, radius: float, count: int = 120) -> np.ndarray:
    angles = np.linspace(0, 2 * np.pi, count + 1)
    return centre + radius * np.column_stack([np.cos(angles), np.sin(angles)])


def through(points: np.ndarray, closed: bool = False, samples: int = 24) -> np.ndarray:
    """The centripetal Catmull-Rom spline through the points, as a dense polyline."""
    if closed:
        padded = np.concatenate([points[-1:], points, points[:2]])
    else:
        padded = np.vstack([2 * points[0] - points[1], points, 2 * points[-1] - points[-2]])
    chords = np.diff(padded, axis=0)
    spans = np.maximum(np.linalg.norm(chords, axis=1, keepdims=True), 1e-6) ** 0.5
    slopes = chords / spans
    tangents = (slopes[:-1] * spans[1:] + slopes[1:] * spans[:-1]) / (spans[:-1] + spans[1:])
    first, last, reach = padded[1:-2], padded[2:-1], spans[1:-1] / 3
    controls = np.stack(
        [first, first + tangents[:-1] * reach, last - tangents[1:] * reach, last], 1
    )
    curve = bernstein(np.arange(samples) / samples) @ controls
    return np.vstack([curve.reshape(-1, 2), last[-1]])


def least_squares_spline(points: np.ndarray, controls: int = 4) -> np.ndarray:
    """The least-squares B-spline with that many control points, as a dense polyline.

    Its parameter is distance along the path, so a pause of the hand leaves no knot in it.
    """
    even = spread(points, 12 * controls)
    degree = min(3, controls - 1)
    knots = np.pad(np.linspace(0, 1, controls - degree + 1), degree, mode="edge")
    spline = make_lsq_spline(np.linspace(0, 1, len(even)), even, knots, degree)
    return spline(np.linspace(0, 1, 64))


def bernstein(t: np.ndarray) -> np.ndarray:
    s = 1 - t
    return np.column_stack([s * s * s, 3 * s * s * t, 3 * s * t * t, t * t * t])


def segments(path: np.ndarray) -> np.ndarray:
    """A Bezier path as (n, 4, 2)."""
    return path[np.arange(0, len(path) - 1, 3)[:, None] + np.arange(4)]


def joined(pieces: np.ndarray) -> np.ndarray:
    """(n, 4, 2) consecutive segments as a Bezier path."""
    return np.vstack([pieces[0, 0], pieces[:, 1:].reshape(-1, 2)])


def split_at_corners(points: np.ndarray) -> list[np.ndarray]:
    """An evenly sampled polyline as its smooth runs, which share their ends."""
    if len(points) < 8:
        return [points]
    chords = unit(points[2:] - points[:-2])
    straightness = (chords[:-2] * chords[2:]).sum(axis=1)
    cuts = [0]
    for index in np.flatnonzero(straightness < _CORNER).tolist():
        sharpest = straightness[index] <= straightness[max(index - 2, 0) : index + 3].min()
        if sharpest and index >= cuts[-1]:
            cuts.append(index + 2)
    return [points[a : b + 1] for a, b in zip(cuts, [*cuts[1:], len(points)], strict=True)]


def fit_beziers(runs: Sequence[np.ndarray], tolerance: float) -> list[np.ndarray]:
    """A smooth Bezier path with few nodes within `tolerance` of each evenly sampled polyline.

    All runs are fitted at once: each round fits every span and splits those that miss.
    """
    if not runs:
        return []
    points = np.concatenate(runs)
    sizes = np.array([len(run) for run in runs])
    lasts = np.cumsum(sizes) - 1
    firsts = lasts - sizes + 1
    index, low, high = np.arange(len(points)), np.repeat(firsts, sizes), np.repeat(lasts, sizes)
    tangents = unit(points[np.minimum(index + 2, high)] - points[np.maximum(index - 2, low)])

    starts, ends, done_starts, done = firsts, lasts, [], []
    while len(starts):
        fitted, errors, worst = _fit_spans(points, tangents, starts, ends)
        good = (errors <= tolerance) | (ends - starts < 2)
        done_starts.append(starts[good])
        done.append(fitted[good])
        margin = np.maximum((ends - starts) // 4, 1)
        cuts = np.clip(worst, starts + margin, ends - margin)[~good]
        starts, ends = np.append(starts[~good], cuts), np.append(cuts, ends[~good])
    starts = np.concatenate(done_starts)
    order = np.argsort(starts)
    groups = np.split(np.concatenate(done)[order], np.searchsorted(starts[order], firsts[1:]))
    return [joined(group) for group in groups]


def _fit_spans(
    points: np.ndarray, tangents: np.ndarray, starts: np.ndarray, ends: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """One cubic a span, with its end tangents given; also its largest error, and where."""
    probes = np.linspace(0, 1, 15)
    place = starts[:, None] + (ends - starts)[:, None] * probes
    below = np.minimum(place.astype(int), ends[:, None] - 1)
    targets = points[below] + (points[below + 1] - points[below]) * (place - below)[..., None]
    first, last, out, back = points[starts], points[ends], tangents[starts], -tangents[ends]
    span = np.linalg.norm(np.diff(targets, axis=1), axis=2).sum(axis=1)
    t = np.broadcast_to(probes, place.shape)
    for _ in range(3):
        basis = bernstein(t.ravel()).reshape(*t.shape, 4)
        rest = targets - basis @ np.stack([first, first, last, last], 1)
        a, b = basis[..., 1, None] * out[:, None], basis[..., 2, None] * back[:, None]
        aa, ab, bb, ar, br = (
            np.einsum("ijk,ijk->i", u, v) for u, v in ((a, a), (a, b), (b, b), (a, rest), (b, rest))
        )
        reach = np.stack([ar * bb - br * ab, br * aa - ar * ab]) / (aa * bb - ab * ab + 1e-9)
        reach = np.clip(reach, 0.1 * span, 0.7 * span)[..., None]
        fitted = np.stack([first, first + out * reach[0], last + back * reach[1], last], 1)
        miss = targets - basis @ fitted
        s = 1 - t
        velocity = 3 * np.stack([s * s, 2 * s * t, t * t], -1) @ np.diff(fitted, axis=1)
        slide = (miss * velocity).sum(axis=2) / ((velocity**2).sum(axis=2) + 1e-9)
        t = np.clip(t + slide, 0, 1)
    errors = np.linalg.norm(miss, axis=2)
    worst = starts + (ends - starts) * errors.argmax(axis=1) // (len(probes) - 1)
    return fitted, errors.max(axis=1), worst


def fit_outlines(rings: Sequence[np.ndarray], tolerance: float) -> list[np.ndarray]:
    """One Bezier path for each polygon ring, keeping its corners exactly."""
    runs, counts = [], []
    for ring in rings:
        ring = ring[np.append(True, np.diff(distances(ring)) > 1e-6)]
        edges = unit(np.diff(ring, axis=0))
        corners = 1 + np.flatnonzero((edges[:-1] * edges[1:]).sum(axis=1) < 0.7)
        cuts = zip([0, *corners], [*corners, len(ring)], strict=True)
        runs += [resample(ring[a : b + 1], 1.0) for a, b in cuts]
        counts.append(len(corners) + 1)
    fitted = iter(fit_beziers(runs, tolerance))
    return [joined(np.concatenate([segments(next(fitted)) for _ in range(n)])) for n in counts]
