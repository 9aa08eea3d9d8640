from dataclasses import replace

import numpy as np
import pytest
import shapely
from posed_signers import posed
from signsketch.drawing.body.arms import draw_arm
from signsketch.drawing.body.arms_paired import are_parted, like
from signsketch.drawing.body.shoulders import in_view
from signsketch.drawing.body.study import study_of
from signsketch.drawing.body.torso import draw_body
from signsketch.drawing.body.trunk import slighter
from signsketch.drawing.pen import wrapped
from signsketch.signing.masks import part_masks
from signsketch.signing.masks_shapes import hand_shapes, has_hand

PLAIN = {"hair": "short", "beard": 0, "sleeves": "short", "neckline": "crew", "pattern": "plain"}


@pytest.fixture(scope="module")
def signer():
    key = posed(3, **PLAIN)[0]
    return key, part_masks(key)


def raised(study, wrist, elbow):
    """An arm by its joints' places from the shoulder, outward and down, with a hand in line."""
    side, unit = int(has_hand(study.key, 1)), study.seen.unit
    limb = study.limbs[side]
    joints = limb.joints[0] + np.array([(0, 0), elbow, wrist]) * (limb.outward, 1) * unit
    hands = np.full_like(study.key.hands, np.nan)
    hands[side] = 0
    hands[side, :, :2] = np.linspace(joints[2], 1.5 * joints[2] - 0.5 * joints[1], 21)
    return replace(study.key, hands=hands), side, replace(limb, joints=joints)


def shown(key, side, limb, trunk):
    front = wrapped(limb.shapes(8)[1]) | wrapped(*hand_shapes(key, side)).buffer(8)
    top = shapely.LineString(trunk.halves[limb.outward].shoulder)
    return (top - front).length / top.length


def test_a_shoulder_behind_its_own_forearm_comes_into_view_and_the_wrist_stays(signer):
    study = study_of(*signer)
    key, side, limb = raised(study, (-0.05, -0.18), (0.45, 0.35))
    moved, trunk = in_view(key, side, limb, limb, study.trunk, study.seen.unit)
    assert shown(key, side, limb, study.trunk) < 0.1 < 0.25 < shown(key, side, moved, trunk)
    shoulder, elbow, wrist = np.linalg.norm(moved.joints - limb.joints, axis=1) / study.seen.unit
    assert shoulder < 0.1 and elbow < 0.21 and wrist == 0
    assert trunk.nape == pytest.approx(study.trunk.nape)


@pytest.mark.parametrize("joints", [((-0.3, 0.5), (0.2, 0.8)), ((-0.1, -0.16), (0.6, 0.05))])
def test_a_shoulder_that_shows_and_a_level_forearm_are_left_alone(signer, joints):
    study = study_of(*signer)
    key, side, limb = raised(study, *joints)
    assert in_view(key, side, limb, limb, study.trunk, study.seen.unit) == (limb, study.trunk)


def test_neck_and_shoulders_are_drawn_a_little_within_the_filmed_ones(signer):
    study = study_of(*signer)
    for side, half in study.trunk.halves.items():
        inset = side * (study.fitted.halves[side].neck[0] - half.neck[0])[0] / study.seen.unit
        assert 0.005 < inset < 0.02
    assert 0.93 < study.trunk.shape.area / study.fitted.shape.area < 1


def test_a_neckline_is_lighter_than_an_arm(signer):
    seams = [line.weight for line in draw_body(*signer)[0].lines if line.weight < 1]
    assert max(seams) < 0.7 * max(line.weight for line in draw_arm(*signer, 0)[1].lines)


def test_a_high_shoulder_still_slopes_away_from_the_neck(signer):
    study = study_of(*signer)
    for side, half in study.fitted.halves.items():
        limbs = [replace(limb, joints=limb.joints.copy()) for limb in study.limbs]
        for limb in limbs:
            limb.joints[0, 1] = half.neck[-1, 1] + limb.radii[0]
        shoulder = slighter(study.fitted, limbs, study.seen.unit).halves[side].shoulder
        assert shoulder[0, 1] < half.neck[-1, 1] - 0.02 * study.seen.unit


def test_mirrored_arms_that_a_liberty_has_made_unequal_are_drawn_alike(signer):
    study = study_of(*signer)

    def pair(one, other):
        first, second = (raised(study, (-0.1, -0.1), elbow)[2] for elbow in (one, other))
        return first, replace(second, joints=second.joints * (-1, 1), outward=-second.outward)

    filmed, swung = pair((0.2, 0.6), (0.22, 0.6)), pair((0.2, 0.6), (0.42, 0.5))
    unit = study.seen.unit
    assert are_parted(filmed, swung, unit) and not are_parted(swung, swung, unit)
    alike = like(swung[1], swung[0])
    assert alike.joints == pytest.approx(swung[0].joints * (-1, 1))
