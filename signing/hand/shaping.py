"""The hands to draw in the key frames of one stroke."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from ..landmarks import ELBOW, FINGERTIPS
from ..track import Track
from .choice import Account, Model, chosen, known_shape
from .doubts import hand_doubts
from .fit import palm_length
from .form import Formed
from .legible import legible
from .measure import Measured
from .pair import as_close_as_before, gap_to_close
from .sightings import form_hands
from .surroundings import Surroundings

_OVERRULED = 0.6  # palms between a fingertip as measured and as drawn


@dataclass(frozen=True, eq=False)
class Shaped:
    hands: np.ndarray  # (2, 21, 3) in frame pixels, where the picture has them
    restored: dict[int, np.ndarray]  # by side, the hand to draw in their place, at its true depth
    shapes: dict[int, np.ndarray]  # by side, the handshapes that are sure
    doubts: tuple[str, ...]


def shape_hands(
    track: Track,
    images: Mapping[int, np.ndarray],
    keys: Mapping[int, Measured],
    active: tuple[int, ...],
    moving: tuple[int, ...] = (),
) -> dict[int, Shaped]:
    """`images` holds the `keys` and other frames of their stroke. `moving` are the sides that
    move all through it, if known. Landmarks from another tool are drawn as they are."""
    formed: dict[int, dict[int, Formed]] = {index: {} for index in keys}
    if not track.imported:
        formed = form_hands(track, images, keys, active, moving)
    accounts: dict[int, dict[int, Account]] = {index: {} for index in keys}
    for index, side in sorted(
        ((i, side) for i in keys for side in formed[i]), key=lambda at: -formed[at[0]][at[1]].own
    ):
        models = _models(accounts, index, side, active, moving)
        around = _around(track, index, images[index], keys[index], side)
        accounts[index][side] = chosen(side, keys[index], formed[index][side], models, around)
    shaped = {}
    for index, own in accounts.items():
        hands, drawn = keys[index].hands.copy(), keys[index].hands.copy()
        for side, one in own.items():
            drawn[side] = one.landmarks
            gap = np.linalg.norm((drawn - hands)[side, FINGERTIPS, :2], axis=1).max()
            if not one.named or gap > _OVERRULED * np.linalg.norm(drawn[side, 9] - drawn[side, 0]):
                hands[side] = one.landmarks
        restored = _turned(drawn, tuple(side for side in own if own[side].named), keys[index])
        believed = {side: one.formed for side, one in own.items()}
        known = {side: known_shape(one, side) for side, one in own.items()}
        shapes = {side: shape for side, shape in known.items() if shape is not None}
        doubts = hand_doubts(track, index, keys[index], believed, active, len(moving) == 2)
        shaped[index] = Shaped(hands, restored, shapes, doubts)
    return shaped


def _models(
    surer: Mapping[int, Mapping[int, Account]],
    index: int,
    side: int,
    active: tuple[int, ...],
    moving: tuple[int, ...],
) -> list[Model]:
    still = moving == (1 - side,)
    models = [Model(own[side], still) for own in surer.values() if side in own]
    if len(active) == 2 and len(moving) != 1 and (other := surer[index].get(1 - side)):
        models.append(Model(replace(other, landmarks=other.landmarks * (-1, 1, 1)), True))
    return models


def _around(
    track: Track, index: int, image: np.ndarray, key: Measured, side: int
) -> Surroundings | None:
    if side not in key.pixels:
        return None
    elbow = track.pose[index, ELBOW[side], :2]
    palm = palm_length(key.hands[side], track.shoulder_width)
    return Surroundings(image, key.pixels[side], key.hands, side, elbow, palm)


def _turned(hands: np.ndarray, sides: tuple[int, ...], key: Measured) -> dict[int, np.ndarray]:
    turned = hands.copy()
    for side in sides:
        turned[side] = legible(hands[side], side)
    if sides and np.isfinite(hands).all():
        turned = as_close_as_before(hands, turned, sides)
        if len(key.pixels) == 2:
            step = gap_to_close(turned, key.pixels[sides[0]]) / len(sides)
            turned += np.array([step, -step])[:, None]
    return {side: turned[side] for side in sides}
