"""Where two lines meet: no nick, no near miss and no overshoot.

Lines are sampled at each pixel. `ends` are (lines, 2): which first and last points may be moved.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations, product

import numpy as np
import shapely
from scipy.spatial.distance import cdist
from shapely.geometry.base import BaseGeometry

from .curves import resample, unit
from .pen import eased
from .strokes import PenLine

# In pen widths.
_BEND = 22.0  # the stretch over which a line is led into another
_SPLICE = 8.0  # and, on either side, that over which a joint is smoothed
_AHEAD, _ASIDE = 4.5, 3.4  # a line that stops this short of another was meant to meet it
_ONWARD = 2.6  # and on a hand


def bent(points: np.ndarray, target: np.ndarray, pen: float) -> np.ndarray:
    """The line, gently bent to end at `target`."""
    away = np.arange(len(points))[::-1]
    pull = np.clip(1 - away / min(_BEND * pen, max(away[0], 1)), 0, 1) ** 2
    return points + np.outer(pull, target - points[-1])


def spliced(lines: Sequence[PenLine], which: np.ndarray, pen: float) -> list[PenLine]:
    """Lines that carry one another on, as shoulder and arm do, made to run in one curve."""
    points, reach = [line.points for line in lines], int(_SPLICE * pen) + 3
    long = [i for i, run in enumerate(points) if which[i] and len(run) > reach + 3]
    for (one, other), (there, on) in product(combinations(long, 2), product((1, -1), repeat=2)):
        first, second = points[one][::there], points[other][::on]
        if lines[one].width != lines[other].width or math.dist(first[-1], second[0]) > reach:
            continue
        gaps = np.linalg.norm(first[-reach:] - second[0], axis=1)
        turn = unit(first[-1] - first[-reach:][0]) @ unit(second[:reach][-1] - second[0])
        if gaps.min() > 1.5 * pen or turn < 0.88:
            continue
        joint = len(first) - len(gaps) + int(gaps.argmin())
        both = np.vstack([first[:joint], second])
        near = np.clip(1.5 - np.abs(np.arange(len(both)) - joint) / reach, 0, 1)
        both += near[:, None] * (eased(both, reach / 3) - both)
        points[one] = resample(both[: joint + 1], 1.0)[::there]
        points[other] = resample(both[joint:], 1.0)[::on]
    return [replace(line, points=run) for line, run in zip(lines, points, strict=True)]


def met(lines: Sequence[PenLine], ends: np.ndarray, pen: float) -> list[PenLine]:
    """Ends cut back to a joint that they just overshoot, or led into a line that they just miss."""
    shapes = np.array([shapely.LineString(line.points) for line in lines])
    tips = np.array([line.points[[0, -1]] for line in lines])
    tree, result = shapely.STRtree(shapes), list(lines)
    for index, end in np.argwhere(ends):
        way = 1 if end else -1
        points = result[index].points[::way]
        near = tree.query(shapely.Point(points[-1]), "dwithin", _AHEAD * pen)
        near = [i for i in near if i != index and lines[i].colour == lines[index].colour]
        if not near or len(points) < _AHEAD * pen + 3:
            continue
        gaps = cdist(points[::-1][: int(_AHEAD * pen) + 1], tips[near].reshape(-1, 2)).min(axis=1)
        if gaps.min() < 0.8 * pen:
            points = points[: len(points) - gaps.argmin()]
        else:
            points = _led_into(points, shapely.multilinestrings(shapes[near]), pen)
        result[index] = replace(lines[index], points=points[::way])
    return result


def _led_into(points: np.ndarray, others: BaseGeometry, pen: float) -> np.ndarray:
    end, ahead = points[-1], unit(points[-1] - points[-3])
    hits = shapely.LineString([end, end + _AHEAD * pen * ahead]).intersection(others)
    target = np.array(shapely.shortest_line(hits or others, shapely.Point(end)).coords[0])
    if hits:
        return resample(np.vstack([points, target]), 1.0)
    leaving = others.distance(shapely.Point(points[-int(_SPLICE * pen + 1) :][0])) < pen
    if leaving or math.dist(target, end) > _ASIDE * pen or (target - end) @ ahead < -0.5 * pen:
        return points
    return bent(points, target, pen)


def run_on(points: np.ndarray, others: BaseGeometry, pen: float) -> np.ndarray:
    """A line carried straight on, at either end, to one that it stops just short of."""
    for _ in range(2):
        end, ahead = shapely.Point(points[-1]), unit(points[-1] - points[-5:][0])
        if 0.2 * pen < others.distance(end) < _ONWARD * pen:
            ray = shapely.LineString([points[-1], points[-1] + _ONWARD * pen * ahead])
            if hits := ray.intersection(others):
                target = shapely.shortest_line(hits, end).coords[0]
                points = resample(np.vstack([points, target]), 1.0)
        points = points[::-1]
    return points
