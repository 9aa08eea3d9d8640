"""A posed signer in a scene, as a picture with its true depth and part mask."""

from dataclasses import dataclass

import cv2
import numpy as np

from .avatar import Avatar, Posed
from .hand import frame, unit
from .raster import shade, sunlit, vertex_normals, z_buffer
from .scene import Scene, backdrop

_SHADOW_MAP = 320


@dataclass(frozen=True, eq=False)
class Picture:
    image: np.ndarray  # (H, W, 3) uint8 RGB
    parts: np.ndarray  # (H, W) uint8, values of `Label`
    depth: np.ndarray  # (H, W) float32 decimetres from the camera, 0 for the background
    faces: np.ndarray  # (H, W) numbers of the avatar's triangles, -1 for the background


def render(avatar: Avatar, posed: Posed, scene: Scene, hollows: float = 0.4) -> Picture:
    """Drawn with four samples a pixel. `hollows` is how much darker it is just behind an edge."""
    width, height = scene.size
    points = scene.project(posed.vertices, avatar.rig) * [2, 2, 1]
    nearest, depth = z_buffer(points, avatar.faces, avatar.keep, (2 * width, 2 * height))
    values = np.column_stack([*_lit(avatar, posed.vertices, scene), avatar.uv])
    figure = shade(nearest, points, avatar.faces, values, avatar.layers, avatar.textures)
    # The truth is read at one sample a pixel: the upper left and lower right by turns, so that
    # it is not shifted against the picture.
    nearest, depth = _one_sample(nearest), _one_sample(depth)
    shown = nearest >= 0
    open_air = _openness(depth, shown, scene.pixels(avatar.rig), hollows)
    clear = 1 - figure[..., 3]
    image = cv2.multiply(backdrop(scene), cv2.merge([clear] * 3))
    image += cv2.multiply(cv2.cvtColor(figure, cv2.COLOR_RGBA2RGB), cv2.merge([open_air] * 3))
    return Picture(
        cv2.convertScaleAbs(cv2.sqrt(np.maximum(image, 0)), alpha=255),
        avatar.labels[nearest] * shown,
        depth * shown,
        nearest,
    )


def _one_sample(samples: np.ndarray) -> np.ndarray:
    picked = samples[::2, ::2].copy()
    picked[::2, 1::2], picked[1::2, ::2] = samples[1::4, 3::4], samples[3::4, 1::4]
    return picked


def _lit(avatar: Avatar, vertices: np.ndarray, scene: Scene) -> tuple[np.ndarray, np.ndarray]:
    """Each vertex's lit colour and highlight: a soft key light with shadows, a fill and the sky."""
    aside, up = np.radians(scene.light)
    light = np.array([np.sin(aside) * np.cos(up), np.sin(up), np.cos(aside) * np.cos(up)])
    normals = vertex_normals(vertices, avatar.faces)
    middle = avatar.rig.fit(np.array([0, 4.0, 1]))
    axes = frame(light, np.array([0, 1.0, 0]))[:, [0, 2, 1]]
    solid, seen = (vertices - middle) @ axes, (vertices + 0.04 * normals - middle) @ axes
    scale, origin = [_SHADOW_MAP / 12, _SHADOW_MAP / 12, -1], [_SHADOW_MAP / 2, _SHADOW_MAP / 2, 20]
    _, depth = z_buffer(solid * scale + origin, avatar.faces, avatar.keep, (_SHADOW_MAP,) * 2)
    reached = 0.35 + 0.65 * sunlit(seen * scale + origin, depth, 2)

    camera = scene.view[:, 2]
    key = np.maximum(normals @ light + 0.15, 0) / 1.15 * reached
    fill = np.maximum(normals @ unit(camera + light * [-0.7, 0, 0]), 0)
    ambient = 0.42 + 0.14 * normals[:, 1] + 0.58 * fill
    tint = scene.exposure * (1 + scene.warmth * np.array([0.03, 0, -0.05]))
    lit = (1.0 * scene.key * key + (1 - scene.key) * ambient)[:, None] * tint
    shine = np.maximum(normals @ unit(light + camera), 0) ** 24 * reached + 0.25 * fill**6
    return avatar.colour * lit, avatar.gloss * shine * scene.exposure


def _openness(depth: np.ndarray, shown: np.ndarray, pixels: float, hollows: float) -> np.ndarray:
    """Darkens what lies just behind its surroundings, as between the fingers of a fist."""
    inside = shown.astype(np.float32)
    sigma = max(0.05 * pixels, 0.8)
    around = cv2.GaussianBlur(depth * inside, (0, 0), sigma)
    around /= np.maximum(cv2.GaussianBlur(inside, (0, 0), sigma), 1e-3)
    behind = np.maximum(depth - around, 0) * inside
    return 1 - hollows * behind / (behind + 0.06)
