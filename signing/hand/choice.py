"""Which account of a hand is drawn: MediaPipe's landmarks, a named shape, or a copy of a hand that
is better seen. One is preferred, and another takes its place if it suits the picture better."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..landmarks import FINGERTIPS, RIGHT
from .belief import CHANGE
from .chart import obscure
from .doubts import SURE
from .fit import PALM_LENGTH
from .form import Formed
from .measure import Measured
from .neat import same_shape
from .outline import on_the_outline
from .pair import laid_on, meshed
from .sight import end_on, flatness, is_bunch, pinches, reaches, straightness, telling_digits
from .surroundings import Surroundings

# By how much it must suit the picture better.
_MEASURED, _COPIED = 0.35, 0.12
_LIKELIER = 0.08  # for a handshape that is e times less likely
# Each pose chooses alone, so a second shape would show a change: it pays the odds against one too.
_SECOND = 1 + np.log((1 - CHANGE) / CHANGE)
_DIFFERENT = 0.15  # palms between the fingertips of two accounts that are both worth trying
_ELSEWHERE = 0.7  # and of two that point different ways
_ALIKE, _TURN = np.radians([35, 50])  # between two hands that face alike, and that really may


@dataclass(frozen=True, eq=False)
class Account:
    landmarks: np.ndarray  # (21, 3) in frame pixels
    named: bool  # it has the believed handshape, and its true depth
    formed: Formed | None  # what is believed of it; None if the picture speaks against that


@dataclass(frozen=True, eq=False)
class Model:
    """A surer hand that this one may copy: itself in another key frame, or the other, mirrored."""

    account: Account
    expected: bool  # the two should face alike, since the hand is still or both sign together


def chosen(
    side: int,
    measured: Measured,
    hand: Formed,
    models: Sequence[Model],
    around: Surroundings | None,
) -> Account:
    """Without `around`, the picture is not asked."""
    if hand.borrowed:
        return Account(hand.landmarks, True, hand)
    verdict, landmarks = measured.verdicts.get(side), measured.hands[side]
    as_measured = (verdict == "steady" and best_as_measured(landmarks, hand, side)) or (
        verdict == "thumb from the pixels" and telling_digits(hand.shape)[1:].max() < 0.5
    )
    first = Account(landmarks, False, hand) if as_measured else Account(hand.landmarks, True, hand)
    if around is None:
        return first

    def fitted(one: Account) -> Account:
        return replace(one, landmarks=on_the_outline(one.landmarks, side, one.named, around))

    def apart(one: Account) -> float:
        return float(np.abs(one.landmarks - first.landmarks)[FINGERTIPS, :2].max() / around.palm)

    own, rivals = fitted(first), []
    if as_measured:
        return own
    tangled = meshed(measured.hands, _palm(hand) / PALM_LENGTH)
    hidden = obscure(hand.landmarks, hand.shape, side)
    if rival := hand.rival:
        odds = np.log(hand.sureness / rival.sureness)
        rivals.append((Account(rival.landmarks, True, rival), _LIKELIER * (_SECOND + odds)))
    if not tangled:
        rivals.append((Account(landmarks, False, None), _MEASURED * (1 + hidden)))
    for model in models:
        surer = model.account
        if surer.formed and surer.named and same_shape(surer.formed.shape, hand.shape):
            landmarks, turn = laid_on(surer.landmarks, own.landmarks)
            copy = Account(landmarks, True, hand)
            pointing = end_on(hand.landmarks) or end_on(surer.landmarks)
            if model.expected and pointing and turn < _TURN and apart(copy) < _ELSEWHERE:
                return copy  # unfitted, so that the two look alike
            if hidden or tangled:
                rivals.append((copy, -_COPIED if turn < _ALIKE else _COPIED))
    field = [(own, 0.0)]
    field += [(fitted(one), handicap) for one, handicap in rivals if apart(one) > _DIFFERENT]
    return max(field, key=lambda f: around.suits(f[0].landmarks / around.palm) - f[1])[0]


def known_shape(account: Account, side: int) -> np.ndarray | None:
    """The handshape, if it is sure enough to be shown alone. From behind, four curled fingers may
    be a fist, a claw or a ring, whatever the network believes, and an open hand may pass for a
    bunch."""
    hand = account.formed
    if hand is None or hand.sureness <= SURE:
        return None
    guessed = is_bunch(hand.shape) and not _is_certain(hand)
    guessed = guessed or (not account.named and _even(hand.shape))
    return None if guessed and _back(hand.landmarks, side) > 0.5 else hand.shape


def _back(hand: np.ndarray, side: int) -> float:
    """1 if the back of the hand faces the viewer, and -1 if its palm does."""
    normal = np.cross(hand[5] - hand[17], hand[9] - hand[0])
    return float(normal[2] / np.linalg.norm(normal) * (1 if side == RIGHT else -1))


def _palm(formed: Formed) -> float:
    return float(np.linalg.norm(formed.landmarks[9] - formed.landmarks[0]))


def best_as_measured(measured: np.ndarray, formed: Formed, side: int) -> bool:
    """Whether this is an evenly curled hand or a pinch seen from behind, or a fist from the side,
    on which nobody disagrees. Its outline says all there is to say, and a named shape would only
    guess at what it hides."""
    palm = _palm(formed)
    hand = (formed.landmarks - formed.landmarks[0]) / palm
    spans = np.linalg.norm((measured[8::4] - measured[5::4])[:, :2], axis=1) / palm
    is_open = flatness(hand) > 0.9 or (
        spans.min() > 0.4 and straightness(measured[:, :2]).min() > 0.97
    )
    back = _back(hand, side)
    curled = _even(formed.shape) and back > (-0.45 if spans.max() < 0.5 else 0.35)
    pinched = pinches(formed.shape) and back > 0.5
    agreed = formed.apart < 0.33 and formed.miss < 0.5
    # A cone of fingers looks like nothing else, and needs its thumb shown to be read.
    bunched = is_bunch(formed.shape) and _is_certain(formed)
    return bool((curled or pinched) and agreed and not (is_open or bunched))


def _is_certain(formed: Formed) -> bool:
    return formed.sureness > 0.95 and formed.own > 0.7


def _even(shape: np.ndarray) -> bool:
    """Whether no finger stands out from the others."""
    return bool(np.ptp(reaches(shape)) < 0.25)
