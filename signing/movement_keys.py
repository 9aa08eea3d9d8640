"""What a hand has done between two key frames, from the hands as they were read at true depth.

The tracker's depth is flat. It often takes a hand that turns over for one that changes shape, and
misses the change of one that points at the camera.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

from .hand.neat import same_shape, shapes_apart
from .keyframe import KeyFrame
from .landmarks import PALM
from .movement_depth import Depth
from .stroke import Movement

_NEW_SHAPE = 0.55  # palms between the fingertips; any less may be one shape read in two ways
# Degrees.
_IN_PLACE, _ON_THE_WAY = 55, 130  # the least roll that gets a mark
_SWUNG = 45  # a hand that tips further turns with its arm, and its arrow says so
_EITHER_WAY = 150  # so near to half a turn, the two poses do not tell its direction


class HandTurn(NamedTuple):
    axis: np.ndarray  # (3,) the hand's mean length, from wrist to knuckles
    roll: float  # about that axis, in degrees
    swing: np.ndarray  # (3,) from its first length to its last, as unit vectors

    @property
    def tip(self) -> float:
        """The angle of the swing."""
        return float(np.degrees(2 * np.arcsin(min(np.linalg.norm(self.swing) / 2, 1))))

    def frames(self, hand: np.ndarray, count: int = 9) -> np.ndarray:
        """(count, 21, 3): the hand of the first key frame, as it rolls."""
        angles = np.linspace(0, self.roll, count)
        turns = Rotation.from_rotvec(np.outer(angles, self.axis), degrees=True).as_matrix()
        return hand[0] + (hand - hand[0]) @ turns.swapaxes(1, 2)


def hand_turn(start: KeyFrame, end: KeyFrame, side: int) -> HandTurn | None:
    """None unless the hand surely has one shape in both. A misread hand may face any way."""
    keys = start.filmed, end.filmed
    if not all(side in key.shapes and side in key.solid for key in keys):
        return None
    if not same_shape(*(key.shapes[side] for key in keys)):
        return None
    before, after = (key.solid[side][PALM,] - key.solid[side][0] for key in keys)
    first, last, axis = (v / np.linalg.norm(v) for v in (before[2], after[2], (before + after)[2]))
    turn = Rotation.align_vectors(after, before)[0].as_rotvec(degrees=True)
    roll = float(turn @ axis)
    # Half way, a forearm has its thumb up or, if it stands upright, toward the signer.
    halfway = np.sign(roll) * np.cross(axis, before[1] - before[4])
    if abs(roll) > _EITHER_WAY and halfway @ (0, -1, 0.5) < 0:
        roll -= np.copysign(360, roll)
    return HandTurn(axis, roll, last - first)


def twist_of(
    start: KeyFrame, end: KeyFrame, side: int, least: float = _IN_PLACE
) -> HandTurn | None:
    """The hand's turn, if that is mainly a roll of at least so many degrees."""
    turn = hand_turn(start, end, side)
    return (
        turn if turn and abs(turn.roll) > max(least, 2 * turn.tip) and turn.tip < _SWUNG else None
    )


def as_keys_show(movement: Movement, start: KeyFrame, end: KeyFrame) -> Movement:
    """With a twist that the key frames show of every moving hand, without one that they show to be
    a nod, or with the new handshape of a hand that seemed only to be held. The class stays, since
    the user may have chosen it."""
    if movement.kind == "hold":
        both = sorted(start.shapes.keys() & end.shapes.keys())
        changes = tuple(
            s for s in both if shapes_apart(start.shapes[s], end.shapes[s]) > _NEW_SHAPE
        )
        return replace(movement, handshape_changes=changes)
    changes = tuple(side for side in movement.handshape_changes if side not in movement.moving)
    if (movement.kind, movement.local) == ("local", "twist"):
        turns = [hand_turn(start, end, side) for side in movement.moving]
        swings = [t.swing for t in turns if t and t.tip > max(_SWUNG, 2 * abs(t.roll))]
        if swings and len(swings) == len(turns):
            depth = _in_depth(np.mean(swings, axis=0))
            return replace(movement, local="bend", depth=depth, handshape_changes=changes)
    least = {"local": _IN_PLACE, "line": _ON_THE_WAY}.get(movement.kind)
    if least is None or not all(twist_of(start, end, side, least) for side in movement.moving):
        return movement
    return replace(movement, local="twist", handshape_changes=changes)


def _in_depth(swing: np.ndarray) -> Depth | None:
    if abs(swing[2]) < np.linalg.norm(swing[:2]):
        return None
    return "toward" if swing[2] < 0 else "away"
