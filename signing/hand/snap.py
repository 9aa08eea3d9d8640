"""Moving fingers the last few pixels onto the fingers in the picture."""

import numpy as np

from .evidence import FINGER, Evidence
from .model import CHAINS

_STEPS = np.linspace(-0.5, 0.5, 7)  # how far a fingertip may move, in finger widths
_SHIFTS = np.stack(np.meshgrid(_STEPS, _STEPS), axis=-1).reshape(-1, 2)
_RAMP = np.array([0.25, 0.6, 0.85, 1.0])[:, None]  # how much of it each joint follows
_RELUCTANCE = 0.5
_THUMB_LENGTH = (0.13, 0.27)  # shoulder widths from its second joint to its tip, when raised


def snap_fingers(hand: np.ndarray, evidence: Evidence, unit: float) -> np.ndarray:
    """Shift each finger so that hand-coloured pixels lie under it and others just round it.

    Between its neighbours, or in front of other skin, a finger finds no better place and stays.
    """
    hand, width = hand.copy(), FINGER * unit
    for chain in CHAINS:
        joints = hand[chain, :2]
        step = joints[3] - joints[1]
        if np.linalg.norm(step) < 1.3 * width:
            continue  # curled up, or pointing at the camera
        along = step / np.linalg.norm(step) * width
        across = along[::-1] * (1, -1)
        tried = joints + _RAMP * _SHIFTS[:, None] * width
        spine = np.concatenate([tried[:, 1:], (tried[:, 1:-1] + tried[:, 2:]) / 2], axis=1)
        tip = tried[:, 3:]
        under = np.concatenate([spine + 0.3 * across, spine - 0.3 * across, tip + 0.25 * along], 1)
        beside = np.concatenate([spine + 0.8 * across, spine - 0.8 * across, tip + 0.7 * along], 1)
        score = evidence.at(under).mean(axis=1) - 0.4 * evidence.at(beside).mean(axis=1)
        hand[chain, :2] = tried[np.argmax(score - _RELUCTANCE * (_SHIFTS**2).sum(axis=1))]
    return hand


def missed_thumb(hand: np.ndarray, evidence: Evidence, unit: float) -> np.ndarray | None:
    """The hand with its thumb raised, if the picture shows one where the landmarks have a fist."""
    root, reach = hand[2, :2], np.linalg.norm(hand[CHAINS[:, 3], :2] - hand[5, :2], axis=1)
    if reach[:3].max() > 0.15 * unit:
        return None  # no fist: the network reads open hands well
    for tip in evidence.unexplained(hand):
        length = np.linalg.norm(tip - root) / unit
        path = root + np.linspace(0.3, 1, 8)[:, None] * (tip - root)
        from_knuckles = np.linalg.norm(hand[[0, 5, 17], :2] - tip, axis=1)
        if (
            _THUMB_LENGTH[0] < length < _THUMB_LENGTH[1]
            and from_knuckles.argmin() == 1  # beside the index finger, not the wrist
            and np.median(evidence.at(path)) > 0.3
        ):
            raised = hand.copy()
            raised[3:5, :2] = root + np.array([[0.55], [1.0]]) * (tip - root)
            raised[3:5, 2] = hand[2, 2]
            return raised
    return None
