"""Where a signer is filmed: camera, light and background."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Literal, get_args

import cv2
import numpy as np

from .hand import rotation
from .rig import Rig
from .signer import Colour
from .surface import linear

Background = Literal["plain", "studio", "room"]
_WALLS: tuple[Colour, ...] = (
    (214, 217, 220),
    (226, 220, 206),
    (150, 178, 204),
    (62, 96, 160),
    (88, 160, 112),
    (120, 124, 130),
    (58, 60, 66),
)


@dataclass(frozen=True)
class Scene:
    size: tuple[int, int] = (512, 512)
    span: float = 8.2  # decimetres of the template's height that the picture covers
    centre: tuple[float, float] = (0.0, 5.05)  # the point of the template in the picture's middle
    distance: float = 22.0
    yaw: float = 0.0  # degrees that the camera stands to one side
    light: tuple[float, float] = (-25.0, 25.0)  # degrees aside and up
    key: float = 0.65  # the share of the light that comes from that direction
    warmth: float = 0.0  # -1 bluish to 1 yellowish
    exposure: float = 1.0
    background: Background = "studio"
    wall: Colour = _WALLS[0]
    seed: int = 0  # arranges a room

    def project(self, points: np.ndarray, rig: Rig) -> np.ndarray:
        """Model points (..., 3) as x and y in pixels, and decimetres from the camera."""
        seen = (points - rig.fit(np.array([*self.centre, 1.0]))) @ self.view
        depth = self.distance - seen[..., 2]
        scale = self.pixels(rig) * self.distance / depth
        width, height = self.size
        return np.stack(
            [width / 2 + scale * seen[..., 0], height / 2 - scale * seen[..., 1], depth], axis=-1
        )

    def pixels(self, rig: Rig) -> float:
        """Pixels a decimetre, at the signer's chest."""
        return self.size[1] / (self.span * rig.scale)

    @property
    def view(self) -> np.ndarray:
        """The camera's axes, as columns."""
        return rotation(np.radians([0, self.yaw, 0]))


def random_scene(seed: int, **fixed: Any) -> Scene:
    rng = np.random.default_rng([seed, 5])
    span = rng.uniform(8.0, 9.4)
    scene = Scene(
        span=span,
        centre=(rng.uniform(-0.3, 0.3), rng.uniform(9.1, 9.5) - span / 2),
        distance=rng.uniform(16, 30),
        yaw=rng.uniform(-8, 8),
        light=(rng.uniform(-45, 45), rng.uniform(10, 40)),
        key=rng.uniform(0.45, 0.75),
        warmth=rng.uniform(-1, 1),
        exposure=rng.uniform(0.85, 1.1),
        background=get_args(Background)[rng.integers(3)],
        wall=_WALLS[rng.integers(len(_WALLS))],
        seed=seed,
    )
    return replace(scene, **fixed)


@lru_cache(maxsize=4)
def backdrop(scene: Scene) -> np.ndarray:
    """The background, in linear light."""
    width, height = scene.size
    image = np.full((height, width, 3), linear(scene.wall), np.float32)
    if scene.background == "plain":
        return image
    if scene.background == "room":  # doors, shelves and pictures, a little out of focus
        rng = np.random.default_rng([scene.seed, 6])
        for _ in range(14):
            corner = rng.uniform(-0.1, 1, 2)
            box = np.array([corner, corner + rng.uniform(0.02, 0.35, 2)]) * scene.size
            colour = linear(
                rng.uniform(60, 210)
                + rng.uniform(-14, 14, 3)
                + rng.uniform(0, 25) * np.array([1, 0, -1])
            )
            first, second = box.astype(int).tolist()
            cv2.rectangle(image, first, second, colour.tolist(), cv2.FILLED)
        image = cv2.GaussianBlur(image, (0, 0), height / 300)
    x, y = np.linspace(-1, 1, width)[None], np.linspace(-0.7, 1.3, height)[:, None]
    return image * (1 - 0.11 * (x * x + y * y)).astype(np.float32)[..., None]
