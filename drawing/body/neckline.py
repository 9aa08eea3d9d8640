"""The garment's opening at the neck: crew, scoop, V, collar or roll neck."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
from shapely.geometry.base import BaseGeometry

from ...signing.masks_colour import colour_bins, to_lab
from ...signing.masks_shapes import ring
from ...signing.masks_survey import probe
from ..curves import points_at, resample
from ..figure import Line
from ..pen import area, bowed, kept, within
from .placket import has_placket
from .study import Study

SEAM, _STITCH = 0.68, 0.48  # weights: well below a hand's, so that a collar cannot be a finger
_ACROSS, _DOWN = np.linspace(-0.45, 0.45, 61), np.linspace(-0.15, 0.6, 51)
# In shoulder widths.
_TIP = 0.04  # how far above its lowest point the bare throat's width is taken
_POINTED, _ROUND = 0.12, 0.3  # that width in a V, and in a crew neck
_COLLAR = 0.07, 0.24  # for each, the least by which the cloth must stand up to be a collar
_STARTS = np.array([-0.07, -0.035, 0.0, 0.03, 0.07, 0.12, 0.18])
_TRIES = np.array(list(product(_STARTS, np.arange(0.03, 0.5, 0.025), (-0.025, 0, 0.025))))


@dataclass(frozen=True)
class Opening:
    """Lengths are shoulder widths."""

    start: float  # from the neck's base out along the shoulder, or up the neck if negative
    depth: float  # below the neck's base
    shape: float  # from about 1, a V, to about 2, a U
    shift: float  # of its lowest point, to the picture's right
    layered: bool = False  # whether a light shirt shows inside a darker top

    @property
    def has_collar(self) -> bool:
        """Only a collar climbs the sides of the neck and still leaves the throat bare."""
        return self.depth > 0.07 and self.start < 0


@dataclass(frozen=True, eq=False)
class Neckline:
    skin: BaseGeometry  # the bare neck and chest
    lines: tuple[Line, ...]
    collar: BaseGeometry | None = None  # it stands in front of the neck's and shoulders' outline
    stands: dict[int, np.ndarray] | None = None  # and is that outline, from neck to shoulder
    shirt: BaseGeometry | None = None  # what shows of one inside a top


def find_opening(studies: Sequence[Study]) -> Opening:
    """The opening that holds the most skin and the least cloth; a crew neck if in doubt."""
    studies = [replace(study, trunk=study.fitted) for study in studies]
    tips, clear = np.transpose([_throat(study) for study in studies])
    weights = clear**8 + 1e-6  # half a neckline, beside a hand, misleads
    best = np.flatnonzero(weights > 0.3 * weights.max())
    tip = np.median(tips[best])
    roundness = float(np.interp(tip, (_POINTED, _ROUND), (0, 1))) if clear.max() > 0.75 else 1.0
    shape = 1.1 + 1.1 * roundness
    usual = np.square((_TRIES - (0.02, 0.15, 0)) / (0.045, 0.06, 0.012)).sum(axis=1)
    skin = np.average([_skin_within(study, shape) for study in studies], axis=0, weights=weights)
    start, depth, shift = _TRIES[(skin - usual).argmax()].tolist()
    opening = Opening(start, depth, shape, shift)
    studies = [studies[i] for i in best]
    if depth > 0.25 and np.mean([_shirt_around(study, opening) for study in studies]) > 0.3:
        return replace(opening, layered=True)
    if start > 0.07 or depth < 0.07:
        return opening
    collar = depth < 0.36 and roundness < 0.75 and _is_collar(studies, depth, roundness)
    return replace(opening, start=-0.035 if collar else max(start, 0.0))


def _is_collar(studies: Sequence[Study], depth: float, roundness: float) -> bool:
    """Its wings meet in a point, so the rounder the throat, the higher they must stand."""
    rises = [rise for study in studies for rise in _cloth_beside_neck(study)]
    if rises and np.median(rises) > np.interp(roundness, (0, 0.4), _COLLAR):
        return True
    return has_placket(studies, depth)


def _throat(study: Study) -> tuple[float, float]:
    """How wide the skin is just above its lowest point, and the share in view round there."""
    seen, grid = study.seen, _chest_grid(study)[:, np.abs(_ACROSS) < 0.25]
    skin, clear = np.clip(probe(seen.skin, grid) + 0.5, 0, 1), probe(seen.clear, grid)
    # A hand counts as skin, or one that lies over the neckline would not be noticed.
    third = len(skin.T) // 3
    middle = np.sort(np.maximum(skin, 1 - clear)[:, third:-third], axis=1)[:, -2]
    row = int(np.cumsum(middle - 0.5).argmax())
    step = _DOWN[1] - _DOWN[0]
    lowest = _DOWN[row] + step * (middle[row : row + 2].sum() - 0.5)
    tip = np.interp(lowest - _TIP, _DOWN, skin.sum(axis=1) * (_ACROSS[1] - _ACROSS[0]))
    return float(tip), float(clear[: row + 3].mean())


def draw_neckline(study: Study, opening: Opening) -> Neckline:
    unit, trunk = study.seen.unit, study.trunk
    if opening.layered:
        return _shirt_under_top(study, opening)
    start, depth, shape = opening.start, opening.depth, opening.shape
    if opening.has_collar:
        start, depth, shape = -0.05, min(depth + 0.01, 0.26), 1.4
    elif depth < 0.12:
        shape = 2.2
    left, right = (_along(study, side, start) for side in (-1, 1))
    low = trunk.nape + depth * trunk.down + (opening.shift * unit, 0)
    low[0] += _forward(study, depth)
    low[1] = max(low[1], study.face.to_canvas(study.face.outline)[:, 1].max() + 0.045 * unit)
    low[1] = max(low[1], (left[1] + right[1]) / 2 + 0.16 * (right[0] - left[0]))
    edge = _opening(left, low, right, shape)
    above = (
        np.array([right, right, left, left])
        + np.array([(1, 0), (1, -20), (-1, -20), (-1, 0)]) * 0.05 * unit
    )
    skin = area(np.vstack([edge, above])).intersection(trunk.shape)
    if opening.has_collar:
        return _collar(study, skin, left, low, right)
    lines = [Line(edge, SEAM)]
    if start < 0.15:  # a ribbed band, or the taller one of a roll neck
        left, right = (_along(study, side, max(start, -0.03) + 0.042) for side in (-1, 1))
        low = low + (0.08 if start < 0 else 0.055 if shape < 1.3 else 0.042) * trunk.down
        lines.append(Line(_opening(left, low, right, shape), _STITCH, detail=1))
    return Neckline(skin, tuple(lines))


def _forward(study: Study, depth: float) -> float:
    """How far to the side the chest's midline shows, so far below the neck, on a turned body."""
    turn = study.key.turn
    return np.sin(turn.angle) * (0.14 + 0.3 * depth) * study.seen.unit if turn else 0.0


