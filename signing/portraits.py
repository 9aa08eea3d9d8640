"""Further frames that show the signer's head and neck, which a key frame's hands often hide."""

import numpy as np

from .landmarks import EAR, ELBOW, NOSE, WRIST
from .stroke import Stroke
from .track import Track

_COUNT = 2
_NEAR = 3.0  # seconds from the stroke; further off, the shot may have changed
_APART = 0.25  # seconds, or two frames would show the same
# Lengths in shoulder widths.
_BUST = np.array([(0, -0.3), (0, 0.1), (0, 0.55), (0, 0.9)])  # from the nose: brow to breastbone
_CLEAR = 0.55  # from that line, past which a hand or a forearm hides nothing
_STRAYED = 0.3  # the nose, from where it is in the stroke


def portrait_frames(track: Track, stroke: Stroke, keys: list[int]) -> list[int]:
    """The clearest first: hands out of the way, and the head still and facing the camera."""
    pose, unit, times = track.pose[:, :, :2], track.shoulder_width, track.times
    nose = pose[:, NOSE]
    forearms = [(1 - t) * pose[:, ELBOW] + t * pose[:, WRIST] for t in (0.5, 1)]
    limbs = np.concatenate([track.hands[..., :2].reshape(len(track), -1, 2), *forearms], axis=1)
    gaps = np.linalg.norm((limbs - nose[:, None])[:, :, None] / unit - _BUST, axis=-1)
    clear = np.fmin.reduce(gaps, axis=1, initial=_CLEAR).mean(axis=1)
    turned = np.abs(nose - pose[:, EAR].mean(axis=1))[:, 0] / unit
    speed = np.linalg.norm(np.gradient(nose, times, axis=0), axis=1) / unit
    away = np.abs(times - np.clip(times, times[stroke.start], times[stroke.end]))
    score = clear - turned - 0.1 * speed - 0.01 * away
    usable = np.isfinite(score) & np.isfinite(track.face).all(axis=(1, 2)) & (away <= _NEAR)
    usable &= np.linalg.norm(nose - nose[keys].mean(axis=0), axis=1) < _STRAYED * unit
    frames: list[int] = []
    for index in np.flatnonzero(usable)[np.argsort(-score[usable], kind="stable")].tolist():
        if len(frames) < _COUNT and np.abs(times[keys + frames] - times[index]).min() >= _APART:
            frames.append(index)
    return frames
