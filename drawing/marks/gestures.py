"""One hand's raw path, reduced to the clean figure that an illustrator would draw for it.

Paths are (T, 2) canvas points; `span` is the shoulder width on the canvas.
"""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from scipy.ndimage import gaussian_filter1d

from ...signing.landmarks import PALM
from ...signing.movement_path import laps, turning_points
from ..curves import circle, distances, least_squares_spline, length, perpendicular, spread, unit
from ..poses import palm_size

SHORTEST = 0.31  # shoulder widths; a smaller movement is drawn this long, to carry a head
WAVE, OUTLINE = 32, 28  # the control points of a wavy arrow, and of one with corners
_HEAD = 0.15  # shoulder widths at the end of a wave that stay straight, under its head


@dataclass(frozen=True, eq=False)
class Gesture:
    kind: str  # a kind of mark
    curve: np.ndarray  # its centre line on the hand's own path; a ring's last point is its first
    nodes: int  # how many control points it needs
    shared: bool = False  # by two hands that move as one
    pinned: bool = False  # to two places on the head, which are its meaning


def plain_spline(path: np.ndarray) -> Gesture | None:
    """The paper's mark: the least-squares B-spline through the whole path, as it lies."""
    if length(path) < 2:
        return None
    return Gesture("arrow", least_squares_spline(path, int(np.clip(len(path) // 2, 4, 12))), 12)


def sweep(path: np.ndarray, span: float, kind: str = "arrow", bend: float = 0.1) -> Gesture:
    """One smooth stroke; straight unless it bows by more than `bend` of its length."""
    path = _without_hooks(path, span)
    curve, controls = _simplest_curve(path, span, 3 if kind in ("double", "both_ways") else 7)
    chord = curve[-1] - curve[0]
    bow = np.abs((curve - curve[0]) @ perpendicular(unit(chord))).max()
    if bow < max(bend * np.linalg.norm(chord), (0.02 + 0.3 * bend) * span) and chord.any():
        curve, nodes = (curve if controls == 2 else path)[[0, -1]], 2
    else:
        nodes = max(2 * controls - 2, 7 if bow > 0.2 * np.linalg.norm(chord) else 5)
    heads = {"double": 1.2, "both_ways": 1.35, "toward": 1.35, "away": 1.35}.get(kind, 1.0)
    return Gesture(kind, _at_least(curve, SHORTEST * heads * span), nodes)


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
    line = _at_least(line, (0.11 * count + 0.15) * span)
    line = line + spread(steady, 9).mean(axis=0) - line.mean(axis=0)  # where the fingertip scrubs
    return _waved(line, count, np.sign(aside[turns[1]] - aside[turns[0]]) * height, _HEAD * span)


def flapping(course: Gesture, span: float) -> Gesture:
    """The wavy arrow of a hand that flaps from the wrist, in depth as often as not."""
    line = _at_least(spread(course.curve, 64), 0.6 * span)
    return _waved(line, int(np.clip(length(line) / (0.2 * span), 4, 6)), 0.06 * span, _HEAD * span)


def _waved(line: np.ndarray, count: int, height: float | np.ndarray, head: float) -> Gesture:
    normals = perpendicular(unit(np.gradient(line, axis=0)))
    straight = head / length(line)
    phase = np.minimum(np.linspace(0, 1 / (1 - straight), 64), 1) * count * np.pi
    wave = height * np.sin(phase) * np.minimum((count * np.pi - phase) / 1.2, 1)  # eases out
    return Gesture("arrow", line + normals * gaussian_filter1d(wave, 1)[:, None], WAVE)


def traced(path: np.ndarray, span: float) -> Gesture:
    """An outline drawn in the air: straight sides, and corners just round enough to flow."""
    even = spread(corners(_without_hooks(path, span), span), 200)
    rounding = 0.06 * span / max(length(even), span) * len(even)
    curve = gaussian_filter1d(even, rounding, axis=0, mode="nearest")
    return Gesture("arrow", _at_least(curve, SHORTEST * span), OUTLINE)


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


def ring(path: np.ndarray, span: float, near: np.ndarray | None = None) -> Gesture:
    """The ellipse that the hand runs round, in its direction, with the head on a flat side.

    `near` is the way that the hand goes while it is nearest the viewer, if that is known. A ring
    seen edge-on has its head on that side, and a level one is drawn as if from above.
    """
    even = spread(path, 96)
    major, radii, local, turns = _ellipse(even)
    if abs(turns) > 1.4:  # a hand that drifts while it circles would fatten the ring
        lap = round(len(even) / abs(turns))
        drift = (even[-lap:].mean(axis=0) - even[:lap].mean(axis=0)) / (len(even) - lap)
        major, radii, local, turns = _ellipse(even - np.outer(np.arange(len(even)), drift))
    if max(abs(turns), laps(path)) < 0.7 and radii[0] > 0.25 * span:
        return sweep(path, span)  # each hand draws its half of a shared circle
    steps = np.diff(local, axis=0)
    clockwise = np.sum(perpendicular(local[:-1]) * steps) >= 0
    edge_on = radii[1] < 0.45 * radii[0]
    radii[1] = max(radii[1], 0.45 * radii[0])
    radii *= max(1, 0.165 * span / np.sqrt(radii[0] * np.mean(radii)))
    near_side = perpendicular(major) * np.sign(perpendicular(major) @ (0.1, 1))
    onward = perpendicular(near_side) * (1 if clockwise else -1)
    if edge_on and near is not None and onward @ near < 0:
        level = abs(major[0]) > abs(major[1])
        onward, near_side = -onward, near_side if level else -near_side
    double = max(abs(turns), laps(path)) > 1.35 or len(turning_points(local[:, 0], 0.8)) > 4
    lead = (0.16 if double else 0.09) * span / radii[0]  # so that the heads straddle that side
    phase = circle(np.zeros(2), 1) @ np.array(
        [(np.cos(lead), np.sin(lead)), (-np.sin(lead), np.cos(lead))]
    )
    curve = even.mean(axis=0) + phase @ np.array([near_side * radii[1], onward * radii[0]])
    return Gesture("double_ring" if double else "ring", curve, 8)


def _ellipse(points: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray, float]:
    """The major axis, the radii, the points with the ellipse made a unit circle, and the laps."""
    variances, axes = np.linalg.eigh(np.cov(points.T))
    major, radii = axes[:, 1], np.sqrt(2 * np.maximum(variances[::-1], 1e-6))
    local = (points - points.mean(axis=0)) @ np.array([major, perpendicular(major)]).T / radii
    angles = np.unwrap(np.arctan2(local[:, 1], local[:, 0]))
    return major, radii, local, float(angles[-1] - angles[0]) / (2 * np.pi)


def twist(hands: np.ndarray, wrist: np.ndarray, elbow: np.ndarray, span: float) -> Gesture:
    """An arc across the wrist, running the way that its near side turns. `hands` is (T, 21, 3)."""
    axes = unit(hands[:, 9] - hands[:, 0])
    across = hands[:, 5] - hands[:, 17]
    across = unit(across - axes * np.sum(across * axes, axis=1, keepdims=True))
    spins = np.cross(across[:-1], across[1:])
    forearm = wrist - elbow
    up = unit(forearm / span + 0.15 * axes[-1, :2])
    axis = unit(axes.mean(axis=0) + np.append(up, 0))
    angle = gaussian_filter1d(np.append(0, np.cumsum(spins @ axis)), 1)
    repeated = len(turning_points(angle, 0.45 * np.ptp(angle))) > 2
    # Depth grows away from the viewer, so a positive turn carries the near side this way.
    way = perpendicular(up) * (1 if angle[-1] >= angle[0] else -1)
    radius = max(0.62 * palm_size(hands[-1]), 0.17 * span)
    arc = np.radians(np.linspace(-115, 100, 40) if not repeated else np.linspace(-85, 85, 40))
    curve = np.outer(np.sin(arc), way) - 0.5 * np.outer(np.cos(arc), up)
    return Gesture("both_ways" if repeated else "twist", wrist + radius * (curve - 0.1 * up), 7)


def roll(hands: np.ndarray, span: float) -> Gesture | None:
    """An arc over a hand that turns while it points at the viewer, following its thumb's side.

    Such a hand hides its wrist, but its turn lies in the picture. `hands` is (T, 21, 3).
    """
    across = (hands[:, 5, :2] + hands[:, 4, :2] - 2 * hands[:, 17, :2]) @ (1, 1j)
    angles = np.unwrap(np.angle(across))
    along = hands[:, 9] - hands[:, 0]
    end_on = np.median(np.linalg.norm(along[:, :2], axis=1)) < 0.7 * palm_size(hands[0])
    turn = angles[-1] - angles[0]
    if not end_on or abs(turn) < max(0.6, 0.6 * np.ptp(angles)):
        return None
    half = np.sign(turn) * np.clip(abs(turn) / 2, 0.7, 1.3)
    arc = angles[[0, -1]].mean() + np.linspace(-half, half, 40)
    radius = max(palm_size(hands[0]), 0.25 * span)
    centre = hands[:, PALM, :2].mean(axis=(0, 1))
    return Gesture("arrow", centre + radius * np.column_stack([np.cos(arc), np.sin(arc)]), 5)


def wiggle(hand: np.ndarray, span: float) -> Gesture:
    """A zigzag across the fingertips."""
    tips = hand[[8, 12, 16, 20], :2].mean(axis=0)
    pointing = unit(tips - hand[0, :2])
    half = perpendicular(pointing) * 0.125 * span
    return Gesture("wiggle", tips + 0.1 * span * pointing + np.array([-half, half]), 2)


def fold(hand: np.ndarray, span: float) -> Gesture:
    """An arc to and fro beside the fingers, from their tips toward the palm. Across the tips it
    would be a wave."""
    knuckles, arc = hand[5::4, :2].mean(axis=0), np.linspace(-0.9, 0.9, 24)
    pointing = unit(knuckles - hand[0, :2])
    aside = perpendicular(pointing)
    aside *= np.copysign(1, (hand[17] - hand[5])[:2] @ aside)
    curve = np.outer(np.cos(arc) + 0.2, aside) + np.outer(np.sin(arc) + 0.35, pointing)
    return Gesture("both_ways", knuckles + 0.24 * span * curve, 4)


def _arc(path: np.ndarray) -> np.ndarray:
    """The circular arc between the path's ends that encloses as much as the path does."""
    points = (path - path[0]) @ (1, 1j)
    chord, area = points[-1], np.vdot(points[:-1], points[1:]).imag / 2
    angles = np.linspace(0.01, 2.75, 60)  # half of the angle that the arc turns through
    areas = (angles - np.sin(2 * angles) / 2) / (2 * np.sin(angles)) ** 2 * abs(chord) ** 2
    half = np.copysign(np.interp(abs(area), areas, angles), area)
    arc = np.exp(2j * half * np.linspace(0, 1, 64)) - 1
    arc *= chord / arc[-1]
    return path[0] + np.column_stack([arc.real, arc.imag])


def _simplest_curve(path: np.ndarray, span: float, most: int) -> tuple[np.ndarray, int]:
    """An arc of a circle, or else the spline with the fewest control points that follows the path;
    and their number, which for the arc is 3.

    A fit that kinks or doubles back within a hand's breadth follows tracking noise, not the sign.
    """
    even, best = spread(path, 64), (path[[0, -1]], 2)
    for controls in range(3, most + 1):
        curve = _arc(even) if controls == 3 else least_squares_spline(path, controls)
        size = length(curve)
        if controls > 3 + size / (0.7 * span):
            break
        steps = np.diff(spread(curve, 17), axis=0) @ (1, 1j)
        turns = np.abs(np.angle(steps[1:] * steps[:-1].conj()))
        flows = turns.sum() < np.pi * (0.45 + 0.6 * size / span) and turns.max() < 0.5
        if flows or (controls == 3 and size > 0.75 * length(even)):
            best = curve, controls
            miss = np.linalg.norm(even[:, None] - curve, axis=2).min(axis=1).max()
            if miss < max(0.12 * span, 0.11 * size):
                break
    reach = np.linalg.norm(path - path[0], axis=1)
    if best[1] == 2 and reach[-1] < 0.5 * reach.max():  # out and back: its ends alone say nothing
        return path[[0, reach.argmax()]], 2
    return best


def _without_hooks(path: np.ndarray, span: float) -> np.ndarray:
    """Drop the small wind-up before a stroke and the rebound after it."""
    for _ in range(2):
        path = path[::-1]
        reach = min(0.4 * length(path), 0.35 * span)
        far = int(np.argmax(np.linalg.norm(path - path[0], axis=1) >= reach))
        if far > 1:
            behind = (path[:far] - path[0]) @ unit(path[far] - path[0])
            path = path[int(behind.argmin()) :]
    return path


def _at_least(curve: np.ndarray, shortest: float) -> np.ndarray:
    centre = spread(curve, 9).mean(axis=0)
    return centre + (curve - centre) * max(1, shortest / max(length(curve), 1e-6))
