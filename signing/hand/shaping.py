"""The hands to draw in the key frames of one stroke, read from the whole of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from ..landmarks import ELBOW, FINGERTIPS, SIDES
from ..track import Track
from .belief import beliefs, evidence, shared, supporting
from .doubts import hand_doubts
from .form import Formed, Sighting
from .legible import legible, normal
from .measure import Measured
from .measured_or_formed import best_as_measured
from .network import estimate
from .pair import as_close_as_before, evened
from .reading import Region

_SAMPLES = 7  # frames of a stroke that are read, its ends included
_VIEWS = ((1.12, 12), (0.95, -12))  # zoom and turn of a key frame's further readings
_BETWEEN = 0.4  # the weight of a frame that is not drawn
_PLAIN = 0.6  # the probability from which a hand needs no help from its mirror image
_ALIKE = 0.75  # the cosine between two hands that face the same way
_OVERRULED = 0.6  # palms between a fingertip as measured and as drawn


@dataclass(frozen=True, eq=False)
class Shaped:
    hands: np.ndarray  # (2, 21, 3) in frame pixels, where the picture has them
    restored: dict[int, np.ndarray]  # by side, the hand to draw in their place, at its true depth
    doubts: tuple[str, ...]


def sample_frames(first: int, last: int) -> list[int]:
    return np.unique(np.linspace(first, last, _SAMPLES).round().astype(int)).tolist()


def shape_hands(
    track: Track,
    images: Mapping[int, np.ndarray],
    keys: Mapping[int, Measured],
    active: tuple[int, ...],
    moving: tuple[int, ...] = (),
) -> dict[int, Shaped]:
    """`images` holds the `keys` and other frames of their stroke. `moving` are the sides that
    move all through it, if known. Landmarks from another tool are drawn as they are."""
    seen = [{} if track.imported else _sightings(track, images, keys, s, active) for s in SIDES]
    formed = _formed(seen, keys, moving)
    alike = len(moving) == 2
    drawn = {index: _to_draw(keys[index], formed[index], alike) for index in keys}
    every = [one for both in drawn.values() for one in both.items()]
    shaped = {}
    for index, measured in keys.items():
        hands = measured.hands.copy()
        for side in drawn[index]:
            hand = formed[index][side].landmarks
            gaps = np.linalg.norm((hand - hands[side])[FINGERTIPS, :2], axis=1)
            if gaps.max() > _OVERRULED * seen[side][index].palm:
                hands[side] = hand
        restored = {s: legible(hand, _lean(hand, s, every)) for s, hand in drawn[index].items()}
        if len(restored) == 2:
            turned = np.array([restored[side] for side in SIDES])
            restored = dict(enumerate(as_close_as_before(hands, turned)))
        doubts = hand_doubts(track, index, measured, formed[index], active, alike)
        shaped[index] = Shaped(hands, restored, doubts)
    return shaped


def _formed(
    seen: Sequence[dict[int, Sighting]], keys: Mapping[int, Measured], moving: tuple[int, ...]
) -> dict[int, dict[int, Formed]]:
    """By key frame and side."""
    believed = [_beliefs(sightings, keys) for sightings in seen]
    formed: dict[int, dict[int, Formed]] = {index: {} for index in keys}
    for index, side in product(keys, SIDES):
        if index in seen[side] and keys[index].verdicts.get(side) != "thumb from the pixels":
            belief = believed[side][index]
            if len(moving) == 2 and index in believed[1 - side]:
                belief = shared(belief, believed[1 - side][index])
            elif moving == (1 - side,):
                belief = supporting(belief)
            formed[index][side] = seen[side][index].formed(belief)
    return formed


def _to_draw(measured: Measured, formed: dict[int, Formed], alike: bool) -> dict[int, np.ndarray]:
    """By side, the formed hands that are drawn in place of the measured ones."""
    hands = {
        side: hand.landmarks
        for side, hand in formed.items()
        if measured.verdicts.get(side) != "steady"
        or not best_as_measured(measured.hands[side], hand, side)
    }
    if alike and len(hands) == 2:
        own = np.array([formed[side].own for side in SIDES])
        if own.min() < _PLAIN or "disputed" in measured.verdicts.values():
            return dict(enumerate(evened(np.array([hands[side] for side in SIDES]), own)))
    return hands


def _lean(hand: np.ndarray, side: int, others: Sequence[tuple[int, np.ndarray]]) -> float:
    """Which side an edge-on hand should show: that of the hands which face as it does, or as its
    mirror image, since two sides would suggest a twist."""
    normals = np.array([normal(h) * (1 if s == side else (1, -1, -1)) for s, h in others])
    return float(normals[normals @ normal(hand) > _ALIKE, 2].mean())


def _sightings(
    track: Track,
    images: Mapping[int, np.ndarray],
    keys: Mapping[int, Measured],
    side: int,
    active: tuple[int, ...],
) -> dict[int, Sighting]:
    """In time order. A resting hand is read just once, in each key frame."""
    found, unit = {}, track.shoulder_width
    for index in sorted(images):
        key, elbow = keys.get(index), track.pose[index, ELBOW[side], :2]
        hand = key.hands[side] if key else track.hands[index, side].astype(float)
        wanted = key or (side in active and track.hand_seen[index, side])
        if not (wanted and np.isfinite(hand).all()):
            continue
        readings = [estimate(images[index], Region.of_hand(hand, unit), side, elbow, unit)]
        if key and side in active:
            between = Region.of_hand((hand + readings[0].points) / 2, unit)
            regions = [between.varied(*view) for view in _VIEWS]
            readings += [estimate(images[index], one, side, elbow, unit) for one in regions]
        steady = key is not None and key.verdicts.get(side, "steady") == "steady"
        found[index] = Sighting(readings, hand, steady, side, key.pixels.get(side) if key else None)
    return found


def _beliefs(sightings: dict[int, Sighting], keys: Mapping[int, Measured]) -> dict[int, np.ndarray]:
    if not sightings:
        return {}
    evidences = [
        evidence(one.odds, one.weight) * one.allowed()
        if index in keys
        else evidence(one.odds, _BETWEEN)
        for index, one in sightings.items()
    ]
    return dict(zip(sightings, beliefs(np.array(evidences)), strict=True))
