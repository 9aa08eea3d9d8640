"""Lips and teeth. All measures are centimetres in the head's frame."""

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from ..body.study import Study
from ..curves import spread, through
from ..figure import Line, Region
from ..pen import area, rounded
from .brush import Marks, ink, swelling
from .mesh import Face
from .mouth_inside import UNLIT, inside
from .seam import mesh_sag, sag_by_pitch, seam_sag

_LIPS = -4.8  # their depth in the head's frame
_BOTH_ROWS = 1.45  # teeth that fill a higher gap are the upper and the lower ones
_LIFT = 0.24  # of the corners, since a level mouth sulks in line
_AJAR = 0.4, 0.8  # the gap between the lips, over which most of it goes: it would make them grin
_GLUM = 0.22, 0.46  # the sag of a seam, from a mouth at rest to one that is turned down
_DOWNTURNED = 0.32  # and as that is drawn
_SMILING, _STRETCHED = 0.6, 0.63  # the mouth's least width, as a share of the eyes' span


def pouts(face: Face) -> bool:
    return mesh_sag(face) > 0.2


def smiles(face: Face) -> bool:
    """Broadly. In a grimace the lips are as wide, but their corners stay level."""
    return _width(face) > _SMILING and mesh_sag(face) < -0.4


def draw_mouth(study: Study, frown: bool, moustache: bool = False) -> Marks:
    face = study.face
    corners = (face.across(61) + face.across(78)) / 2
    upper, lower = (
        through(np.vstack([corners[0], face.across(*lip), corners[1]]), samples=8)
        for lip in ((80, 82, 13), (88, 87, 14))
    )
    top, bottom = through(face.across(61, 40, 37, 0)), through(face.across(61, 91, 84, 17))
    # The mesh understates pursed lips.
    pursed = float(np.interp(np.ptp(face.shape[[61, 291], 0]), (4.2, 4.7), (1, 0)))
    parted, smile = np.ptp(face.marks(1, 13, 14)[:, 1]), smiles(face)
    # In ink, an open mouth looks wider open than it is, and a broad one broader.
    middle, wide = corners.mean(axis=0), max(np.ptp(corners[:, 0]), 3)
    size = (
        max(1 - 0.22 * pursed, 3 / wide) * min(6 / wide, 1) ** 0.6,
        (1 + 0.12 * pursed) * max(parted, 1) ** -0.4,
    )
    lift = _LIFT * (1 - pursed) * (1 if smile else float(np.interp(parted, _AJAR, (1, 0.3))))
    droop = _droop(study, frown, moustache, lift)
    upper, lower, top, bottom = (
        middle + (lip - middle) * size + np.outer(_toward_corners(lip), (0, droop))
        for lip in (upper, lower, top, bottom)
    )
    gap = float((lower - upper)[len(upper) // 2, 1])
    teeth, darkest = inside(study)
    stretched = _width(face) > _STRETCHED and darkest > 0  # so the teeth show, if only in shade
    under = Line(spread(bottom, 24, 0.26 - 0.16 * pursed, 0.74 + 0.16 * pursed), 0.45)
    over = [] if moustache else [Line(spread(top, 40, 0.16, 0.84), 0.3, detail=1)]
    # The mesh parts lips that only look full, and those that a finger lies on.
    covered = study.clear(face.as_filmed(np.vstack([upper, lower]), _LIPS)).mean() < 0.7
    unclear = moustache or (darkest > UNLIT and not teeth)
    if covered or gap < (0.2 if stretched and not moustache else 0.72 if unclear else 0.4):
        line = swelling((upper + lower) / 2, (0.12, 0.12, 0.2, 0.2, 0.12, 0.12))
        return [*over, under, ink(line)]
    opening = area(np.vstack([upper, lower[::-1]]))
    if not (teeth or stretched or darkest > UNLIT):  # what is not dark between the lips is teeth
        return [*over, under, ink(opening.buffer(0.07, quad_segs=3))]
    # Between two rows of teeth there is no dark cavity, even if the lower row is in shade.
    filled = darkest > UNLIT or teeth > parted - 0.85
    if filled and parted > _BOTH_ROWS and teeth and not smile:
        return _bared(upper, lower, gap)
    depth = (
        gap
        if filled and gap < 1.15
        else 0.68 * gap
        if filled
        else max(teeth, 0.9 if smile else 0.6)
    )
    row = area(np.vstack([upper, (upper + np.array([0, depth]))[::-1]]))
    return [under, *_teeth(opening, row, upper, 0.1 if smile else 0.24)]


def _toward_corners(lip: np.ndarray) -> np.ndarray:
    return np.abs(np.interp(lip[:, 0], (lip[:, 0].min(), lip[:, 0].max()), (-1, 1))) ** 2.5


def _teeth(opening: BaseGeometry, row: BaseGeometry, upper: np.ndarray, lip: float) -> Marks:
    """Teeth in a dark mouth, whose corners they do not reach.

    The upper lip is one stroke with the mouth's edge: outlined, it would be another row of teeth.
    """
    left, top, right, bottom = opening.bounds
    corner = 0.11 * (right - left)
    row = row & opening & shapely.box(left + corner, top, right - corner, bottom)
    row = rounded(row, 0, 0.15)
    across = np.interp(upper[:, 0], (left, right), (-1, 1))
    bow = lip * (1 - across**2 - 0.43 * np.exp(-((across / 0.16) ** 2)))
    above = area(np.vstack([upper - np.outer(bow, (0, 1)), upper[::-1]]))
    return [Region(row, "white"), ink((opening | above).buffer(0.1, quad_segs=3) - row)]


def _bared(upper: np.ndarray, lower: np.ndarray, gap: float) -> Marks:
    """Lips drawn back from two rows of teeth are squared, or the mouth would smile."""
    bite, half = (upper + lower) / 2, np.array([0, gap / 2])
    bite[:, 1] += 0.3 * np.linspace(-1, 1, len(bite)) ** 2
    across = np.interp(bite[:, 0], bite[[0, -1], 0], (-1, 1))
    half = np.outer((1 - np.abs(across) ** 2.6) ** 0.7, half)
    opening = area(np.vstack([bite - half, (bite + half)[::-1]]))
    return [
        *_teeth(opening, opening, bite - half, 0.3),
        Line(spread(bite + 0.15 * half, 24, 0.06, 0.94), 0.26),
        Line(spread(bite + 1.25 * half, 20, 0.3, 0.7) + np.array([0, 0.6]), 0.45),
    ]


def _width(face: Face) -> float:
    """As a share of the eyes' span, which a stretched video widens too."""
    return float(np.ptp(face.shape[[61, 291], 0]) / np.ptp(face.shape[[33, 263], 0]))


def _droop(study: Study, frown: bool, moustache: bool, lift: float) -> float:
    """How far to lower the mouth's corners, since the mesh understates a pout."""
    face = study.face
    if frown and pouts(face):
        return 0.5
    droop = 0.0 if frown else -lift
    if not moustache and (sag := seam_sag(study)) is not None:
        droop += float(np.interp(sag, _GLUM, (0, max(_DOWNTURNED - mesh_sag(face) - droop, 0))))
    return droop - sag_by_pitch(face)
