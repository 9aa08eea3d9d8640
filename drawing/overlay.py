"""Two poses on one body: which parts are drawn, and in what order."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import takewhile

import numpy as np
import shapely
from shapely.affinity import translate
from shapely.geometry.base import BaseGeometry

from ..signing.keyframe import KeyFrame
from ..signing.landmarks import ELBOW, SHOULDER, SIDE_NAMES, SIDES, WRIST
from .curves import unit
from .figure import Figure, Material, Part
from .pen import without
from .poses import hidden_share

# In shoulder widths.
_WRIST, _STUB = 0.05, 0.31  # the least and the most of a start arm that fades out
_OPAQUE = 0.18  # of which this much is outlined with the hand
_SHOWN = 0.13  # and this much even where there is no room for more
_CUFF = 0.026  # the area of a cuff and a little sleeve


@dataclass(frozen=True, eq=False)
class Placed:
    part: Part
    light: bool = False  # it belongs to the start pose
    window: BaseGeometry | None = None  # if given, the part exists only in here

    @property
    def is_hand(self) -> bool:
        return self.part.name.endswith(" hand")

    @property
    def is_limb(self) -> bool:
        return self.part.name.endswith((" hand", " arm"))

    @property
    def is_body_or_arm(self) -> bool:
        return self.part.name.endswith(("body", " arm"))

    @property
    def side(self) -> int | None:
        return SIDE_NAMES.index(self.part.name.split()[0]) if self.is_limb else None


def single(figure: Figure) -> list[Placed]:
    return [Placed(part) for part in figure.parts]


def overlaid(
    figures: tuple[Figure, Figure],
    keys: tuple[KeyFrame, KeyFrame],
    shifts: Mapping[int, np.ndarray],
) -> list[Placed]:
    """The end figure, joined by the start pose of the sides in `shifts`; from far to near.

    A start arm lies behind the end arms. A start hand, moved by its shift, lies in front of every
    arm, so that only a hand can hide it.
    """
    stack = single(figures[1])
    before = single(figures[0])
    span = keys[1].shoulder_width
    forearms = _area(placed for side in SIDES for placed in _forearm(stack, side))
    bones = {side: _bone(before, keys[0], side) for side in shifts}
    windows = _arm_windows(before, stack, keys, bones, shifts)
    for index, placed in enumerate(before):
        side = placed.side
        if side is None or side not in shifts:
            continue
        if placed.is_hand:
            shown = _corridor(translate(bones[side], *shifts[side]), _SHOWN * span, span)
            shown = translate(shown.union(windows[side]).difference(forearms), *-shifts[side])
            shown = shown.buffer(0)  # rounding in the move can fold a sliver over itself
            placed = _with_wrist(placed, _forearm(before, side), bones[side], shown, span)
        light = Placed(_carried(placed, keys, side, shifts[side]), light=True)
        if placed.is_hand:
            covered = {p.side for p in before[:index] if p.is_hand and p.side not in shifts}
            stack = _with_hand(stack, light, covered)
        else:
            light = replace(light, window=windows[side])
            behind_head = any(not later.is_limb for later in before[index:])
            trunk = [i for i, other in enumerate(stack) if not other.is_limb]
            limbs = [i for i, other in enumerate(stack) if other.is_limb and not other.light]
            after = -1 if behind_head else max(trunk, default=-1)
            stack.insert(next((i for i in limbs if i > after), len(stack)), light)
    return stack


def _forearm(stack: list[Placed], side: int) -> list[Placed]:
    return [p for p in stack if p.side == side and not p.is_hand][-1:]


def _bone(stack: list[Placed], key: KeyFrame, side: int) -> shapely.LineString:
    """From the wrist to the elbow, along the forearm as it is drawn."""
    wrist, forearm = key.drawn_hand(side)[0, :2], _area(_forearm(stack, side))
    if forearm.is_empty:
        return shapely.LineString([wrist, key.pose[ELBOW[side], :2]])
    middle = shapely.get_coordinates(forearm.centroid)[0]
    return shapely.LineString([wrist, wrist + 1.55 * (middle - wrist)])


def _with_wrist(
    hand: Placed, forearm: list[Placed], bone: BaseGeometry, shown: BaseGeometry, span: float
) -> Placed:
    """A hand's outline runs on over what is `shown` of its wrist, which hides the body too."""
    part, shown = hand.part, shown.intersection(_corridor(bone, _STUB * span, span))
    skin = _made_of("skin", forearm).intersection(_corridor(bone, _OPAQUE * span, span))
    beyond = _corridor(bone, 2 * span, span).difference(shown.buffer(0.5))
    lines = without(part.lines, beyond.difference(part.silhouette.buffer(2)))
    return Placed(replace(part, silhouette=part.silhouette | (skin & shown), lines=lines))


def _made_of(material: Material, stack: list[Placed]) -> BaseGeometry:
    regions = (region for placed in stack for region in placed.part.regions)
    return shapely.union_all([region.shape for region in regions if region.material == material])


def _corridor(bone: BaseGeometry, reach: float, span: float) -> BaseGeometry:
    """A band that holds the wrist and so much of the forearm, cut straight across."""
    wrist, elbow = shapely.get_coordinates(bone)
    ends = wrist + np.outer((-0.1 * span, reach), unit(elbow - wrist + (0, 1e-6)))
    return shapely.LineString(ends).buffer(0.2 * span, cap_style="flat")


