"""Which start hands a drawing needs, and whether they can be read behind the end pose."""

import numpy as np
import shapely
from shapely.affinity import translate
from shapely.geometry.base import BaseGeometry

from ..signing.keyframe import CANVAS, KeyFrame
from ..signing.landmarks import ELBOW, EYE, MOUTH, SHOULDER, SIDES
from ..signing.masks_shapes import has_hand
from ..signing.sign import Sign
from .curves import circle, unit
from .poses import (
    DIFFERENT,
    TOUCHING,
    body_shift,
    change_of_look,
    face_area,
    face_centre,
    forearm_area,
    hand_area,
    hidden_share,
    palm_size,
    signing_sides,
    travel,
)
from .steps import Step, of_step, steps

ELSEWHERE = 1.2  # palms by which a supporting hand must shift to be drawn in both places
_FAR = 2.0  # and by which a hand that repeats must
_READABLE = 0.12  # the share of a hand that may be hidden when nothing else shows its shape
_RECOGNISABLE = 0.33  # and when the end hand repeats its shape
_IN_PLACE = 0.6  # a hand that covers more of its own start, unchanged, has hardly moved
_FACE_LOST = 0.35  # the share of the face that start hands may hide
_LINE_LOST = 0.45  # and of the neckline or a shoulder
_TOP_LOST = 0.5  # and of the head above the face
_ARM_LOST = 0.25  # and of an upper arm's outer edge


def keys_of(sign: Sign, step: Step) -> tuple[KeyFrame, KeyFrame]:
    return sign.keys[step.start], sign.keys[step.end]


def looks_different(sign: Sign, step: Step, side: int) -> bool:
    movement = of_step(sign, step).movement
    twists = movement.kind == "local" and movement.local == "twist" and side in movement.moving
    listed = twists or side in movement.handshape_changes
    return change_of_look(*keys_of(sign, step), side) > DIFFERENT * (0.5 if listed else 1)


def start_sides(sign: Sign, step: Step) -> tuple[int, ...]:
    """The hands whose start pose says something that the end pose and the marks do not."""
    sign, (start, end) = of_step(sign, step), keys_of(sign, step)
    movement = sign.movement
    if step.start == step.end:
        return ()
    if movement.kind == "hold":
        return tuple(side for side in signing_sides(sign) if side in movement.handshape_changes)

    def needed(side: int) -> bool:
        if not has_hand(start, side):
            return False
        if not has_hand(end, side):
            return True
        changes = side in movement.handshape_changes
        if side not in movement.moving and not changes and travel(start, end, side) < ELSEWHERE:
            return False
        if movement.kind == "circle" and not changes:
            return False  # any point of a circle shows it
        if looks_different(sign, step, side):
            return True
        if movement.kind == "repeat":  # its mark tells the rest, unless it swings far
            far = not movement.alternating and travel(start, end, side) > _FAR
            return far or _meet(sign, step)
        return travel(start, end, side) > 0.4 and _hidden(sign, step, side) < _IN_PLACE

    return tuple(filter(needed, signing_sides(sign)))


def unreadable_sides(sign: Sign, step: Step) -> tuple[int, ...]:
    """The start hands that an overlay would hide too much of, were they left in their place."""
    return tuple(
        side
        for side in start_sides(sign, step)
        if looks_different(sign, step, side) and _hidden(sign, step, side) > _READABLE
    )


def crowded(sign: Sign, step: Step) -> bool:
    """Whether the two poses read better apart than in an overlay."""
    if not start_sides(sign, step):
        return False
    hidden = max(_hidden(sign, step, side) for side in start_sides(sign, step))
    if hidden > _RECOGNISABLE or unreadable_sides(sign, step):
        return True
    # Either pose of a repeat may come first, so neither should look like the other's past.
    return of_step(sign, step).movement.kind == "repeat" or not _one_body_serves(sign, step)


def follows_on(sign: Sign, part: int) -> bool:
    """Whether the panel of the part before already shows this part's start."""
    parts = steps(sign)
    return part > 0 and parts[part - 1].end == parts[part].start


def _meet(sign: Sign, step: Step) -> bool:
    """Whether the hands are clear of each other at the start, and not at the end."""
    filmed = (key.filmed for key in keys_of(sign, step))
    before, after = (
        max(hidden_share(hand_area(key, side), hand_area(key, 1 - side)) for side in SIDES)
        for key in filmed
    )
    return before < _READABLE < after - before


