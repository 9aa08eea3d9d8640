"""The steps of a sign, and the key frames that show each."""

from dataclasses import dataclass, replace

import numpy as np

from ..signing.keyframe import KeyFrame
from ..signing.landmarks import (
    FINGERTIPS,
    LEFT,
    SIDES,
)
from ..signing.masks_shapes import has_hand
from ..signing.movement_contact import share_joined
from ..signing.movement_hand import HandCourse
from ..signing.movement_keys import hand_turn
from ..signing.sign import Sign
from ..signing.stroke_motion import motion_of
from .poses import DIFFERENT, change_of_look, face_area, hand_area, palm_size, touches_hand

_NODDING = 50  # degrees by which hands turn between two poses that are both needed
_ON_COURSE = 0.12  # shoulder widths


@dataclass(frozen=True, eq=False)
class Step:
    """A whole sign, or one part of a compound: its frames and the key frames that show it."""

    first: int
    last: int
    start: int  # indices into `Sign.keys`; equal when one pose shows the step
    end: int


def whole_step(sign: Sign) -> Step:
    """The sign as one step, even if it is a compound."""
    whole = Step(sign.stroke.start, sign.stroke.end, 0, len(sign.keys) - 1)
    return _in_the_clear(sign, _surest(sign, whole)) if len(sign.keys) == 2 else whole


def of_step(sign: Sign, step: Step) -> Sign:
    """For a step that is a compound's part, the sign with that part's hands and movement."""
    for stroke, movement, _ in sign.parts if len(sign.movement.parts) > 1 else ():
        if (stroke.start, stroke.end) == (step.first, step.last):
            return replace(sign, stroke=stroke, movement=movement)
    return sign


def hand_course(sign: Sign, step: Step, side: int) -> HandCourse:
    motion = motion_of(sign.track)
    return HandCourse(motion, (motion.sample(step.first), motion.sample(step.last)), side)


def time_joined(sign: Sign, step: Step) -> float:
    """The share of the step for which the two hands touch."""
    return share_joined(*(hand_course(sign, step, side) for side in SIDES))


def _surest(sign: Sign, step: Step) -> Step:
    """Any moment shows two hands that flutter, rock, or alternate unchanged, so of their two poses
    the one that is more in doubt is left out. The doubt stays, since that pose may have had a
    handshape of its own. So is a pose in which only one of two fluttering hands has another shape.
    A start that only leads into the movement cannot stand for it.
    """
    movement, keys = sign.movement, (sign.keys[step.start], sign.keys[step.end])
    flutters = movement.kind == "local" and movement.local == "wiggle"
    rocks = movement.kind in ("repeat", "circle") and not movement.contacts
    if movement.alternating:
        rocks &= all(change_of_look(*keys, side) < DIFFERENT for side in SIDES)
    turns = (hand_turn(*keys, side) for side in movement.moving)
    rocks &= not all(turn and max(abs(turn.roll), turn.tip) > _NODDING for turn in turns)
    if not (flutters or rocks) or len(movement.moving) < 2:
        return step
    start, end = (float(len(key.doubts)) for key in keys)
    if flutters and len(movement.handshape_changes) == 1:
        start, end = map(_mismatch, keys)
    if end < start:
        return replace(step, start=step.end)
    return replace(step, end=step.start) if start < end and _start_recurs(sign) else step


def _in_the_clear(sign: Sign, step: Step) -> Step:
    """Any moment shows a circle. If it ends at the face or the other hand, which it only passes,
    it would seem to touch there, so the start is drawn, if that is clear and in no more doubt. A
    hand that the user corrected is never left out."""
    movement, start, end = sign.movement, sign.keys[step.start], sign.keys[step.end]
    if movement.kind != "circle" or movement.contacts or movement.handshape_changes:
        return step
    apart = not time_joined(sign, step)
    first, last = (
        any(hand_area(key, side).intersects(face_area(key)) for side in movement.moving)
        or (apart and touches_hand(key, LEFT))
        for key in (start.filmed, end.filmed)
    )
    better = last and not first and len(start.doubts) <= len(end.doubts)
    as_read = all(side in end.solid for side in movement.moving)
    return replace(step, end=step.start) if better and as_read and _start_recurs(sign) else step


def _mismatch(key: KeyFrame) -> float:
    """How unlike the two hands' fingers are stretched, in palms."""
    if not all(has_hand(key, side) for side in SIDES):
        return np.inf
    hands = (key.filmed.drawn_hand(side) for side in SIDES)
    left, right = (np.linalg.norm(h[FINGERTIPS, :] - h[0], axis=1) / palm_size(h) for h in hands)
    return float(np.abs(left - right).mean())


def _start_recurs(sign: Sign) -> bool:
    """Whether both hands come by their start again, or were only on their way into the cycle.
    Hands that alternate may do so in turn."""
    places = sign.track.hands[sign.stroke.start : sign.stroke.end + 1, :, :, :2].mean(axis=2)
    gaps = np.linalg.norm(places[len(places) // 3 :] - places[0], axis=2)[:, sign.movement.moving]
    back = gaps < _ON_COURSE * sign.track.shoulder_width
    return bool(back.any(axis=0).all() if sign.movement.alternating else back.all(axis=1).any())


def steps(sign: Sign) -> tuple[Step, ...]:
    if len(sign.movement.parts) < 2:
        return (whole_step(sign),)
    frames = np.array([key.index for key in sign.keys])
    found = []
    for first, last in sign.movement.parts:
        start, end = (int(np.abs(frames - frame).argmin()) for frame in (first, last))
        begins_there = abs(frames[start] - first) <= max(2, 0.25 * (last - first))
        step = Step(first, last, start if begins_there else end, end)
        found.append(_surest(of_step(sign, step), step))
    return tuple(found)
