from dataclasses import replace

import numpy as np
import pytest
import shapely
from posed_signers import posed
from signsketch.drawing.body.arms import draw_arm
from signsketch.drawing.body.arms_facing import lengthened
from signsketch.drawing.body.arms_rest import hangs
from signsketch.drawing.body.arms_shapes import arm_pieces, forearm, upper_arm
from signsketch.drawing.body.creases import with_armpit
from signsketch.drawing.body.looks import own_looks
from signsketch.drawing.body.study import study_of
from signsketch.drawing.body.torso import armhole
from signsketch.drawing.compose import compose
from signsketch.drawing.figure import FOLD, Line, Part
from signsketch.drawing.overlay import Placed
from signsketch.drawing.style import Style
from signsketch.signing.landmarks import ELBOW, SHOULDER, WRIST
from signsketch.signing.masks import part_masks
from signsketch.signing.masks_limbs import Limb
from signsketch.signing.masks_shapes import has_hand

PLAIN = {"hair": "short", "beard": 0, "sleeves": "long", "neckline": "crew", "pattern": "plain"}
UNIT = 300


def limb_at(elbow, wrist, sleeve):
    joints = np.array([(0, 0), elbow, wrist]) * UNIT
    return Limb(joints, np.array([0.16, 0.135, 0.066]) * UNIT, 1, sleeve, (0.15 * UNIT,) * 2)


@pytest.fixture(scope="module")
def signer():
    """With one forearm level before the waist, and the other arm hanging."""
    key = posed(3, **PLAIN)[0]
    side, unit = int(has_hand(key, 1)), key.shoulder_width
    pose, hands = key.pose.copy(), np.full_like(key.hands, np.nan)
    shoulder = pose[SHOULDER[side], :2]
    out = np.sign(shoulder[0] - pose[SHOULDER[1 - side], 0])
    places = shoulder + np.array([(0.1, 0.85), (-0.65, 0.7), (-1.05, 0.7)]) * (out, 1) * unit
    pose[[ELBOW[side], WRIST[side]], :2] = places[:2]
    hands[side] = np.column_stack([np.linspace(*places[1:], 21), np.zeros(21)])
    key = replace(key, pose=pose, hands=hands)
    return key, part_masks(key), side


def dressed(signer, side, sleeve):
    key, masks, _ = signer
    return draw_arm(key, masks, side, replace(own_looks(key, masks), sleeves=(sleeve, sleeve)))


def ink(lines):
    return shapely.multilinestrings([shapely.LineString(line.points) for line in lines])


@pytest.mark.parametrize("sleeve", [0.6, 2.0])
def test_a_crease_runs_up_from_the_armpit_and_ends_upright(signer, sleeve):
    study, side = study_of(*signer[:2]), signer[2]
    limb, unit = study.limbs[side], study.seen.unit
    runs = [
        line.points[::way] for line in dressed(signer, side, sleeve)[0].lines for way in (1, -1)
    ]
    inner = [run for run in runs if limb.outward * (run[0] - limb.joints[0])[0] < 0.03 * unit]
    crease = min(inner, key=lambda run: abs(run[0, 1] - limb.joints[0, 1]))
    across, down = crease[8] - crease[0]
    assert 0 < crease[0, 1] - limb.joints[0, 1] < 0.15 * unit and abs(across) < 0.3 * down


@pytest.mark.parametrize(("sleeve", "count"), [(0.6, 0), (2.0, 2)])
def test_a_long_sleeve_has_a_fold_at_armpit_and_elbow_that_each_branch_off(signer, sleeve, count):
    lines = [line for part in dressed(signer, signer[2], sleeve) for line in part.lines]
    folds, outline = [n for n in lines if n.weight == FOLD], ink(n for n in lines if n.weight == 1)
    assert len(folds) == count
    for root, tip in (shapely.points(fold.points[[0, -1]]) for fold in folds):
        assert outline.distance(root) < 2 and outline.distance(tip) > 7


def test_a_forearm_has_no_hook_at_the_outside_of_the_elbow(signer):
    upper, fore = dressed(signer, signer[2], 2.0)
    inside = ink(n for n in fore.lines if n.weight == 1) & upper.silhouette.buffer(-2)
    assert shapely.get_num_geometries(shapely.line_merge(inside)) == 1


def test_the_armhole_of_a_vest_runs_into_the_edge_of_a_lowered_arm(signer):
    key, masks, side = signer
    study = study_of(key, masks)
    hole, _ = armhole(study, study.limbs[side].outward, own_looks(key, masks))
    assert ink(dressed(signer, side, 0.0)[0].lines).distance(shapely.Point(hole[-1])) < 3


