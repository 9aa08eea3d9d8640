"""The direction of the hair's own streaks in the picture."""

import cv2
import numpy as np

from ..body.study import Study
from ..pen import area, within

_STEP = 0.2  # centimetres
_FAINT = 0.01  # the change of log lightness in a step, below which a streak counts for little
_PLAIN = 0.03  # and above which it is more than noise
_COURSE = 20  # steps, over which straight hair keeps its direction


def sweep(study: Study, zone: np.ndarray) -> float:
    """From -1 to 1: how far the streaks in a polygon slant to the picture's right as they fall.

    Level highlights and the edge of a fringe count for neither side.
    """
    doubled, shown = _streaks(study, zone, _FAINT)
    streaks = _blurred(doubled, 2)[shown]
    return float(np.clip(-5 * streaks.imag.sum() / (len(streaks) + 50), -1, 1))


def waviness(study: Study, zones: list[np.ndarray]) -> float:
    """The share of the streaks in some polygons that run across the course of those around them.

    Straight hair may slant, or fan out over a shoulder, and still has none.
    """
    across, whole = 0.0, 30.0
    for zone in zones:
        doubled, shown = _streaks(study, zone, _PLAIN)
        streaks = _blurred(doubled, 0.7) * shown
        along = streaks * np.exp(-1j * np.angle(_blurred(streaks, _COURSE)))
        across += float(np.sum(np.abs(along) - along.real))
        whole += 2 * float(np.abs(along).sum())
    return across / whole


def _streaks(study: Study, zone: np.ndarray, faint: float) -> tuple[np.ndarray, np.ndarray]:
    """Gradients at doubled angles: 1 for a plain upright streak, -1 for a level one, 0 for none.

    They lie on a grid around the zone; the second grid tells where that shows hair.
    """
    low, high = zone.min(axis=0) - 1, zone.max(axis=0) + 1
    points = np.dstack(
        np.meshgrid(*(np.arange(a, b, _STEP) for a, b in zip(low, high, strict=True)))
    )
    light = cv2.GaussianBlur(np.log(study.colours(points)[..., 0] + 16), (0, 0), 0.8)
    down, across = np.gradient(light)
    doubled = (across + 1j * down) ** 2
    shown = within(area(zone), points) & study.clear(points) & study.on_person(points)
    return doubled / (np.abs(doubled) + faint**2), shown


def _blurred(streaks: np.ndarray, steps: float) -> np.ndarray:
    return cv2.GaussianBlur(np.dstack([streaks.real, streaks.imag]), (0, 0), steps) @ (1, 1j)
