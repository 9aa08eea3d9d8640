"""Neck, shoulders and torso down to the waist, drawn whole behind arms and hands."""

from dataclasses import replace

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from ...signing.keyframe import CANVAS, KeyFrame
from ...signing.masks import PartMasks
from ...signing.masks_limbs import with_sleeve
from ..curves import points_at, resample
from ..curves import unit as direction
from ..figure import Line, Part, Region
from ..joints import bent
from ..pen import apart, area, bowed, kept, within
from .arms_rest import is_behind, is_far
from .arms_shapes import GAP, SLEEVELESS, arm_pieces, upper_arm
from .creases import KNEE
from .looks import Looks, own_looks
from .neckline import SEAM, draw_neckline
from .study import Study, study_of
from .trunk import Half


def draw_body(key: KeyFrame, masks: PartMasks, looks: Looks | None = None) -> tuple[Part, ...]:
    study, looks = study_of(key, masks), looks or own_looks(key, masks)
    trunk, unit = study.trunk, study.seen.unit
    neckline = draw_neckline(study, looks.opening)
    shape = trunk.shape.intersection(shapely.box(-CANVAS, -CANVAS, 2 * CANVAS, trunk.bottom))
    lines, bare = list(neckline.lines), [neckline.skin]
    for side, (limb, sleeve) in enumerate(zip(study.limbs, looks.sleeves, strict=True)):
        half = trunk.halves[limb.outward]
        if neckline.stands:
            lines.append(Line(_over_collar(half, neckline.stands[limb.outward], limb.outward)))
        else:
            lines.append(Line(np.vstack([half.neck, half.shoulder[1:]])))
        flank = half.flank
        if sleeve < SLEEVELESS:
            hole, shoulder = armhole(study, limb.outward, looks)
            lines.append(Line(hole, SEAM))
            bare.append(shoulder)
            shape = shape.union(area(np.vstack([hole, trunk.nape + 0.5 * trunk.down, trunk.nape])))
            flank = flank[flank[:, 1] >= hole[-1, 1]]
        upper, fore = arm_pieces(with_sleeve(limb, sleeve, study.seen), unit)
        pieces = upper + fore
        arm, flank = shapely.union_all([p.shape for p in pieces]), flank[flank[:, 1] < trunk.bottom]
        flank = _up_to(flank, fore[-1].shape, unit) if upper[-1].tucked else flank
        shown = apart(flank, arm, 1.7 * GAP * unit) | is_behind(key, side, limb, trunk)
        shown |= is_far(key, limb)
        lines += kept(flank, shown, 0.05 * unit)
    regions = [Region(shape, "cloth", study.seen.cloth_colour)]
    regions += [Region(shape.intersection(b), "skin", study.seen.skin_colour) for b in bare]
    if neckline.collar is not None:
        regions.append(Region(neckline.collar, "cloth", study.seen.cloth_colour))
        shape = shape.union(neckline.collar)
    return (Part("body", shape, tuple(lines), tuple(regions)),)


def _up_to(flank: np.ndarray, forearm: BaseGeometry, unit: float) -> np.ndarray:
    """Ending on a forearm that it meets or grazes; beyond, it would double the wrist's outline."""
    if len(behind := np.flatnonzero(within(forearm, flank))):
        return flank[behind[0] :]
    met = np.flatnonzero(within(forearm.buffer(GAP * unit, quad_segs=2), flank))
    if not len(met):
        return flank
    target = shapely.shortest_line(forearm, shapely.Point(flank[met[-1]])).coords[0]
    return bent(flank[met[-1] :][::-1], np.array(target), 1.0)[::-1]


def _over_collar(half: Half, stand: np.ndarray, side: int) -> np.ndarray:
    """Neck, collar and shoulder as one line, so that hiding cannot leave the neck adrift."""
    neck = half.neck[half.neck[:, 1] < stand[0, 1]]
    shoulder = half.shoulder[side * (half.shoulder[:, 0] - stand[-1, 0]) > 2]
    return resample(np.vstack([neck, stand, shoulder]), 1)


def armhole(study: Study, side: int, looks: Looks) -> tuple[np.ndarray, BaseGeometry]:
    """The edge of a sleeveless top, from strap to armpit, and all that lies beyond it."""
    half, unit = study.trunk.halves[side], study.seen.unit
    strap = points_at(half.shoulder, np.array([max(looks.opening.start + 0.07, 0.17) * unit]))[0]
    armpit = points_at(half.flank, np.array([0.38 * unit]))[0]
    pull = np.array([strap[0], armpit[1] - 0.08 * unit])
    limb = next(limb for limb in study.limbs if limb.outward == side)
    along = direction(limb.joints[1] - limb.joints[0])
    knee = limb.joints[0] + KNEE * unit * along
    across = shapely.LineString([knee, knee - unit * limb.normal(0)])
    width = across.intersection(upper_arm(replace(limb, sleeve=0.0), unit)[0].shape).length
    edge = knee - width * limb.normal(0)
    if within(study.trunk.shape, edge) and along[1] > 0.5 and not is_far(study.key, limb):
        armpit, pull = edge, edge - 0.16 * unit * along  # a lowered arm's edge carries it on
    hole = bowed(strap, pull, armpit)
    below = 0.25 * (along if armpit is edge else np.array([0, 1]))
    around = (below + np.array([(0, 0), (2 * side, 0), (2 * side, -2)])) * unit + armpit
    return hole, area(np.vstack([hole, around, strap - (0, 2 * unit)]))
