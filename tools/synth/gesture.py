"""A small description of a made-up sign. Places and directions are as for a left hand."""

from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np

from ...signing.errors import SignSketchError
from ...signing.landmarks import RIGHT, SIDE_NAMES, Hands
from ...signing.stroke import MovementKind
from .hand import frame, handshape_angles
from .handshapes import HANDSHAPES
from .rig import HandPose

Vector = tuple[float, float, float]  # outward from the midline, up, toward the viewer
Motion = Literal["line", "arc", "circle", "repeat", "twist", "change", "hold", "compound"]
MOTIONS: tuple[Motion, ...] = get_args(Motion)
Other = Literal["rest", "mirror", "alternate"]

PLACES: dict[str, Vector] = {  # of the palm's centre
    "temple": (1.7, 7.0, 2.2),
    "cheek": (1.25, 6.1, 2.4),
    "chin": (0.3, 5.3, 2.7),
    "shoulder": (1.9, 5.2, 2.7),
    "chest": (0.4, 4.2, 2.7),
    "neutral": (1.2, 3.8, 3.2),
    "side": (2.8, 4.4, 2.6),
    "waist": (0.8, 2.6, 3.0),
}
DIRECTIONS: dict[str, Vector] = {
    "up": (0, 1, 0),
    "down": (0, -1, 0),
    "out": (1, 0, 0),
    "in": (-1, 0, 0),
    "forward": (0, 0, 1),
    "back": (0, 0, -1),
}


def _both(**actions: float) -> dict[str, float]:
    return {name + side: amount for name, amount in actions.items() for side in ("Left", "Right")}


EXPRESSIONS: dict[str, dict[str, float]] = {
    "neutral": {},
    "smile": _both(mouthSmile=0.7, cheekSquint=0.3, browOuterUp=0.2),
    "grin": _both(mouthSmile=0.8, mouthUpperUp=0.5, mouthLowerDown=0.4) | {"jawOpen": 0.12},
    "question": _both(browOuterUp=0.9, eyeWide=0.5) | {"browInnerUp": 0.9},
    "surprise": _both(browOuterUp=0.9, eyeWide=0.6) | {"browInnerUp": 0.8, "jawOpen": 0.5},
    "frown": _both(browDown=0.9, eyeSquint=0.4, mouthFrown=0.5),
    "open": _both(mouthUpperUp=0.3) | {"jawOpen": 0.4},
    "pursed": {"mouthPucker": 0.8, "mouthFunnel": 0.3},
    "puffed": {"cheekPuff": 0.8},
}


@dataclass(frozen=True)
class Posture:
    """One hand at one moment. A direction is words that add up, such as "up in"."""

    shape: str
    place: str | Vector
    palm: str = "forward"
    fingers: str = "up"  # where they would point if they were straight

    def __post_init__(self) -> None:
        _check("handshape", self.shape, HANDSHAPES)
        if isinstance(self.place, str):
            _check("place", self.place, PLACES)
        if not np.cross(_direction(self.palm), _direction(self.fingers)).any():
            raise SignSketchError(
                f"A palm cannot face {self.palm!r} with fingers {self.fingers!r}."
            )

    def pose(self, slack: float = 0) -> HandPose:
        place = PLACES[self.place] if isinstance(self.place, str) else self.place
        axes = frame(_direction(self.fingers), _direction(self.palm))
        return HandPose(np.array(place, float), axes, handshape_angles(self.shape), slack)


@dataclass(frozen=True)
class Gesture:
    """A hold has one posture, a compound four (two lines), the rest a first and a last.

    A circle starts and ends at its first posture, and passes its second halfway round.
    """

    motion: Motion
    postures: tuple[Posture, ...]
    other: Other | Posture = "rest"  # the other hand; a posture makes it a still support
    dominant: int = RIGHT
    expression: str = "neutral"
    tempo: float = 1.0

    def __post_init__(self) -> None:
        _check("motion", self.motion, MOTIONS)
        _check("expression", self.expression, EXPRESSIONS)
        if isinstance(self.other, str):
            _check("role for the other hand", self.other, get_args(Other))
        wanted = {"hold": 1, "compound": 4}.get(self.motion, 2)
        if len(self.postures) != wanted:
            raise SignSketchError(
                f"A {self.motion} takes {wanted} postures, not {len(self.postures)}."
            )

    @property
    def movement(self) -> MovementKind:
        return "local" if self.motion == "twist" or self.motion == "change" else self.motion

    @property
    def hands(self) -> Hands:
        return SIDE_NAMES[self.dominant] if self.other == "rest" else "both"  # type: ignore[return-value]


