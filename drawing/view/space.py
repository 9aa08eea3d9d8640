"""The arms and hands of a key frame in three dimensions. One camera cannot measure how far a hand
is before the body, so it is posed: as far out as the look of its forearm suggests."""

import numpy as np
from scipy.spatial.distance import cdist
from scipy.spatial.transform import Rotation

from ...signing.hand.chart import laid_over
from ...signing.hand.fit import PALM_LENGTH
from ...signing.hand.legible import normal
from ...signing.hand.sight import telling_digits
from ...signing.keyframe import KeyFrame
from ...signing.landmarks import ELBOW, LEFT, RIGHT, SHOULDER, SIDES, WRIST
from ...signing.sign import Sign
from ..curves import unit
from ..poses import face_centre, has_hand, nearness_to_face, signing_sides

# In shoulder widths.
_CHEST, FACE = 0.33, 0.3  # before the shoulder joints
_ARM, _FOREARM, _ELBOW, _LEAST = 1.35, 0.74, 0.5, 0.72
_TRAVEL = 0.45  # of a stroke in depth
_CLOSE, APART = 0.08, 0.13  # between the joints of two hands that meet, and of two that do not
_THICK = 0.05
_NEAT = (
    0.7  # how far a hand is drawn as its named shape: what was fitted to one view distorts another
)
_LARGEST = 1.15 * PALM_LENGTH  # a larger palm is only near the camera


def solid_hand(key: KeyFrame, side: int) -> np.ndarray:
    """With its wrist at depth 0. If it is too large, it shrinks toward the other hand."""
    hand = key.solid.get(side, key.hands[side])
    if side in key.shapes and side in key.restored:
        hand = hand + _NEAT * (laid_over(key.shapes[side], hand, side) - hand)
    hand = _levelled(hand)
    hand = hand - (0, 0, hand[0, 2])
    size = min(_LARGEST * key.body_size / (np.linalg.norm(hand[9] - hand[0]) + 1e-9), 1)
    centre = hand.mean(axis=0)
    if has_hand(key, 1 - side):
        nearest = hand[cdist(hand[:, :2], key.hands[1 - side, :, :2]).min(axis=1).argmin()]
        centre += meeting(key) * (nearest - centre)
    centre[2] = 0
    return centre + size * (hand - centre)


def is_lowered(key: KeyFrame, side: int) -> bool:
    """Whether the arm hangs, as it was filmed."""
    shoulder, elbow, wrist = key.filmed.pose[[SHOULDER[side], ELBOW[side], WRIST[side]], 1]
    return bool(wrist > max(shoulder + 1.2 * key.body_size, elbow + 0.3 * key.body_size))


def is_raised(key: KeyFrame, side: int) -> bool:
    return has_hand(key, side) and not is_lowered(key, side)


def meeting(key: KeyFrame) -> float:
    """1 if the two hands meet in the picture, and 0 if they are well apart."""
    if not all(is_raised(key, side) for side in SIDES):
        return 0.0
    gap = cdist(*key.hands[..., :2]).min() / key.body_size
    return float(np.interp(gap, (_CLOSE, APART), (1, 0)))


def at_face(sign: Sign, key: KeyFrame, side: int) -> float:
    """Up to 1 for a hand on or by the face; but 0 if it only swings past in a repeat that ends
    elsewhere."""
    passes = sign.movement.kind == "repeat" and nearness_to_face(sign.end, side) < 0.5
    return 0.0 if passes else nearness_to_face(key, side)


def reaches(sign: Sign) -> np.ndarray:
    """(keys, 2): how far each wrist is before its shoulder, in shoulder widths.

    It is the same for both hands and all poses, unless the movement, face or chest says otherwise.
    """
    own = np.array([[_by_forearm(key, side) for side in SIDES] for key in sign.keys])
    raised = np.array([[is_raised(key, side) for side in SIDES] for key in sign.keys])
    signing = raised & np.isin(SIDES, signing_sides(sign))
    usual = max(own[signing].mean(), _LEAST) if signing.any() else _LEAST
    found = np.where(signing, usual, own)
    for side in SIDES:
        if not sign.movement.depth and all(_on_chest(key, side) for key in sign.keys):
            found[:, side] = 0
    if sign.movement.depth and sign.movement.kind != "repeat":
        way = 1 if sign.movement.depth == "toward" else -1
        found[:, sign.movement.moving] += way * _TRAVEL * np.linspace(-0.5, 0.5, len(own))[:, None]
    for key, reach, up in zip(sign.keys, found, raised, strict=True):
        for side in np.flatnonzero(up).tolist():
            clear = _CHEST + _THICK + solid_hand(key, side)[:, 2].max() / key.body_size
            reach[side] = max(min(reach[side], _farthest(key, side)), clear)
            reach[side] += at_face(sign, key, side) * (_on_face(key, side) - reach[side])
        if up.all():
            reach += meeting(key) * _behind(key, reach) * np.array([0.5, -0.5])
    return found * raised


def pointing(hands: np.ndarray) -> np.ndarray:
    """Unit vectors from the wrists along the palms and fingers of (..., 21, 3) hands."""
    return unit(hands[..., 5:, :].mean(axis=-2) - hands[..., 0, :])


def elbow_reach(reach: float) -> float:
    """An arm that reaches far takes its elbow along."""
    return max(0.3 * reach, reach - 0.9 * _FOREARM)


def _levelled(hand: np.ndarray) -> np.ndarray:
    """An open hand that is nearly level is made more so, to say plainly which side is up."""
    way, centre = normal(hand), hand.mean(axis=0)
    opened = telling_digits(hand / (np.linalg.norm(hand[9] - hand[0]) + 1e-9))[1:].min()
    share = opened * np.interp(abs(way[1]), (0.6, 0.75), (0, 0.65))
    turn = Rotation.from_rotvec(share * np.cross(way, (0, np.sign(way[1]), 0)))
    return centre + turn.apply(hand - centre)


def _by_forearm(key: KeyFrame, side: int) -> float:
    seen = np.linalg.norm(key.pose[WRIST[side], :2] - key.pose[ELBOW[side], :2]) / key.body_size
    return _ELBOW + float(np.sqrt(np.fmax(_FOREARM**2 - seen**2, 0)))


def _farthest(key: KeyFrame, side: int) -> float:
    """The reach of an arm that is still a little bent."""
    seen = np.linalg.norm(key.pose[WRIST[side], :2] - key.pose[SHOULDER[side], :2]) / key.body_size
    return float(np.sqrt(np.fmax(_ARM**2 - seen**2, _LEAST**2)))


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
