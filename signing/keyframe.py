"""The square crop that a sign is drawn in, and single frames seen through it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import cv2
import numpy as np

from .landmarks import SHOULDER
from .signer import body_size

CANVAS = 1024  # the side of every key frame, and the coordinate range of masks and drawings


@dataclass(frozen=True)
class Crop:
    """A square in frame pixels. It may reach past the frame's edges."""

    x: float
    y: float
    side: float

    @classmethod
    def around(cls, centre: np.ndarray, side: float) -> "Crop":
        return cls(float(centre[0] - side / 2), float(centre[1] - side / 2), float(side))

    def to_canvas(self, points: np.ndarray) -> np.ndarray:
        """Map (..., 2) or (..., 3) frame points onto the canvas; depth is scaled alike."""
        origin = np.array([self.x, self.y, 0.0])[: points.shape[-1]]
        return (points - origin) * (CANVAS / self.side)

    def from_canvas(self, points: np.ndarray) -> np.ndarray:
        origin = np.array([self.x, self.y, 0.0])[: points.shape[-1]]
        return points * (self.side / CANVAS) + origin

    def cut(self, image: np.ndarray, size: int = CANVAS) -> np.ndarray:
        """The crop's pixels at `size`; beyond the frame, its edge pixels are repeated."""
        scale, x, y = size / self.side, self.x, self.y
        step = int(1 / scale)
        if step > 1:  # warpAffine does not average, so shrink by whole pixels first
            left, top = (
                min(max(int(v), 0), n - step)
                for v, n in zip((x, y), image.shape[1::-1], strict=True)
            )
            part = image[
                top : max(int(y + self.side), top) + 2 * step,
                left : max(int(x + self.side), left) + 2 * step,
            ]
            rows, columns = part.shape[0] // step, part.shape[1] // step
            image = cv2.resize(
                part[: rows * step, : columns * step], (columns, rows), interpolation=cv2.INTER_AREA
            )
            scale, x, y = scale * step, (x - left) / step, (y - top) / step
        shift = (scale - 1) / 2  # OpenCV puts pixel centres on whole numbers, landmarks on halves
        matrix = np.array([[scale, 0, shift - x * scale], [0, scale, shift - y * scale]])
        flags = cv2.INTER_CUBIC if scale > 1.5 else cv2.INTER_LINEAR
        return cv2.warpAffine(
            image, matrix, (size, size), flags=flags, borderMode=cv2.BORDER_REPLICATE
        )


@dataclass(frozen=True, eq=False)
class KeyFrame:
    """One frame through the sign's crop. Landmarks are in canvas pixels, NaN where missing."""

    index: int
    image: np.ndarray  # (CANVAS, CANVAS, 3) uint8 RGB
    person: np.ndarray  # (CANVAS, CANVAS) uint8, the pose model's soft, unrefined person mask
    bounds: tuple[float, float, float, float]  # left, top, right, bottom of the real picture
    detail: float  # canvas pixels for each video pixel; above 1 the image is enlarged
    pose: np.ndarray  # (33, 3)
    visibility: np.ndarray  # (33,)
    hands: np.ndarray  # (2, 21, 3)
    face: np.ndarray  # (468, 3)
    doubts: tuple[str, ...] = ()
    # By side, the hand as it is drawn: neat, turned to be read, at true depth. Masks do not use it.
    restored: Mapping[int, np.ndarray] = field(default_factory=dict)
    # By side, the handshape where it is known for sure, like one of the network's `neat_shapes`.
    shapes: Mapping[int, np.ndarray] = field(default_factory=dict)
    left_ahead: float = 0.0  # 1 if the left hand plainly hides the right, -1 if the right the left
    # By side, the hand at true depth as it faced the camera, from which another view is drawn.
    solid: Mapping[int, np.ndarray] = field(default_factory=dict)
    turn: "Turn | None" = None  # if given, the landmarks are of another view than the pictures

    def drawn_hand(self, side: int) -> np.ndarray:
        return self.restored.get(side, self.hands[side])

    @property
    def filmed(self) -> "KeyFrame":
        """With the landmarks where the pictures have them."""
        return self.turn.filmed if self.turn else self

    @property
    def shoulder_width(self) -> float:
        return float(np.linalg.norm(np.subtract(*self.filmed.pose[SHOULDER, :2])))

    @property
    def body_size(self) -> float:
        return float(body_size(self.filmed.pose))


@dataclass(frozen=True, eq=False)
class Turn:
    """How a key frame's signer is turned about the spine."""

    filmed: KeyFrame
    angle: float  # radians by which the chest turns to the picture's right
    shift: float  # by which the spine then moves right, to keep the hands on the canvas
