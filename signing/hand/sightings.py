"""Reading both hands all through a stroke, and forming those of its key frames from that."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from ..landmarks import ELBOW, SIDES
from ..track import Track
from .belief import ALIKE, beliefs, evidence, shared, supporting
from .division import Division
from .form import Formed, Sighting
from .measure import Measured
from .network import estimate, plain_shapes, view
from .reading import Region
from .support import most_typical

_SAMPLES = 7  # frames of a stroke that are read, its ends included
_VIEWS = ((1.12, 12), (0.95, -12))  # zoom and turn of a key frame's further readings
_BETWEEN = 0.33  # the weight of a frame that is not drawn


def sample_frames(first: int, last: int) -> list[int]:
    return np.unique(np.linspace(first, last, _SAMPLES).round().astype(int)).tolist()


def form_hands(
    track: Track,
    images: Mapping[int, np.ndarray],
    keys: Mapping[int, Measured],
    active: tuple[int, ...],
    moving: tuple[int, ...],
) -> dict[int, dict[int, Formed]]:
    """By key frame and side."""
    frames = sorted(images)
    seen = [_sightings(track, images, keys, side, active) for side in SIDES]
    evidences = np.array([_evidences(own, frames, keys) for own in seen])
    if len(active) == 2 and len(moving) != 1:
        believed = shared(evidences, ALIKE if moving else 0.5)
    else:
        believed = np.array([beliefs(own) for own in evidences])
    if len(moving) == 1:
        believed[1 - moving[0]] = supporting(believed[1 - moving[0]])

    def formed(index: int, side: int) -> Formed:
        own, belief = seen[side][index], believed[side, frames.index(index)]
        source = most_typical(seen[side], index) if moving == (1 - side,) else index
        if source == index:
            return own.formed(belief)
        hand = seen[side][source].formed(belief)
        return replace(hand, rival=None, apart=own.apart, vague=own.vague, borrowed=True)

    return {i: {side: formed(i, side) for side in SIDES if i in seen[side]} for i in keys}


def _sightings(
    track: Track,
    images: Mapping[int, np.ndarray],
    keys: Mapping[int, Measured],
    side: int,
    active: tuple[int, ...],
) -> dict[int, Sighting]:
    """A resting hand is read just once, in each key frame."""
    found, unit = {}, track.shoulder_width
    for index, image in images.items():
        key, elbow = keys.get(index), track.pose[index, ELBOW[side], :2]
        hand = key.hands[side] if key else track.hands[index, side].astype(float)
        wanted = key or (side in active and track.hand_seen[index, side])
        if not (wanted and np.isfinite(hand).all()):
            continue
        views = [view(image, Region.of_hand(hand, unit), side, elbow, unit)]
        readings = [estimate(views[0])]
        if key and side in active:
            between = Region.of_hand((hand + readings[0].points) / 2, unit)
            views += [view(image, between.varied(*one), side, elbow, unit) for one in _VIEWS]
            readings += map(estimate, views[1:])
        steady = key is not None and key.verdicts.get(side, "steady") == "steady"
        pixels, division = (key.pixels.get(side), Division.of(views)) if key else (None, None)
        found[index] = Sighting(readings, hand, steady, side, pixels, division)
    return found


def _evidences(
    sightings: Mapping[int, Sighting], frames: Sequence[int], keys: Mapping[int, Measured]
) -> np.ndarray:
    found = np.ones((len(frames), len(plain_shapes())))
    for index, one in sightings.items():
        found[frames.index(index)] = (
            evidence(one.odds, one.weight, one.allowed())
            if index in keys
            else evidence(one.odds, _BETWEEN * one.weight)
        )
    return found
