"""Hair: a shell over the skull, cut along a hairline, that may hang down or be tied up."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy import ndimage, sparse
from scipy.spatial import KDTree

from .assets import region, template
from .signer import Signer
from .surface import Label, Surface, linear, noise, ramp

_CENTRE = np.array([0.0, 7.5, 0.55])  # of the template's skull
_ROWS, _COLUMNS = 44, 97
# Hairlines, as (degrees from the nose, height on the template).
_SHORT = ((0, 7.95), (30, 7.96), (42, 7.88), (54, 7.68), (64, 7.5), (72, 7.18), (80, 7.2),
          (86, 7.46), (104, 7.42), (125, 6.9), (180, 6.65))  # fmt: skip
_TIED = (
    (0, 8.0),
    (25, 7.94),
    (48, 7.7),
    (72, 7.32),
    (86, 7.42),
    (104, 7.4),
    (125, 6.9),
    (180, 6.7),
)
_BOB = ((0, 7.66), (36, 7.62), (50, 7.45), (57, 6.9), (62, 6.35), (180, 6.3))
_LONG = ((0, 8.02), (18, 7.9), (40, 7.6), (55, 7.2), (66, 6.5), (80, 5.5), (100, 5.0), (180, 4.8))


@dataclass(frozen=True)
class _Cut:
    line: tuple[tuple[float, float], ...]
    sides: float  # thickness
    top: float
    hangs: bool = False
    curls: bool = False


_CUTS = {
    "cropped": _Cut(_SHORT, 0.025, 0.05, curls=True),
    "short": _Cut(_SHORT, 0.09, 0.13),
    "curly": _Cut(_TIED, 0.34, 0.28, curls=True),
    "bun": _Cut(_TIED, 0.06, 0.09),
    "bob": _Cut(_BOB, 0.16, 0.08, hangs=True),
    "long": _Cut(_LONG, 0.16, 0.08, hangs=True),
}


@cache
def _skull() -> np.ndarray:
    base = template()
    body = np.unique(base.groups["body"])
    points = base.vertices[body]
    outer = np.linalg.norm(points - _CENTRE, axis=1) > 0.65
    return body[(points[:, 1] > 6.5) & outer & (region("ears")[body] < 0.1)]


def hair_surfaces(signer: Signer, shape: np.ndarray) -> list[Surface]:
    if signer.hair == "bald":
        return []
    rng = np.random.default_rng([signer.seed, 4])
    cut, skull = _CUTS[signer.hair], _skull()
    # Hair is grown on the signer's skull as seen in the template's place and proportions.
    plain = template().vertices[skull]
    scale = shape[skull].std(axis=0) / plain.std(axis=0)
    shift = shape[skull].mean(axis=0) - scale * plain.mean(axis=0)
    scalp = (shape[skull] - shift) / scale - _CENTRE

    v, u = np.meshgrid(np.linspace(0, 1, _ROWS), np.linspace(0, 1, _COLUMNS), indexing="ij")
    turn, fall = (u - 0.5) * 2 * np.pi, 0.01 + v * 2.6
    rays = _directions(turn, np.minimum(fall, 1.62) if cut.hangs else fall)
    reach = np.linalg.norm(scalp, axis=1)
    nearest = KDTree(scalp / reach[:, None]).query(rays, 3)[1]
    radius = ndimage.gaussian_filter(reach[nearest].mean(axis=-1), 1.5, mode=("nearest", "wrap"))
    points = _CENTRE + rays * radius[..., None]
    drop = np.maximum(fall - 1.62, 0) * cut.hangs * (7.5 - cut.line[-1][1]) * 1.1
    points[..., 1] -= drop

    degrees, heights = np.transpose(cut.line)
    parting = rng.uniform(-14, 14) * cut.hangs * ramp(np.abs(turn), 1, 0)
    keep = points[..., 1] - np.interp(np.abs(np.degrees(turn) - parting), degrees, heights)
    grain = (30, 50) if cut.curls else (4, 45)
    clumps = noise(rng, *grain, _COLUMNS)[:: _COLUMNS // _ROWS][:_ROWS] * ramp(fall, 0, 0.5)
    keep += 0.014 * clumps
    thickness = cut.sides + (cut.top - cut.sides) * ramp(points[..., 1], 7.6, 8.2)
    thickness *= (1 + 0.07 * clumps) * (1 + 0.25 * rng.uniform(-1, 1) * rays[..., 0] * rays[..., 1])
    full = ramp(keep, -0.12, 0.3)
    if cut.hangs:
        full = np.maximum(full, ramp(np.abs(turn), 0.7, 1.3))
        thickness += 0.1 * ramp(drop, -0.3, 0.7)
    points += rays * (0.012 + thickness * full)[..., None]

    strands = noise(rng, 120, 200) if cut.curls else noise(rng, 6, 220) + noise(rng, 4, 50)
    colour = linear(signer.hair_colour)
    contrast = 0.24 - 0.25 * colour.mean()
    texture = np.exp(contrast * strands)[..., None] * colour
    grids = [(points, keep, ramp(drop, 0.8, 2.0))]
    if signer.hair == "bun":
        ball = _directions(turn, v * np.pi) * [0.42, 0.36, 0.4] + [0, 8.5, 0.0]
        grids.append((ball, np.ones_like(v), np.zeros_like(v)))
    uv, faces = np.column_stack([u.ravel(), v.ravel()]), _grid_faces()
    return [
        Surface(
            grid.reshape(-1, 3) * scale + shift,
            faces,
            _anchors(low.ravel()),
            np.ones((u.size, 3)),
            np.full(len(faces), Label.HEAD),
            0.006 if cut.curls else 0.03,
            uv,
            texture,
            inside.ravel().clip(max=0.9),  # the inside of hair can show anywhere
        )
        for grid, inside, low in grids
    ]


def _directions(turn: np.ndarray, fall: np.ndarray) -> np.ndarray:
    return np.stack([np.sin(fall) * np.sin(turn), np.cos(fall), np.sin(fall) * np.cos(turn)], -1)


def _grid_faces() -> np.ndarray:
    corner = np.arange(_ROWS * _COLUMNS).reshape(_ROWS, _COLUMNS)[:-1, :-1].reshape(-1, 1)
    return (corner + np.array([0, _COLUMNS, _COLUMNS + 1, 0, _COLUMNS + 1, 1])).reshape(-1, 3)


def _anchors(low: np.ndarray) -> sparse.csr_array:
    """Hair moves with the crown, and toward its lower end with the upper back."""
    vertices = template().vertices
    body = vertices[: template().groups["body"].max() + 1]
    ends = [np.linalg.norm(body - at, axis=1).argmin() for at in ([0, 8.5, 0.3], [0, 5.2, -0.7])]
    picked = sparse.eye_array(len(vertices), format="csr")[ends]
    return sparse.csr_array(np.column_stack([1 - low, low])) @ picked
