"""The lines of a drawn hand, for neat handshapes in many views."""

from dataclasses import replace

import numpy as np
import pytest
import shapely
from plain_hands import NUMBERS, PALM, key_frame, placed, posed
from scipy.spatial.transform import Rotation
from signsketch.drawing.curves import length
from signsketch.drawing.hand.contours import draw_hand
from signsketch.drawing.hand.interlaced import interlaced
from signsketch.drawing.hand.lengthened import lengthened, little_finger_matched
from signsketch.drawing.hand.staggered import staggered
from signsketch.signing.hand.fit import fit_hand
from signsketch.signing.hand.network import neat_shapes
from signsketch.signing.landmarks import ELBOW, LEFT, RIGHT


def drawn(hand):
    key = replace(key_frame(right=hand), restored={RIGHT: hand})
    key.pose[ELBOW[RIGHT]] = hand[0] - 2.5 * (hand[9] - hand[0])
    return draw_hand(key, RIGHT)


def ink(part, least=0.5):
    heavy = [line.points for line in part.lines if line.weight >= least]
    return shapely.MultiLineString(heavy)


@pytest.mark.parametrize("name", NUMBERS)
def test_in_any_view_a_hand_is_one_piece_with_few_lines_and_no_specks(name):
    for x, y, z in np.random.default_rng(NUMBERS[name]).uniform(-180, 180, (5, 3)):
        hand = posed(name, x=x, y=y, z=z)
        part = drawn(hand)
        assert part.silhouette.geom_type == "Polygon" and part.silhouette.is_valid
        assert shapely.contains_xy(part.silhouette.buffer(0.05 * PALM), *hand[4::4, :2].T).all()
        assert len(part.lines) < 30
        assert min(length(line.points) for line in part.lines) > 0.04 * PALM
        assert part.silhouette.buffer(1).contains(ink(part, 0))


@pytest.mark.parametrize("turn", [0, 180, -35])
def test_fingers_held_together_are_parted_by_one_line_each(turn):
    hand = posed("flat", y=turn)
    level = hand[19, 1]  # above the thumb, and below the curve of the little finger's tip
    across = shapely.LineString([(0, level), (900, level)])
    crossings = ink(drawn(hand)).buffer(0.01 * PALM).intersection(across).geoms
    assert len(crossings) == 5 and max(one.length for one in crossings) < 0.05 * PALM


@pytest.mark.parametrize("turn", [-50, -90, 120])
def test_a_pinch_has_a_hole_and_a_line_between_its_tips(turn):
    hand = posed("F", y=turn)
    part = drawn(hand)
    assert max(shapely.Polygon(hole).area for hole in part.silhouette.interiors) > 0.04 * PALM**2
    between = shapely.Point(hand[[4, 8], :2].mean(axis=0))
    inner = [line.points for line in part.lines if 0.5 < line.weight < 0.8]
    assert shapely.MultiLineString(inner).distance(between) < 0.1 * PALM


def test_a_little_finger_is_not_lost_behind_an_open_hand_seen_at_a_slant():
    hand = posed("flat", y=125)
    hand[18:, 0] = hand[14:17, 0]
    across = shapely.LineString([(0, hand[19, 1]), (900, hand[19, 1])])
    edges = shapely.get_coordinates(drawn(hand).silhouette.intersection(across))[:, 0]
    outward = np.sign(hand[17, 0] - hand[5, 0])
    assert (outward * (edges - hand[14, 0])).max() > 0.14 * PALM


def test_the_back_of_a_fist_shows_four_knuckles():
    part = drawn(posed("S", y=180))
    assert sum(0.45 < line.weight < 0.8 for line in part.lines) >= 3


def test_a_fist_has_no_gap_between_its_fingers():
    hand = posed("S", x=90)
    hand[6:9, 0] += 0.09 * PALM * np.sign(hand[5, 0] - hand[9, 0])
    between = hand[[6, 10], :2].mean(axis=0) - (0, 0.05 * PALM)
    assert shapely.contains_xy(drawn(hand).silhouette, *between)


def fitted(hand):
    return fit_hand(hand, RIGHT, 400, true_depth=True)


