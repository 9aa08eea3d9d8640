"""Which of two overlapping hands is in front."""

from collections.abc import Sequence

import cv2
import numpy as np
import shapely
from scipy.ndimage import map_coordinates

from ..signing.keyframe import KeyFrame
from ..signing.landmarks import LEFT, RIGHT, WRIST
from .figure import Part

_PRIOR_POINTS = 25  # a short stretch of outline proves little


def far_to_near(key: KeyFrame, limbs: Sequence[Sequence[Part]]) -> tuple[int, int]:
    """Order the sides. Where two limbs overlap, only the nearer one's lines show as edges in the
    picture; the pose's depth, which is rough, settles what the edges leave open."""
    shapes = [shapely.union_all([part.silhouette for part in limb]) for limb in limbs]
    left_nearer = float(key.pose[WRIST[RIGHT], 2] - key.pose[WRIST[LEFT], 2]) / key.shoulder_width
    left_nearer = 0.25 * np.tanh(2 * np.nan_to_num(left_nearer))
    if shapes[LEFT].intersects(shapes[RIGHT]):
        grey = cv2.cvtColor(key.image, cv2.COLOR_RGB2GRAY)
        step = max(2.0, key.detail)
        left, right = (
            _contrast(grey, limbs[side], shapes[1 - side].buffer(-2 * step), step)
            for side in (LEFT, RIGHT)
        )
        if len(left) and len(right):
            typical = np.r_[left, right].mean() + 0.5
            left_mean, right_mean = (
                (edges.sum() + _PRIOR_POINTS * typical) / (len(edges) + _PRIOR_POINTS)
                for edges in (left, right)
            )
            left_nearer += np.log(left_mean / right_mean)
    return (RIGHT, LEFT) if left_nearer > 0 else (LEFT, RIGHT)


def _contrast(
    grey: np.ndarray, limb: Sequence[Part], within: shapely.Geometry, step: float
) -> np.ndarray:
    """The strongest step in brightness across the limb's contours, near each point in `within`."""
    found = [np.zeros(0)]
    for line in (line for part in limb for line in part.lines if line.weight > 0.6):
        points = shapely.get_coordinates(shapely.LineString(line.points).segmentize(2))
        along = np.gradient(points, axis=0)
        across = along[:, ::-1] * (1, -1) / (np.linalg.norm(along, axis=1, keepdims=True) + 1e-9)
        inside = shapely.contains_xy(within, *points.T)
        probes = points[inside] + step * np.arange(-2, 3)[:, None, None] * across[inside]
        levels = map_coordinates(
            grey, [probes[..., 1], probes[..., 0]], float, order=1, mode="nearest"
        )
        found.append(np.sqrt(np.abs(levels[2:] - levels[:-2]).max(axis=0)) ** 1.5)
    return np.concatenate(found)
