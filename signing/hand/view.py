"""A posed hand as the camera sees it: for each pixel, the place on the hand that shows there."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .model import Surface, hand_model

RESOLUTION = 120  # view pixels to the palm's length
WRIST_END = 0.05  # palm lengths past the wrist joint, where the hand ends and the arm begins


@dataclass(frozen=True, eq=False)
class View:
    origin: np.ndarray  # (2,) the picture point of the top left corner
    scale: float  # view pixels for each picture pixel
    depth: np.ndarray  # (H, W) in picture pixels; infinite beside the hand
    place: np.ndarray  # (H, W, 3) on the resting model; far away beside the hand

    @cached_property
    def covered(self) -> np.ndarray:
        return np.isfinite(self.depth)

    @cached_property
    def on_hand(self) -> np.ndarray:
        return self.covered & (self.place @ hand_model().forearm < WRIST_END)

    def to_picture(self, points: np.ndarray) -> np.ndarray:
        return self.origin + points / self.scale

    def from_picture(self, points: np.ndarray) -> np.ndarray:
        return (points[..., :2] - self.origin) * self.scale

    def edges(self, jump: float) -> np.ndarray:
        """Borders between pixels that lie over `jump` apart on the hand: its outline, and wherever
        one part hides or touches another. Gives (N, 2, 2) unit segments."""
        segments = []
        past_wrist = self.covered & (self.place[..., 1] > 0.2)  # a bent wrist's folds are noise
        for a, b, step in ((np.s_[:, :-1], np.s_[:, 1:], (0, 1)), (np.s_[:-1], np.s_[1:], (1, 0))):
            change = self.place[a] - self.place[b]
            apart = np.sqrt(np.einsum("yxc,yxc->yx", change, change))
            drawn = [
                np.where(self.covered[y], past_wrist[x], self.on_hand[x])
                for x, y in ((a, b), (b, a))
            ]
            front = np.where(self.depth[a] < self.depth[b], *drawn)
            rows, columns = np.nonzero((apart > jump) & front)
            first = np.c_[columns, rows] + step[::-1]
            segments.append(np.stack([first, first + step], axis=1))
        return np.concatenate(segments)


def view_hand(surface: Surface, resolution: float = RESOLUTION) -> View:
    """Rasterise with a depth buffer, at `resolution` pixels to the palm's length."""
    model = hand_model()
    scale = resolution / surface.unit
    origin = surface.vertices[:, :2].min(axis=0) - 4 / scale
    points = ((surface.vertices[:, :2] - origin) * scale - 0.5).astype(np.float32)
    width, height = (points.max(axis=0) + 5).astype(int)

    corners = points[model.faces]
    u, v = corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]
    area = u[:, 0] * v[:, 1] - u[:, 1] * v[:, 0]
    low = np.ceil(corners.min(axis=1)).astype(np.int32)
    span = np.floor(corners.max(axis=1)).astype(np.int32) - low + 1
    facing = (area > 1e-6) if surface.mirrored else (area < -1e-6)
    counts = span.prod(axis=1) * facing
    face = np.repeat(np.arange(len(counts)), counts)
    row, column = np.divmod(np.arange(len(face)) - (counts.cumsum() - counts)[face], span[face, 0])
    x, y = low[face, 0] + column, low[face, 1] + row
    dx, dy = x - corners[face, 0, 0], y - corners[face, 0, 1]
    s = (dx * v[face, 1] - dy * v[face, 0]) / area[face]
    t = (dy * u[face, 0] - dx * u[face, 1]) / area[face]
    inside = (s >= -1e-4) & (t >= -1e-4) & (s + t <= 1 + 1e-4)
    shares = np.stack([1 - s - t, s, t], axis=1)[inside]
    corner_ids, pixel = model.faces[face[inside]], (y * width + x)[inside]

    z = (shares * surface.vertices[corner_ids, 2]).sum(axis=1)
    depth = np.full(height * width, np.inf)
    np.minimum.at(depth, pixel, z)
    nearest = z == depth[pixel]
    place = np.full((height * width, 3), 9, np.float32)
    place[pixel[nearest]] = np.einsum(
        "nk,nkc->nc", shares[nearest], model.rest[corner_ids[nearest]]
    )
    return View(origin, scale, depth.reshape(height, width), place.reshape(height, width, 3))
