"""Where cloth gathers: the crease that runs up from the armpit, and the folds of a long sleeve."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from ...signing.masks_limbs import Limb
from ..curves import distances, length, points_at, resample
from ..curves import unit as direction
from ..figure import FOLD, Line
from ..pen import bowed, within

# In shoulder widths.
KNEE = 0.33  # down the upper arm, where its inner edge turns into the crease
_TOP = 0.05  # below the shoulder's centre, where the crease runs out
_LEAST = 0.13  # that reads as a crease and not as a tick
_ON_HAND = 0.19  # and above a hand, which would seem to hold it
_ROOM = 0.035  # between a fold's tip and any outline


def with_armpit(
    lines: Sequence[Line],
    limb: Limb,
    chest: BaseGeometry,
    forearms: BaseGeometry,
    hands: BaseGeometry,
    unit: float,
) -> tuple[list[Line], list[Line]]:
    """The upper arm's lines with its inner edge carried on over the chest, and a fold beside it."""
    shoulder, along = limb.joints[0], direction(limb.joints[1] - limb.joints[0])
    ends = [
        ((line.points[::way][-1] - shoulder) @ along, index, way)
        for index, line in enumerate(lines)
        for way in (1, -1)
        if (line.points[::way][-1] - shoulder) @ limb.normal(0) < -0.5 * limb.radii[0]
        and direction(line.points[::way][-4:][0] - line.points[::way][-1]) @ along > 0.8
        and shapely.dwithin(chest, shapely.Point(line.points[::way][-1]), 2.5)
    ]
    across = limb.outward * along[0] < -0.5  # such an arm hides its own armpit
    if not ends or across or along[1] < -0.2 or min(ends)[0] > (KNEE + 0.02) * unit:
        return list(lines), []
    _, index, way = min(ends)
    edge = lines[index].points[::way]
    knee, heading = edge[-1], direction(edge[-1] - edge[-4:][0])
    upright = np.angle(complex(0.12 * limb.outward, -1) / complex(*heading))
    turn = np.clip(1.15 * upright, -0.9, 0.9)
    reach = np.clip(knee[1] - shoulder[1] - _TOP * unit, _LEAST * unit, 0.27 * unit)
    crease = _stroke(knee, heading, reach, turn)
    at_knee, at_tip = shapely.distance(forearms, shapely.points(crease[[0, -1]]))
    if at_tip < 2 * _ROOM * unit < at_knee:
        crease = _stroke(knee, heading, reach, 0.2 * turn)  # or it would close the arm off
    edge, in_front = resample(np.vstack([edge, crease]), 1.5), forearms.union(hands)
    edge = _without_stub(edge, chest, hands, _ON_HAND * unit)
    edge = _without_stub(edge, chest, in_front, _LEAST * unit)
    left = [*lines[:index], *lines[index + 1 :]]
    left += [replace(lines[index], points=edge)] if len(edge) > 1 else []
    if limb.sleeve <= 1 or along[1] < 0.87 or limb.outward * along[0] < 0:
        return left, []
    root = knee - 0.06 * unit * heading
    fold = _stroke(root, heading, 0.9 * reach, 0.3 * limb.outward, 0.4 * turn + 0.25 * limb.outward)
    return left, [] if within(in_front, np.vstack([crease, fold])).any() else [_fold(fold)]


def _without_stub(
    edge: np.ndarray, chest: BaseGeometry, in_front: BaseGeometry, shortest: float
) -> np.ndarray:
    """Cut back to behind a hand or a forearm, as long as only a little shows beyond it."""
    hidden, places = within(in_front, edge), distances(edge)
    end = len(edge)
    for index in np.flatnonzero(hidden)[::-1]:
        shown = edge[index:end]
        if places[end - 1] - places[index] > shortest or not within(chest, shown[1:]).all():
            break
        end = index + 1
    return edge if end == len(edge) else edge[: end + 2]


def elbow_fold(
    outline: Sequence[Line], limb: Limb, sleeve: BaseGeometry, unit: float
) -> list[Line]:
    """One that arches over the upper `sleeve` from the line in the crook, if there is room."""
    _, elbow, wrist = limb.joints
    inner = sleeve.buffer(-_ROOM * unit, quad_segs=2)
    runs = [line.points[::way] for line in outline if line.weight >= 1 for way in (1, -1)]
    runs = [run for run in runs if within(inner, run[0]) and length(run) > 0.1 * unit]
    if not runs:
        return []
    seams = [line.points[0] for line in outline if line.weight < 1]
    cuff = seams[0] if seams else wrist
    crook = min(runs, key=lambda run: np.linalg.norm(run[0] - elbow))
    back = direction(elbow - wrist)
    away = np.sign(np.angle(complex(*(crook[0] - wrist)) / complex(*back)))
    for place in (0.22, 0.18, 0.14, 0.1):
        root = points_at(crook, np.array([place * unit]))[0]
        fold = _stroke(root, back, (place + 0.06) * unit, -0.85 * away, (0.98 - place) * away)
        on_sleeve = within(sleeve, root) and (root - cuff) @ back > _ROOM * unit
        if on_sleeve and within(inner, fold[len(fold) // 2 :]).all():
            return [_fold(fold)]
    return []


def _fold(points: np.ndarray) -> Line:
    return Line(points, FOLD, detail=2)


def _stroke(
    start: np.ndarray, heading: np.ndarray, reach: float, turn: float, aside: float = 0.0
) -> np.ndarray:
    """A curve that sets off so many radians `aside` from its heading, and turns on its way."""
    legs = complex(*heading) * np.exp(1j * (aside + np.array([0, turn]))) * reach * (0.4, 0.6)
    pull, end = start + np.cumsum(np.column_stack([legs.real, legs.imag]), axis=0)
    return bowed(start, pull, end)
