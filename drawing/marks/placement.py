"""Fitting a mark into the picture: by its hand and its path, but clear of fingers and features."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import shapely

from ...signing.masks_shapes import has_hand
from ..curves import circle, length, spread, unit
from ..view.hands import meeting
from .arrows import SHAFT
from .gestures import OUTLINE, SHORTEST, WAVE, Gesture
from .grid import cells
from .mark import RINGS, TAPERED, Mark
from .room import Room
from .turned import in_view

Flip = tuple[int, int]  # what turns one hand's way into the other's
MIRRORED, PARALLEL, STACKED = (-1, 1), (1, 1), (1, -1)
_TRIMS = ((0.12, 0.88), (0.2, 1), (0.35, 1), (0, 0.8), (0.1, 0.7), (0.22, 0.78), (0.2, 0.7))
_REACH, _STEP = 0.75, 0.05  # shoulder widths


class _Fit(NamedTuple):
    """How a gesture gives way: the share of its length between which it is kept, and its size."""

    first: float = 0
    last: float = 1
    size: float = 1

    def of(self, gesture: Gesture, count: int) -> np.ndarray:
        centre = spread(gesture.curve, 9).mean(axis=0)
        return centre + self.size * (spread(gesture.curve, count, self.first, self.last) - centre)


def place(
    room: Room,
    gestures: Sequence[tuple[int, Gesture]],
    flip: Flip = MIRRORED,
    crossing: bool = False,
) -> list[Mark]:
    """Place one hand's gesture, or two hands' by offsets that `flip` turns into each other."""
    if flip == STACKED:  # their arms come from either side, so no one side is free for both
        return [mark for one in gestures for mark in place(room, [one])]
    gestures = [(side, _at_hand(room, side, gesture)) for side, gesture in gestures]

    def best_of(fit: _Fit, offsets: np.ndarray) -> tuple[float, _Fit, np.ndarray]:
        curves, own = [fit.of(gesture, 25) for _, gesture in gestures], (offsets, offsets * flip)
        cost: Any = sum(
            _cost(room, gesture, side, curve, moves)
            for (side, gesture), curve, moves in zip(gestures, curves, own, strict=False)
        ) / len(gestures) + _loss(room, gestures[0][1], fit)
        if crossing:
            cost = 2 * cost + _short_of_crossing(room, curves, own[0] - own[1])
        elif len(gestures) == 2:
            cost = cost + _crowding(room, curves, own[0] - own[1])
        return cost.min(), fit, offsets[cost.argmin()]

    coarse, fine = (_grid(*grid) * room.span for grid in ((_REACH, 31), (_STEP, 9)))
    rough = (best_of(fit, coarse) for fit in _fits(room, gestures[0][1], crossing))
    _, fit, offset = min((best_of(fit, at + fine) for _, fit, at in rough), key=lambda o: o[0])
    return [
        room.take(gesture.kind, _controls(gesture, fit) + move, side)
        for (side, gesture), move in zip(gestures, (offset, offset * flip), strict=False)
    ]


def place_filmed(
    room: Room,
    gestures: Sequence[tuple[int, Gesture]],
    flip: Flip = MIRRORED,
    crossing: bool = False,
) -> list[Mark]:
    """The same for gestures in the video's view. Two on a turned figure move alike, if at all."""
    seen = [(side, in_view(gesture, room.turned(side))) for side, gesture in gestures]
    if room.key.turn and len(seen) == 2 and meeting(room.key.filmed):  # one hides the other
        seen = [(side, replace(gesture, shared=True)) for side, gesture in seen]
    return place(room, seen, PARALLEL if room.key.turn and flip == MIRRORED else flip, crossing)


def aim(room: Room, side: int, gesture: Gesture, target: np.ndarray) -> Mark:
    """A straight arrow that points at `target`, turned as little as it must be to lie free."""
    size, way = length(gesture.curve), unit(gesture.curve[-1] - gesture.curve[0])
    gaps = np.linspace(0.06, 0.5, 12) * room.span
    options = []
    for turned in circle(np.zeros(2), 1, 24)[:-1]:
        curve = target + np.outer(np.linspace(-size, 0, 25), turned)
        cost = room.covering(gesture.kind, curve, -np.outer(gaps, turned))
        cost += 1.5 * gaps / room.span + 0.45 * (1 - turned @ way)
        options.append((cost.min(), curve[[0, -1]] - gaps[cost.argmin()] * turned))
    return room.take(gesture.kind, min(options, key=lambda option: option[0])[1], side)


def _grid(reach: float, count: int) -> np.ndarray:
    steps = np.linspace(-reach, reach, count)
    return np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2)


def _at_hand(room: Room, side: int, gesture: Gesture) -> Gesture:
    """A small ring belongs where its hand is drawn, whichever point of the lap that is."""
    small = np.ptp(gesture.curve, axis=0).max() < 0.5 * room.span
    if gesture.kind not in RINGS or gesture.shared or not (small and has_hand(room.key, side)):
        return gesture
    shift = room.key.hands[side, :, :2].mean(axis=0) - gesture.curve.mean(axis=0)
    return replace(gesture, curve=gesture.curve + shift)


