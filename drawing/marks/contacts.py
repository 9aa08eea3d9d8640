"""The touches of a step: when they fall, the path between two of them, and their stars."""

from dataclasses import replace

import numpy as np
from scipy.spatial.distance import cdist

from ...signing.hand.sight import telling_digits
from ...signing.landmarks import RIGHT
from ...signing.movement_path import bulge, principal
from ...signing.movement_travel import RHYTHMIC
from ...signing.sign import Sign
from ..curves import unit
from ..poses import body_shift, face_area, palm_size, shoulder_width, signing_sides, touches_hand
from ..readability import crowded, keys_of, start_sides
from ..steps import Step, hand_course
from .mark import Mark
from .paths import hand_frames, hand_path
from .room import Room
from .touches import marks_start, star, touch_point

_PAST, _JITTER = 0.22, 0.06  # the least overshoot, as a share of the swing and in shoulder widths


def touch_frames(sign: Sign, step: Step) -> list[int]:
    """The frames of contact, counted from the step's first."""
    frames = (frame for _, frame in sign.movement.contacts)
    return [frame - step.first for frame in frames if step.first <= frame <= step.last]


def touches_at_end(sign: Sign, step: Step) -> list[int]:
    """The sides of the contacts that the end pose shows, the last first."""
    contacts = reversed(sign.movement.contacts)
    return [side for side, frame in contacts if abs(frame - step.last) <= 0.15 * sign.track.rate]


def with_landing(sign: Sign, step: Step) -> Sign:
    """With the touch in which a hand comes down on the other, or ends a move over the head, if
    only the drawn hands show it."""
    movement, start = sign.movement, sign.keys[step.start].filmed
    if len(movement.moving) != 1 or touches_at_end(sign, step):
        return sign
    (side,) = movement.moving
    arrives = movement.kind in ("line", "arc") and not touches_hand(start, side)
    on_hand = (arrives and len(signing_sides(sign)) == 2) or movement.kind == "repeat"
    if (on_hand and _lands_on_hand(sign.filmed, step, side)) or (
        arrives and _points_twice(sign.filmed, step, side)
    ):
        contacts = (*movement.contacts, (side, step.last))
        return replace(sign, movement=replace(movement, contacts=contacts))
    return sign


def _points_twice(sign: Sign, step: Step, side: int) -> bool:
    """Whether a lone index goes steadily from one place on the head to another."""
    keys = keys_of(sign, step)
    if any(touches_hand(key, side) or touch_point(key, side) is None for key in keys):
        return False
    hands = (key.drawn_hand(side) for key in keys)
    out = np.array([telling_digits((h - h[0]) / palm_size(h))[1:] > 0.5 for h in hands])
    return bool((out == (1, 0, 0, 0)).all() and hand_course(sign, step, side).rhythm < RHYTHMIC)


def _lands_on_hand(sign: Sign, step: Step, side: int) -> bool:
    """Whether the last swing ends against the other hand as drawn. Tracking can miss the finger
    that touches."""
    end, palm = sign.keys[step.end], hand_path(sign, step, side, "palm")
    touch = touch_point(end, side) if touches_hand(end, side) else None
    if touch is None or palm is None:
        return False
    swing = palm[-1] - palm[np.linalg.norm(palm - palm[-1], axis=1).argmax()]
    across = (end.hands[1 - side] - end.hands[side])[:, :2].mean(axis=0)
    return bool(max(unit(swing) @ unit(way) for way in (touch - palm[-1], across)) > 0.8)


def brushes_past(sign: Sign, step: Step, side: int) -> bool:
    """Whether the joint that ends on the other hand swings well to both sides of that place."""
    own, other = (hand_frames(sign, step, one) for one in (side, 1 - side))
    if own is None or other is None or not touches_hand(sign.keys[step.end], side):
        return False
    joint, met = divmod(int(cdist(own[-1, :, :2], other[-1, :, :2]).argmin()), own.shape[1])
    along = principal((own[:, joint] - other[:, met])[:, :2])
    nearer = min(along[-1] - along.min(), along.max() - along[-1])
    return bool(nearer > max(_PAST * np.ptp(along), _JITTER * shoulder_width(sign)))


def two_touches(sign: Sign, step: Step, side: int) -> tuple[np.ndarray, np.ndarray] | None:
    """Both places, if a hand that is drawn twice goes from one place on the head to another."""
    start, end = keys_of(sign, step)
    if sign.movement.kind not in ("line", "arc") or not touch_frames(sign, step):
        return None
    if touches_hand(start, side) or touches_hand(end, side) or side not in start_sides(sign, step):
        return None
    first, last = touch_point(start, side), touch_point(end, side)
    if first is None or last is None:
        return None
    # Side by side, the arrow lies on the start's head; in an overlay, on the end's.
    shift = body_shift(start, end, side)
    return (first, last - shift) if crowded(sign, step) else (first + shift, last)


def round_the_face(sign: Sign, step: Step, side: int, path: np.ndarray) -> np.ndarray | None:
    """For a direct path from one place on the head to another, the same way outside the face.
    None if the two lie on one side of it, where a plain arrow has room."""
    if not (touches := two_touches(sign, step, side)) or bulge(path) > 0.5:
        return None
    key = keys_of(sign, step)[not crowded(sign, step)]
    low, high = np.reshape(face_area(key).bounds, (2, 2))
    centre, radii = (low + high) / 2, (high - low) / 2
    first, last = ((np.array(touches) - centre) / radii) @ (1, 1j)
    turn = np.angle(last * first.conjugate())
    if abs(turn) < 0.8 or min(abs(first), abs(last)) < 0.35:
        return None
    angles = np.angle(first) + np.linspace(0, turn, 24)
    rim = np.column_stack([np.cos(angles), np.sin(angles)])
    return centre + rim * (radii + 0.1 * key.shoulder_width)


def contact_marks(sign: Sign, step: Step, room: Room) -> list[Mark]:
    """A star at the touch that the end pose shows, if there is room for one close by."""
    for side in touches_at_end(sign, step):
        if (touch := touch_point(sign.keys[step.end], side)) is not None:
            return star(room, side, touch) + _first_star(sign, step, room, side)
    return []


def _first_star(sign: Sign, step: Step, room: Room, side: int) -> list[Mark]:
    if not (touches := two_touches(sign, step, side)):
        return []
    if not crowded(sign, step):
        return star(room, side, touches[0])
    stars = star(room.at_start(), side, touches[0]) if room.apart else []
    return [mark for mark in stars if marks_start(sign, step, mark)]


def held_touch(sign: Sign, step: Step, room: Room) -> list[Mark]:
    """A star for a compound's part that is held on the head, or that brings the hands together:
    the touch is all that it does."""
    earlier = [key for key in sign.keys if key.index < step.first]
    if earlier and len(signing_sides(sign)) == 2 and touches_hand(room.end, RIGHT):
        touch = None if touches_hand(earlier[-1], RIGHT) else touch_point(room.end, RIGHT)
        return [] if touch is None else star(room, RIGHT, touch)
    sides = (side for side in signing_sides(sign) if not touches_hand(room.end, side))
    touches = ((side, touch_point(room.end, side)) for side in sides)
    return [mark for side, at in touches if at is not None for mark in star(room, side, at)]
