"""Find the signs in a track."""

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.signal import find_peaks

from .errors import SignSketchError
from .landmarks import INDEX, SHOULDER, WRIST, Hands
from .stroke import Phase, Stroke
from .track import Track


def hand_centres(track: Track) -> np.ndarray:
    """(T, 2, 2) smoothed hand positions from the neck, in shoulder widths."""
    centres = (track.pose[:, WRIST, :2] + track.pose[:, INDEX, :2]) / 2
    centres = centres - track.pose[:, SHOULDER, :2].mean(axis=1, keepdims=True)
    centres = np.nan_to_num(centres / track.shoulder_width, nan=1.5)
    return gaussian_filter1d(centres, 0.04 * track.rate, axis=0, mode="nearest")


def hand_speed(track: Track) -> np.ndarray:
    """(T, 2) speed of each hand in shoulder widths a second."""
    return np.linalg.norm(np.gradient(hand_centres(track), track.times, axis=0), axis=-1)


def find_signs(track: Track) -> tuple[Stroke, ...]:
    """The distinct signs of a track, in order."""
    raised = np.flatnonzero(hand_centres(track)[..., 1].min(axis=1) < 0.9)
    if len(raised) < 2:
        raise SignSketchError(f"{track.name}: nobody signs; the hands never leave their rest.")
    run = np.split(raised, np.flatnonzero(np.diff(raised) > 0.3 * track.rate) + 1)[0]
    slow = run[find_peaks(-hand_speed(track)[run].max(axis=1))[0]]
    slow = slow if len(slow) else run
    return (manual_stroke(track, int(slow[0]), int(slow[-1])),)


def manual_stroke(track: Track, start: int, end: int) -> Stroke:
    """The stroke between two frames that the user chose."""
    if not 0 <= start <= end < len(track):
        raise SignSketchError(f"{track.name}: frames {start} to {end} are not within the clip.")
    height = hand_centres(track)[start : end + 1, :, 1].min(axis=0)
    hands: Hands = "both" if height.max() < 0.9 else ("left", "right")[int(height.argmin())]
    return Stroke(start, end, hands, (Phase("stroke", start, end),))
