"""Measuring the hands on a key frame more carefully than tracking can afford to."""

import numpy as np

from .track import Track


def measure_hands(
    track: Track, index: int, images: dict[int, np.ndarray], active: tuple[int, ...]
) -> tuple[np.ndarray, tuple[str, ...]]:
    return track.hands[index], ()
