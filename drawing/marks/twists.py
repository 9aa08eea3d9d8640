"""The marks of hands that twist."""

from dataclasses import replace

import numpy as np
import shapely

from ...signing.landmarks import ELBOW, PALM, SIDES, WRIST
from ...signing.masks_shapes import has_hand
from ...signing.sign import Sign
from ..curves import spread
from ..poses import features_area
from ..steps import Step
from . import local
from .gestures import Gesture
from .mark import Mark
from .paths import twisting_frames
from .placement import MIRRORED, place_filmed
from .room import Room


def twist_marks(sign: Sign, step: Step, room: Room) -> list[Mark]:
    frames = {side: twisting_frames(sign, step, side) for side in sign.movement.moving}
    seen = {side: hands for side, hands in frames.items() if hands is not None}
    rolls = [(side, r) for side, hands in seen.items() if (r := local.roll(hands, room.span))]
    if len(rolls) == 1 and len(seen) == 2:  # two hands turn alike, and one was read better
        ((side, roll),) = rolls
        own, other = (seen[one][:, PALM, :2].mean(axis=(0, 1)) for one in (side, 1 - side))
        rolls.append((1 - side, _mirrored(roll, own, other)))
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
        twists[1 - sure] = _mirrored(twists[sure], centres[sure], centres[1 - sure])
    lines = shapely.MultiLineString([twist.curve for twist in twists.values()])
    if sign.movement.kind != "local" and lines.intersects(features_area(key)):
        return []  # on the way, the two poses show the turn
    return [room.take(t.kind, spread(t.curve, t.nodes), side) for side, t in twists.items()]


def _mirrored(gesture: Gesture, own: np.ndarray, other: np.ndarray) -> Gesture:
    """The gesture of the hand at `own`, for the hand at `other`."""
    return replace(gesture, curve=(gesture.curve - own) * MIRRORED + other)