def seen_lengths(joints):
    return np.linalg.norm((joints[8::4] - joints[5::4])[:, :2], axis=1) / PALM


@pytest.mark.parametrize(("turn", "arcs"), [(180, 4), (150, 4), (0, 0), (90, 0)])
def test_knuckles_are_marked_on_the_back_of_a_hand_only(turn, arcs):
    hand = posed("5", y=turn)
    knuckles = shapely.multipoints(hand[5::4, :2]).buffer(0.16 * PALM)
    fine = [line for line in drawn(hand).lines if line.weight < 0.5]
    assert sum(knuckles.contains(shapely.LineString(line.points)) for line in fine) == arcs


@pytest.mark.parametrize("turn", [180, 140, -135, -120])
def test_like_fingers_all_have_nails_which_keep_clear_of_the_outline(turn):
    hand = posed("5", y=turn)
    part = drawn(hand)
    nails = shapely.MultiLineString([line.points for line in part.lines if line.closed])
    assert (nails.distance(shapely.points(hand[8::4, :2])) < 0.08 * PALM).all()
    assert nails.distance(part.silhouette.boundary) > 0.02 * PALM


def test_fingers_that_point_at_the_viewer_are_lengthened_and_others_are_not():
    for tip, least, most in ((80, 0.1, 0.25), (0, 0, 0), (35, 0, 0)):
        hand = posed("flat", x=tip)
        fit = fitted(hand)
        gain = seen_lengths(lengthened(fit, key_frame(right=hand), RIGHT)) - seen_lengths(
            fit.joints
        )
        assert least <= gain.min() and gain.max() <= most


def test_a_finger_is_not_lengthened_off_its_place_on_the_face():
    hand = posed("1", x=-70)
    fit, key = fitted(hand), key_frame(right=hand)
    assert np.abs(lengthened(fit, key, RIGHT) - fit.joints)[8].max() > 0.1 * PALM
    key.face[:] = hand[8] + np.random.default_rng(0).uniform(-80, 80, (468, 3))
    assert np.array_equal(lengthened(fit, key, RIGHT)[8], fit.joints[8])


def test_fingers_are_not_lengthened_into_the_other_hand():
    hand = posed("1", x=90, y=-20)
    fit = fitted(hand)
    way = np.sign(hand[8, 0] - hand[5, 0])
    other = (hand - hand[8]) * (-1, 1, 1) + hand[8] + (0.15 * way * PALM, 0, 0)
    alone, beside = (
        way * (lengthened(fit, key_frame(left, hand), RIGHT) - fit.joints)[8, 0] / PALM
        for left in (None, other)
    )
    assert beside < 0.03 < 0.1 < alone


@pytest.mark.parametrize(("name", "turn"), [("bent", 90), ("bent", -90), ("flat-O", 95), ("1", 90)])
def test_in_profile_a_second_like_finger_shows_plainly_behind_the_first(name, turn):
    fit = fitted(posed(name, y=turn))
    fingers = staggered(fit)[5:].reshape(4, 4, 3)[int(name == "1") :]
    first, second = fingers[fingers[:, 0, 2].argsort()[:2], :, :2]
    assert shapely.LineString(first).distance(shapely.points(second[1:])).max() > 0.1 * PALM


@pytest.mark.parametrize("name", NUMBERS)
def test_fingers_that_lie_side_by_side_are_not_staggered(name):
    fit = fitted(posed(name, y=180))
    assert np.abs(staggered(fit) - fit.joints).max() < 0.02 * PALM


@pytest.mark.parametrize("turn", [90, -80])
def test_a_v_seen_from_the_side_keeps_its_gap(turn):
    hand = posed("V", y=turn)
    across = shapely.LineString([(0, hand[8, 1]), (900, hand[8, 1])])
    assert shapely.get_num_geometries(drawn(hand).silhouette.intersection(across)) == 2


@pytest.mark.parametrize("turn", [80, 95])
def test_from_the_thumbs_side_a_second_shut_finger_shows_outside_the_first(turn):
    fit = fitted(posed("1", y=turn))
    joints = staggered(fit)
    crook = shapely.multipoints(joints[9:13, :2]).convex_hull
    assert crook.distance(shapely.Point(joints[14, :2])) > 0.08 * PALM


