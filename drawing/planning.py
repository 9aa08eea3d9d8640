"""From a sign's movement to its marks."""

from dataclasses import replace

import numpy as np
import shapely

from ..signing.keyframe import KeyFrame
from ..signing.landmarks import ELBOW, FINGERTIPS, PALM, SHOULDER, SIDES, WRIST
from ..signing.movement import describe_movement
from ..signing.sign import Sign
from ..signing.stroke import MOVEMENT_KINDS, Movement, MovementKind
from . import gestures
from .curves import length, spread, unit
from .gestures import Gesture
from .marks import Mark
from .pairs import as_pair
from .paths import LANDMARKS, hand_frames, hand_path
from .placement import Space
from .poses import Step, face_area, hand_area, has_hand, shoulder_width, steps
from .readability import crowded
from .style import require_choice


def reclassified(sign: Sign, kind: MovementKind | None) -> Sign:
    """The sign with its movement described as `kind`; None leaves it as it is."""
    if kind is None or kind == sign.movement.kind:
        return sign
    require_choice("movement", kind, MOVEMENT_KINDS)
    return replace(sign, movement=describe_movement(sign.track, sign.stroke, kind))


def plan_marks(
    sign: Sign, landmark: str = "auto", kind: MovementKind | None = None, plain: bool = False
) -> tuple[Mark, ...]:
    """The marks for the sign's movement, or with `plain` one spline on each moving hand's path."""
    require_choice("landmark", landmark, LANDMARKS)
    sign = reclassified(sign, kind)
    marks: list[Mark] = []
    for part, step in enumerate(steps(sign)):
        space = Space(sign, step, part)
        if plain:
            marks += _plain_marks(
                sign, step, "index tip" if landmark == "auto" else landmark, space
            )
        else:
            of_step = replace(sign, movement=_movement_of(sign, step))
            marks += _step_marks(of_step, step, landmark, space)
    return tuple(marks)


def _movement_of(sign: Sign, step: Step) -> Movement:
    if sign.movement.kind != "compound" or len(sign.movement.parts) < 2:
        return sign.movement
    return describe_movement(sign.track, replace(sign.stroke, start=step.first, end=step.last))


def _plain_marks(sign: Sign, step: Step, landmark: str, space: Space) -> list[Mark]:
    paths = ((side, hand_path(sign, step, side, landmark)) for side in sign.movement.moving)
    splines = ((side, gestures.plain_spline(path)) for side, path in paths if path is not None)
    return [space.take(s.kind, spread(s.curve, s.nodes), side) for side, s in splines if s]


def _step_marks(sign: Sign, step: Step, landmark: str, space: Space) -> list[Mark]:
    movement = sign.movement
    if movement.kind == "hold":
        return []
    marks = []
    if movement.kind != "local":
        found = {side: hand_path(sign, step, side, landmark) for side in movement.moving}
        paths = {side: p for side, p in found.items() if p is not None and length(p) > 1}
        marks += _path_marks(sign, step, paths, space)
    for side in sorted({m.side for m in marks if m.side is not None}) or movement.moving:
        marks += _local_marks(sign, step, side, space)
    return marks if movement.kind == "local" else marks + _contact_marks(sign, step, space)


def _path_marks(sign: Sign, step: Step, paths: dict[int, np.ndarray], space: Space) -> list[Mark]:
    drawn = {side: _gesture(sign, step, side, path) for side, path in paths.items()}
    if len(drawn) == 2 and (pair := as_pair(sign, step, paths, drawn)):
        return space.place(pair)
    # Enlarged to carry a head, the slight give of a supporting hand would pass for a movement.
    sizes = {side: np.linalg.norm(np.ptp(path, axis=0)) for side, path in paths.items()}
    least = min(0.55 * max(sizes.values(), default=0), gestures.SHORTEST * space.span)
    return [m for side in drawn if sizes[side] >= least for m in space.place([(side, drawn[side])])]


