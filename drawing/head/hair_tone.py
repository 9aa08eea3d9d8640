"""Dark hair is solid ink with white streaks, which are the broader the lighter it is."""

from collections.abc import Sequence

import numpy as np
import shapely
from scipy.spatial.distance import cdist
from shapely.geometry.base import BaseGeometry

from ..curves import length, spread
from ..figure import Line
from .brush import swelling
from .hair_rays import FEW, Rays

FAIR = 0.49  # hair with more of the face's light is drawn in line, which is the milder mistake
_BLACK = 0.38
_DIM = 58.0  # a face with less light than this is dark itself, and says nothing of the exposure
_FADED = 6.0, 22.0  # the light of the darkest things in a clear video, and in a faded one
_APART = 0.75  # centimetres; streaks that run closer would turn the hair grey
_STREAKS = 0.24, 0.4  # centimetres at the widest, in black hair and in brown


def hair_tone(rays: Rays, hair: np.ndarray, cheeks: np.ndarray) -> float:
    """Its share of the face's light. Colour counts too, as fair hair keeps that in dim light."""
    if min(hair.sum(), cheeks.sum()) < FEW:
        return 1.0
    # Faded video has no black, and its tint would pass for the colour of brown hair.
    # Pupils and nostrils show the black where nothing else is dark; a letterbox must not.
    black = min(np.percentile(rays.lab[rays.person | cheeks][:, 0], 0.1), 25)
    lab, haze, of_colour = rays.lab[hair], 0.7 * black, np.interp(black, _FADED, (1.1, 0.38))
    light = np.percentile(lab[:, 0] + of_colour * np.hypot(lab[:, 1], lab[:, 2]), 58)
    return float((light - haze) / (max(np.percentile(rays.lab[cheeks][:, 0], 90), _DIM) - haze))


def toned(shape: BaseGeometry, strands: Sequence[Line], tone: float) -> BaseGeometry:
    """The ink on a mass of hair, which takes the place of its strands."""
    if tone > FAIR:
        return shapely.Polygon()
    widest, streaks = np.interp(tone, (_BLACK, FAIR), _STREAKS), []
    taken = np.full((1, 2), np.inf)
    for size, points in sorted(
        ((length(s.points), s.points) for s in strands), key=lambda s: -s[0]
    ):
        spine = spread(points, int(np.clip(2 * size, 7, 30)))
        if np.median(cdist(spine, taken).min(axis=1)) < _APART:
            continue
        taken = np.vstack([taken, spine])
        width = widest * np.clip(size / 4.5, 0.2, 1)
        streaks.append(swelling(spine, tuple(width * np.array([0, 0.7, 1, 0.7, 0]))))
    return shape - (shapely.union_all(streaks) & shape.buffer(-0.3, quad_segs=2))
