from dataclasses import replace

import numpy as np
import plain_hands
import pytest
import shapely
from posed_signers import posed
from signsketch.drawing.figure import Part
from signsketch.drawing.hand.contours import draw_hand
from signsketch.drawing.hand.crossed import with_thumbs_apart, with_tips_clear
from signsketch.drawing.hand.interlaced import interlaced
from signsketch.drawing.hand.met import in_touch, tip_to_tip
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


def crossed(name, turn):
    """Two hands whose fingers cross as the rafters of a roof; the left one is drawn in front."""
    right = plain_hands.posed(name, y=turn, z=48)
    hands = np.array([right * (-1, 1, 1) + (2 * right[10, 0], 0, 6), right])
    key = replace(plain_hands.key_frame(*hands), restored=dict(enumerate(hands)))
    near, far = (draw_hand(key, side) for side in SIDES)
    return near, far, interlaced(key, LEFT, near, far)


def test_spread_fingers_that_cross_edge_on_pass_between_one_another():
    near, far, cut = crossed("5", 112)
    shared = near.silhouette.intersection(far.silhouette)
    assert 0.15 < near.silhouette.difference(cut.silhouette).area / shared.area < 0.85
    assert near.silhouette.difference(cut.silhouette).difference(far.silhouette).area < 1


@pytest.mark.parametrize(("name", "turn"), [("5", 180), ("flat", 112), ("1", 112)])
def test_other_hands_that_cross_lie_whole_on_one_another(name, turn):
    near, _, cut = crossed(name, turn)
    assert cut.lines == near.lines and cut.silhouette.buffer(1e-6).contains(near.silhouette)


@pytest.mark.parametrize("side", SIDES)
def test_fingers_that_reach_toward_the_viewer_lie_in_front(side):
    hands = [plain_hands.posed("flat", s, x=70 if s == side else 0, z=40) for s in SIDES]
    hands = np.array([hand - hand[11] * (1, 1, 0) + (500, 500, 0) for hand in hands])
    key = plain_hands.key_frame(*hands)
    disc = Part("hand", shapely.Point(500, 500).buffer(30), ())
    assert far_to_near(key, [[disc], [disc]]) == (1 - side, side)


@pytest.mark.parametrize(("past", "longer"), [(0.15, True), (0, False), (0.4, False)])
def test_crossed_index_fingers_clear_one_another_but_a_roof_stays_one(past, longer):
    right = plain_hands.posed("1", z=45)
    way = (right[8] - right[5]) / np.linalg.norm((right[8] - right[5])[:2])
    crossing = right[8, 0] - past * plain_hands.PALM * way[0]
    key = plain_hands.key_frame(right * (-1, 1, 1) + (2 * crossing, 0, 0), right)
    grown = (with_tips_clear(key).hands - key.hands)[RIGHT, 8] @ way
    assert grown > 0.08 * plain_hands.PALM if longer else grown == pytest.approx(0)


def test_an_index_whose_tip_rests_on_the_other_is_not_led_across_it():
    right = plain_hands.posed("1", z=45)
    way = (right[8] - right[5]) / np.linalg.norm((right[8] - right[5])[:2])
    left = right * (-1, 1, 1)
    left += right[8] - 0.15 * plain_hands.PALM * way - left[8]
    key = plain_hands.key_frame(left, right)
    grown = np.linalg.norm((with_tips_clear(key).hands - key.hands)[:, 8], axis=1)
    assert grown[1 - RIGHT] == 0 and grown[RIGHT] > 0.08 * plain_hands.PALM


@pytest.mark.parametrize("turn", [104, 112, 120])
def test_a_nail_goes_with_a_fingertip_that_the_other_hand_hides(turn):
    near, _, cut = crossed("5", turn)
    hidden = near.silhouette.difference(cut.silhouette)
    nails = [shapely.LineString(line.points) for line in cut.lines if line.weight == 0.35]
    assert hidden.area and nails
    assert hidden.distance(nails).min() > 0.06 * plain_hands.PALM


@pytest.mark.parametrize("turn", [104, 112, 120])
def test_a_finger_that_comes_through_is_outlined_where_it_crosses(turn):
    near, _, cut = crossed("5", turn)
    edge = cut.silhouette.boundary.intersection(near.silhouette.buffer(-2))
    lines = shapely.MultiLineString([line.points for line in cut.lines]).buffer(1)
    assert edge.length > 20 and edge.difference(lines).length < 0.05 * edge.length


def roof(name, past):
    """Named hands that lean together, with each tracked tip so many palms past the middle."""
    right = plain_hands.posed(name, z=50)
    middle = right[8::4, 0].max() - past * plain_hands.PALM
    hands = np.array([right * (-1, 1, 1) + (2 * middle, 0, 0), right])
    return replace(plain_hands.key_frame(*hands), restored=dict(enumerate(hands)))


@pytest.mark.parametrize("name", ["1", "flat"])
def test_fingertips_that_are_tracked_in_one_place_only_touch(name):
    key = roof(name, 0)
    before, after = (
        shapely.intersection(*(draw_hand(one, side).silhouette for side in SIDES))
        for one in (key, tip_to_tip(key))
    )
    assert 0 < after.area < 0.3 * before.area
    assert np.array_equal(tip_to_tip(key).hands, key.hands)


@pytest.mark.parametrize(
    ("past", "read", "meet"), [(-0.17, True, True), (-0.4, True, False), (-0.17, False, False)]
)
def test_hands_that_touch_are_drawn_without_a_gap_unless_the_user_placed_them(past, read, meet):
    key = roof("1", past)
    key = replace(key, solid=key.restored if read else {})
    before, after = (
        shapely.intersects(*(draw_hand(one, side).silhouette for side in SIDES))
        for one in (key, in_touch(key))
    )
    assert (before, after) == (False, meet)


def test_fingers_that_cross_and_hands_that_the_user_placed_are_not_drawn_back():
    for key in (roof("1", 0.1), roof("1", 0.4), replace(roof("1", 0), restored={})):
        after = tip_to_tip(key)
        assert all(np.allclose(after.drawn_hand(side), key.drawn_hand(side)) for side in SIDES)


@pytest.mark.parametrize(("sunk", "in_front"), [(10, True), (110, False)])
def test_fingertips_that_rest_on_the_near_forearm_show(sunk, in_front):
    hand = plain_hands.posed("flat", LEFT, z=180)
    key = plain_hands.key_frame(hand)
    level = hand[12, 1] - sunk + 35
    key.pose[ELBOW[RIGHT], :2], key.pose[WRIST[RIGHT], :2] = (0, level), (420, level)
    left, right = limbs_of(key)
    left[1] = draw_hand(key, LEFT)
    assert (stacked(key, [left, right], (LEFT, RIGHT))[-1] is left[1]) == in_front
