"""Smoothing a hand's strokes."""

import numpy as np
from scipy.ndimage import gaussian_filter1d, maximum_filter1d

RESOLUTION = 120  # points of a stroke to the palm's length; the unit of the lengths here
_SMOOTHING = 3.5  # along the stroke
_BUMP = 2.0  # what stands out by more is a feature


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
