"""From a sign's movement to its marks."""

from dataclasses import replace

import numpy as np

from ...signing.landmarks import ELBOW, PALM, SHOULDER, SIDES, WRIST
from ...signing.masks_shapes import has_hand
from ...signing.movement import describe_movement
from ...signing.movement_contact import stay_joined
from ...signing.movement_depth import near_heading, stroke_depth, swings_across
from ...signing.movement_hand import HandCourse
from ...signing.movement_path import bulge, likeness, turning_points
from ...signing.movement_travel import RHYTHMIC
from ...signing.sign import Sign
from ...signing.stroke import MOVEMENT_KINDS, MovementKind
from ..curves import length, spread, unit
from ..poses import Step, face_centre, of_step, shoulder_width, signing_sides, steps, travel
from ..readability import ELSEWHERE, keys_of, start_sides
from ..style import require_choice
from . import gestures, local
from .arrows import second_head
from .contacts import (
    contact_marks,
    held_touch,
    lands_on_hand,
    round_the_face,
    touch_frames,
    touches_at_end,
)
from .gestures import Gesture
from .mark import TAPERED, Mark
from .pairs import as_pair, cross, move_as_one, passing
from .paths import LANDMARKS, WHOLE_HAND, hand_course, hand_path, leading_landmark, twisting_frames
from .placement import MIRRORED, PARALLEL, aim, place, place_filmed
from .rings import ring
from .room import Room
from .touches import touch_point, touches_hand
from .transitions import transition_marks
from .turned import in_view

_TINY, _GIVE = 0.13, 0.25  # shoulder widths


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
    rooms = [Room(sign, step, part) for part, step in enumerate(steps(sign))]
    for step, room in zip(steps(sign), rooms, strict=True):
        if plain:
            marks += _plain_marks(sign, step, "index tip" if landmark == "auto" else landmark, room)
        else:
            marks += _step_marks(_landing(of_step(sign, step), step), step, landmark, room)
    if not plain:
        marks += transition_marks(sign, rooms, marks)
    return tuple(sorted(marks, key=lambda mark: mark.part))


def _landing(sign: Sign, step: Step) -> Sign:
    """With the touch in which a hand comes down on the other, if only the drawn hands show it."""
    movement, start = sign.movement, sign.keys[step.start].filmed
    if len(movement.moving) != 1 or touches_at_end(sign, step):
        return sign
    (side,) = movement.moving
    arrives = movement.kind in ("line", "arc") and not touches_hand(start, side)
    arrives = arrives and len(signing_sides(sign)) == 2
    if (arrives or movement.kind == "repeat") and lands_on_hand(sign.filmed, step, side):
        contacts = (*movement.contacts, (side, step.last))
        return replace(sign, movement=replace(movement, contacts=contacts))
    return sign


def _plain_marks(sign: Sign, step: Step, landmark: str, room: Room) -> list[Mark]:
    paths = ((side, hand_path(sign, step, side, landmark)) for side in sign.movement.moving)
    splines = ((side, gestures.plain_spline(path)) for side, path in paths if path is not None)
    seen = ((side, in_view(spline, room.turned(side))) for side, spline in splines if spline)
    return [room.take(s.kind, spread(s.curve, s.nodes), side) for side, s in seen]


def _step_marks(sign: Sign, step: Step, landmark: str, room: Room) -> list[Mark]:
    """Gestures are read as they were filmed, whatever the view in which they are placed."""
    movement, filmed = sign.movement, sign.filmed
    if movement.kind == "hold":
        return held_touch(sign, room) if len(sign.keys) > 2 else []
    # A twist has one place, so an arrow must give way to it.
    twists = _twist_marks(sign, step, room) if movement.local == "twist" else []
    marks = []
    if movement.kind != "local" or movement.local == "bend" or _dips(sign, step):
        if landmark == "auto":
            bends = movement.kind == "local"
            landmark = "fingertips" if bends else leading_landmark(sign, step, movement.moving)
        found = {side: hand_path(sign, step, side, landmark) for side in _shifting(filmed, step)}
        paths = {side: p for side, p in found.items() if p is not None and length(p) > 1}
        marks += _path_marks(filmed, step, paths, room)
    if movement.kind == "repeat":
        marks += [second_head(mark, room.scale) for mark in marks if mark.kind in TAPERED]
    marks += twists
    if movement.local == "wiggle":  # a wavy arrow shows it already
        plain = {m.side for m in marks if m.side is not None and len(m.points) < gestures.WAVE}
        # With the poses side by side, the arrows lie on the start and their zigzags on the end.
        at = Room(sign, replace(step, start=step.end), room.part) if marks and room.apart else room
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
        hand.nod > 0.15 and np.linalg.norm(hand.path[-1] - hand.path[0]) > _TINY for hand in courses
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


