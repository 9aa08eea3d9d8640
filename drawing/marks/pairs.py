"""Two moving hands as one figure: mirrored, side by side, opposed, or sharing a mark."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ...signing.landmarks import SIDES
from ...signing.movement_path import likeness, winding
from ...signing.sign import Sign
from ..curves import length, spread, unit
from ..poses import TOUCHING, face_area, forearm_area, hand_area, shoulder_width
from ..readability import keys_of
from ..steps import Step, time_joined
from .gestures import WAVE, Gesture
from .mark import RINGS, TAPERED
from .placement import MIRRORED, PARALLEL, STACKED, Flip

Pair = tuple[list[tuple[int, Gesture]], Flip]  # and how their places mirror each other
_LEVEL, _PASSING = 0.25, 0.1  # a slope; and shoulder widths by which each such arrow gives way
_STAGGER = 0.5  # the share of their length by which the swings of alternating hands are offset
_JOINED = 0.8  # and of their way for which joined hands touch, since they must first meet


def as_pair(
    sign: Sign, step: Step, paths: Mapping[int, np.ndarray], drawn: Mapping[int, Gesture]
) -> Pair | None:
    """The larger gesture with its twin; None if each hand goes its own way."""
    lead, other = sorted(SIDES, key=lambda s: (drawn[s].kind not in RINGS, -length(drawn[s].curve)))
    gesture, span = drawn[lead], shoulder_width(sign)
    centre, other_centre = paths[lead].mean(axis=0), paths[other].mean(axis=0)
    gap = other_centre - centre
    across, down = np.abs(paths[other] - paths[lead]).max(axis=0)
    stacked = down > across and abs(gap[1]) > abs(gap[0])

    def twin(flip: Flip) -> np.ndarray:
        curve = (gesture.curve - centre) * flip + other_centre
        level = flip == MIRRORED and abs(gap[1]) < 0.25 * span
        return curve - (0, gap[1]) if level else curve

    def both(curve: np.ndarray, flip: Flip) -> Pair:
        return [(lead, gesture), (other, replace(gesture, curve=curve))], flip

    if gesture.kind in RINGS:
        curve = twin(PARALLEL if _turn_alike(sign, paths, drawn, lead) else MIRRORED)
        if not sign.movement.alternating:
            return both(curve, MIRRORED)
        farther = None if gesture.nearer is None else -gesture.nearer
        half_a_turn_behind = replace(gesture, curve=2 * curve.mean(axis=0) - curve, nearer=farther)
        return [(lead, gesture), (other, half_a_turn_behind)], MIRRORED
    if gesture.kind in TAPERED and sign.movement.kind == "repeat":
        if not sign.movement.alternating:
            return both(twin(MIRRORED), MIRRORED)
        back = replace(gesture, kind=TAPERED[gesture.kind == "toward"], curve=twin(MIRRORED)[::-1])
        return [(lead, gesture), (other, back)], MIRRORED
    if sign.movement.alternating and not stacked:
        curve, own = twin(MIRRORED), drawn[other].curve
        same_line = abs(unit(curve[-1] - curve[0]) @ unit(own[-1] - own[0])) > 0.7
        if not same_line:
            return None
        # Level, the two would say that the hands move together; so each leans to where it ends.
        way = gesture.curve[-1] - gesture.curve[0]
        ahead = (paths[lead][-1] - centre - (paths[other][-1] - other_centre) * MIRRORED) @ way
        lean = _STAGGER / 2 * np.copysign(1, ahead) * way
        middle = (gesture.curve[:, 1].mean() + curve[:, 1].mean()) / 2
        curves = (gesture.curve + lean, curve[::-1] - lean * MIRRORED)
        gesture = replace(gesture, curve=curves[0] + (0, middle - gesture.curve[:, 1].mean()))
        return both(curves[1] + (0, middle - curve[:, 1].mean()), MIRRORED)

    ways = [paths[lead], paths[other]]
    if gesture.kind in TAPERED and gesture.nodes == WAVE:  # its swings are all that shows of it
        ways = [way * (1, 0) for way in ways]
    elif sign.movement.kind in ("line", "arc"):  # the clean curves tell more than the raw paths
        ways = [spread(drawn[side].curve, 9) for side in (lead, other)]
        if length(ways[1]) < 0.25 * length(ways[0]):
            return None
    flips = (MIRRORED, PARALLEL, STACKED) if stacked else (MIRRORED, PARALLEL)
    alike = {flip: likeness(ways[0] * flip, ways[1]) for flip in flips}
    flip = max(flips, key=lambda flip: alike[flip] + 0.1 * (flip == MIRRORED))
    if alike[flip] < (0.55 if sign.movement.kind == "repeat" else 0.7):
        return None
    if sign.movement.kind in ("line", "arc") and gesture.nodes < WAVE:
        # Each hand is half the evidence for what both do.
        own = (spread(drawn[other].curve, 64) - other_centre) * flip + centre
        mean = (spread(gesture.curve, 64) + own) / 2
        gesture = replace(gesture, curve=mean if gesture.nodes > 2 else mean[[0, -1]])
    return both(twin(flip), STACKED if stacked else MIRRORED)


def _turn_alike(
    sign: Sign, paths: Mapping[int, np.ndarray], drawn: Mapping[int, Gesture], lead: int
) -> bool:
    """The path of a level ring seen edge-on does not tell its direction. Hands that keep in step
    turn alike if they go left together; for those that alternate, only the drawn rings tell."""
    width, height = np.ptp(drawn[lead].curve, axis=0)
    if width <= height or drawn[1 - lead].kind not in RINGS:
        return winding(paths[0]) * winding(paths[1]) > 0
    if sign.movement.alternating:
        return winding(drawn[0].curve) * winding(drawn[1].curve) > 0
    return likeness(paths[0] * (1, 0), paths[1] * (1, 0)) > 0


def cross(sign: Sign, step: Step) -> bool:
    """Whether the hands end well on each other's side, away from the face that marks must spare."""
    end = sign.keys[step.end]
    if any(hand_area(end, side).intersects(face_area(end)) for side in SIDES):
        return False
    before, after = (
        np.subtract(*key.hands[:, :, 0].mean(axis=1)) / shoulder_width(sign)
        for key in keys_of(sign, step)
    )
    return bool(abs(before) > 0.3 and after * np.sign(before) < -0.12)


def passing(pair: Pair, span: float) -> Pair:
    """Level arrows that cross would merge into one with two heads, so one passes over the other."""
    gestures, flip = pair
    if any(abs(np.subtract(*g.curve[[0, -1], 1])) > _LEVEL * length(g.curve) for _, g in gestures):
        return pair
    steps = (0, -_PASSING * span), (0, _PASSING * span)
    parted = zip(gestures, steps, strict=True)
    return [(side, replace(one, curve=one.curve + step)) for (side, one), step in parted], flip


def move_as_one(sign: Sign, step: Step, paths: Mapping[int, np.ndarray]) -> bool:
    """Whether the hands go the same way, one lying on the other or its forearm."""
    parallel, mirrored = (likeness(paths[0] * flip, paths[1]) for flip in (PARALLEL, MIRRORED))
    near = TOUCHING * shoulder_width(sign)
    in_both_poses = all(
        any(
            hand_area(key, side).distance(area(key, 1 - side)) < near
            for side in SIDES
            for area in (hand_area, forearm_area)
        )
        for key in keys_of(sign, step)
    )
    on_the_way = time_joined(sign, step) > _JOINED
    return parallel > max(0.7, mirrored - 0.1) and (in_both_poses or on_the_way)
