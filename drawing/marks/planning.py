"""From a sign's movement to its marks."""

from dataclasses import replace

import numpy as np

from ...signing.landmarks import ELBOW, PALM, SHOULDER, SIDES, WRIST
from ...signing.movement import describe_movement
from ...signing.movement_depth import near_heading
from ...signing.movement_path import bulge, turning_points
from ...signing.sign import Sign
from ...signing.stroke import MOVEMENT_KINDS, Movement, MovementKind
from ..curves import length, spread, unit
from ..poses import Step, body_shift, face_centre, has_hand, shoulder_width, steps, travel
from ..readability import ELSEWHERE, crowded, keys_of, start_sides
from ..style import require_choice
from . import gestures
from .arrows import second_head
from .gestures import Gesture
from .mark import TAPERED, Mark
from .pairs import as_pair, cross, move_as_one
from .paths import LANDMARKS, WHOLE_HAND, hand_course, hand_frames, hand_path, leading_landmark
from .placement import MIRRORED, Space
from .touches import touch_point, touches_hand

_TINY = 0.13  # shoulder widths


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
    if movement.kind != "local" or movement.local == "bend" or _dips(sign, step):
        if landmark == "auto":
            bends = movement.local == "bend"
            landmark = "fingertips" if bends else leading_landmark(sign, step, movement.moving)
        found = {side: hand_path(sign, step, side, landmark) for side in _shifting(sign, step)}
        paths = {side: p for side, p in found.items() if p is not None and length(p) > 1}
        marks += _path_marks(sign, step, paths, space)
    if movement.kind == "repeat":
        marks += [second_head(mark, space.scale) for mark in marks if mark.kind in TAPERED]
    if movement.local == "twist":
        marks += _twist_marks(sign, step, space)
    if movement.local == "wiggle":  # a wavy arrow shows it already
        plain = {m.side for m in marks if m.side is not None and len(m.points) < gestures.WAVE}
        for side in sorted(plain) if marks else movement.moving:
            if has_hand(space.key, side):
                marks += space.place([(side, gestures.wiggle(space.key.hands[side], space.span))])
    # A hand that scrubs or wiggles along its way comes to rest, but does not land.
    lands = movement.local is None and all(len(mark.points) < gestures.WAVE for mark in marks)
    return marks + _contact_marks(sign, step, space) if lands else marks


def _dips(sign: Sign, step: Step) -> bool:
    """Whether a hand that changes its shape in place also swings over at the wrist."""
    courses = (hand_course(sign, step, side) for side in sign.movement.moving)
    return sign.movement.local == "change" and any(
        hand.nod > 0.15 and np.linalg.norm(hand.path[-1] - hand.path[0]) > _TINY for hand in courses
    )


def _shifting(sign: Sign, step: Step) -> list[int]:
    """The moving hands, and on a single stroke any other that is drawn in two places."""
    twice = start_sides(sign, step) if sign.movement.kind in ("line", "arc") else ()
    far = (side for side in twice if travel(*keys_of(sign, step), side) > ELSEWHERE)
    return sorted({*sign.movement.moving, *far})


def _path_marks(sign: Sign, step: Step, paths: dict[int, np.ndarray], space: Space) -> list[Mark]:
    drawn = {side: _gesture(sign, step, side, path) for side, path in paths.items()}
    sizes = {side: np.linalg.norm(np.ptp(path, axis=0)) for side, path in paths.items()}
    # Enlarged to carry a head, the slight give of a supporting hand would pass for a movement.
    least = min(0.55 * max(sizes.values(), default=0), gestures.SHORTEST * space.span)
    sides = [side for side in drawn if sizes[side] >= least]
    if len(sides) == len(sign.movement.moving) == 2:
        if move_as_one(sign, step, paths):
            lead = max(sides, key=sizes.__getitem__)
            shared = _gesture(sign, step, lead, (paths[0] + paths[1]) / 2)
            return space.place([(lead, replace(shared, shared=True))])
        if pair := as_pair(sign, step, paths, drawn):
            return space.place(*pair, crossing=sign.movement.kind != "circle" and cross(sign, step))
    marks = []
    for side in sorted(sides, key=lambda side: side not in sign.movement.moving):
        touch = touch_point(sign.keys[step.end], side) if _touches(sign, step) else None
        tiny = sign.movement.kind == "repeat" and sizes[side] < _TINY * space.span
        if tiny and touch is not None:
            marks.append(space.aim(side, _tap(sign, step, side, touch), touch))
        else:
            marks += space.place([(side, drawn[side])])
    return marks


def _gesture(sign: Sign, step: Step, side: int, path: np.ndarray) -> Gesture:
    movement, span = sign.movement, shoulder_width(sign)
    if movement.kind == "circle":
        return gestures.ring(path, span, near_heading(hand_course(sign, step, side)))
    if movement.kind == "compound":
        return gestures.traced(path, span)
    middle = sign.keys[step.end].pose[SHOULDER, 0].mean()
    outward = np.sign(path[-1, 0] - middle)
    if movement.kind == "repeat" and movement.depth:
        return gestures.in_depth(path[-1:], 1.25 * span, movement.depth, outward)
    returns = np.linalg.norm(path[-1] - path[0]) < 0.4 * length(path)
    if movement.kind == "repeat" or (movement.local == "bend" and returns):
        return _cycle(sign, step, side, path)
    across, down = np.abs(path[-1] - path[0]) / span
    if movement.depth and across < 0.3 and down < 0.6:  # a wider sweep speaks for itself
        return gestures.in_depth(path, span, movement.depth, outward)
    whole, tip = (hand_path(sign, step, side, point) for point in (WHOLE_HAND, "index tip"))
    # One point of a hand that turns over describes a bow that the hand does not.
    straight = movement.kind == "line" and whole is not None and bulge(whole) < 0.1
    sweep = gestures.sweep(
        path, span, bend=0.05 if movement.kind == "arc" else 0.14 + 0.1 * straight
    )
    return (tip is not None and gestures.wavy(sweep, tip, span, sign.track.rate)) or sweep


