"""The hands to draw in the key frames of one stroke, read from the whole of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from ..landmarks import ELBOW, FINGERTIPS, SIDES
from ..track import Track
from .belief import beliefs, evidence, shared, supporting
from .doubts import hand_doubts
from .form import Formed, Sighting, best_as_measured
from .legible import legible, normal
from .measure import Measured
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
    believed = [_beliefs(sightings, keys) for sightings in seen]
    alike = len(moving) == 2
    formed: dict[int, dict[int, Formed]] = {index: {} for index in keys}
    for index, side in product(keys, SIDES):
        if index in seen[side] and keys[index].verdicts.get(side) != "thumb from the pixels":
            belief = believed[side][index]
            if alike and index in believed[1 - side]:
                belief = shared(belief, believed[1 - side][index])
            elif moving == (1 - side,):
                belief = supporting(belief)
            formed[index][side] = seen[side][index].formed(belief)
    drawn = {
        index: {
            side: hand.landmarks
            for side, hand in own.items()
            if keys[index].verdicts.get(side) != "steady"
            or not best_as_measured(keys[index].hands[side], hand, side)
        }
        for index, own in formed.items()
    }
    for index in (index for index in keys if alike and len(drawn[index]) == 2):
        pair, own = zip(*((drawn[index][s], formed[index][s].own) for s in SIDES), strict=True)
        if min(own) < _PLAIN or "disputed" in keys[index].verdicts.values():
            drawn[index] = dict(enumerate(evened(np.array(pair), np.array(own))))
    every = [one for both in drawn.values() for one in both.items()]
    shaped = {}
    for index, measured in keys.items():
        hands, read = measured.hands.copy(), formed[index]
        for side in drawn[index]:
            hand = read[side]
            gaps = (hand.landmarks - hands[side])[FINGERTIPS, :2]
            if np.linalg.norm(gaps, axis=1).max() > _OVERRULED * seen[side][index].palm:
                hands[side] = hand.landmarks
        restored = {
            side: legible(hand, _lean(hand, side, every, track.pose[index, ELBOW[side], :2]))
            for side, hand in drawn[index].items()
        }
        if len(restored) == 2:
            both = np.array([[hands[side], restored[side]] for side in SIDES])
            restored = dict(enumerate(as_close_as_before(both[:, 0], both[:, 1])))
        shaped[index] = Shaped(hands, restored, hand_doubts(track, index, measured, read, active))
    return shaped


def _lean(
    hand: np.ndarray, side: int, others: Sequence[tuple[int, np.ndarray]], elbow: np.ndarray
) -> float:
    """Which side an edge-on hand should show: that of the hands which face as it does, or as its
    mirror image, since two sides would suggest a twist. In a tie, a level hand shows its top,
    unless it points at the viewer from a rising arm, when that would make it droop."""
    own = normal(hand)
    normals = np.array([normal(h) * (1 if s == side else (1, -1, -1)) for s, h in others])
    arm, way = np.nan_to_num(hand[0, :2] - elbow), hand[9] - hand[0]
    rising = max(-arm[1], 0) / (np.linalg.norm(arm) + 1e-9) * (way[2] / np.linalg.norm(way)) ** 2
    return float(normals[normals @ own > _ALIKE, 2].mean() + 0.25 * own[1] ** 3 * (1 - 2 * rising))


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