def _path_marks(sign: Sign, step: Step, paths: dict[int, np.ndarray], room: Room) -> list[Mark]:
    drawn = {side: _gesture(sign, step, side, path) for side, path in paths.items()}
    sizes = {side: np.linalg.norm(np.ptp(path, axis=0)) for side, path in paths.items()}
    # Enlarged to carry a head, the slight give of a supporting hand would pass for a movement.
    least = min(0.55 * max(sizes.values(), default=0), _GIVE * room.span)
    pushing = sign.movement.moving if sign.movement.depth else ()  # the picture hides their way
    sides = [side for side in drawn if sizes[side] >= least or side in pushing]
    if len(sides) == len(sign.movement.moving) == 2:
        if move_as_one(sign, step, paths):
            lead = max(sides, key=sizes.__getitem__)
            shared = _gesture(sign, step, lead, (paths[0] + paths[1]) / 2)
            return place_filmed(room, [(lead, replace(shared, shared=True))])
        if pair := as_pair(sign, step, paths, drawn):
            crossing = sign.movement.kind != "circle" and cross(sign, step)
            return place_filmed(room, *(passing(pair, room.span) if crossing else pair), crossing)
    marks = []
    for side in sorted(sides, key=lambda side: side not in sign.movement.moving):
        touch = touch_point(sign.keys[step.end], side) if touch_frames(sign, step) else None
        tiny = sign.movement.kind == "repeat" and sizes[side] < _TINY * room.span
        if tiny and touch is not None:
            tap = in_view(_tap(sign, step, side, touch), room.turned(side))
            drawn_at = touch_point(room.end, side)
            marks.append(aim(room, side, tap, touch if drawn_at is None else drawn_at))
        else:
            marks += place_filmed(room, [(side, drawn[side])])
    return marks


def _gesture(sign: Sign, step: Step, side: int, path: np.ndarray) -> Gesture:
    movement, span = sign.movement, shoulder_width(sign)
    course = hand_course(sign, step, side)
    if movement.kind == "circle":
        return ring(path, span, near_heading(course))
    if movement.kind == "compound":
        return gestures.traced(path, span)
    if (skirting := round_the_face(sign, step, side, path)) is not None:
        return replace(gestures.sweep(skirting, span, bend=0.03), pinned=True)
    middle = sign.keys[step.end].pose[SHOULDER, 0].mean()
    outward = np.sign(path[-1, 0] - middle)
    if movement.kind == "repeat" and movement.depth:
        return gestures.pushes(path, span, movement.depth, outward)
    returns = np.linalg.norm(path[-1] - path[0]) < 0.4 * length(path)
    bends = movement.local == "bend"
    nods = movement.local == "change" and course.full_swings >= 3
    if movement.kind == "repeat" or nods or (movement.kind == "local" and bends and returns):
        return _cycle(sign, step, side, path)
    if movement.depth == "toward" and swings_across(course):
        return gestures.winding(path, span, outward)
    across, down = np.abs(path[-1] - path[0]) / span
    short = across < 0.55 and down < 0.8  # a wider sweep speaks for itself
    if movement.depth and short and not _stays_level(sign, step, course):
        return gestures.in_depth(path, span, movement.depth, outward)
    whole, tip = (hand_path(sign, step, side, point) for point in (WHOLE_HAND, "index tip"))
    # One point of a hand that turns over describes a bow that the hand does not.
    straight = movement.kind == "line" and whole is not None and bulge(whole) < 0.1
    sweep = gestures.sweep(
        path, span, bend=0.05 if movement.kind == "arc" else 0.14 + 0.1 * straight
    )
    if bends and movement.kind != "local":
        return gestures.flapping(sweep, span)
    if tip is None or course.rhythm < RHYTHMIC:
        return sweep
    return gestures.wavy(sweep, tip, span, sign.track.rate) or sweep


