"""The ring for a hand that circles."""

import numpy as np

from ...signing.movement_path import laps, turning_points
from ..curves import circle, perpendicular, spread
from .gestures import Gesture, sweep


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
    nearer = radii[0] * phase[:, 0] if edge_on and near is not None else None
    return Gesture("double_ring" if double else "ring", curve, 8, nearer=nearer)


def _ellipse(points: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray, float]:
    """The major axis, the radii, the points with the ellipse made a unit circle, and the laps."""
    variances, axes = np.linalg.eigh(np.cov(points.T))
    major, radii = axes[:, 1], np.sqrt(2 * np.maximum(variances[::-1], 1e-6))
    local = (points - points.mean(axis=0)) @ np.array([major, perpendicular(major)]).T / radii
    angles = np.unwrap(np.arctan2(local[:, 1], local[:, 0]))
    return major, radii, local, float(angles[-1] - angles[0]) / (2 * np.pi)
