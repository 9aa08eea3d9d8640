"""Deciding from colours where a region ends. No colour is assumed: all are learned per picture."""

import cv2
import numpy as np

_BINS = (16, 32, 32)  # lightness varies with shading, so it counts for less than hue
_CHROMA_STEP = 3.5


def to_lab(image: np.ndarray) -> np.ndarray:
    """uint8 RGB to float32 CIELAB, lightness in 0..100."""
    lab = cv2.cvtColor(image, cv2.COLOR_RGB2LAB).astype(np.float32)
    lab[..., 0] *= 100 / 255
    lab[..., 1:] -= 128
    return lab


def colour_bins(lab: np.ndarray) -> np.ndarray:
    """Each pixel's cell in a colour histogram. Cells are finer among dark and dull colours."""
    light = np.sqrt(np.maximum(lab[..., 0], 0) / 100 + 0.04) - 0.2
    chroma = 45 * np.tanh(lab[..., 1:] / 45) / (0.8 * _CHROMA_STEP) + _BINS[1] / 2
    cells = np.clip(chroma, 0, _BINS[1] - 1).astype(np.int32)
    level = np.clip(light * (_BINS[0] / 0.82), 0, _BINS[0] - 1).astype(np.int32)
    return (level * _BINS[1] + cells[..., 0]) * _BINS[2] + cells[..., 1]


def density(sample: np.ndarray) -> np.ndarray:
    """How common each histogram cell is in a sample of cells."""
    counts = np.bincount(sample, minlength=int(np.prod(_BINS))).astype(np.float32)
    cube = counts.reshape(_BINS).transpose(1, 2, 0) / max(float(counts.sum()), 1.0)
    cube = cv2.GaussianBlur(np.ascontiguousarray(cube), (5, 5), 0.8)
    cube = cv2.GaussianBlur(cube.reshape(-1, _BINS[0]), (5, 1), 0.7)
    return cube.T.ravel()


def evidence(bins: np.ndarray, inside: np.ndarray, outside: np.ndarray) -> np.ndarray:
    """Log odds that each pixel's colour comes from the first sample and not the second."""
    floor = 1e-4
    return np.log((density(bins[inside]) + floor) / (density(bins[outside]) + floor))[bins]


def signed_distance(mask: np.ndarray) -> np.ndarray:
    """Pixels to the mask's edge, positive inside."""
    inside, outside = (
        np.minimum(cv2.distanceTransform(m.astype(np.uint8), cv2.DIST_L2, 3), sum(mask.shape))
        for m in (mask, ~mask)
    )
    return np.where(mask, inside - 0.5, 0.5 - outside)


def settle(odds: np.ndarray, radius: float) -> np.ndarray:
    """Probabilities from log odds, after neighbouring pixels have pulled each other along."""
    belief = np.tanh(odds / 2)
    for _ in range(2):
        belief = np.tanh(odds / 2 + 1.5 * cv2.GaussianBlur(belief, (0, 0), radius))
    return (cv2.GaussianBlur(belief, (0, 0), radius / 2) + 1) / 2


def touching(mask: np.ndarray, seed: np.ndarray) -> np.ndarray:
    """The pieces of `mask` that overlap `seed`."""
    count, labels = cv2.connectedComponents(mask.astype(np.uint8))
    keep = np.zeros(count, bool)
    keep[labels[seed & mask]] = True
    return keep[labels]


def grow(mask: np.ndarray, radius: float) -> np.ndarray:
    """The mask widened by `radius` pixels, or narrowed if that is negative."""
    if not mask.any():
        return mask
    if radius < 0:
        return ~grow(~mask, -radius)
    return cv2.distanceTransform((~mask).astype(np.uint8), cv2.DIST_L2, 3) <= radius
