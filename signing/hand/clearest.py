"""Moving a key frame a little into the stroke, where that shows a moving hand much better.

A pose that is only brushed is often blurred in the very frame that its landmarks point to.
"""

from dataclasses import replace

import numpy as np

from ..landmarks import ELBOW
from ..stroke import Stroke
from ..track import Track
from ..video import Clip
from .division import Division
from .form import Sighting
from .network import estimate, view
from .pair import meshed
from .reading import Region

_REACH = 0.085  # seconds
_SHARE = 0.2  # of the stroke's time, at most
# Shoulder widths by which a hand has moved. Any less is the same picture, and a better reading of
# it is mere chance.
_MOVED = 0.025, 0.15
_PLAIN, _GAIN = 0.3, 0.1  # the `_vagueness` that needs no remedy, and the least gain worth a move


def with_clearest_frames(clip: Clip, track: Track, stroke: Stroke) -> Stroke:
    if track.imported:
        return stroke
    reach = int(min(_REACH * track.rate, _SHARE * (stroke.end - stroke.start)))
    steps = np.unique([(reach + 1) // 2, reach])
    edges = [
        [key, *(i for i in (key + way * steps).tolist() if _same_pose(track, key, i, stroke.sides))]
        for key, way in ((stroke.start, 1), (stroke.end, -1))
    ]
    images = clip.read(i for frames in edges if len(frames) > 1 for i in frames)

    def clearest(key: int, *others: int) -> int:
        own = _vagueness(track, key, images[key], stroke.sides) if others else 0.0
        if own < _PLAIN:
            return key
        least, best = min((_vagueness(track, i, images[i], stroke.sides), i) for i in others)
        return best if least < own - _GAIN else key

    return replace(stroke, start=clearest(*edges[0]), end=clearest(*edges[1]))


def _same_pose(track: Track, key: int, other: int, sides: tuple[int, ...]) -> bool:
    """Whether the `other` frame is a new picture of that pose. Hands that met must still meet."""
    before, after, unit = *track.hands[[key, other]], track.shoulder_width
    moved = np.linalg.norm((after - before)[sides, :, :2], axis=-1).mean(axis=1).max() / unit
    parted = meshed(before, unit) and not meshed(after, unit)
    seen = track.hand_seen[other, sides].all() and np.isfinite(track.pose[other, :, :2]).all()
    return bool(seen and _MOVED[0] < moved < _MOVED[1] and not parted)


def _vagueness(track: Track, index: int, image: np.ndarray, sides: tuple[int, ...]) -> float:
    """Of the worse hand, in palms: the errors that both networks expect, and their disagreement
    with the tracker."""
    found, unit = [], track.shoulder_width
    for side in sides:
        hand, elbow = track.hands[index, side].astype(float), track.pose[index, ELBOW[side], :2]
        seen = view(image, Region.of_hand(hand, unit), side, elbow, unit)
        reading = estimate(seen)
        one = Sighting([reading], hand, True, side, division=Division.of([seen]))
        found.append(reading.errors[:5].mean() + one.vague + 0.2 * one.apart)
    return float(max(found))
