"""Moving a mark off its path just far enough to be clear of fingers and face."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import cv2
import numpy as np
import shapely
from shapely.affinity import translate
from shapely.geometry.base import BaseGeometry

from ...signing.keyframe import CANVAS, KeyFrame
from ...signing.landmarks import ELBOW, EYE, MOUTH, NOSE, SHOULDER, SIDES
from ...signing.sign import Sign
from ..curves import circle, length, spread, unit
from ..poses import (
    Step,
    body_shift,
    face_area,
    face_centre,
    forearm_area,
    hand_area,
    has_hand,
    pen_scale,
    shoulder_width,
)
from ..readability import crowded, follows_on, keys_of, start_sides
from .arrows import HALO, SHAFT, mark_area
from .gestures import OUTLINE, SHORTEST, Gesture
from .mark import RINGS, Mark
from .touches import head_area, touches_hand

Flip = tuple[int, int]  # what turns one hand's way into the other's
MIRRORED, PARALLEL, STACKED = (-1, 1), (1, 1), (1, -1)
_CELL = 4  # canvas pixels
_GRID = CANVAS // _CELL
_TRIMS = ((0, 1), (0.12, 0.88), (0.2, 1), (0, 0.8), (0.22, 0.78))
_STAR_REACH = 0.2  # shoulder widths; any farther from the touch, a star would mislead


class Space:
    """The free room in one step's picture. Each mark placed in it takes up some."""

    def __init__(self, sign: Sign, step: Step, part: int) -> None:
        start, end = keys_of(sign, step)
        self.part, self.span, self.scale = part, shoulder_width(sign), pen_scale(sign)
        # With the poses side by side, the arrows lie on the start and a star on the end.
        alone = crowded(sign, step)
        self.apart, self.end = alone and not follows_on(sign, part), end
        self.key, unseen = (start, end) if self.apart else (end, start)
        hands = [[hand_area(self.key, side)] for side in SIDES]
        for side in () if alone else start_sides(sign, step):
            hands[side].append(translate(hand_area(start, side), *body_shift(start, end, side)))
        face = face_area(self.key)
        hair = translate(face.buffer(0.08 * self.span), 0, -0.09 * self.span)
        pit = self.key.pose[SHOULDER, :2].mean(axis=0)
        collar = shapely.LineString([face_centre(self.key), pit]).buffer(0.2 * self.span)
        self.own_hand = [_clearance(areas) for areas in hands]
        self.hands = _clearance(hands[0] + hands[1])
        self.marks: list[np.ndarray | None] = []
        forearms = [forearm_area(self.key, side) for side in SIDES]
        self.forearms = _clearance([arm.buffer(0.025 * self.span) for arm in forearms])
        self.limbs = [_clearance([*hands[side], forearms[side]]) for side in SIDES]
        self.star_hands = [
            shapely.union_all([hand_area(end, side), *hands[side][1:]]) for side in SIDES
        ]
        self.obstacles = [
            (_clearance(areas), weight)
            for areas, weight in (
                ([face], 3.0),
                ([hair, collar], 0.35),
                # Along an outline, a mark's halo would rub it out.
                ([_outlines(self.key)], 0.22),
                # These show if the user asks for the other layout.
                ([face_area(unseen)], 0.3),
                ([hand_area(unseen, side) for side in SIDES], 0.8 * self.apart),
            )
        ]

    def place(
        self, gestures: Sequence[tuple[int, Gesture]], flip: Flip = MIRRORED, crossing: bool = False
    ) -> list[Mark]:
        """Place one hand's gesture, or two hands' by offsets that `flip` turns into each other."""
        if flip == STACKED:  # their arms come from either side, so no one side is free for both
            return [mark for one in gestures for mark in self.place([one])]
        gestures = [(side, self._at_hand(side, gesture)) for side, gesture in gestures]
        reach = np.linspace(-0.8, 0.8, 49) * self.span
        offsets = np.stack(np.meshgrid(reach, reach), axis=-1).reshape(-1, 2)
        own = [offsets, offsets * flip]
        options = []
        for first, last in self._trims(gestures[0][1], crossing):
            curves = [spread(gesture.curve, 25, first, last) for _, gesture in gestures]
            cost: Any = sum(
                self._cost(gesture, side, curve, moves)
                for (side, gesture), curve, moves in zip(gestures, curves, own, strict=False)
            ) / len(gestures) + 0.75 * (1 - last + first)
            if crossing:
                cost = 2 * cost + self._short_of_crossing(curves, own[0] - own[1])
            elif len(gestures) == 2:
                cost = cost + self._crowding(curves, own[0] - own[1])
            options.append((cost.min(), int(cost.argmin()), first, last))
        _, best, first, last = min(options)
        return [
            self.take(gesture.kind, _controls(gesture, first, last) + moves[best], side)
            for (side, gesture), moves in zip(gestures, own, strict=False)
        ]

    def aim(self, side: int, gesture: Gesture, target: np.ndarray) -> Mark:
        """A straight arrow that points at `target`, turned as little as it must be to lie free."""
        size, way = length(gesture.curve), unit(gesture.curve[-1] - gesture.curve[0])
        gaps = np.linspace(0.06, 0.5, 12) * self.span
        options = []
        for turned in circle(np.zeros(2), 1, 24)[:-1]:
            curve = target + np.outer(np.linspace(-size, 0, 25), turned)
            cost = self._covering(gesture, curve, -np.outer(gaps, turned))
            cost += 1.5 * gaps / self.span + 0.45 * (1 - turned @ way)
            options.append((cost.min(), curve[[0, -1]] - gaps[cost.argmin()] * turned))
        return self.take(gesture.kind, min(options, key=lambda option: option[0])[1], side)

    def star(self, side: int, touch: np.ndarray) -> list[Mark]:
        """A star next to a touch; none if it would hide fingers or features."""
        rings = np.linspace(0.03, _STAR_REACH, 10) * self.span
        offsets = np.vstack([circle(np.zeros(2), radius, 24) for radius in rings])
        features = shapely.multipoints(self.end.pose[[NOSE, *EYE, *MOUTH], :2]).convex_hull
        kept = [*self.star_hands, features.buffer(0.05 * self.span)]
        kept.append(translate(kept[-1], 0, -0.08 * self.span))  # the brows
        cells, radius = _cells(touch + offsets), (1.75 * SHAFT + 2) * self.scale
        hides = sum(
            np.clip(1 - clearance.take(cells) / radius, 0, 1)
            for clearance in (_clearance(kept), *(() if self.apart else self.marks))
            if clearance is not None
        )
        # It belongs in the nook between the two that touch, not on the far side of either.
        touched = kept[1 - side] if touches_hand(self.end, side) else head_area(self.end)
        places = shapely.points(touch + offsets)
        astray = np.maximum(*(shapely.distance(area, places) for area in (kept[side], touched)))
        cost = 1.5 * hides + np.linalg.norm(offsets, axis=1) / self.span + (astray > 1.8 * radius)
        best = int(cost.argmin())
        return [self.take("contact", touch + offsets[[best]], side)] if cost[best] < 0.5 else []

    def take(self, kind: str, points: np.ndarray, side: int) -> Mark:
        """The mark at these very points, or as near as the canvas allows."""
        inside = np.clip(points, 2 * SHAFT, CANVAS - 2 * SHAFT)
        mark = Mark(kind, tuple(map(tuple, inside.tolist())), self.part, int(side))
        self.marks.append(_clearance([mark_area(mark, SHAFT * self.scale)]))
        return mark

    def _at_hand(self, side: int, gesture: Gesture) -> Gesture:
        """A small ring belongs where its hand is drawn, whichever point of the lap that is."""
        small = np.ptp(gesture.curve, axis=0).max() < 0.75 * self.span
        if gesture.kind not in RINGS or gesture.shared or not (small and has_hand(self.key, side)):
            return gesture
        shift = self.key.hands[side, :, :2].mean(axis=0) - gesture.curve.mean(axis=0)
        return replace(gesture, curve=gesture.curve + shift)

    def _trims(self, gesture: Gesture, crossing: bool) -> list[tuple[float, float]]:
        """A long arrow may give up its ends to fit between the start and the end hand."""
        if gesture.shared or gesture.kind not in ("arrow", "toward", "away", "double", "both_ways"):
            return [(0, 1)]
        least = 1.4 * SHORTEST * self.span / length(gesture.curve)
        trims = ((0, 1), (0.2, 1)) if crossing else _TRIMS
        if gesture.nodes == OUTLINE:  # every side of a traced shape counts
            trims = ((0, 1), (0.06, 1))
        return [(a, b) for a, b in trims if b - a == 1 or b - a > least]

    def _covering(self, gesture: Gesture, curve: np.ndarray, offsets: np.ndarray) -> np.ndarray:
        """The cost of what the mark would hide, and of leaving the canvas."""
        kind = gesture.kind
        radii: np.ndarray = np.full(len(curve), 0.6 if kind in ("arrow", *RINGS) else 1.0)
        from_tip = np.linspace(length(curve), 0, len(curve)) / (SHAFT * self.scale)
        radii[(from_tip > 1) & (from_tip < (7 if "double" in kind else 4))] = 1.7
        if kind == "both_ways":
            radii = np.maximum(radii, radii[::-1])
        radii = (radii * SHAFT + HALO + 3) * self.scale
        cells = _cells(curve.astype(np.float32) + offsets[:, None].astype(np.float32))
        cost = np.zeros(len(offsets))
        taken = ((mark, 3.0) for mark in self.marks)
        # On one arm, a shared mark would seem to be that arm's alone.
        limbs = (self.hands, 4.0), (self.forearms, 0.8 if gesture.shared else 0.55)
        for clearance, weight in (*limbs, *self.obstacles, *taken):
            if clearance is not None and weight:
                overlap = np.clip(1 - clearance.take(cells) / radii, 0, 1)
                cost += weight * (0.5 * overlap.max(axis=1) + overlap.mean(axis=1))
        low, high = curve.min(axis=0) + offsets, curve.max(axis=0) + offsets
        beyond = np.maximum(3 * SHAFT - low, high - (CANVAS - 3 * SHAFT)).clip(0).sum(axis=1)
        return cost + beyond / SHAFT

    def _cost(
        self, gesture: Gesture, side: int, curve: np.ndarray, offsets: np.ndarray
    ) -> np.ndarray:
        cost = self._covering(gesture, curve, offsets)
        own_hand = self.hands if gesture.shared else self.own_hand[side]
        if own_hand is not None:  # far from its hand, a mark could be taken for another place
            gap = own_hand.take(_cells(curve[::2] + offsets[:, None])) / self.span
            cost += 3 * (gap.min(axis=1) - 0.12).clip(0) + 0.3 * gap.mean(axis=1)
        own, other = self.limbs[side], self.limbs[1 - side]
        if not gesture.shared and own is not None and other is not None:
            cells = _cells(curve[::2] + offsets[:, None])  # or it would be read as the other hand's
            cost += 4 * ((own.take(cells) - other.take(cells)).mean(axis=1) / self.span).clip(0)
        away = np.linalg.norm(offsets, axis=1) / self.span
        if gesture.kind in RINGS:
            return cost + 1.5 * away + away**2
        # Beside its path a mark keeps its meaning; ahead of it or behind, less so.
        ahead = offsets @ unit(curve[-1] - curve[0])
        if gesture.kind == "arrow":  # well behind, it would point at where the hand starts
            cost += 4 * (-ahead / length(curve) - 0.35).clip(0)
        return cost + away + 0.8 * away**2 + 1.1 * np.abs(ahead) / self.span

    def _short_of_crossing(self, curves: Sequence[np.ndarray], apart: np.ndarray) -> np.ndarray:
        """The cost of two arrows whose heads have not passed each other by a clear margin."""
        before, after = (curves[0] - curves[1])[[0, -1], 0]
        return 8 * (0.55 + (after + apart[:, 0]) * np.sign(before) / self.span).clip(0)

    def _crowding(self, curves: Sequence[np.ndarray], apart: np.ndarray) -> np.ndarray:
        """The cost of two marks touching, or changing sides, when moved `apart`."""
        shifts, back = np.unique(apart @ (1, 1j), return_inverse=True)
        between = (curves[0][:, None] - curves[1]).reshape(-1, 2) @ (1, 1j)
        gaps = np.abs(between + shifts[:, None]).min(axis=1)
        order = between.mean()
        swapped = ((order + shifts) * order.conjugate()).real < 0
        return (4 * np.clip(1 - gaps / (4.5 * SHAFT * self.scale), 0, 1) + 2 * swapped)[back]


