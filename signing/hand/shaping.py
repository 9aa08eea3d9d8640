"""The hands to draw in the key frames of one stroke."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from ..landmarks import ELBOW, FINGERTIPS
from ..track import Track
from .chart import unreadable
from .choice import Account, Model, chosen, known_shape
from .doubts import hand_doubts
from .fit import palm_length
from .form import Formed
from .legible import legibility, legible
from .measure import Measured
from .neat import neatened
from .pair import as_close_as_before, gap_to_close, left_ahead
from .palm_up import from_above, is_held_out, left_ahead_from_above, palm_beneath, palm_is_up
from .sight import end_on, pinches
from .sightings import form_hands
from .support import carried_over
from .surroundings import Surroundings

_CLEAR = 8  # what a palm of vagueness costs a hand as a model, against its handshape's probability
_MISREAD = 0.02  # that probability, by one frame alone
_OVERRULED = 0.6  # palms between a fingertip as measured and as drawn


@dataclass(frozen=True, eq=False)
class Shaped:
    hands: np.ndarray  # (2, 21, 3) in frame pixels, where the picture has them
    restored: dict[int, np.ndarray]  # by side, the hand to draw in their place, at its true depth
    shapes: dict[int, np.ndarray]  # by side, the handshapes that are sure
    doubts: tuple[str, ...]
    left_ahead: float
    solid: dict[int, np.ndarray]  # by side, the hand at its true depth and not turned to be read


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
    still = 1 - moving[0] if len(moving) == 1 and len(active) == 2 else None
    if not track.imported:
        keys = keys if still is None else carried_over(track, keys, still)
        formed = form_hands(track, images, keys, active, moving)
    accounts: dict[int, dict[int, Account]] = {index: {} for index in keys}
    for index, side in _surest_first(formed):
        models = _models(accounts, index, side, active, moving)
        around = _around(track, index, images[index], keys[index], side, formed[index][side])
        accounts[index][side] = chosen(side, keys[index], formed[index][side], models, around)
    base = palm_beneath(formed.values()) if still is None else still
    shaped = {}
    for index, own in accounts.items():
        key, named = keys[index], formed[index]
        hands, drawn = _landmarks(key, own)
        known = {side: known_shape(one, side) for side, one in own.items()}
        shapes = {side: shape for side, shape in known.items() if shape is not None}
        solid = {side: _solid(one, named[side]) for side, one in own.items()}
        elbows = track.pose[index, ELBOW]
        restored = _turned(drawn, tuple(side for side in own if own[side].named), key, elbows)
        hidden = [s for s in shapes if unreadable(restored.get(s, hands[s]), shapes[s], s)]
        if hidden:  # following the picture gives only a tangle, so the neat shape is drawn
            drawn[hidden] = [neatened(shapes[side], solid[side], side) for side in hidden]
            restored = _turned(drawn, tuple({*restored, *hidden}), key, elbows)
        # From behind, nothing in the drawing tells a pinch from a bent hand.
        hidden += [s for s in own if not (own[s].named or s in shapes) and pinches(named[s].shape)]
        believed = {side: one.formed for side, one in own.items()}
        doubts = hand_doubts(track, index, key, believed, active, len(moving) == 2, hidden)
        ahead = _ahead(hands, named)
        for side in (side for side in restored if palm_is_up(named[side], side)):
            supports = side == base and len(own) == 2
            if supports:
                ahead = left_ahead_from_above(drawn, side) or ahead
            if supports or (side in active and side in shapes and is_held_out(drawn, side)):
                restored[side] = from_above(drawn, named[side].shape, side)
        shaped[index] = Shaped(hands, restored, shapes, doubts, ahead, solid)
    return shaped


def _landmarks(key: Measured, own: Mapping[int, Account]) -> tuple[np.ndarray, np.ndarray]:
    """Both hands for the masks, which keep the measured ones unless they are overruled, and both
    as they are drawn."""
    hands, drawn = key.hands.copy(), key.hands.copy()
    for side, one in own.items():
        drawn[side] = one.landmarks
        gap = np.linalg.norm((drawn - hands)[side, FINGERTIPS, :2], axis=1).max()
        if not one.named or gap > _OVERRULED * np.linalg.norm(drawn[side, 9] - drawn[side, 0]):
            hands[side] = one.landmarks
    return hands, drawn


def _surest_first(formed: Mapping[int, Mapping[int, Formed]]) -> list[tuple[int, int]]:
    """Key frames and sides. Of two hands that point at the camera, the more legible leads,
    unless its own frame speaks against its handshape."""

    def cost(hand: Formed) -> float:
        return _CLEAR * hand.vague - hand.own

    order = []
    for index in sorted(formed, key=lambda i: min(map(cost, formed[i].values()), default=0)):
        costs = {side: cost(hand) for side, hand in formed[index].items()}
        read = [hand for hand in formed[index].values() if hand.own > _MISREAD]
        if len(read) == 2 and any(end_on(hand.landmarks) for hand in read):
            costs = {side: -legibility(formed[index][side].landmarks, side) for side in costs}
        order += [(index, side) for side in sorted(costs, key=costs.__getitem__)]
    return order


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
    track: Track, index: int, image: np.ndarray, key: Measured, side: int, hand: Formed
) -> Surroundings | None:
    if side not in key.pixels:
        return None
    elbow = track.pose[index, ELBOW[side], :2]
    palm = palm_length(key.hands[side], track.shoulder_width)
    return Surroundings(image, key.pixels[side], key.hands, side, elbow, palm, hand.division)


def _solid(account: Account, formed: Formed) -> np.ndarray:
    """Measured landmarks have only a rough depth, so they take that of the named shape."""
    return np.c_[account.landmarks[:, :2], (account if account.named else formed).landmarks[:, 2]]


def _ahead(hands: np.ndarray, formed: Mapping[int, Formed]) -> float:
    divisions = [hand.division for _, hand in sorted(formed.items()) if hand.division]
    return left_ahead(hands, *divisions) if len(divisions) == 2 else 0.0


def _turned(
    hands: np.ndarray, sides: tuple[int, ...], key: Measured, elbows: np.ndarray
) -> dict[int, np.ndarray]:
    turned = hands.copy()
    for side in sides:
        turned[side] = legible(hands[side], side, elbows[side])
    if sides and np.isfinite(hands).all():
        turned = as_close_as_before(hands, turned, sides)
        if len(key.pixels) == 2:
            step = gap_to_close(turned, key.pixels[sides[0]]) / len(sides)
            turned += np.array([step, -step])[:, None]
    return {side: turned[side] for side in sides}
