"""How far each hand is before the body. One camera cannot measure that, so it is posed: as far out
as the look of its forearm suggests. Lengths are shoulder widths."""

import numpy as np
from scipy.spatial.distance import cdist

from ...signing.keyframe import KeyFrame
from ...signing.landmarks import ELBOW, LEFT, RIGHT, SHOULDER, SIDES, WRIST
from ...signing.sign import Sign
from ..poses import face_centre, nearness_to_face, signing_sides
from .hands import is_raised, meeting, pointing, solid_hand

_CHEST, FACE, _ELBOW, _LEAST = 0.33, 0.3, 0.5, 0.84  # before the shoulder joints
_ARM, _FOREARM, _THICK = 1.35, 0.74, 0.05
_TRAVEL = 0.45  # of a stroke in depth


def reaches(sign: Sign) -> np.ndarray:
    """(keys, 2): how far each wrist is before its shoulder.

    It is the same for both hands and all poses, unless the movement, face or chest says otherwise.
    """
    own = np.array([[_by_forearm(key, side) for side in SIDES] for key in sign.keys])
    raised = np.array([[is_raised(key, side) for side in SIDES] for key in sign.keys])
    signing = raised & np.isin(SIDES, signing_sides(sign))
    usual = max(own[signing].mean(), _LEAST) if signing.any() else _LEAST
    found, depth = np.where(signing, usual, own), sign.movement.depth
    for side in SIDES:
        found[:, side] = np.minimum(found[:, side], min(_farthest(key, side) for key in sign.keys))
        if not depth and all(_on_chest(key, side) for key in sign.keys):
            found[:, side] = 0
        elif depth and sign.movement.kind != "repeat" and side in sign.movement.moving:
            way = 1 if depth == "toward" else -1
            found[:, side] += way * _TRAVEL * np.linspace(-0.5, 0.5, len(own))
    for key, reach, up in zip(sign.keys, found, raised, strict=True):
        for side in (side for side in SIDES if up[side]):
            clear = _CHEST + _THICK + solid_hand(key, side)[:, 2].max() / key.body_size
            reach[side] = max(reach[side], clear)
            reach[side] += at_face(sign, key, side) * (_on_face(key, side) - reach[side])
        if up.all():
            reach += meeting(key) * _behind(key, reach) * np.array([0.5, -0.5])
    return found * raised


def at_face(sign: Sign, key: KeyFrame, side: int) -> float:
    """Up to 1 for a hand on or by the face; but 0 if it only swings past in a repeat that ends
    elsewhere."""
    passes = sign.movement.kind == "repeat" and nearness_to_face(sign.end, side) < 0.5
    return 0.0 if passes else nearness_to_face(key, side)


def elbow_reach(reach: np.ndarray) -> np.ndarray:
    """An arm that reaches far takes its elbow along."""
    return np.maximum(0.3 * reach, reach - 0.9 * _FOREARM)


def _by_forearm(key: KeyFrame, side: int) -> float:
    return _ELBOW + _foreshortened(key, (ELBOW[side], WRIST[side]), _FOREARM)


def _farthest(key: KeyFrame, side: int) -> float:
    """The reach of an arm that is still a little bent."""
    return max(_foreshortened(key, (SHOULDER[side], WRIST[side]), _ARM), _LEAST)


def _foreshortened(key: KeyFrame, joints: tuple[int, int], whole: float) -> float:
    seen = np.linalg.norm(np.subtract(*key.pose[joints, :2])) / key.body_size
    return float(np.sqrt(np.fmax(whole**2 - seen**2, 0)))


def _on_chest(key: KeyFrame, side: int) -> bool:
    """A hand before the chest is taken to lie on it unless it points away."""
    if not is_raised(key, side):
        return False
    hand, neck = solid_hand(key, side), key.pose[SHOULDER, :2].mean(axis=0)
    across, down = (hand[:, :2].mean(axis=0) - neck) / key.body_size
    return bool(abs(across) < 0.45 and down > -0.1 and pointing(hand)[2] > -0.35)


def _on_face(key: KeyFrame, side: int) -> float:
    """The reach at which the part of the hand nearest the middle of the face lies on the head."""
    hand = (solid_hand(key, side) - np.r_[face_centre(key), 0]) / key.body_size
    x, _, z = hand[np.linalg.norm(hand[:, :2], axis=1).argmin()]
    return float(FACE * np.sqrt(max(1 - (x / 0.26) ** 2, 0.1)) + z)


def _behind(key: KeyFrame, reach: np.ndarray) -> float:
    """How far the left hand is from touching the right in depth, where they are nearest."""
    left, right = (solid_hand(key, side) / key.body_size for side in SIDES)
    gaps = cdist(left[:, :2], right[:, :2])
    weights = np.exp(-(((gaps - gaps.min()) / 0.03) ** 2))
    behind = (left[:, None, 2] - reach[LEFT]) - (right[:, 2] - reach[RIGHT])
    return float(np.average(behind, weights=weights) + _THICK * key.left_ahead)
