"""Names for MediaPipe's landmark indices. Left and right are always the signer's own."""

from typing import Literal

LEFT, RIGHT = 0, 1
SIDES = (LEFT, RIGHT)
SIDE_NAMES = ("left", "right")
Hands = Literal["left", "right", "both"]

POSE_POINTS, HAND_POINTS, FACE_POINTS = 33, 21, 468

# Pose. Each pair is indexed by side.
NOSE = 0
EYE = (2, 5)
EAR = (7, 8)
MOUTH = (9, 10)
SHOULDER = (11, 12)
ELBOW = (13, 14)
WRIST = (15, 16)
PINKY = (17, 18)
INDEX = (19, 20)
THUMB = (21, 22)
HIP = (23, 24)

# Hand. Each finger runs from its base to its tip.
HAND_WRIST = 0
FINGERS = {
    "thumb": (1, 2, 3, 4),
    "index": (5, 6, 7, 8),
    "middle": (9, 10, 11, 12),
    "ring": (13, 14, 15, 16),
    "little": (17, 18, 19, 20),
}
FINGERTIPS = (4, 8, 12, 16, 20)
PALM = (0, 5, 9, 13, 17)
HAND_BONES = tuple(
    bone for finger in FINGERS.values() for bone in zip((0, *finger[:-1]), finger, strict=True)
)


def hands_of(sides: tuple[int, ...]) -> Hands:
    return "both" if len(sides) == 2 else "right" if sides[0] == RIGHT else "left"
