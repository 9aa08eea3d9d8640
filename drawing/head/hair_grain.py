"""The direction of the hair's own streaks in the picture."""

import cv2
import numpy as np

from ..body.study import Study
from ..pen import area, within

_STEP = 0.2  # centimetres
_FAINT = 0.01  # the change of log lightness in a step, below which a streak counts for little


def sweep(study: Study, zone: np.ndarray) -> float:
    """From -1 to 1: how far the streaks in a polygon slant to the picture's right as they fall.

    Level highlights and the edge of a fringe count for neither side.
    """
    streaks = _streaks(study, zone)
    return float(np.clip(-5 * streaks.imag.sum() / (len(streaks) + 50), -1, 1))


def waviness(study: Study, zones: list[np.ndarray]) -> float:
    """The share of the streaks in some polygons that run across, and not down."""
    streaks = np.concatenate([_streaks(study, zone) for zone in zones])
    return float((np.abs(streaks) - streaks.real).sum() / (2 * np.abs(streaks).sum() + 30))


def _streaks(study: Study, zone: np.ndarray) -> np.ndarray:
    """Gradients at doubled angles: 1 for a plain upright streak, -1 for a level one, 0 for none."""
    low, high = zone.min(axis=0) - 1, zone.max(axis=0) + 1
    points = np.dstack(
        np.meshgrid(*(np.arange(a, b, _STEP) for a, b in zip(low, high, strict=True)))
    )
    light = cv2.GaussianBlur(np.log(study.colours(points)[..., 0] + 16), (0, 0), 0.8)
    down, across = np.gradient(light)
    doubled = (across + 1j * down) ** 2
    doubled /= np.abs(doubled) + _FAINT**2
    real, imaginary = (cv2.GaussianBlur(half, (0, 0), 2) for half in (doubled.real, doubled.imag))
    shown = within(area(zone), points) & study.clear(points) & study.on_person(points)
    return (real + 1j * imaginary)[shown]
