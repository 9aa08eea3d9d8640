"""What a mark would hide at each place of one step's picture, and where its hand really goes."""

from collections.abc import Sequence
from copy import copy
from functools import cache
from itertools import pairwise

import cv2
import numpy as np
import shapely
from shapely.affinity import translate
from shapely.geometry.base import BaseGeometry

from ...signing.keyframe import CANVAS, KeyFrame
from ...signing.landmarks import EAR, ELBOW, SHOULDER, SIDE_NAMES, SIDES
from ...signing.sign import Sign
from ..curves import length, spread
from ..figure import Figure
from ..poses import (
    body_shift,
    face_area,
    face_centre,
    features_area,
    forearm_area,
    hand_area,
    pen_scale,
    shoulder_width,
)
from ..readability import crowded, follows_on, keys_of, start_sides
from ..steps import Step
from ..view.course import course_of
from .arrows import HALO, SHAFT, mark_area
from .grid import CELL, GRID, cells, clearance, line_clearance, swept
from .mark import RINGS, Mark
from .paths import hand_frames

_ON_LINES, _ON_GUESSED = 0.6, 0.22  # the cost of lying on a figure's lines, and where they may run
_WIDTHS = np.array([0.6, 1.0, 1.7, 2.3], np.float32)  # in shafts: two shafts, and two heads