def _one_body_serves(sign: Sign, step: Step) -> bool:
    """False if the signer turns or leans far, or the start would blot out head, neck or arms."""
    start, end = keys_of(sign, step)
    narrow, wide = sorted((start.shoulder_width, end.shoulder_width))
    if narrow < 0.75 * wide or np.linalg.norm(face_centre(end) - face_centre(start)) > 0.35 * wide:
        return False
    hands, forearms = (
        shapely.union_all(
            [translate(area(start, s), *body_shift(start, end, s)) for s in start_sides(sign, step)]
        )
        for area in (hand_area, forearm_area)
    )
    limbs = hands.union(forearms)
    features = shapely.multipoints(end.pose[[*EYE, *MOUTH], :2]).buffer(0.04 * wide)
    neck = shapely.LineString(
        [end.pose[MOUTH, :2].mean(axis=0), end.pose[SHOULDER, :2].mean(axis=0)]
    )
    if hidden_share(face_area(end), limbs) > _FACE_LOST or limbs.intersects(features):
        return False
    top = translate(face_area(end), 0, -0.17 * wide).buffer(0.03 * wide) - face_area(end)
    if hidden_share(top, hands) > _TOP_LOST:
        return False
    if hidden_share(neck.buffer(0.15 * wide, cap_style="flat"), hands) > _FACE_LOST:
        return False  # the head would float
    opaque = limbs.intersection(hands.buffer(0.15 * wide, quad_segs=2))  # with the wrists
    if any(hidden_share(line, opaque) > _LINE_LOST for line in _yoke(end)):
        return False
    if any(hidden_share(edge, opaque) > _ARM_LOST for edge in _upper_arms(end)):
        return False
    for side in start_sides(sign, step):  # grey and black outlines would run together
        wrist = forearm_area(start, side).intersection(hand_area(start, side).buffer(0.1 * wide))
        hand = translate(hand_area(start, side).union(wrist), *body_shift(start, end, side))
        other = hand_area(end, 1 - side).union(forearm_area(end, 1 - side))
        if hand.distance(other) < TOUCHING * wide:
            return False
    showing = hands.difference(_end_hands(sign, step))
    return all(forearm_area(end, s).intersection(showing).area < 0.008 * wide**2 for s in SIDES)


def _yoke(key: KeyFrame) -> list[BaseGeometry]:
    """Bands along the neckline and each shoulder, which tie head and arms to the body."""
    joints, span = key.pose[SHOULDER, :2], key.shoulder_width
    middle = joints.mean(axis=0)
    feet = middle + 0.4 * (joints - middle) - (0, 0.2 * span)
    neckline = [feet[0], middle - (0, 0.06 * span), feet[1]]
    shoulders = ([foot, tip] for foot, tip in zip(feet, joints - (0, 0.08 * span), strict=True))
    return [shapely.LineString(line).buffer(0.04 * span, 2) for line in (neckline, *shoulders)]


def _upper_arms(key: KeyFrame) -> list[BaseGeometry]:
    """A band along the outer edge of each."""
    joints, span = key.pose[SHOULDER, :2], key.shoulder_width
    outwards = 0.14 * span * unit(joints - joints.mean(axis=0))
    edges = np.stack([joints, key.pose[ELBOW, :2]], axis=1) + outwards[:, None]
    return [shapely.LineString(edge).buffer(0.04 * span, 2) for edge in edges]


def start_shift(sign: Sign, step: Step, side: int) -> np.ndarray:
    """Where an overlay moves a start hand: with the body, and out from behind the end hand."""
    start, end = keys_of(sign, step)
    shift = body_shift(start, end, side)
    if side not in unreadable_sides(sign, step):
        return shift
    area, cover = translate(hand_area(start, side), *shift), _end_hands(sign, step)
    face, page = face_area(end), shapely.box(0, 0, CANVAS, CANVAS)
    back = unit((start.hands[side] - end.hands[side])[:, :2].mean(axis=0) + shift)
    outward = np.sign(start.hands[side, :, 0].mean() - face_centre(end)[0])
    best, lowest = np.zeros(2), np.inf
    for reach in (0.35, 0.7, 1.05, 1.4):
        for way in circle(np.zeros(2), 1, 8)[:-1]:
            slide = way * reach * palm_size(start.hands[side])
            there = translate(area, *slide)
            cost = 12 * max(hidden_share(there, cover) - _READABLE / 2, 0) + reach
            cost += 0.8 * hidden_share(there, face) - 6 * hidden_share(there, page)
            cost -= 0.3 * way @ back + 0.15 * way[0] * outward - 0.2 * max(way[1], 0)
            if cost < lowest:
                best, lowest = slide, cost
    return shift + best


def _end_hands(sign: Sign, step: Step) -> BaseGeometry:
    return shapely.union_all([hand_area(sign.keys[step.end], side) for side in SIDES])


def _hidden(sign: Sign, step: Step, side: int) -> float:
    start, end = keys_of(sign, step)
    area = translate(hand_area(start, side), *body_shift(start, end, side))
    return hidden_share(area, _end_hands(sign, step))
