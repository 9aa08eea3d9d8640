"""The handshapes that training draws from, composed as sign phonology describes them.

Some fingers are selected and share one posture, the others are shut or open, and the thumb takes a
place of its own. The weights are rough shares of signs: a few plain shapes make up most of them.
"""

from collections.abc import Iterator

from ..synth.handshapes import HANDSHAPES, Finger, Handshape, Thumb

_BENDS = {
    "straight": (2, 3, 2),
    "bent": (65, 8, 4),
    "curved": (20, 40, 25),
    "hooked": (8, 72, 52),
    "round": (42, 55, 32),
    "flattened": (62, 22, 8),
    "tight": (15, 98, 68),
}
_TOGETHER, _SPREAD = (-4, 0, 4, 8), (12, 1, -8, -21)
_SHUT, _OPEN = HANDSHAPES["S"].fingers, HANDSHAPES["5"].fingers
_OPPOSED = Thumb((22, 52, 28, 5, 12))
_NEAR = Thumb((22, 45, 22, 8, 5))
_OUT, _BESIDE, _ACROSS = (HANDSHAPES[name].thumb for name in ("5", "flat", "B"))
_OVER_MIDDLE, _OVER_RING, _CLAW = (HANDSHAPES[name].thumb for name in ("S", "V", "claw"))
_LOOSE = Thumb((42, 20, 0, 4, 0))


def _pinch(*tips: int) -> Thumb:
    return Thumb((20, 45, 25, 20, 20), tips, (0, -0.7, 0))


def _pad(*tips: int) -> Thumb:
    return Thumb((20, 45, 25, 10, 0), tips, (0, -1.1, -0.2))


_INDEX, _TWO, _THREE, _ALL = (0,), (0, 1), (0, 1, 2), (0, 1, 2, 3)
# Selected fingers, their posture and spread, the other fingers, and thumbs with their weights.
_FAMILIES = (
    (_ALL, "straight", _TOGETHER, _SHUT, {_BESIDE: 9, _LOOSE: 5, _OUT: 6, _ACROSS: 2, _OPPOSED: 1}),
    (_ALL, "straight", _SPREAD, _SHUT, {_OUT: 8, _LOOSE: 4, _ACROSS: 2, _OPPOSED: 1}),
    (_ALL, "bent", _TOGETHER, _SHUT, {_BESIDE: 2, _OUT: 2, _NEAR: 2}),
    (_ALL, "curved", _TOGETHER, _SHUT, {_BESIDE: 2, _LOOSE: 2, _OPPOSED: 3}),
    (_ALL, "curved", _SPREAD, _SHUT, {_CLAW: 3, _OPPOSED: 2}),
    (_ALL, "hooked", _SPREAD, _SHUT, {_CLAW: 3}),
    (_ALL, "round", _TOGETHER, _SHUT, {_pinch(8, 12): 3}),
    (_ALL, "flattened", _TOGETHER, _SHUT, {_pad(8, 12): 4}),
    (_ALL, "tight", _TOGETHER, _SHUT, {HANDSHAPES["E"].thumb: 1, _OUT: 0.5}),
    ((), "straight", _TOGETHER, _SHUT, {_OVER_MIDDLE: 6, _OUT: 4, HANDSHAPES["A"].thumb: 4}),
    (_INDEX, "straight", _TOGETHER, _SHUT, {_OVER_MIDDLE: 10, _OUT: 3, _NEAR: 1}),
    (_INDEX, "bent", _TOGETHER, _SHUT, {_OVER_MIDDLE: 3, _OUT: 1, _NEAR: 2}),
    (_INDEX, "curved", _TOGETHER, _SHUT, {_OVER_MIDDLE: 1, _OPPOSED: 2, _CLAW: 1}),
    (_INDEX, "hooked", _TOGETHER, _SHUT, {_OVER_MIDDLE: 2, _CLAW: 1}),
    (_INDEX, "round", _TOGETHER, _SHUT, {_pinch(8): 2}),
    (_INDEX, "flattened", _TOGETHER, _SHUT, {_pad(8): 2}),
    (_INDEX, "round", _TOGETHER, _OPEN, {_pinch(8): 4}),
    (_INDEX, "flattened", _TOGETHER, _OPEN, {_pad(8): 2}),
    (_INDEX, "curved", _TOGETHER, _OPEN, {_OPPOSED: 1}),
    (_TWO, "straight", _TOGETHER, _SHUT, {_OVER_RING: 3, _OUT: 1.5}),
    (_TWO, "straight", (12, -10), _SHUT, {_OVER_RING: 4, _OUT: 1.5}),
    (_TWO, "bent", _TOGETHER, _SHUT, {_OVER_RING: 1, _OUT: 0.5, _NEAR: 1}),
    (_TWO, "curved", _TOGETHER, _SHUT, {_OVER_RING: 0.5, _OPPOSED: 0.5}),
    (_TWO, "hooked", (12, -10), _SHUT, {_OVER_RING: 2, _CLAW: 1}),
    (_TWO, "flattened", _TOGETHER, _SHUT, {_pad(8, 12): 1}),
    (_THREE, "straight", _TOGETHER, _SHUT, {HANDSHAPES["W"].thumb: 0.5}),
    ((1,), "bent", _TOGETHER, _OPEN, {_OUT: 1.5}),
    ((2,), "round", _TOGETHER, _OPEN, {_pinch(16): 0.3}),
    ((1,), "straight", _TOGETHER, _SHUT, {_OVER_RING: 0.2}),
)
_WHOLE = {
    "relaxed": 3,
    "horns": 1,
    "ILY": 1,
    "8": 1,
    "D": 1,
    "I": 2,
    "K": 1,
    "R": 1,
    "W": 1,
    "Y": 2,
}
# The thumb's pad presses on the side of a hooked index, as on a key.
_KEY = Handshape(((0, 45, 88, 45), *_SHUT[1:]), Thumb((25, 30, 10, 15, 5), (7,), (1.3, 0, 0.3)))


def inventory() -> Iterator[tuple[Handshape, float]]:
    for selected, posture, spreads, others, thumbs in _FAMILIES:
        fingers: list[Finger] = list(others)
        for finger in selected:
            fingers[finger] = (spreads[finger], *_BENDS[posture])
        index, middle, ring, little = fingers
        for thumb, weight in thumbs.items():
            yield Handshape((index, middle, ring, little), thumb), weight
    for name, weight in _WHOLE.items():
        yield HANDSHAPES[name], weight
    yield _KEY, 3