class Room:
    """The free room in one step's picture. Each mark placed in it takes up some."""

    def __init__(self, sign: Sign, step: Step, part: int, figures: Sequence[Figure] = ()) -> None:
        """Without the key frames' `figures`, the body's lines are guessed from its landmarks."""
        start, end = keys_of(sign, step)
        self.part, self.span, self.scale = part, shoulder_width(sign), pen_scale(sign)
        # With the poses side by side, the arrows lie on the start and most stars on the end.
        alone = crowded(sign, step)
        self.apart, self.end = alone and not follows_on(sign, part), end
        self.figures = figures
        self.key, unseen = (start, end) if self.apart else (end, start)
        starts = _start_hands(start, end)
        grey = () if alone else start_sides(sign, step)
        self._drawn_at_start = _drawn_hands(start, figures[step.start] if figures else None)
        drawn = _drawn_hands(end, figures[step.end] if figures else None)
        bold = self._drawn_at_start if self.apart else drawn
        hands = [[bold[s], *([starts[s]] if s in grey else [])] for s in SIDES]
        forearms = [forearm_area(self.key, side) for side in SIDES]
        self.star_hands = [shapely.union_all([drawn[side], *hands[side][1:]]) for side in SIDES]
        # Clearances by side, each worked out only if a mark asks for it.
        self.own_hand = cache(lambda side: clearance(hands[side]))
        self.hands = cache(lambda: clearance(hands[0] + hands[1]))
        self.limb = cache(lambda side: clearance([*hands[side], forearms[side]]))
        self._follow(sign, step, starts)
        self.marks: list[BaseGeometry] = []

        self.face = face = face_area(self.key)
        pit = self.key.pose[SHOULDER, :2].mean(axis=0)
        self.middle = pit[0]
        roots = self.key.pose[EAR, :2]
        tips = roots + 0.2 * (roots - roots.mean(axis=0))
        ears = [shapely.Point(tip).buffer(0.07 * self.span, 2) for tip in tips]
        collar = shapely.LineString([face_centre(self.key), pit]).buffer(0.2 * self.span)
        # A mark may cross the head where a hand does, but has no business there elsewhere.
        passed = [gaps for s in sign.movement.moving if (gaps := self.course(s)) is not None]
        astray = np.minimum(np.min(passed, axis=0) / (0.08 * self.span), 1) if passed else 1.0
        self._forearms = self._overlap([arm.buffer(0.025 * self.span) for arm in forearms])
        self._hidden = 0.55 * self._forearms
        for areas, weight in (
            (hands[0] + hands[1], 4.0),
            ([features_area(self.key).buffer(0.015 * self.span, 2)], 3.0),
            ([face], 1.2 + 0.4 * astray),
            (_hair(self.key, face, self.span), 0.45 + 0.4 * astray),
            ([collar], 0.35),
            ([_wrist(self.key, side, self.span) for side in SIDES], 0.9),
            ([_jaw(face, self.span), *ears], 1.1),
            # These show if the user asks for the other layout.
            ([features_area(unseen)], 0.3),
            ([hand_area(unseen, side) for side in SIDES], 0.25 * self.apart),
        ):
            self._hidden += weight * self._overlap(areas)
        # Along an outline, a mark's halo would rub it out.
        if figures:
            shown = figures[step.start if self.apart else step.end]
            self._hidden += _ON_LINES * self._nearness(line_clearance(shown))
        else:
            self._hidden += _ON_GUESSED * self._overlap([_outlines(self.key)])

    def along(self, sign: Sign, step: Step) -> "Room":
        """The same picture, for the marks of another stretch of the sign."""
        room = copy(self)
        room._follow(sign, step, _start_hands(*keys_of(sign, step)))
        return room

    def at_start(self) -> "Room":
        """Of poses side by side, the same picture for a star on the start."""
        room = copy(self)
        room.apart, room.end = False, self.key
        room.star_hands = self._drawn_at_start
        return room

    def _follow(self, sign: Sign, step: Step, starts: Sequence[BaseGeometry]) -> None:
        end = sign.keys[step.end]
        self.ends = cache(
            lambda side: [clearance([a]) for a in (starts[side], hand_area(end, side))]
        )
        self.turned = cache(lambda side: course_of(sign, step, side, self.key))
        self.course = cache(lambda side: swept(hand_frames(sign, step, side), self.turned(side)))

    def take(self, kind: str, points: np.ndarray, side: int) -> Mark:
        """The mark at these very points, or as near as the canvas allows."""
        inside = np.clip(points, 2 * SHAFT, CANVAS - 2 * SHAFT)
        mark = Mark(kind, tuple(map(tuple, inside.tolist())), self.part, int(side))
        self.marks.append(mark_area(mark, SHAFT * self.scale))
        self._hidden += 3 * self._overlap(self.marks[-1:])
        return mark

    def covering(
        self, kind: str, curve: np.ndarray, offsets: np.ndarray, shared: bool = False
    ) -> np.ndarray:
        """The cost of what a mark would hide at each offset, and of leaving the canvas."""
        shafts = length(curve) / (SHAFT * self.scale)
        inset = min(0.7 / max(shafts, 1), 0.2)  # it is square or pointed at its ends, not round
        curve = spread(curve, len(curve), inset, 1 - inset)
        widths: np.ndarray = np.full(len(curve), 0 if kind in ("arrow", *RINGS) else 1)
        from_tip = np.linspace(1 - inset, inset, len(curve)) * shafts
        widths[from_tip < (7 if "double" in kind else 4)] = 2
        if kind == "toward":  # its head is larger, and a repeat gives it a second
            widths[from_tip < 7.5] = 3
        widths[from_tip < 2] = from_tip[from_tip < 2] > 1
        if kind == "both_ways":
            widths = np.maximum(widths, widths[::-1])
        places = cells(curve, offsets) + widths * GRID**2
        hidden = self._hidden.take(places)
        if shared:  # on one arm, it would seem to be that arm's alone
            hidden += 0.25 * self._forearms.take(places)
        low, high = curve.min(axis=0) + offsets, curve.max(axis=0) + offsets
        beyond = np.maximum(3 * SHAFT - low, high - (CANVAS - 3 * SHAFT)).clip(0).sum(axis=1)
        return 0.5 * hidden.max(axis=1) + hidden.mean(axis=1) + beyond / SHAFT

    def _overlap(self, areas: Sequence[BaseGeometry]) -> np.ndarray:
        return self._nearness(clearance(areas))

    def _nearness(self, gaps: np.ndarray | None) -> np.ndarray:
        """For each width of a mark and each cell of a clearance, from 0 clear to 1 on it."""
        radii = (_WIDTHS * SHAFT + HALO + 3) * self.scale
        if gaps is None:
            return np.zeros((len(radii), GRID**2), np.float32)
        return np.maximum(1 - gaps / radii[:, None], 0)


