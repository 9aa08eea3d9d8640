"""The outline of neck, shoulders and torso, fitted to the silhouette wherever that shows it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

import numpy as np
from shapely.geometry.base import BaseGeometry

from ...signing.keyframe import CANVAS, KeyFrame
from ...signing.masks_limbs import Limb
from ...signing.masks_shapes import body_axes
from ...signing.masks_survey import Survey, probe
from ..curves import resample, through
from ..curves import unit as direction
from ..head.mesh import Face
from ..pen import area, bowed, eased, ellipse, within, wrapped

_WAIST = 1.34  # shoulder widths below the shoulders
_SLOPE, _LIFT = 0.28, 0.05  # a shoulder's least slope, and the most that the neck gives up for it
_SWELL = 14.0  # degrees by which the upper arm's outer edge sets off wide of its bone
_LEVELS = np.array([0.1, 0.5, 0.95, 1.6])  # down the torso, where its half-widths are fitted
_WIDTHS = np.array([0.47, 0.45, 0.425, 0.47])


@dataclass(frozen=True, eq=False)
class Half:
    """One side of the trunk, as curves from the top down."""

    neck: np.ndarray  # from behind the jaw to the neck's base
    shoulder: np.ndarray  # from there onto the ball of the shoulder
    flank: np.ndarray  # from inside that ball to below the waist


@dataclass(frozen=True, eq=False)
class Trunk:
    halves: dict[int, Half]  # -1 is the picture's left, 1 its right
    down: np.ndarray  # a shoulder width along the spine
    bottom: float  # the level at which the drawing ends

    @cached_property
    def shape(self) -> BaseGeometry:
        left, right = (np.vstack([h.neck, h.shoulder, h.flank]) for h in self.halves.values())
        return area(np.vstack([left, right[::-1]]))

    @property
    def nape(self) -> np.ndarray:
        """Midway between the two sides of the neck's base."""
        return (self.halves[-1].neck[-1] + self.halves[1].neck[-1]) / 2


def fit_trunk(key: KeyFrame, seen: Survey, limbs: tuple[Limb, Limb], face: Face) -> Trunk:
    centre, across, down = body_axes(key)
    left, right = sorted(limbs, key=lambda limb: limb.outward)
    by_side = {-1: left, 1: right}
    necks = _necks(seen, by_side, face, down)
    flanks = _flanks(seen, by_side, centre, across, down)
    halves = {}
    for side, limb in by_side.items():
        shoulder = _shoulder(necks[side][-1], limb, side)
        neck, shoulder = _filleted(necks[side], shoulder, 0.09 * seen.unit)
        halves[side] = Half(neck, shoulder, flanks[side])
    return Trunk(halves, down, min(centre[1] + _WAIST * seen.unit, CANVAS - 6.0))


def slighter(trunk: Trunk, limbs: Sequence[Limb], unit: float) -> Trunk:
    """On the shoulders of other limbs, and with a narrower neck, since a line broadens it."""
    halves = {}
    for side, limb in zip((-1, 1), sorted(limbs, key=lambda limb: limb.outward), strict=True):
        neck = trunk.halves[side].neck - (side * 0.01 * unit, 0)
        hanging = max(direction(limb.joints[1] - limb.joints[0])[1], 0)
        # A level shoulder would meet the neck in a square corner, so it starts higher up.
        run, fall = (limb.joints[0] - (0, limb.radii[0]) - neck[-1]) * (side, 1)
        lift = np.clip(_SLOPE * run - fall, 0, min(_LIFT * unit, 0.3 * np.ptp(neck[:, 1])))
        neck = neck - np.outer(np.linspace(0, 1, len(neck)), (0, lift))
        shoulder = _shoulder(neck[-1], limb, side, 12 * hanging**3)
        neck, shoulder = _filleted(neck, shoulder, 0.07 * unit + 1.6 * lift)
        halves[side] = Half(neck, shoulder, trunk.halves[side].flank)
    return replace(trunk, halves=halves)


def _filleted(neck: np.ndarray, shoulder: np.ndarray, reach: float) -> list[np.ndarray]:
    """Both again, running into one another in a curve."""
    neck = resample(neck, 2)
    points = np.vstack([neck, resample(shoulder, 2)[1:]])
    share = np.clip(2 - 2 * np.linalg.norm(points - neck[-1], axis=1) / reach, 0, 1)
    points += share[:, None] * (eased(points, reach / 6) - points)
    return [points[: len(neck)], points[len(neck) - 1 :]]


