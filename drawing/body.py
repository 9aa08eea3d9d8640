"""Neck, shoulders and torso down to the waist, drawn whole behind arms and hands."""

import numpy as np
import shapely

from ..signing.keyframe import CANVAS, KeyFrame
from ..signing.masks import PartMasks
from .body_neckline import draw_neckline
from .body_pen import area, bowed, kept, within
from .body_study import study_of
from .curves import resample, spread
from .figure import Line, Part, Region

SLEEVELESS = 0.2  # a sleeve that ends before this share of the upper arm is only an armhole


def draw_body(key: KeyFrame, masks: PartMasks) -> tuple[Part, ...]:
    study = study_of(key, masks)
    trunk, unit = study.trunk, study.seen.unit
    neckline = draw_neckline(study)
    shape = trunk.shape.intersection(shapely.box(-CANVAS, -CANVAS, 2 * CANVAS, trunk.bottom))
    lines, bare = list(neckline.lines), [neckline.skin]
    for limb in study.limbs:
        half = trunk.halves[limb.outward]
        top = resample(np.vstack([half.neck, half.shoulder]), 2)
        free = np.ones(len(top), bool) if neckline.collar is None else ~within(neckline.collar, top)
        lines += kept(top, free, 0.02 * unit)
        lines += kept(half.flank, half.flank[:, 1] < trunk.bottom, 0.05 * unit)
        if limb.sleeve < SLEEVELESS:
            strap = spread(half.shoulder, 2, 0.6)[0]
            armpit = half.flank[
                np.searchsorted(half.flank[:, 1], limb.joints[0, 1] + 0.36 * unit).clip(
                    max=len(half.flank) - 1
                )
            ]
            hole = bowed(strap, np.array([strap[0], armpit[1] - 0.08 * unit]), armpit)
            lines.append(Line(hole, 0.8))
            beyond = np.array([limb.outward * unit, 0])
            bare.append(area(np.vstack([hole, armpit + beyond, strap + beyond, strap - (0, 9)])))
    regions = [Region(shape, "cloth", study.seen.cloth_colour)]
    regions += [Region(shape.intersection(b), "skin", study.seen.skin_colour) for b in bare]
    if neckline.collar is not None:
        regions.append(Region(neckline.collar, "cloth", study.seen.cloth_colour))
        shape = shape.union(neckline.collar)
    return (Part("body", shape, tuple(lines), tuple(regions)),)