def _shirt_under_top(study: Study, opening: Opening) -> Neckline:
    shirt = draw_neckline(study, Opening(-0.035, 0.26, 1.4, opening.shift))
    left, right = (_along(study, side, 0.16) for side in (-1, 1))
    low = study.trunk.nape + np.clip(opening.depth + 0.04, 0.46, 0.5) * study.trunk.down
    low[0] += _forward(study, 0.3)
    edge = resample(_opening(left, low, right, 2.2), 2)
    top = kept(edge, ~within(shirt.collar, edge), 0.05 * study.seen.unit, SEAM)
    return replace(shirt, lines=(*shirt.lines, *top), shirt=area(edge))


def _shirt_around(study: Study, opening: Opening) -> float:
    """The share of the opening's border that is whiter than skin and unlike the clothes."""
    seen, skin = study.seen, draw_neckline(study, opening).skin
    grid = _chest_grid(study)[10:]
    border = within(skin.buffer(0.08 * seen.unit), grid) & ~within(skin, grid)
    border &= (probe(seen.clear, grid) > 0.9) & (probe(seen.depth, grid) > 0.02)
    lab, tone = probe(seen.lab, grid), to_lab(np.array([[seen.skin_colour]], np.uint8))[0, 0]
    white = (lab[..., 0] > max(tone[0], 55)) & (0.6 * np.hypot(*tone[1:]) > np.hypot(*lab.T[1:]).T)
    white &= seen.cloth_density[colour_bins(lab)] < 2e-3
    return float((white & border).sum() / max(border.sum(), 40))


def _cloth_beside_neck(study: Study) -> list[float]:
    """On each side that is in view: how far the clothes stand above the shoulder there."""
    seen, rises = study.seen, []
    xs, ys = np.array([-0.015, 0, 0.015, 0.03, 0.09]), np.linspace(-0.15, 0.17, 65)
    for side, half in study.trunk.halves.items():
        grid = half.neck[-1] + np.stack(np.meshgrid(side * xs, ys), axis=-1) * seen.unit
        if probe(seen.clear, grid).mean() > 0.9:
            cloth = (probe(seen.depth, grid) > 0) & (probe(seen.skin, grid) < 0)
            heights = cloth.sum(axis=0) * (ys[1] - ys[0])
            rises.append(float(heights[:-1].max() - heights[-1]))
    return rises