def _shoulder(start: np.ndarray, limb: Limb, side: int, rounding: float = 0.0) -> np.ndarray:
    """A slope that meets the ball at a tangent, and follows it as far as the arm leaves it free.

    With some degrees of `rounding`, it curves down and meets the ball further round.
    """
    ball, radius = limb.joints[0], limb.radii[0]
    away = (start - ball) * (side, -1)
    distance = max(float(np.linalg.norm(away)), 1.02 * radius)
    touch = np.degrees(np.arctan2(away[0], away[1]) + np.arccos(radius / distance))
    # Steeper than the arm sets off, it would dip between shoulder and sleeve.
    onward = np.degrees(np.arctan2(*((limb.joints[1] - ball) * (side, 1))[::-1])) - _SWELL
    touch = float(np.clip(np.clip(onward, touch + 2, touch + 9 + rounding), -5, 58))
    up, out = np.array([0, -radius]), np.array([side * radius, 0])
    arc = ellipse(ball, up, out, touch, touch + 20 - rounding)
    reach = np.linalg.norm(arc[0] - start)
    pull = (
        arc[0] - (0.3 + 0.008 * rounding) * reach * direction(arc[1] - arc[0]) + (0, 0.012 * reach)
    )
    return np.vstack([bowed(start, pull, arc[0])[:-1], arc])


def _necks(
    seen: Survey, limbs: dict[int, Limb], face: Face, down: np.ndarray
) -> dict[int, np.ndarray]:
    cm, unit = face.centimetre, seen.unit
    top = face.to_canvas(face.place((0, 5.0, 2.5)))[0]
    crests = {side: limb.joints[0] - (0, limb.radii[0]) for side, limb in limbs.items()}
    middle = (crests[-1] + crests[1]) / 2
    tilt = np.clip((crests[1] - crests[-1])[1] / unit, -0.4, 0.4)
    across = np.array([1, 0.5 * tilt]) / np.hypot(1, 0.5 * tilt)
    lowest = face.to_canvas(face.place((0, 7.5, 1.0)))[0, 1]

    def base(rise: np.ndarray) -> np.ndarray:
        point = middle - rise[..., None] * down
        x = 0.35 * point[..., 0] + 0.65 * top[0]
        return np.stack([x, np.maximum(point[..., 1], lowest)], axis=-1)

    tries = np.array(list(product(np.linspace(4.25, 6.25, 9), np.linspace(-1.2, 1.2, 7))))
    axis = top + np.linspace(0.45, 0.9, 6)[:, None] * (base(np.array(0.12)) - top)
    score = -(((tries[:, 0] - 5.0) / 0.7) ** 2) - (tries[:, 1] / 0.7) ** 2
    for side in limbs:
        points = axis + (side * tries[:, :1] + tries[:, 1:])[..., None] * cm * across
        step = side * 0.5 * cm * across
        edge = probe(seen.skin, points - step) - probe(seen.skin, points + step)
        score += (0.4 * edge * probe(seen.clear, points)).sum(axis=1)
    width, shift = tries[score.argmax()] * cm

    rises = np.linspace(0.06, 0.22, 12)
    feet = {s: base(rises) + (s * (width + 1.0 * cm) + shift) * across for s in limbs}
    score = -(((rises - 0.135) / 0.04) ** 2)
    for side, foot in feet.items():
        slope = foot[:, None] + np.linspace(0.25, 0.7, 6)[:, None] * (crests[side] - foot)[:, None]
        score += seen.on_silhouette(slope).sum(axis=1)
    necks = {}
    for side in limbs:
        start, foot = top + (side * (width + 0.2 * cm) + shift) * across, feet[side][score.argmax()]
        pull = start + 0.86 * (foot - start) - side * 1.3 * cm * across
        necks[side] = bowed(start, pull, foot)
    return necks


def _flanks(
    seen: Survey, limbs: dict[int, Limb], centre: np.ndarray, across: np.ndarray, down: np.ndarray
) -> dict[int, np.ndarray]:
    """Both sides at once: where an arm hides one, it is shaped like the other."""
    unit = seen.unit
    right = np.array([down[1], -down[0]]) * (0.4 + 0.6 * np.linalg.norm(across) / unit)
    levels = np.linspace(0.3, 1.3, 16)
    steps = np.linspace(-0.08, 0.2, 12)
    tries = np.array(list(product(steps, steps)))
    blend = np.column_stack([np.interp(levels, _LEVELS[1:], w) for w in ((1, 0, 0), (0, 1, 1))])
    widths = np.interp(levels, _LEVELS, _WIDTHS) + tries @ blend.T
    scores = []
    for side, limb in limbs.items():
        points = centre + levels[:, None] * down + side * widths[..., None] * right
        free = ~within(wrapped(limb.shapes(0.04 * unit)[0]), points)
        score = seen.on_silhouette(points)
        score = np.where(free, score, np.minimum(score, 0)).sum(axis=1)
        scores.append(
            score - ((tries / 0.08) ** 2).sum(axis=1) - (np.diff(tries)[:, 0] / 0.05) ** 2
        )
    unlike = (((tries[:, None] - tries) / 0.08) ** 2).sum(axis=2)
    best = np.unravel_index(np.argmax(scores[0][:, None] + scores[1] - unlike), unlike.shape)
    flanks = {}
    for (side, limb), (chest, waist) in zip(limbs.items(), tries[list(best)], strict=True):
        half = _WIDTHS + np.array([chest, chest, waist, waist])
        points = centre + _LEVELS[:, None] * down + side * half[:, None] * right
        points[0] = limb.joints[0] + (0.15 * (points[1, 0] - limb.joints[0, 0]), 0)
        flanks[side] = resample(through(points), 3)
    return flanks
