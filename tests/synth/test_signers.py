from dataclasses import replace
from typing import get_args

import numpy as np
import pytest
from signsketch.signing.landmarks import FINGERS, FINGERTIPS, LEFT, RIGHT, SHOULDER
from signsketch.tools.synth.assets import template
from signsketch.tools.synth.avatar import Avatar
from signsketch.tools.synth.gesture import EXPRESSIONS, Posture
from signsketch.tools.synth.hand import Hand, handshape_angles
from signsketch.tools.synth.handshapes import HANDSHAPES
from signsketch.tools.synth.landmarks import landmarks
from signsketch.tools.synth.performance import REST
from signsketch.tools.synth.poses import random_pose
from signsketch.tools.synth.render import render
from signsketch.tools.synth.rig import Pose
from signsketch.tools.synth.scene import Scene
from signsketch.tools.synth.signer import AGES, SKIN_TONES, HairStyle, random_signer
from signsketch.tools.synth.surface import HAND_LABELS, Label

SCENE = Scene((256, 256), background="plain", wall=(0, 255, 0))
OPEN = Posture("5", "side").pose()


@pytest.fixture(scope="module")
def avatar():
    return Avatar(random_signer(1))


@pytest.fixture(scope="module")
def hand():
    return Hand(template().vertices)


def shoot(avatar, pose=None, scene=SCENE):
    return render(avatar, avatar.pose(pose or Pose((REST, OPEN))), scene)


def test_a_seed_always_gives_the_same_picture_and_another_seed_does_not(avatar):
    assert np.array_equal(shoot(avatar).image, shoot(Avatar(random_signer(1))).image)
    assert (
        np.abs(shoot(avatar).image - shoot(Avatar(random_signer(2))).image.astype(int)).mean() > 3
    )


def test_signers_are_adults_of_every_kind():
    signers = [random_signer(seed) for seed in range(300)]
    assert min(AGES.values()) >= 25
    assert {signer.hair for signer in signers} == set(get_args(HairStyle))
    assert len({(signer.skin_tone, signer.gender, signer.age) for signer in signers}) > 50


@pytest.mark.parametrize("seed", range(8))
def test_skin_shows_only_above_the_chest_and_on_the_arms_in_any_pose(seed):
    avatar, rng = Avatar(random_signer(seed)), np.random.default_rng(seed)
    posed = avatar.pose(random_pose(rng, avatar.rig))
    parts = render(avatar, posed, SCENE).parts
    shoulders = landmarks(avatar, posed, SCENE).pose[SHOULDER, :2]
    chest = int(shoulders[:, 1].mean() + 0.25 * np.ptp(shoulders[:, 0]))
    assert (parts == Label.NECK).any()
    assert not (parts[chest:] == Label.NECK).any()
    middle = int(shoulders[:, 0].mean())
    assert parts[chest : chest + 70, middle - 15 : middle + 15].all()


def test_skin_tones_run_from_light_to_dark_and_change_nothing_else():
    pictures = [shoot(Avatar(replace(random_signer(3), skin_tone=tone))) for tone in SKIN_TONES]
    neck = pictures[0].parts == Label.NECK
    brightness = [picture.image[neck].mean() for picture in pictures]
    assert (np.diff(brightness) < -10).all()
    assert all(np.array_equal(picture.parts, pictures[0].parts) for picture in pictures)


def test_the_mask_and_the_depth_lie_on_the_picture(avatar):
    picture = shoot(avatar)
    shown = picture.parts > 0
    painted = picture.image[..., 0] > 0
    assert painted[shown].all()
    assert shown.sum() > 0.97 * painted.sum()
    assert np.array_equal(picture.depth > 0, shown)
    hand, torso = (picture.depth[picture.parts == part] for part in (Label.RIGHT_HAND, Label.TORSO))
    assert np.median(hand) < np.median(torso) - 1


@pytest.mark.parametrize("side", [LEFT, RIGHT])
@pytest.mark.parametrize("as_tracked", [False, True])
def test_a_hand_is_on_the_signers_own_side_with_its_joints_inside_its_mask(
    avatar, side, as_tracked
):
    pose = Pose((REST, OPEN) if side == RIGHT else (OPEN, REST))
    points = landmarks(avatar, avatar.pose(pose), SCENE, as_tracked).hands[side]
    inner = np.delete(points, [0, *FINGERTIPS], axis=0)[:, :2].astype(int)
    assert (shoot(avatar, pose).parts[inner[:, 1], inner[:, 0]] == HAND_LABELS[side]).all()
    assert (points[0, 0] < 128) == (side == RIGHT)
    thumb, little = np.abs(points[[4, 20], 0] - 128)
    assert thumb < little  # a palm that faces the viewer has its thumb toward the midline


@pytest.mark.parametrize(
    ("name", "straight"),
    [
        ("1", "index"),
        ("V", "index middle"),
        ("W", "index middle ring"),
        ("B", "index middle ring little"),
        ("F", "middle ring little"),
        ("ILY", "index little"),
        ("Y", "little"),
        ("S", ""),
    ],
)
def test_a_handshape_extends_its_fingers_and_no_others(hand, name, straight):
    points = hand.landmarks(handshape_angles(name))
    extended = [
        finger
        for finger, (base, *_, tip) in FINGERS.items()
        if finger != "thumb" and points[tip, 1] - points[base, 1] > 0.4
    ]
    assert extended == straight.split()


@pytest.mark.parametrize(("name", "tip"), [("F", 8), ("O", 8), ("8", 12), ("D", 12)])
def test_the_thumb_meets_its_finger(hand, name, tip):
    points = hand.landmarks(handshape_angles(name))
    assert np.linalg.norm(points[4] - points[tip]) < 0.2


def test_all_handshapes_differ(hand):
    shapes = np.array([hand.landmarks(handshape_angles(name)) for name in HANDSHAPES])
    apart = np.linalg.norm(shapes[:, None] - shapes, axis=-1).max(axis=-1)
    assert len(shapes) >= 20
    assert apart[np.triu_indices(len(shapes), 1)].min() > 0.15


def test_face_landmarks_follow_the_mouth_and_the_brows(avatar):
    calm, surprised = (
        landmarks(avatar, avatar.pose(Pose((REST, REST), face=EXPRESSIONS[name])), SCENE).face[:, 1]
        for name in ("neutral", "surprise")
    )
    assert surprised[14] - surprised[13] > calm[14] - calm[13] + 2
    assert surprised[105] < calm[105] - 0.5
