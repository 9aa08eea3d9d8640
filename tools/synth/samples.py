"""The clips in samples/: one for each class of movement."""

from .clip import SyntheticClip
from .gesture import Gesture, Posture
from .scene import Scene
from .signer import HAIR_COLOURS, Signer

_BLACK, _DARK, _BROWN, _AUBURN, _BLOND = HAIR_COLOURS
_EYES = (70, 44, 28)
_SIZE = (640, 640)
_STONE, _SKY = (222, 217, 206), (164, 188, 210)

_SAMPLES = {
    "line": (
        Signer(21, "medium", "feminine", "young", "blue", 0.5, 0.4, "bun", _DARK, _EYES, 0,
               "crew", "elbow", "plain"),
        Gesture("line", (Posture("V", (1.8, 6.4, 2.4)), Posture("V", (2.8, 4.2, 2.6))),
                expression="smile"),
        Scene(_SIZE),
    ),
    "arc": (
        Signer(22, "very dark", "masculine", "young", "white", 0.55, 0.5, "cropped", _BLACK, _EYES,
               0, "crew", "short", "plain"),
        Gesture("arc", (Posture("5", (1.25, 4.7, 3.0)), Posture("5", (2.9, 4.3, 2.5))), "mirror",
                expression="grin"),
        Scene(_SIZE, wall=_SKY, light=(25, 25)),
    ),
    "circle": (
        Signer(23, "very light", "feminine", "middle-aged", "green", 0.6, 0.4, "bob", _AUBURN,
               (92, 104, 70), 0, "v", "long", "plain"),
        Gesture("circle", (Posture("1", (2.2, 5.8, 2.7)), Posture("1", (2.2, 4.3, 2.8)))),
        Scene(_SIZE, wall=_SKY),
    ),
    "repeat": (
        Signer(24, "tan", "masculine", "middle-aged", "red", 0.7, 0.4, "short", _BLACK, _EYES, 0.85,
               "crew", "long", "plain"),
        Gesture("repeat", (Posture("thumb-up", (0.3, 4.1, 3.1), "back in", "in in forward"),
                           Posture("thumb-up", (0.2, 3.0, 3.1), "back in", "in in forward")),
                Posture("open-B", (0.3, 2.2, 3.0), "up back", "in in forward")),
        Scene(_SIZE, wall=_STONE),
    ),
    "local": (
        Signer(25, "dark", "feminine", "young", "yellow", 0.6, 0.4, "curly", _BLACK, _EYES, 0,
               "scoop", "short", "plain"),
        Gesture("change", (Posture("S", "shoulder"), Posture("5", "shoulder")),
                expression="surprise"),
        Scene(_SIZE, wall=(120, 160, 150), light=(20, 20)),
    ),
    "hold": (
        Signer(26, "light", "masculine", "older", "purple", 0.6, 0.3, "short", (170, 168, 165),
               (84, 116, 144), 0, "v", "elbow", "plain"),
        Gesture("hold", (Posture("ILY", "shoulder"),), dominant=0, expression="smile"),
        Scene(_SIZE, wall=_STONE, background="room", seed=3),
    ),
    "compound": (
        Signer(27, "light", "feminine", "middle-aged", "black", 0.45, 0.4, "long", _BLOND, _EYES, 0,
               "scoop", "short", "plain"),
        Gesture("compound", (Posture("B", (1.4, 6.5, 2.4)), Posture("B", (2.8, 6.2, 2.4)),
                             Posture("Y", (1.2, 5.0, 2.9)), Posture("Y", (1.2, 3.6, 3.0),
                                                                    fingers="up up in")),
                expression="question", tempo=1.1),
        Scene(_SIZE),
    ),
}  # fmt: skip
SAMPLE_NAMES = tuple(_SAMPLES)


def sample(name: str) -> SyntheticClip:
    return SyntheticClip(*_SAMPLES[name], name=name)
