"""One scale of tone: from solid ink with white streaks, through close strands, to a few."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely
from scipy.spatial.distance import cdist
from shapely.geometry.base import BaseGeometry

from ...signing.masks_colour import to_lab
from ..curves import length, perpendicular, resample, spread, unit
from ..figure import Line
from ..hidden import visible_runs
from ..pen import within
from .brush import swelling
from .hair_rays import FEW, Rays

FAIR = 0.49  # hair with more of the face's light is drawn in line, which is the milder mistake
_BLACK, _BROWN, _BLOND = 0.38, 0.62, 0.9
_HATCH = 0.48, 0.9  # centimetres between the strands of brown hair, and of dark blond
_BOLD = 0.54  # the weight of a strand of brown hair
_DIM = 0.65  # a face with less of the brightest thing's light is dark itself, and is no measure
_HAZIEST = 110  # of 255: the black of the most faded video
_APART = 0.75  # centimetres; streaks that run closer would turn the hair grey
_STREAKS = 0.24, 0.4  # centimetres at the widest, in black hair and in brown


def hair_tone(rays: Rays, hair: np.ndarray, cheeks: np.ndarray) -> float:
    """Its share of the face's light. Colour counts too, as fair hair keeps that in dim light."""
    if min(hair.sum(), cheeks.sum()) < FEW:
        return 1.0
    # Faded video has no black, and its tint would pass for the colour of brown hair.
    # Pupils and nostrils show the black where nothing else is dark; a letterbox must not.
    person = rays.rgb[rays.person | cheeks]
    grey = person.sum(axis=1)
    haze = 0.95 * np.minimum(person[grey <= np.percentile(grey, 0.3)].mean(axis=0), _HAZIEST)
    lab = to_lab(np.clip((rays.rgb - haze) * 255 / (255 - haze), 0, 255).astype(np.uint8))
    light = np.percentile(lab[hair, 0] + np.hypot(lab[hair, 1], lab[hair, 2]), 58)
    white = np.percentile(lab[rays.clear, 0], 99)
    return float(light / max(np.percentile(lab[cheeks, 0], 90), _DIM * white, 1))


def hatched(shape: BaseGeometry, lines: Sequence[Line], tone: float) -> list[Line]:
    """The lines of a mass of hair. Brown hair has bolder strands, and more run alongside them."""
    strands = [line for line in lines if line.detail]
    if not strands or not FAIR < tone < _BLOND:
        return list(lines)
    apart = float(np.interp(tone, (_BROWN, _BLOND), _HATCH))
    weight = float(np.interp(tone, (_BROWN, _BLOND), (_BOLD, strands[0].weight)))
    room = shape.buffer(-0.6 * apart, quad_segs=2)
    spines = [resample(line.points, 0.25) for line in strands]
    spines.sort(key=len, reverse=True)
    spines = [spine for spine in spines if len(spine) > 0.25 * len(spines[0])]  # not the parting
    taken = np.vstack([resample(line.points, 0.25) for line in lines])
    added = []
    for step in (1, -1, 2, -2):
        for spine in spines:
            beside = spine + step * apart * perpendicular(unit(np.gradient(spine, axis=0)))
            free = within(room, beside)
            free[free] = cdist(beside[free], taken).min(axis=1) > 0.62 * apart
            runs = visible_runs(beside, free, max(0.3 * length(spine), 1)) if free.any() else []
            taken = np.vstack([taken, *runs])
            added += [Line(run, weight, detail=1) for run in runs]
    return [*(replace(line, weight=weight) if line.detail else line for line in lines), *added]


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
