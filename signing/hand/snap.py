"""Moving fingers the last few pixels onto the fingers in the picture."""

import numpy as np

from .evidence import FINGER, Evidence
from .model import CHAINS

_STEPS = np.linspace(-0.5, 0.5, 7)  # how far a fingertip may move, in finger widths
_SHIFTS = np.stack(np.meshgrid(_STEPS, _STEPS), axis=-1).reshape(-1, 2)
_RAMP = np.array([0.25, 0.6, 0.85, 1.0])[:, None]  # how much of it each joint follows
_RELUCTANCE = 0.5
# Lengths in shoulder widths, and points of the picture as complex numbers.
_FIST = 0.15  # from the index finger's knuckle to the tips of a fist
_KNUCKLES = 0.1  # across them, where their row shows which side the thumb is on
_THUMB, _STEP = 0.24, 0.01  # from its second joint to its tip, at most; and between probes
_ALONG = np.arange(3 * _STEP, _THUMB + FINGER / 2, _STEP)
_FAN = np.exp(1j * np.radians(np.arange(-60, 61, 5)))[:, None]
_RIDGE = 0.022  # that must stand clear of the fist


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
    """The hand with its thumb raised, if the picture shows one where the landmarks have a fist:
    a slim ridge of the hand's colour that runs out from the thumb's root. Its tip may lie on other
    skin, as it does on a palm that it holds up."""
    joints = hand[:, :2] @ (1, 1j) / unit
    outward = joints[5] - joints[17]
    if np.abs(joints[4:13:4] - joints[5]).max() > _FIST or abs(outward) < _KNUCKLES:
        return None  # the network reads open hands well
    ways = outward / abs(outward) * _FAN
    rays = joints[2] + ways * _ALONG

    def votes(aside: float) -> np.ndarray:
        points = unit * (rays + 1j * aside * FINGER * ways)
        return evidence.at(np.stack([points.real, points.imag], axis=-1))

    middle, flanks = votes(0), np.maximum(votes(-0.9), votes(0.9))
    unbroken = np.cumprod(middle > -0.2, axis=1)
    clear = np.abs(rays[..., None] - joints).min(axis=-1) > FINGER
    ridges = (unbroken * clear * np.minimum(middle, -flanks).clip(0)).sum(axis=1) * _STEP
    best = ridges > 0.9 * ridges.max()
    if ridges.max() < _RIDGE:
        return None
    length = min(_ALONG[unbroken[best].sum(axis=1).max() - 1] - FINGER / 3, _THUMB)
    thumb = unit * (joints[2] + np.array([0.55, 1]) * length * ways[best].mean())
    raised = hand.copy()
    raised[3:5] = np.c_[thumb.real, thumb.imag, [hand[2, 2]] * 2]
    return raised
