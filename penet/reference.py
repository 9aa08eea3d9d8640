"""A picture of a signer as the posterior sees it."""

import cv2
import numpy as np

from .pose import Pose
from .skeleton import draw_skeleton


def shrink(image: np.ndarray, size: int) -> np.ndarray:
    return cv2.resize(image, (size, size), interpolation=cv2.INTER_AREA)


def reference_pair(image: np.ndarray, person: np.ndarray, pose: Pose, size: int) -> np.ndarray:
    """(size, size, 6) uint8: the signer cut out on grey, and their skeleton image."""
    cut_out = np.where(person[..., None], image, np.uint8(128))
    return np.dstack([shrink(cut_out, size), shrink(draw_skeleton(pose), size)])
