"""The lines of a drawn hand, for neat handshapes in many views."""

from dataclasses import replace

import numpy as np
import pytest
import shapely
from plain_hands import NUMBERS, PALM, key_frame, posed
from signsketch.drawing.curves import length
from signsketch.drawing.hand.contours import draw_hand
from signsketch.signing.landmarks import ELBOW, RIGHT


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
