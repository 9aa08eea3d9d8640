"""A picture of a signer as the posterior sees it."""

import cv2
import numpy as np

from ..signing.keyframe import Crop
from .pose import Pose
from .skeleton import draw_skeleton

_BACKDROP = np.array([0, 150, 150], np.uint8)  # unlike any hair or skin


def shrink(image: np.ndarray, size: int) -> np.ndarray:
    return cv2.resize(image, (size, size), interpolation=cv2.INTER_AREA)


def reference_pair(image: np.ndarray, person: np.ndarray, pose: Pose, size: int) -> np.ndarray:
    """(size, size, 6) uint8: head and collar cut out of their background, and their skeleton."""
    centre = pose.face[[0, 8, 16]].mean(axis=0)  # between ears and chin
    width = max(float(np.linalg.norm(pose.face[0] - pose.face[16])), 0.3 * pose.unit)
    bust = Crop.around(centre, 2.9 * width)
    cut_out = np.where(person[..., None], image, _BACKDROP)
    return np.dstack([bust.cut(cut_out, size), bust.cut(draw_skeleton(pose), size)])
