from dataclasses import replace

import numpy as np
import pytest
import shapely
from posed_signers import posed
from signsketch.drawing.body.arms import draw_arm
from signsketch.drawing.body.arms_folded import opened
from signsketch.drawing.body.arms_shapes import arm_pieces
from signsketch.drawing.body.looks import own_looks, sleeves_of
from signsketch.drawing.body.study import study_of
from signsketch.drawing.body.torso import draw_body
from signsketch.drawing.ink import draw_figures
from signsketch.signing.landmarks import ELBOW, INDEX, PINKY, SHOULDER, WRIST
from signsketch.signing.masks import part_masks
from signsketch.signing.masks_limbs import Limb, best_sleeves
from signsketch.signing.sign import Sign
from signsketch.signing.stroke import Stroke

PLAIN = {"hair": "short", "beard": 0, "neckline": "crew", "pattern": "plain"}
UNIT = 300


def hanging(sleeves, side=0, back=0.0):
    """One arm pressed to the body, with its shoulder set back by so many shoulder widths."""
    key = posed(3, **PLAIN, sleeves=sleeves)[0]
    pose, hands, unit = key.pose.copy(), key.hands.copy(), key.shoulder_width
    near = pose[SHOULDER[1 - side]]
    pose[SHOULDER[side], 0] += 0.4 * back * (near[0] - pose[SHOULDER[side], 0])
    pose[SHOULDER[side], 2] = near[2] + back * unit
    pose[[ELBOW[side], WRIST[side]]] = pose[SHOULDER[side]] + np.outer((0.8, 1.6), (0, unit, 0))
    hands[side] = np.nan
    key = replace(key, pose=pose, hands=hands)
    masks = part_masks(key)
    arm = shapely.union_all([part.silhouette for part in draw_arm(key, masks, side)])
    (body,) = draw_body(key, masks)
    waist = body.silhouette.bounds[3] - 0.05 * unit
    return body, arm, shapely.LineString([(0, waist), (1024, waist)]), unit


@pytest.mark.parametrize("sleeves", ["short", "long"])
def test_a_resting_arm_stands_clear_of_the_flank(sleeves):
    body, arm, waist, unit = hanging(sleeves)
    assert 0.07 < (arm & waist).distance(body.silhouette & waist) / unit < 0.22
    assert (arm & waist).length > 0.17 * unit
    assert sum(shapely.LineString(line.points).intersects(waist) for line in body.lines) == 2


def test_the_far_arm_of_a_turned_signer_hangs_behind_the_body():
    body, arm, waist, _ = hanging("long", back=0.8)
    assert (arm & body.silhouette & waist).length < 1


@pytest.mark.parametrize("aside", np.linspace(-0.2, 0.2, 9))
def test_a_hem_beside_a_raised_forearm_shows_plainly_or_not_at_all(aside):
    joints = np.array([(0, 0), (0.1, 0.8), (aside, 0.1)]) * UNIT
    limb = Limb(joints, np.array([0.175, 0.12, 0.066]) * UNIT, 1, 0.6, (0.15 * UNIT,) * 2)
    (_, sleeve), (forearm,) = arm_pieces(limb, UNIT)
    for shown in shapely.get_parts(sleeve.shape - forearm.shape):
        assert not shown.buffer(-0.018 * UNIT).is_empty


def test_the_two_sleeves_end_alike_whatever_one_arm_shows():
    places = np.linspace(0, 2, 41)
    left, right = best_sleeves(-np.abs(places - np.array([[0.5], [1.9]])) * [[90], [30]])
    assert left == right < 1


@pytest.mark.parametrize(("seen", "long"), [(1.0, False), (1.3, True)])
def test_a_hem_at_the_elbow_is_drawn_on_the_side_that_it_is_nearer(seen, long):
    key = posed(3, **PLAIN, sleeves="short")[0]
    scores = np.tile(-np.abs(np.linspace(0, 2, 41) - seen), (2, 1))
    study = replace(study_of(key, part_masks(key)), sleeve_scores=scores)
    assert (min(sleeves_of([study])) > 1.3) == long