def _gesture(sign: Sign, step: Step, side: int, path: np.ndarray) -> Gesture:
    movement, span = sign.movement, shoulder_width(sign)
    if movement.kind == "circle":
        return gestures.ring(path, span)
    if movement.kind == "repeat":
        return _cycle(sign, step, side, path)
    across, down = np.abs(path[-1] - path[0]) / span
    if movement.depth and across < 0.3 and down < 0.6:  # a wider sweep speaks for itself
        middle = sign.keys[step.end].pose[SHOULDER, 0].mean()
        return gestures.in_depth(path, span, movement.depth, np.sign(path[-1, 0] - middle))
    return gestures.sweep(path, span, bend=0.05 if movement.kind == "arc" else 0.14)


def _cycle(sign: Sign, step: Step, side: int, path: np.ndarray) -> Gesture:
    """One swing for all: doubled heads if it is a beat one way, else a head at each end."""
    swings = gestures.swings(path)
    longest = max(swings, key=lambda swing: np.linalg.norm(swing[-1] - swing[0]))
    axis = unit(longest[-1] - longest[0])
    contacts = [
        frame - step.first
        for _, frame in sign.movement.contacts
        if step.first <= frame <= step.last
    ]
    key, span = sign.keys[step.end], shoulder_width(sign)
    if contacts and length(longest) < 0.08 * span and has_hand(key, side):
        # Taps this small run mostly in depth, and the picture shows only what they touch.
        aim = unit(_touched(key, side)[0] - key.hands[side, PALM, :2].mean(axis=0))
        return gestures.sweep(path.mean(axis=0) + np.array([-aim, aim]), span, "double")
    along = (path - path.mean(axis=0)) @ axis
    # A beat runs toward the touch; without one, it ends where it strikes.
    beat = along[contacts].mean() if contacts else (swings[-1][-1] - swings[-1][0]) @ axis
    swaying = abs(axis[0]) > 0.75 or len(swings) == 2  # sideways, or just there and back
    to_and_fro = swaying and not (contacts or sign.movement.alternating)
    swing = longest if beat >= 0 else longest[::-1]
    return gestures.sweep(swing, span, "both_ways" if to_and_fro else "double")


def _local_marks(sign: Sign, step: Step, side: int, space: Space) -> list[Mark]:
    key = sign.keys[step.start if crowded(sign, step) else step.end]  # the one that it is drawn on
    hands = hand_frames(sign, step, side)
    if hands is None:
        return []
    if sign.movement.local == "wiggle" and has_hand(key, side):
        return space.place([(side, gestures.wiggle(key.hands[side], space.span))])
    if sign.movement.local == "twist":
        wrists = [(key.hands[s, 0] if has_hand(key, s) else key.pose[WRIST[s]])[:2] for s in SIDES]
        wrist, elbow = wrists[side], key.pose[ELBOW[side], :2]
        near_other = np.linalg.norm(wrists[0] - wrists[1]) < 0.4 * space.span
        centre = wrist + (0.4 if near_other else 0.05) * (elbow - wrist)
        twist = gestures.twist(hands, centre, elbow, space.span)
        return [space.take(twist.kind, spread(twist.curve, twist.nodes), side)]
    return []


def _contact_marks(sign: Sign, step: Step, space: Space) -> list[Mark]:
    """A star beside each touch that the end pose shows; two hands that meet share one."""
    key, marks = sign.keys[step.end], []
    touching = {
        side
        for side, frame in sign.movement.contacts
        if abs(frame - step.last) <= 0.15 * sign.track.rate and has_hand(key, side)
    }
    for side in sorted(touching):
        target, is_hand = _touched(key, side)
        tips = key.hands[side, FINGERTIPS, :2]
        nearest = np.linalg.norm(tips - target, axis=1).argmin()
        marks += space.place([(side, Gesture("contact", tips[[nearest, nearest]], 1))])
        if is_hand:
            break
    return marks


def _touched(key: KeyFrame, side: int) -> tuple[np.ndarray, bool]:
    """The middle of the other hand or of the face, whichever is nearer; True for the hand."""
    own, other, face = hand_area(key, side), hand_area(key, 1 - side), face_area(key)
    is_hand = not other.is_empty and own.distance(other) <= own.distance(face)
    return shapely.get_coordinates((other if is_hand else face).centroid)[0], is_hand