def _chest_grid(study: Study) -> np.ndarray:
    axes = np.array([(study.seen.unit, 0), study.trunk.down])
    return study.trunk.nape + np.stack(np.meshgrid(_ACROSS, _DOWN), axis=-1) @ axes


def _along(study: Study, side: int, place: float) -> np.ndarray:
    """A point so many shoulder widths out along the shoulder, or up the neck if negative."""
    half = study.trunk.halves[side]
    if study.key.turn and place > 0:  # the shoulders are foreshortened
        place *= np.cos(study.key.turn.angle) ** 2
    curve = half.shoulder if place >= 0 else half.neck[::-1]
    return points_at(curve, np.array([abs(place) * study.seen.unit]))[0]


def _sag(across: np.ndarray, shape: float) -> np.ndarray:
    """The opening's depth, from 1 in the middle to 0 at either end."""
    return (1 - np.minimum(np.abs(across), 1) ** shape) ** (1 / (0.55 + 0.45 * shape))


def _opening(left: np.ndarray, low: np.ndarray, right: np.ndarray, shape: float) -> np.ndarray:
    across = np.sin(np.linspace(-np.pi / 2, np.pi / 2, 61))[:, None]
    middle = (left + right) / 2
    return middle + across * (right - middle) + _sag(across, shape) * (low - middle)


def _skin_within(study: Study, shape: float) -> np.ndarray:
    seen, trunk = study.seen, study.trunk
    xs, ys, grid = _ACROSS, _DOWN, _chest_grid(study)
    shown = within(trunk.shape, grid) & ~within(
        area(study.face.to_canvas(study.face.outline)), grid
    )
    shown &= probe(seen.depth, grid) > 0
    gains = np.cumsum(probe(seen.skin, grid) * probe(seen.clear, grid) * shown, axis=0)

    ends = np.array([[_along(study, side, start) for side in (-1, 1)] for start in _STARTS])
    ends = (ends - trunk.nape) / seen.unit
    which, (depth, shift) = np.searchsorted(_STARTS, _TRIES[:, 0]), _TRIES.T[1:, :, None]
    left, right = ends[which, 0], ends[which, 1]
    across = (xs - shift) / np.where(xs < shift, shift - left[:, :1], right[:, :1] - shift)
    level = np.where(xs < shift, left[:, 1:], right[:, 1:])
    edge = np.where(np.abs(across) < 1, level + _sag(across, shape) * (depth - level), ys[0])
    rows = np.clip(np.round((edge - ys[0]) / (ys[1] - ys[0])), 0, len(ys) - 1).astype(int)
    return gains[rows, np.arange(len(xs))].sum(axis=1)


def _collar(
    study: Study, skin: BaseGeometry, left: np.ndarray, low: np.ndarray, right: np.ndarray
) -> Neckline:
    unit, down = study.seen.unit, study.trunk.down
    lines, wings, stands = [], [], {}
    for side, top in ((-1, left), (1, right)):
        out = np.array([side * unit, 0])
        foot = _along(study, side, 0.075) - 0.008 * down
        fold = bowed(top, 0.42 * top + 0.58 * low + 0.045 * out + 0.012 * down, low)
        level = min((low - study.trunk.nape)[1] / unit, 0.19)
        join = fold[min(np.searchsorted(fold[:, 1], study.trunk.nape[1] + level * unit), 23)]
        tip = np.array([0.6 * low[0] + 0.4 * top[0], join[1]]) + 0.1 * out + 0.085 * down
        stands[side] = bowed(top, top + 0.03 * out + 0.008 * down, foot)
        edge = np.vstack(
            [
                bowed(foot, 0.6 * foot + 0.4 * tip + 0.022 * out, tip),
                bowed(tip, (tip + join) / 2 - 0.016 * down, join),
            ]
        )
        lines += [Line(fold, SEAM), Line(edge, SEAM)]
        wings.append(area(np.vstack([stands[side], edge, fold[fold[:, 1] < join[1]][::-1]])))
    lines.append(Line(np.linspace(low, low + 0.24 * down, 12), _STITCH, detail=1))
    for drop in (0.08, 0.18):
        button = ring(low + drop * down + (0.03 * unit, 0), 0.011 * unit)
        lines.append(Line(button, 0.4, closed=True, detail=2))
    return Neckline(skin, tuple(lines), wings[0].union(wings[1]), stands)
