"""From which side a sign is drawn: as filmed, unless a turned figure shows its hands far better."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from ...signing.corrections.hands import sign_with_doubts
from ...signing.hand.sight import end_on
from ...signing.landmarks import SIDES
from ...signing.sign import Sign
from ..poses import has_hand, signing_sides
from ..style import require_choice
from .clarity import clarity
from .space import at_face, is_raised, meeting, reaches, solid_hand
from .turning import BODY_TURN, hand_rotation, turned, turned_hands

VIEWS = ("auto", "front", "left", "right")
_WAYS = {"left": -1, "right": 1}
_LIBERTIES = np.radians(list(product((-12, 0, 12, 24), (0, 14, 28, 42))))  # aside, and from above
_RELUCTANCE = np.abs(_LIBERTIES) @ (0.08, 0.12)
_BETTER = 0.15
_GUESSED = "The figure is turned, so check how far its hands are from the body and from each other."


@dataclass(frozen=True, eq=False)
class _Side:
    way: int
    rotations: np.ndarray  # (2, 3, 3) of the hands
    clarity: float


def viewed(sign: Sign, view: str = "auto") -> Sign:
    """The sign for drawing in ink, with its figure facing that side of the picture."""
    require_choice("view", view, VIEWS)
    if view == "front" or (view == "auto" and not _may_turn(sign)):
        return sign
    ways = _WAYS.values() if view == "auto" else [_WAYS[view]]
    best = max((_best_from(sign, way) for way in ways), key=lambda side: side.clarity)
    if view == "auto" and best.clarity < _from_the_front(sign) + _BETTER:
        return sign
    return sign_with_doubts(turned(sign, best.way, best.rotations), [_GUESSED])


def _hands(sign: Sign) -> list[tuple[int, int]]:
    """The key frame and side of each signing hand."""
    pairs = product(range(len(sign.keys)), signing_sides(sign))
    return [(key, side) for key, side in pairs if is_raised(sign.keys[key], side)]


def _may_turn(sign: Sign) -> bool:
    """A turn gains only where a hand points at the camera, and must not take it off the face. A
    hand that was lost, corrected or read by another tool has no true depth."""
    hands = [(sign.keys[key], side) for key, side in _hands(sign)]
    return (
        all(side in key.solid for key, side in hands)
        and all(has_hand(key, side) for key in sign.keys for side in signing_sides(sign))
        and any(end_on(key.solid[side]) for key, side in hands)
        and not any(at_face(sign, key, side) > 0.6 for key, side in hands)
    )


def _overall(clarities: np.ndarray) -> np.ndarray:
    """Over the first axis. The worst hand counts most."""
    return (clarities.mean(axis=0) + clarities.min(axis=0)) / 2


def _from_the_front(sign: Sign) -> float:
    found = []
    for index, side in _hands(sign):
        key = sign.keys[index]
        hands = np.array(
            [
                key.drawn_hand(s) if s in key.restored else key.solid.get(s, key.hands[s])
                for s in SIDES
            ]
        )
        hands[:, :, 2] -= hands[:, :, 2].mean(axis=1, keepdims=True)
        found.append(clarity(hands[None], key.solid[side], side)[0])
    return float(_overall(np.array(found)))


def _best_from(sign: Sign, way: int) -> _Side:
    """Each hand keeps its rotation through the sign, or it would seem to turn. Hands that ever meet
    share theirs."""
    tries = np.array([hand_rotation(way * (BODY_TURN + a), above) for a, above in _LIBERTIES])
    both = np.stack([tries, tries], axis=1)
    poses = zip(sign.keys, reaches(sign), strict=True)
    views = [turned_hands(key, reach, way, both) for key, reach in poses]
    hands = _hands(sign)
    if not hands:
        return _Side(way, both[_RELUCTANCE.argmin()], 0.0)
    found = np.array([clarity(views[k], solid_hand(sign.keys[k], s), s) for k, s in hands])
    found -= _RELUCTANCE
    sides, picks = np.array([side for _, side in hands]), []
    for side in SIDES:
        own = (sides == side) | any(map(meeting, sign.keys))
        picks.append(_overall(found[own]).argmax() if own.any() else _RELUCTANCE.argmin())
    chosen = found[np.arange(len(hands)), np.take(picks, sides)]
    return _Side(way, tries[picks], float(_overall(chosen)))
