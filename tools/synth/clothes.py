"""A loose, opaque top and trousers, draped from MakeHuman's garment shell."""

from functools import cache

import numpy as np
from scipy import ndimage, sparse

from .assets import template
from .raster import vertex_normals
from .signer import CLOTHING, Signer
from .surface import (
    TEXTURE,
    Label,
    Surface,
    extract,
    linear,
    neighbour_mean,
    noise,
    ramp,
    subdivide,
)

_SLEEVES = {"short": 1.75, "elbow": 2.95, "long": 4.25}  # along the arm from the shoulder
_SHOULDER, _ELBOW, _WRIST = np.array([[1.68, 5.25, 0.15], [3.13, 3.49, 0.13], [4.31, 2.45, 1.76]])
_HEM, _KNEE = -0.1, -3.6


def covered(signer: Signer, points: np.ndarray) -> np.ndarray:
    """How far inside the neckline and the cuffs each template point lies; negative if bare."""
    x, y, z = np.abs(points[:, 0]), points[:, 1], points[:, 2]
    drop, width, power = {
        "crew": (0.4, 0.7, 2.2),
        "v": (0.75, 0.72, 1.1),
        "scoop": (0.55, 0.88, 2.2),
    }[signer.neckline]
    line = 5.8 + (0.15 + drop * ramp(z, -0.2, 0.6)) * (np.minimum(x / width, 1.4) ** power - 1)
    neck = np.minimum(line, 6.0 + ramp(x, 0.9, 1.2)) - y
    return np.minimum(neck, _SLEEVES[signer.sleeves] - _along_arm(points))


def _along_arm(points: np.ndarray) -> np.ndarray:
    left = np.column_stack([np.abs(points[:, 0]), points[:, 1:]])
    upper, lower = _ELBOW - _SHOULDER, _WRIST - _ELBOW
    length = float(np.linalg.norm(upper))
    first = (left - _SHOULDER) @ upper / length
    second = length + (left - _ELBOW) @ lower / np.linalg.norm(lower)
    on_arm = (left[:, 0] > 2.1) & (left[:, 1] > 0.8)
    return np.where(on_arm, first + ramp(first, length - 0.4, length) * (second - first), 0)


@cache
def _shell() -> tuple[np.ndarray, sparse.csr_array, sparse.csr_array, np.ndarray, sparse.csr_array]:
    base = template()
    faces = base.groups["helper-tights"]
    points = base.vertices[faces]
    wanted = (points[..., 1] > _KNEE) & (_along_arm(base.vertices)[faces] < 4.8)
    faces, source = extract(faces[wanted.all(axis=1)], len(base.vertices))
    return faces, source, neighbour_mean(faces), *subdivide(faces)


def clothes_surface(signer: Signer, shape: np.ndarray) -> Surface:
    rng = np.random.default_rng([signer.seed, 3])
    coarse, source, mean, faces, finer = _shell()
    arm = source @ template().weight_of("upperarm", "lowerarm", "wrist", "meta", "finger")
    points, vertices = source @ template().vertices, source @ shape
    trunk = (1 - arm) * ramp(points[:, 1], 5.2, 4.5) * ramp(points[:, 1], -2, -0.8)
    for _ in range(12):  # cloth spans the body's hollows and follows none of its detail
        step, normals = mean @ vertices - vertices, vertex_normals(vertices, coarse)
        outward = (step * normals).sum(axis=1, keepdims=True)
        vertices = vertices + trunk[:, None] * normals * np.maximum(outward, 0.35 * outward)
    vertices = _hang(vertices, trunk)
    sleeve = ramp(_along_arm(points), 5.2, 2.5) * ramp(points[:, 1], 5.6, 4.2)
    ease = 0.01 + 0.05 * trunk + 0.06 * arm * sleeve
    vertices = finer @ (vertices + ease[:, None] * vertex_normals(vertices, coarse))
    points, arm, trunk, source = finer @ points, finer @ arm, finer @ trunk, finer @ source
    smooth = neighbour_mean(faces)
    share = np.maximum(trunk, 0.5)[:, None]
    vertices, points = (v + share * (smooth @ (smooth @ v) - v) for v in (vertices, points))

    along = _along_arm(points)
    slope, offset = np.polyfit(vertices[:, 1], points[:, 1], 1)  # patterns lie level once draped
    uv = np.column_stack([vertices[:, 0] + 5, 6.2 - slope * vertices[:, 1] - offset]) / 10
    cells = (uv.clip(0, 1) * (TEXTURE - 1)).T[::-1]
    hanging = ndimage.map_coordinates(noise(rng, 5, 36), cells, order=1)
    rings = np.sin(9 * along + 2.5 * ndimage.map_coordinates(noise(rng, 14, 14), cells, order=1))
    folds = 0.03 * hanging * trunk * ramp(points[:, 1], 4.8, 2.5) + 0.014 * rings * ramp(
        along, 1, 2
    )
    vertices = vertices + folds[:, None] * vertex_normals(vertices, faces)

    keep = covered(signer, points)
    colour = np.repeat(1 - 0.3 * ramp(keep, 0.16, 0.08)[:, None], 3, axis=1)  # ribbed edges
    sleeve, right = arm[faces].mean(axis=1) > 0.5, points[faces[:, 0], 0] < 0
    labels = np.where(sleeve, Label.LEFT_ARM + right, Label.TORSO)
    return Surface(vertices, faces, source, colour, labels, 0.0, uv, _cloth(signer, rng), keep)


def _hang(vertices: np.ndarray, trunk: np.ndarray) -> np.ndarray:
    """Let the cloth fall from the chest and the ribs, instead of following the waist."""
    x, y, z = vertices.T
    on = trunk > 0.3
    above = (y[None, on] - y[:, None]).astype(np.float32)
    slack = np.where(above >= 0, 0.08 * above, -2 * above)
    middle = np.median(z[on])
    front = (z[on] - slack - 1.2 * (x[None, on] - x[:, None]) ** 2).max(axis=1)
    side = (np.abs(x[on]) - 1.6 * slack - 1.2 * (z[None, on] - z[:, None]) ** 2).max(axis=1)
    wider = np.maximum(side - np.abs(x), 0) * ramp(np.abs(x), 0.5, 1.2) * np.sign(x)
    forward = np.maximum(front - z, 0) * ramp(z - middle, -0.1, 0.5)
    return vertices + trunk[:, None] * np.column_stack([0.8 * wider, np.zeros(len(x)), forward])


def _cloth(signer: Signer, rng: np.random.Generator) -> np.ndarray:
    steps = np.linspace(0, 10, TEXTURE)
    x, y = steps[None] - 5, 6.2 - steps[:, None]
    colour = linear(CLOTHING[signer.clothing]) * rng.uniform(0.9, 1.1, 3) ** 0.25
    rows, columns = (ramp(np.sin(v * 13), 0.2, 0.7) for v in (y, x))
    amount = {"plain": 0.0, "stripes": 0.5 * rows, "checks": 0.3 * (rows + columns)}[signer.pattern]
    second = colour * 0.25 if colour.mean() > 0.08 else colour + 0.15
    weave = 1 + 0.025 * noise(rng, 200, 200)
    top = (colour + (amount + 0 * weave)[..., None] * (second - colour)) * weave[..., None]
    return np.where((y < _HEM)[..., None], linear((42, 48, 66)), top)
