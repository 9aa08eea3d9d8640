"""An arm with its sleeve, as two parts that share one outline: upper arm and forearm."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from ..signing.keyframe import CANVAS, KeyFrame
from ..signing.landmarks import SIDE_NAMES
from ..signing.masks import PartMasks
from ..signing.masks_limbs import Limb
from ..signing.masks_shapes import has_hand, ring
from .body import SLEEVELESS
from .body_pen import bowed, ellipse, kept, rim, within, wrapped
from .body_study import Study, study_of
from .curves import unit as direction
from .figure import Line, Part, Region

_STEP = 1.5
# Along the forearm from elbow to wrist: how much of the elbow's extra girth is left there.
_PLACES = np.array([0, 0.12, 0.27, 0.42, 0.57, 0.72, 0.86, 1])
_BARE = np.array([0.72, 0.92, 0.96, 0.8, 0.53, 0.26, 0.08, 0])
_CLOTHED = np.array([0.85, 0.97, 0.97, 0.88, 0.75, 0.6, 0.45, 0.3])


@dataclass(frozen=True, eq=False)
class _Piece:
    shape: BaseGeometry
    cloth: bool
    marks: tuple[Line, ...] = ()  # folds and cuffs


def draw_arm(key: KeyFrame, masks: PartMasks, side: int) -> tuple[Part, ...]:
    """The forearm's outline is left open at the wrist, and the upper arm's toward the chest."""
    study = study_of(key, masks)
    limb, unit = study.limbs[side], study.seen.unit
    upper, fore = _upper_arm(limb, unit), _forearm(limb, unit)
    shoulder, elbow, wrist = limb.joints
    bottom = study.trunk.bottom
    if has_hand(key, side) and key.hands[side, :, 1].min() < bottom:
        bottom = 2 * CANVAS
    elif elbow[1] < bottom and wrist[1] < bottom:
        bottom = 2 * CANVAS
    half = study.trunk.halves[limb.outward]
    chest = study.trunk.shape.buffer(0.4)
    root = upper[0].shape.buffer(-0.25)
    joint = shapely.union_all([piece.shape for piece in fore]).buffer(-0.25)
    ahead = direction(wrist - elbow)

    def upper_shown(points: np.ndarray) -> np.ndarray:
        along = (points - shoulder) @ direction(elbow - shoulder)
        outer = (points - shoulder) @ limb.normal(0) > 0
        joined = within(chest, points) & (along < np.where(outer, 0.02, 0.2) * unit)
        at_elbow = np.linalg.norm(points - elbow, axis=1) < 1.2 * limb.radii[1]
        return ~joined & ~(at_elbow & within(joint, points)) & (points[:, 1] < bottom)

    def fore_shown(points: np.ndarray) -> np.ndarray:
        crook = within(root, points) & ((points - elbow) @ ahead < 0.75 * limb.radii[1])
        open_end = np.linalg.norm(points - wrist, axis=1) < limb.radii[2] + 0.5
        open_end &= (points - wrist) @ ahead > 0
        return ~crook & ~open_end & (points[:, 1] < bottom)

    name, page = f"{SIDE_NAMES[side]} arm", shapely.box(-CANVAS, -CANVAS, 2 * CANVAS, bottom)
    crest = shapely.LineString(half.shoulder[:-2]).buffer(1.0, cap_style="flat")
    return (
        _part(name, upper, upper_shown, page.difference(crest), study),
        _part(name, fore, fore_shown, page, study),
    )


def _part(name: str, pieces: list[_Piece], shown, page: BaseGeometry, study: Study) -> Part:
    """Ink the pieces, of which the later hide the earlier."""
    seen, lines, regions = study.seen, [], []
    for index, piece in enumerate(pieces):
        nearer = shapely.union_all([later.shape for later in pieces[index + 1 :]])
        for line in (Line(rim(piece.shape, _STEP)), *piece.marks):
            keep = shown(line.points) & ~within(nearer, line.points)
            lines += kept(line.points, keep, 0.025 * seen.unit, line.weight, line.detail)
        if piece.cloth:
            regions.append(Region(piece.shape.intersection(page), "cloth", seen.cloth_colour))
        else:
            regions.append(Region(piece.shape.intersection(page), "skin", seen.skin_colour))
    shape = shapely.union_all([region.shape for region in regions])
    return Part(name, shape, tuple(lines), tuple(regions))


def _tube(sections: list[np.ndarray]) -> BaseGeometry:
    return shapely.union_all([wrapped(*pair) for pair in pairwise(sections)])


def _girth(limb: Limb, place: float, cloth: bool) -> float:
    spare = np.interp(place, _PLACES, _CLOTHED if cloth else _BARE)
    return float(limb.radii[2] + spare * (limb.radii[1] - limb.radii[2]))


def _elbow(limb: Limb) -> np.ndarray:
    """A ball smaller than the arm, set toward the outside of the bend, gives the elbow a point."""
    shoulder, elbow, wrist = limb.joints
    bend = (direction(elbow - shoulder) + direction(elbow - wrist)) / 2
    radius = _girth(limb, 0, limb.sleeve > 1)
    return ring(elbow + bend * (limb.radii[1] - radius), radius, 40)


def _upper_arm(limb: Limb, unit: float) -> list[_Piece]:
    cloth = limb.sleeve > 1
    ball = ring(limb.joints[0], limb.radii[0], 48)
    if cloth:
        middle = ring(limb.at(0.55), 0.42 * limb.radii[0] + 0.58 * limb.radii[1], 32)
        return [_Piece(_tube([ball, middle, _elbow(limb)]), True)]
    biceps = ring(limb.at(0.55), min(limb.radii[1] * 1.04, limb.radii[0] * 0.9), 32)
    if limb.sleeve < SLEEVELESS:
        return [_Piece(_tube([ball, biceps, _elbow(limb)]), False)]
    end = float(np.clip(limb.sleeve, 0.35, 0.8))
    along = direction(limb.joints[1] - limb.joints[0])
    reach = max(end * float(np.linalg.norm(limb.joints[1] - limb.joints[0])), 1.05 * limb.radii[0])
    centre = limb.joints[0] + reach * along
    outer, inner = centre + limb.hem[0] * limb.normal(0), centre - limb.hem[1] * limb.normal(0)
    hem = bowed(outer, centre + 0.045 * unit * along, inner)
    skin = _tube([ring(limb.joints[0], 0.8 * limb.radii[0]), biceps, _elbow(limb)])
    return [_Piece(skin, False), _Piece(wrapped(ball, hem), True)]


def _forearm(limb: Limb, unit: float) -> list[_Piece]:
    _, elbow, wrist = limb.joints
    span = float(np.linalg.norm(wrist - elbow))
    along, across = direction(wrist - elbow + (0, 1e-6)), limb.normal(1)
    # A forearm that points at the viewer is short, and its cross-sections open into circles.
    facing = float(np.sqrt(max(1 - (span / (0.62 * unit)) ** 2, 0.09)))

    def section(place: float, radius: float) -> np.ndarray:
        return ellipse(limb.at(1 + place), radius * across, radius * facing * along)

    def sections(first: float, last: float, cloth: bool) -> list[np.ndarray]:
        places = np.linspace(first, last, 12)
        return [section(place, _girth(limb, place, cloth)) for place in places]

    end = section(1, limb.radii[2])
    if limb.sleeve <= 1:
        return [_Piece(_tube([_elbow(limb), *sections(0.14, 0.95, False), end]), False)]
    hem = float(np.clip(limb.sleeve - 1, 0.25, 1 - min(0.06 * unit / (span + 1), 0.3)))
    opening = _girth(limb, hem, False) + 0.012 * unit
    cuff = max(hem - 0.07 * unit / (span + 1), hem / 2)
    sleeve = [_elbow(limb), *sections(0.12 * cuff, 0.88 * cuff, True)]
    sleeve += [section(cuff, opening + 0.004 * unit), section(hem, opening)]
    band = ellipse(
        limb.at(1 + cuff), (opening + 0.004 * unit) * across, -opening * facing * along, 0, 180
    )
    marks = (Line(band, 0.6, detail=1), *_folds(limb, unit))
    return [
        _Piece(_tube(sleeve), True, marks),
        _Piece(_tube([*sections(hem, 0.98, False), end]), False),
    ]


def _folds(limb: Limb, unit: float) -> list[Line]:
    """Cloth gathers in the crook of a bent arm."""
    return []
