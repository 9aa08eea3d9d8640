"""From which side a sign is drawn: as filmed, unless a turned figure shows its hands better."""

from dataclasses import dataclass

import numpy as np

from ...signing.corrections.hands import sign_with_doubts
from ...signing.keyframe import KeyFrame
from ...signing.landmarks import SHOULDER, SIDES
from ...signing.sign import Sign
from ..poses import signing_sides
from ..style import require_choice
from .clarity import clarity
from .hands import meeting, pointing, solid_hand
from .reach import at_face, reaches
from .suitable import may_turn, shown_hands
from .turned_hands import turned_hands
from .turning import turned

VIEWS = ("auto", "front", "left", "right")
_WAYS = {"left": -1, "right": 1}
_FURTHER = np.radians([0, -15, 15, 30])  # than the body, by which a hand may turn
_USUAL = 0.1  # what the usual side is worth, in clarity
_GAIN = 0.15  # the least that pays for a posed depth, and for a movement seen from aside
_GUESSED = "The figure is turned, so check how far its hands are from the body and from each other."


@dataclass(frozen=True, eq=False)
class _Side:
    way: int
    further: np.ndarray  # (2,)
    clarity: float


def viewed(sign: Sign, view: str = "auto") -> Sign:
    """The sign for drawing in ink, with its figure facing that side of the picture."""
    require_choice("view", view, VIEWS)
    if view == "front" or (view == "auto" and not may_turn(sign)):
        return sign
    ways = _WAYS.values() if view == "auto" else [_WAYS[view]]
    best = max((_best_from(sign, way) for way in ways), key=lambda side: _liking(sign, side))
    if view == "auto" and best.clarity < _from_the_front(sign) + _GAIN:
        return sign
    return sign_with_doubts(turned(sign, best.way, best.further), [_GUESSED])


def _liking(sign: Sign, side: _Side) -> float:
    """Artists turn a figure toward its leading hand, which then stands clear of the body."""
    lead = max(sign.movement.moving or signing_sides(sign))  # of two, the right
    toward = np.sign(np.subtract(*sign.end.pose[[SHOULDER[lead], SHOULDER[1 - lead]], 0]))
    return side.clarity + _USUAL * (side.way == toward)


def _overall(clarities: np.ndarray) -> np.ndarray:
    """Over the first axis. The worst hand counts most."""
    return (clarities.mean(axis=0) + clarities.min(axis=0)) / 2


def _from_the_front(sign: Sign) -> float:
    found = []
    for index, side in shown_hands(sign):
        key = sign.keys[index]
        hands = np.array([key.restored.get(s, key.solid.get(s, key.hands[s])) for s in SIDES])
        hands[:, :, 2] -= hands[:, :, 2].mean(axis=1, keepdims=True)
        found.append(clarity(hands[None], key.solid[side], side)[0])
    return float(_overall(np.array(found)))


def _best_from(sign: Sign, way: int) -> _Side:
    """Each hand keeps its angle through the sign, or it would seem to turn. Hands that ever meet
    share theirs."""
    both, shown = np.stack([_FURTHER, _FURTHER], axis=1), shown_hands(sign)
    if not shown:
        return _Side(way, np.zeros(2), 0.0)
    views = [turned_hands(*pose, way, both) for pose in zip(sign.keys, reaches(sign), strict=True)]
    found = np.array([_merit(views[i], sign.keys[i], side, way) for i, side in shown])
    if any(at_face(sign, sign.keys[i], side) for i, side in shown):
        found = found[:, :1]  # or it would leave the face
    sides, picks = np.array([side for _, side in shown]), np.zeros(2, int)
    for side in SIDES:
        own = (sides == side) | any(map(meeting, sign.keys))
        picks[side] = _overall(found[own]).argmax() if own.any() else 0
    return _Side(way, _FURTHER[picks], float(_overall(found[range(len(shown)), picks[sides]])))


def _merit(views: np.ndarray, key: KeyFrame, side: int, way: int) -> np.ndarray:
    """A hand's clarity, less for whatever would mislead: seeming to lie on the chest, and a far
    hand that points back across its own forearm."""
    hands, spine = views[:, side], key.pose[SHOULDER, 0].mean()
    out = way * (hands[..., 0].mean(axis=1) - spine) / key.body_size
    misleading = np.interp(out, (0.25, 0.65), (0.2, 0)) + 0.08 * np.abs(_FURTHER)
    misleading += np.interp(way * pointing(hands)[:, 0], (-0.3, 0.25), (0.3, 0))
    return clarity(views, solid_hand(key, side), side) - misleading
