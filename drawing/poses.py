"""How two key frames differ, judged from their landmarks alone, so for ink and rasters alike."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from ..signing.keyframe import CANVAS, KeyFrame
from ..signing.landmarks import ELBOW, EYE, HAND_BONES, MOUTH, NOSE, PALM, SHOULDER, SIDES, WRIST
from ..signing.sign import Sign

SHOULDERS = 340.0  # the usual shoulder width on the canvas, for which all pen sizes are given


def pen_scale(sign: Sign) -> float:
    """Lines get thinner where a wide sign makes the signer small, or the fingers would clog."""
    return float(np.clip(shoulder_width(sign) / SHOULDERS, 0.7, 1.1))


def shoulder_width(sign: Sign) -> float:
    return sign.track.shoulder_width * CANVAS / sign.crop.side


def signing_sides(sign: Sign) -> tuple[int, ...]:
    return {"left": SIDES[:1], "right": SIDES[1:]}.get(sign.stroke.hands, SIDES)


@dataclass(frozen=True, eq=False)
class Step:
    """A whole sign, or one part of a compound: its frames and the key frames that show it."""

    first: int
    last: int
    start: int  # indices into `Sign.keys`; equal when one pose shows the step
    end: int


def whole_step(sign: Sign) -> Step:
    """The sign as one step, even if it is a compound.

    Any moment shows two hands that flutter or rock together, so of their two poses one that is in
    doubt is left out. The doubt stays, since that pose may have had a handshape of its own.
    """
    movement, sure = sign.movement, [i for i, key in enumerate(sign.keys) if not key.doubts]
    flutters = movement.kind == "local" and movement.local == "wiggle"
    rocks = movement.kind in ("repeat", "circle") and not (
        movement.contacts or movement.alternating
    )
    shown = 0, len(sign.keys) - 1
    if (flutters or rocks) and len(movement.moving) == len(sign.keys) == 2 and len(sure) == 1:
        shown = sure[0], sure[0]
    return Step(sign.stroke.start, sign.stroke.end, *shown)


def steps(sign: Sign) -> tuple[Step, ...]:
    if len(sign.movement.parts) < 2:
        return (whole_step(sign),)
    frames = np.array([key.index for key in sign.keys])
    found = []
    for first, last in sign.movement.parts:
        start, end = (int(np.abs(frames - frame).argmin()) for frame in (first, last))
        begins_there = abs(frames[start] - first) <= max(2, 0.25 * (last - first))
        found.append(Step(first, last, start if begins_there else end, end))
    return tuple(found)


def has_hand(key: KeyFrame, side: int) -> bool:
    return bool(np.isfinite(key.hands[side]).all())


def palm_size(hand: np.ndarray) -> float:
    """Wrist to knuckles, allowing for a palm that is foreshortened."""
    return float(max(np.linalg.norm(hand[9] - hand[0]), 1.45 * np.linalg.norm(hand[5] - hand[17])))


def hand_area(key: KeyFrame, side: int) -> BaseGeometry:
    """Roughly what the hand covers; empty if it was not found."""
    if not has_hand(key, side):
        return shapely.Polygon()
    return _area_of(tuple(map(tuple, key.drawn_hand(side).tolist())))


@lru_cache(maxsize=32)
def _area_of(joints: tuple[tuple[float, ...], ...]) -> BaseGeometry:
    hand = np.array(joints)
    points = hand[:, :2]
    palm = shapely.multipoints(points[[*PALM, 1, 2]]).convex_hull
    bones = shapely.multilinestrings(points[np.array(HAND_BONES)])
    radius = 0.13 * palm_size(hand)
    return palm.buffer(1.3 * radius, quad_segs=3).union(bones.buffer(radius, quad_segs=3))


def forearm_area(key: KeyFrame, side: int) -> BaseGeometry:
    bone = shapely.LineString(key.pose[[ELBOW[side], WRIST[side]], :2])
    return bone.buffer(0.09 * key.shoulder_width, quad_segs=3)


def face_area(key: KeyFrame) -> BaseGeometry:
    if np.isfinite(key.face).all():
        return shapely.multipoints(key.face[:, :2]).convex_hull
    return shapely.Point(key.pose[NOSE, :2]).buffer(0.27 * key.shoulder_width)


def face_centre(key: KeyFrame) -> np.ndarray:
    return key.pose[[NOSE, *EYE, *MOUTH], :2].mean(axis=0)


def nearness_to_face(key: KeyFrame, side: int) -> float:
    """1 for a hand on the face, falling to 0 at a third of a shoulder width from it."""
    if not has_hand(key, side):
        return 0.0
    gap = face_area(key).distance(shapely.multipoints(key.hands[side, :, :2]))
    return float(np.clip(1.2 - gap / (0.28 * key.shoulder_width), 0, 1))


def body_shift(source: KeyFrame, target: KeyFrame, side: int) -> np.ndarray:
    """What keeps a hand of `source` at its place on the body when drawn on that of `target`."""
    shoulders = (target.pose[SHOULDER, :2] - source.pose[SHOULDER, :2]).mean(axis=0)
    head = face_centre(target) - face_centre(source)
    return shoulders + nearness_to_face(source, side) * (head - shoulders)


def travel(start: KeyFrame, end: KeyFrame, side: int) -> float:
    """How far the hand's joints are from where they were, in palms."""
    if not (has_hand(start, side) and has_hand(end, side)):
        return 0.0
    moves = end.hands[side, :, :2] - start.hands[side, :, :2]
    return float(np.linalg.norm(moves, axis=1).mean() / palm_size(end.hands[side]))


def change_of_look(start: KeyFrame, end: KeyFrame, side: int) -> float:
    """How unlike the hand's two pictures are, in shape or turn, wherever they lie; in palms."""
    if not (has_hand(start, side) and has_hand(end, side)):
        return 0.0
    before, after = (key.drawn_hand(side)[:, :2] @ (1, 1j) for key in (start, end))
    before, after = before - before.mean(), after - after.mean()
    before = before / palm_size(start.drawn_hand(side))
    after = after / palm_size(end.drawn_hand(side))
    slight_turn = np.clip(np.angle(np.vdot(before, after)), -0.45, 0.45)
    return float(np.sort(np.abs(after - before * np.exp(1j * slight_turn)))[-6:].mean())


def hidden_share(area: BaseGeometry, cover: BaseGeometry) -> float:
    return area.intersection(cover).area / area.area if area.area else 0.0