def _start_hands(start: KeyFrame, end: KeyFrame) -> list[BaseGeometry]:
    return [translate(hand_area(start, side), *body_shift(start, end, side)) for side in SIDES]


def _drawn_hands(key: KeyFrame, figure: Figure | None) -> list[BaseGeometry]:
    """By side. Inked fingers stand a little off their landmarks."""
    inked = {part.name: part.silhouette for part in figure.parts} if figure else {}
    hands = (inked.get(f"{SIDE_NAMES[side]} hand", hand_area(key, side)) for side in SIDES)
    return [hand.buffer(0) for hand in hands]  # cutting may leave lines among the polygons


def _hair(key: KeyFrame, face: BaseGeometry, span: float) -> list[BaseGeometry]:
    """The silhouette about the face, down to the chin; at the least, a short cut."""
    filmed, shift = face_area(key.filmed), key.turn.shift if key.turn else 0
    left, top, right, bottom = np.add(filmed.bounds, span * np.array([-0.25, -0.4, 0.25, 0]))
    x, y, after, below = np.clip([left, top, right, bottom], 0, CANVAS).astype(int)
    person = (key.person[y:below:CELL, x:after:CELL] > 127).astype(np.uint8)
    areas = [translate(face.buffer(0.08 * span), 0, -0.09 * span)]
    if person.any():
        rims = cv2.findContours(person, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
        corner = (x + shift, y)
        areas += [shapely.Polygon(CELL * rim[:, 0] + corner) for rim in rims if len(rim) > 3]
    return areas


def _jaw(face: BaseGeometry, span: float) -> BaseGeometry:
    """The outline of cheeks and chin, in pieces that enclose nothing."""
    rim = shapely.get_coordinates(face.segmentize(0.1 * span))
    _, top, _, bottom = face.bounds
    sides = np.stack([rim[:-1], rim[1:]], axis=1)
    lower = sides[sides[..., 1].mean(axis=1) > 0.75 * top + 0.25 * bottom]
    pieces = shapely.buffer(shapely.linestrings(lower), 0.025 * span, quad_segs=1)
    return shapely.geometrycollections(pieces)


def _outlines(key: KeyFrame) -> BaseGeometry:
    """Roughly where the lines of the upper arms, the shoulders, the neckline and the flanks run."""
    span, pose = key.shoulder_width, key.pose[:, :2]
    arms = shapely.multilinestrings([pose[[SHOULDER[side], ELBOW[side]]] for side in SIDES])
    pit = pose[SHOULDER, :].mean(axis=0)
    edges = []
    for shoulder in pose[SHOULDER, :]:
        flank = pit + 0.8 * (shoulder - pit)
        edges.append([pit - (0, 0.25 * span), shoulder - (0, 0.08 * span)])
        edges.append(flank + np.outer((0.45, 1.3), (0, span)))
    neckline = pit + span * np.array([(-0.22, -0.15), (-0.12, 0.05), (0.12, 0.05), (0.22, -0.15)])
    edges += map(list, pairwise(neckline))
    lines = shapely.multilinestrings(edges).buffer(0.02 * span, quad_segs=1)
    return shapely.geometrycollections([arms.buffer(0.13 * span, quad_segs=3), lines])


def _wrist(key: KeyFrame, side: int, span: float) -> BaseGeometry:
    """The stretch of forearm whose outline ties a hand to its arm."""
    near = hand_area(key, side).buffer(0.26 * span, 2)
    return forearm_area(key, side).buffer(0.055 * span, 2).intersection(near)
