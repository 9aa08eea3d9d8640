"""From a sign's movement to its marks."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...signing.masks_shapes import has_hand
from ...signing.movement import describe_movement
from ...signing.sign import Sign
from ...signing.stroke import MOVEMENT_KINDS, MovementKind
from ..curves import length, spread
from ..figure import Figure
from ..poses import travel
from ..readability import ELSEWHERE, keys_of, start_sides
from ..steps import Step, hand_course, of_step, steps
from ..style import require_choice
from . import gestures, local
from .arrows import second_head
from .contacts import (
    contact_marks,
    held_touch,
    with_landing,
)
from .mark import TAPERED, Mark
from .paths import LANDMARKS, hand_path, leading_landmark
from .placement import place
from .room import Room
from .transitions import transition_marks
from .travels import TINY, path_marks
from .turned import in_view
from .twists import twist_marks


def reclassified(sign: Sign, kind: MovementKind | None) -> Sign:
    """The sign with its movement described as `kind`; None leaves it as it is."""
    if kind is None or kind == sign.movement.kind:
        return sign
    require_choice("movement", kind, MOVEMENT_KINDS)
    return replace(sign, movement=describe_movement(sign.track, sign.stroke, kind))


def plan_marks(
    sign: Sign,
    landmark: str = "auto",
    kind: MovementKind | None = None,
    plain: bool = False,
    figures: Sequence[Figure] = (),
) -> tuple[Mark, ...]:
    """The marks for the sign's movement, or with `plain` one spline on each moving hand's path.
    They keep off the lines of the key frames' `figures`."""
    require_choice("landmark", landmark, LANDMARKS)
    sign = reclassified(sign, kind)
    marks: list[Mark] = []
    rooms = [Room(sign, step, part, figures) for part, step in enumerate(steps(sign))]
    for step, room in zip(steps(sign), rooms, strict=True):
        if plain:
            marks += _plain_marks(sign, step, "index tip" if landmark == "auto" else landmark, room)
        else:
            marks += _step_marks(with_landing(of_step(sign, step), step), step, landmark, room)
    if not plain:
        marks += transition_marks(sign, rooms, marks)
    return tuple(sorted(marks, key=lambda mark: mark.part))


def _plain_marks(sign: Sign, step: Step, landmark: str, room: Room) -> list[Mark]:
    paths = ((side, hand_path(sign, step, side, landmark)) for side in sign.movement.moving)
    splines = ((side, gestures.plain_spline(path)) for side, path in paths if path is not None)
    seen = ((side, in_view(spline, room.turned(side))) for side, spline in splines if spline)
    return [room.take(s.kind, spread(s.curve, s.nodes), side) for side, s in seen]


def _step_marks(sign: Sign, step: Step, landmark: str, room: Room) -> list[Mark]:
    """Gestures are read as they were filmed, whatever the view in which they are placed."""
    movement, filmed = sign.movement, sign.filmed
    if movement.kind == "hold":
        return held_touch(sign, step, room) if len(sign.keys) > 2 else []
    # A twist has one place, so an arrow must give way to it.
    twists = twist_marks(sign, step, room) if movement.local == "twist" else []
    marks = []
    if movement.kind != "local" or movement.local == "bend" or _dips(sign, step):
        if landmark == "auto":
            bends = movement.kind == "local"
            landmark = "fingertips" if bends else leading_landmark(sign, step, movement.moving)
        found = {side: hand_path(sign, step, side, landmark) for side in _shifting(filmed, step)}
        paths = {side: p for side, p in found.items() if p is not None and length(p) > 1}
        marks += path_marks(filmed, step, paths, room)
    if movement.kind == "repeat":
        marks += [second_head(mark, room.scale) for mark in marks if mark.kind in TAPERED]
    marks += twists
    if movement.local == "wiggle":  # a wavy arrow shows it already
        plain = {m.side for m in marks if m.side is not None and len(m.points) < gestures.WAVE}
        # With the poses side by side, the arrows lie on the start and their zigzags on the end.
        end = replace(step, start=step.end)
        at = Room(sign, end, room.part, room.figures) if marks and room.apart else room
        # One hand may hide the other's fingers.
        folds = not marks and any(hand_course(sign, step, s).folds for s in movement.moving)
        gesture = local.fold if folds else local.wiggle
        for side in sorted(plain) if marks else movement.moving:
            if has_hand(at.key, side):
                marks += place(at, [(side, gesture(at.key.drawn_hand(side), at.span))])
    # A hand that scrubs or wiggles along its way comes to rest, but does not land.
    lands = movement.kind != "local" and movement.local in (None, "twist")
    lands = lands and all(len(mark.points) < gestures.WAVE for mark in marks)
    return marks + contact_marks(sign, step, room) if lands else marks


def _dips(sign: Sign, step: Step) -> bool:
    """Whether a hand that changes its shape in place also swings over at the wrist."""
    courses = (hand_course(sign, step, side) for side in sign.movement.moving)
    return sign.movement.local == "change" and any(
        hand.nod > 0.15 and np.linalg.norm(hand.path[-1] - hand.path[0]) > TINY for hand in courses
    )


def _shifting(sign: Sign, step: Step) -> list[int]:
    """The moving hands, and on a single stroke any other that is carried to another place."""
    twice = start_sides(sign, step) if sign.movement.kind in ("line", "arc") else ()
    far = (side for side in twice if travel(*keys_of(sign, step), side) > ELSEWHERE)
    return sorted({*sign.movement.moving, *(side for side in far if not _sinks(sign, step, side))})


def _sinks(sign: Sign, step: Step, side: int) -> bool:
    """Whether a supporting hand only settles lower, as it does once the other has left it."""
    start, end = keys_of(sign, step)
    moves = (end.hands - start.hands)[..., :2].mean(axis=1)
    own, other = np.linalg.norm(moves[[side, 1 - side]], axis=1)
    return bool(moves[side, 1] > 0.7 * own and own < 0.42 * other)