def _fits(room: Room, gesture: Gesture, crossing: bool) -> list[_Fit]:
    """A mark may shrink, and a long arrow give up its ends, rather than leave its path."""
    size = length(gesture.curve) / room.span
    if gesture.kind in RINGS:
        return [_Fit(), *(_Fit(size=share) for share in (0.85, 0.7, 0.55) if share * size > 1.05)]
    if gesture.shared or gesture.kind not in ("arrow", "double", "both_ways", *TAPERED):
        return [_Fit()]
    if gesture.nodes == OUTLINE:  # every side of a traced shape counts
        return [_Fit(), _Fit(0.06)]
    fits = [_Fit(0.2)] if crossing else [_Fit(*trim) for trim in _TRIMS]
    if gesture.kind == "both_ways":  # cut at one end, the swings of a see-saw lose their stagger
        fits = [fit for fit in fits if np.isclose(fit.first + fit.last, 1)]
    if gesture.nodes > 2 and not crossing:
        fits += [_Fit(size=0.8), _Fit(size=0.65), _Fit(0.15, 1, 0.8)]
    if gesture.nodes == WAVE:  # it needs all its crests
        fits = [_Fit(size=0.8), _Fit(size=0.65)]
    least = SHORTEST * (1.3 if gesture.kind != "arrow" else 0.9)
    return [_Fit(), *(f for f in fits if (f.last - f.first) * f.size * size > least)]


def _loss(room: Room, gesture: Gesture, fit: _Fit) -> float:
    """A curve that loses its head's end points another way; a straight arrow is only shorter."""
    whole, kept = (np.diff(one.of(gesture, 9)[-2:], axis=0)[0] for one in (_Fit(), fit))
    shortest = SHORTEST * room.span / length(gesture.curve)
    share = (fit.last - fit.first) * fit.size
    turn = float(np.linalg.norm(unit(whole) - unit(kept)))
    return 0.65 * (1 - share) + max(shortest - share, 0) + 0.9 * turn


def _cost(
    room: Room, gesture: Gesture, side: int, curve: np.ndarray, offsets: np.ndarray
) -> np.ndarray:
    hidden = room.covering(gesture.kind, curve, offsets, gesture.shared)
    cost = hidden.copy()
    places = cells(curve[::2], offsets)

    def gaps(clearance: np.ndarray | None) -> np.ndarray:
        return np.zeros(places.shape) if clearance is None else clearance.take(places) / room.span

    # Far from its hand or from where that goes, a mark could be taken for another place.
    held = gaps(room.hands() if gesture.shared else room.own_hand(side)).min(axis=1)
    if not gesture.shared:
        cost += 2 * gaps(room.course(side)).mean(axis=1)
    own, other = room.limb(side), room.limb(1 - side)
    if not gesture.shared and own is not None and other is not None:
        # A ring has no tail to tie it to its hand, so it must be clearly nearer.
        margin = min(0.2, 0.6 * other[own == 0].min() / room.span) if gesture.kind in RINGS else 0
        nearer = (gaps(other) - gaps(own)).mean(axis=1)  # or it reads as the other hand's
        cost += 4 * (margin - nearer).clip(0)
    away = np.linalg.norm(offsets, axis=1) / room.span
    if gesture.kind in RINGS:
        # Out on a shoulder, it would no longer say that the hand circles before the chest.
        across = (curve[:, 0].mean() - room.middle) / room.span
        outward = (np.abs(across + offsets[:, 0] / room.span) - max(abs(across), 0.25)).clip(0)
        outward = np.minimum(outward, 0.2)  # once beside the body, it matters little how far
        cost += hidden  # again, for a line that runs through a ring clutters its inside too
        return cost + 3 * (held - 0.07).clip(0) + 2 * outward + 0.8 * away + away**2
    # Beside its path a mark keeps its meaning; ahead of it or behind, less so.
    ahead = offsets @ unit(curve[-1] - curve[0])
    if gesture.kind == "arrow":  # it points at where the hand ends, not at where it starts
        cost += 4 * (-ahead / length(curve) - 0.35).clip(0)
        tail, head = (gaps(hand)[:, at] for hand, at in zip(room.ends(side), (0, -1), strict=True))
        cost += 0.7 * (tail - 0.1).clip(0) + 1.5 * (head - 0.1).clip(0)
    if gesture.kind == "both_ways":  # its middle is where the hand swings about
        cost += 4 * (np.abs(ahead) / length(curve) - 0.3).clip(0)
    # On the face, places a finger's length apart make different signs.
    on_face = shapely.contains_xy(room.face, *curve.T).mean()
    cost += 3 * (held - 0.12).clip(0) + 10 * gesture.pinned * (away - 0.05).clip(0)
    return cost + (0.5 + 1.5 * on_face) * away + 0.8 * away**2 + 0.9 * np.abs(ahead) / room.span


def _short_of_crossing(room: Room, curves: Sequence[np.ndarray], apart: np.ndarray) -> np.ndarray:
    """The cost of two arrows whose heads have not passed each other by a clear margin."""
    before, after = (curves[0] - curves[1])[[0, -1], 0]
    return 8 * (0.55 + (after + apart[:, 0]) * np.sign(before) / room.span).clip(0)


def _crowding(room: Room, curves: Sequence[np.ndarray], apart: np.ndarray) -> np.ndarray:
    """The cost of two marks touching, or changing sides, when moved `apart`."""
    shifts, back = np.unique(apart @ (1, 1j), return_inverse=True)
    between = (curves[0][:, None] - curves[1]).reshape(-1, 2) @ (1, 1j)
    gaps = np.abs(between + shifts[:, None]).min(axis=1)
    order = between.mean()
    swapped = ((order + shifts) * order.conjugate()).real < 0
    return (4 * np.clip(1 - gaps / (4.5 * SHAFT * room.scale), 0, 1) + 2 * swapped)[back]


def _controls(gesture: Gesture, fit: _Fit) -> np.ndarray:
    if gesture.kind not in RINGS:
        return fit.of(gesture, gesture.nodes)
    every, centre = (len(gesture.curve) - 1) // gesture.nodes, spread(gesture.curve, 9).mean(axis=0)
    return centre + fit.size * (gesture.curve[every::every] - centre)
