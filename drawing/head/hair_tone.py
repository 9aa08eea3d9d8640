"""One scale of tone: from solid ink with white streaks, through close strands, to a few."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely
from scipy.spatial.distance import cdist
from shapely.geometry.base import BaseGeometry

from ...signing.masks_colour import to_lab
from ..curves import length, spread
from ..figure import Line
from .brush import swelling
from .hair_flow import flowing
from .hair_rays import FEW, Rays

FAIR = 0.43  # hair with more of the face's light is drawn in line, which is the milder mistake
PARTING = 0.52  # its weight; lighter lines are strands, which others may replace
_BLACK, _BLOND = 0.3, 0.9
_TONES = _BLACK, FAIR, 0.62, _BLOND
_HATCH = 0.56, 0.56, 0.6, 0.95  # centimetres between the strands of hair of those tones
_BOLD = 1.05, 0.95, 0.66, 0.44  # and their weight
_FAIR_LENGTHS = 0.5, 0.6  # from the tone of brown hair with highlights, to that of fair hair
_ROOTS = 0.38  # what seems fair below darker hair than this is a wall or a hand
_BLOTS = 0.68  # short strokes that are bolder would be spots
_DIM = 0.65  # a face with less of the brightest thing's light is dark itself, and is no measure
_HAZIEST = 110  # of 255: the black of the most faded video
_APART = 0.75  # centimetres; streaks that run closer would turn the hair grey
_STREAKS = 0.24, 0.4  # centimetres at the widest, in black hair and in brown


def hair_tone(rays: Rays, hair: np.ndarray, cheeks: np.ndarray, lengths: np.ndarray) -> float:
    """Its share of the face's light. Colour counts too, as fair hair keeps that in dim light.

    Hair whose hanging `lengths` are fair is seen by its highlights, and not by its darker roots.
    """
    if min(hair.sum(), cheeks.sum()) < FEW:
        return 1.0
    # Faded video has no black, and its tint would pass for the colour of brown hair.
    # Pupils and nostrils show the black where nothing else is dark; a letterbox must not.
    person = rays.rgb[rays.person | cheeks]
    grey = person.sum(axis=1)
    haze = 0.95 * np.minimum(person[grey <= np.percentile(grey, 0.3)].mean(axis=0), _HAZIEST)
    lab = to_lab(np.clip((rays.rgb - haze) * 255 / (255 - haze), 0, 255).astype(np.uint8))
    white = np.percentile(lab[rays.clear, 0], 99)
    light = lab[..., 0] + np.hypot(lab[..., 1], lab[..., 2])
    light /= max(np.percentile(lab[cheeks, 0], 90), _DIM * white, 1)
    tone = float(np.percentile(light[hair], 58))
    if lengths.sum() < FEW or tone < _ROOTS:
        return tone
    usual, highlights = np.percentile(light[lengths], (58, 85))
    return float(np.interp(usual, _FAIR_LENGTHS, (tone, max(tone, highlights))))


def hatched(
    shape: BaseGeometry, lines: Sequence[Line], tone: float, flows: bool = True
) -> list[Line]:
    """The lines of a mass of hair. Darker hair has bolder strands, and more if it `flows`."""
    strands = [line for line in lines if line.detail and line.weight < PARTING]
    if not strands or tone >= _BLOND:
        return list(lines)
    apart, weight = (float(np.interp(tone, _TONES, scale)) for scale in (_HATCH, _BOLD))
    if not flows:
        return [
            replace(line, weight=min(weight, _BLOTS)) if line.detail else line for line in lines
        ]
    edges = [line for line in lines if not line.detail or line.weight >= PARTING]
    filling = flowing(shape, [s.points for s in strands], [e.points for e in edges], apart)
    return [*edges, *(Line(strand, weight, detail=1) for strand in filling)]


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
