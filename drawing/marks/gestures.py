"""One hand's raw path, reduced to the clean figure that an illustrator would draw for it.

Paths are (T, 2) canvas points; `span` is the shoulder width on the canvas.
"""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from scipy.ndimage import gaussian_filter1d

from ...signing.movement_path import turning_points
from ..curves import distances, least_squares_spline, length, perpendicular, spread, unit
from .fitting import at_least, simplest_curve, without_hooks

SHORTEST = 0.31  # shoulder widths; a smaller movement is drawn this long, to carry a head
WAVE, OUTLINE = 32, 28  # the control points of a wavy arrow, and of one with corners
_HEAD = 0.15  # shoulder widths at the end of a wave that stay straight, under its head


@dataclass(frozen=True, eq=False)
class Gesture:
    kind: str  # a kind of mark
    curve: np.ndarray  # its centre line on the hand's own path; a ring's last point is its first
    nodes: int  # how many control points it needs
    shared: bool = False  # by two hands that move as one
    pinned: bool = False  # to the rim of the face, away from which it would name other places
    nearer: np.ndarray | None = None  # for a ring seen edge-on, each point's way toward the viewer


def plain_spline(path: np.ndarray) -> Gesture | None:
    """The paper's mark: the least-squares B-spline through the whole path, as it lies."""
    if length(path) < 2:
        return None
    return Gesture("arrow", least_squares_spline(path, int(np.clip(len(path) // 2, 4, 12))), 12)


def sweep(path: np.ndarray, span: float, kind: str = "arrow", bend: float = 0.1) -> Gesture:
    """One smooth stroke; straight unless it bows by more than `bend` of its length."""
    path = without_hooks(path, span)
    curve, controls = simplest_curve(path, span, 3 if kind in ("double", "both_ways") else 7)
    chord = curve[-1] - curve[0]
    bow = np.abs((curve - curve[0]) @ perpendicular(unit(chord))).max()
    if bow < max(bend * np.linalg.norm(chord), (0.02 + 0.3 * bend) * span) and chord.any():
        curve, nodes = (curve if controls == 2 else path)[[0, -1]], 2
    else:
        nodes = max(2 * controls - 2, 7 if bow > 0.2 * np.linalg.norm(chord) else 5)
    heads = {"double": 1.2, "both_ways": 1.35, "toward": 1.35, "away": 1.35}.get(kind, 1.0)
    return Gesture(kind, at_least(curve, SHORTEST * heads * span), nodes)


def wavy(course: Gesture, tip: np.ndarray, span: float, rate: float) -> Gesture | None:
    """The arrow as a wave, if the fingertip swings steadily from side to side along it."""
    line, steady = spread(course.curve, 64), gaussian_filter1d(tip, 0.16 * rate, 0, mode="nearest")
    normals = perpendicular(unit(np.gradient(line, axis=0)))
    gone = distances(steady) / max(length(steady), 1e-6)
    aside = np.sum((tip - steady) * normals[(63 * gone).astype(int)], axis=1)
    turns = turning_points(aside, 0.04 * span)
    count, paces = len(turns) - 1, np.diff(turns)
    if count < 5 or paces.std() > 0.5 * paces.mean() or np.diff(gone[turns]).max() > 0.3:
        return None
    if np.ptp(gone[turns]) < 0.6 or length(line) < 0.35 * span:
        return None
    height = np.clip(np.median(np.abs(np.diff(aside[turns]))) / 2, 0.045 * span, 0.15 * span)
    count = min(count, 6)
    line = at_least(line, (0.11 * count + 0.15) * span)
    line = line + spread(steady, 9).mean(axis=0) - line.mean(axis=0)  # where the fingertip scrubs
    return _waved(line, count, np.sign(aside[turns[1]] - aside[turns[0]]) * height, _HEAD * span)


def flapping(course: Gesture, span: float) -> Gesture:
    """The wavy arrow of a hand that flaps from the wrist, in depth as often as not."""
    line = at_least(spread(course.curve, 64), 0.6 * span)
    return _waved(line, int(np.clip(length(line) / (0.2 * span), 4, 6)), 0.06 * span, _HEAD * span)


def _waved(line: np.ndarray, count: int, height: float | np.ndarray, head: float) -> Gesture:
    normals = perpendicular(unit(np.gradient(line, axis=0)))
    straight = head / length(line)
    phase = np.minimum(np.linspace(0, 1 / (1 - straight), 64), 1) * count * np.pi
    wave = height * np.sin(phase) * np.minimum((count * np.pi - phase) / 1.2, 1)  # eases out
    return Gesture("arrow", line + normals * gaussian_filter1d(wave, 1)[:, None], WAVE)


def traced(path: np.ndarray, span: float) -> Gesture:
    """An outline drawn in the air: straight sides, and corners just round enough to flow."""
    even = spread(corners(without_hooks(path, span), span), 200)
    rounding = 0.06 * span / max(length(even), span) * len(even)
    curve = gaussian_filter1d(even, rounding, axis=0, mode="nearest")
    return Gesture("arrow", at_least(curve, SHORTEST * span), OUTLINE)


def corners(path: np.ndarray, span: float) -> np.ndarray:
    """The path's ends and its real corners: the points that cut off least are dropped first."""
    points = spread(path, 64)
    while len(points) > 2:
        chords, legs = points[2:] - points[:-2], points[1:-1] - points[:-2]
        areas = np.abs(np.sum(perpendicular(chords) * legs, axis=1)) / 2
        if areas.min() > 0.06 * span**2:
            break
        points = np.delete(points, areas.argmin() + 1, axis=0)
    return points


def cycle(path: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """One swing that stands for all of a repeated movement, and the progress along it.

    Its axis is that of the hand's steps, which a drift hardly tilts. Its bow is the one that the
    way there and the way back share.
    """
    axis = np.linalg.svd(np.diff(path, axis=0), full_matrices=False)[2][0]
    centre = path.mean(axis=0)
    along, across = ((path - centre) @ way for way in (axis, perpendicular(axis)))
    turns = turning_points(along, 0.3 * np.ptp(along)) or [0, len(path) - 1]
    ends = max(pairwise(along[turns]), key=lambda pair: abs(pair[1] - pair[0]))
    run = np.linspace(min(ends), max(ends), 24)
    terms = np.column_stack([along**2, np.ones(len(path)), np.linspace(-1, 1, len(path))])
    bow, offset, _ = np.linalg.lstsq(terms, across, rcond=None)[0]
    bow = np.clip(bow, -1 / max(np.ptp(run), 1), 1 / max(np.ptp(run), 1))
    swing = centre + np.outer(run, axis) + np.outer(bow * run**2 + offset, perpendicular(axis))
    return swing, along


def in_depth(path: np.ndarray, span: float, kind: str, outward: float) -> Gesture:
    """A stroke toward or away from the viewer. With nothing to see of it, nearer is lower."""
    if np.linalg.norm(path[-1] - path[0]) > 0.1 * span:
        return sweep(path, span, kind, 0.2)
    half = unit(np.array([0.6 * outward, 1])) * (1 if kind == "toward" else -1)
    return sweep(path.mean(axis=0) + np.array([-half, half]), span, kind)


def pushes(path: np.ndarray, span: float, kind: str, outward: float) -> Gesture:
    """One of several strokes in depth: along the swing if that shows, with nearer still lower."""
    swing = cycle(path)[0][[0, -1]]
    across, down = swing[1] - swing[0]
    if abs(down) < max(abs(across), 0.2 * span):
        return in_depth(path[-1:], 1.15 * span, kind, outward)
    return sweep(swing if (down > 0) == (kind == "toward") else swing[::-1], 1.15 * span, kind)


def winding(path: np.ndarray, span: float, outward: float) -> Gesture:
    """A path that winds toward the viewer: a wave that grows as it comes down the page."""
    across = path[:, 0]
    turns = turning_points(across, 0.25 * np.ptp(across))
    count = int(np.clip(len(turns) - 1, 2, 4))
    half = (0.18 + 0.055 * count) * span * unit(np.array([0.15 * outward, 1]))
    line = spread(path.mean(axis=0) + np.array([-half, half]), 64)
    first = np.sign(across[turns[0]] - across[turns[1]])  # its normal points to the left
    heights = first * np.linspace(0.05, 0.12, 64) * span
    return replace(_waved(line, count if count > 2 else 1, heights, 0.24 * span), kind="toward")
