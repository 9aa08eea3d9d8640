"""The simplest curve that follows a hand's raw path. `span` is the shoulder width."""

import numpy as np

from ..curves import least_squares_spline, length, spread, unit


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


def simplest_curve(path: np.ndarray, span: float, most: int) -> tuple[np.ndarray, int]:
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
            if _miss(even, curve) < max(0.12 * span, 0.11 * size):
                break
    breadth = np.ptp(even @ np.linalg.eigh(np.cov(even.T))[1][:, 0])
    if most > 3 and min(breadth, _miss(even, spread(best[0], 64))) > 0.3 * span:  # that is no noise
        return least_squares_spline(even, 5), 5
    reach = np.linalg.norm(path - path[0], axis=1)
    if best[1] == 2 and reach[-1] < 0.5 * reach.max():  # out and back: its ends alone say nothing
        return path[[0, reach.argmax()]], 2
    return best


def _miss(path: np.ndarray, curve: np.ndarray) -> float:
    return float(np.linalg.norm(path[:, None] - curve, axis=2).min(axis=1).max())


def without_hooks(path: np.ndarray, span: float) -> np.ndarray:
    """Drop the small wind-up before a stroke and the rebound after it."""
    for _ in range(2):
        path = path[::-1]
        reach = min(0.4 * length(path), 0.35 * span)
        far = int(np.argmax(np.linalg.norm(path - path[0], axis=1) >= reach))
        if far > 1:
            behind = (path[:far] - path[0]) @ unit(path[far] - path[0])
            path = path[int(behind.argmin()) :]
    return path


def at_least(curve: np.ndarray, shortest: float) -> np.ndarray:
    centre = spread(curve, 9).mean(axis=0)
    return centre + (curve - centre) * max(1, shortest / max(length(curve), 1e-6))
