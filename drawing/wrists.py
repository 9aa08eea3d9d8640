"""Joining a forearm's outline to its hand's, which were fitted apart and rarely meet."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from ..signing.landmarks import SIDE_NAMES
from .curves import distances, perpendicular, unit
from .figure import Figure, Part
from .hidden import outside, sampled, visible_runs

# Canvas pixels, which are also the points of a sampled line.
_REACH = 26.0  # between two ends that are meant as one line
_BLEND = 70  # the length of forearm over which the step is smoothed away
_OUTLINE = 24  # a shorter line is a crease or a nail
End = tuple[int, int]  # a line's index, with 1 for its first point or -1 for its last


def joined_at_wrists(figure: Figure, scale: float) -> Figure:
    parts = list(figure.parts)
    for side in SIDE_NAMES:
        hands = [part for part in parts if part.name == f"{side} hand"]
        arms = [index for index, part in enumerate(parts) if part.name == f"{side} arm"]
        if hands and arms:
            parts[arms[-1]] = _joined(parts[arms[-1]], hands[0], scale)
    return replace(figure, parts=tuple(parts))


def _joined(forearm: Part, hand: Part, scale: float) -> Part:
    """The forearm, with each loose end that runs on into a line of the hand bent onto it."""
    cover = hand.silhouette.buffer(-0.6, quad_segs=2)
    lines = [
        replace(line, points=run, closed=False)
        for line, points in ((line, sampled(line)) for line in forearm.lines)
        for run in visible_runs(points, outside(points, cover), 4)
    ]
    of_hand = [sampled(line) for line in hand.lines if line.detail == 0]
    silhouette, regions = forearm.silhouette, forearm.regions
    pairs = _pairs([line.points for line in lines], of_hand, _REACH * scale)
    for (index, way), (target, target_way) in pairs:
        old = lines[index].points[::way]
        along = distances(old)
        share = np.clip(1 - along / min(_BLEND * scale, along[-1]), 0, 1)[:, None]
        new = old + share**2 * (3 - 2 * share) * (of_hand[target][::target_way][0] - old[0])
        lines[index] = replace(lines[index], points=new[::way])
        swept = shapely.make_valid(shapely.Polygon([*old[:_BLEND], *new[:_BLEND][::-1]]))
        grows = swept.intersection(forearm.silhouette).area < swept.area / 2
        swept = swept.buffer(0.4, quad_segs=1)
        silhouette = _changed(silhouette, swept, grows)
        regions = tuple(
            replace(region, shape=_changed(region.shape, swept, grows))
            if region.shape.distance(shapely.Point(old[0])) < 2
            else region
            for region in regions
        )
    return Part(forearm.name, silhouette, tuple(lines), regions)


def _changed(area: BaseGeometry, swept: BaseGeometry, grows: bool) -> BaseGeometry:
    return area.union(swept) if grows else area.difference(swept)


def _pairs(
    arm: Sequence[np.ndarray], hand: Sequence[np.ndarray], reach: float
) -> list[tuple[End, End]]:
    """Ends that continue one another, the closest first, each used once."""
    found = []
    for of_arm, of_hand in product(_loose_ends(arm), _loose_ends(hand)):
        before, after = arm[of_arm[0]][:: of_arm[1]], hand[of_hand[0]][:: of_hand[1]]
        onward, step = unit(before[0] - before[12]), after[0] - before[0]
        miss = np.hypot(0.7 * step @ onward, 1.3 * step @ perpendicular(onward))
        if miss < reach and onward @ unit(after[12] - after[0]) > 0.3:
            found.append((miss, of_arm, of_hand))
    pairs: dict[End, End] = {}
    for _, of_arm, of_hand in sorted(found):
        if of_arm not in pairs and of_hand not in pairs.values():
            pairs[of_arm] = of_hand
    return list(pairs.items())


def _loose_ends(lines: Sequence[np.ndarray]) -> list[End]:
    ends = []
    for index, line in enumerate(lines):
        if len(line) < _OUTLINE or np.allclose(line[0], line[-1], atol=1.5):
            continue
        others = np.vstack([np.full((1, 2), np.inf), *lines[:index], *lines[index + 1 :]])
        ends += [
            (index, way) for way in (1, -1) if np.hypot(*(others - line[::way][0]).T).min() > 2
        ]
    return ends
