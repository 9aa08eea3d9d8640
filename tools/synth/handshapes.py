"""Handshapes. Letters and digits are modelled on the one-handed American manual alphabet."""

from dataclasses import dataclass

# A finger: its spread toward the thumb, then the bend at each of its three joints, in degrees.
Finger = tuple[float, float, float, float]


@dataclass(frozen=True)
class Thumb:
    """The thumb's joint angles; or where they start from, if its tip has a place to reach."""

    # Swing away from the fingers, swing out of the palm, roll, then the bend at two joints.
    angles: tuple[float, float, float, float, float]
    touches: tuple[int, ...] = ()  # the hand landmarks whose mean the tip goes to
    offset: tuple[float, float, float] = (0, 0, 0)  # cm: thumbward, fingerward, palmward


@dataclass(frozen=True)
class Handshape:
    fingers: tuple[Finger, Finger, Finger, Finger]  # index to little
    thumb: Thumb


def _all(*bends: float, fan: float = 0) -> tuple[Finger, Finger, Finger, Finger]:
    a, b, c = bends
    return (
        (fan - 4, a, b, c),
        (0.2 * fan, a, b, c),
        (4 - 0.7 * fan, a, b, c),
        (8 - 1.8 * fan, a, b, c),
    )


_I, _M, _R, _L = _all(0, 2, 2)  # straight and together
_WIDE_I, _WIDE_M, _WIDE_R, _WIDE_L = _all(0, 2, 2, fan=16)
_SHUT_I, _SHUT_M, _SHUT_R, _SHUT_L = _FIST = _all(80, 98, 58, fan=2)
_ROUND = _all(38, 55, 35, fan=2)
_OUT = Thumb((62, 8, -10, -8, -18))
_BESIDE = Thumb((24, 10, 0, 22, 0))
_ACROSS = Thumb((5, 35, 25, 45, 30), (13,), (0.3, -1.2, 2.2))
_OPPOSED = (20, 45, 25, 20, 20)
_OVER_RING = Thumb((5, 40, 25, 35, 25), (14, 15), (0.4, -0.2, 1.6))
_OVER_MIDDLE = Thumb((15, 40, 20, 35, 40), (10, 11), (0, -0.4, 1.7))

HANDSHAPES = {
    "relaxed": Handshape(
        ((2, 14, 22, 10), (0, 20, 28, 14), (-2, 24, 32, 16), (-5, 26, 34, 16)),
        Thumb((28, 26, 0, 12, 10)),
    ),
    "flat": Handshape((_I, _M, _R, _L), _BESIDE),
    "open-B": Handshape((_I, _M, _R, _L), _OUT),
    "bent": Handshape(_all(70, 8, 4), _BESIDE),
    "claw": Handshape(_all(5, 58, 48, fan=14), Thumb((50, 28, 5, 18, 45))),
    "flat-O": Handshape(_all(62, 20, 8), Thumb((20, 45, 25, 10, 0), (8, 12), (0, -1.1, -0.2))),
    "thumb-up": Handshape(_FIST, _OUT),
    "horns": Handshape((_I, _SHUT_M, _SHUT_R, _WIDE_L), _OVER_RING),
    "ILY": Handshape((_WIDE_I, _SHUT_M, _SHUT_R, _WIDE_L), _OUT),
    "1": Handshape((_I, _SHUT_M, _SHUT_R, _SHUT_L), _OVER_MIDDLE),
    "3": Handshape((_WIDE_I, (-7, 0, 2, 2), _SHUT_R, _SHUT_L), _OUT),
    "4": Handshape((_WIDE_I, _WIDE_M, _WIDE_R, _WIDE_L), _ACROSS),
    "5": Handshape((_WIDE_I, _WIDE_M, _WIDE_R, _WIDE_L), _OUT),
    "8": Handshape(
        (_WIDE_I, (0, 52, 58, 28), _WIDE_R, _WIDE_L), Thumb(_OPPOSED, (12,), (0, -0.7, 0))
    ),
    "A": Handshape(_all(80, 98, 30, fan=2), Thumb((28, 22, 0, 15, -5), (5, 6), (2.0, 1.2, 0.6))),
    "B": Handshape((_I, _M, _R, _L), _ACROSS),
    "C": Handshape(_all(18, 42, 28), Thumb((22, 55, 30, 5, 22))),
    "D": Handshape((_I, *_all(48, 60, 32)[1:]), Thumb(_OPPOSED, (12,), (0, -0.7, 0))),
    "E": Handshape(_all(12, 100, 72), Thumb((5, 35, 25, 45, 55), (12, 16), (0, -1.4, 0.3))),
    "F": Handshape(
        ((0, 48, 55, 30), _WIDE_M, _WIDE_R, _WIDE_L), Thumb(_OPPOSED, (8,), (0, -0.7, 0))
    ),
    "G": Handshape(((0, 55, 5, 3), _SHUT_M, _SHUT_R, _SHUT_L), Thumb((25, 42, 20, 5, 0))),
    "I": Handshape((_SHUT_I, _SHUT_M, _SHUT_R, (-8, 0, 2, 2)), _OVER_MIDDLE),
    "K": Handshape(
        (_I, (0, 52, 4, 2), _SHUT_R, _SHUT_L), Thumb((15, 30, 10, 10, 0), (9, 10), (1.4, 0.4, 0.8))
    ),
    "L": Handshape((_I, _SHUT_M, _SHUT_R, _SHUT_L), _OUT),
    "O": Handshape(_ROUND, Thumb(_OPPOSED, (8, 12), (0, -0.8, 0))),
    "R": Handshape(((-15, 14, 2, 2), (12, -6, 10, 10), _SHUT_R, _SHUT_L), _OVER_RING),
    "S": Handshape(_FIST, _OVER_MIDDLE),
    "U": Handshape((_I, _M, _SHUT_R, _SHUT_L), _OVER_RING),
    "V": Handshape((_WIDE_I, (-10, 0, 2, 2), _SHUT_R, _SHUT_L), _OVER_RING),
    "W": Handshape(
        (_WIDE_I, _M, (-12, 4, 2, 2), (10, 62, 75, 40)),
        Thumb((0, 40, 30, 35, 20), (20,), (0.3, 0, 1)),
    ),
    "X": Handshape(((0, 8, 78, 58), _SHUT_M, _SHUT_R, _SHUT_L), _OVER_MIDDLE),
    "Y": Handshape((_SHUT_I, _SHUT_M, _SHUT_R, (-28, 0, 2, 2)), _OUT),
}