def _stays_level(sign: Sign, step: Step, course: HandCourse) -> bool:
    """Whether the movement's depth is the other hand's alone, as this one goes its own way."""
    other = hand_course(sign, step, 1 - course.side)
    alike = max(likeness(course.path * flip, other.path) for flip in (MIRRORED, PARALLEL))
    return alike < 0.7 and stroke_depth(course) != stroke_depth(other) == sign.movement.depth


def _cycle(sign: Sign, step: Step, side: int, path: np.ndarray) -> Gesture:
    """One swing for all: doubled heads if it is a beat one way, else a head at each end."""
    swing, along = gestures.cycle(path)
    turns = turning_points(along, 0.3 * np.ptp(along)) or [0, len(along) - 1]
    last = along[turns[-1]] - along[turns[-2]]
    contacts = touch_frames(sign, step)
    # A beat runs toward the touch; without one, from where it starts to where it ends.
    beat = _toward_touch(sign, step, side, swing, contacts) if contacts else last
    one_way = len(turns) % 2 == 0
    sideways = abs(unit(swing[-1] - swing[0])[0]) > 0.75
    if contacts:  # a hand that starts and ends on the head may as well be flicking away from it
        beats = one_way or touches_hand(sign.keys[step.end], side)
    else:  # of a see-saw, or of hands that rock against each other, neither way is the return
        rocks = len(sign.movement.moving) == 2 and stay_joined(
            *(hand_course(sign, step, one) for one in SIDES)
        )
        beats = one_way and not (sideways or sign.movement.alternating or rocks)
    swing = swing if beat >= 0 else swing[::-1]
    return gestures.sweep(swing, shoulder_width(sign), "double" if beats else "both_ways")


def _toward_touch(
    sign: Sign, step: Step, side: int, swing: np.ndarray, contacts: list[int]
) -> float:
    """Positive if the touches lie at the swing's far end. The palm tells, as fingers may recoil.
    The swing's middle is not the path's mean, which a long last touch draws toward itself."""
    palm = hand_path(sign, step, side, "palm")
    if palm is None:
        return 0.0
    along = palm @ (swing[-1] - swing[0])
    return float(np.median(along[contacts]) - np.percentile(along, (10, 90)).mean())


def _tap(sign: Sign, step: Step, side: int, touch: np.ndarray) -> Gesture:
    """Taps this small run mostly in depth, and the picture shows only what they touch."""
    key = sign.keys[step.end]
    body = key.hands[1 - side, :, :2].mean(axis=0) if touches_hand(key, side) else face_centre(key)
    way = unit(unit(touch - key.hands[side, PALM, :2].mean(axis=0)) + unit(body - touch))
    return gestures.sweep(touch + np.array([-way, way]), shoulder_width(sign), "double")


def _twist_marks(sign: Sign, step: Step, room: Room) -> list[Mark]:
    frames = {side: twisting_frames(sign, step, side) for side in sign.movement.moving}
    seen = {side: hands for side, hands in frames.items() if hands is not None}
    rolls = [(side, r) for side, hands in seen.items() if (r := local.roll(hands, room.span))]
    if rolls and len(rolls) == len(frames) and sign.movement.kind == "local":
        return place_filmed(room, rolls)
    key = room.key
    wrists = [(key.hands[s, 0] if has_hand(key, s) else key.pose[WRIST[s]])[:2] for s in SIDES]
    near_other = np.linalg.norm(wrists[0] - wrists[1]) < 0.4 * room.span
    twists, centres = {}, {}
    for side, hands in seen.items():
        wrist, elbow = wrists[side], key.pose[ELBOW[side], :2]
        centres[side] = wrist + (0.4 if near_other else 0.05) * (elbow - wrist)
        twists[side] = local.twist(hands, centres[side], elbow, room.span)
    if len({twist.kind for twist in twists.values()}) == 2:
        # Two hands twist alike, and a slip of the tracker adds reversals but hides none.
        sure = next(side for side in twists if twists[side].kind == "twist")
        curve = (twists[sure].curve - centres[sure]) * MIRRORED + centres[1 - sure]
        twists[1 - sure] = replace(twists[sure], curve=curve)
    return [room.take(t.kind, spread(t.curve, t.nodes), side) for side, t in twists.items()]