def _cycle(sign: Sign, step: Step, side: int, path: np.ndarray) -> Gesture:
    """One swing for all: doubled heads if it is a beat one way, else a head at each end."""
    swing, along = gestures.cycle(path)
    turns = turning_points(along, 0.3 * np.ptp(along)) or [0, len(along) - 1]
    last = along[turns[-1]] - along[turns[-2]]
    contacts = _touches(sign, step)
    # A beat runs toward the touch; without one, from where it starts to where it ends.
    beat = _toward_touch(sign, step, side, swing, contacts) if contacts else last
    one_way = len(turns) % 2 == 0
    sideways = abs(unit(swing[-1] - swing[0])[0]) > 0.75
    if contacts:  # a hand that starts and ends on the head may as well be flicking away from it
        beats = one_way or touches_hand(sign.keys[step.end], side)
    else:  # of a see-saw, neither way is the return
        beats = one_way and not sideways and not sign.movement.alternating
    swing = swing if beat >= 0 else swing[::-1]
    return gestures.sweep(swing, shoulder_width(sign), "double" if beats else "both_ways")


def _toward_touch(
    sign: Sign, step: Step, side: int, swing: np.ndarray, contacts: list[int]
) -> float:
    """Positive if the touches lie at the swing's far end. The palm tells, as fingers may recoil."""
    palm = hand_path(sign, step, side, "palm")
    if palm is None:
        return 0.0
    return float((palm[contacts].mean(axis=0) - palm.mean(axis=0)) @ (swing[-1] - swing[0]))


def _tap(sign: Sign, step: Step, side: int, touch: np.ndarray) -> Gesture:
    """Taps this small run mostly in depth, and the picture shows only what they touch."""
    key = sign.keys[step.end]
    body = key.hands[1 - side, :, :2].mean(axis=0) if touches_hand(key, side) else face_centre(key)
    way = unit(unit(touch - key.hands[side, PALM, :2].mean(axis=0)) + unit(body - touch))
    return gestures.sweep(touch + np.array([-way, way]), shoulder_width(sign), "double")


def _touches(sign: Sign, step: Step) -> list[int]:
    """The frames of contact, counted from the step's first."""
    frames = (frame for _, frame in sign.movement.contacts)
    return [frame - step.first for frame in frames if step.first <= frame <= step.last]


def _twist_marks(sign: Sign, step: Step, space: Space) -> list[Mark]:
    frames = {side: hand_frames(sign, step, side) for side in sign.movement.moving}
    seen = {side: hands for side, hands in frames.items() if hands is not None}
    rolls = [(side, r) for side, hands in seen.items() if (r := gestures.roll(hands, space.span))]
    if rolls and len(rolls) == len(frames):
        return space.place(rolls)
    key = space.key
    wrists = [(key.hands[s, 0] if has_hand(key, s) else key.pose[WRIST[s]])[:2] for s in SIDES]
    near_other = np.linalg.norm(wrists[0] - wrists[1]) < 0.4 * space.span
    twists, centres = {}, {}
    for side, hands in seen.items():
        wrist, elbow = wrists[side], key.pose[ELBOW[side], :2]
        centres[side] = wrist + (0.4 if near_other else 0.05) * (elbow - wrist)
        twists[side] = gestures.twist(hands, centres[side], elbow, space.span)
    if len({twist.kind for twist in twists.values()}) == 2:
        # Two hands twist alike, and a slip of the tracker adds reversals but hides none.
        sure = next(side for side in twists if twists[side].kind == "twist")
        curve = (twists[sure].curve - centres[sure]) * MIRRORED + centres[1 - sure]
        twists[1 - sure] = replace(twists[sure], curve=curve)
    return [space.take(t.kind, spread(t.curve, t.nodes), side) for side, t in twists.items()]


def _contact_marks(sign: Sign, step: Step, space: Space) -> list[Mark]:
    """A star at the touch that the end pose shows, if there is room for one close by."""
    for side, frame in reversed(sign.movement.contacts):
        touch = touch_point(sign.keys[step.end], side)
        if touch is not None and abs(frame - step.last) <= 0.15 * sign.track.rate:
            return space.star(side, touch) + _first_touch(sign, step, side, space)
    return []


def _first_touch(sign: Sign, step: Step, side: int, space: Space) -> list[Mark]:
    """The star of a grey hand that goes from one place on the head to another."""
    start, end = keys_of(sign, step)
    on_head = not (touches_hand(start, side) or touches_hand(end, side))
    drawn = side in start_sides(sign, step) and not crowded(sign, step)
    touch = touch_point(start, side) if on_head and drawn else None
    return [] if touch is None else space.star(side, touch + body_shift(start, end, side))