def _check(what: str, value: str, known: dict | tuple) -> None:
    if value not in known:
        raise SignSketchError(f"{value!r} is not a {what}; choose from {', '.join(known)}.")


def _direction(words: str) -> np.ndarray:
    for word in words.split() or [words]:
        _check("direction", word, DIRECTIONS)
    return np.sum([DIRECTIONS[word] for word in words.split()], axis=0, dtype=float)


# Orientations, as (palm, fingers), that an arm reaches in comfort.
_UPRIGHT = (
    ("forward", "up"),
    ("forward", "up up up in"),
    ("in forward", "up"),
    ("back", "up up in"),
)
_LEVEL = (("back", "in in up"), ("down back", "in forward up"), ("in back", "forward up in"))
_CHANGES = (("S", "5"), ("5", "S"), ("flat-O", "5"), ("L", "S"), ("S", "V"), ("A", "Y"), ("B", "E"))
_SUPPORTS = (
    Posture("open-B", (0.3, 2.3, 3.0), "up back", "in in forward"),
    Posture("S", (0.4, 2.3, 3.0), "down back", "in in forward"),
    Posture("flat", (0.4, 2.4, 2.9), "back", "in in in forward"),
)


def random_gesture(seed: int, motion: Motion | None = None) -> Gesture:
    """A gesture for each seed. The hands stay in the picture and clear of each other."""
    rng = np.random.default_rng([seed, 7])

    def pick(options: tuple | list):  # type: ignore[no-untyped-def]
        return options[int(rng.random() * len(options))]

    drawn = pick(MOTIONS)
    motion = motion or drawn
    both = ("alternate",) if motion in ("repeat", "circle") else ()
    other = pick(("rest", "rest", "mirror", pick(_SUPPORTS), *both))
    low = np.array([0.1 if other == "rest" else 1.3, 3.9 if isinstance(other, Posture) else 3.2])
    high = np.array([2.5 if motion == "circle" else 2.9, 6.4])
    lengths = {"line": 2.0, "arc": 2.1, "circle": 1.3, "repeat": 1.0, "compound": 1.3}
    length = lengths.get(motion, 0) * rng.uniform(0.8, 1.2)

    def postures(shape: str, avoid: np.ndarray | None = None) -> list[Posture]:
        while True:
            turn = np.pi / 2 * pick((1, -1)) if motion == "circle" else rng.uniform(0, 2 * np.pi)
            start = rng.uniform(np.add(low, [0.6 * (motion == "circle"), 0]), high)
            ends = np.array([start, start + length * np.array([np.cos(turn), np.sin(turn)])])
            apart = avoid is None or np.linalg.norm(start - avoid) > 1.2
            if apart and ((ends >= low) & (ends <= high)).all():
                break
        level = ends[:, 1].max() < 5 and ends[:, 0].max() < 1.8
        palm, fingers = pick(_UPRIGHT + _LEVEL * 2 if level else _UPRIGHT)
        return [
            Posture(shape, (x, y, round(3.3 - 0.12 * (y - 3) - 0.12 * x, 2)), palm, fingers)
            for x, y in ends.round(2).tolist()
        ]

    shapes = [name for name in HANDSHAPES if name != "relaxed"]
    keys = postures(pick(shapes))
    first = keys[0]
    if motion == "hold":
        keys = [first]
    elif motion == "twist":
        keys = [
            Posture(first.shape, first.place, palm, "up")
            for palm in ("forward", "back back back in")
        ]
    elif motion == "change":
        keys = [Posture(shape, first.place, *_UPRIGHT[1]) for shape in pick(_CHANGES)]
    elif motion == "compound":
        shapes.remove(first.shape)
        keys += postures(pick(shapes), keys[1].pose().place[:2])
    dominant, tempo = int(rng.random() < 0.8), round(rng.uniform(0.85, 1.2), 2)
    return Gesture(motion, tuple(keys), other, dominant, pick(list(EXPRESSIONS)), tempo)
