"""The hair behind and below the near ear of a turned head, in the head's frame."""

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from ..body.study import Study
from ..curves import resample, spread
from ..figure import Line
from ..pen import area, bowed, eased, kept, within
from .hair_fit import Hair
from .hair_kind import Fall
from .hair_lie import CUT
from .hair_locks import fall
from .hair_rays import CROWN, STEP, side_rays


def back_of_head(study: Study, hair: Hair, side: int) -> np.ndarray:
    """The outline of short hair from above the ear to its lobe, to the neck, or to the collar."""
    own, lobe = hair.falls[side], study.face.marks(side, 132)[0]
    start, end = hair.at(side_rays(side)[0] - side, 1.0), _meets_neck(study, own, side)
    if hair.tied:
        end = on_neck(study, side, max(lobe[1] + 1.2, _neck(study, side)[0, 1] + 0.5))
    elif hangs_loose(hair, side):
        end = end + np.array([2.4 * side, 2])
    elif not (own.nape or own.tail) and side * (end[0] - lobe[0]) < 0.6:
        end = lobe - (0.3 * side, 0.9)
    return bowed(start, np.array([start[0] + 0.1 * side, 0.45 * start[1] + 0.55 * end[1]]), end)


def hangs_loose(hair: Hair, side: int) -> bool:
    """Whether cut hair follows the neck down to the collar."""
    return hair.lie in CUT and hair.kind != "curls" and hair.falls[side].loose


def loose_ends(study: Study, hair: Hair, side: int) -> BaseGeometry:
    outer, end = back_of_head(study, hair, side), _meets_neck(study, hair.falls[side], side)
    pull = study.face.marks(side, 132)[0] - (1.5 * side, -1)
    inner = bowed(outer[0] - (5 * side, 0), pull, end + np.array([0.1 * side, 2.4]))
    return area(fall(inner, outer, (0.86, 0.84, 0.8, 0.82)))


def back_strands(study: Study, hair: Hair, side: int) -> list[np.ndarray]:
    back = back_of_head(study, hair, side)
    runs = ((0.7, 0, 0.5), (0.6, 0.6, 0.88), (1.3, 0.25, 0.85))
    return [spread(back - (side * inset, 0), 20, first, last) for inset, first, last in runs]


def knot_of(study: Study, hair: Hair, side: int) -> np.ndarray:
    """Where tied hair is gathered, low on the back of the head."""
    return back_of_head(study, hair, side)[11]


def gathered(study: Study, hair: Hair, side: int) -> list[np.ndarray]:
    """Strands that leave the hairline and run back over the ear, to where the hair is tied."""
    near, end = study.face.shows_side(side), CROWN + 31 * side
    fringe = hair.lie == "fringe"  # they start beside it, and are fewer
    start = CROWN + 20 * side if fringe else hair.parting + side
    curves = []
    for place in np.linspace(0, 0.8, (6 if near else 4) - 2 * fringe):
        run, level = np.linspace(0, 1, 30), 0.86 - 0.62 * place
        root = 0.55 * max(1 - 5 * place, 0.1)  # the first leaves the parting
        rays = start + (end - start) * (place + (1 - place) * run)
        curve = hair.at(rays, root + (level - root) * np.sin(np.pi / 2 * run**0.7))
        if near:
            pull = 2 * curve[22] - curve[18]
            curve = np.vstack([curve[:22], bowed(curve[22], pull, knot_of(study, hair, side))])
        curves.append(spread(eased(resample(curve, 0.3), 4), 40, 0, 0.9))
    return curves


def draw_band(study: Study, hair: Hair, side: int) -> tuple[BaseGeometry, list[Line]]:
    """What is left of a balding head's hair, from the back of the head to before the ear."""
    crest = hair.at(CROWN + side * np.arange(20, 30), 1.0)
    outer = eased(resample(np.vstack([crest, back_of_head(study, hair, side)]), STEP), 5)
    outer[:, 0] += side * 0.45 * np.sin(np.pi * np.linspace(0, 1, len(outer)) ** 0.5)
    tip = study.face.marks(side, 234)[0] - (0.9 * side, 0)
    inner = bowed(outer[0], np.array([tip[0] - 1.3 * side, outer[0, 1] + 0.8]), tip)
    shape = area(np.vstack([outer, inner[::-1]]))
    lines = [Line(outer, 0.9), Line(np.vstack([inner, tip + np.array([side, 0])]), 0.55)]
    for root in inner[[3, 6, 9, 12, 15]]:
        strand = root + bowed(*np.array([(0.1, 0.5), (0.7, 1.2), (0.9, 2.6)]) * (side, 1))
        lines += kept(strand, within(shape.buffer(-0.25), strand), 0.5, 0.45, 1)
    return shape, lines


def over_neck(study: Study, hair: Hair, temples: np.ndarray) -> BaseGeometry:
    """Where the near side's hair lies on the neck. Hair that covers the ear hangs there from one
    of the two `temples`, over the cheek."""
    face, side = study.face, -study.face.far
    if not face.shows_side(side):
        return shapely.Polygon()
    own, level = hair.falls[side], max(face.marks(side, 132)[0, 1], _neck(study, side)[0, 1])
    start = (face.edges(level - 0.3) if own.ear else temples)[int(side > 0)]
    end = back_of_head(study, hair, side)[-1] if hair.tied else _meets_neck(study, own, side)
    edge = bowed(start, (start + end) / 2 - (0.4 * side * bool(own.rays), 0), end)
    return area(np.vstack([edge, edge[[-1, 0]] + (9 * side, 0)]))


def on_neck(study: Study, side: int, level: float) -> np.ndarray:
    neck = _neck(study, side)
    return np.array([np.interp(level, neck[:, 1], neck[:, 0]), level])


def _meets_neck(study: Study, own: Fall, side: int) -> np.ndarray:
    """Where the hair's front edge leaves the neck."""
    drop = 5 if own.rays else 3 if own.nape or own.mop or own.tail else 1
    lobe, top = study.face.marks(side, 132)[0, 1], _neck(study, side)[0, 1]
    return on_neck(study, side, max(lobe + drop, top + drop / 2))


def _neck(study: Study, side: int) -> np.ndarray:
    return study.face.from_canvas(study.trunk.halves[side].neck)
