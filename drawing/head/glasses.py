"""Glasses, drawn only where the pixels show a bridge and lower rims; with arms, faint ones."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from ..body.study import Study
from ..curves import perpendicular, unit
from ..figure import Line
from ..hidden import visible_runs
from ..pen import bowed, within, wrapped
from .mesh import Face

_FORWARD = -5.7  # the lenses' depth in the head's frame
# Contrasts are shares of the skin's lightness. Bags under the eyes reach about 0.035.
_FAINT, _PLAIN = 0.05, 0.3
_OFFSETS = np.linspace(-0.75, 0.75, 11)  # across a curve; a rim may lie on the middle five
_NEARNESS = np.array([0.7, 0.9, 1, 0.9, 0.7])
_LEVELS = np.linspace(-1.3, 0.7, 11)
_BRIDGES = np.stack(np.broadcast_arrays(np.linspace(-0.6, 0.6, 7), _LEVELS[:, None], -6.0), -1)
_ARMS = np.array(
    [
        np.linspace((5.3, level, -4.2), (7.2, level + slope, -0.5), 8)
        for level, slope in product(np.arange(-1.4, 0.8, 0.2), (-0.5, 0, 0.5))
    ]
)
_SIZES = np.array(list(product((2.2, 2.5, 2.8), np.arange(1.6, 3.5, 0.2), (2.1, 2.6, 3.3))))


@dataclass(frozen=True)
class Glasses:
    size: tuple[float, float, float]  # a lens's half-width, reach below the eye and squareness
    bridge: float  # its level
    weight: float


def find_glasses(studies: Sequence[Study]) -> Glasses | None:
    studies = [study for study in studies if study.face.measured]
    on_bridge = np.max([np.zeros(len(_LEVELS))] + [_contrast(s, _BRIDGES) for s in studies], axis=0)
    armed = bool(studies) and np.median([_arms(study) for study in studies]) > 1.2 * _FAINT
    if on_bridge.max() < (0.8 if armed else 1.6) * _FAINT:
        return None
    lower = np.radians(np.linspace(5, 165, 12))
    halves = [np.array([_lens(side, w, h, s, lower) for w, h, s in _SIZES]) for side in (-1, 1)]
    on_rims = np.max(
        [
            _contrast(study, *(half + np.array([shift, 0, 0]) for half in halves))
            for study in studies
            for shift in (-0.45, 0, 0.45)
        ],
        axis=0,
    )
    if on_rims.max() < (0.5 if armed else 1) * _FAINT and on_bridge.max() < _PLAIN:
        return None
    wide, low, square = _SIZES[on_rims.argmax()] if on_rims.max() >= _FAINT else (2.5, 2.0, 2.6)
    level = float(np.clip(_LEVELS[on_bridge.argmax()], -0.6, 0.1))
    weight = float(np.interp(on_bridge.max(), (0.1, 0.5), (0.55, 0.85)))
    return Glasses((wide, low, square), level, weight)


def _arms(study: Study) -> float:
    """How strongly a line runs from each eye back to the ear, as it does even with no rims."""
    return float(np.mean([_contrast(study, _ARMS * (side, 1, 1)).max() for side in (-1, 1)]))


def nose_crease(study: Study) -> float:
    """How strongly a line crosses the root of the nose: a bridge, or else a wrinkle."""
    return float(_contrast(study, _BRIDGES).max())


def draw_glasses(face: Face, glasses: Glasses) -> list[Line]:
    curves, inner = [], []
    for side in (-1, 1):
        lens = _lens(side, *glasses.size, np.linspace(0, 2 * np.pi, 73))
        nearest = 36 + np.abs(lens[36:48, 1] - glasses.bridge).argmin()
        lens[:, 2] += 0.8 * face.aside  # nearer to the eye, which would else be off its middle
        lens = face.place(lens)
        if face.shows_side(-side):  # the nose hides the far rim
            nose = wrapped(face.marks(side, 6, 174, 4, 2)).buffer(0.25) | wrapped(
                face.across(174, 49, 2)
            )
            curves += visible_runs(lens, ~within(nose, lens), 0.5)
        else:
            curves.append(lens)
        inner.append(lens[nearest])
        hinge, ear = lens[-5], face.marks(side, 127)[0]
        if side * (ear[0] - hinge[0]) > 0.3:
            curves.append(np.linspace(hinge, ear, 8))
    curves.append(bowed(inner[0], np.mean(inner, axis=0) - (0, 0.45), inner[1]))
    return [Line(curve, glasses.weight) for curve in curves]


def _lens(side: int, wide: float, low: float, square: float, angles: np.ndarray) -> np.ndarray:
    """A superellipse, from its outer end downwards, that reaches `low` below the eye."""
    high = 0.85 + 0.25 * low
    x, y = (np.sign(v) * np.abs(v) ** (2 / square) for v in (np.cos(angles), np.sin(angles)))
    x, y = 0.8 + wide * (1 + x), (low - high) / 2 + (low + high) / 2 * y
    return np.column_stack([side * x, y, _FORWARD + 0.025 * x**2])


def _contrast(study: Study, *curves: np.ndarray) -> np.ndarray:
    """For (tries, N, 3) curves, how strongly a thin line runs along most of each try."""
    strengths, shown = [], []
    for curve in curves:
        points = study.face.filmed.place(curve.reshape(-1, 3)).reshape(*curve.shape[:2], 2)
        across = perpendicular(unit(np.gradient(points, axis=1)))
        light = study.colours(points + _OFFSETS[:, None, None, None] * across)[..., 0] + 16
        before, on, after = light[:-6], light[3:-3], light[6:]
        ridges = np.stack([np.minimum(before, after) - on, 0.6 * (on - np.maximum(before, after))])
        strengths.append((ridges * _NEARNESS[:, None, None]).max(axis=1) / np.median(light))
        shown.append(study.clear(points).all(axis=0))
    seen = np.concatenate(strengths, axis=2)[..., np.concatenate(shown)]
    if seen.shape[2] < 6:
        return np.zeros(seen.shape[1])
    return np.percentile(seen, 30, axis=2).max(axis=0)
