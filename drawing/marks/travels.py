"""The marks of hands that travel: which gesture suits each path, and how two go together."""

from dataclasses import replace

import numpy as np

from ...signing.landmarks import PALM, SHOULDER
from ...signing.movement_depth import near_heading, stroke_depth, swings_across
from ...signing.movement_hand import HandCourse
from ...signing.movement_path import bulge, likeness, turning_points
from ...signing.movement_travel import RHYTHMIC
from ...signing.sign import Sign
from ..curves import length, unit
from ..poses import face_centre, shoulder_width, signing_sides, touches_hand
from ..steps import Step, hand_course, time_joined
from . import gestures
from .contacts import (
    brushes_past,
    round_the_face,
    touch_frames,
)
from .gestures import Gesture
from .mark import Mark
from .pairs import as_pair, cross, move_as_one, passing
from .paths import WHOLE_HAND, hand_path
from .placement import MIRRORED, PARALLEL, aim, place_filmed
from .rings import ring
from .room import Room
from .touches import touch_point
from .turned import in_view

TINY, _GIVE = 0.13, 0.25  # shoulder widths
_FLAP = 0.25  # a hand that nods so far swings from its wrist, and does not push
_TAP = 0.7  # one longer way out and back between two touches is the sign, and no recoil


def path_marks(sign: Sign, step: Step, paths: dict[int, np.ndarray], room: Room) -> list[Mark]:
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
        tiny = sign.movement.kind == "repeat" and sizes[side] < TINY * room.span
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
    if movement.kind == "repeat" and movement.depth and course.nod < _FLAP:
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
    joined = len(signing_sides(sign)) == 2 and time_joined(sign, step) == 1
    # Hands that rub, rock or brush past each other have no way that is the return.
    if joined or (contacts and brushes_past(sign, step, side)):
        beats = False
    elif contacts:  # a hand that starts and ends on the head may as well be flicking away from it
        taps = len(turns) > 3 or length(swing) < _TAP * shoulder_width(sign)
        beats = one_way or (taps and touches_hand(sign.keys[step.end], side))
    else:  # nor is it in a see-saw
        beats = one_way and not (sideways or sign.movement.alternating)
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