def _outlines(key: KeyFrame) -> BaseGeometry:
    """Roughly where the lines of the upper arms, the shoulders and the flanks run."""
    span, pose = key.shoulder_width, key.pose[:, :2]
    arms = shapely.multilinestrings([pose[[SHOULDER[side], ELBOW[side]]] for side in SIDES])
    pit = pose[SHOULDER, :].mean(axis=0)
    edges = []
    for shoulder in pose[SHOULDER, :]:
        flank = pit + 0.8 * (shoulder - pit)
        edges.append([pit - (0, 0.25 * span), shoulder - (0, 0.08 * span)])
        edges.append(flank + np.outer((0.45, 1.3), (0, span)))
    lines = shapely.multilinestrings(edges).buffer(0.02 * span, quad_segs=1)
    return shapely.geometrycollections([arms.buffer(0.13 * span, quad_segs=3), lines])


def _cells(points: np.ndarray) -> np.ndarray:
    cells = np.clip(points / _CELL, 0, _GRID - 1).astype(np.intp)
    return cells[..., 1] * _GRID + cells[..., 0]


def _controls(gesture: Gesture, first: float, last: float) -> np.ndarray:
    if gesture.kind in RINGS:
        every = (len(gesture.curve) - 1) // gesture.nodes
        return gesture.curve[every::every]
    return spread(gesture.curve, gesture.nodes, first, last)


def _clearance(areas: Sequence[BaseGeometry]) -> np.ndarray | None:
    """For each cell of the canvas, the distance to the nearest of the areas."""
    free = np.ones((_GRID, _GRID), np.uint8)
    for polygon in shapely.get_parts(shapely.get_parts(areas)):
        if not polygon.is_empty:
            corners = np.asarray(polygon.exterior.coords) / _CELL
            cv2.fillPoly(free, [corners.astype(np.int32)], 0)
    return None if free.all() else _CELL * cv2.distanceTransform(free, cv2.DIST_L2, 3).ravel()