def _with_hand(stack: list[Placed], hand: Placed, covered: set[int | None]) -> list[Placed]:
    """Lay a start hand on top, then lift over it the end hands that it does not cover."""

    def lifted(placed: Placed) -> bool:
        return placed.is_hand and not placed.light and placed.side not in covered

    first = next((i for i, placed in enumerate(stack) if lifted(placed)), len(stack))
    if all(placed.is_hand and placed.side not in covered for placed in stack[first:]):
        return [*stack[:first], hand, *stack[first:]]
    over = [p for p in stack if lifted(p) and p.part.silhouette.intersects(hand.part.silhouette)]
    return [*(placed for placed in stack if placed not in over), hand, *over]


def _arm_windows(
    before: list[Placed],
    after: list[Placed],
    keys: tuple[KeyFrame, KeyFrame],
    bones: Mapping[int, BaseGeometry],
    shifts: Mapping[int, np.ndarray],
) -> dict[int, BaseGeometry]:
    """How much of each start arm to draw: all if they stand free, else a stub that fades out."""
    start, end = keys
    span = end.shoulder_width
    trunk, arms = _area(p for p in after if not p.is_limb), _area(p for p in after if p.is_limb)
    bones = {side: translate(bones[side], *by) for side, by in shifts.items()}
    if all(
        start.visibility[ELBOW[side]] > 0.5
        and bone.length > 0.4 * span
        and bone.distance(arms) > 0.12 * span
        and not trunk.intersects(bone)
        for side, bone in bones.items()
    ):
        windows = {}
        for side, by in shifts.items():
            arm = _area(Placed(_carried(p, keys, side, by)) for p in before if p.side == side)
            broad = arm.difference(arms).buffer(-0.035 * span).buffer(0.07 * span)
            shoulder = shapely.Point(end.pose[SHOULDER[side], :2]).buffer(0.2 * span)
            windows[side] = broad.difference(shoulder)
        return windows
    forearms = _area(takewhile(lambda placed: placed.is_limb, reversed(after)))
    drawn = shapely.multilinestrings(
        [shapely.LineString(line.points) for p in after if not p.is_hand for line in p.part.lines]
    )
    stubs = {side: _stub(bone, forearms, drawn, span) for side, bone in bones.items()}
    for side, by in shifts.items():
        cuff = translate(_made_of("cloth", _forearm(before, side)), *by)
        if stubs[side].intersection(cuff).area < _CUFF * span**2:  # half a cuff is only scraps
            stubs[side] = stubs[side].difference(cuff.buffer(0.5))
    return stubs


def _area(stack: Iterable[Placed]) -> BaseGeometry:
    return shapely.union_all([placed.part.silhouette for placed in stack])


def _stub(
    bone: BaseGeometry, nearer: BaseGeometry, drawn: BaseGeometry, span: float
) -> BaseGeometry:
    """It ends before the first of the lines `drawn` that would cross it."""
    wrist = shapely.get_point(bone, 0)
    reach = np.clip(0.5 * bone.length, 0.3 * span, _STUB * span)
    crossing = drawn.intersection(bone.buffer(0.09 * span, cap_style="flat"))
    reach = np.fmin(reach, wrist.distance(crossing) - 0.02 * span)
    if reach < _WRIST * span:
        return shapely.Polygon()
    stub = _corridor(bone, reach, span)
    if hidden_share(stub.intersection(bone.buffer(0.1 * span)), nearer) > 0.25:
        return shapely.Polygon()  # one edge of an arm would read as a stray line
    pieces = shapely.get_parts(stub.difference(nearer))
    return shapely.union_all(pieces[shapely.distance(pieces, wrist) < 0.06 * span])


def _carried(
    placed: Placed, keys: tuple[KeyFrame, KeyFrame], side: int, at_hand: np.ndarray
) -> Part:
    """Move a start hand by `at_hand`; its arm bends to stay on the end pose's shoulder."""
    start, end = keys
    if placed.is_hand:
        return _warped(placed.part, lambda points: points + at_hand)
    joints = [SHOULDER[side], ELBOW[side], WRIST[side]]
    shoulder, elbow, wrist = start.pose[joints, :2]
    at_shoulder = end.pose[SHOULDER[side], :2] - shoulder
    reach = max(np.linalg.norm(elbow - shoulder), 1.0)

    def warp(points: np.ndarray) -> np.ndarray:
        to_shoulder = np.linalg.norm(points - shoulder, axis=1, keepdims=True)
        to_wrist = np.linalg.norm(points - wrist, axis=1, keepdims=True)
        share = np.clip(1 - to_shoulder / reach, 0, 1) * np.clip(2 * to_wrist / reach - 0.5, 0, 1)
        return points + at_hand + share * (at_shoulder - at_hand)

    return _warped(placed.part, warp)


def _warped(part: Part, warp: Callable[[np.ndarray], np.ndarray]) -> Part:
    return Part(
        part.name,
        shapely.transform(part.silhouette, warp).buffer(0),
        tuple(replace(line, points=warp(line.points)) for line in part.lines),
        tuple(replace(r, shape=shapely.transform(r.shape, warp).buffer(0)) for r in part.regions),
    )
