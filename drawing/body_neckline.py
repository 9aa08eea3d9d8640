"""The garment's opening at the neck: crew, scoop, V, collar or roll neck."""

from dataclasses import dataclass
from itertools import product

import numpy as np
from shapely.geometry.base import BaseGeometry

from ..signing.masks_survey import probe
from .body_pen import area, bowed, within
from .body_study import Study
from .curves import points_at, spread, through
from .figure import Line

_SHAPES = (1.1, 1.5, 2.2)  # from a V to a U


@dataclass(frozen=True, eq=False)
class Neckline:
    skin: BaseGeometry  # the bare neck and chest
    lines: tuple[Line, ...]
    collar: BaseGeometry | None = None  # it stands in front of the neck's and shoulders' outline


def draw_neckline(study: Study) -> Neckline:
    start, depth, shape, shift = _fit(study)
    unit, trunk = study.seen.unit, study.trunk
    left, right = (_along(study, side, start) for side in (-1, 1))
    low = trunk.nape + depth * trunk.down + (shift * unit, 0)
    edge = _opening(left, low, right, shape)
    above = [right + (0.05 * unit, -unit), left + (-0.05 * unit, -unit)]
    skin = area(np.vstack([edge, right + (0.05 * unit, 0), *above, left - (0.05 * unit, 0)]))
    skin = skin.intersection(trunk.shape)
    if start < 0 and shape < 2 and depth > 0.06:
        return _collar(study, skin, left, low, right)
    band = 0.045 if start >= 0 else 0.09
    outer = [_along(study, side, max(start, -0.04) + 0.045) for side in (-1, 1)]
    second = _opening(
        outer[0], low + band * trunk.down * (1.3 if shape < 1.3 else 1), outer[1], shape
    )
    lines = [Line(edge, 0.85)]
    if start < 0.1:
        lines.append(Line(second, 0.55, detail=1))
    return Neckline(skin, tuple(lines))


def _along(study: Study, side: int, place: float) -> np.ndarray:
    """A point so many shoulder widths out along the shoulder, or up the neck if negative."""
    half = study.trunk.halves[side]
    curve = half.shoulder if place >= 0 else half.neck[::-1]
    return points_at(curve, np.array([abs(place) * study.seen.unit]))[0]


def _sag(across: np.ndarray, shape: float | np.ndarray) -> np.ndarray:
    """The opening's depth, from 1 in the middle to 0 at either end."""
    return (1 - np.minimum(np.abs(across), 1) ** shape) ** (1 / (0.55 + 0.45 * shape))


def _opening(left: np.ndarray, low: np.ndarray, right: np.ndarray, shape: float) -> np.ndarray:
    across = np.sin(np.linspace(-np.pi / 2, np.pi / 2, 61))[:, None]
    middle = (left + right) / 2
    return middle + across * (right - middle) + _sag(across, shape) * (low - middle)


def _fit(study: Study) -> tuple[float, float, float, float]:
    """Where the opening starts, its depth, shape and sideways shift: the one holding most skin."""
    seen, trunk = study.seen, study.trunk
    xs, ys = np.linspace(-0.45, 0.45, 61), np.linspace(-0.15, 0.6, 51)
    grid = trunk.nape + np.stack(np.meshgrid(xs, ys), axis=-1) @ ((seen.unit, 0), trunk.down)
    shown = within(trunk.shape, grid) & ~within(
        area(study.face.to_canvas(study.face.outline)), grid
    )
    shown &= probe(seen.depth, grid) > 0
    gains = np.cumsum(probe(seen.skin, grid) * probe(seen.clear, grid) * shown, axis=0)

    starts = (-0.07, -0.035, 0.0, 0.03, 0.07, 0.12, 0.18)
    ends = (
        np.array([[_along(study, s, start) for s in (-1, 1)] for start in starts]) - trunk.nape
    ) / seen.unit
    tries = np.array(
        list(product(range(len(starts)), np.arange(0.03, 0.5, 0.025), _SHAPES, (-0.03, 0, 0.03)))
    )
    which, (depth, shape, shift) = tries[:, 0].astype(int), tries.T[1:, :, None]
    left, right = ends[which, 0], ends[which, 1]
    across = (xs - shift) / np.where(xs < shift, shift - left[:, :1], right[:, :1] - shift)
    level = np.where(xs < shift, left[:, 1:], right[:, 1:])
    edge = np.where(np.abs(across) < 1, level + _sag(across, shape) * (depth - level), ys[0])
    rows = np.clip(np.round((edge - ys[0]) / (ys[1] - ys[0])), 0, len(ys) - 1).astype(int)
    score = gains[rows, np.arange(len(xs))].sum(axis=1)
    start = np.array(starts)[which]
    usual = (start - 0.01) / 0.05, (depth[:, 0] - 0.15) / 0.06, shift[:, 0] / 0.02
    best = int(np.argmax(score - np.square(usual).sum(axis=0) - 4 * (shape[:, 0] < 2)))
    return float(start[best]), *tries[best, 1:].tolist()


def _collar(
    study: Study, skin: BaseGeometry, left: np.ndarray, low: np.ndarray, right: np.ndarray
) -> Neckline:
    unit, down = study.seen.unit, study.trunk.down
    lines, wings = [], []
    for side, top in ((-1, left), (1, right)):
        out = np.array([side * unit, 0])
        foot = _along(study, side, 0.055) - 0.008 * down
        fold = bowed(top, 0.45 * top + 0.55 * low + 0.04 * out + 0.01 * down, low)
        level = min((low - study.trunk.nape)[1] / unit, 0.17)
        tip = np.array([low[0], study.trunk.nape[1]]) + 0.145 * out + (level + 0.05) * down
        join = fold[np.searchsorted(fold[:, 1], tip[1] - 0.055 * unit).clip(12, 23)]
        edge = np.vstack(
            [
                bowed(top, top + 0.025 * out + 0.005 * down, foot),
                bowed(foot, (foot + tip) / 2 + 0.025 * out, tip),
                bowed(tip, (tip + join) / 2 - 0.012 * down, join),
            ]
        )
        lines += [Line(fold, 0.85), Line(edge, 0.85)]
        wings.append(area(np.vstack([edge, fold[fold[:, 1] < join[1]][::-1]])))
    placket = through(np.array([low, low + 0.12 * down, low + 0.24 * down]))
    lines.append(Line(spread(placket, 12), 0.55, detail=1))
    return Neckline(skin, tuple(lines), wings[0].union(wings[1]))
