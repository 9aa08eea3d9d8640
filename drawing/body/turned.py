"""Trunk and arms as they were filmed, set on the joints of a turned key frame."""

from dataclasses import replace
from itertools import product

import numpy as np
import shapely

from ...signing.keyframe import KeyFrame, Turn
from ...signing.landmarks import ELBOW, SHOULDER, WRIST
from ...signing.masks_limbs import Limb
from ...signing.masks_shapes import has_hand
from ..curves import perpendicular
from ..curves import unit as direction
from ..poses import hand_area
from ..view.hands import is_lowered, pointing
from .arms_facing import UPPER_ARM, under_hand
from .arms_rest import hangs, is_far
from .trunk import Half, Trunk

# In shoulder widths below the shoulders: how far the chest and the back stand from the spine.
_LEVELS = (0.0, 0.45, 0.9, 1.6)
_FRONT, _BACK = (0.16, 0.36, 0.33, 0.34), (0.32, 0.36, 0.25, 0.28)
_AIR, _BENT, _FOREARM = 0.08, 0.15, (0.52, 0.78)
_MOVES = np.array(list(product(np.linspace(-0.6, 0.6, 41), repeat=2)))


def turned_limb(key: KeyFrame, side: int, limb: Limb, trunk: Trunk, unit: float) -> Limb:
    moves = (key.pose - key.filmed.pose)[[SHOULDER[side], ELBOW[side], WRIST[side]], :2]
    limb = replace(limb, joints=limb.joints + moves)
    if hangs(key, side, limb, trunk) or (is_lowered(key, side) and not has_hand(key, side)):
        return _hanging(key, limb, unit)
    return _bent(key, side, under_hand(key, side, limb, unit), trunk, unit)


def _bent(key: KeyFrame, side: int, limb: Limb, trunk: Trunk, unit: float) -> Limb:
    """The elbow says nothing in a sign, so it goes where both bones look whole and the wrist is
    little bent. A far one stands out past the chest, or its forearm would seem to float."""
    shoulder, elbow, wrist = limb.joints / unit
    tries = elbow + _MOVES
    upper, fore = (np.linalg.norm(tries - joint, axis=1) for joint in (shoulder, wrist))
    cost = (_MOVES**2).sum(axis=1) + 6 * (upper - np.clip(upper, *UPPER_ARM)) ** 2
    cost += 10 * (fore - np.clip(fore, *_FOREARM)) ** 2
    if key.turn and wrist[1] > shoulder[1]:  # ahead of the line between them, it bends backward
        ahead = perpendicular(direction(wrist - shoulder))
        ahead *= np.sign(ahead @ (key.turn.angle, -1))
        cost += 8 * np.maximum((tries - shoulder) @ ahead + _BENT, 0) ** 2
    if has_hand(key, side):
        cost -= 0.3 * direction(wrist - tries) @ pointing(key.hands[side])[:2]
    if is_far(key, limb):
        flank = trunk.halves[limb.outward].flank / unit
        past = limb.outward * (tries[:, 0] - np.interp(tries[:, 1], flank[:, 1], flank[:, 0]))
        cost += 20 * np.maximum(limb.radii[1] / unit - past, 0) ** 2
        cost += (
            30
            * np.maximum(limb.radii[1] / unit + _AIR - _from_other_hand(key, side, tries, unit), 0)
            ** 2
        )
    return replace(limb, joints=np.array([shoulder, tries[cost.argmin()], wrist]) * unit)


def _from_other_hand(key: KeyFrame, side: int, places: np.ndarray, unit: float) -> np.ndarray:
    """An elbow that ends behind that hand seems to stand on it, as it may if it was filmed so."""
    elbow = shapely.Point(key.filmed.pose[ELBOW[side], :2])
    if not has_hand(key, 1 - side) or hand_area(key.filmed, 1 - side).distance(elbow) < 0.15 * unit:
        return np.full(len(places), np.inf)
    return shapely.distance(hand_area(key, 1 - side), shapely.points(places * unit)) / unit


def _hanging(key: KeyFrame, limb: Limb, unit: float) -> Limb:
    """The near arm hangs over the flank and hides the back; the far one shows past the chest."""
    out = (0, 0.09, 0.15) if is_far(key, limb) else (0, 0.05, -0.04)
    joints = limb.joints[0] + unit * np.column_stack(
        [np.multiply(out, limb.outward), (0, 0.8, 1.65)]
    )
    return replace(
        limb, joints=joints, radii=np.maximum(limb.radii, np.multiply(unit, (0, 0.12, 0.075)))
    )


def turned_trunk(turn: Turn, trunk: Trunk, unit: float) -> Trunk:
    """Across, the trunk is an ellipse. The neck is round, and only moves."""
    angle, shift = turn.angle, turn.shift
    spine, level = turn.filmed.pose[SHOULDER, :2].mean(axis=0)
    halves, step = {}, np.array([shift, 0])
    for side, half in trunk.halves.items():
        x, y = half.flank.T
        below = (y - level) / unit
        middle = spine + below * trunk.down[0]
        deep = unit * np.interp(below, _LEVELS, _FRONT if side * angle > 0 else _BACK)
        wide = np.hypot((x - middle) * np.cos(angle), deep * np.sin(angle))
        flank = np.column_stack([middle + shift + side * wide, y])
        halves[side] = Half(half.neck + step, half.shoulder + step, flank)
    return replace(trunk, halves=halves)
