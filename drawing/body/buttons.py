"""A button under the throat, which tells a shirt with a flat collar from a crew neck."""

import cv2
import numpy as np

from ...signing.masks_colour import to_lab
from ...signing.masks_survey import probe
from .study import Study

# In shoulder widths.
_STEP, _BUTTON, _PLACKET = 0.005, 0.011, 0.07
_ACROSS, _DOWN = np.arange(-0.25, 0.25, _STEP), np.arange(-0.02, 0.32, _STEP)


def button_contrast(study: Study, depth: float) -> float:
    """How far the roundest spot on the midline, below an opening, outdoes those beside it.

    A print or a weave has spots everywhere, and a fold or a seam is not round.
    """
    seen = study.seen
    axes = np.array([(seen.unit, 0), study.trunk.down])
    grid = study.trunk.nape + np.dstack(np.meshgrid(_ACROSS, depth + _DOWN)) @ axes
    light = cv2.GaussianBlur(to_lab(probe(study.key.image, grid))[..., 0], (0, 0), _BUTTON / _STEP)
    xx, xy, yy = (cv2.Sobel(light, -1, *order) for order in ((2, 0), (1, 1), (0, 2)))
    spots = np.abs(xx + yy) / 2 - np.hypot((xx - yy) / 2, xy)  # the lesser curvature
    cloth = (probe(seen.clear, grid) > 0.9) & (probe(seen.skin, grid) < 0)
    cloth = cv2.erode(cloth.astype(np.uint8), np.ones((11, 11), np.uint8)) > 0
    middle = np.abs(_ACROSS) < _PLACKET
    if cloth[:, ~middle].mean() < 0.25:
        return 0.0
    spots = np.where(cloth, spots, 0)
    return float(spots[:, middle].max() / (spots[:, ~middle].max() + 0.3))