def test_a_sleeve_is_gathered_into_a_narrower_cuff():
    _, sleeve = forearm(limb_at((0, 0.8), (0.7, 0.8), 2.0), UNIT)
    end = sleeve.shape.bounds[2]
    cuff, blouse = (
        (sleeve.shape & shapely.LineString([(x, 0), (x, 2 * UNIT)])).length
        for x in end - np.array([0.04, 0.12]) * UNIT
    )
    assert blouse > cuff + 0.03 * UNIT


@pytest.mark.parametrize("slant", [30, 45, 60, 90])
@pytest.mark.parametrize("sleeve", [0.5, 2.0])
def test_nothing_is_tucked_away_from_an_arm_that_stands_open(slant, sleeve):
    elbow = 0.7 * np.array([np.sin(np.radians(slant)), np.cos(np.radians(slant))])
    limb = limb_at(elbow, np.add(elbow, (0.35, -0.55)), sleeve)
    drawn, whole = arm_pieces(limb, UNIT)[0][-1], upper_arm(limb, UNIT)[-1]
    assert drawn.shape.area > 0.98 * whole.shape.area


@pytest.mark.parametrize("by", ["nothing", "hand", "mark"])
def test_a_fold_is_drawn_whole_or_not_at_all(by):
    edge, fold = np.array([(100.0, 100), (100, 500)]), np.array([(100.0, 300), (170, 240)])
    arm = Part("left arm", shapely.box(0, 100, 100, 500), (Line(edge), Line(fold, FOLD)))
    near = shapely.box(165, 200, 220, 245)
    stack = [Placed(arm), *[Placed(Part("right hand", near, ()))] * (by == "hand")]
    layers = compose(stack, Style(), 1, marks=near if by == "mark" else None)
    assert sum(len(layer.items) for layer in layers) == 1 + (by == "nothing")


def test_a_foreshortened_forearm_does_not_come_from_beyond_its_fingertips(signer):
    key, _, side = signer
    limb, hands = limb_at((0.1, 0.75), (0.12, 0.85), 0.6), key.hands.copy()
    hands[side, :, :2] = limb.joints[2] - np.outer(np.linspace(0, 0.6, 21), (0, UNIT))
    _, elbow, wrist = lengthened(replace(key, hands=hands), side, limb, UNIT).joints / UNIT
    assert elbow[1] > wrist[1] - 0.02 and np.linalg.norm(wrist - elbow) > 0.23


def test_an_arm_that_holds_the_camera_hangs(signer):
    key, _, side = signer
    left, top, right, bottom = key.bounds
    x, unit = key.pose[ELBOW[side], 0], key.shoulder_width
    pose, visibility = key.pose.copy(), key.visibility.copy()
    pose[WRIST[side], :2] = pose[ELBOW[side], :2] - (0, 0.4 * unit)
    visibility[[ELBOW[side], WRIST[side]]] = 0.5
    key = replace(key, pose=pose, visibility=visibility, hands=key.hands * np.nan)
    cropped = (x, top, right, bottom) if x < pose[0, 0] else (left, top, x, bottom)
    for bounds in (key.bounds, cropped):
        seen = replace(key, bounds=bounds)
        study = study_of(seen, part_masks(seen))
        assert hangs(seen, side, study.limbs[side], study.trunk) == (bounds is cropped)


def test_a_short_sleeve_is_not_cut_in_half_beside_an_upright_forearm():
    limb = limb_at((0.42, 0.285), (0.35, -0.44), 0.9)
    limb = replace(limb, radii=np.array([0.16, 0.18, 0.1]) * UNIT)
    assert not any(piece.tucked for piece in arm_pieces(limb, UNIT)[0])


def test_the_crease_of_a_folded_arm_does_not_run_into_its_forearm():
    limb = limb_at((0.42, 0.58), (0, -0.21), 2.0)
    shoulder, elbow, wrist = limb.joints
    edge = np.linspace(elbow, shoulder + 0.45 * (elbow - shoulder), 60) - 48 * limb.normal(0)
    front = shapely.LineString([elbow, wrist]).buffer(0.1 * UNIT)
    chest = shapely.box(-UNIT, -UNIT, UNIT, UNIT)
    (line,), _ = with_armpit([Line(edge)], limb, chest, front, shapely.Polygon(), UNIT)
    assert len(line.points) > 60 and front.distance(shapely.Point(line.points[-1])) > 0.08 * UNIT
