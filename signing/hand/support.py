"""Reading the still hand that the other acts on. It is often hidden just when the two meet."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ..landmarks import WRIST
from ..track import Track
from .form import Sighting
from .measure import Measured

_STAYS = 0.15  # shoulder widths that its wrist may give
_IN_PLACE, _MISREAD = 0.4, 0.3  # palms: by which it may shift, and by which its joints may stray


def carried_over(track: Track, keys: Mapping[int, Measured], side: int) -> dict[int, Measured]:
    """Where the hand is lost but its arm has stayed, it is as in another key frame."""
    found, wrists = dict(keys), track.pose[:, WRIST[side], :2] / track.shoulder_width
    seen = [index for index, key in keys.items() if np.isfinite(key.hands[side]).all()]
    for index in keys.keys() - seen:
        for other in (i for i in seen if np.linalg.norm(wrists[i] - wrists[index]) < _STAYS):
            hands = keys[index].hands.copy()
            hands[side] = keys[other].hands[side]
            found[index] = replace(keys[index], hands=hands)
    return found


def most_typical(sightings: Mapping[int, Sighting], index: int) -> int:
    """That frame, unless most sightings of the hand in the same place agree on another pose."""
    own = sightings[index]
    middles = {i: one.points.mean(axis=0) for i, one in sightings.items()}
    near = [
        i
        for i in sightings
        if np.linalg.norm((middles[i] - middles[index])[:2]) < _IN_PLACE * own.palm
    ]
    poses = np.array([sightings[i].points - middles[i] for i in near]) / own.palm
    apart = np.linalg.norm(poses[:, None] - poses, axis=-1).mean(axis=-1)
    best = int(apart.sum(axis=1).argmin())
    outvoted = apart[best, near.index(index)] > _MISREAD and np.mean(apart[best] < _MISREAD) > 0.5
    return near[best] if outvoted else index
