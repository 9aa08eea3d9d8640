"""Turning a hand must make its handshape clearer, and never change it."""

import numpy as np
import pytest
import shapely
from plain_hands import NUMBERS, PALM, posed
from scipy.spatial.distance import pdist
from signsketch.signing.hand.legible import legible, normal


def facing(hand):
    """1 for a right palm toward the viewer, -1 for its back."""
    normal = np.cross(hand[5] - hand[17], hand[9] - hand[0])
    return -normal[2] / np.linalg.norm(normal)


@pytest.mark.parametrize("name", NUMBERS)
def test_a_hand_is_only_ever_turned_and_not_far(name):
    for x, y, z in np.random.default_rng(NUMBERS[name]).uniform(-180, 180, (6, 3)):
        before = posed(name, x=x, y=y, z=z)
        after = legible(before)
        scales = pdist(after) / pdist(before)
        assert np.ptp(scales) < 1e-6 and 0.999 < scales[0] < 1.151
        assert (after[9] - after[0]) @ (before[9] - before[0]) > np.cos(np.radians(49)) * PALM**2


@pytest.mark.parametrize(("name", "turn"), [("5", 0), ("flat", 180), ("V", 10), ("S", 70)])
def test_a_hand_that_reads_is_left(name, turn):
    assert legible(posed(name, y=turn)) == pytest.approx(posed(name, y=turn))


@pytest.mark.parametrize("turn", [82, 90, 100, -90])
def test_an_edge_on_flat_hand_shows_its_fingers_and_stays_in_place(turn):
    before = posed("flat", y=turn)
    after = legible(before)
    assert np.ptp(before[8::4, 0]) < 0.2 * PALM
    assert np.ptp(after[8::4, 0]) > 0.24 * PALM
    assert np.abs(after - before)[[0, 12], :2].max() < 0.08 * PALM


def test_a_bent_hand_keeps_its_profile():
    after = legible(posed("bent", y=90))
    assert abs(after[12, 0] - after[9, 0]) > 0.85 * abs(np.diff(posed("bent", y=90)[[9, 12], 0]))


@pytest.mark.parametrize("tip", [75, 90, 105])
@pytest.mark.parametrize("palm_up", [False, True])
def test_a_level_hand_that_points_at_the_viewer_shows_its_upper_side(tip, palm_up):
    after = legible(posed("flat", y=180 * palm_up, x=tip))
    assert facing(after) > 0.4 if palm_up else facing(after) < -0.4
    assert np.linalg.norm((after[12] - after[0])[:2]) > 0.8 * PALM


@pytest.mark.parametrize("lean", [-0.1, 0.1])
def test_an_upright_edge_on_hand_shows_the_side_asked_for(lean):
    assert normal(legible(posed("flat", y=90), lean))[2] * np.sign(lean) > 0.3


@pytest.mark.parametrize("roll", [-75, -60, 60, 75])
def test_a_hand_that_shows_its_length_stays_where_it_is(roll):
    before = posed("flat", y=roll, z=60)
    assert np.linalg.norm((legible(before) - before)[8::4, :2], axis=1).max() < 0.08 * PALM / 0.28


def test_a_ring_is_turned_until_its_hole_shows():
    def hole(hand):
        return shapely.Polygon(hand[[2, 3, 4, 8, 7, 6, 5], :2]).convex_hull.area

    before = posed("F", y=25)
    assert hole(legible(before)) > 1.3 * hole(before)


def test_a_finger_that_points_at_the_viewer_shows_its_length():
    before = posed("1", x=90)
    lengths = [np.linalg.norm((hand[8] - hand[5])[:2]) for hand in (before, legible(before))]
    assert lengths[0] < 0.15 * PALM < 0.3 * PALM < lengths[1]
