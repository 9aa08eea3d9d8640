"""The seams and buttons under the throat, which tell a shirt with a flat collar from a jumper."""

from collections.abc import Sequence

import cv2
import numpy as np

from ...signing.masks_colour import to_lab
from ...signing.masks_survey import probe
from .study import Study

# In shoulder widths.
_STEP, _SEAM, _STRIP, _BESIDE = 0.005, 0.009, 0.06, 0.17
_ACROSS, _DOWN = np.arange(-0.25, 0.25, _STEP), np.arange(0.01, 0.35, _STEP)
_MARKED = 1.5  # times as much as the cloth beside it


def has_placket(studies: Sequence[Study], depth: float) -> bool:
    """Whether upright lines mark the midline below an opening. A print has them everywhere."""
    contrasts = [found for study in studies if (found := _contrast(study, depth)) is not None]
    return bool(contrasts and np.mean(contrasts) > _MARKED)


def _contrast(study: Study, depth: float) -> float | None:
    """None if the chest is hidden."""
    seen = study.seen
    axes = np.array([(seen.unit, 0), study.trunk.down])
    grid = study.trunk.nape + np.dstack(np.meshgrid(_ACROSS, depth + _DOWN)) @ axes
    cloth = (probe(seen.clear, grid) > 0.9) & (probe(seen.skin, grid) < 0)
    if cloth.mean() < 0.85:
        return None
    light = cv2.GaussianBlur(to_lab(probe(study.key.image, grid))[..., 0], (0, 0), _SEAM / _STEP)
    lines = np.abs(cv2.Sobel(light, -1, 2, 0))
    lines *= cv2.erode(cloth.astype(np.uint8), np.ones((9, 9), np.uint8))
    left, middle, right = (
        lines[:, np.abs(_ACROSS - x) < _STRIP].max(axis=1).mean() for x in (-_BESIDE, 0, _BESIDE)
    )
    return float(middle / ((left + right) / 2 + 0.15))
