"""Moving a mark off its path just far enough to be clear of fingers and face."""

from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np
import shapely
from shapely.affinity import translate
from shapely.geometry.base import BaseGeometry

from ..signing.keyframe import CANVAS
from ..signing.landmarks import SHOULDER, SIDES
from ..signing.sign import Sign
from .arrows import HALO, SHAFT, mark_area
from .curves import length, spread, unit
from .gestures import SHORTEST, Gesture
from .marks import RINGS, Mark
from .poses import (
    Step,
    body_shift,
    face_area,
    face_centre,
    forearm_area,
    hand_area,
    pen_scale,
    shoulder_width,
)
from .readability import keys_of, start_shift, start_sides

_CELL = 4  # canvas pixels
_GRID = CANVAS // _CELL
_TRIMS = ((0, 1), (0.12, 0.88), (0.2, 1), (0, 0.8), (0.22, 0.78))


class Space:
    """The free room in one step's picture. Each mark placed in it takes up some."""

    def __init__(self, sign: Sign, step: Step, part: int) -> None:
        start, end = keys_of(sign, step)
        self.part, self.span, self.scale = part, shoulder_width(sign), pen_scale(sign)
        hands = [[hand_area(end, side)] for side in SIDES]
        aside = []
        for side in start_sides(sign, step):
            area = hand_area(start, side)
            hands[side] += [area, translate(area, *body_shift(start, end, side))]
            aside.append(translate(area, *start_shift(sign, step, side)))
        face = face_area(end)
        hair = translate(face.buffer(0.08 * self.span), 0, -0.09 * self.span)
        forearms = [forearm_area(end, side) for side in SIDES]
        pit = end.pose[SHOULDER, :2].mean(axis=0)
        collar = shapely.LineString([face_centre(end), pit]).buffer(0.2 * self.span)
        self.own_hand = [_clearance(areas) for areas in hands]
        self.obstacles = [
            (_clearance(areas), weight)
            for areas, weight in (
                (hands[0] + hands[1], 4.0),
                ([face], 2.2),
                ([face_area(start)], 0.8),  # the one that shows when the poses are side by side
                (aside, 0.5),
                ([hair, collar], 0.3),
                (forearms, 0.2),
            )
        ]

    def place(self, gestures: Sequence[tuple[int, Gesture]]) -> list[Mark]:
        """Place one hand's gesture, or two hands' by mirrored offsets."""
        reach = np.linspace(-0.8, 0.8, 49) * self.span
        offsets = np.stack(np.meshgrid(reach, reach), axis=-1).reshape(-1, 2)
        own = [offsets, offsets * (-1, 1)]
        options = []
        for first, last in self._trims(gestures[0][1]):
            curves = [spread(gesture.curve, 25, first, last) for _, gesture in gestures]
            cost: Any = sum(
                self._cost(gesture.kind, side, curve, moves)
                for (side, gesture), curve, moves in zip(gestures, curves, own, strict=False)
            ) / len(gestures) + 0.75 * (1 - last + first)
            if len(gestures) == 2:
                cost = cost + self._crowding(curves, own[0] - own[1])
            options.append((cost.min(), int(cost.argmin()), first, last))
        _, best, first, last = min(options)
        return [
            self.take(gesture.kind, _controls(gesture, first, last) + moves[best], side)
            for (side, gesture), moves in zip(gestures, own, strict=False)
        ]

    def take(self, kind: str, points: np.ndarray, side: int) -> Mark:
        """The mark at these very points, or as near as the canvas allows."""
        inside = np.clip(points, 2 * SHAFT, CANVAS - 2 * SHAFT)
        mark = Mark(kind, tuple(map(tuple, inside.tolist())), self.part, int(side))
        self.obstacles.append((_clearance([mark_area(mark, SHAFT * self.scale)]), 3.0))
        return mark

    def _trims(self, gesture: Gesture) -> list[tuple[float, float]]:
        """A long arrow may give up its ends to fit between the start and the end hand."""
        if gesture.kind not in ("arrow", "toward", "away", "double", "both_ways"):
            return [(0, 1)]
        least = 1.4 * SHORTEST * self.span / length(gesture.curve)
        return [(a, b) for a, b in _TRIMS if b - a == 1 or b - a > least]

    def _cost(self, kind: str, side: int, curve: np.ndarray, offsets: np.ndarray) -> np.ndarray:
        radii: np.ndarray = np.full(len(curve), 0.7 if kind in ("arrow", *RINGS) else 1.2)
        from_tip = np.linspace(length(curve), 0, len(curve)) / (SHAFT * self.scale)
        radii[(from_tip > 1) & (from_tip < (7 if "double" in kind else 4))] = 1.7
        if kind == "contact":
            radii[:] = 1.6
        radii = (radii * SHAFT + HALO + 3) * self.scale
        points = curve.astype(np.float32) + offsets[:, None].astype(np.float32)
        cells = np.clip(points / _CELL, 0, _GRID - 1).astype(np.intp)
        cells = cells[..., 1] * _GRID + cells[..., 0]
        cost = np.zeros(len(offsets))
        for clearance, weight in self.obstacles:
            if clearance is not None:
                overlap = np.clip(1 - clearance.take(cells) / radii, 0, 1)
                cost += weight * (0.5 * overlap.max(axis=1) + overlap.mean(axis=1))
        own_hand = self.own_hand[side]
        if own_hand is not None:  # far from its hand, a mark could be taken for another place
            cost += 3 * (own_hand.take(cells).min(axis=1) / self.span - 0.16).clip(0)
        low, high = curve.min(axis=0) + offsets, curve.max(axis=0) + offsets
        beyond = np.maximum(3 * SHAFT - low, high - (CANVAS - 3 * SHAFT)).clip(0).sum(axis=1)
        # Beside its path a mark keeps its meaning; ahead of it or behind, less so.
        along = np.abs(offsets @ unit(curve[-1] - curve[0]))
        away = np.linalg.norm(offsets, axis=1) / self.span
        return cost + beyond / SHAFT + away + 0.8 * away**2 + 1.1 * along / self.span

    def _crowding(self, curves: Sequence[np.ndarray], apart: np.ndarray) -> np.ndarray:
        """The cost of two marks touching, or changing sides, when moved `apart`."""
        shifts, back = np.unique(apart[:, 0], return_inverse=True)
        between = (curves[0][:, None] - curves[1]).reshape(-1, 2)
        gaps = np.hypot(between[:, 0] + shifts[:, None], between[:, 1]).min(axis=1)
        order = between[:, 0].mean()
        swapped = (order + shifts) * order < 0
        return (4 * np.clip(1 - gaps / (4.5 * SHAFT * self.scale), 0, 1) + 2 * swapped)[back]


def _controls(gesture: Gesture, first: float, last: float) -> np.ndarray:
    if gesture.kind in RINGS:
        every = (len(gesture.curve) - 1) // gesture.nodes
        return gesture.curve[every::every]
    return spread(gesture.curve, gesture.nodes, first, last)


def _clearance(areas: Sequence[BaseGeometry]) -> np.ndarray | None:
    """For each cell of the canvas, the distance to the nearest of the areas."""
    free = np.ones((_GRID, _GRID), np.uint8)
    for polygon in shapely.get_parts(areas):
        if not polygon.is_empty:
            corners = np.asarray(polygon.exterior.coords) / _CELL
            cv2.fillPoly(free, [corners.astype(np.int32)], 0)
    return None if free.all() else _CELL * cv2.distanceTransform(free, cv2.DIST_L2, 3).ravel()
