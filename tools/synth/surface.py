"""Pieces of a signer's surface, in the form that the renderer draws."""

from dataclasses import dataclass
from enum import IntEnum

import cv2
import numpy as np
from scipy import sparse

TEXTURE = 256  # the side of every texture


class Label(IntEnum):
    """The values in a true part mask. Hair is head, a sleeve is arm, the neck is what is bare."""

    BACKGROUND = 0
    TORSO = 1
    HEAD = 2
    LEFT_ARM = 3
    RIGHT_ARM = 4
    LEFT_HAND = 5
    RIGHT_HAND = 6
    NECK = 7


HAND_LABELS = (Label.LEFT_HAND, Label.RIGHT_HAND)


@dataclass(frozen=True, eq=False)
class Surface:
    vertices: np.ndarray  # (N, 3) at rest
    faces: np.ndarray  # (F, 3)
    source: sparse.csr_array  # (N, V): the template vertices that each one moves with
    colour: np.ndarray  # (N, 3) linear RGB, multiplied by the texture
    labels: np.ndarray  # (F,)
    gloss: float = 0.0
    uv: np.ndarray | None = None  # (N, 2) in 0..1
    texture: np.ndarray | None = None  # (TEXTURE, TEXTURE, 3) linear RGB
    keep: np.ndarray | None = None  # (N,): the surface is cut away where this is negative


def linear(colour: object) -> np.ndarray:
    """8-bit sRGB as linear light, with the gamma of 2 that the renderer undoes."""
    return (np.asarray(colour, float) / 255) ** 2


def ramp(value: np.ndarray | float, low: float, high: float) -> np.ndarray:
    """Rises smoothly from 0 at `low` to 1 at `high`; `low` may be the larger."""
    t = np.clip((value - low) / (high - low), 0, 1)
    return t * t * (3 - 2 * t)


def noise(rng: np.random.Generator, rows: int, columns: int, size: int = TEXTURE) -> np.ndarray:
    """A square of smooth noise with unit spread and the given number of features each way."""
    coarse = rng.standard_normal((rows, columns), np.float32)
    return cv2.resize(coarse, (size, size), interpolation=cv2.INTER_CUBIC)


def extract(faces: np.ndarray, count: int) -> tuple[np.ndarray, sparse.csr_array]:
    """Renumber `faces` from 0; also give the matrix that picks their vertices out of `count`."""
    used, renumbered = np.unique(faces, return_inverse=True)
    return renumbered.reshape(-1, 3), sparse.eye_array(count, format="csr")[used]


def neighbour_mean(faces: np.ndarray) -> sparse.csr_array:
    """The matrix that replaces each vertex by the mean of its neighbours."""
    edges = sparse.csr_array((np.ones(faces.size), (faces.ravel(), np.roll(faces, 1, 1).ravel())))
    edges = edges + edges.T
    return sparse.csr_array(sparse.diags_array(1 / edges.sum(axis=1)) @ edges)


def subdivide(faces: np.ndarray) -> tuple[np.ndarray, sparse.csr_array]:
    """Split each triangle in four; also give the matrix from the old vertices to the new."""
    count = faces.max() + 1
    pairs = np.sort(np.stack([faces, np.roll(faces, -1, 1)], -1).reshape(-1, 2))
    edges, which = np.unique(pairs, axis=0, return_inverse=True)
    (a, b, c), (ab, bc, ca) = faces.T, which.reshape(-1, 3).T + count
    finer = np.hstack([[a, ab, ca], [ab, b, bc], [ca, bc, c], [ab, bc, ca]]).T
    same = sparse.eye_array(count, format="csr")
    return finer, sparse.vstack([same, (same[edges[:, 0]] + same[edges[:, 1]]) / 2], format="csr")
