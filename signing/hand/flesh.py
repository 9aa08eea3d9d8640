"""A hand's flesh as tapered rods between its landmarks, quick enough to fit to a picture.

Hands are (21, 2), in palm lengths.
"""

from dataclasses import dataclass

import numpy as np

from .model import CHAINS

# Half the thickness of each digit at its four landmarks.
RADII = np.array(
    [
        (0.15, 0.125, 0.097, 0.08),
        (0.106, 0.092, 0.079, 0.066),
        (0.108, 0.093, 0.08, 0.068),
        (0.102, 0.087, 0.076, 0.065),
        (0.092, 0.076, 0.066, 0.057),
    ]
)
# The rods' ends, as weights on the landmarks: the phalanges, the palm, and the thumb's web.
_AT = np.eye(21)
_HEEL = 0.82 * _AT[0] + 0.18 * _AT[9] + np.outer((0.17, 0, -0.17), _AT[5] - _AT[17])
_HEADS = np.r_[_AT[CHAINS[:, :3].ravel()], _HEEL, _AT[[2]]]
_TAILS = _AT[[*CHAINS[:, 1:].ravel(), 5, 9, 17, 5]]
_FROM = np.r_[RADII[:, :3].ravel(), 0.16, 0.17, 0.16, 0.08]
_TO = np.r_[RADII[:, 1:].ravel(), 0.115, 0.12, 0.105, 0.08]
_FOREARM = 0.27, 0.4
FOREARM_ROD = len(_FROM)
# The points on a rod's rim: three along each side, and five round its end.
_ALONG = np.array([0.15, 0.5, 0.85] * 2 + [1] * 5)
_BEARINGS = np.exp(1j * np.radians([90] * 3 + [-90] * 3 + [-66, -33, 0, 33, 66]))
_TIP = 2.5  # a fingertip's worth against as much other outline


@dataclass(frozen=True, eq=False)
class Rim:
    """N points on a hand's outline."""

    points: np.ndarray  # (N, 2)
    normals: np.ndarray  # (N, 2), outward
    weights: np.ndarray  # (N, 21): how each follows the landmarks
    radii: np.ndarray  # (N,) of the rod that it lies on
    lengths: np.ndarray  # (N,) of the outline that it stands for


def rim(hand: np.ndarray, elbow: np.ndarray) -> Rim:
    ways = (_TAILS - _HEADS) @ hand @ (1, 1j)
    turned = (np.exp(1j * np.angle(ways))[:, None] * _BEARINGS).ravel()
    normals = np.c_[turned.real, turned.imag]
    weights = (_HEADS[:, None] + _ALONG[:, None] * (_TAILS - _HEADS)[:, None]).reshape(-1, 21)
    radii = (_FROM[:, None] + _ALONG * (_TO - _FROM)[:, None]).ravel()
    lengths = np.where(_ALONG < 1, np.abs(ways)[:, None] / 3, 0.58 * _TO[:, None])
    lengths[2:15:3, _ALONG == 1] *= _TIP
    points = weights @ hand + radii[:, None] * normals
    outer = distance(points, hand, elbow) > -0.012
    return Rim(*(one[outer] for one in (points, normals, weights, radii, lengths.ravel())))


def distance(points: np.ndarray, hand: np.ndarray, elbow: np.ndarray) -> np.ndarray:
    """From (..., 2) points to the hand and its forearm; negative inside."""
    return _gaps(points, hand, elbow)[0].min(axis=-1)


def nearest_rods(points: np.ndarray, hand: np.ndarray, elbow: np.ndarray) -> np.ndarray:
    """The rod that shows at each point of a hand given with its depth, or -1 beside it."""
    gaps, along = _gaps(points, hand[:, :2], elbow)
    heads, tails = (np.r_[ends @ hand[:, 2], hand[0, 2] + 0.2] for ends in (_HEADS, _TAILS))
    depths = np.where(gaps < 0, heads + along * (tails - heads) + gaps, np.inf)
    return np.where(gaps.min(axis=-1) < 0, depths.argmin(axis=-1), -1)


def nearest_rim(points: np.ndarray, digits: np.ndarray, hand: np.ndarray) -> tuple[Rim, np.ndarray]:
    """For each point, the nearest one on the rim of its digit, and how far outside that it lies."""
    gaps, along = _gaps(points, hand, hand[0])
    rows = np.arange(len(points))
    rods = np.where(np.arange(15) // 3 == digits[:, None], gaps[:, :15], np.inf).argmin(axis=1)
    gaps, along = gaps[rows, rods], along[rows, rods]
    weights = _HEADS[rods] + along[:, None] * (_TAILS - _HEADS)[rods]
    radii = _FROM[rods] + along * (_TO - _FROM)[rods]
    normals = (points - weights @ hand) / (gaps + radii + 1e-6)[:, None]
    return Rim(points - gaps[:, None] * normals, normals, weights, radii, 0 * radii), gaps


def _gaps(points: np.ndarray, hand: np.ndarray, elbow: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """From each point to each rod, and how far along the rod it lies."""
    heads = (np.r_[_HEADS @ hand, hand[:1]] @ (1, 1j)).astype(np.complex64)
    ways = (np.r_[_TAILS @ hand, [elbow]] @ (1, 1j)).astype(np.complex64) - heads + 1e-6
    offsets = (points @ (1, 1j)).astype(np.complex64)[..., None] - heads
    along = (offsets * (1 / ways)).real.clip(0, 1)
    first, last = np.r_[_FROM, _FOREARM[0]], np.r_[_TO, _FOREARM[1]]
    return np.abs(offsets - along * ways) - first - along * (last - first), along
