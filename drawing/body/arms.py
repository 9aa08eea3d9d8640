"""An arm with its sleeve, as two parts that share one outline: upper arm and forearm."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import shapely
from scipy.ndimage import binary_dilation, label
from shapely.geometry.base import BaseGeometry

from ...signing.keyframe import CANVAS, KeyFrame
from ...signing.landmarks import SIDE_NAMES, SIDES
from ...signing.masks import PartMasks
from ...signing.masks_limbs import Limb, with_sleeve
from ...signing.masks_shapes import hand_shapes, has_hand
from ..curves import unit as direction
from ..figure import Line, Part, Region
from ..hand.wrist import wrist_zone
from ..pen import kept, rim, within, wrapped
from .arms_rest import hangs, is_behind, is_far
from .arms_shapes import GAP, SLEEVELESS, Piece, arm_pieces, is_straight, sleeve_length
from .creases import KNEE, elbow_fold, with_armpit
from .looks import Looks, own_looks
from .neckline import draw_neckline
from .study import Study, study_of
from .torso import armhole


def draw_arm(
    key: KeyFrame, masks: PartMasks, side: int, looks: Looks | None = None
) -> tuple[Part, ...]:
    """The forearm's outline is left open at the wrist, and the upper arm's toward the chest."""
    study, looks = study_of(key, masks), looks or own_looks(key, masks)
    limb, unit = with_sleeve(study.limbs[side], looks.sleeves[side], study.seen), study.seen.unit
    # A hanging arm ends with the body, at the waist. One that holds up a hand is drawn whole.
    bottom = study.trunk.bottom if hangs(key, side, limb, study.trunk) else 2.0 * CANVAS
    if limb.sleeve > 1 and limb.at(max(limb.sleeve, 1.5))[1] > bottom - 0.16 * unit:
        limb = replace(limb, sleeve=2.0)  # an arm that ended at its cuff would be a stump
    upper, fore = arm_pieces(limb, unit, _heel(key, side, limb))
    shoulder, elbow, wrist = limb.joints
    ahead, chest = direction(wrist - elbow), study.trunk.shape.buffer(0.4)
    root, joint = upper[0].shape.buffer(-0.25), fore[0].shape.buffer(-0.25)

    deep = study.trunk.shape.buffer(-0.4) - shapely.box(0, -CANVAS, CANVAS, shoulder[1])
    sleeve = upper[1].shape if len(upper) > 1 else shapely.Polygon()
    # The near arm of a turned figure may reach across the chest, and pass before the neckline.
    across = key.turn and limb.outward * (elbow - study.trunk.nape)[0] < 0.15 * unit
    creased = not across and limb.sleeve >= SLEEVELESS and not upper[-1].tucked
    armpit = (0.06 if across else KNEE) * unit
    if not sleeve.is_empty:
        armpit = min(armpit, sleeve_length(limb, unit) - (0.03 if creased else 0.12) * unit)
    core, filled = (root.buffer(-depth, quad_segs=2) for depth in (GAP * unit, 2))
    forearms, hands = _in_front(study)
    in_front, behind = forearms.union(hands), is_behind(key, side, limb, study.trunk)
    far = behind or is_far(key, limb)

    def upper_shown(points: np.ndarray) -> np.ndarray:
        along = (points - shoulder) @ direction(elbow - shoulder)
        # The edge that turns down round the shoulder runs on over the chest; the others end at it.
        deltoid = ((points - shoulder) @ limb.normal(0) > 0) & (limb.normal(0)[1] > -0.3)
        inner = (points - shoulder) @ limb.normal(0) < -0.25 * limb.radii[0]
        undrawn = (along < armpit) | inner & upper[-1].tucked
        joined = within(chest, points) & undrawn & ~(deltoid & within(deep, points))
        at_elbow = np.linalg.norm(points - elbow, axis=1) < 1.3 * limb.radii[1]
        shown = ~(joined | at_elbow & within(joint, points)) & (points[:, 1] < bottom)
        free = joined & deltoid if creased else joined
        stubs = _stubs(points, shown & ~within(in_front, points), free, 0.16 * unit)
        return shown & ~(within(chest, points) & (stubs | far))

    def fore_shown(points: np.ndarray) -> np.ndarray:
        # The outline runs a little way into the crook, and further if the forearm points at us.
        fold = min(0.55 * limb.radii[1], 0.5 * np.linalg.norm(wrist - elbow) - 0.1 * unit)
        along, over_sleeve = (points - elbow) @ ahead, within(sleeve, points)
        inside = within(root, points) & ~within(joint, points) & ~over_sleeve
        crook = inside & ((along < fold) | is_straight(limb) & within(filled, points))
        stretches = _stretches(crook)  # one that stays by the upper arm's edge would be only a gap
        crook &= np.isin(stretches, stretches[within(core, points)])
        if crook.any() and not is_straight(limb):  # any less of it would be a nick
            corner = points[inside][along[inside].argmax()]
            crook &= np.linalg.norm(points - corner, axis=1) > 0.07 * unit
        if far:  # the upper arm is hidden there
            crook = np.where(within(chest, points), behind, crook)
        open_end = np.linalg.norm(points - wrist, axis=1) < limb.radii[2] + 0.5
        open_end &= (points - wrist) @ ahead > 0
        return ~crook & ~open_end & (points[:, 1] < bottom)

    name, page = f"{SIDE_NAMES[side]} arm", shapely.box(-CANVAS, -CANVAS, 2 * CANVAS, bottom)
    beside = page - (study.trunk.shape - shapely.Point(shoulder).buffer(limb.radii[0] + 1))
    crest = study.trunk.halves[limb.outward].shoulder[:-6]
    spared = shapely.LineString(crest).difference(upper[-1].shape.buffer(-1.0)).buffer(1.0)
    neckline = draw_neckline(study, looks.opening)  # a raised shoulder must not rub it out
    opening = shapely.union_all([neckline.skin, neckline.shirt])
    opening = opening.buffer(0.065 * unit).intersection(chest)
    if across:  # except where the arm has an edge to hide it with
        start = shoulder + armpit * direction(elbow - shoulder)
        opening -= shapely.LineString([start, elbow]).buffer(unit, cap_style="flat")
    spared = spared.union(opening)
    if limb.sleeve < SLEEVELESS:
        strap = armhole(study, limb.outward, looks)[1].buffer(-1.0)
        spared = spared.union(shapely.Point(shoulder).buffer(0.38 * unit).difference(strap))
    above = _part(name, upper, upper_shown, (beside if far else page).difference(spared), study)
    below = _part(name, fore, fore_shown, beside if behind else page, study)
    if far or not creased:
        return above, below
    lines, folds = with_armpit(above.lines, limb, chest, forearms, hands, unit)
    if limb.sleeve > 1:
        folds += elbow_fold(below.lines, limb, upper[0].shape, unit)
    joint_zone = wrist_zone(key, side)  # where lines give way to the hand's
    folds = [fold for fold in folds if not within(joint_zone, fold.points).any()]
    return replace(above, lines=tuple(lines)), replace(below, lines=(*below.lines, *folds))


def _heel(key: KeyFrame, side: int, limb: Limb) -> float:
    """How far a hand that is bent at the wrist lies back over its forearm."""
    if not has_hand(key, side):
        return 0.0
    _, elbow, wrist = limb.joints
    offsets = key.drawn_hand(side)[:, :2] - wrist
    over = np.abs(offsets @ limb.normal(1)) < 2.2 * limb.radii[2]
    back = offsets[over] @ direction(elbow - wrist)
    return float(back.max(initial=0) + 0.6 * limb.radii[2])


def _in_front(study: Study) -> tuple[BaseGeometry, BaseGeometry]:
    """Both forearms, and both hands, roughly."""
    forearms = [wrapped(limb.shapes(0.01 * study.seen.unit)[1]) for limb in study.limbs]
    hands = [wrapped(*hand_shapes(study.key, s)) for s in SIDES if has_hand(study.key, s)]
    return shapely.union_all(forearms), shapely.union_all(hands)


def _stretches(chosen: np.ndarray) -> np.ndarray:
    """A number for each stretch of a closed outline, also one that spans its seam; else 0."""
    runs, count = label(chosen)
    if chosen[0] and chosen[-1]:
        runs[runs == count] = 1
    return runs


def _stubs(points: np.ndarray, seen: np.ndarray, free: np.ndarray, shortest: float) -> np.ndarray:
    """The short stretches that are seen of a closed outline, and end in the open at `free`."""
    runs = _stretches(seen)
    lengths = np.bincount(runs) * np.linalg.norm(points[1] - points[0])
    loose = np.isin(runs, runs[np.roll(free, 1) | np.roll(free, -1)])
    stubs = seen & loose & (lengths[runs] < shortest)
    return binary_dilation(
        stubs, iterations=int(shortest / 5) + 1
    )  # with the root, just out of sight


def _part(
    name: str,
    pieces: list[Piece],
    shown: Callable[[np.ndarray], np.ndarray],
    page: BaseGeometry,
    study: Study,
) -> Part:
    """Ink the pieces, of which the later hide the earlier."""
    seen, lines, regions = study.seen, [], []
    for index, piece in enumerate(pieces):
        nearer = shapely.union_all([later.shape for later in pieces[index + 1 :]])
        for line in (Line(rim(piece.shape, 1.5)), *piece.marks) if piece.shape else ():
            keep = shown(line.points) & ~within(nearer, line.points)
            lines += kept(line.points, keep, 0.025 * seen.unit, line.weight, line.detail)
        if piece.cloth:
            regions.append(Region(piece.shape.intersection(page), "cloth", seen.cloth_colour))
        else:
            regions.append(Region(piece.shape.intersection(page), "skin", seen.skin_colour))
    shape = shapely.union_all([region.shape for region in regions])
    return Part(name, shape, tuple(lines), tuple(regions))