def test_from_behind_shut_fingers_stay_on_their_side_of_a_raised_index():
    fit = fitted(posed("1", y=120))
    assert np.array_equal(staggered(fit), fit.joints)


def test_a_closed_hand_in_profile_keeps_its_pinch_and_a_clear_hole():
    hand = posed("flat-O", y=100)
    fit = fitted(hand)
    assert staggered(fit)[8] == pytest.approx(fit.joints[8])
    (hole,) = map(shapely.Polygon, drawn(hand).silhouette.interiors)
    assert hole.area > 0.9 * hole.convex_hull.area


def test_the_outline_is_finer_between_close_fingers_and_has_no_break():
    hand = posed("5", y=180)
    part = drawn(hand)
    edge = shapely.points(shapely.get_coordinates(part.silhouette.exterior.segmentize(2)))
    fingers = edge[shapely.get_y(edge) < hand[2, 1]]
    assert ink(part).distance(fingers).max() < 1 < ink(part, 0.8).distance(fingers).max()


@pytest.mark.parametrize(("name", "turn"), [("5", -30), ("F", -44), ("flat-O", 100)])
def test_a_line_that_ends_by_the_outline_meets_it(name, turn):
    part = drawn(posed(name, y=turn))
    ends = [line.points[[0, -1]] for line in part.lines if 0.55 < line.weight < 0.8]
    gaps = part.silhouette.boundary.distance(shapely.points(ends)) / PALM
    assert not ((gaps > 0.005) & (gaps < 0.04)).any()


def test_a_far_hand_does_not_show_in_narrow_gaps_but_does_in_wide_ones():
    near, far = posed("5", y=180), posed("flat", LEFT, z=90) - (150, 150, 0)
    key = replace(key_frame(far, near), restored={LEFT: far, RIGHT: near})
    parts = draw_hand(key, RIGHT), draw_hand(key, LEFT)
    veil = interlaced(key, RIGHT, *parts).silhouette.difference(parts[0].silhouette)
    assert veil.area > 0.01 * PALM**2 and veil.buffer(-0.08 * PALM).is_empty
    assert parts[1].silhouette.buffer(3).contains(veil)


@pytest.mark.parametrize("turns", [{"y": 180, "x": 80}, {"x": 80, "z": 90}])
def test_an_open_hand_is_lengthened_only_with_its_palm_down(turns):
    hand = posed("flat", **turns)
    fit = fitted(hand)
    assert lengthened(fit, key_frame(right=hand), RIGHT) == pytest.approx(fit.joints)


@pytest.mark.parametrize("turn", [-100, -75, 80, 105])
def test_fingers_that_touch_the_thumb_in_the_picture_are_not_slid_off_it(turn):
    def gap(joints):
        fingers = shapely.multilinestrings(joints[5:, :2].reshape(4, 4, 2))
        return fingers.distance(shapely.Point(joints[4, :2])) / PALM

    fits = [fitted(placed(shape, y=turn)) for shape in neat_shapes()]
    touching = [fit for fit in fits if gap(fit.joints) < 0.2]
    assert len(touching) > 10
    assert all(gap(staggered(fit)) < max(gap(fit.joints), 0.15) + 0.02 for fit in touching)


def test_a_foreshortened_little_finger_is_no_stub_and_a_shut_one_stays_shut():
    hand = posed("5", y=180)
    hand[18:] = hand[17] + Rotation.from_euler("x", -40, degrees=True).apply(hand[18:] - hand[17])
    fit = fitted(hand)
    before, after = seen_lengths(fit.joints), seen_lengths(little_finger_matched(fit))
    assert before[3] < 0.65 * before[2] and 0.75 * after[2] < after[3] < 0.82 * after[2]
    assert after[:3] == pytest.approx(before[:3])
    for name in ("1", "V", "S"):
        fit = fitted(posed(name, y=150))
        assert np.array_equal(little_finger_matched(fit), fit.joints)
