"""A ponytail behind a bare neck. It is thin, and often lighter than the hair of the head."""

import numpy as np

from ...signing.masks_colour import colour_bins
from ...signing.masks_survey import probe
from ..body.study import Study
from ..curves import spread
from ..pen import area, within
from .hair_rays import STEP

_OUT = np.arange(-3, 5.5, STEP)  # centimetres from the side of the neck
_NECK, _BESIDE = _OUT < -1.5, (_OUT > -1) & (_OUT < 3.5)
_BARE = 0.15  # from -1 for clothes at the neck's base, to 1 for skin
_DARKER, _TINT = 0.08, 3.0  # the least by which a strand is darker, and differs from the skin
_LEAST = 2.5  # square centimetres


def tail_side(study: Study) -> int:
    """The side of the picture on which one shows best, or 0. A collar would pass for one."""
    if _bareness(study, -1) + _bareness(study, 1) < 2 * _BARE:
        return 0
    left, right = _strands(study, -1), _strands(study, 1)
    if 2 * STEP**2 * (len(left) + len(right)) < _LEAST:
        return 0
    return -1 if np.sum(left**2) > np.sum(right**2) else 1


def _bareness(study: Study, side: int) -> float:
    slope = spread(study.fitted.halves[side].shoulder, 8, 0, 0.25)
    slope = slope + np.array([0, 1.2 * study.face.centimetre])
    return float(np.mean(probe(study.seen.skin, slope) * probe(study.seen.clear, slope)))


def _strands(study: Study, side: int) -> np.ndarray:
    """For each sample of hair beside the neck, the share by which it is darker than what lies to
    either side. Skin in shade is darker too, but keeps its hue."""
    face = study.face
    neck = face.from_canvas(study.fitted.halves[side].neck)
    levels = np.arange(face.marks(side, 132)[0, 1] + 2, neck[-1, 1] + 1, 2 * STEP)[:, None]
    if not levels.size:
        return np.zeros(0)
    across, down = (neck * (side, 1)).T
    edge = np.minimum(np.interp(levels, down, across), np.median(across) + 0.3)
    points = np.dstack(np.broadcast_arrays(side * (edge + _OUT), levels))
    lab = study.colours(points)
    light = lab[..., 0] + 16
    hue = lab[..., 1:] / light[..., None]
    tint = light * np.linalg.norm(hue - np.median(hue[:, _NECK], axis=1, keepdims=True), axis=2)
    inward, outward = (np.maximum.accumulate(light[:, ::way], axis=1)[:, ::way] for way in (1, -1))
    darker = 1 - light / np.minimum(inward, outward)
    hairy = (darker > _DARKER) & (tint > _TINT)
    hairy &= study.seen.cloth_density[colour_bins(lab)] < 3e-4
    shown = study.clear(points) & study.on_person(points) & ~within(area(face.outline), points)
    return darker[hairy & shown & _BESIDE]
