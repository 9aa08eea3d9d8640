from dataclasses import replace

import numpy as np
import pytest
import shapely
from posed_signers import posed
from signsketch.drawing.figure import Part
from signsketch.drawing.hand.hooked import with_thumbs_apart
from signsketch.drawing.hand.order import far_to_near, stacked
from signsketch.signing.landmarks import ELBOW, LEFT, RIGHT, SIDES, WRIST


@pytest.fixture
def key():
    """The left forearm lies level, with its wrist on the right elbow; the picture shows nothing."""
    key = posed(3)[0]
    pose = key.pose.copy()
    pose[ELBOW, :2], pose[WRIST, :2] = [(800, 700), (480, 700)], [(500, 700), (700, 500)]
    return replace(key, pose=pose, image=np.zeros_like(key.image))


def limbs_of(key):
    bones = (key.pose[[ELBOW[side], WRIST[side]], :2] for side in SIDES)
    return [
        [
            Part("arm", shapely.LineString(bone).buffer(35), ()),
            Part("hand", shapely.Point(bone[1]).buffer(45), ()),
        ]
        for bone in bones
    ]


@pytest.mark.parametrize("depth", [-500, 500])
def test_a_wrist_lies_before_an_elbow_whatever_the_depth_of_the_pose(key, depth):
    key.pose[WRIST, 2] = 0, depth
    assert far_to_near(key, limbs_of(key)) == (RIGHT, LEFT)


def test_an_arm_that_hangs_lies_behind_one_that_signs(key):
    left, right = limbs_of(key)
    assert far_to_near(key, [left[:1], right]) == (LEFT, RIGHT)


def test_a_hand_stays_with_its_forearm_if_its_wrist_is_covered(key):
    left, right = limbs_of(key)
    assert stacked(key, [left, right], (LEFT, RIGHT)) == [*left, *right]


def winged(key, apart):
    """Flat hands that point away from one another, with their thumbs up and so far apart."""
    hand = np.zeros((21, 3))
    hand[1:5, 1] = -25, -55, -85, -110
    hand[5:, 0] = np.tile([95, 135, 160, 180], 4)
    hand[5:, 1] = np.repeat([-35, -12, 10, 30], 4)
    hands = np.array([hand * (way, 1, 1) + (500 - way * apart / 2, 600, 0) for way in (-1, 1)])
    return replace(key, hands=hands, restored={})


def test_hooked_thumbs_are_drawn_side_by_side(key):
    key = winged(key, 4)
    drawn = with_thumbs_apart(key)
    assert 20 < drawn.drawn_hand(LEFT)[4, 0] - drawn.drawn_hand(RIGHT)[4, 0] < 30
    assert np.array_equal(drawn.hands[:, 5:], key.hands[:, 5:]) and not drawn.restored


@pytest.mark.parametrize("apart", [-22, 40])
def test_thumbs_that_both_show_stay_where_they_are(key, apart):
    key = winged(key, apart)
    assert with_thumbs_apart(key) is key