def test_a_hanging_arm_does_not_end_at_its_cuff():
    key = posed(3, **PLAIN, sleeves="long")[0]
    pose, hands = key.pose.copy(), key.hands.copy()
    drops = np.outer((0.85, 1.8, 2.1, 2.1), (0, key.shoulder_width))
    pose[[ELBOW[0], WRIST[0], INDEX[0], PINKY[0]], :2] = pose[SHOULDER[0], :2] + drops
    hands[0] = np.nan
    key = replace(key, pose=pose, hands=hands)
    masks = part_masks(key)
    forearm = draw_arm(key, masks, 0, replace(own_looks(key, masks), sleeves=(1.55, 1.55)))[1]
    assert not any(r.shape.area for r in forearm.regions if r.material == "skin")


def test_a_short_sleeve_does_not_flare_like_a_cape():
    joints = np.array([(0, 0), (0, 0.8), (0, 1.6)]) * UNIT
    limb = Limb(joints, np.array([0.16, 0.12, 0.066]) * UNIT, 1, 0.6, (0.21 * UNIT,) * 2)
    left, _, right, _ = arm_pieces(limb, UNIT)[0][1].shape.bounds
    assert right - left < 0.34 * UNIT


def test_a_still_hand_at_the_waist_is_drawn_even_if_it_is_not_taken_to_sign():
    key = posed(3, **PLAIN, sleeves="short")[0]
    hand = next(hand - hand.mean(axis=0) for hand in key.hands if np.isfinite(hand).all())
    places = np.array([(0.1, 1.15, 0), (-0.4, -0.6, 0)]) * key.shoulder_width
    hands = hand + (key.pose[list(SHOULDER)].mean(axis=0) + places)[:, None]
    pose = key.pose.copy()
    pose[list(WRIST)] = hands[:, 0]
    key = replace(key, pose=pose, hands=hands, restored=dict(enumerate(hands)))
    sign = Sign(None, None, Stroke(0, 0, "right"), None, None, (key,))
    assert "left hand" in {part.name for part in draw_figures(sign)[0].parts}


def folded(wrist, sleeve=0.6):
    joints = np.array([(0, 0), (0.15, 0.75), wrist]) * UNIT
    return Limb(joints, np.array([0.175, 0.12, 0.066]) * UNIT, 1, sleeve, (0.15 * UNIT,) * 2)


@pytest.mark.parametrize("sleeve", [0.0, 0.6, 1.9])
@pytest.mark.parametrize("aside", np.linspace(-0.2, 0.2, 9))
def test_a_folded_arm_shows_its_upper_arm_down_to_the_elbow(aside, sleeve):
    limb = folded((aside, 0), sleeve)
    upper, fore = (shapely.union_all([p.shape for p in ps]) for ps in arm_pieces(limb, UNIT))
    across = shapely.LineString(limb.at(0.72) + np.outer((-1, 1), limb.normal(0)) * UNIT)
    assert max(p.length for p in shapely.get_parts((upper - fore) & across)) > 0.04 * UNIT


def test_an_elbow_swings_out_from_behind_its_forearm_unless_the_other_hand_is_on_it():
    key, limb = posed(3, **PLAIN, sleeves="short")[0], folded((-0.08, -0.35))
    hands = np.full_like(key.hands, np.nan)
    swung = opened(replace(key, hands=hands), 0, limb, UNIT)
    assert np.allclose(swung.joints[[0, 2]], limb.joints[[0, 2]])
    assert 0.1 < np.linalg.norm(swung.joints[1] - limb.joints[1]) / UNIT < 0.19
    hands[1] = (*limb.joints[1], 0)
    assert opened(replace(key, hands=hands), 0, limb, UNIT) is limb


@pytest.mark.parametrize("rise", np.linspace(-0.1, 0.25, 8))
def test_a_hem_leaves_no_sliver_of_bare_arm_above_the_forearm(rise):
    limb = folded((-0.5, 0.78 - rise), sleeve=0.9)
    (_, sleeve), (forearm,) = arm_pieces(limb, UNIT)
    gap = sleeve.shape.distance(forearm.shape) / UNIT
    assert gap == 0 or gap > 0.04
